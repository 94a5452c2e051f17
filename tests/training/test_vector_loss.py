from itertools import islice

import numpy as np
import pytest
import torch

from crac.model.features.columns import Col
from crac.model.heads.batch import Batch, Passage
from crac.model.model import Model
from crac.training.data.examples import cut_examples
from crac.training.data.samplers import JointSampler
from crac.training.distillation.raw_text import load_raw_text
from crac.training.distillation.vectors import VectorLoss
from crac.training.engine.history import LossHistory
from crac.training.pipeline import train
from tests import tiny
from tests.training.test_distillation import student_recipe, write_raw_text


def batch(*texts):
    columns = [np.zeros((len(words), len(Col)), dtype=np.int64) for words in texts]
    return Batch.of([Passage(w, c, [""] * len(w), 0) for w, c in zip(texts, columns, strict=True)])


@pytest.fixture
def heads(tiny_model):
    torch.manual_seed(0)
    return Model(tiny_model).heads


def vectors(heads, count=2000):
    return torch.randn(count, len(heads.words.centre))


def test_a_student_in_another_basis_has_no_error_and_an_unrelated_one_has_1(heads):
    teacher = 3 + 2 * vectors(heads)
    rotation, _ = torch.linalg.qr(torch.randn(50, teacher.shape[1]))
    for student, error in [(5 + teacher @ rotation.T, 0), (torch.randn(len(teacher), 7), 1)]:
        loss = VectorLoss(student, teacher, heads)(batch(student), batch(teacher))
        assert loss.item() / len(teacher) == pytest.approx(error, abs=0.01)


def test_a_dimension_that_the_teachers_heads_ignore_costs_nothing(heads):
    teacher, errors = vectors(heads), []
    for weight in heads.parameters():
        if weight.shape[1:] == (heads.words.width,):
            weight[:, 0] = 0
    for student in (teacher[:, 1:], teacher[:, :-1]):
        errors.append(VectorLoss(student, teacher, heads)(batch(student), batch(teacher)).item())
    assert 5 * errors[0] < errors[1]


def test_padding_costs_nothing(heads):
    student, teacher = torch.randn(30, 5), vectors(heads, 30)
    loss = VectorLoss(student, teacher, heads)
    together = loss(batch(student, student[:4]), batch(teacher, teacher[:4]))
    assert together[1].item() == pytest.approx(loss(batch(student[:4]), batch(teacher[:4])).item())


def test_its_parameters_restore_it_whatever_it_was_fitted_to(heads):
    student, teacher = torch.randn(90, 5), vectors(heads, 90)
    saved, other = (VectorLoss(student[:n], teacher[:n], heads) for n in (90, 60))
    other.load_state_dict(dict(saved.named_parameters()))
    assert other(batch(student), batch(teacher)) == saved(batch(student), batch(teacher))


def test_a_sample_of_one_word_gives_a_finite_loss(heads):
    student, teacher = torch.randn(9, 5), vectors(heads, 9)
    loss = VectorLoss(student[:1], teacher[:1], heads)
    assert loss(batch(student), batch(teacher)).isfinite().all()


def test_it_alone_trains_the_encoder_and_leaves_nothing_in_the_model(
    tmp_path, monkeypatch, tiny_encoder, tiny_data, tiny_model
):
    errors, forward = [], VectorLoss.forward

    def watch(self, student, teacher):
        errors.append(forward(self, student, teacher))
        return errors[-1]

    monkeypatch.setattr(VectorLoss, "forward", watch)
    monkeypatch.setattr(
        "crac.training.distillation.teacher.distillation_loss", lambda *_: torch.ones(1, 4)
    )
    raw = write_raw_text(tmp_path / "raw", ["de"], count=1)
    more = ["distillation.raw_share=1", "distillation.vector_weight=1", "joint.head_rate=0"]
    more += ["joint.steps=30", "joint.batch=1", "joint.encoder_rate=0.01"]
    recipe = student_recipe(tiny_encoder, tiny_model, raw, *more)
    train(recipe, tiny_data, tmp_path / "run")
    assert len(errors) == 30 and errors[-1] < 0.9 * errors[0]
    assert Model(tmp_path / "run").shared.heads.keys() <= Model(tiny_model).shared.heads.keys()


def test_students_with_one_seed_read_the_same_raw_text_first(tmp_path, tiny_encoder, tiny_model):
    raw = load_raw_text(write_raw_text(tmp_path / "raw"), Model(tiny_model), ["en_gum"], [])
    pools = {language: cut_examples(documents, 9) for language, documents in raw.items()}
    gold, read = {"gold": [pools["en"].pop()]}, []
    for steps, share in [(10, 0.8), (40, 0.5)]:
        stage = tiny.recipe(tiny_encoder, f"joint.steps={steps}", "joint.batch=1").joint
        sampler = JointSampler(gold, stage, "seed", raw_text=pools, raw_share=share)
        examples = next(sampler.passes(LossHistory())).examples
        read.append({id(example) for example in examples} - {id(gold["gold"][0])})
    assert read[0] == set(map(id, islice(sampler.for_teacher(), 8))) and read[0] < read[1]
