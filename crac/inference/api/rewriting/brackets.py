"""The style that keeps every character, and adds what a mention refers to: `she [Anna]`."""

import re
from collections.abc import Iterator

from crac.corpus.persons import PERSONS
from crac.corpus.text.invisible import visible
from crac.inference.api.rewriting.cores import core_start
from crac.inference.api.rewriting.descriptions import adds_to, find_descriptions, is_named
from crac.inference.api.rewriting.edits import Edit
from crac.inference.api.rewriting.passage import Passage, Span
from crac.inference.api.rewriting.patterns import context
from crac.inference.api.rewriting.referents import Referent
from crac.inference.api.rewriting.replacing import Replacer
from crac.inference.api.rewriting.slots import is_polite, refers
from crac.inference.api.rewriting.spelling import fold, is_unspaced
from crac.inference.api.rewriting.subjects import is_predicted, is_third_person

_LONGEST_PRONOUN_PHRASE, _LONGEST_WRITTEN_WORD = 4, 6


def bracket_edits(replacer: Replacer, descriptions: bool) -> Iterator[Edit]:
    passage = replacer.passage
    labels: list[tuple[int, Span, str | None]] = []
    for referent in replacer.referents:
        for span in referent.spans:
            if span not in replacer.tied:
                last = span.end - 1 if span.start < span.end else span.head
                labels.append((last, span, _label(replacer, referent, span)))
        for phrase in find_descriptions(passage, referent) if descriptions else ():
            name = referent.phrases[0]
            if is_named(passage, name) and adds_to(passage, name, phrase):
                labels.append((phrase.end - 1, phrase.span, replacer.rules.spell(name, name.words)))
    # In `one of them`, the bracket is that of `them`.
    for last, _, label in sorted(labels, key=lambda item: item[1].end - item[1].start):
        if label and not passage.words[last].is_verbatim:
            edit = replacer.links.bracket(_written_end(passage, last), label)
            if not replacer.links.is_broken_by(edit):
                yield edit


def _label(replacer: Replacer, referent: Referent, span: Span) -> str | None:
    passage = replacer.passage
    if span.start == span.end:
        if not is_predicted(passage, span) or not is_third_person(passage, span):
            return None
        word = span.head
    else:
        word = core_start(passage, span)
        if passage.forms[word] in passage.grammar.persons or is_polite(passage, word):
            is_turn = passage.sentences[word].speaker is not None and span.end == word + 1
            name = _participant(replacer, referent, word) if is_turn else None
            # A speaker may be called `Me`, which explains nothing.
            return None if fold(name or "") in passage.grammar.persons else name
        if not referent.phrases or not _is_third_person(passage, referent, span, word):
            return None
    for phrase in [*referent.candidates(word), *referent.phrases[:1]]:
        if not phrase.span.start <= word < phrase.span.end and (
            text := replacer.text(phrase, replacer.rules.label(phrase), word)
        ):
            return text
    return None


def _participant(replacer: Replacer, referent: Referent, word: int) -> str | None:
    """The name of an `I` or a `you` in a chat: its entity's, or else that of the turn."""
    passage, voice = replacer.passage, replacer.voices[word]
    if referent.phrases and referent.phrases[0].is_name:
        return replacer.rules.spell(referent.phrases[0], referent.phrases[0].words)
    persons = PERSONS.get(passage.grammar.language, {})
    person = persons.get(passage.forms[word]) or persons.get(passage.spelt[word])
    if person is None or voice.quotation:
        return None
    name = voice.speaker if person.role == "speaker" else voice.addressee
    for span in referent.spans[:20] if name is None else ():
        other = persons.get(passage.forms[span.head])
        if (
            other
            and other.role == "speaker"
            and replacer.voices[span.head].speaker != voice.speaker
        ):
            name = name or replacer.voices[span.head].speaker
    return " ".join(re.sub(r"[\[\]*`<>|\\]", " ", visible(name or "")).split())


def _is_third_person(passage: Passage, referent: Referent, span: Span, word: int) -> bool:
    """Whether the mention is such a pronoun, alone or in a phrase such as `they both`."""
    grammar, forms = passage.grammar, passage.forms[word : span.end][: _LONGEST_PRONOUN_PHRASE + 1]
    if len(forms) > _LONGEST_PRONOUN_PHRASE or passage.words[word].is_verbatim:
        return False
    if grammar.third:
        bare = re.sub("^-(?:t-)?", "", "".join(forms))
        is_phrase = (
            forms[0] in grammar.third
            and forms[0] not in grammar.determiners
            and span not in referent.found
        )
        is_listed = bare in grammar.third or (
            is_phrase and not any(passage.is_content(f) and f[0] != "'" for f in forms)
        )
        if is_listed or grammar.rules:
            return is_listed and refers(passage, word, context(passage, word))
    if len(forms) > 1:
        return False
    if passage.words[word].upos not in (None, "X"):
        is_other = passage.feature(word, "Person") in ("1", "2") or passage.feature(
            word, "PronType"
        ) in ("Rel", "Int")
        return passage.words[word].upos in ("PRON", "DET") and not is_other
    return not grammar.third and span not in referent.found and forms[0].isalpha()


def _written_end(passage: Passage, word: int) -> int:
    """A bracket does not split what is written as one word, such as `l'a` or `they're`."""
    for _ in range(_LONGEST_WRITTEN_WORD):
        after = passage.near(word, 1)
        if not after or passage.gap(word + 1) or is_unspaced(after[0]):
            break
        is_joint = (
            after == "-" and passage.near(word, 2)[:1].isalpha() and not passage.gap(word + 2)
        )
        if (
            not (is_joint or after.lstrip("'-")[:1].isalpha())
            or passage.words[word + 1].is_verbatim
        ):
            break
        word += 1
    return passage.offsets[word][1]
