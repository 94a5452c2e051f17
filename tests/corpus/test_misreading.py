"""Files as they are really saved give a clean file's result, or a message that names the cause."""

import io
import json
import re
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from crac.corpus.files.inputs import find_inputs
from crac.corpus.files.parts import Reader
from crac.corpus.formats.passages import read_passages
from crac.corpus.formats.table import (
    FORMATS,
    fit,
    format_documents,
    implied_format,
    read_documents,
    write_documents,
)
from crac.errors import CracError, InputError
from crac.inference.api.arguments import checked_threshold, to_documents
from crac.source import Source
from tests.corpus import annotations
from tests.fuzzing import samples

FILES = {
    "a.conllu": samples.CONLLU,
    "a.conll": samples.ONTONOTES,
    "a.jsonl": samples.SAMPLES["jsonl-text"][1]["a.jsonl"],
    "a.txt": samples.PROSE + "\n" + samples.TURNS,
    "a.md": samples.MARKDOWN,
    "a.tsv": samples.RELATIONS,
    "a.json": json.dumps([annotations.task()], indent=1),
}
HUGE = "9" * 5000


def source(name, text):
    return Source.from_bytes(name, text.encode())


def read(name, text, **options):
    return read_documents(source(name, text), language="en", **options)


def read_path(path):
    return list(Reader().parts(find_inputs([path])))


def read_brat(spans, text):
    return read_documents(replace(source("a.ann", spans), companion=source("a.txt", text)))[0]


def given(text, mentions=None, speakers=None):
    return next(to_documents([text], "en", mentions, speakers and [speakers], markdown=False))


def refused(message, kind=InputError):
    return pytest.raises(kind, match=re.escape(message))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-16", "utf-32-le"])
def test_a_wide_encoding_is_refused_in_a_file_a_zip_and_a_pipe(
    name, encoding, tmp_path, monkeypatch
):
    data = FILES[name].encode("ascii", "replace").decode().encode(encoding)
    (tmp_path / name).write_bytes(data)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr(name, data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    for path, shown in [
        (tmp_path / name, name),
        (tmp_path / "all.zip", name),
        (Path("-"), "stdin"),
    ]:
        with pytest.raises(InputError, match=f"{shown}:1: .*; save the file as UTF-8"):
            read_path(path)


def test_a_nul_is_located_in_a_later_part_of_json_lines(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"sentences": [["a"]]}\n' * 999 + "\0" * 9)
    with refused("a.jsonl:1000: has a NUL byte"):
        read_path(tmp_path / "a.jsonl")


@pytest.mark.parametrize("text", ["Anna came.", "Анна"])
def test_a_string_that_was_decoded_from_utf_16_as_utf_8_is_refused(text):
    misread = text.encode("utf-16-le").decode()
    with refused("as UTF-16 does when it is misread; save it as UTF-8"):
        given(misread)
    with refused("a.jsonl:1: the text has"):
        read("a.jsonl", json.dumps({"text": misread}))


def test_a_stray_nul_in_a_string_is_a_space():
    assert [word.form for word in given("An o\0ce\0 here").words] == ["An", "o", "ce", "here"]


@pytest.mark.parametrize("format", [name for name, own in FORMATS.items() if own.write])
def test_halves_of_characters_and_nuls_from_json_can_be_written(format):
    record = {"doc_key": "d\ud83d", "sentences": [["a\0b", "\udc00"]], "speakers": ["Jo\ud83d"]}
    (document,) = read("a.jsonl", json.dumps(record))
    assert (document.id, document.sentences[0].speaker) == ("d\ufffd", "Jo\ufffd")
    written = format_documents([document], format).encode()
    assert re.search(rb"a(?:[ _]|\\u0000)b", written) and b"\0" not in written


def test_a_name_that_starts_with_a_byte_order_mark_can_be_written_as_conll_2012():
    documents = read("a.jsonl", json.dumps({"doc_key": "\ufeff#d", "sentences": [["a"]]}))
    (again,) = read("a.conll", format_documents(documents, "conll2012"))
    assert (again.id, [word.form for word in again.words]) == ("d", ["a"])


def test_a_first_word_that_is_a_byte_order_mark_can_be_written_as_llm_text():
    record = {"sentences": [["\ufeff", "a"]], "clusters": [[[0, 1]]]}
    assert format_documents(read("a.jsonl", json.dumps(record)), "llm-text") == "_|[e1 a|e1]\n"


def test_half_a_character_in_a_tasks_id_or_a_callers_speaker():
    assert read("a.json", json.dumps([annotations.task(id="t\ud83d")]))[0].id == "t\ufffd"
    assert given("I came.", speakers=["Jo\ud83d"]).sentences[0].speaker == "Jo\ufffd"


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("end", ["\r\r\n", "\r\r\r\n", "\r"])
def test_line_ends_change_neither_words_nor_sentences_nor_lines(name, end):
    def content(text):
        documents = read(name, text)
        return [([w.form for w in d.words], d.sentences, d.entities) for d in documents]

    assert content(FILES[name].replace("\n", end)) == content(FILES[name])


def test_a_blank_line_between_bare_carriage_returns_stays_one():
    assert source("a", "a\r\rb\r\r\nc\r\n\r\nd").read_lines() == ["a", "", "b", "c", "", "d"]


@pytest.mark.parametrize("end", ["\r\r\n", "\r"])
def test_conll_2012_is_rewritten_with_its_own_line_ends(end):
    text = "#begin document d\nd\t0\t0\ta\t_\t(0)\nd\t0\t1\tb\t_\t\n#end document\n".replace(
        "\n", end
    )
    assert write_documents(source("a.conll", text), read("a.conll", text)) == text


def test_conllu_with_bare_carriage_returns_is_recognised_in_a_pipe():
    assert implied_format(source("stdin", "# text = a\r1\ta" + "\t_" * 8 + "\r")) == "conllu"


@pytest.mark.parametrize("annotated", ["\n", "\r\n", "\r\r\n"])
def test_brat_finds_its_spans_in_a_text_that_was_saved_with_cr_cr_lf(annotated):
    spans = annotations.brat(annotations.TEXT.replace("\n", annotated)).replace("\n", "\r\r\n")
    document = read_brat(spans, annotations.TEXT.replace("\n", "\r\r\n"))
    assert annotations.entities(document) == annotations.ENTITIES


def test_joined_json_lines_may_have_a_byte_order_mark_on_each():
    assert len(read("a.jsonl", '\ufeff{"sentences": [["a"]]}\n' * 2)) == 2


@pytest.mark.parametrize("space", ["\xa0", "\\s\u202f", "\u3000\u2028"])
@pytest.mark.parametrize("padding", ["", " \t"])
def test_a_special_space_that_ends_a_value_of_misc_is_kept(space, padding):
    row = "1\ta" + "\t_" * 7 + f"\tSpacesAfter={space}"
    text = f"{row}{padding}\n"
    assert f"\n{row}\n" in write_documents(source("a.conllu", text), read("a.conllu", text))


def test_special_spaces_beside_what_is_read_of_misc_change_nothing():
    padded = re.sub(r"(?m)(\t_|No|\))$", "\\1\xa0", samples.CONLLU).replace("y=(e1", "y\xa0=(e1")
    documents = read("a.conllu", samples.CONLLU)
    assert read("a.conllu", padded) == documents
    written = [write_documents(source("a.conllu", t), documents) for t in (padded, samples.CONLLU)]
    assert written[0] == written[1]


@pytest.mark.parametrize("form", ["\xa0", "10\xa0000", "a\u2028b", "\u3000a\x85"])
def test_special_spaces_in_a_word_are_kept(form):
    files = {
        "a.conllu": f"1\t{form}" + "\t_" * 8,
        "a.conll": f"#begin document d\nd 0 0 {form} -\n#end document",
        "a.jsonl": json.dumps({"sentences": [[form]]}, ensure_ascii=False),
        "a.tsv": f"#FORMAT=WebAnno TSV 3.3\n1-1\t0-{len(form)}\t{form}",
    }
    for name, text in files.items():
        assert [word.form for word in read(name, text)[0].words] == [form]


@pytest.mark.parametrize(
    "spans",
    [
        "T1\tM\xa00\xa04\tAnna\nT2\tM\xa010\xa013\ther\nR1\tCoref\xa0Arg1:T1\xa0Arg2:T2",
        "T1\tEntity\xa01 0 4\tAnna\nT2\tEntity\xa01 10 13\ther",
        "T1\tM 0 4\tAnna\nT2\tM 10 13\ther\nA1\tcluster T1 Anna\xa0K\nA2\tcluster T2 Anna\xa0K",
        "T1\tM 0 4\tAnna\nT2\tM 10 13\ther\nA1\tcluster T1 Anna K\nA2\tcluster T2 Anna K",
    ],
)
def test_brat_tells_the_spaces_in_a_label_from_those_between_fields(spans):
    assert annotations.entities(read_brat(spans, "Anna lost her hat.")) == [["Anna", "her"]]


def test_no_break_spaces_separate_an_answers_tokens_but_not_a_known_word():
    skeleton = read("a.conllu", samples.CONLLU.replace("Arzt", "Dr.\xa0Li"))
    clean = samples.LLM_TEXT.replace("Arzt", "Dr._Li")
    expected = read("a", clean, format="llm-text", skeleton=skeleton)
    for text in (clean.replace(" ", "\xa0"), clean.replace("_", "\xa0")):
        assert read("a", text, format="llm-text", skeleton=skeleton) == expected


@pytest.mark.parametrize("form", ["er|sie1", "x|[e7]"])
def test_a_zeros_form_is_not_written_where_it_would_be_read_as_marks(form):
    skeleton = read("a.conllu", samples.CONLLU.replace("ihn", form))
    fitted, losses = fit(skeleton, "llm-text")
    assert "the forms of 1 empty node(s)" in losses
    again = read("a", format_documents(fitted, "llm-text"), format="llm-text", skeleton=skeleton)
    assert [word.form for word in again[0].words if word.is_empty] == ["_", "_"]


def test_no_break_spaces_between_columns_are_named():
    with pytest.raises(InputError, match=r"a\.conll:2: .*a no-break space"):
        read("a.conll", samples.ONTONOTES.replace("0 0 Her", "0\xa00\xa0Her"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a" * 100_001, "a word has 100,001 characters"),
        ("[ ]", "the mention ' ' does not consist of whole words"),
        ("[Tom*].", "the * in the mention 'Tom' stands before no word of it"),
    ],
    ids=range(3),
)
def test_a_passages_fault_is_located_in_its_file(line, message):
    with refused(f"a.txt:2: {message}"):
        list(read_passages(source("a.txt", f"Hi\n{line}"), "en"))


def test_a_line_separator_does_not_cut_a_passage_in_two():
    (document,) = read_passages(source("a.txt", "[1 Tom] came.\u2028[1 He] sat.\r\r\n"), "en")
    assert annotations.entities(document) == [["Tom", "He"]]


@pytest.mark.parametrize(
    ("text", "speakers", "expected"),
    [
        ("I came.\u2028I sat.\nI left.", ["A", "B"], ["A", "A", "B"]),
        ("I came.\fI sat.\nI left.", ["A", "B"], ["A", "A", "B"]),
        ("I came. I sat.\u2028I left.", ["A", "B"], ["A", "A", "B"]),
        ("I came.\r\r\n\r\r\nI left.", ["A", None, "B"], ["A", "B"]),
        ("I came.\nI left.", ["A", float("nan")], ["A", None]),
    ],
)
def test_speakers_go_to_the_lines_of_a_text(text, speakers, expected):
    (document,) = read("a.jsonl", json.dumps({"text": text, "speakers": speakers}))
    assert [sentence.speaker for sentence in document.sentences] == expected


@pytest.mark.parametrize("format", ["jsonl", "label-studio", "llm-json"])
@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"text": "a", "text": "b"}', ":2: the key 'text' is written twice"),
        ('{"meta": [{"n": 1, "n": 2}]}', ":2: the key 'n' is written twice"),
        ('{"id": ' + "[" * 900 + "]" * 900 + "}", ": not valid JSON (nested more than 100 deep)"),
        ('{"id": ' + "[" * 9000, ": not valid JSON (nested more than 100 deep)"),
        ('{"id": ' + HUGE + "}", ": not valid JSON (a number has too many digits)"),
    ],
    ids=range(5),
)
def test_json_that_would_be_lost_or_could_not_be_written_is_refused(format, record, message):
    text = f"\n{record}" if format == "jsonl" else f"[\n{record}]"
    with refused(message):
        read("a", text, format=format, skeleton=read("a.conllu", samples.CONLLU))


def test_a_key_may_be_repeated_with_the_same_value():
    assert read("a.jsonl", '{"id": "d", "sentences": [["a"]], "id": "d"}')[0].id == "d"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(e2--2", f"(e2--{HUGE}", ":11: the head of e2 is '999"),
        ("[1/2]", f"[1/{HUGE}]", ":18: 'e2[1/999"),
        ("3-4", f"3-{HUGE}", ":9: ID '3-999"),
        ("2.1\t", f"{HUGE}.1\t", ":20: ID '999"),
        ("\t5\tcase", f"\t{HUGE}\tcase", ":10: HEAD '999"),
    ],
    ids=range(5),
)
def test_a_huge_number_in_conllu_gets_a_short_message(old, new, message):
    with refused(f"a.conllu{message}") as caught:
        read("a.conllu", samples.CONLLU.replace(old, new))
    assert len(str(caught.value)) < 150


def test_a_huge_number_from_a_caller():
    with refused("a mention's offset has too many digits", CracError):
        given("Hi", mentions=[[(0, 10**5000)]])
    with refused("a speaker's number has too many digits", CracError):
        given("Hi", speakers=[10**5000])
    with refused("the threshold has too many digits", CracError):
        checked_threshold(10**400)
