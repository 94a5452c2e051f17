import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.corpus.formats.table import (
    ANNOTATED_SUFFIXES,
    fit,
    format_documents,
    implied_format,
    read_documents,
    write_documents,
)
from crac.corpus.text.offsets import from_tokens
from crac.corpus.wellformed import legal_entities
from crac.errors import InputError
from crac.source import Source

ANNOTATED = ["conllu", "conll2012", "jsonl"]
FORMS = st.sampled_from(["a", "Ü", "#", "-", "_", "(1)", "2", "|", '"', "😀", "<s>"])


@st.composite
def documents(draw):
    document = from_tokens(
        draw(st.lists(st.lists(FORMS, min_size=1, max_size=6), min_size=1, max_size=3)),
        id=draw(st.sampled_from(["d", "1", "a/b_part3"])),
    )
    numbers = st.integers(0, len(document.words) - 1)
    spans = st.tuples(numbers, numbers).map(sorted)
    entities = [
        Entity(tuple(Mention(tuple(range(first, last + 1)), first) for first, last in cluster))
        for cluster in draw(st.lists(st.lists(spans, max_size=4), max_size=4))
    ]
    return document.with_entities(legal_entities(document, entities))


def content(document):
    return (
        document.id,
        [[w.form for w in document.words[s.start : s.end]] for s in document.sentences],
        sorted(sorted(m.words for m in entity.mentions) for entity in document.entities),
    )


@pytest.mark.parametrize("format", ANNOTATED)
@settings(max_examples=50)
@given(st.lists(documents(), min_size=1, max_size=2))
def test_round_trip_through_a_pipe(format, originals):
    fitted, losses = fit(originals, format)
    assert losses == []
    source = Source.from_bytes("stdin", format_documents(fitted, format).encode())
    assert implied_format(source) == format
    read = read_documents(source)
    assert list(map(content, read)) == list(map(content, originals))
    rewritten = Source.from_bytes("stdin", write_documents(source, read).encode())
    assert list(map(content, read_documents(rewritten))) == list(map(content, originals))


def test_zeros_and_gaps_are_lost_aloud():
    words = (
        Word("_", is_empty=True),
        *map(Word, "ab"),
        Word("_", is_empty=True),
        *map(Word, "cde"),
    )
    entity = Entity((Mention((0,), 0), Mention((1, 5, 6), 6), Mention((2, 3, 4), 2)))
    (fitted,), losses = fit([Document("d", words, (Sentence(0, 7),), (entity,))], "jsonl")
    assert content(fitted) == ("d", [list("abcde")], [[(1, 2), (3, 4)]])
    assert [m.head for m in fitted.entities[0].mentions] == [1, 4]
    assert sorted(losses) == [
        "1 zero mention(s)",
        "2 empty node(s)",
        "the headless pieces of 1 discontinuous mention(s)",
    ]


def test_brackets_cannot_hold_crossing_mentions_or_heads():
    entity = Entity((Mention((0, 1, 2), 2), Mention((1, 2, 3), 1)))
    (fitted,), losses = fit([from_tokens([list("abcd")]).with_entities((entity,))], "conll2012")
    assert content(fitted)[2] == [[(0, 1, 2)]]
    assert losses == ["1 mention(s) crossing another of their entity", "the heads of 1 mention(s)"]


def test_a_suffix_decides_unless_a_format_is_named():
    data = b'{"sentences": [["Hi"]]}'
    assert ".txt" not in ANNOTATED_SUFFIXES
    assert read_documents(Source.from_bytes("a.JSONL", data))[0].words[0].form == "Hi"
    assert read_documents(Source.from_bytes("a.txt", data), format="jsonl")[0].words[0].form == "Hi"
    with pytest.raises(InputError, match=r"a\.txt:1: this looks like jsonl, not text"):
        read_documents(Source.from_bytes("a.txt", data))
    with pytest.raises(InputError, match=r"a\.csv: unknown suffix"):
        read_documents(Source.from_bytes("a.csv", data))


def test_prose_in_a_pipe_is_text():
    assert implied_format(Source.from_bytes("stdin", b"# A title\n1\tthing\n")) == "text"
