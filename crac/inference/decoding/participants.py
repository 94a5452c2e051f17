"""The names of a conversation's speakers, and which words mean them."""

from collections.abc import Collection

import regex

from crac.corpus.text.labels import ROLES
from crac.model.features.featurise import fold

_SEPARATORS = regex.compile(r"[\s_#@~.]+")
_NOT_ALPHANUMERIC = regex.compile(r"[^\p{L}\p{M}\p{N}]+|\ufe0f")
_SHARED_BY_NICKNAME = 3


def participant(name: str | None) -> str:
    """`Tom_Smith`, `#TomSmith` and `TOM SMITH` are one speaker."""
    return _SEPARATORS.sub("", fold(name or "")) or name or ""


def letters(name: str | None) -> str:
    """What is left of a name in whatever way it is split into words."""
    return _NOT_ALPHANUMERIC.sub("", fold(name or ""))


class Names:
    def __init__(self, speakers: Collection[str], pronouns: Collection[str]) -> None:
        self._meant: dict[str, str | None] = {}
        parts: dict[str, str | None] = {}
        for speaker in speakers:
            _claim(self._meant, speaker, speaker)
            words = speaker.replace("_", " ").split()
            for word in {*words[:1], *words[-1:]} if all(w[0].isupper() for w in words) else ():
                if word.isalpha():
                    _claim(parts, word, speaker)
        # A speaker may be called `A`, `1` or `Me`, which the text uses for other things.
        self._meant = {
            name: meant
            for name, meant in (parts | self._meant).items()
            if _is_distinctive(name) and name not in pronouns
        }
        self._openings = {name[:_SHARED_BY_NICKNAME] for name in self._meant}
        self._are_all_known = all(
            letters(speaker) in self._meant and letters(speaker).rstrip("0123456789") not in ROLES
            for speaker in speakers
        )

    def meant(self, words: str) -> str | None:
        """The speaker who has this whole name, or is alone in having it as a first or last one."""
        return self._meant.get(letters(words))

    def is_stranger(self, word: str) -> bool:
        """Whether it can be no speaker's name. Any may be that of `Customer` or `Speaker 2`."""
        name = letters(word)
        is_new = name[:_SHARED_BY_NICKNAME] not in self._openings and name not in ROLES
        return self._are_all_known and word.istitle() and is_new


def _claim(names: dict[str, str | None], name: str, speaker: str) -> None:
    if names.setdefault(letters(name), participant(speaker)) != participant(speaker):
        names[letters(name)] = None


def _is_distinctive(name: str) -> bool:
    return not name.isdigit() and (len(name) > 1 or not name.isascii())
