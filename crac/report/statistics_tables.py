"""The tables of `crac stats`."""

from collections.abc import Mapping, Sequence
from typing import Any

from crac.corpus.statistics import Statistics
from crac.report.tables import Cell, Table

_Column = tuple[str, str] | tuple[str, str, str]
"""A heading, and the way to its value in `Statistics.to_dict()`."""

_SIZE: list[_Column] = [
    ("Documents", "documents"),
    ("Sentences", "sentences"),
    ("Words", "words"),
    ("Empty nodes", "empty_nodes"),
]
_SENTENCES: list[_Column] = [
    ("Length max", "sentence_length", "max"),
    ("Length min", "sentence_length", "min"),
    ("Length mean", "sentence_length", "mean"),
    ("Mentions max", "mentions_per_sentence", "max"),
    ("Mentions min", "mentions_per_sentence", "min"),
    ("Mentions mean", "mentions_per_sentence", "mean"),
]
_MENTIONS: list[_Column] = [
    ("Cont.", "continuous_mentions"),
    ("Disc.", "discontinuous_mentions"),
    ("Mean length", "mention_length", "mean"),
    ("Zeros %", "zero_share"),
    ("Entities", "entities"),
    ("Singletons %", "singleton_share"),
]


def statistics_tables(data: Mapping[str, Mapping[str, Statistics]]) -> list[Table]:
    """From treebank, to split, to statistics. Several treebanks get a total for each split."""
    rows = [(name, split, item) for name, splits in data.items() for split, item in splits.items()]
    for split in dict.fromkeys(split for _, split, _ in rows):
        parts = [splits[split] for splits in data.values() if split in splits]
        if len(parts) > 1:
            rows.append(("all", split, sum(parts, Statistics())))

    def table(title: str, columns: list[_Column], *notes: str) -> Table:
        cells = [[name, split, *_cells(item.to_dict(), columns)] for name, split, item in rows]
        return Table(title, ["Treebank", "Split", *(column[0] for column in columns)], cells, notes)

    return [
        table("Size", _SIZE),
        table(
            "Sentences that hold a mention",
            _SENTENCES,
            "Lengths include empty nodes. Only continuous mentions are counted.",
        ),
        table(
            "Mentions and entities",
            _MENTIONS,
            "Continuous and discontinuous mentions; the length is of the continuous ones.",
            "Zeros are a share of the mentions, and singletons of the entities.",
        ),
    ]


def _cells(values: dict[str, Any], columns: Sequence[_Column]) -> list[Cell]:
    return [values[key][part[0]] if part else values[key] for _, key, *part in columns]
