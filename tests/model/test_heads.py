import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from crac.corpus.document import Document, Sentence, Word
from crac.corpus.heads import tree_head
from crac.model.features.columns import Col, without_syntax
from crac.model.features.pairs import MENTION_ROW, Category, Pairs, describe_mentions
from crac.model.features.spans import Spans
from crac.model.heads import extractor
from crac.model.heads.batch import Batch, Passage
from crac.model.heads.mention_scores import StartFilter
from crac.model.heads.pair_features import N_PAIR_FEATURES, pair_features
from crac.model.model import Model
from tests import tiny


@pytest.fixture(scope="module")
def model(tiny_model):
    return Model(tiny_model)


def document(*sentences):
    words, bounds = [], []
    for sentence in sentences:
        bounds.append(Sentence(len(words), len(words) + len(sentence.split())))
        words += map(Word, sentence.split())
    return Document("d", tuple(words), tuple(bounds))


def score(model, story, starts, *, syntax=True):
    features = model.featurise(story)
    columns = features.columns if syntax else without_syntax(features.columns)
    passage = Passage(torch.cat(model.encoder(features.segments)), columns, features.forms, 0)
    forced = np.isin(np.arange(len(columns)), starts)[None]
    return model.heads.score_mentions(Batch.of([passage]), StartFilter(forced=forced))


def test_candidates_are_all_spans_to_the_sentence_end_with_the_heads_of_the_tree(model):
    story = tiny.story(0, 2)
    spans, _ = score(model, story, [2, 5]).candidates(0)
    assert list(zip(spans.start, spans.end, strict=True)) == [
        *((2, end) for end in (2, 3, 4)),
        *((5, end) for end in range(5, 10)),
    ]
    bounds = zip(spans.start, spans.end, strict=True)
    assert spans.head.tolist() == [tree_head(story, range(a, b + 1)) for a, b in bounds]


def test_without_a_tree_the_scorer_has_learned_the_heads(model):
    starts = np.array([2, 7, 12, 17])
    scores = score(model, tiny.story(50, 4), starts, syntax=False)
    assert scores.heads_of(0, starts, starts + 1).tolist() == [3, 8, 13, 18]


def test_scoring_the_starts_in_parts_changes_nothing(model, monkeypatch):
    whole = score(model, tiny.story(0), range(40))
    monkeypatch.setattr(extractor, "_STARTS_AT_ONCE", 7)
    with torch.no_grad():
        parts = score(model, tiny.story(0), range(40))
    assert np.array_equal(parts.spans.head, whole.spans.head)
    assert parts.probabilities == pytest.approx(whole.probabilities, abs=1e-5)


def test_the_filter_keeps_the_likeliest_starts_and_never_padding():
    p_start = np.array([[0.9, 0.2, 0.6, 0.7], [0.05, 0.3, 0.99, 0.99]])
    mask, forced = np.array([[1, 1, 1, 1], [1, 1, 0, 0]], bool), np.zeros((2, 4), bool)
    forced[1, 0] = True
    chosen = StartFilter(floor=0.1, most_per_word=0.5, forced=forced).choose(p_start, mask)
    assert chosen.tolist() == [[1, 0, 0, 1], [1, 1, 0, 0]]


def test_pair_categories(model):
    text = document(
        "she met Barack Obama", "he likes Obama and the green lamp", "Barack Obama left"
    )
    start, end = np.array([[0, 0], [2, 3], [4, 4], [6, 6], [8, 10], [11, 12]]).T
    rows = describe_mentions(
        Spans(start, end, end), model.featurise(text).columns, first_word=0, first_index=0
    )
    pairs = Pairs([rows])
    assert pairs.category[0, 2, 0] == Category.PRON_PRON  # from the learned list: there is no UPOS
    assert pairs.category[0, 2, 1] == Category.ENT_PRON
    assert pairs.category[0, 3, 1] == Category.CONTAINS
    assert pairs.category[0, 4, 1] == Category.OTHER
    assert pairs.category[0, 5, 1] == Category.MATCH
    assert np.array_equal(pairs.is_earlier[0], np.tri(6, k=-1, dtype=bool))
    assert pair_features(pairs, torch.zeros(1, 6, 2).long()).shape == (1, 6, 2, N_PAIR_FEATURES)


def test_speaker_labels_open_turns(model):
    play = document("DER PRINZ .", "Ich gehe .", "Ich bleibe", "MARINELLI", "NATO sagt nein")
    turns = model.featurise(play).columns[:, Col.TURN]
    assert [turns[sentence.start] for sentence in play.sentences] == [1, 1, 1, 2, 2]


def test_scoring_the_last_mentions_alone_gives_their_rows_of_the_whole(model):
    scores, spans = score(model, tiny.story(1), []), Spans(*[np.arange(0, 40, 3)] * 3)
    vectors, _ = model.heads.embed_mentions(scores, [spans])
    rows = describe_mentions(spans, scores.batch.columns[0], first_word=0, first_index=0)
    whole, last = (model.heads.score_antecedents(vectors, [rows], first) for first in (0, 10))
    assert torch.allclose(whole.logits[:, 10:], last.logits, atol=1e-4)
    assert torch.allclose(whole.final[:, 10:, :10], last.final[:, :, :10], atol=1e-4)


BAGS = st.lists(st.lists(st.integers(0, 6), min_size=8, max_size=8), max_size=7)


@given(BAGS.filter(len), BAGS, st.integers(0, 1))
def test_overlap_counts_the_different_stems_that_two_bags_share(first, second, first_anaphor):
    examples = [np.zeros(len(bags), dtype=MENTION_ROW) for bags in (first, second)]
    for rows, bags in zip(examples, (first, second), strict=True):
        rows["bag"] = np.reshape(bags, (-1, 8))
    pairs = Pairs(examples, first_anaphor)
    for number, bags in enumerate((first, second)):
        stems, count = [set(bag) - {0} for bag in bags], len(bags)
        assert pairs.bag_sizes[number, :count].tolist() == list(map(len, stems))
        expected = [[len(a & b) for b in stems] for a in stems[first_anaphor:]]
        assert pairs.overlap[number, : len(expected), :count].tolist() == expected
