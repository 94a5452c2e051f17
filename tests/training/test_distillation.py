import json
import shutil
from types import SimpleNamespace

import datasets
import numpy as np
import pytest
import torch

from crac.corpus.zeros import without_empty_nodes
from crac.errors import CracError
from crac.inference.predictor import Predictor
from crac.model.features.columns import Col
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.linker import LinkScores
from crac.model.link_losses.base import IMPOSSIBLE
from crac.model.link_losses.table import LINK_LOSSES
from crac.model.model import Model
from crac.model.sharing.history import provenance_of
from crac.scoring.scorer import Counts, counts_by_document
from crac.training.distillation.losses import distillation_loss, draw_clusterings
from crac.training.distillation.raw_text import load_raw_text
from crac.training.pipeline import train
from crac.training.recipe import load_recipe
from tests import tiny


def write_raw_text(folder, languages=("en", "es"), count=20):
    folder.mkdir()
    for language in languages:
        lines = []
        for seed in range(500, 500 + count):
            story = without_empty_nodes(tiny.story(seed, zeros=language == "es"))
            sentences = [[w.form for w in story.words[s.start : s.end]] for s in story.sentences]
            lines.append(json.dumps({"doc_key": story.id, "sentences": sentences}))
        (folder / f"{language}.jsonl").write_text("\n".join(lines))
    return folder


def student_recipe(encoder, teacher, raw_text, *more):
    settings = [f"distillation.teacher={teacher}", f"distillation.raw_text={raw_text}"]
    return tiny.recipe(encoder, "stages=[joint]", *settings, *more)


def test_a_student_learns_mentions_links_and_zeros_from_its_teacher_alone(
    tmp_path, tiny_encoder, tiny_zero_model
):
    data = tiny.write_treebanks(tmp_path / "data", ["en_gum", "es_ancora"])
    raw = write_raw_text(tmp_path / "raw")
    more = ["joint.steps=250", "distillation.raw_share=1"]
    train(student_recipe(tiny_encoder, tiny_zero_model, raw, *more), data, tmp_path / "student")
    keys = [tiny.story(seed, zeros=True) for seed in range(900, 906)]
    texts = [tiny.story(seed) for seed in range(900, 906)]
    predictor = Predictor.load(tmp_path / "student", precision="fp32")
    found = list(predictor.predict(texts, predictor.route("en_gum")))
    assert sum(counts_by_document(texts, found), Counts()).scores().conll > 80
    found = predictor.predict(keys, predictor.route("es_ancora"), zeros=True)
    n_found, n_gold = (sum(w.is_empty for d in own for w in d.words) for own in (found, keys))
    assert n_found == pytest.approx(n_gold, rel=0.3)


def test_a_model_that_equals_its_teacher_has_nothing_to_learn_about_mentions(tiny_zero_model):
    model = Model(tiny_zero_model)
    passages = []
    for story in (tiny.story(1, 3, zeros=True), tiny.story(2, 6, zeros=True)):
        features = model.featurise(without_empty_nodes(story))
        encoded = torch.cat(model.encoder(features.segments))
        passages.append(Passage(encoded, features.columns, features.forms, 2))
    both = model.heads.requires_grad_(True), Batch.of(passages)
    torch.manual_seed(0)
    stats = distillation_loss(both, both, [True, False], 0.4)
    stats[:, 0].sum().backward()
    heads = model.heads
    assert stats[:, 1].tolist() == [len(passage.forms) for passage in passages]
    for scorer in (heads.extractor.start_scorer, heads.extractor.span_scorer):
        assert all(weight.grad.abs().max() < 1e-4 for weight in scorer.parameters())
    assert all(w.grad.abs().max() < 1e-4 for w in heads.zero_head.classifiers.parameters())
    assert heads.linker.factors.weight.grad.any()


def test_clusterings_follow_chains_and_the_teachers_probabilities():
    n = 9
    logits = torch.full((1, n, n), IMPOSSIBLE)
    for mention in range(1, n - 1):
        logits[0, mention, mention - 1] = 30.0
    logits[0, -1, 3] = np.log(3)  # three to one against starting an entity
    final, shortlist = logits.topk(4, dim=2)
    heads = SimpleNamespace(link_loss=LINK_LOSSES["softmax"])
    torch.manual_seed(0)
    (entities,) = draw_clusterings(heads, LinkScores(logits, shortlist, final), 2000)
    assert not entities[:, :-1].any()
    assert set(entities[:, -1]) == {0, n - 1}
    assert (entities[:, -1] == 0).mean() == pytest.approx(0.75, abs=0.03)


def test_many_weak_candidates_of_a_binary_teacher_do_not_add_up():
    logits = torch.full((1, 11, 11), IMPOSSIBLE)
    logits[0, -1, :-1] = np.log(0.3 / 0.7)
    heads = SimpleNamespace(link_loss=LINK_LOSSES["binary"])
    torch.manual_seed(0)
    links = LinkScores(logits, torch.arange(11).expand(1, 11, 11), logits)
    assert (draw_clusterings(heads, links, 2000)[0, :, -1] < 10).mean() == pytest.approx(
        0.3, abs=0.03
    )


def test_the_teacher_reads_by_its_own_pronouns_and_treebanks(
    tmp_path, monkeypatch, tiny_encoder, tiny_model
):
    seen = []

    def watch(student, teacher, *more):
        seen.append((student[1], teacher[1]))
        return distillation_loss(student, teacher, *more)

    monkeypatch.setattr("crac.training.distillation.teacher.distillation_loss", watch)
    data = tiny.write_treebanks(tmp_path / "data", ["de_news"], 2)
    for path in data.iterdir():
        path.write_text(path.read_text().replace("he\t", "er\t"))
    raw = write_raw_text(tmp_path / "raw", ["de"], count=2)
    more = ["joint.steps=2", "distillation.raw_share=1", "objective.treebank_dropout=0"]
    train(student_recipe(tiny_encoder, tiny_model, raw, *more), data, tmp_path / "run")
    assert len(seen) == 2
    for student, teacher in seen:
        assert student.treebank_rows.tolist() == teacher.treebank_rows.tolist() == [0]
        assert not student.columns[..., Col.LISTED_PRONOUN].any()
        assert teacher.columns[..., Col.LISTED_PRONOUN].any()


def test_raw_text_takes_the_conventions_of_its_languages_treebanks(tmp_path, tiny_model):
    raw = write_raw_text(tmp_path / "raw", ["ca", "de", "fi", "hi"], count=3)
    names = ["de_parcorfull", "de_potsdamcc", "es_ancora"]
    found = load_raw_text(raw, Model(tiny_model), names, ["hi"])
    assert {language: [d.treebank for d in own] for language, own in found.items()} == {
        "ca": ["es_ancora"] * 3,
        "de": ["de_parcorfull", "de_potsdamcc", "de_parcorfull"],
        "fi": [""] * 3,
    }


def test_the_cache_changes_no_result_and_other_inputs_do_not_resume(
    tmp_path, monkeypatch, tiny_encoder, tiny_data, tiny_model
):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    raw, teacher = write_raw_text(tmp_path / "raw", ["de"], count=4), tmp_path / "teacher"
    shutil.copytree(tiny_model, teacher)
    more = ["distillation.gold_share=0.5", "joint.batch=2", "joint.passages=0.2", "joint.steps=5"]
    recipe = student_recipe(tiny_encoder, teacher, raw, *more)
    for name in ("cold", "warm"):
        train(recipe, tiny_data, tmp_path / name)
    assert len(list((tmp_path / "cache").glob("crac/teacher-*/*"))) > 4
    cold, warm = ((tmp_path / name / "heads.safetensors").read_bytes() for name in ("cold", "warm"))
    assert cold == warm
    assert "Model-labelled, by " in (tmp_path / "cold/README.md").read_text()
    shutil.copy(raw / "de.jsonl", raw / "nl.jsonl")
    with pytest.raises(CracError, match="differs in raw_text"):
        train(recipe, tiny_data, tmp_path / "warm")


def test_a_student_inherits_the_corpora_of_its_teacher(
    tmp_path, tiny_encoder, tiny_data, tiny_model
):
    raw = write_raw_text(tmp_path / "raw", ["de", "nl"], count=2)
    recipe = student_recipe(tiny_encoder, tiny_model, raw, "joint.steps=1", "data.exclude=[nl]")
    train(recipe, tiny_data, tmp_path / "run", treebanks=["en_gum"])
    corpora = {corpus.name: corpus for corpus in provenance_of(tmp_path / "run").corpora}
    assert corpora["de_potsdamcc"].note.startswith("Through the teacher")
    assert "teacher" not in (corpora["en_gum"].note or "")
    raw_text = corpora["raw text"]
    assert (raw_text.documents, raw_text.words, raw_text.languages) == (2, 80, ("de",))


def test_the_default_models_recipe_prunes_distils_and_adapts_in_one_run(
    tmp_path, tiny_data, tiny_model
):
    raw, run = write_raw_text(tmp_path / "raw", ["de"], count=2), tmp_path / "run"
    settings = [f"distillation={{teacher: {tiny_model}, raw_text: {raw}}}", "pruning.examples=8"]
    settings += ["joint={steps: 2, passages: 0}"]
    recipe = load_recipe("distil-default", [*tiny.quick_overrides(), *settings])
    train(recipe, tiny_data, run, base=tiny_model, treebanks=["en_gum"])
    assert Model(run).config.encoder.kept and (run / "treebanks/en_gum").is_dir()
    assert "raw text" in {corpus.name for corpus in provenance_of(run).corpora}


def test_a_teacher_or_text_that_labels_nothing_is_not_credited(
    tmp_path, tiny_encoder, tiny_data, tiny_model
):
    raw = write_raw_text(tmp_path / "raw", ["de"], count=1)
    more = ["joint.steps=1", "distillation.raw_share=0", "distillation.gold_share=1"]
    recipe = student_recipe(tiny_encoder, tiny_model, raw, *more)
    train(recipe, tiny_data, tmp_path / "run")
    assert "raw text" not in {corpus.name for corpus in provenance_of(tmp_path / "run").corpora}
    with pytest.raises(CracError, match="knows none of the treebanks"):
        train(recipe, tiny.write_treebanks(tmp_path / "data", ["de_news"], 2), tmp_path / "other")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["distillation.gold_share=1"], "needs a distillation.teacher"),
        (["distillation.vector_weight=1"], "needs a distillation.teacher"),
        (["distillation.teacher={model}"], "nothing to label"),
        (["distillation={{teacher: {model}, gold_share: 1}}", "stages=[adapt]"], "joint stage"),
        (["distillation={{teacher: {model}, raw_text: absent}}"], "absent"),
        (
            [
                "distillation={{teacher: {model}, gold_share: 1, vector_weight: 1}}",
                "joint.encoder=frozen",
            ],
            "not frozen",
        ),
        (
            ["distillation={{teacher: {model}, gold_share: 1}}", "model.heads.max_span=5"],
            "max_span",
        ),
        (
            ["distillation={{teacher: {model}, gold_share: 1}}", "model.encoder.name={t5}"],
            "other subwords",
        ),
    ],
)
def test_settings_that_cannot_work_are_refused(
    tmp_path, tiny_encoder, tiny_t5, tiny_data, tiny_model, settings, message
):
    more = [setting.format(model=tiny_model, t5=tiny_t5) for setting in settings]
    with pytest.raises(CracError, match=message):
        train(tiny.recipe(tiny_encoder, *more), tiny_data, tmp_path / "run")
