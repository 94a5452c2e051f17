"""Whatever clustering we write is valid, and reads back the same in our reader and in udapi."""

import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st
from udapi.block.corefud.movehead import MoveHead
from udapi.block.read.conllu import Conllu

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.corpus.files.discovery import find_files
from crac.corpus.files.splits import select_split
from crac.corpus.formats.conllu import format_conllu, read_conllu, write_conllu
from crac.corpus.heads import has_placeholder_heads, tree_head
from crac.corpus.validation import validate
from crac.corpus.wellformed import legal_entities
from crac.source import Source

WORDS = tuple(Word("_", is_empty=True) if n in (0, 4, 5) else Word(f"w{n}") for n in range(11))
BLANK = Document("d", WORDS, (Sentence(0, 8), Sentence(8, 11)))


def span(first, last, confidence=None):
    return Mention(tuple(range(first, last + 1)), first, confidence)


@st.composite
def mentions(draw):
    start = draw(st.integers(0, 10))
    words = range(start, min(start + draw(st.integers(1, 7)), 11))
    gaps = draw(st.sets(st.sampled_from(words), max_size=3)) - {start}
    kept = tuple(word for word in words if word not in gaps)
    return Mention(kept, draw(st.sampled_from(kept)))


clusterings = st.lists(st.lists(mentions(), max_size=6).map(tuple).map(Entity), max_size=4)


def clusters(documents):
    """Each entity's mentions, with words numbered through the file."""
    found, offset = [], 0
    for document in documents:
        found += [
            sorted((tuple(w + offset for w in m.words), m.head + offset) for m in entity.mentions)
            for entity in document.entities
        ]
        offset += len(document.words)
    return sorted(found)


def load_in_udapi(text):
    document = udapi.Document()
    reader = Conllu()
    # Tree by tree, since loading a whole document runs the garbage collector, which is slow.
    for sentence in text.strip().split("\n\n"):
        document.create_bundle().add_tree(reader.read_tree_from_lines(sentence.split("\n")))
    document.meta["global.Entity"] = "eid-etype-head-other"
    return document, {node: number for number, node in enumerate(document.nodes_and_empty)}


def udapi_clusters(document, numbers):
    return sorted(
        sorted((tuple(numbers[w] for w in m.words), numbers[m.head]) for m in entity.mentions)
        for entity in document.coref_entities
    )


@settings(max_examples=150)
@given(st.lists(clusterings, min_size=1, max_size=2))
def test_any_clustering_is_valid_and_reads_back(drawn):
    documents = [BLANK.with_entities(tuple(entities)) for entities in drawn]
    expected = clusters(d.with_entities(legal_entities(d, d.entities)) for d in documents)
    text = format_conllu(documents)
    written = Source.from_bytes("f", text.encode())
    assert validate(written) == []
    assert clusters(read_conllu(written)) == expected
    assert udapi_clusters(*load_in_udapi(text)) == expected
    blind = Source.from_bytes("f", format_conllu([BLANK] * len(drawn)).encode())
    read = zip(read_conllu(blind), documents, strict=True)
    assert write_conllu(blind, [b.with_entities(d.entities) for b, d in read]) == text


def test_the_more_confident_mention_stays():
    first = Entity((span(1, 3, 0.4), span(2, 4, 0.9), span(3, 3, 0.1), span(7, 8), span(9, 9, 0.2)))
    second = Entity((span(1, 2, 0.1), span(9, 9, 0.3)))
    assert legal_entities(BLANK, [first, second, Entity((span(2, 4, 0.5),))]) == (
        Entity((span(2, 4, 0.9), span(3, 3, 0.1))),
        second,
    )


def test_without_a_tree_there_is_no_head():
    assert tree_head(BLANK, (1, 2)) is None
    assert has_placeholder_heads([BLANK.with_entities((Entity((span(1, 2),)),))])
    assert not has_placeholder_heads([BLANK.with_entities((Entity((Mention((1, 2), 2),)),))])
    assert not has_placeholder_heads([BLANK])


@pytest.mark.parametrize("treebank", ["cs_faust", "de_potsdamcc", "fr_democrat", "hu_korkor"])
def test_real_mentions_and_heads_are_udapis(shared_data, treebank):
    files = select_split(find_files(shared_data / "treebanks.zip"), "dev")
    [source] = [file.source for file in files if file.treebank == treebank]
    documents = read_conllu(source)
    reference, numbers = load_in_udapi(source.read_text())
    assert clusters(documents) == udapi_clusters(reference, numbers)

    for mention in reference.coref_mentions:
        mention.head = mention.words[0]
        MoveHead(bugs="").process_coref_mention(mention)
    moved = [
        d.with_entities(
            tuple(
                Entity(tuple(Mention(m.words, tree_head(d, m.words)) for m in entity.mentions))
                for entity in d.entities
            )
        )
        for d in documents
    ]
    assert clusters(moved) == udapi_clusters(reference, numbers)
