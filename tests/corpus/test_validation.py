import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.files.discovery import find_files
from crac.corpus.formats.conllu import read_conllu, write_conllu
from crac.corpus.heads import tree_head
from crac.corpus.validation import validate
from crac.corpus.zeros import Zero, with_zeros, without_empty_nodes
from crac.errors import InputError
from crac.resources import EXAMPLES
from crac.source import Source

GOOD = (EXAMPLES / "en_example-corefud-test.conllu").read_text(encoding="utf-8")
SPANISH = (EXAMPLES / "es_example-corefud-test.conllu").read_text(encoding="utf-8")
BARE_ZERO = SPANISH.replace("_\t2:nsubj", "_\t_")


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


def check(folder, text, given=None):
    (folder / "f.conllu").write_text(text, encoding="utf-8")
    (folder / "input.conllu").write_text(given or "", encoding="utf-8")
    options = ["--input", str(folder / "input.conllu")] if given else []
    return CliRunner().invoke(app, ["validate", str(folder / "f.conllu"), *options])


@pytest.mark.parametrize(
    ("text", "given", "line", "cause"),
    [
        (SPANISH.replace("perro-2", "x"), SPANISH, 12, "the sent_id was 'perro-2' and is now 'x'."),
        (SPANISH.replace("= perro\n", "= x\n"), SPANISH, 1, "the newdoc id 'perro' was changed"),
        (BARE_ZERO, SPANISH, 14, "the zero 0.1 has no parent in DEPS."),
        (BARE_ZERO, BARE_ZERO, 14, "the zero 0.1 has no parent in DEPS, as in the input."),
    ],
    ids=["sent_id", "newdoc", "zero", "given-zero"],
)
def test_what_stops_the_official_scorer_is_refused(tmp_path, text, given, line, cause):
    result = check(tmp_path, text, given)
    assert result.exit_code == 1
    assert f"f.conllu:{line}: The official scorer stops here: {cause}" in result.stdout


def test_a_file_that_cannot_be_read_still_gets_the_validators_errors(tmp_path):
    result = check(tmp_path, GOOD.replace("(e1--1)", "(e1--2)", 1), GOOD)
    assert "f.conllu:6: Entity mention head" in result.stdout


def rewritten(text, zeros):
    [document] = map(without_empty_nodes, read_conllu(source(text)))
    return write_conllu(source(text), [with_zeros(document, zeros)])


@pytest.mark.parametrize("zeros", [[], [Zero(1, "obj"), Zero(7, "nsubj")]])
def test_a_submission_may_have_other_empty_nodes_than_its_input(zeros):
    written = rewritten(SPANISH, zeros)
    assert validate(source(written), made_from=source(SPANISH)) == []
    assert validate(source(SPANISH), made_from=source(written)) == []


def test_a_bad_relation_that_a_zero_copies_into_deps_is_the_inputs_fault():
    rows = [line.split("\t") for line in GOOD.replace("\tnsubj", "\tsubj", 1).split("\n")]
    given = "\n".join("\t".join([*row[:8], "_", row[9]] if row[1:] else row) for row in rows)
    written = rewritten(given, [Zero(1, "nsubj"), Zero(2, "_")])
    problems = validate(source(written), made_from=source(given))
    assert {(problem.test, problem.inherited) for problem in problems} == {
        ("unknown-udeprel", True),
        ("unknown-eudeprel", True),
        ("invalid-edeprel", False),
    }


@pytest.mark.parametrize("given", [None, SPANISH], ids=["alone", "with-input"])
def test_heads_left_at_1_are_a_warning(tmp_path, caplog, given):
    assert (check(tmp_path, SPANISH, given).exit_code, caplog.text) == (0, "")
    assert check(tmp_path, SPANISH.replace("--2", "--1"), given).exit_code == 0
    assert "every mention's head is left at 1" in caplog.text
