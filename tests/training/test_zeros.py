"""Learning to find zeros, and to link those of the input."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.document import Entity, Mention, Word
from crac.corpus.files.treebanks import find_treebanks, read_all
from crac.corpus.zeros import Zero, with_bare_nodes, with_zeros, without_empty_nodes
from crac.errors import CracError
from crac.inference.decoding.mentions import select_zeros
from crac.inference.predictor import Predictor
from crac.model.features.columns import Col
from crac.model.features.zeros import ZERO_RELATIONS, Zeros, relation_number, with_agreement
from crac.model.model import Model
from crac.scoring.scorer import score_documents
from crac.scoring.zeros import score_zeros
from crac.training.data import zero_views
from crac.training.data.corpus import load_corpus
from crac.training.data.examples import cut_examples, in_view
from crac.training.data.gold import UNKNOWN, GoldZeros
from crac.training.mention_losses import zero_losses
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from crac.training.run import read_scores
from tests import tiny

KEYS = [tiny.story(seed, 30, zeros=True) for seed in range(300, 303)]


def predict(model, documents, **options):
    predictor = Predictor.load(model, precision="fp32")
    return list(predictor.predict(documents, predictor.route("es_ancora"), **options))


def parents(document):
    """Of each zero mention, counted in overt words, with its relation."""
    overt = np.cumsum([not word.is_empty for word in document.words])
    heads = (document.words[mention.head] for mention in document.mentions)
    return sorted((overt[w.deps[0][0]], w.deps[0][1]) for w in heads if w.is_empty)


@pytest.mark.parametrize("bare", [False, True])
def test_zeros_of_the_input_are_linked_with_or_without_their_tags(tiny_zero_model, bare):
    inputs = list(map(with_bare_nodes, KEYS)) if bare else KEYS
    responses = predict(tiny_zero_model, inputs)
    assert [response.words for response in responses] == [document.words for document in inputs]
    assert list(map(parents, responses)) == list(map(parents, KEYS))
    assert score_documents(KEYS, responses).conll > 80


@pytest.mark.parametrize("syntax", [True, False])
def test_zeros_are_found_and_linked_through_several_windows(tiny_zero_model, syntax):
    inputs = list(map(without_empty_nodes, KEYS))
    if not syntax:
        inputs = [replace(d, words=tuple(Word(w.form, w.id) for w in d.words)) for d in inputs]
    responses = predict(tiny_zero_model, inputs, zeros=True)
    found, gold = (
        {(d.id, *zero) for d in side for zero in parents(d)} for side in (responses, KEYS)
    )
    assert len(found ^ gold) <= (0 if syntax else 0.3 * len(gold)) and len(gold) > 20
    assert [without_empty_nodes(r).words for r in responses] == [d.words for d in inputs]
    without = score_documents(KEYS, predict(tiny_zero_model, inputs)).conll
    assert score_documents(KEYS, responses).conll > max(without, 75)


def test_predicted_zeros_replace_the_inputs_and_an_ensemble_averages_them(tiny_zero_model):
    found = predict(tiny_zero_model, KEYS, zeros=True)
    assert found == predict(tiny_zero_model, map(without_empty_nodes, KEYS), zeros=True)
    assert found == predict([tiny_zero_model] * 2, KEYS, zeros=True)


def test_a_model_is_given_a_zero_head_by_the_recipe(tmp_path, tiny_model, tiny_encoder, tiny_data):
    settings = [*tiny.quick_overrides(), "stages=[joint]", "joint={steps: 80, head_rate: 0.005}"]
    recipe = load_recipe("add-zeros", [*settings, "joint.zero_head_rate=0.02"])
    with pytest.raises(CracError, match="needs a treebank with zeros"):
        train(recipe, tiny_data, tmp_path / "run", base=tiny_model)
    data = tiny.write_treebanks(tmp_path / "data", ["es_ancora"])
    train(recipe, data, tmp_path / "run", base=tiny_model)
    assert Predictor.load(tmp_path / "run").was_trained_with_zeros("es_ancora")
    assert score_zeros(KEYS, predict(tmp_path / "run", KEYS, zeros=True)).zero_parent.f1 > 80


def test_fine_tuning_records_that_a_treebank_has_zeros(tmp_path, tiny_zero_model, tiny_encoder):
    data = tiny.write_treebanks(tmp_path / "data", ["es_mine", "xx_other"], n_train=3)
    train(tiny.recipe(tiny_encoder, "stages=[adapt]"), data, tmp_path / "run", base=tiny_zero_model)
    predictor = Predictor.load(tmp_path / "run")
    names = ("es_mine", "es_ancora", "xx_other", "en_gum")
    assert list(map(predictor.was_trained_with_zeros, names)) == [True, True, False, False]


def test_every_view_of_an_example_has_its_sentences(tmp_path, tiny_zero_model, tiny_encoder):
    files = find_treebanks(tiny.write_treebanks(tmp_path, ["es_a"], n_train=4))["es_a"]
    splitter = Model(tiny_zero_model).encoder.splitter
    corpus = load_corpus(files, splitter, tiny.recipe(tiny_encoder).data)
    n_zeros = 0
    for example in cut_examples(corpus.train, 1):
        forms = example.document.features.forms[example.start : example.end]
        hidden = in_view(example, zero_views.HIDDEN)
        shown = hidden.document.features.forms[hidden.start : hidden.end]
        assert shown == [form for form in forms if form != "_"]
        gold = hidden.document.gold_zeros(hidden.start, hidden.end)
        assert [shown[p] for p in gold.zeros.parent] == [
            forms[n + 1] for n, form in enumerate(forms) if form == "_"
        ]
        n_zeros += len(gold.zeros)
    assert n_zeros > 3


def test_a_hidden_zero_keeps_its_entity():
    (_, hidden), *_ = zero_views.zero_views(KEYS, on_verbs=False)
    zeros = [Zero(parent, ZERO_RELATIONS[r]) for parent, r, _ in hidden.zeros.tolist()]
    restored = with_zeros(hidden.document, zeros)
    entities = [list(entity.mentions) for entity in restored.entities]
    for index, (parent, _, entity) in enumerate(hidden.zeros.tolist()):
        entities[entity].append(Mention((parent + index + 1,), parent + index + 1))
    restored = restored.with_entities(tuple(Entity(tuple(mentions)) for mentions in entities))
    assert score_documents(KEYS[:1], [restored]).conll == 100


def test_subject_pronouns_are_dropped_from_a_treebank_without_zeros():
    story = tiny.story(0, 30)
    words = [replace(w, feats="PronType=Prs") if w.upos == "PRON" else w for w in story.words]
    view = zero_views._dropped(replace(story, words=tuple(words)), random.Random(0))
    assert len(view.document.words) + len(view.zeros) == len(words)
    assert len(view.document.mentions) + len(view.zeros) == len(story.mentions)
    verbs = {view.document.words[parent].form for parent in view.zeros[:, 0]}
    assert verbs == {verb.capitalize() for verb in tiny.VERBS}


def test_a_subject_marked_on_its_verb_becomes_a_zero_and_an_unmarked_verb_has_no_loss():
    story = without_empty_nodes(KEYS[0])
    first, second, *others = (s.start for s in story.sentences if s.end - s.start == 4)
    story = story.with_entities((Entity((Mention((0,), 0), Mention((first,), first))),))
    ((view,),) = zero_views.zero_views([story], on_verbs=True)
    assert view.document.mentions == [Mention((0,), 0)]
    assert view.zeros.tolist() == [
        [first, 0, 0],
        *([v, UNKNOWN, UNKNOWN] for v in (second, *others)),
    ]


def test_only_the_slots_with_a_known_target_have_a_loss():
    logits = torch.zeros(2, 4, 2, 12, requires_grad=True)
    zeros = Zeros(np.array([1, 2, 2]), np.array([0, 0, 2]))
    gold = [GoldZeros(zeros, np.zeros(3), unknown=np.array([0])), None]
    losses = zero_losses(logits, np.array([[1, 1, 1, 0], [1, 1, 1, 1]], bool), gold)
    losses.sum().backward()
    targets = logits.grad[0].argmin(dim=2).where(logits.grad[0].any(dim=2), -1)
    assert targets.tolist() == [[-1, -1], [1, 0], [1, 3], [-1, -1]] and losses[1] == 0


def test_a_second_slot_needs_the_first():
    p_zeros = np.array([[[0.9, 0.1, 0], [0, 1, 0]], [[0.2, 0.1, 0.7], [0.25, 0.75, 0]]])
    zeros, probabilities = select_zeros(p_zeros, 0.5)
    assert (zeros.parent.tolist(), zeros.relation.tolist()) == ([1, 1], [1, 0])
    assert probabilities == pytest.approx([0.8, 0.6])


@pytest.mark.parametrize(
    ("relation", "learned"),
    [("nsubj", "nsubj"), ("obl:arg:dat", "obl:arg"), ("nmod:gen", "nmod"), ("xcomp", "dep")],
)
def test_a_relation_is_learned_as_the_nearest_known_one(relation, learned):
    assert ZERO_RELATIONS[relation_number(relation)] == learned


@pytest.fixture(scope="module")
def model(tiny_zero_model):
    return Model(tiny_zero_model)


@given(st.lists(st.integers(0, 2), min_size=15, max_size=15))
def test_the_linker_sees_a_predicted_zero_as_it_sees_an_empty_node(model, counts):
    story = tiny.story(0, 3)
    story = replace(story, words=tuple(replace(w, feats="Person=3") for w in story.words))
    parent = np.repeat(np.arange(15), counts)
    zeros = Zeros(parent, parent % 3)
    document = with_zeros(story, [Zero(p, ZERO_RELATIONS[p % 3]) for p in parent.tolist()])
    read = [Col.EMPTY, Col.FORM, Col.RELATION, Col.PARENT, Col.SENTENCE, Col.PERSON]
    expected = with_agreement(model.featurise(document).columns)[:, read]
    assert np.array_equal(zeros.inserted_into(model.featurise(story).columns)[:, read], expected)


def test_a_clause_that_had_no_subject_to_drop_has_no_loss():
    story = without_empty_nodes(KEYS[0])
    words = tuple(replace(w, feats="VerbForm=Fin") if w.upos == "VERB" else w for w in story.words)
    view = zero_views._dropped(replace(story, words=words), random.Random(0))
    assert view.zeros[:, 1].tolist() == [UNKNOWN] * len(parents(KEYS[0]))


def test_dev_is_scored_with_predicted_zeros_unless_the_recipe_keeps_them(
    tmp_path, tiny_zero_model, tiny_encoder
):
    data = tiny.write_treebanks(tmp_path / "data", ["es_ancora"], n_train=2)
    keys = read_all(find_treebanks(data)["es_ancora"].dev)
    for way in ("predict", "keep"):
        settings = ["stages=[calibrate]", "calibrate.fit=[]", f"data.dev_zeros={way}"]
        train(tiny.recipe(tiny_encoder, *settings), data, tmp_path / way, base=tiny_zero_model)
        entry = read_scores(tmp_path / way)["es_ancora"]
        responses = predict(tmp_path / way, keys, zeros=way == "predict")
        assert entry["conll"] == pytest.approx(score_documents(keys, responses).conll)
        assert entry.get("predicted_zeros", False) == (way == "predict")


@pytest.mark.parametrize("settings", [{"base": None}, {"stages": "[adapt]"}])
def test_a_zero_head_is_added_only_to_a_model_and_in_a_joint_stage(
    tmp_path, tiny_model, tiny_data, settings
):
    recipe = load_recipe("add-zeros", [f"stages={settings.get('stages', '[joint]')}"])
    with pytest.raises(CracError, match="needs --from and the joint stage"):
        train(recipe, tiny_data, tmp_path, base=settings.get("base", tiny_model))
