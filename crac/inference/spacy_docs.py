"""From a spaCy `Doc` to a document, and from its entities to span groups and extensions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from spacy.tokens import Doc, SpanGroup, Token

from crac.corpus.document import Document, Mention, Word
from crac.corpus.limits import check_limits
from crac.corpus.text.detection import text_language
from crac.corpus.text.edits import Offsets
from crac.corpus.text.invisible import visible
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import CracError

Clusters = list[list[tuple[int, int]]]

_MOST_INVISIBLE = 8  # characters in a row
_ATTRS = {"heads", "confidences", "main"}
# spaCy's own keys for the values of extensions, which it saves with a Doc.
_CLUSTERS = ("._.", "coref_clusters", None, None)


def to_document(doc: Doc, language: str | None) -> Document:
    """It has the doc's tokens, and its sentences if it has any.

    Our own reading of the text adds the speakers' turns, marks the addresses, and leaves out
    blocks of code and invisible characters.
    """
    text = doc.text
    language = text_language(text, language)
    if len(doc) > 1 and doc.has_annotation("SENT_START"):
        starts = [sentence.start_char for sentence in doc.sents]
        try:
            ours = from_text(text, language=language, id="of spaCy")
        except CracError:  # the pipeline may know a script that we cannot split
            tokenised = [token.text for token in doc if not token.is_space]
            ours = from_tokens([tokenised], id="of spaCy", text=text)
    else:
        ours = from_text(text, language=language, id="of spaCy")
        starts = [_offsets(ours.words[sentence.start])[0] for sentence in ours.sentences]
    our_starts = [_offsets(ours.words[sentence.start])[0] for sentence in ours.sentences]
    our_speakers = [None, *(sentence.speaker for sentence in ours.sentences)]
    sentences: dict[tuple[int, str | None], list[str]] = {}
    last, number, tokens = None, 0, list(_read_tokens(doc, ours))
    for start, end in tokens:
        place = bisect_right(starts, start), our_speakers[bisect_right(our_starts, start)]
        number, last = number + (place != last), place
        sentences.setdefault((number, place[1]), []).append(text[start:end])
    document = from_tokens(list(sentences.values()), id="of spaCy")
    check_limits(document)

    verbatim = [_offsets(word) for word in ours.words if word.is_verbatim]
    words = []
    for word, (start, end) in zip(document.words, tokens, strict=True):
        before = bisect_left(verbatim, (end, 0))
        is_verbatim = word.is_verbatim or (before > 0 and verbatim[before - 1][1] > start)
        spaced = not visible(text[end : end + _MOST_INVISIBLE])[:1].strip()
        words.append(
            replace(word, offsets=(start, end), space_after=spaced, is_verbatim=is_verbatim)
        )
    spoken = (
        replace(sentence, speaker=speaker)
        for sentence, (_, speaker) in zip(document.sentences, sentences, strict=True)
    )
    return Document(document.id, tuple(words), tuple(spoken), text=text, language=language)


def annotate(doc: Doc, document: Document, mains: list[Mention], prefix: str) -> None:
    """Put the entities of the doc's document in place of any earlier ones."""
    starts = [token.idx for token in doc]
    tokens = [bisect_right(starts, _offsets(word)[0]) - 1 for word in document.words]
    for key in list(doc.spans):
        if re.fullmatch(rf"{re.escape(prefix)}_\d+", key):
            del doc.spans[key]
    names = []
    for number, (entity, main) in enumerate(zip(document.entities, mains, strict=True), 1):
        name, mentions = f"{prefix}_{number}", entity.mentions
        attrs = {
            "heads": [tokens[mention.head] for mention in mentions],
            "confidences": [mention.confidence for mention in mentions],
            "main": mentions.index(main),
        }
        spans = [doc[tokens[m.start] : tokens[m.end - 1] + 1] for m in mentions]
        doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=spans)
        names.append(name)
    _index(doc, names)


def register_extensions() -> None:
    """Not on import: spaCy imports every installed component, and others use these names too."""
    Doc.set_extension("coref_clusters", getter=_clusters, setter=_set_clusters, force=True)
    Doc.set_extension("resolved_text", default=None, force=True)
    Token.set_extension("coref_entity", getter=_entity, force=True)


def _read_tokens(doc: Doc, ours: Document) -> Iterator[Offsets]:
    """Invisible characters mislead spaCy's tokeniser, so our words replace a token with any."""
    words = list(map(_offsets, ours.words))
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        first = bisect_right(words, start, key=lambda word: word[1])
        own = words[first : bisect_left(words, (end, 0))]
        if not own or not visible(token.text).strip():
            continue
        if visible(token.text) == token.text:
            yield start, end
        else:
            yield from ((max(start, left), min(end, right)) for left, right in own)


def _offsets(word: Word) -> tuple[int, int]:
    return word.offsets or (0, 0)


def _entity_key(token: Token) -> tuple[str, str, int, None]:
    return "._.", "coref_entity", token.idx, None


def _index(doc: Doc, names: Iterable[str]) -> None:
    """Store the values of the extensions that these span groups give."""
    groups = {name: list(doc.spans[name]) for name in names}
    _set_clusters(doc, [[(s.start_char, s.end_char) for s in spans] for spans in groups.values()])
    for token in doc:
        doc.user_data.pop(_entity_key(token), None)
    mentions = [(span, name) for name, spans in groups.items() for span in spans]
    for span, name in sorted(mentions, key=lambda pair: -len(pair[0])):
        doc.user_data.update(dict.fromkeys(map(_entity_key, span), name))


def _restore(doc: Doc) -> None:
    """By default a DocBin keeps span groups, but not the values of extensions."""
    if _CLUSTERS not in doc.user_data and (
        names := [name for name, group in doc.spans.items() if group.attrs.keys() >= _ATTRS]
    ):
        _index(doc, names)


def _clusters(doc: Doc) -> Clusters | None:
    _restore(doc)
    stored: Any = doc.user_data.get(_CLUSTERS)
    is_as_set = isinstance(stored, list) and all(isinstance(c[0], tuple) for c in stored[:1] if c)
    if stored is not None and not is_as_set:  # saving keeps no difference between lists and tuples
        _set_clusters(doc, [list(map(tuple, cluster)) for cluster in stored])
    return doc.user_data.get(_CLUSTERS)


def _set_clusters(doc: Doc, clusters: Clusters | None) -> None:
    doc.user_data[_CLUSTERS] = clusters


def _entity(token: Token) -> SpanGroup | None:
    """The entity of the shortest mention that holds the token."""
    _restore(token.doc)
    return token.doc.spans.get(token.doc.user_data.get(_entity_key(token)))
