"""The bundled model gets short model-written, model-labelled texts right. None is trained on."""

import json
from pathlib import Path

import pytest

import crac
from benchmarks import everyday

FOLDER = Path(__file__).with_name("everyday")
CASES = everyday.read_json_cases(FOLDER / "failing.jsonl")
TURNS = [json.loads(line) for line in (FOLDER / "speakers.jsonl").read_bytes().splitlines()]
MISSED = {
    "Who wrote this note? Was it Helen?": "the model links this 'it' to the note",
}


def expected(case):
    marks = [pytest.mark.xfail(reason=MISSED[case.text])] if case.text in MISSED else []
    return pytest.param(case, id=case.text, marks=marks)


@pytest.fixture(scope="module")
def resolver():
    return crac.load(device="cpu", precision="fp32")


@pytest.mark.parametrize("case", [expected(case) for case in CASES])
def test_links_and_resolved_text_are_right(resolver, case):
    assert everyday.faults(case, resolver.predict(case.text, language=case.language)) == []


@pytest.mark.parametrize("row", TURNS, ids=lambda row: row["doc_key"])
def test_the_first_persons_of_two_speakers_stay_apart(resolver, row):
    document = resolver.predict(row["sentences"], language="en", speakers=row["speakers"])
    first_persons = {start for [[start, _]] in row["clusters"]}
    for entity in document.entities:
        assert len(first_persons & {mention.head for mention in entity.mentions}) <= 1
