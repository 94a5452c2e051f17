"""Finding coreference among the layers of a WebAnno TSV 3 file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from crac.corpus.formats.names import named
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.placing import Span
from crac.corpus.formats.standoff import (
    Markup,
    denies_coreference,
    is_coreference,
    is_entity_feature,
    names_coreference,
)
from crac.corpus.formats.webanno_rows import Layer, Row, Table, unescaped
from crac.errors import InputError

_ITEM = re.compile(r"(?:\\.?|[^\\|])++")
_NUMBER = re.compile(r"(?<!\\)\[(\d++)\]$")
_CHAIN_LINK = re.compile(r"(.*)->(\d{1,10})-(\d{1,10})")
_GOVERNOR = re.compile(r"(\d++-\d++(?:\.\d++)?)(?:\[(\d++)_(\d++)\])?")
_MENTION_LAYER = re.compile(r"(?i)mention|markable|referent|coref|(?<!named)entit")
_BUILT_IN = "de.tudarmstadt.ukp.dkpro."


@dataclass
class _Spans:
    """The annotations of one layer of spans or chains."""

    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    markup: Markup = field(default_factory=Markup)
    at: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """The ids of those on each row, by its address."""


def read_markup(table: Table, notes: Notes) -> Markup:
    """The mentions are the links of chains, and the spans of layers that coreference joins."""
    layers = {
        layer: _read_chains(layer, table, notes)
        if layer.kind == "CH"
        else _read_spans(layer, table)
        for layer in table.layers
        if layer.kind != "RL"
    }
    layers = {layer: spans for layer, spans in layers.items() if spans.rows}
    by_type = {layer.type: spans for layer, spans in layers.items() if layer.kind == "SP"}
    for layer in table.layers:
        if layer.kind == "RL":
            _read_relations(layer, table, by_type, notes)
    chains = [layer for layer in layers if layer.kind == "CH"]
    used = [layer for layer in chains if names_coreference(layer.name)] or chains
    spans = [layer for layer in layers if layer.kind == "SP"]
    used += [own for own in spans if layers[own].markup.links or layers[own].markup.entity_ids]
    spans = [own for own in spans if own.name == "NamedEntity" or not _is_built_in(own)]
    used = used or [layer for layer in spans if _MENTION_LAYER.search(layer.name)] or spans
    markup = Markup()
    for layer, own in layers.items():
        if layer in used:
            markup.spans |= {id: _span(rows) for id, rows in own.rows.items()}
            markup.labels |= own.markup.labels
            markup.entity_ids |= own.markup.entity_ids
            markup.links += own.markup.links
        else:
            notes.passed_over[f"the layer {layer.name}"] += len(own.rows)
    return markup


def _is_built_in(layer: Layer) -> bool:
    return layer.type.startswith(_BUILT_IN)


def _span(rows: list[Row]) -> Span:
    """A token's row repeats the annotation of a sub-token at its start."""
    divided = {row.token for row in rows if row.suffix}
    rows = [row for row in rows if row.suffix or row.token not in divided]
    offsets = min(row.offsets[0] for row in rows), max(row.offsets[1] for row in rows)
    name = f"the span at {named(rows[0].token + rows[0].suffix)}"
    return Span((offsets,), name, rows[0].line, may_split=True)


def _cells(layer: Layer, table: Table) -> Iterator[tuple[Row, list[list[str]]]]:
    """Each row on which the layer has something, with the stacked items of each of its columns."""
    for row in table.rows:
        cells = row.cells[layer.first_column : layer.first_column + len(layer.features)]
        if any(cell != "_" for cell in cells):
            yield row, [[] if cell == "_" else _ITEM.findall(cell) for cell in cells]


def _value(item: str) -> str:
    value = _NUMBER.sub("", item)
    return "" if value in ("*", "_") else unescaped(value)


def _read_spans(layer: Layer, table: Table) -> _Spans:
    """A span has a number if it has several tokens, or if it is stacked on another."""
    spans = _Spans()
    slots = {n + i for n, name in enumerate(layer.features) if name[:5] == "ROLE_" for i in (0, 1)}
    # A slot's second column has the numbers of other spans.
    columns = [n for n in range(len(layer.features)) if n not in slots] or [0]
    for row, cells in _cells(layer, table):
        for position, items in enumerate(zip_longest(*(cells[n] for n in columns), fillvalue="*")):
            number = next((found[1] for item in items if (found := _NUMBER.search(item))), None)
            id = f"{layer.type} {number or (row.token + row.suffix, position)}"
            whole = f"{layer.type} {(row.token, position)}"
            inherits = not number and row.suffix and whole in spans.rows
            if inherits and spans.rows[whole][0].offsets[0] == row.offsets[0]:
                id = whole
            spans.rows[id].append(row)
            spans.at[row.token + row.suffix].append(id)
            values = {layer.features[n]: _value(i) for n, i in zip(columns, items, strict=True)}
            values = {name: value for name, value in values.items() if value}
            if entity := next((own for own in values.items() if is_entity_feature(own[0])), None):
                spans.markup.entity_ids[id] = entity
            spans.markup.labels[id] = [v for name, v in values.items() if name != "identifier"]
    return spans


def _read_chains(layer: Layer, table: Table, notes: Notes) -> _Spans:
    """`type->2-3` is the third link of chain 2, with the type of its arc to the fourth."""
    spans = _Spans()
    arcs: dict[tuple[int, int], str] = {}
    for row, cells in _cells(layer, table):
        links = [found for items in cells for i in items if (found := _CHAIN_LINK.fullmatch(i))]
        if not links:
            cause = (
                f"expected a link of a chain, such as '*->1-2', in the layer {named(layer.name)}"
            )
            raise InputError(notes.source, row.line, cause)
        for link in links:
            key = int(link[2]), int(link[3])
            arcs[key] = _value(link[1])
            spans.rows[f"{layer.type} {key}"].append(row)
    for one, other in pairwise(sorted(arcs)):
        if one[0] == other[0] and denies_coreference(arcs[one]):
            notes.passed_over[arcs[one]] += 1
        elif one[0] == other[0]:
            spans.markup.links.append((f"{layer.type} {one}", f"{layer.type} {other}"))
    return spans


def _read_relations(layer: Layer, table: Table, bases: dict[str, _Spans], notes: Notes) -> None:
    """A relation stands on its target's row. Its last column has its source, and both numbers."""
    base = layer.features[-1].removeprefix("BT_")
    for row, (*features, governors) in _cells(layer, table):
        for position, item in enumerate(governors):
            types = [_value(items[position]) for items in features if position < len(items)]
            if name := _other_relation(layer, [own for own in types if own]):
                notes.passed_over[name] += 1
                continue
            governor, spans = _GOVERNOR.fullmatch(item), bases.get(base, _Spans())
            source = governor and _end(spans, base, governor[1], governor[2])
            target = governor and _end(spans, base, row.token + row.suffix, governor[3])
            if not (source and target):
                cause = f"the relation from {quoted(item)} does not join two spans of {named(base)}"
                raise InputError(notes.source, row.line, cause)
            spans.markup.links.append((source, target))


def _other_relation(layer: Layer, types: list[str]) -> str | None:
    """What to call a relation that is no coreference."""
    if _is_built_in(layer):
        return f"the layer {layer.name}"  # `appos` is also a dependency
    if denied := [own for own in types if denies_coreference(own)]:
        return denied[0]
    if names_coreference(layer.name) or any(map(is_coreference, types or [layer.name])):
        return None
    return (types or [layer.name])[0]


def _end(spans: _Spans, base: str, address: str, number: str | None) -> str | None:
    if number and number != "0":
        numbered = f"{base} {number}"
        return numbered if numbered in spans.rows else None
    ids = spans.at.get(address, [])
    ids = [id for id in ids if not id.rpartition(" ")[2].isdigit()] or ids
    return ids[0] if len(ids) == 1 else None
