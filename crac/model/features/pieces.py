"""Splitting words into the encoder's subwords."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from tokenizers import Tokenizer
from torch import Tensor

from crac.corpus.document import Word
from crac.corpus.text.scripts import is_unspaced
from crac.model.features.columns import Ints
from crac.model.features.subwords import Subwords

_MOST_PIECES = 16
_MOST_CHARACTERS = 100
_ATTACHED = ".,;:!?)"


class Splitter:
    """Gives every word at least one subword, and never a special token that the text spells."""

    def __init__(self, tokenizer: Tokenizer | Subwords, context: int) -> None:
        self._subwords = Subwords(tokenizer) if isinstance(tokenizer, Tokenizer) else tokenizer
        probe = self._subwords.framed("a")
        inner = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.opening: list[int] = probe.ids[: inner[0]]
        self.closing: list[int] = probe.ids[inner[-1] + 1 :]
        self.window = context - len(self.opening) - len(self.closing)
        """The most subwords in one pass, without the opening and closing tokens."""

        special = {token.strip("<>[]").lower(): n for token, n in self._subwords.special.items()}
        self._special = frozenset(special.values())
        self._unknown = special.get("unk", probe.ids[inner[0]])
        # A masked language model fills a mask with the word that a zero stands for.
        self._zero = [special["mask"]] if "mask" in special else self.encode(["_"])[0]
        # Written after a space, these marks would cost a second subword that real text lacks.
        self._attached = self._without_space(list(_ATTACHED))

    @cached_property
    def fingerprint(self) -> str:
        description = f"{self.window} {self._subwords.tokenizer.to_str()}"
        return hashlib.sha256(description.encode()).hexdigest()

    def has_subwords_of(self, other: "Splitter") -> bool:
        return self._subwords.tokenizer.get_vocab() == other._subwords.tokenizer.get_vocab()

    def split(self, words: Sequence[Word]) -> tuple[Ints, Ints]:
        """All subwords in order, and how many each word has."""
        forms = list({word.form for word in words})
        known = dict(zip(forms, self.encode(forms), strict=True))
        known |= self._without_space([form for form in forms if is_unspaced(form)]) | self._attached
        ids = [self._zero if w.is_empty and w.form == "_" else known[w.form] for w in words]
        counts = np.fromiter(map(len, ids), dtype=np.int64, count=len(ids))
        return np.fromiter(chain.from_iterable(ids), dtype=np.int64), counts

    def frame(self, window: Ints) -> Ints:
        """The window between the special tokens that open and close the encoder's input."""
        return np.array([*self.opening, *window.tolist(), *self.closing], dtype=np.int64)

    def unframe(self, vectors: Tensor) -> Tensor:
        """The vectors of a framed window, less those of its special tokens."""
        return vectors[len(self.opening) : len(vectors) - len(self.closing)]

    def encode(self, forms: list[str]) -> list[list[int]]:
        """Each form as it is split after a space."""
        texts = [
            " " + form[:_MOST_CHARACTERS].encode("utf-8", "replace").decode() for form in forms
        ]
        most = min(_MOST_PIECES, self.window)
        return [
            [self._unknown if i in self._special else i for i in ids[:most]] or [self._unknown]
            for ids in self._subwords.ids(texts)
        ]

    def _without_space(self, forms: list[str]) -> dict[str, list[int]]:
        """Each form as it is split straight after another word, where that can be told."""
        if not forms:
            return {}
        before, *joined = self.encode(["a", *(f"a{form}" for form in forms)])
        return {
            form: ids[len(before) :]
            for form, ids in zip(forms, joined, strict=True)
            if len(ids) > len(before) and ids[: len(before)] == before
        }
