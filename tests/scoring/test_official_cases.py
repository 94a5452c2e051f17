"""Agreement with what the official CorefUD scorer 1.2 computes."""

import json
from functools import cache
from pathlib import Path

import pytest

from crac.corpus.formats.conllu import read_conllu
from crac.scoring.scorer import score_documents
from crac.source import Source
from tests.scoring.notation import parse

# Our own sentences. The mentions of each overlap as those of the official test case named under
# "like" do, so the official scorer's values for that case are also the values for ours.
OWN_CASES = json.loads(Path(__file__).with_name("official_values.json").read_bytes())


@pytest.mark.parametrize("case", OWN_CASES, ids=lambda case: case["case"])
def test_small_cases_of_our_own_get_the_official_values(case):
    key, response = [parse(case["key"])], [parse(case["response"])]
    found = {
        match + suffix: score_documents(key, response, match=match, singletons=bool(suffix)).conll
        for match in ("head", "partial", "exact")
        for suffix in ("", " with singletons")
    }
    assert found == pytest.approx(case["conll"], abs=0.01)


def test_every_case_agrees_to_a_hundredth(shared_data):
    archive = Source.from_path(shared_data / "scorer-cases.zip")
    expected = archive.member("scorer-cases/expected.jsonl").read_text()
    rows = [json.loads(line) for line in expected.splitlines()]

    @cache
    def read(name):
        return read_conllu(archive.member(f"scorer-cases/{name}"))

    wrong = []
    for row in rows:
        key, response = read(row["key"]), read(row["response"])
        scores = score_documents(key, response, match=row["match"], singletons=row["singletons"])
        ours, theirs = [scores.conll], [row["conll"]]
        for metric in ("muc", "bcub", "ceafe", "lea"):
            ours += scores.to_dict()[metric].values()
            theirs += row[metric]
        if ours != pytest.approx(theirs, abs=0.01):
            wrong.append((row["response"], row["match"], row["singletons"], ours[0], theirs[0]))
    assert len(rows) == 571
    assert wrong == []
