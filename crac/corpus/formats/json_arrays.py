"""A file that is one JSON array, and the line on which each of its items starts."""

import json
import re
from typing import Any

from crac.errors import InputError
from crac.source import Source

_BEFORE_ITEM = re.compile(r"\s*[\[,]\s*")


def read_array(source: Source, expected: str, *, or_item: bool = False) -> list[tuple[int, Any]]:
    """`expected` ends an error's message. With `or_item`, one object counts as an array of it."""
    text = source.read_text()
    try:
        records = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise InputError(source, error.lineno, f"{cause}; {expected}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(source, None, f"not valid JSON ({error})") from None
    if or_item and isinstance(records, dict):
        return [(1, records)]
    if not isinstance(records, list):
        raise InputError(source, 1, expected)
    lines, line, start, end = [], 1, 0, 0
    for _ in records:
        separator = _BEFORE_ITEM.match(text, end)
        assert separator
        line += text.count("\n", start, separator.end())
        start = separator.end()
        _, end = json.JSONDecoder().raw_decode(text, start)
        lines.append(line)
    return list(zip(lines, records, strict=True))
