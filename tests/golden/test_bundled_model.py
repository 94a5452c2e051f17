"""The bundled model's predictions stay as recorded. The first run downloads its encoder."""

import json

import pytest

import crac
from tests.golden import cases

EXPECTED = json.loads(cases.EXPECTED.read_bytes())


def test_plain_text_gives_the_recorded_mentions_and_confidences():
    found = cases.predict_texts(crac.load(device="cpu", precision="fp32"))
    assert list(found) == list(EXPECTED["texts"])
    for name, expected in EXPECTED["texts"].items():
        assert dict(found[name]) == pytest.approx(expected, abs=2e-3), name


def test_trees_and_empty_nodes_give_the_recorded_brackets():
    assert cases.predict_trees() == EXPECTED["trees"]
