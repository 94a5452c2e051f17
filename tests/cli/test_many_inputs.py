import gc
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.document import Document
from crac.corpus.files import parts
from crac.corpus.files.inputs import Input, find_inputs
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.source import Source

STORY = "Anna sees the lamp.\n\nshe likes the book."
GERMAN = "Der Hund schläft noch."


@pytest.fixture(scope="module")
def predictor(tiny_model):
    return Predictor.load(tiny_model)


@pytest.fixture(autouse=True)
def folder(predictor, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Predictor, "load", lambda *_, **__: predictor)


@pytest.fixture
def small_parts(monkeypatch):
    """Every line is a part, and all but the first are read twice."""
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    monkeypatch.setattr(parts, "_HELD_WORDS", 1)


def run(arguments, input=None):
    result = CliRunner().invoke(app, arguments.split(), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")


def lines(*given):
    return "".join(json.dumps(record) + "\n" for record in given)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_files_and_folders_become_one_file_with_distinct_names():
    numbered = lines({"id": 1, "text": "f"}, {"text": "g"})
    write({"a.txt": "a", "d/a.txt": "b", "d/e/a.md": "c", "d/e/a.txt": "", "d/n.jsonl": ""})
    write({"x/n.jsonl": numbered, "y/n.jsonl": numbered})
    run("predict a.txt d x/n.jsonl y/n.jsonl a.txt -o all.jsonl")
    found = records(Path("all.jsonl").read_text())
    assert [(r.get("doc_key"), r.get("id"), r["text"]) for r in found] == [
        ("a", None, "a"),
        ("d/e/a", None, "c"),
        ("d/a", None, "b"),
        ("d/e/a.txt", None, ""),
        (None, 1, "f"),
        ("n-2", None, "g"),
        ("y/n.jsonl/1", 1, "f"),
        ("y/n.jsonl/n-2", None, "g"),
    ]
    assert records(run("predict a.txt d x/n.jsonl y/n.jsonl")) == found


def test_several_inputs_into_a_folder_or_one_text():
    write({"a.txt": STORY, "b.txt": "Hi", "d/a.txt": "Bye"})
    run("predict a.txt b.txt d -o out")
    written = sorted(path.as_posix() for path in Path("out").rglob("*.jsonl"))
    assert written == ["out/a.jsonl", "out/b.jsonl", "out/d/a.jsonl"]
    text = run("predict a.txt b.txt --to text --language en")
    assert text == STORY.replace("she", "Anna") + "\n\nHi\n"
    assert run("predict b.txt d --view --no-singletons") == "# b.txt\nHi\n# d/a.txt\nBye\n"
    with pytest.raises(CracError, match="there are 2 files"):
        run("predict a.txt b.txt -o all.conllu")
    with pytest.raises(CracError, match="is an input"):
        run("predict a.txt b.txt -o b.txt")


def test_a_lines_language_decides_and_a_detected_one_is_told(monkeypatch):
    served, predict = {}, Predictor.predict

    def noting(self, documents, route, **options):
        served.update({d.id: (d.language, route.treebank) for d in documents})
        return predict(self, documents, route, **options)

    monkeypatch.setattr(Predictor, "predict", noting)
    names = [None, "English", "auto"]
    given = lines(*({"id": n, "text": GERMAN, "language": name} for n, name in enumerate(names)))
    english, german = ("en", "en_gum"), ("de", "de_potsdamcc")
    found = records(run("predict - --treebank en_gum", given))
    assert served == {"0": english, "1": english, "2": german}
    assert [record["language"] for record in found] == [None, "English", "de"]
    found = records(run("predict - --language auto", given))
    assert [(r["language"], r["model_treebank"]) for r in found] == [
        german,
        ("English", "en_gum"),
        german,
    ]
    write({"a.md": f"{GERMAN}\n\n```\n{'for each of the files in this folder ' * 9}\n```\n"})
    assert records(run("predict a.md --language auto"))[0]["language"] == "de"


def test_a_line_carries_the_strings_asked_for_and_no_stale_ones():
    given = lines({"id": 7, "text": STORY, "language": "en"})
    first = run("predict - --resolved-text --mention-texts --main-mentions", given)
    (record,) = records(first)
    assert (record["id"], record["resolved_text"]) == (7, STORY.replace("she", "Anna"))
    assert record["cluster_texts"] == [["Anna", "she"], ["the lamp"], ["the book"]]
    assert record["cluster_mains"] == ["Anna", "the lamp", "the book"]
    assert run("predict -", first) == run("predict -", given)
    (record,) = records(run("predict - --style brackets", first))
    assert record["resolved_text"] == STORY.replace("she", "she [Anna]")


def test_a_threshold_of_one_links_nothing():
    (record,) = records(run("predict - --language en --threshold 1 --no-singletons", STORY))
    assert record["clusters"] == []


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(["", "\r", '{"text": "Hi, you."}', '{"sentences": [], "n": 1}\r'])),
    st.sampled_from(["jsonl", "text", "conllu", "conll2012"]),
)
def test_parts_change_nothing(rows, format):
    write({"a.jsonl": "\ufeff" + "\n".join(rows)})
    whole = run(f"convert a.jsonl --to {format}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "_PART_BYTES", 1)
        patch.setattr(parts, "_HELD_WORDS", 1)
        assert run(f"convert a.jsonl --to {format}") == whole


def test_a_late_fault_in_a_file_is_found_first_and_in_a_pipe_leaves_no_output(
    small_parts, monkeypatch
):
    content = lines(*[{"text": "Hi"}] * 20).encode() + b"\n\xff"
    with pytest.raises(CracError, match="stdin:22: byte 0xff"):
        run("predict - -o out.jsonl", content)
    assert list(Path().iterdir()) == []
    Path("a.jsonl").write_bytes(content)
    monkeypatch.delattr(Predictor, "load")
    with pytest.raises(CracError, match=r"a\.jsonl:22: byte 0xff"):
        run("predict a.jsonl")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "a" * 100_001}, "a word has"),
        ({"text": "Hi", "language": "Germn"}, "is no language"),
        ({"text": "Hi", "speakers": ["A", "B"]}, "must have one for each"),
    ],
)
def test_skimming_finds_faults_before_the_model_loads(small_parts, monkeypatch, record, cause):
    write({"a.jsonl": lines({"text": "Hi"}, record)})
    monkeypatch.delattr(Predictor, "load")
    with pytest.raises(CracError, match=rf"a\.jsonl:2: .*{cause}"):
        run("predict a.jsonl --language auto")


def test_reading_twice_warns_once(small_parts, caplog):
    write({"a.txt": "Hi", "b.txt": ""})
    run("predict a.txt b.txt")
    assert caplog.text.count("b.txt has no words") == 1


def test_a_pipe_is_not_read_far_ahead(small_parts):
    endless = iter(lambda: b'{"text": "Hi"}\n', None)
    piped = Input(Source.from_path("stdin"), "stdin", "jsonl", pipe=endless)
    survey, stream = parts.Reader().checked([piped])
    assert survey.n_words is None
    assert [next(stream).documents[0].id for _ in range(9)][-1] == "stdin-9"


@pytest.mark.parametrize("given", ["a.jsonl", "-", "texts"])
def test_documents_are_let_go(small_parts, monkeypatch, given):
    def count():
        return sum(type(thing) is Document for thing in gc.get_objects())

    def noting(self, documents, *_, **__):
        counts.append(count())
        return iter(documents)

    monkeypatch.setattr(Predictor, "predict", noting)
    monkeypatch.setattr(Predictor, "words_ahead", 20)
    content = lines(*[{"text": "Hi"}] * 200)
    write({"a.jsonl": content} | {f"texts/{n}.txt": "Hi" for n in range(200)})
    counts, before = [], count()
    assert len(records(run(f"predict {given}", content))) == 200
    assert len(counts) == 10 and max(counts) - before < 70


def test_a_zip_is_not_opened_again_for_each_member(monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for number in range(5):
            archive.writestr(f"{number}.txt", "Hi")
    inputs, opened, open_zip = find_inputs([Path("a.zip")]), [], Source.open_zip
    monkeypatch.setattr(Source, "open_zip", lambda source: opened.append(1) or open_zip(source))
    assert (len(list(parts.Reader().parts(inputs))), len(opened)) == (5, 1)


def command(request, arguments, **streams):
    given = [sys.executable, "-m", "crac", *map(str, arguments)]
    return subprocess.run(given, cwd=request.config.rootpath, stderr=subprocess.PIPE, **streams)


def test_output_redirected_into_the_input_is_refused(request, tmp_path):
    write({"a.jsonl": lines({"sentences": [["Hi"]]})})
    with Path("all.jsonl").open("w") as output:
        done = command(request, ["convert", tmp_path, "--to", "jsonl"], stdout=output)
    assert done.returncode == 1 and b"standard output is an input" in done.stderr


def test_a_language_without_rules_gets_one_plain_warning(request, tiny_model):
    arguments = ["predict", "-", "--model", tiny_model, "--language", "Swahili", "--resolved-text"]
    given = lines(*[{"text": STORY}] * 3).encode()
    done = command(request, arguments, input=given, stdout=subprocess.DEVNULL)
    warnings = [line for line in done.stderr.decode().splitlines() if "arning" in line]
    assert done.returncode == 0 and [line[:9] for line in warnings] == ["warning: "]
