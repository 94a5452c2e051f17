"""The warnings about one file. Each kind is given once, with its first place and its count."""

import logging
from collections import Counter
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

_NAMES_SHOWN = 12


@dataclass
class Notes:
    source: object
    passed_over: Counter[str] = field(default_factory=Counter)
    """The relations and layers that were not read as coreference, by name."""
    _first: dict[str, tuple[int | None, str]] = field(default_factory=dict)
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, kind: str, line: int | None, message: str) -> None:
        self._first.setdefault(kind, (line, message))
        self._counts[kind] += 1

    def log(self) -> None:
        for kind, (line, message) in self._first.items():
            place = self.source if line is None else f"{self.source}:{line}"
            more = self._counts[kind] - 1
            logger.warning("%s: %s%s", place, message, f" (and {more:,} more)" if more else "")
        if self.passed_over:
            names = listed([f"{name} ({n:,})" for name, n in self.passed_over.most_common()])
            logger.warning("%s: passed over, as no coreference: %s", self.source, names)


def listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (", ..." if names[_NAMES_SHOWN:] else "")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 50 else f"{text[:30]}...{text[-17:]}")
