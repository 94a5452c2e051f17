"""`crac score`."""

import json
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import err, out, print_result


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
    from crac.report.score_summary import ScoreSummary
    from crac.report.tables import printable
    from crac.scoring.inputs import pair_files

    pairing = pair_files(key, [response], split=split, treebanks=treebanks or (), format=format)
    pairing.originals.check()
    summary = ScoreSummary.of(pairing, match, singletons, format)
    if as_json:
        for note in summary.notes:
            err.print("warning: " + printable(note))
        print_result(json.dumps(summary.to_dict(), indent=2))
    else:
        summary.show(out)
