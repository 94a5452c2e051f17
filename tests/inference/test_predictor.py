from dataclasses import replace

import pytest
import torch

from crac.corpus.wellformed import legal_entities
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.kernels import cpu_has_avx2
from crac.model.model import Model
from crac.model.storage import Specialisation
from crac.scoring.scorer import score_documents
from tests import tiny


@pytest.fixture(scope="module", params=["for_cpu", "general"])
def predictor(request, tiny_model):
    if request.param == "general":
        return Predictor(Model(tiny_model))
    return Predictor.load(tiny_model, device="cpu", precision="fp32")


def chains(document):
    return [[(m.words, m.head) for m in entity.mentions] for entity in document.entities]


def predict(predictor, documents, treebank="en_gum", **options):
    return list(predictor.predict(documents, predictor.route(treebank), **options))


def test_a_document_of_many_windows_is_linked_as_a_whole(predictor):
    key = tiny.story(77, 400)
    (response,) = predict(predictor, [key])
    assert len(predictor.model.featurise(key).segments) > 30
    assert score_documents([key], [response]).conll > 85
    assert any(e.mentions[-1].start - e.mentions[0].start > 1800 for e in response.entities)
    assert sum(map(len, chains(response))) == sum(
        len(entity.mentions) for entity in legal_entities(response, response.entities)
    )


def test_gold_is_never_seen_or_passed_on(predictor):
    story = tiny.story(5)
    wrong = replace(story, entities=tiny.story(6).entities[:1])
    first, second, third = predict(predictor, [story, replace(story, entities=()), wrong])
    assert chains(first) == chains(second) == chains(third) != []


def test_together_equals_one_by_one(predictor):
    stories = [tiny.story(seed, 3 * seed) for seed in range(8)]
    together = predict(predictor, stories)
    assert [chains(d) for d in together] == [chains(predict(predictor, [s])[0]) for s in stories]


def test_switching_treebank_keeps_the_encoder_and_leaves_nothing_behind(predictor, monkeypatch):
    monkeypatch.setattr("crac.model.encoder.transformer.load_encoder", None)
    monkeypatch.setattr("crac.model.encoder.cpu.safe_open", None)
    story = [tiny.story(1, 20)]
    order = ["en_gum", "de_potsdamcc", None] * 2
    results = [predict(predictor, story, treebank) for treebank in order]
    assert results[:3] == results[3:]
    assert results[0] != results[1] != results[2]  # in their confidences at least


def test_given_mentions_all_come_back(predictor):
    story = tiny.story(2, 30)
    (response,) = predict(predictor, [story], given_mentions=True)
    assert sorted(m for c in chains(response) for m in c) == sorted(
        m for c in chains(story) for m in c
    )


@pytest.mark.parametrize("precision", ["bf16", "int8"])
def test_lower_precision_gives_nearly_the_same(predictor, tiny_model, precision):
    if precision == "int8" and not cpu_has_avx2():
        pytest.skip("int8 needs AVX2")
    stories = [tiny.story(seed, 12) for seed in range(5)]
    lower = predict(Predictor.load(tiny_model, device="cpu", precision=precision), stories)
    assert score_documents(predict(predictor, stories), lower).conll > 95


@pytest.mark.skipif(not cpu_has_avx2(), reason="int8 needs AVX2")
def test_int8_outlasts_the_first_adapter(tiny_model):
    model, outputs = Model(tiny_model), []
    segments = model.featurise(tiny.story(0)).segments
    exact = model.encoder(segments)[0]
    model.encoder.set_precision(torch.int8)
    for own in (Specialisation(), Specialisation.read(tiny_model / "treebanks/en_gum")):
        model.specialise("en_gum", own)
        model.specialise("", Specialisation())
        outputs.append(model.encoder(segments)[0])
    assert torch.equal(*outputs) and not torch.equal(outputs[0], exact)


def test_scores_that_are_not_finite_never_pass_for_no_mentions(tiny_model):
    predictor = Predictor.load(tiny_model)
    predictor.model.shared.heads["words.centre"].fill_(float("nan"))
    with pytest.raises(CracError, match="not finite"):
        predict(predictor, [tiny.story(0)])
