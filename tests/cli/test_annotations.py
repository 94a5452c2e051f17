"""Character offsets and annotation tools' exports, through the commands."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from crac.cli.main import app
from crac.corpus.files.treebanks import find_treebanks, read_all
from crac.errors import CracError
from crac.training.run import read_scores
from tests import tiny
from tests.corpus import annotations as made
from tests.corpus.annotations import ENTITIES, TEXT, TSV, write

FORMATS = ["jsonl", "brat", "webanno", "label-studio"]
UNTOUCHED = "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Hi\n1-1\t0-2\tHi\t\n"


def run(*arguments, input=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def records(lines):
    return [json.loads(line) for line in lines.splitlines()]


def texts(record):
    return [[record["text"][start:end] for start, end in own] for own in record["cluster_offsets"]]


def conll(*arguments):
    (scores,) = json.loads(run("score", *arguments, "--json"))["treebanks"].values()
    return scores["conll"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("data", ["in", "in.zip", None])
def test_each_is_found_among_other_files(format, data, folder):
    others = {"b.json": '[{"doc_id": "b"}]', "b.tsv": "a\tb\n", "index.ann": "\0", "README.md": "A"}
    write(folder / "in", made.files(format) | others)
    shutil.make_archive("in", "zip", "in")
    data = data or f"in/{next(iter(made.files(format)))}"
    assert list(map(texts, records(run("convert", data, "--to", "jsonl")))) == [ENTITIES]
    (splits,) = json.loads(run("stats", data, "--json")).values()
    assert (splits["all"]["documents"], splits["all"]["mentions"]) == (1, 6)
    assert "Berlin" in run("report", data, "-o", "-")
    run("convert", data, "--to", "conllu", "-o", "out/")
    assert conll(data, "out") == 100
    (treebank,) = find_treebanks(folder / data).values()
    assert list(map(made.entities, read_all(treebank.train))) == [ENTITIES]


@pytest.mark.parametrize("format", FORMATS)
def test_predictions_are_json_lines_that_can_be_scored(format, folder, tiny_model):
    files = made.files(format)
    if format == "label-studio":
        files = {"a.json": json.dumps([made.task(), made.task(id=2, annotations=[])])}
    paths = sorted(write(folder / "in", files).iterdir())
    options = ["--model", tiny_model, "--language", "de"]
    run("predict", *paths, "-o", "out/", *options)
    assert [path.name for path in (folder / "out").iterdir()] == ["a.jsonl"]
    (evaluated,) = json.loads(run("evaluate", "in", "--json", *options)).values()
    assert evaluated["treebanks"]["in"]["conll"] == conll("in", "out") < 100
    assert "Berlin" in run("report", "in", "out", "-o", "-")
    (given,) = records(run("predict", "in", "--given-mentions", *options))
    assert sorted(text for own in texts(given) for text in own) == sorted(made.MENTIONS)


@pytest.mark.parametrize("format", ["webanno", "label-studio"])
def test_a_pipe_is_recognised(format):
    (content,) = made.files(format).values()
    assert texts(json.loads(run("convert", "-", "--to", "jsonl", input=content))) == ENTITIES


def test_a_project_gives_each_document_once_under_its_own_name(folder, caplog):
    project = {
        "exportedproject.json": "{}",
        "source/one.txt": TEXT,
        "source/two": TEXT,
        "annotation/one.txt/ana.tsv": UNTOUCHED,
        "curation/one.txt/CURATION_USER.tsv": TSV,
        "annotation/two/INITIAL_CAS.tsv": UNTOUCHED,
        "annotation/two/admin.tsv": UNTOUCHED,
        "annotation/two/bo.tsv": TSV,
    }
    shutil.make_archive("de_news", "zip", write(folder / "project", project))
    for data in ("de_news.zip", "project"):
        found = records(run("convert", data, "--to", "jsonl"))
        assert {own["doc_key"]: texts(own) for own in found} == {"one": ENTITIES, "two": ENTITIES}
    assert "two/bo.tsv is read as the fullest, and not admin.tsv" in caplog.text
    run("convert", "de_news.zip", "--to", "jsonl", "-o", "out/")
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["one.jsonl", "two.jsonl"]
    assert conll("de_news.zip", "out") == 100
    assert list(json.loads(run("stats", "de_news.zip", "--json"))) == ["de_news"]
    assert list(json.loads(run("stats", "project/curation", "--json"))) == ["curation"]


def test_a_brat_text_counts_only_with_its_annotation(folder, caplog):
    write(folder / "in", made.files("brat") | {"b.ann": "", "b.txt": "Not yet annotated."})
    (treebank,) = find_treebanks(folder / "in").values()
    assert [document.id for document in read_all(treebank.train)] == ["a"]
    assert "b.ann: has no mentions, and is left out" in caplog.text
    plain = records(run("convert", "in", "--from", "text", "--to", "jsonl"))
    assert [record["clusters"] for record in plain] == [[], []]
    before = treebank.fingerprints
    write(folder / "in", {"a.txt": TEXT + " More."})
    assert find_treebanks(folder / "in")["in"].fingerprints != before
    with pytest.raises(CracError, match=r"a\.txt is an input and would be overwritten"):
        run("convert", "in/a.ann", "in/a.txt")
    (folder / "in/a.txt").unlink()
    with pytest.raises(CracError, match=r"a\.ann: brat needs the text beside it, as a\.txt"):
        run("stats", "in")


def test_exports_are_not_written(folder, tiny_model):
    write(folder, made.files("webanno"))
    with pytest.raises(CracError, match="webanno is only read"):
        run("predict", "a.tsv", "-o", "b.tsv", "--model", tiny_model)
    assert CliRunner().invoke(app, ["convert", "a.tsv", "--to", "brat"]).exit_code == 2


def test_json_min_is_refused_in_a_folder_too(folder):
    flat = [{"text": TEXT, "label": [], "annotator": 1, "annotation_id": 1, "lead_time": 2.5}]
    with pytest.raises(CracError, match="JSON-MIN, which lacks the relations"):
        run("stats", write(folder / "in", {"a.json": json.dumps(flat)}))


def test_predict_correct_and_fine_tune(folder, tiny_model):
    stories = (" ".join(word.form for word in tiny.story(seed).words) for seed in range(4))
    lines = "\n".join(json.dumps({"text": text, "language": "nl"}) for text in stories)
    predicted = records(run("predict", "-", "--model", tiny_model, input=lines))
    last = predicted[-1]
    span = next(m for own in last["cluster_offsets"] for m in own if last["text"][m[0]] == "t")
    span[0] += len("the ")

    def train():
        write(folder, {"nl_mine.jsonl": "\n".join(map(json.dumps, predicted))})
        options = ["--data", "nl_mine.jsonl", "--from", tiny_model, "--out", folder / "run"]
        run("train", "finetune", *options, *tiny.quick_overrides(), "few_shot.folds=2")

    with pytest.raises(CracError, match=r'nl_mine\.jsonl:4: .* delete "clusters", "cluster_heads"'):
        train()
    with pytest.raises(CracError, match="disagree"):
        run("convert", "nl_mine.jsonl", "--to", "jsonl")
    shutil.rmtree(folder / "run", ignore_errors=True)
    del last["clusters"], last["cluster_heads"], last["cluster_confidences"]
    train()
    assert read_scores(folder / "run")["nl_mine"]["match"] == "exact"
    converted = records(run("convert", "nl_mine.jsonl", "--to", "jsonl"))
    assert [r["cluster_offsets"] for r in converted] == [r["cluster_offsets"] for r in predicted]
    run("predict", "nl_mine.jsonl", "--model", folder / "run", "-o", "again.jsonl")
    assert conll("nl_mine.jsonl", "again.jsonl") > 80


def test_only_documents_with_heads_teach_heads(folder, tiny_encoder):
    from tokenizers import Tokenizer

    from crac.model.features.pieces import Splitter
    from crac.training.data.corpus import load_corpus

    headed = {"sentences": [["Old", "Anna"]], "clusters": [[[0, 1]]], "cluster_heads": [[1]]}
    write(folder, {"a.jsonl": json.dumps(headed) + "\n" + json.dumps(made.line())})
    splitter = Splitter(Tokenizer.from_file(str(tiny_encoder / "tokenizer.json")), 64)
    settings = tiny.recipe(tiny_encoder).data
    corpus = load_corpus(find_treebanks(folder / "a.jsonl")["a"], splitter, settings, too_small=99)
    assert ([d.has_heads for d in corpus.train], corpus.match) == ([True, False], "exact")
