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
    from crac.report.score_tables import metric_table, missing_notes, setting
    from crac.report.tables import OFFICIAL_FILES_NOTE, printable, scores_as_table
    from crac.scoring.inputs import pair_files
    from crac.scoring.scorer import Counts, summary

    pairing = pair_files(key, [response], split=split, treebanks=treebanks or ())
    scores, matches = {}, set()
    for treebank in pairing.read(match, singletons, format):
        scores[treebank.name] = sum(treebank.counts(), Counts()).scores()
        matches.add(treebank.match)
    notes = [*missing_notes(scores, pairing.missing), *pairing.notes]
    scores |= dict.fromkeys(pairing.missing, Counts().scores())

    if as_json:
        for note in notes:
            err.print("warning: " + printable(note))
        missing = {"missing": pairing.missing} if pairing.missing else {}
        print(json.dumps(summary(scores) | missing, indent=2))
    elif len(scores) > 1:
        scores_as_table(scores, [setting(matches, singletons), *notes]).show(out)
    else:
        [(name, only)] = scores.items()
        notes = [setting(matches, singletons), *notes, OFFICIAL_FILES_NOTE]
        metric_table(name, only).show(out)
        out.print(*map(printable, notes), sep="\n", style="dim", soft_wrap=True)
