"""Names of files that are not UTF-8, as an old system leaves them, in a form that text can hold."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")
_FIRST_BYTE = 0xDC00  # Python reads the undecodable byte 0xE9 as U+DCE9


def legible(text: str) -> str:
    """With `%E9` for the byte 0xE9. A backslash would separate folders in a zip."""
    return _SURROGATE.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    byte = ord(match[0]) - _FIRST_BYTE
    return f"%{byte:02X}" if 0x80 <= byte <= 0xFF else "\ufffd"
