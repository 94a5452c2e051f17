import random
import zipfile
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.document import Document, Entity, Mention, Sentence, Word
from crac.corpus.files.treebanks import find_treebanks, without
from crac.corpus.formats.conll2012 import format_conll2012
from crac.corpus.formats.jsonl import format_jsonl
from crac.errors import CracError
from crac.model.model import Model
from crac.training.data import corpus as corpus_module
from crac.training.data.cache import TensorCache
from crac.training.data.corpus import load_corpus
from crac.training.data.examples import cut_examples, excerpt
from crac.training.data.gold import gold_mentions
from crac.training.data.samplers import EpochSampler, JointSampler, batch_by_length, draw
from crac.training.data.vocabulary import learn_vocabulary
from crac.training.engine.history import ExampleStats, LossHistory
from crac.training.recipe import load_recipe
from tests import tiny

RECIPE = load_recipe("cpu")


@pytest.fixture(scope="module")
def splitter(tiny_model):
    return Model(tiny_model).encoder.splitter


@pytest.fixture(scope="module")
def corpora(tiny_data, splitter):
    return [
        load_corpus(files, splitter, RECIPE.data) for files in find_treebanks(tiny_data).values()
    ]


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("paths", "wanted", "expected"),
    [
        (["x/de_a-corefud-train.conllu", "de_a-corefud-minidev.conllu"], [], {"de_a": (1, 1)}),
        (["de_a/train/1.conll", "de_a/train/2.conll", "de_a/dev/3.conll"], [], {"de_a": (2, 1)}),
        (
            ["de_a/train.jsonl", "en_b/train.jsonl", "en_b/dev.jsonl"],
            [],
            {"de_a": (1, 0), "en_b": (1, 1)},
        ),
        (["train.x.jsonlines", "x_dev.jsonl", "test.jsonl"], ["de_b"], {"de_b": (1, 1)}),
        (["train.jsonl", "val.jsonl"], [], {"mine": (1, 1)}),
        (["de.train.gold.conll", "de.devel.conll", "de.test.gold.conll"], [], {"mine": (1, 1)}),
        (["a.conll", "the_test_case.conll"], [], {"mine": (2, 0)}),
    ],
)
def test_treebanks_and_splits_come_from_names_and_folders(
    tmp_path, zipped, paths, wanted, expected
):
    data = tmp_path / "mine"
    for path in paths:
        (data / path).parent.mkdir(parents=True, exist_ok=True)
        (data / path).write_text(f"{path}\tEntity=")
    if zipped:
        data = tmp_path / "mine.zip"
        with zipfile.ZipFile(data, "w") as archive:
            for path in paths:
                archive.writestr(path, f"{path}\tEntity=")
    found = find_treebanks(data, wanted)
    assert {name: (len(f.train), len(f.dev)) for name, f in found.items()} == expected


def test_dev_data_is_never_training_data(tiny_data):
    with pytest.raises(CracError, match="no train split"):
        find_treebanks(tiny_data / "en_gum-corefud-dev.conllu")
    with pytest.raises(CracError, match="did you mean en_gum"):
        find_treebanks(tiny_data, ["en_gun"])


def test_a_file_of_unclear_split_is_not_trained_on(tmp_path):
    for name in ("train.jsonl", "test1.jsonl"):
        (tmp_path / name).write_text(name)
    with pytest.raises(CracError, match=r"test1\.jsonl: its split is unclear"):
        find_treebanks(tmp_path)


def test_a_run_inside_the_data_is_no_data(tmp_path):
    for name in ("train.jsonl", "runs/a/run.json", "runs/a/recipe.yaml", "runs/a/losses/x.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    assert list(find_treebanks(tmp_path)) == [tmp_path.name]


def test_exclusions_must_name_something(tiny_data):
    excluded = load_recipe("cpu", ["data.exclude=[no,de]"]).data.exclude
    assert list(without(find_treebanks(tiny_data), excluded)) == ["en_gum"]
    with pytest.raises(CracError, match="did you mean de_potsdamcc"):
        without(find_treebanks(tiny_data), ["de_potsdam"])


def test_a_corpus_without_dev_is_split_by_document(tmp_path, splitter):
    (tmp_path / "xx.conll").write_text(format_conll2012([tiny.story(seed) for seed in range(20)]))
    corpus = load_corpus(find_treebanks(tmp_path / "xx.conll")["xx"], splitter, RECIPE.data)
    train, dev = {d.id for d in corpus.train}, {d.id for d, _ in corpus.dev}
    assert (len(train), len(dev), len(train | dev), corpus.match) == (18, 2, 20, "exact")
    assert learn_vocabulary([corpus]).pronouns == ("he", "she")  # without any tags


def test_a_corpus_without_coreference_is_refused(tmp_path, splitter):
    (tmp_path / "xx.jsonl").write_text(format_jsonl([replace(tiny.story(0), entities=())]))
    with pytest.raises(CracError, match="no coreference"):
        load_corpus(find_treebanks(tmp_path / "xx.jsonl")["xx"], splitter, RECIPE.data)


def test_features_come_from_the_cache_until_the_data_changes(tmp_path, splitter, monkeypatch):
    def load():
        return load_corpus(find_treebanks(tmp_path)["xx_a"], splitter, RECIPE.data)

    tiny.write_treebanks(tmp_path, ["xx_a"], n_train=3)
    first = load()
    with monkeypatch.context() as patch:
        patch.setattr(corpus_module, "_featurise_all", None)
        assert np.array_equal(load().train[2].features.columns, first.train[2].features.columns)
    tiny.write_treebanks(tmp_path, ["xx_a"], n_train=4)
    assert len(load().train) == 4


def test_the_cache_is_keyed_by_all_the_code_that_fills_it():
    names = {"/".join(path.parts[-2:]) for path in corpus_module.code_behind_features()}
    assert names >= {"formats/conllu_read.py", "text/tokenizer.py", "corpus/heads.py"}
    assert names >= {"features/featurise.py", "features/pieces.py", "data/gold.py"}


def test_a_character_is_kept_if_seen_more_than_five_times(corpora):
    document = corpora[0].train[0]
    forms = ["ñ" * 5, "ø" * 6, *document.features.forms[2:]]
    document = replace(document, features=replace(document.features, forms=forms))
    characters = learn_vocabulary([replace(corpora[0], train=[document])]).characters
    assert "ø" in characters and "ñ" not in characters


def test_a_discontinuous_mention_trains_as_the_piece_with_its_head():
    words = tuple(Word("w", is_empty=number == 6) for number in range(9))
    entities = (Entity((Mention((0, 2, 3), 3), Mention((5, 7), 5))), Entity((Mention((2, 3), 2),)))
    document = Document("d", words, (Sentence(0, 9),), entities)
    assert gold_mentions(document, np.zeros(9)).tolist() == [[2, 3, 3, 0], [5, 7, 5, 0]]


def test_examples_hold_every_word_once(corpora):
    documents = corpora[0].train
    for windows in (1, 2):
        words = [
            (e.number, w) for e in cut_examples(documents, windows) for w in range(e.start, e.end)
        ]
        assert words == [
            (n, w) for n, d in enumerate(documents) for w in range(len(d.features.forms))
        ]


def test_an_excerpt_is_a_few_whole_sentences_with_their_own_subwords(corpora):
    lengths = set()
    for seed, example in enumerate(cut_examples(corpora[0].train, 2) * 5):
        short, features = excerpt(example, random.Random(seed)), example.document.features
        assert example.start <= short.start < short.end <= example.end
        assert short.start % 5 == short.end % 5 == 0  # every sentence has five words
        first, last = (features.piece_counts[:edge].sum() for edge in (short.start, short.end))
        assert short.segments[0].windows[0].tolist() == features.pieces[first:last].tolist()
        lengths.add((short.end - short.start) // 5)
    assert {1, 2, 3, 4} <= lengths <= {1, 2, 3, 4, 5, 6}


@given(st.lists(st.integers(0, 99), max_size=99), st.integers(1, 4))
def test_like_batches_keep_every_example_and_do_not_overlap_in_size(sizes, batch):
    sizes = sizes[: 50 * batch]
    ordered = batch_by_length(sizes, int, batch, random.Random(0))
    batches = sorted(
        (ordered[first : first + batch] for first in range(0, len(sizes), batch)),
        key=lambda own: (own[0], own[-1]),
    )
    assert [size for own in batches for size in own] == sorted(sizes)


def test_treebanks_are_drawn_by_the_square_root_of_their_size(corpora):
    small = cut_examples(corpora[0].train, 1)
    large = cut_examples(corpora[1].train, 1) * 9
    (only,) = JointSampler({"a": small, "b": large}, RECIPE.joint, "0").passes(LossHistory())
    share = np.mean([example.document.treebank == "en_gum" for example in only.examples])
    assert share == pytest.approx(0.75, abs=0.03)
    assert sorted(islice(draw({"a": range(5)}, {"a": 1}, random.Random(0)), 5)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("ranking", "picked"), [("loss", 0), ("loss_per_word", 1), ("entropy", 2)])
def test_the_hardest_tenth_is_trained_again(corpora, ranking, picked):
    own, group = cut_examples(corpora[0].train, 99), {"en_gum": cut_examples(corpora[1].train, 99)}
    stage = RECIPE.tune.model_copy(update={"hard_ranking": ranking, "group_examples": 0.5})
    history = LossHistory()
    passes = EpochSampler(own, group, {"en_gum": 1.0}, stage, "0").passes(history)
    treebanks = Counter(example.document.treebank for example in next(passes).examples)
    assert treebanks == {"de_potsdamcc": 10, "en_gum": 5}
    all_stats = [ExampleStats(90, 900, 1, 9), ExampleStats(30, 10, 1, 9), ExampleStats(5, 90, 8, 9)]
    for number, stats in enumerate(all_stats + [ExampleStats(1, 90, 1, 9)] * 7):
        history.record(1, number, stats)
    hard = next(passes)
    assert [example.number for example in hard.examples] == [picked]
    assert hard.log_message.endswith(f"story{picked}")


def test_a_cached_tensor_can_be_in_use_while_another_is_stored():
    cache, weight = TensorCache(1e-6), torch.ones(3, requires_grad=True)
    cache.offer("first", torch.arange(3.0))
    loss = cache.get("first") @ weight
    cache.offer("second", torch.ones(3))
    loss.backward()
    assert weight.grad.tolist() == [0, 1, 2]
