"""Constrained decoding: only real spans of the sentence, in order and none twice."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from crac.model.config import OutputForm
from crac.model.generator.prompts import DELIMITER, Span, bracket

Tokens = tuple[int, ...]
_Path = tuple[Tokens, Callable[[], Iterator["_Path"]]]  # a unit's tokens, and what may follow it


class Grammar:
    """Follows one sentence's output. Units may begin alike, so several paths can be open."""

    def __init__(
        self, words: Sequence[str], form: OutputForm, tokens: Callable[[str], Tokens], stop: int
    ) -> None:
        self._words, self._form, self._tokens = words, form, tokens
        self._stop: _Path = ((stop,), lambda: iter(()))
        self._open = [self._stop, *self._mentions((0, -1))]

    def allowed(self) -> list[int]:
        return sorted({tokens[0] for tokens, _ in self._open})

    def advance(self, token: int) -> None:
        matching = [(tokens[1:], follow) for tokens, follow in self._open if tokens[0] == token]
        self._open = [
            path for rest, follow in matching for path in ([(rest, follow)] if rest else follow())
        ]

    def _mentions(self, last: Span) -> Iterator[_Path]:
        for start in range(last[0], len(self._words)):
            earliest_end = last[1] + 1 if start == last[0] else start
            if earliest_end == len(self._words):
                continue
            if self._form == "text":
                yield self._word(start, start, earliest_end)
            else:
                yield self._tokens(str(start)), partial(self._ends, start, earliest_end)

    def _ends(self, start: int, earliest: int) -> Iterator[_Path]:
        for end in range(earliest, len(self._words)):
            yield self._tokens(str(end)), partial(self._after, (start, end))

    def _word(self, start: int, end: int, earliest_end: int) -> _Path:
        def follow() -> Iterator[_Path]:
            if end >= earliest_end:
                yield self._tokens(bracket((start, end))), partial(self._after, (start, end))
            if end + 1 < len(self._words):
                yield self._word(start, end + 1, earliest_end)

        return self._tokens(self._words[end]), follow

    def _after(self, span: Span) -> Iterator[_Path]:
        yield self._stop
        if span[0] + 1 < len(self._words):
            yield self._tokens(DELIMITER), partial(self._mentions, span)
