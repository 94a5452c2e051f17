"""Reading a file of JSON lines, or one that is a JSON array, with the line of each value.

A key that is written twice with different values is refused, since `json` would keep the last.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from crac.corpus.formats.notes import quoted
from crac.errors import CracError, InputError
from crac.source import Source

_MAX_DEPTH = 100  # `json` reads more than it can write again
_TOO_DEEP = f"not valid JSON (nested more than {_MAX_DEPTH} deep)"
_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")


def read_values(source: Source, expected: str) -> Iterator[tuple[int, Any]]:
    """One on each line that is not blank. `expected` ends the message about invalid JSON."""
    for number, line in enumerate(source.read_lines(), source.first_line):
        if line.strip():
            with _located(source, number, expected, first_line=number):
                value = _shallow(_DECODER.decode(line))
            yield number, value


def read_array(source: Source, expected: str, *, or_item: bool = False) -> list[tuple[int, Any]]:
    """`expected` ends an error's message. With `or_item`, one object counts as an array of it."""
    text = "\n".join(source.read_lines())
    with _located(source, None, expected):
        whole = json.loads(text)
    if or_item and isinstance(whole, dict):
        with _located(source, 1, expected):
            return [(1, _shallow(_DECODER.decode(text)))]
    if not isinstance(whole, list):
        raise InputError(source, 1, expected)
    items, n_items, line, start, end = [], len(whole), 1, 0, 0
    del whole
    for _ in range(n_items):
        separator = _BEFORE_ITEM.match(text, end)
        assert separator
        line += text.count("\n", start, separator.end())
        start = separator.end()
        with _located(source, line, expected):
            value, end = _DECODER.raw_decode(text, start)
            items.append((line, _shallow(value)))
    return items


@contextmanager
def _located(
    source: Source, line: int | None, expected: str, *, first_line: int = 1
) -> Iterator[None]:
    """`line` is that of the value that is being read, and `first_line` that of the text."""
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise InputError(source, first_line + error.lineno - 1, f"{cause}; {expected}") from None
    except ValueError:
        raise InputError(source, line, "not valid JSON (a number has too many digits)") from None
    except RecursionError:
        raise InputError(source, line, _TOO_DEEP) from None
    except CracError as error:
        raise InputError(source, line, str(error)) from None


def _shallow(value: Any) -> Any:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(_MAX_DEPTH):
        level = [
            item
            for own in level
            for item in (own.values() if type(own) is dict else own)
            if type(item) is list or type(item) is dict
        ]
        if not level:
            return value
    raise CracError(_TOO_DEEP)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    if len(values) < len(pairs):
        for key, value in pairs:
            if value is not values[key] and value != values[key]:
                cause = f"the key {quoted(key)} is written twice in one object"
                raise CracError(f"{cause}, with different values; keep one")
    return values


_DECODER = json.JSONDecoder(object_pairs_hook=_object)
