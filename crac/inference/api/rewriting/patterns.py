"""The grammars' patterns, which are regular expressions over the words around one word.

They see folded forms between single spaces, with `@` before that word, `°` before a word that has
a capital inside its sentence, and `¶` at the sentence's ends. `<name>` is any word of a list.
"""

import re
from functools import cache

from crac.corpus.pronouns import GRAMMARS
from crac.inference.api.rewriting.passage import Passage

_BEFORE, _AFTER, _LONGEST_WORD = 10, 20, 30
_MARKS = str.maketrans("@°¶ ", "####")
_SHAPES = {
    "word": r"°?[\w'][^ ]*",
    "capital": r"°[^ ]+",
    "end": r"[^\w°@' ][^ ]*",
}


def context(passage: Passage, word: int) -> str:
    """A bounded number of words, so that a pattern's time does not grow with the text."""
    bounds, pieces = passage.bounds(word), []
    for other in range(max(word - _BEFORE, bounds.start), min(word + _AFTER, bounds.stop)):
        form = passage.forms[other][-_LONGEST_WORD:].translate(_MARKS)
        if other == word:
            form = "@" + form
        elif passage.spelt[other][:1].isupper() and passage.is_content(form):
            form = form if passage.opens(other) else "°" + form
        pieces.append(form)
    opening = "¶ " if word - _BEFORE <= bounds.start else ""
    return f" {opening}{' '.join(pieces)}{' ¶' if word + _AFTER >= bounds.stop else ''} "


def matches(language: str, patterns: tuple[str, ...], context: str) -> bool:
    return any(compiled(language, pattern).search(context) for pattern in patterns)


@cache
def compiled(language: str, pattern: str) -> re.Pattern[str]:
    grammar = GRAMMARS[language]

    def expanded(name: re.Match[str]) -> str:
        if name[1] in _SHAPES:
            return f"(?:{_SHAPES[name[1]]})"
        words = grammar.words.get(name[1]) or getattr(grammar, name[1])
        return f"(?:°?(?:{'|'.join(map(re.escape, sorted(words)))}))"

    return re.compile(f" (?:{re.sub(r'<([a-z_]+)>', expanded, pattern)}) ")
