import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.formats.table import format_documents, read_documents
from crac.corpus.text.offsets import from_text, from_tokens
from crac.source import Source


def shown(text, **options):
    """The sentences between bars, with each verbatim word in angle brackets."""
    document = from_text(text, language="en", **options)
    forms = [f"⟨{word.form}⟩" if word.is_verbatim else word.form for word in document.words]
    return " | ".join(" ".join(forms[s.start : s.end]) for s in document.sentences)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# The *Redis* guide #\nIt is\n===\nit runs", "The Redis guide | It is | it runs"),
        ("**Redis** is ~~not~~ un**believ**able, 2 * 3", "Redis is not unbelievable , 2 * 3"),
        ('See [its docs](/docs/it/ "it is"). ![it](it.png) Go', "See its docs . | Go"),
        ("[Tom][it] and [it]\n\n[it]: /docs/it/ 'it'", "Tom and it"),
        ("Run `it now` or [``a ` it``](it)", "Run ⟨`it now`⟩ or ⟨``a ` it``⟩"),
        (
            "<https://x.org/it%20> <a@b.org> www.x.org/_it_/a",
            "⟨<https://x.org/it%20>⟩ ⟨<a@b.org>⟩ ⟨www.x.org/_it_/a⟩",
        ),
        ("A\n```it\nit\n```\n\n    it\n\n- B\n\n  ~~~\n  it\n  ~~~", "A | B"),
        ("- [x] one\n- two\n  more\n  1. 1\n\n> so it\n> goes", "one | two more | 1 | so it goes"),
        ("| it | a \\| `b` |\n|--|--|\n| it | it |", "it | a | ⟨`b`⟩ | it | it"),
        ("---\ntitle: it\n---\nTom", "Tom"),
        ("---\nTom left.\n\n---\nHe", "Tom left . | He"),
        ("AT&amp;T \\*is\\* Zo&euml; soft&shy;ly", "AT&T * is * Zoë softly"),
        ('<div id="it">\n<p>A <b>b</b></p><!-- it --><p>C</p>\n</div>', "A b | C"),
        (
            "A <code>it is</code> b<br>C\n\n<script>\nit\n\nit\n</script>",
            "A ⟨<code>it is</code>⟩ b | C",
        ),
        ("Tom[^it] left\n\n[^it]: He did", "Tom left | He did"),
    ],
)
def test_only_prose_gives_words(text, expected, line_end):
    assert shown(text.replace("\n", line_end), markdown=True) == expected


def test_offsets_are_those_of_the_original():
    text = "# it\r\n\r\n> - [it](it) `it` **it**\r\n>   it"
    words = from_text(text, markdown=True).words
    assert [word.offsets for word in words] == [(2, 4), (13, 15), (21, 25), (28, 30), (38, 40)]
    assert all(word.space_after for word in words)


def test_a_heading_ends_a_turn():
    text = "**Ana:** I won.\n\nReally.\n\n**Bob:** I lost.\n\n## Later\n\nI read it."
    speakers = [sentence.speaker for sentence in from_text(text, markdown=True).sentences]
    assert speakers == ["Ana", "Ana", "Bob", None, None]


def test_an_embedded_image_is_no_overlong_word():
    assert shown(f"A ![](data:image/png;base64,{'A' * 110_000}) b", markdown=True) == "A b"


MARKS = [*"*_`[]()<>|#\\!-~ \n\t", "**", "\n\n", "> ", "- ", "&amp;", "<b>", "<code>", "</code>"]
MARKS += ["](x)", "\n|-|-|\n", "```", "    ", "<a@b.c>", "\xad", "A: ", "\n[a]: x\n"]


@given(st.lists(st.sampled_from([*MARKS, "a", " it ", "Tom"]), max_size=25).map("".join))
def test_words_are_in_order_and_spelt_by_their_stretch(text):
    position = 0
    for word in from_text(text, language="en", markdown=True).words:
        start, end = word.offsets
        assert position <= start < end
        stretch = iter(text[start:end])
        assert word.form and all(letter in stretch for letter in word.form.replace(" ", ""))
        position = end


@pytest.mark.parametrize("name", ["a.md", "a.MARKDOWN"])
def test_a_file_is_read_by_its_suffix_and_written_as_it_was(name):
    text = '{"a": 1} is **it**\r\n\r\n```\r\nit\r\n```\r\n'
    (document,) = read_documents(Source.from_bytes(name, b"\xef\xbb\xbf" + text.encode()))
    assert document.words[-1].offsets == (14, 16)
    assert format_documents([document], "markdown") == format_documents([document], "text") == text


@pytest.mark.parametrize(
    "marked",
    [
        "See ⟨https://x.org/a_(b)?q=it⟩ . | Or ( ⟨www.x.org/it⟩ ) , ⟨example.it/it⟩ or ⟨x.com⟩ .",
        "Ask ⟨it.he+she@x.co.uk⟩ , ⟨o'neil@x.ie⟩ or ⟨mailto:it@x.org⟩ !",
        "Use ⟨/docs/it/⟩ , ⟨./it⟩ , ⟨~/it⟩ , ⟨C:\\it\\a.txt⟩ , ⟨src/it.py⟩ or ⟨docs/it/⟩ .",
        "Run ⟨`it is. It`⟩ on ⟨localhost:80/it⟩ .",
        "Amazon.com runs ⟨amazon.com⟩ and ⟨Amazon.com/it⟩ .",
        "Node.js and/or he / she , Tom / Ann / Bo on 12/03/24 .",
    ],
)
def test_addresses_and_code_in_plain_text_are_one_word(marked):
    text = marked.replace("⟨", "").replace("⟩", "").replace(" |", "").replace(" / ", "/")
    for mark in ".,!)":
        text = text.replace(f" {mark} ", f"{mark} ").removesuffix(f" {mark}")
    assert shown(text.replace("( ", "(") + marked[-1]) == marked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A [b](it) c\n```py\nit\n\nit\n```\nD", "A [ b ] ⟨(it)⟩ c | D"),
        ("A\n\n~~~\nit\n~~~\nD\n```\nit", "A | D"),
        ("FAQ\n~~~\n\nIt is", "FAQ | ~~~ | It is"),
        ("`Hi,' he said. `Go'", "` Hi , ' he said . | ` Go '"),
        ("请看https://x.org/it它", "请看 ⟨https://x.org/it⟩ 它"),
    ],
)
def test_markdown_that_is_passed_as_plain_text_is_safe(text, expected):
    assert shown(text) == expected


def test_tokens_that_are_addresses_are_verbatim():
    words = from_tokens([["it", "https://x.org/it", "it@x.org", "U.S.", "and/or"]]).words
    assert [word.is_verbatim for word in words] == [False, True, True, False, False]


@pytest.mark.parametrize(
    ("other", "expected"),
    [("a.md", {"README", "a"}), ("a.jsonl", {"a"}), ("a.zip", {"a"}), ("a.png", {"README"})],
)
def test_a_readme_is_skipped_only_beside_annotated_data(tmp_path, other, expected):
    folder, line = tmp_path / "in", '{"text": "Tom left."}\n'
    folder.mkdir()
    (folder / "README.md").write_text("# Tom")
    (folder / other).write_text(line)
    if other == "a.zip":
        with zipfile.ZipFile(folder / other, "w") as archive:
            archive.writestr("a.jsonl", line)
    arguments = ["convert", str(folder), "-o", f"{tmp_path}/out/", "--to", "jsonl"]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert {path.stem for path in (tmp_path / "out").rglob("*.jsonl")} == expected
