import json
import pickle
import re

from crac.corpus import document as corpus
from crac.corpus.formats.conllu import read_conllu
from crac.corpus.text.offsets import from_text
from crac.inference.api.results import Document, Mention
from crac.source import Source


def marked(text, language="en"):
    """A result from a text in which `[1 ...]` marks a mention of entity 1, headed by its end."""
    plain, opened, spans = "", [], []
    for piece in re.split(r"(\[\d |\])", text):
        if piece.startswith("["):
            opened.append((piece[1], len(plain)))
        elif piece == "]":
            spans.append((*opened.pop(), len(plain)))
        else:
            plain += piece
    document = from_text(plain, language=language)
    entities = {}
    for entity, start, end in sorted(spans, key=lambda span: (span[1], -span[2])):
        words = [n for n, w in enumerate(document.words) if start <= w.offsets[0] < end]
        stop = next((n for n in words if document.words[n].form in (",", "'s")), words[-1] + 1)
        entities.setdefault(entity, []).append(corpus.Mention(tuple(words), stop - 1, 0.5))
    entities = tuple(corpus.Entity(tuple(mentions)) for mentions in entities.values())
    return Document(document.with_entities(entities), language=language)


def test_mentions_point_into_the_original_text():
    document = marked("😀 [1 The  old\r\nman] sat. [1 He] slept.")
    first, second = document.entities[0].mentions
    assert first == Mention("The  old\r\nman", 2, 15, 1, 4, 3, "man", 0.5)
    assert document.text[second.start_char : second.end_char] == "He"
    assert document.sentences[1] == ("He", "slept", ".")
    assert document.entities[0].main == first


def test_conversions():
    document = marked("[1 The man] sat. [1 He] slept.")
    data = json.loads(json.dumps(document.to_dict()))
    assert data["text"] == "The man sat. He slept."
    assert [m["start_char"] for m in data["entities"][0]["mentions"]] == [0, 13]
    (read,) = read_conllu(Source.from_bytes("x", document.to_conllu().encode()))
    assert [(m.words, m.head) for m in read.entities[0].mentions] == [((0, 1), 1), ((4,), 4)]
    assert pickle.loads(pickle.dumps(document)) == document
    assert repr(document) == "Document('The man sat. He slept.', 7 words, 1 entities)"


def test_html_is_escaped():
    html = marked("[1 Anna] wrote <script> and [1 she] left.")._repr_html_()
    assert "Anna" in html
    assert "&lt;" in html


def test_an_empty_document():
    document = marked("")
    assert document.to_dict() == {"text": "", "sentences": [], "entities": []}
    assert document.to_conllu() == document.resolved_text() == ""
