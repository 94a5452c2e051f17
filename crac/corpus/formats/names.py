"""Showing a name from a file in a message, which must stay one short line."""

from crac.corpus.formats.notes import quoted

_LONGEST = 100


def named(name: str) -> str:
    """As it is, or quoted and cut if it is very long or has characters that do not print."""
    return name if len(name) <= _LONGEST and name.isprintable() else quoted(name)
