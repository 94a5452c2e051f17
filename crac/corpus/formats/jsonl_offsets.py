"""A JSON line's coreference, from `clusters`, from `cluster_offsets`, or from both if they agree.

Prediction writes the same mentions under several keys. Someone who corrects one of them must hear
of the others, since there is no telling which was meant.
"""

from collections.abc import Collection, Sequence
from itertools import chain

from crac.corpus.document import Document, Mention
from crac.corpus.formats.counting import countings, fits
from crac.corpus.formats.jsonl_clusters import Record, is_list_of, read_clusters, shown
from crac.corpus.formats.letters import letters, located
from crac.corpus.formats.notes import Notes, quoted
from crac.corpus.formats.placing import Span, place, with_clusters, without_heads
from crac.corpus.formats.recutting import with_mentions_in_sentences
from crac.corpus.text.edits import Offsets
from crac.corpus.text.offsets import encodable
from crac.errors import CracError, InputError

WORDS, OFFSETS, HEADS, TEXTS = "clusters", "cluster_offsets", "cluster_heads", "cluster_texts"
_DERIVED = (HEADS, "cluster_confidences", TEXTS)

_Clusters = Sequence[Sequence[Offsets]]


def read_coreference(record: Record, document: Document, line: int, notes: Notes) -> Document:
    """`document` has the line's words, and its text if they spell that."""
    text, offsets = record.get("text"), record.get(OFFSETS)
    has_offsets = offsets is not None and bool(offsets or record.get(WORDS))
    if isinstance(text, str) and document.text is None and (has_offsets or record.get(TEXTS)):
        document = located(document, text) or document
    if offsets is not None and document.text is not None:
        return _read_offsets(record, document, line, notes)
    if has_offsets and isinstance(text, str):
        raise CracError(
            f'"sentences" do not spell "text", in which "{OFFSETS}" count. To keep the offsets, '
            f"delete {_present(record, 'sentences', WORDS, *_DERIVED)}; to keep the words, "
            f'delete "{OFFSETS}"'
        )
    if has_offsets and not record.get(WORDS):
        raise CracError(f'"{OFFSETS}" count characters, so they need "text"')
    if has_offsets:
        notes.add("no text", line, f'"{WORDS}" is read, as "{OFFSETS}" has no "text" to count in')
    document = _with_words(record, document)
    _check_texts(record, WORDS, document)
    return document


def _with_words(record: Record, document: Document) -> Document:
    document = document.with_entities(read_clusters(record, len(document.words)))
    lacks_heads = document.text is not None and record.get(HEADS) is None
    return without_heads(document) if lacks_heads else document


def _read_offsets(record: Record, document: Document, line: int, notes: Notes) -> Document:
    given = _offsets(record[OFFSETS])
    if record.get(WORDS) is None:
        document, clusters = _placed(document, given, line, notes)
        _check_texts(record, OFFSETS, document, clusters)
        if record.get(HEADS):
            notes.add("heads", line, f'"{HEADS}" is not read without "{WORDS}"')
        return with_clusters(document, clusters)
    entities = read_clusters(record | {HEADS: None}, len(document.words))
    of_words = [[_extent(document, m) for m in entity.mentions] for entity in entities]
    if _as_sets(of_words) != _as_sets(given):
        split, clusters = _placed(document, given, line, notes)
        given = [[_extent(split, mention) for mention in cluster] for cluster in clusters]
    if _as_sets(of_words) != _as_sets(given):
        raise CracError(
            f'"{WORDS}" and "{OFFSETS}" disagree: {_difference(of_words, given, record["text"])}. '
            f'If you corrected "{OFFSETS}", delete {_present(record, WORDS, *_DERIVED)}; '
            f'if "{WORDS}", delete {_present(record, OFFSETS, *_DERIVED)}'
        )
    document = _with_words(record, document)
    _check_texts(record, WORDS, document)
    return with_mentions_in_sentences(document)


def _offsets(value: object) -> _Clusters:
    if not isinstance(value, list) or not is_list_of(value, list):
        raise CracError(f'"{OFFSETS}" must be a list of lists of mentions: {shown(value)}')
    for span in chain.from_iterable(value):
        if not is_list_of(span, int) or len(span) != 2:
            raise CracError(f'a mention in "{OFFSETS}" must be [start, end], not {shown(span)}')
    return [[(start, end) for start, end in cluster] for cluster in value]


def _placed(
    document: Document, given: _Clusters, line: int, notes: Notes
) -> tuple[Document, list[list[Mention]]]:
    spans = [Span((own,), f"mention {shown(own)}", line) for own in chain.from_iterable(given)]
    try:
        document, mentions = place(document, spans, notes)
    except InputError as error:
        text, cause = document.text or "", error.cause
        _, *others = countings(text)
        for counting in others:
            if all(fits(text, counting.recounted(span)) for span in spans):
                cause += f". The offsets seem to be counted {counting.description}"
                raise CracError(f"{cause}; count code points, as Python does") from None
        raise
    remaining = iter(mentions)
    return document, [[next(remaining) for _ in cluster] for cluster in given]


def _extent(document: Document, mention: Mention) -> Offsets:
    first, last = document.words[mention.start], document.words[mention.end - 1]
    return (first.offsets or (0, 0))[0], (last.offsets or (0, 0))[1]


def _as_sets(clusters: _Clusters) -> set[frozenset[Offsets]]:
    return {frozenset(cluster) for cluster in clusters if cluster}


def _difference(of_words: _Clusters, of_offsets: _Clusters, text: str) -> str:
    def named(span: Offsets) -> str:
        return f"{quoted(text[slice(*span)])} at {list(span)}"

    sides = {OFFSETS: _as_sets(of_offsets), WORDS: _as_sets(of_words)}
    shared = set.intersection(*(set(chain.from_iterable(side)) for side in sides.values()))
    alone = {key: set(chain.from_iterable(side)) - shared for key, side in sides.items()}
    if found := [f'only "{key}" has {named(min(own))}' for key, own in alone.items() if own]:
        return ", and ".join(found)
    entity = min(sides[OFFSETS] ^ sides[WORDS], key=sorted)
    key, other = (OFFSETS, WORDS) if entity in sides[OFFSETS] else (WORDS, OFFSETS)
    rival = min((own for own in sides[other] if min(entity) in own), key=sorted)
    if entity == rival or not (differing := (entity ^ rival) - {min(entity)}):
        return f"{named(min(entity))} is in other entities"
    key = key if min(differing) in entity else other
    return f'only "{key}" joins {named(min(differing))} with {named(min(entity))}'


def _check_texts(
    record: Record, key: str, document: Document, clusters: Sequence[Sequence[Mention]] = ()
) -> None:
    """`clusters` are the mentions of `cluster_offsets`, in its order."""
    if (texts := record.get(TEXTS)) is None:
        return
    advice = f'Texts cannot place a mention: correct "{key}" if need be, and delete "{TEXTS}"'
    spans = record.get(key) or []
    if not is_list_of(texts, list) or list(map(len, texts)) != list(map(len, spans)):
        raise CracError(f'"{TEXTS}" must have one text for each mention in "{key}". {advice}')
    if key == WORDS:
        clusters = [[Mention(tuple(range(a, b + 1)), a) for a, b in own] for own in spans]
    for quote, span, mention in zip(
        *map(chain.from_iterable, (texts, spans, clusters)), strict=True
    ):
        words = " ".join(word.form for word in document.words[mention.start : mention.end])
        extents = [_extent(document, mention), *[span] * (key == OFFSETS)]
        spellings = [(document.text or words)[slice(*own)] for own in extents if own != (0, 0)]
        if not isinstance(quote, str) or not _is_among(quote, [words, *spellings]):
            cause = f'"{TEXTS}" has {quoted(str(quote))} where "{key}" has {span}, {quoted(words)}'
            raise CracError(f"{cause}. {advice}")


def _is_among(text: str, spellings: Collection[str]) -> bool:
    return any(letters(encodable(text)) == letters(encodable(own)) for own in spellings)


def _present(record: Record, *keys: str) -> str:
    return ", ".join(f'"{key}"' for key in keys if key in record)
