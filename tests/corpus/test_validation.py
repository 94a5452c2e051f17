import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.files.discovery import find_files
from crac.corpus.formats.conllu import read_conllu
from crac.corpus.heads import tree_head
from crac.corpus.validation import validate
from crac.errors import InputError
from crac.resources import EXAMPLES
from crac.source import Source

GOOD = (EXAMPLES / "en_example-corefud-test.conllu").read_text(encoding="utf-8")


def source(text):
    return Source.from_bytes("f", text.encode())


@pytest.mark.parametrize("file", find_files(EXAMPLES), ids=lambda file: file.treebank)
def test_examples_are_valid_marked_and_headed_by_their_trees(file):
    assert validate(file.source) == []
    assert "model-labelled" in file.source.read_text()
    for document in read_conllu(file.source):
        mentions = [mention for entity in document.entities for mention in entity.mentions]
        assert [m.head for m in mentions] == [tree_head(document, m.words) for m in mentions]


def test_only_the_inputs_own_errors_are_inherited():
    given = GOOD.replace("PROPN", "NAME", 1)
    written = given.replace("(e1--1)", "(e1--1)(e9--1)", 1)
    problems = validate(source(written), made_from=source(given))
    assert [(p.line, p.test, p.inherited) for p in problems] == [
        (6, "unknown-upos", True),
        (6, "same-span-entity-mentions", False),
    ]


@pytest.mark.parametrize(("old", "new"), [("letter-1", "dir/File.1"), ("2\tnsubj", "_\tnsubj")])
def test_a_first_sentence_that_the_validator_gives_up_on(old, new):
    given = source(GOOD.replace(old, new, 1))
    assert {problem.inherited for problem in validate(given, made_from=given)} == {True}


def test_truncation_is_noticed_given_the_input():
    short = source(GOOD.partition("# sent_id = letter-5")[0])
    with pytest.raises(InputError, match="has 4 sentences, but f has 5"):
        validate(short, made_from=source(GOOD))


@pytest.mark.parametrize(
    ("text", "code", "output"),
    [
        (GOOD, 0, "f.conllu: valid"),
        (GOOD.replace("(e1--1)", "(e1--2)", 1), 1, "f.conllu:6: Entity mention head"),
        (GOOD.replace("\n", "\r\n"), 1, "non-unix-newline"),
        ("", 1, "holds no sentences"),
    ],
    ids=["valid", "head", "crlf", "empty"],
)
def test_the_command(tmp_path, text, code, output):
    (tmp_path / "f.conllu").write_bytes(text.encode())
    result = CliRunner().invoke(app, ["validate", str(tmp_path / "f.conllu")])
    assert result.exit_code == code
    assert output in result.stdout
