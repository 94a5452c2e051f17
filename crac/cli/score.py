"""`crac score`."""

import json
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import err, out


def score(
    key: options.Key,
    response: Annotated[str, typer.Argument(help="Predictions for the same text, likewise.")],
    match: options.Match = None,
    singletons: options.Singletons = False,
    split: options.Split = None,
    treebanks: options.Treebanks = None,
    format: options.Format = None,
    as_json: options.Json = False,
) -> None:
    """Score predictions as the CorefUD shared task does."""
    from crac.report.score_tables import metric_table, missing_notes, setting, zero_table
    from crac.report.tables import OFFICIAL_FILES_NOTE, printable, scores_as_table
    from crac.report.zero_results import zero_result
    from crac.scoring.inputs import pair_files
    from crac.scoring.scorer import Counts, summary

    pairing = pair_files(key, [response], split=split, treebanks=treebanks or (), format=format)
    scores, matches = {}, set()
    zero_results = {}
    for treebank in pairing.read(match, singletons, format):
        scores[treebank.name] = sum(treebank.counts(), Counts()).scores()
        matches.add(treebank.match)
        zero_results[treebank.name] = zero_result(treebank)
    notes = [*missing_notes(scores, pairing.missing), *pairing.notes]
    scores |= dict.fromkeys(pairing.missing, Counts().scores())
    zeros = {name: result.counts for name, result in zero_results.items() if result}
    notes += [note for result in zero_results.values() if result for note in result.notes]

    if as_json:
        for note in notes:
            err.print("warning: " + printable(note))
        missing = {"missing": pairing.missing} if pairing.missing else {}
        figures = summary(scores)
        for name, counts in zeros.items():
            figures["treebanks"][name] |= counts.scores().to_dict()
        print(json.dumps(figures | missing, indent=2))
    elif len(scores) > 1:
        scores_as_table(scores, [setting(matches, singletons), *notes]).show(out)
        if zeros:
            out.print()
            zero_table(zeros).show(out)
    else:
        [(name, only)] = scores.items()
        notes = [setting(matches, singletons), *notes, OFFICIAL_FILES_NOTE]
        metric_table(name, only, zeros.get(name)).show(out)
        out.print(*map(printable, notes), sep="\n", style="dim", soft_wrap=True)
