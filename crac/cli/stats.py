"""`crac stats`."""

import json
from typing import Annotated

import typer

from crac.cli import scoring_options as options
from crac.cli.console import out, print_result


def stats(
    data: Annotated[str, typer.Argument(help="A file, folder or zip, or - for stdin.")],
    split: options.Split = None,
    treebanks: options.Treebanks = None,
    format: options.Format = None,
    as_json: options.Json = False,
) -> None:
    """Count the documents, sentences, words, mentions and entities of a corpus."""
    from crac.corpus.files.annotated import choose, find_annotated, read_annotated
    from crac.corpus.files.protection import Originals
    from crac.corpus.statistics import Statistics, statistics
    from crac.progress import progress
    from crac.report.statistics_tables import statistics_tables

    found = find_annotated(data)
    Originals.of([data], found).check()
    files = choose(found, data, split, treebanks or ())
    files.sort(key=lambda file: (file.treebank, file.split != "train", file.split or ""))
    totals: dict[str, dict[str, Statistics]] = {}
    with progress("reading", len(files)) as advance:
        for file in files:
            splits, name = totals.setdefault(str(file.treebank), {}), file.split or "all"
            counted = statistics(read_annotated(file.source, format))
            splits[name] = splits.get(name, Statistics()) + counted
            advance(1)

    if as_json:
        result = {
            treebank: {name: counted.to_dict() for name, counted in splits.items()}
            for treebank, splits in totals.items()
        }
        print_result(json.dumps(result, indent=2))
    else:
        for table in statistics_tables(totals):
            table.show(out)
            out.print()
