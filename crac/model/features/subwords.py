"""A tokenizer as `Splitter` needs it, and one that opens quickly for a short text."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import itemgetter
from typing import Any

from tokenizers import Encoding, Tokenizer

_MOST_TEXTS = 3000
_MOST_CALLS = 30


class Subwords:
    """It neither pads nor truncates, and reads a special token that a text spells as text."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = _plain(tokenizer)
        added = tokenizer.get_added_tokens_decoder().items()
        self.special = {token.content: number for number, token in added if token.special}

    def framed(self, text: str) -> Encoding:
        """With the special tokens that open and close the encoder's input."""
        return self.tokenizer.encode(text)

    def ids(self, texts: list[str]) -> list[list[int]]:
        return [own.ids for own in self.tokenizer.encode_batch(texts, add_special_tokens=False)]


class LazyUnigram(Subwords):
    """Building XLM-R's tokenizer takes a second. Until there is much text, this does without.

    A unigram model splits a text into subwords that are substrings of it, so a model with only
    those gives the same result.
    """

    def __init__(self, description: dict[str, Any], load: Callable[[], Tokenizer]) -> None:
        """`description` is what tokenizer.json holds, and `load` builds the whole tokenizer."""
        self._load, self._n_texts, self._n_calls = load, 0, 0
        self.special = {token["content"]: token["id"] for token in description["added_tokens"]}
        self._vocabulary = description["model"]["vocab"]  # each subword with its score
        self._numbers = {entry[0]: number for number, entry in enumerate(self._vocabulary)}
        self._longest = max(map(len, self._numbers))
        # The score of an unknown character follows from the lowest one.
        rarest = self._numbers[min(self._vocabulary, key=itemgetter(1))[0]]
        self._always = (description["model"]["unk_id"], rarest)
        unused: dict[str, Any] = {"added_tokens": [], "padding": None, "truncation": None}
        self._description = description | unused
        self._bare = self._with_only(self._always)

    @staticmethod
    def fits(description: dict[str, Any]) -> bool:
        model, added = description["model"], description["added_tokens"]
        return (
            any((t["id"], t["content"]) == (model.get("unk_id"), "<unk>") for t in added)
            and not model.get("byte_fallback")
            and all(description.get(step) for step in ("normalizer", "pre_tokenizer"))
            and all(token["special"] for token in added)
        )

    @cached_property
    def tokenizer(self) -> Tokenizer:  # type: ignore[override]
        return _plain(self._load())

    def framed(self, text: str) -> Encoding:
        """Only the ids of its special tokens are right."""
        return self._bare.encode(text)

    def ids(self, texts: list[str]) -> list[list[int]]:
        self._n_texts, self._n_calls = self._n_texts + len(texts), self._n_calls + 1
        if self._n_texts > _MOST_TEXTS or self._n_calls > _MOST_CALLS:
            return super().ids(texts)
        normal = map(self._bare.normalizer.normalize_str, texts)
        words = {w for text in normal for w, _ in self._bare.pre_tokenizer.pre_tokenize_str(text)}
        parts = {
            word[start:end]
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        used = sorted(self._numbers[part] for part in parts if part in self._numbers)
        numbers = list(dict.fromkeys([*self._always, *used]))
        encodings = self._with_only(numbers).encode_batch(texts, add_special_tokens=False)
        return [[numbers[place] for place in encoding.ids] for encoding in encodings]

    def _with_only(self, numbers: Iterable[int]) -> Tokenizer:
        model = {"type": "Unigram", "unk_id": 0, "vocab": [self._vocabulary[n] for n in numbers]}
        return Tokenizer.from_str(json.dumps(self._description | {"model": model}))


def _plain(tokenizer: Tokenizer) -> Tokenizer:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer
