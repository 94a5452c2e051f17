import json
import pickle
import re

import pytest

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


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "[1 The man] sat. Then [1 he] slept.", "The man sat. Then the man slept."),
        ("en", "I saw [1 the\nman]. [1 He] ran.", "I saw the\nman. The man ran."),
        ("en", "As [1 she] sat, [1 the girl], [1 Ann], sang.", "As Ann sat, the girl, Ann, sang."),
        ("en", "[1 Ann] fed [2 [1 her] dog].", "Ann fed Ann's dog."),
        ("en", "[1 Ann] knew I saw [1 her].", "Ann knew I saw Ann."),
        ("en", "[1 Ann] knew I saw [1 her] duck.", None),
        ("en", "[1 The boys] ate [1 their] food.", "The boys ate the boys' food."),
        ("en", "[1 Tom's] dog bit [1 him].", "Tom's dog bit Tom."),
        ("en", "[1 Tom, a vet], said [1 he] left.", "Tom, a vet, said Tom left."),
        ("en", "[1 Dogs] bark as [1 they] meet dogs.", "Dogs bark as dogs meet dogs."),
        ("en", "[1 Tom] said: [1 I] hurt [1 myself], see [1 my] arm.", None),
        ("en", "[1 I] left, [1 he] said.", None),
        ("en", "[1 The boys] say [1 they]'re in.", None),
        ("en", "[1 A man with [1 his] hat] sat.", None),
        (
            "en",
            "[1 Tom] met [2 [1 his] aunt]. [2 She] waved.",
            "Tom met Tom's aunt. Tom's aunt waved.",
        ),
        ("en", "[1 [2 His] aunt] met [2 [1 her] son].", "Her son's aunt met his aunt's son."),
        ("de", "[1 Anna] kam. [1 Sie] sah [2 [1 ihren] Hund].", "Anna kam. Anna sah Annas Hund."),
        ("de", "[1 Der Mann] sah, dass [1 er] fror.", "Der Mann sah, dass der Mann fror."),
        ("de", "[1 Der Mann] sah [1 seinen] Hund.", None),
        ("de", "[1 Frau Li], kommen [1 Sie]!", None),
        ("fr", "[1 Paul] dort. [1 Il] sait qu'[1 il] ment.", "Paul dort. Paul sait qu'il ment."),
        (None, "[1 Анна] пришла. [1 Она] спит.", "Анна пришла. Анна спит."),
    ],
)
def test_pronouns_are_replaced_only_where_it_is_safe(language, text, expected):
    document = marked(text, language)
    assert document.resolved_text() == (expected or document.text)
