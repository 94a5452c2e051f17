"""Turns written as `Name: …`, as chats, transcripts and plays have them.

A label's shape does not tell a speaker from a heading or a key, so the text's labels are judged
together: by whether they recur, and by whether what follows them reads like speech.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import regex

from crac.corpus.persons import PERSONS
from crac.corpus.text.abbreviations import PARTICLES
from crac.corpus.text.labels import CONVERSATIONAL, HEADINGS, ROLES, SALUTATIONS
from crac.corpus.text.lines import BULLET
from crac.corpus.text.sentences import is_title

ITEM, HEADING = "\x01", "\x02"
"""What is left of a list item's marker and of a heading's, in the text of a Markdown file."""

_TIME = r"\d{1,2}[:.]\d\d(?:[:.,]\d{2,3}){0,2}(?:\s?[AaPp]\.?\s?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_MOMENT = rf"(?:(?:{_DATE}[,T]? ?)?{_TIME}Z?(?:, {_DATE})?)"
_STAMP = rf"(?:[\[(]{_MOMENT}[\])]|{_MOMENT}(?=:?\s))"
_NAME = (
    r"\+\d[\d()\p{Pd}\p{Zs}]{5,18}\d"
    r"|(?:[@+]|~\s?)?[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Extended_Pictographic}_.'’#·\- ]{0,40}?"
)
_LABEL = regex.compile(
    rf"(?m)^[^\S\n]*+(?:> ?)*+(?P<stamp>{_STAMP}[^\S\n]*+(?:[-–|] )?)?"
    rf"(?P<bullet>{ITEM}[ \t]*+|{BULLET})?[*_]{{0,2}}(?P<name>{_NAME})[*_]{{0,2}}"
    rf"(?:,?[^\S\n]?(?:(?P<stamp>{_STAMP})|[(（][^()\n]{{1,30}}[)）]))?[*_]{{0,2}}"
    r"[^\S\n]?(?::(?![^\s*_\p{Lo}\p{Lu}¿¡“\"]|(?<=\d:)\d)|：)(?:[*_]{1,2}(?=\s))?"
)
_INLINE_LABEL = regex.compile(
    r"(?<=[.!?…][\"”»)]? |[。！？])(?P<name>(?:\p{Lu}\p{L}{0,4}\. ){0,2}"
    r"[\p{Lu}\p{Lo}][\w'’-]{0,20}(?: [\p{Lu}\d][\w'’-]{0,20})?)[^\S\n]?(?::(?= )|：)"
)
_LAST_WORD = regex.compile(r"(?r)(\p{L}+)\. \Z")
_WORD = regex.compile(r"[我私僕俺你您]|わたし|あなた|[^\W\p{Han}]+")
_NOUN = regex.compile(r"\w{3,}(?:[ts]ion|ness|ción|ção|zione|heit|keit|ность|[ае]ние)s?")
_UNSPACED_SPEECH = regex.compile(
    r"[说說道问問答是喊叫称稱着著はがを]$|[，。的了]|\p{Han}{7}|^[他她]\p{Han}"
    r"|告[诉訴]|表示|指出|[认認][为為]|宣布|回[应應]|解[释釋]|[强強][调調]|[补補]充|如下"
)
_UNSPACED_NARRATION = regex.compile(r"\p{Han}{4}[:：] ?[“「『\"]")
_STOP = regex.compile(r"[\p{L})\"”»]\s?[\p{Sentence_Terminal}…](?![\p{Ll}\d])")
_BLANK_LINE = regex.compile(r"\n[^\S\n]*+\n")
_ONESELF = ("Me", "me", "Ich", "Moi", "Yo", "Io", "Eu", "Ik", "Jeg", "Já", "Я", "我")
_MOST_WORDS, _SAMPLE, _WRAPPED = 4, 400, 55


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: str
    start: int
    """Where it starts, with any timestamp."""
    speech: int
    """Where its label ends, after the colon."""
    end: int
    is_stamped: bool = False
    is_item: bool = False


def find_turns(text: str, language: str | None) -> list[Turn]:
    """The turns in order. Text between two of them has no speaker."""
    if ":" not in text and "：" not in text:
        return []
    labelled = [_turn(text, match) for match in _LABEL.finditer(text)]
    turns = [turn for turn in labelled if _is_name(turn) and not _is_wrapped(text, turn)]
    turns = _without_strays([turn for turn in turns if not _is_narration(text, turn)])
    speakers = {turn.speaker for turn in turns}
    turns = [part for turn in turns for part in _split_line(text, turn, speakers)]
    if not turns or not _is_dialogue(text, turns, len(labelled), language):
        return []
    return list(_extended(text, turns))


def _turn(text: str, label: regex.Match) -> Turn:
    """The turn as far as its line goes, or the next line if the label stands alone."""
    end = _line_end(text, label.end())
    if not text[label.end() : end].strip() and not _LABEL.match(text, end + 1):
        end = _line_end(text, end + 1)
    stamp, bullet = bool(label["stamp"]), bool(label["bullet"])
    return Turn(label["name"].strip(), label.start(), label.end(), end, stamp, bullet)


def _line_end(text: str, position: int) -> int:
    return end if (end := text.find("\n", position)) >= 0 else len(text)


def _is_name(turn: Turn) -> bool:
    words = turn.speaker.lstrip("~").split()
    first = words[0].lower().rstrip(".0123456789")
    if first in ROLES and len(words) == 1:
        return True
    is_surname = len(words) > 1 and first in PARTICLES and words[1].istitle()
    if (first in HEADINGS and not is_surname) or _NOUN.fullmatch(words[-1].lower()):
        return False
    if turn.is_stamped:
        return len(words) <= _MOST_WORDS + 1
    if len(words) > 1 and first in SALUTATIONS:
        return False
    if len(words) > _MOST_WORDS or words[0][0].isdigit() or _UNSPACED_SPEECH.search(turn.speaker):
        return False
    if any(word.endswith(".") and not is_title(word[:-1]) for word in words[:-1]):
        return False
    return not any(word[0].islower() and word not in PARTICLES for word in words[1:])


def _is_wrapped(text: str, turn: Turn) -> bool:
    """Whether its line goes on with a sentence of prose that fills the line before."""
    if turn.is_stamped or turn.is_item or turn.start < 2:
        return False
    start = text.rfind("\n", 0, turn.start - 1) + 1
    line = text[start : turn.start].rstrip()
    is_open = len(line) >= _WRAPPED and (line[-1].isalpha() or line[-1] == ",")
    return is_open and not _LABEL.match(text, start)


def _is_narration(text: str, turn: Turn) -> bool:
    """Chinese has a colon between any clause and the quotation that it brings in."""
    return bool(_UNSPACED_NARRATION.search(text, turn.start, turn.speech + 2))


def _without_strays(turns: list[Turn]) -> list[Turn]:
    """Leave out the labels that stand inside the turns of a plainer kind of dialogue."""
    counts = Counter(turn.speaker for turn in turns)
    if 2 * sum(turn.is_stamped for turn in turns) > len(turns):
        return [turn for turn in turns if turn.is_stamped]
    if {"user", "human"} & (names := {name.lower() for name in counts}) and "assistant" in names:
        return [turn for turn in turns if turn.speaker.lower() in ROLES]
    plain = [turn for turn in turns if not turn.is_item]
    return plain if len({turn.speaker for turn in plain}) > 1 else turns


def _split_line(text: str, turn: Turn, speakers: set[str]) -> Iterator[Turn]:
    """Among several speakers with lines of their own, no new one starts inside a line."""
    end, position = turn.end, turn.speech
    while label := _INLINE_LABEL.search(text, position, end):
        start, position = label.start(), label.start() + 1
        following = Turn(label["name"], start, label.end(), end)
        before = _LAST_WORD.search(text, max(start - 12, 0), start)
        is_known = following.speaker in speakers or len(speakers) == 1
        if is_known and _is_name(following) and not (before and is_title(before[1])):
            yield replace(turn, end=start)
            turn, position = following, label.end()
    yield turn


def _is_dialogue(text: str, turns: list[Turn], n_labels: int, language: str | None) -> bool:
    if any(turn.is_stamped for turn in turns):
        return True
    speeches = [text[turn.speech : min(turn.end, turn.speech + _SAMPLE)] for turn in turns]
    words = [_words(speech, language) for speech in speeches]
    first_person, spoken = _signs_of_speech(language)
    n_personal = sum(bool(own & first_person) for own in words)
    n_spoken = sum(
        bool(own & spoken or _STOP.search(speech))
        for own, speech in zip(words, speeches, strict=True)
    )
    speakers = {turn.speaker for turn in turns}
    n_roles = sum(name.split()[0].lower() in ROLES or "." in name for name in speakers)
    if len(speakers) == 1:
        is_named = not turns[0].speaker.islower() or len(turns) > 1
        return bool(n_spoken and n_roles) or (
            is_named and n_personal > 0 and n_labels < 3 * n_spoken
        )
    if not speakers.isdisjoint(_ONESELF):
        return True
    if n_roles == len(speakers):
        return n_spoken > 0 or sum(map(len, words)) > 2 * len(turns)
    if len(speakers) < len(turns):
        return 4 * n_spoken >= len(turns)
    if len(speakers) > 3 or turns[0].is_item or 2 * len(turns) <= n_labels:
        return 3 * n_personal >= len(turns) or (n_personal > 0 and n_spoken == len(turns))
    return 2 * n_spoken >= len(turns)


def _words(speech: str, language: str | None) -> set[str]:
    """Among capitals and in an unknown language, a small `i` is taken for `in` or `and`."""
    words = set(_WORD.findall(speech))
    is_doubtful = language is None and not speech.islower()
    return {word.lower() for word in words if not (is_doubtful and word == "i")}


@lru_cache(maxsize=256)
def _signs_of_speech(language: str | None) -> tuple[frozenset[str], frozenset[str]]:
    """The words for the speaker, and all that show a line to be speech."""
    lists = [PERSONS[language]] if language in PERSONS else PERSONS.values()
    persons = [(f.strip("'"), p) for own in lists for f, p in own.items() if not p.is_ambiguous]
    first = frozenset(form for form, person in persons if person.role == "speaker")
    return first, CONVERSATIONAL.union(form for form, _ in persons)


def _extended(text: str, turns: list[Turn]) -> Iterator[Turn]:
    """A turn lasts until the next one or a heading.

    Where turns follow each other line by line, a blank line ends one too, except in the chats that
    programs export, which hold nothing but turns.
    """
    n_apart = sum(bool(_BLANK_LINE.search(text, a.speech, b.start)) for a, b in pairwise(turns))
    has_paragraphs = len(turns) > 1 and 2 * n_apart >= len(turns)
    for turn, end in zip(turns, [*(turn.start for turn in turns[1:]), len(text)], strict=True):
        is_exported = turn.is_stamped or turn.speaker.lower() in ("user", "assistant")
        if not is_exported and (heading := text.find(HEADING, turn.speech, end)) >= 0:
            end = heading
        blank = _BLANK_LINE.search(text, min(turn.end, end), end)
        is_over = blank and (turn.is_item or not (has_paragraphs or is_exported))
        yield replace(turn, end=blank.start() if blank and is_over else end)
