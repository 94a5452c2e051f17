"""Agreement with what the official CorefUD scorer 1.2 computes."""

import json
from functools import cache

import pytest

from crac.corpus.formats.conllu import read_conllu
from crac.scoring.scorer import score_documents
from crac.source import Source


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
