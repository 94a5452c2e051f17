import json
import re

import pytest

from crac.corpus.document import Entity, Mention
from crac.corpus.formats.jsonl import format_jsonl, read_jsonl, write_jsonl
from crac.errors import InputError
from crac.source import Source

RECORD = {
    "doc_key": "d",
    "sentences": [["Old", "Anna", "came"], [], ["She", "left"]],
    "speakers": [["A", "A", "A"], [], ["-", "-"]],
    "clusters": [[[3, 3], [0, 1]]],
}


def source(*records):
    lines = (r if isinstance(r, str) else json.dumps(r) for r in records)
    return Source.from_bytes("f.jsonl", "\r\n".join(lines).encode())


def test_offsets_are_inclusive_and_count_through_the_document():
    (document,) = read_jsonl(source("", RECORD, ""))
    assert document.id == "d"
    assert [(s.start, s.end, s.speaker, s.line) for s in document.sentences] == [
        (0, 3, "A", 2),
        (3, 5, None, 2),
    ]
    assert document.entities == (Entity((Mention((0, 1), 0), Mention((3,), 3))),)


def test_gold_is_not_looked_at_unless_wanted():
    assert read_jsonl(source(RECORD | {"clusters": "junk"}), entities=False)[0].entities == ()


def test_prediction_keeps_other_keys_and_replaces_old_coreference():
    old = RECORD | {"meta": {"n": 1}, "cluster_offsets": [[[0, 9]]]}
    (document,) = read_jsonl(source(old))
    predicted = document.with_entities((Entity((Mention((0, 1), 1, 0.75),)),))
    assert json.loads(write_jsonl(source(old), [predicted])) == RECORD | {
        "meta": {"n": 1},
        "clusters": [[[0, 1]]],
        "cluster_heads": [[1]],
        "cluster_confidences": [[0.75]],
    }


def test_a_text_line_gains_sentences_and_offsets_and_reads_back():
    given = source({"text": "Anna\u2028 came \ud83d.", "id": 7})
    (document,) = read_jsonl(given, language="en")
    document = document.with_entities((Entity((Mention((1,), 1),)),))
    written = write_jsonl(given, [document])
    assert len(written.splitlines()) == 1
    assert json.loads(written) == {
        "text": "Anna\u2028 came \ud83d.",
        "id": 7,
        "sentences": [["Anna", "came", "\ufffd", "."]],
        "clusters": [[[1, 1]]],
        "cluster_offsets": [[[6, 10]]],
    }
    for lines in (written, format_jsonl([document])):
        assert read_jsonl(source(lines), language="en") == [document]


def test_an_id_names_the_document_unless_a_doc_key_does():
    keys = [{"id": 0}, {"id": "a", "doc_key": "b"}, {"id": "c", "doc_key": ""}, {"id": {"n": 1}}]
    documents = read_jsonl(source(*({"text": "Hi"} | own for own in keys)))
    assert [document.id for document in documents] == ["0", "b", "c", "f-4"]


def test_a_lines_language_goes_before_the_files():
    text = "Il dort. C'est l'hiver."
    names = ["French", None, "und", "auto"]
    documents = read_jsonl(source(*({"text": text, "language": n} for n in names)), language="de")
    assert [document.language for document in documents] == ["fr", "de", "de", "fr"]
    assert ["l'" in [w.form for w in d.words] for d in documents] == [True, False, False, True]


def test_a_language_need_be_real_only_where_something_depends_on_it():
    given = source(RECORD | {"language": "xx"})
    assert read_jsonl(given)[0].language is None
    assert read_jsonl(given, treebanks=["xx_new"])[0].language == "xx"
    with pytest.raises(InputError, match="1: 'xx' is no language"):
        read_jsonl(given, treebanks=[])


@pytest.mark.parametrize(
    ("text", "speakers", "expected"),
    [
        ("I came. I sat.\r\n\r\nI left", ["A", "B"], ["A", "A", "B"]),
        ("I came\n\nI sat\nI left\n", ["A", None, 0, None], ["A", "0", None]),
        ("I came. I sat.", ["A", "B"], ["A", "B"]),
        ("Ana: I came.\nBob: I sat.", None, ["Ana", "Bob"]),
    ],
)
def test_speakers_beside_a_text_are_read_and_read_back(text, speakers, expected):
    given = source({"text": text, "speakers": speakers})
    (document,) = read_jsonl(given)
    assert [sentence.speaker for sentence in document.sentences] == expected
    assert read_jsonl(source(write_jsonl(given, [document]))) == [document]


def test_only_a_predictions_own_keys_go_stale():
    for old, kept in [
        ({"clusters": [], "resolved_text": "x"}, False),
        ({"resolved_text": "x"}, True),
    ]:
        given = source(RECORD | old)
        assert ("resolved_text" in write_jsonl(given, read_jsonl(given))) == kept


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ('{"sentences": [["a"', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ([RECORD], "expected one JSON object"),
        ({"body": "Hi"}, 'expected "sentences"'),
        ({"sentences": ["Anna came"]}, "list of lists of strings"),
        ({"sentences": [["a", 1]]}, "list of lists of strings"),
        ({"sentences": [["a"]], "Clusters": []}, 'must be spelt "clusters"'),
        ({"text": "Hi", "clusters": [[[0, 0]]]}, 'need "sentences"'),
        ({"text": "a" * 100_001}, "a word has 100,001 characters"),
        (RECORD | {"clusters": [[[4, 5]]]}, "[4, 5] is not a span of the 5 words"),
        (RECORD | {"clusters": [[[-1, 0]]]}, "is not a span"),
        (RECORD | {"clusters": [[[2, 1]]]}, "is not a span"),
        (RECORD | {"clusters": [[[0, 0, 1]]]}, "must be [first word, last word]"),
        (RECORD | {"clusters": [[[False, True]]]}, "must be [first word, last word]"),
        (RECORD | {"clusters": [[0, 1]]}, "must be [first word, last word]"),
        (RECORD | {"cluster_heads": [[3]]}, "one word number for each mention"),
        (RECORD | {"cluster_heads": [[3, 2]]}, "head 2 is not a word of mention [0, 1]"),
        (RECORD | {"speakers": ["A"]}, "each of 3 sentences"),
        ({"text": "Hi.", "speakers": ["A", "B"]}, "each of the text's 1 line(s)"),
        ({"text": "Hi.", "speakers": "A"}, "must be a list of names"),
        ({"text": "Hi.", "speakers": [["A", "A"]]}, "only beside token lists"),
        ({"text": "Hi.", "language": ["en"]}, '"language" must be a string'),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_bad_line_is_named_with_its_cause(record, cause):
    with pytest.raises(InputError, match=rf"^f\.jsonl:2: .*{re.escape(cause)}"):
        read_jsonl(source(RECORD, record))
