"""JSON Lines whose mentions are character offsets."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crac.corpus.document import Entity, Mention
from crac.corpus.formats.common_words import on_common_words
from crac.corpus.formats.jsonl import format_jsonl, read_jsonl, write_jsonl
from crac.corpus.heads import has_placeholder_heads
from crac.corpus.text.offsets import from_text, from_tokens
from crac.errors import InputError
from crac.scoring.correspondence import check_same_words
from crac.scoring.scorer import document_counts
from crac.source import Source
from tests.corpus.annotations import ENTITIES, TEXT, entities, line, sentences, span, utf16

PREDICTED = {
    "text": "Old Anna met Tom. She paid him.",
    "sentences": [["Old", "Anna", "met", "Tom", "."], ["She", "paid", "him", "."]],
    "clusters": [[[0, 1], [5, 5]], [[3, 3], [7, 7]]],
    "cluster_heads": [[1, 5], [3, 7]],
    "cluster_confidences": [[0.9, 0.9], [0.9, 0.9]],
    "cluster_offsets": [[[0, 8], [18, 21]], [[13, 16], [27, 30]]],
    "cluster_texts": [["Old Anna", "She"], ["Tom", "him"]],
}
CORRECTED = [[[4, 8], [18, 21]], [[13, 16], [27, 30]]]


def source(*records):
    return Source.from_bytes("f.jsonl", "\n".join(map(json.dumps, records)).encode())


def read(record, **options):
    (document,) = read_jsonl(source(record), **options)
    return document


def refusal(record):
    with pytest.raises(InputError, match=r"^f\.jsonl:2: ") as raised:
        read_jsonl(source(PREDICTED, record))
    return raised.value.cause


@pytest.mark.parametrize(
    ("text", "mentions", "language", "expected"),
    [
        ("A Berlin-based firm.", ["Berlin"], "de", ["A Berlin -based firm ."]),
        ("Ask Anna/Tom now.", ["Anna", "Tom"], "hu", ["Ask Anna / Tom now ."]),
        ("Voici l'homme.", ["homme"], "de", ["Voici l' homme ."]),
        ("Voici l'homme qui est venu.", ["homme"], None, ["Voici l' homme qui est venu ."]),
        ("I think hes the one who came.", ["he"], None, ["I think he s the one who came ."]),
        ("Ali'nin evi.", ["Ali"], "tr", ["Ali 'nin evi ."]),
        ("Try Amazon.com now.", ["Amazon"], "en", ["Try Amazon .com now ."]),
        ("Use `the big list` now.", ["big"], "en", ["Use `the big list` now ."]),
        ("中国人来了。", ["中"], "zh", None),
        (
            "Wham! Records left. It is.",
            ["Wham! Records"],
            "en",
            ["Wham ! Records left .", "It is ."],
        ),
        (
            "\ufeffAn\xadna came.\r\n\r\nShe sat.",
            ["An\xadna", "She"],
            "en",
            ["Anna came .", "She sat ."],
        ),
    ],
)
def test_words_and_sentences_give_way_to_mentions(text, mentions, language, expected, caplog):
    record = line(text, [mentions], language=language)
    document = read(record)
    assert entities(document) == [mentions] and document.language == language
    assert expected in (None, sentences(document)) and not caplog.text
    assert [word.id for word in document.words[:2]] == ["1", "2"]
    written = json.loads(write_jsonl(source(record), [document]))
    assert written["cluster_offsets"] == record["cluster_offsets"]
    assert entities(read(written)) == [mentions]


def test_spaces_around_a_mention_do_not_count():
    record = line("Anna came. She\u200b\nsat.", [["Anna ", " She\u200b\n"]])
    assert entities(read(record)) == [["Anna", "She"]]
    assert len(read(record).sentences) == 2


def test_an_abbreviation_keeps_its_full_stop(caplog):
    document = read(line("Acme Inc. said it won.", [["Acme Inc", "it"]], language="en"))
    assert entities(document) == [["Acme Inc.", "it"]]
    assert "f.jsonl:1: mention [0, 8] is read with the full stop of 'Inc.'" in caplog.text


def test_a_korean_particle_is_split_off_aloud(caplog):
    assert sentences(read(line("철수는 왔다", [["철수"]], language="ko"))) == ["철수 는 왔다"]
    assert "f.jsonl:1: mention [0, 2] ends inside the word '철수는'" in caplog.text


def test_given_sentences_are_recut_and_written_anew():
    words = [["Anna/Tom", "Yahoo", "!"], ["Japan"], ["Hi"]]
    mentions = [["Tom"], ["Yahoo! Japan"]]
    record = line("Anna/Tom Yahoo! Japan Hi", mentions, sentences=words, speakers=[*"AAB"])
    written = json.loads(write_jsonl(source(record), [read(record)]))
    assert written["sentences"] == [["Anna/", "Tom", "Yahoo", "!", "Japan"], ["Hi"]]
    assert (written["speakers"], written["clusters"]) == (["A", "B"], [[[1, 1]], [[2, 4]]])


def test_keys_that_agree_keep_their_heads_in_any_order():
    offsets = [[[27, 30], [12, 16]], [[0, 8], [18, 21]]]
    for record in (PREDICTED, PREDICTED | {"cluster_offsets": offsets}):
        assert [mention.head for mention in read(record).mentions] == [1, 5, 3, 7]


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (
            {"cluster_offsets": CORRECTED},
            "only \"cluster_offsets\" has 'Anna' at [4, 8], and only \"clusters\" has 'Old Anna'",
        ),
        ({"cluster_offsets": []}, "only \"clusters\" has 'Old Anna' at [0, 8]"),
        ({"clusters": []}, "only \"cluster_offsets\" has 'Old Anna' at [0, 8]"),
        ({"clusters": [[[0, 1], [5, 5]]]}, "only \"cluster_offsets\" has 'Tom' at [13, 16]"),
        (
            {"clusters": [[[0, 1], [7, 7]], [[3, 3], [5, 5]]]},
            "only \"cluster_offsets\" joins 'She' at [18, 21] with 'Old Anna' at [0, 8]",
        ),
    ],
)
def test_keys_that_disagree_are_refused_and_either_advice_works(change, difference):
    record = PREDICTED | change
    cause = refusal(record)
    assert difference in cause
    results = []
    for advice in re.findall(r"delete ([^;]*)", cause):
        kept = {key: value for key, value in record.items() if f'"{key}"' not in advice}
        results.append(json.loads(format_jsonl([read(kept)])))
    by_offsets, by_words = results
    assert by_offsets["cluster_offsets"] == record["cluster_offsets"]
    assert by_words["clusters"] == record["clusters"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (line("Anna came.", [["Ann"]]), "mention [0, 3] ends inside the word 'Anna', after 'Ann'"),
        (line("Die Tür.", [["ür"]]), "mention [5, 7] starts inside the word 'Tür'"),
        (line("Rene\u0301 came.", [["Rene"]]), "in the middle of a character"),
        (line("A  b", [["  "]]), "holds no word"),
        ({"text": "Hi", "cluster_offsets": [[[0, 3]]]}, "is no span of the text's 2 characters"),
        ({"text": "Hi", "cluster_offsets": [[[-2, 2]]]}, "is no span"),
        ({"text": "Hi", "cluster_offsets": [[[1, 1]]]}, "is no span"),
        ({"text": "Hi", "cluster_offsets": [[0, 2]]}, "must be [start, end], not 0"),
        ({"text": "Hi", "cluster_offsets": "[]"}, "must be a list of lists"),
        ({"text": "Hi", "Cluster_Offsets": []}, 'must be spelt "cluster_offsets"'),
        ({"text": TEXT, "cluster_offsets": [[span(TEXT, "She", utf16)]]}, "in UTF-16 units"),
        ({"text": "Go.\r\nAnna sat", "cluster_offsets": [[[4, 8]]]}, "with CRLF as one"),
        ({"sentences": [["Hi"]], "cluster_offsets": [[[0, 2]]]}, 'they need "text"'),
        (PREDICTED | {"text": "Old Anne met Tom."}, 'do not spell "text"'),
        (PREDICTED | {"cluster_heads": [[2, 5], [3, 7]]}, 'correct "cluster_heads" or delete it'),
        (PREDICTED | {"cluster_texts": [["Old Anna"], []]}, 'delete "cluster_texts"'),
        (
            PREDICTED | {"cluster_texts": [["Anna", "She"], ["Tom", "him"]]},
            "\"cluster_texts\" has 'Anna' where \"clusters\" has [0, 1], 'Old Anna'",
        ),
        (
            PREDICTED | {"clusters": None, "cluster_offsets": CORRECTED},
            "\"cluster_texts\" has 'Old Anna' where \"cluster_offsets\" has [4, 8], 'Anna'",
        ),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_bad_line_is_named_with_its_cause(record, cause):
    assert cause in refusal(record)


def test_a_key_that_cannot_be_read_is_named(caplog):
    assert len(read(PREDICTED | {"text": None}).entities) == 2
    assert '"cluster_offsets" has no "text"' in caplog.text
    assert len(read(PREDICTED | {"clusters": None}).entities) == 2
    assert '"cluster_heads" is not read without "clusters"' in caplog.text


def test_a_prediction_does_not_see_the_annotation():
    record = line("A Berlin-based firm.", [["Berlin"], ["fir"]], language="de")
    assert read(record, entities=False) == read({"text": record["text"], "language": "de"})


def test_offsets_are_checked_even_where_texts_are_only_skimmed():
    assert entities(read(line(), skims=True)) == ENTITIES


def test_training_leaves_out_only_texts_without_any_key(caplog):
    given = source({"text": "One."}, {"text": "Two.", "cluster_offsets": []}, line())
    assert [d.id for d in read_jsonl(given, only_annotated=True)] == ["f-2", "f-3"]
    assert 'f.jsonl:1: a text without "cluster_offsets" is left out' in caplog.text


def test_one_corrected_line_makes_the_heads_unreliable():
    predicted, corrected = read_jsonl(source(PREDICTED, line()))
    assert not has_placeholder_heads([predicted])
    assert has_placeholder_heads([predicted, corrected])
    assert read(json.loads(format_jsonl([corrected]))).lacks_heads


def test_offsets_in_markdown_can_be_corrected():
    text = "# Anna\n\n```\nAnna She\n```\n\n**She** likes [R&amp;D](http://a.b/She)-based `x y`."
    record = json.loads(format_jsonl([from_text(text, markdown=True, language="de")]))
    del record["clusters"]
    record["cluster_offsets"] = [
        [span(text, "Anna"), span(text, "**She**")],
        [span(text, "R&amp;D")],
    ]
    written = json.loads(write_jsonl(source(record), [read(record)]))
    assert entities(read(written)) == [["Anna", "She"], ["R&amp;D"]]


PIECES = [*"ab.!-/'*`[)\\ 他😀é\u0301\xad\u200d\ud83d", "](", "&amp;", "中国"]
PIECES += [" ", "\n", "\r\n", "\n\n", "```\n", "Ana: ", "- ", "Dr. ", "http://a.b/c", "<b>"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=300)
@given(TEXTS, st.booleans())
def test_our_own_output_is_always_read_as_written(text, markdown):
    document = from_text(text, markdown=markdown)
    own = tuple(Entity((Mention((n,), n),)) for n in range(len(document.words)))
    record = json.loads(format_jsonl([document.with_entities(own)]))
    record["cluster_texts"] = [[text[start:end]] for [[start, end]] in record["cluster_offsets"]]
    for kept in (record, record | {"clusters": None}):
        assert (read(kept).entities, sentences(read(kept))) == (own, sentences(document))


@settings(max_examples=300)
@given(TEXTS, st.data())
def test_any_offsets_are_refused_or_survive_conversion(text, data):
    pairs = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    offsets = data.draw(st.lists(st.lists(pairs, min_size=1, max_size=2), max_size=2))
    record = {"text": text, "language": "en", "cluster_offsets": offsets}
    try:
        document = read(record)
    except InputError:
        return
    again = read(json.loads(write_jsonl(source(record), [document])))
    assert (again.entities, sentences(again)) == (document.entities, sentences(document))
    for mention in document.mentions:
        assert any(s.start <= mention.start < mention.end <= s.end for s in document.sentences)
    check_same_words(*on_common_words([document, read(record, entities=False)]), "response")


def test_a_key_is_scored_against_a_response_with_other_words():
    text = "Acme Inc. is Berlin-based. Yahoo! Japan likes it there."
    marked = [["Acme Inc", "it"], ["Berlin", "there"], ["Yahoo! Japan"]]
    words = [
        ["Acme", "Inc", ".", "is", "Berlin-based", "."],
        ["Yahoo!", "Japan", "likes", "it", "there", "."],
    ]
    key = read(line(text, marked, sentences=words))
    response = from_text(text, language="en")
    for clusters, expected in [([[(0, 1), (11,)], [(3,), (12,)]], 100), ([[(0,), (11,)]], 0)]:
        found = (Entity(tuple(Mention(m, m[0]) for m in own)) for own in clusters)
        pair = on_common_words([key, response.with_entities(tuple(found))])
        check_same_words(*pair, "response")
        assert (document_counts(*pair, match="exact").scores().conll == 100) == bool(expected)


def test_other_letters_or_tokens_without_a_text_are_left_to_be_refused():
    documents = [from_text("Anna came."), from_tokens([["Anne", "came", "."]])]
    assert on_common_words(documents) is documents
    documents = read_jsonl(source({"sentences": [["a-b"]]}, {"sentences": [["a", "-b"]]}))
    assert on_common_words(documents) is documents
