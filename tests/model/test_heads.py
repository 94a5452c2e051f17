import numpy as np
import pytest
import torch

from crac.corpus.document import Document, Sentence, Word
from crac.corpus.heads import tree_head
from crac.model.features.columns import Col, without_syntax
from crac.model.features.pairs import N_PAIR_FACTS, Category, Pairs, describe_mentions
from crac.model.heads.extractor import Spans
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


def test_candidates_are_all_spans_to_the_sentence_end_with_the_heads_of_the_tree(model):
    story = tiny.story(0, 2)
    columns = model.featurise(story).columns
    words = torch.randn(10, model.heads.words.width)
    spans = model.heads.extractor.score_spans(words, columns, np.array([2, 5])).spans
    assert list(zip(spans.start, spans.end, strict=True)) == [
        *((2, end) for end in (2, 3, 4)),
        *((5, end) for end in range(5, 10)),
    ]
    bounds = zip(spans.start, spans.end, strict=True)
    assert spans.head.tolist() == [tree_head(story, range(a, b + 1)) for a, b in bounds]


def test_without_a_tree_the_scorer_has_learned_the_heads(model):
    features = model.featurise(tiny.story(50, 4))
    columns = without_syntax(features.columns)
    words = model.heads.words(model.encoder(features.segments)[0], columns, features.forms, 0)
    starts = np.array([2, 7, 12, 17])
    heads = model.heads.extractor.find_heads(words, columns, starts, starts + 1)
    assert heads.tolist() == [3, 8, 13, 18]


def test_pair_categories(model):
    text = document(
        "she met Barack Obama", "he likes Obama and the green lamp", "Barack Obama left"
    )
    start, end = np.array([[0, 0], [2, 3], [4, 4], [6, 6], [8, 10], [11, 12]]).T
    rows = describe_mentions(
        Spans(start, end, end), model.featurise(text).columns, first_word=0, first_index=0
    )
    pairs = Pairs(rows, len(rows))
    assert pairs.category[2, 0] == Category.PRON_PRON  # from the learned list: there is no UPOS
    assert pairs.category[2, 1] == Category.ENT_PRON
    assert pairs.category[3, 1] == Category.CONTAINS
    assert pairs.category[4, 1] == Category.OTHER
    assert pairs.category[5, 1] == Category.MATCH
    assert np.array_equal(pairs.is_earlier, np.tri(6, k=-1, dtype=bool))
    assert pairs.facts(np.zeros((6, 2), dtype=int)).shape == (6, 2, N_PAIR_FACTS)


def test_speaker_labels_open_turns(model):
    play = document("DER PRINZ .", "Ich gehe .", "Ich bleibe", "MARINELLI", "NATO sagt nein")
    turns = model.featurise(play).columns[:, Col.TURN]
    assert [turns[sentence.start] for sentence in play.sentences] == [1, 1, 1, 2, 2]


def test_scoring_the_last_mentions_alone_gives_their_rows_of_the_whole(model):
    features = model.featurise(tiny.story(1))
    words = torch.randn(40, model.heads.words.width)
    spans = Spans(*[np.arange(0, 40, 3)] * 3)
    linker = model.heads.linker
    vectors = linker.represent(words, features.columns, spans)
    rows = describe_mentions(spans, features.columns, first_word=0, first_index=0)
    whole, last = linker.score(vectors, rows, len(rows)), linker.score(vectors, rows, 4)
    assert torch.allclose(whole.logits[-4:], last.logits, atol=1e-4)
    assert torch.allclose(whole.final[-4:, :10], last.final[:, :10], atol=1e-4)
