"""`crac compare`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import err, out, print_result


def compare(
    key: options.Key,
    a: Annotated[str, typer.Argument(help="The first system's predictions.")],
    b: Annotated[str, typer.Argument(help="The second system's predictions.")],
    match: options.Match = None,
    singletons: options.Singletons = False,
    split: options.Split = None,
    treebanks: options.Treebanks = None,
    format: options.Format = None,
    samples: Annotated[int, typer.Option(min=100, max=1_000_000, help="Resamples.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="Of the resampling.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Test whether two systems differ, by a paired bootstrap over documents."""
    from crac.report.score_tables import comparison_table, few_documents_notes, setting
    from crac.report.tables import printable
    from crac.scoring.bootstrap import paired, paired_mean
    from crac.scoring.inputs import pair_files

    pairing = pair_files(key, [a, b], split=split, treebanks=treebanks or (), format=format)
    pairing.originals.check()
    counts_a, counts_b, matches = {}, {}, set()
    for treebank in pairing.read(match, singletons, format):
        counts_a[treebank.name], counts_b[treebank.name] = treebank.counts(0), treebank.counts(1)
        matches.add(treebank.match)
    results = {
        name: paired(counts_a[name], counts_b[name], samples=samples, seed=seed)
        for name in counts_a
    }
    mean = paired_mean(counts_a, counts_b, samples=samples, seed=seed)

    notes = pairing.notes
    if pairing.missing:
        notes.append(f"In neither response, and not in the mean: {', '.join(pairing.missing)}.")
    notes += few_documents_notes({name: len(counts) for name, counts in counts_a.items()})
    if as_json:
        for note in notes:
            err.print("warning: " + printable(note))
        each = {name: asdict(result) for name, result in results.items()}
        print_result(json.dumps({"mean": asdict(mean), "treebanks": each}, indent=2))
    else:
        notes = [setting(matches, singletons), f"{samples:,} resamples; p is two-sided.", *notes]
        comparison_table(results, mean, notes).show(out)
