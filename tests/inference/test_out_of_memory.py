"""Prediction on a device with too little memory, which is a mock."""

import weakref
from unittest.mock import Mock

import pytest
import torch

from crac.corpus.files.treebanks import find_treebanks
from crac.errors import CracError
from crac.inference import predictor as predicting
from crac.inference.predictor import Predictor
from crac.model.memory import BatchLimit
from crac.model.model import Model
from crac.training.data.cache import TensorCache
from crac.training.recipe import load_recipe
from crac.workflows.evaluator import Evaluator
from tests import tiny

ERRORS = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
    RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
]
ADVICE = r"^the device 'cpu' is out of memory; free some, or choose a smaller model"


@pytest.fixture(scope="module")
def predictor(tiny_model):
    """With the kind of model that a GPU gets."""
    return Predictor(Model(tiny_model))


def predict(predictor):
    stories = [tiny.story(seed, 10 * seed) for seed in range(6)]
    return list(predictor.predict(stories, predictor.route("en_gum")))


def with_room_for(most, predictor, monkeypatch, error=ERRORS[0]):
    """Return a list that gets the number of segments in each attempt."""
    sizes, encode = [], type(predictor.model.encoder).__call__

    def call(encoder, segments):
        sizes.append(len(segments))
        if len(segments) > most:
            raise error
        return encode(encoder, segments)

    monkeypatch.setattr(type(predictor.model.encoder), "__call__", call)
    return sizes


@pytest.mark.parametrize("error", ERRORS)
def test_the_batch_is_halved_and_the_entities_stay(predictor, monkeypatch, error):
    expected = [document.entities for document in predict(predictor)]
    sizes = with_room_for(4, predictor, monkeypatch, error)
    found = [document.entities for document in predict(predictor)]
    assert all(expected[1:]) and len(found) == 6
    assert [[[m.words for m in e.mentions] for e in own] for own in found] == [
        [[m.words for m in e.mentions] for e in own] for own in expected
    ]
    assert sizes[0] > 8 and sizes[1] == (sizes[0] + 1) // 2
    assert sizes == sorted(sizes, reverse=True)
    assert sum(size for size in sizes if size <= 4) == sizes[0]  # each segment once


def test_if_one_segment_is_too_much_it_says_what_to_do_and_works_later(predictor, monkeypatch):
    with monkeypatch.context() as patch:
        sizes = with_room_for(0, predictor, patch)
        with pytest.raises(CracError, match=ADVICE):
            predict(predictor)
    later = with_room_for(99, predictor, monkeypatch)
    predict(predictor)
    assert sizes[-1] == 1 and later == sizes[:1]


def test_a_model_that_does_not_fit_says_what_to_do(tiny_model, monkeypatch):
    def open_model(*_):
        raise ERRORS[0]

    monkeypatch.setattr(predicting, "open_model", open_model)
    with pytest.raises(CracError, match=ADVICE):
        Predictor.load(tiny_model, device="cpu")


def test_an_experiment_that_runs_out_in_scoring_says_so(
    tiny_model, tiny_data, tmp_path, monkeypatch
):
    monkeypatch.setattr("crac.workflows.evaluator.predict_dev", Mock(side_effect=ERRORS[0]))
    files, evaluator = (
        find_treebanks(tiny_data),
        Evaluator(tmp_path, load_recipe("cpu"), TensorCache(0)),
    )
    with pytest.raises(CracError, match=ADVICE):
        evaluator.score(tiny_model, None, files["en_gum"], key=tmp_path, predictions=tmp_path)


def test_another_error_is_neither_retried_nor_blamed_on_memory(predictor, monkeypatch):
    sizes = with_room_for(0, predictor, monkeypatch, RuntimeError("shapes differ"))
    with pytest.raises(RuntimeError, match="shapes differ"):
        predict(predictor)
    assert len(sizes) == 1


def test_a_failed_attempts_tensors_are_freed_before_the_next():
    made = []

    def work(size):
        assert all(reference() is None for reference in made)
        activations = torch.zeros(size)
        made.append(weakref.ref(activations))
        if size > 1:
            raise torch.OutOfMemoryError
        return size

    assert BatchLimit("items").attempt(work, 5) == 1 and len(made) == 4
