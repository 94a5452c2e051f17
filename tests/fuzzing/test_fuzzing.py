import random

import pytest

from tests.fuzzing.checks import check
from tests.fuzzing.run import case
from tests.fuzzing.samples import SAMPLES

_FEWER_INPUTS = {"recipe": 20, "markdown": 60, "text": 60}  # each takes longer


@pytest.mark.parametrize("target", SAMPLES)
def test_any_input_gives_documents_that_can_be_written_or_our_own_error(target):
    outcomes = []
    for number in range(_FEWER_INPUTS.get(target, 120)):
        try:
            outcomes.append(check(target, *case(target, 0, number)))
        except Exception as error:
            error.add_note(f"python -m tests.fuzzing.run --only {target} --seed 0 --show {number}")
            raise
    assert any(outcomes)
    assert target in ("markdown", "text") or not all(outcomes)  # nearly anything is prose


@pytest.mark.parametrize("target", SAMPLES)
def test_the_samples_are_valid(target):
    for sample in SAMPLES[target]:
        assert check(target, {n: text.encode() for n, text in sample.items()}, random.Random(0))
