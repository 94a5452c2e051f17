"""Scripts without spaces between words. ICU's dictionaries split most; the others are refused."""

from collections.abc import Iterator

import regex

from crac.corpus.text.edits import Edit
from crac.errors import InputError
from crac.source import line_at

UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ\uff9e\uff9f]"
    r"&&[\p{L}\p{M}\p{Nl}]]"
)
"""A letter of such a script, for a pattern with the flag V1."""
_WIDE_MARK = r"[[\u3001-\u303f\u30fb\uff01-\uff65\u104a\u104b\u17d4\u17d5]&&[\p{P}\p{S}]]"

_RUN = regex.compile(rf"(?V1)({UNSPACED}[{UNSPACED}\p{{M}}]*)|(?!(?<=\d)[．，：]\d){_WIDE_MARK}")
# ICU's dictionary joins a Chinese pronoun to the next word, as in 他是 "he is" and 她的 "her".
_PRONOUN = regex.compile(
    r"(?![他她它]人|他[乡鄉杀殺方者日国國社所]|我[国國慢々]|[你您]好)[我你妳您他她它牠咱][们們]?"
)
_OPEN_PRONOUN = regex.compile(
    r"[给給对對和跟把被向让讓为為替帮幫爱愛找叫问問想][我你妳您他她它][们們]?"
)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_UNSPLIT_NAMES = ("Tibetan", "Javanese", "Balinese", "Tai_Tham", "New_Tai_Lue", "Tai_Viet", "Yi")
_UNSPLIT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}}+)" for name in _UNSPLIT_NAMES))


def is_unspaced(form: str) -> bool:
    """Whether no space is written before such a word."""
    return not form.isascii() and bool(_RUN.match(form))


def has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_RUN.search(text))


def missing_spaces(text: str) -> Iterator[Edit]:
    """The edits that put a space around each such word, and around full-width punctuation."""
    for run in _RUN.finditer(text):
        position = run.start()
        yield position, position, " "
        for word in _words(run[0]) if run[1] else [run[0]]:
            position += len(word)
            yield position, position, " "


def check_script(text: str, source: object) -> None:
    """Refuse a text of which most is in a script that cannot be split."""
    runs = [] if text.isascii() else list(_UNSPLIT.finditer(text))
    if not runs:
        return
    n_others = sum(character.isalpha() for character in _UNSPLIT.sub("", text))
    if sum(len(run[0]) for run in runs) > 2 * n_others:
        script = max(runs, key=lambda run: len(run[0])).lastgroup.replace("_", " ")
        cause = f"text in the {script} script cannot be split into words"
        advice = 'pass lists of tokens, in a file as the "sentences" of JSON Lines'
        raise InputError(source, line_at(text, runs[0].start()), f"{cause}; {advice}")


def _words(run: str) -> Iterator[str]:
    from icu4py.breakers import WordBreaker

    is_chinese = not _KANA.search(run)
    for word in WordBreaker(run, "und"):
        cut = 0
        if is_chinese and (pronoun := _PRONOUN.match(word)):
            cut = pronoun.end()
        elif is_chinese and _OPEN_PRONOUN.fullmatch(word):
            cut = 1
        yield from filter(None, (word[:cut], word[cut:]))
