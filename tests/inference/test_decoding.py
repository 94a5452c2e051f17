import numpy as np
import pytest
import torch

from crac.inference.decoding import linking
from crac.inference.decoding.clustering import AntecedentScores, Clustering
from crac.inference.decoding.linking import AntecedentMemory, StreamingLinker
from crac.inference.decoding.mentions import average_candidates, select_mentions
from crac.inference.routing import Route, choose_route
from crac.model.config import Thresholds
from crac.model.features.pairs import MENTION_ROW
from crac.model.features.spans import Spans
from crac.model.heads.linker import LinkScores
from crac.model.link_losses.base import IMPOSSIBLE
from crac.model.link_losses.table import LINK_LOSSES


def rows_of(starts, ends):
    rows = np.zeros(len(starts), dtype=MENTION_ROW)
    rows["index"], rows["start"], rows["end"] = np.arange(len(starts)), starts, ends
    rows["probability"] = 1
    return rows


def select(candidates, threshold, cap=None):
    start, end, head, probability = map(np.array, zip(*candidates, strict=True))
    spans, _ = select_mentions(Spans(start, end, head), probability, threshold, cap)
    return list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))


def test_unsure_edges_add_up_to_one_mention():
    assert select([(0, 1, 1, 0.2), (0, 3, 1, 0.25), (5, 5, 5, 0.3)], 0.4) == [(0, 3)]


def test_two_sure_spans_may_share_a_head_and_the_outer_comes_first():
    assert select([(0, 0, 0, 0.9), (0, 1, 0, 0.3), (0, 2, 0, 0.8)], 0.2) == [(0, 2), (0, 0)]


def test_the_cap_keeps_the_best_scored():
    assert select([(0, 0, 0, 0.5), (1, 1, 1, 0.9), (2, 2, 2, 0.7)], 0.2, cap=2) == [(1, 1), (2, 2)]


def test_an_ensemble_averages_a_span_and_takes_the_head_of_the_surest():
    def scored(*candidates):
        start, end, head, probability = map(np.array, zip(*candidates, strict=True))
        return Spans(start, end, head), probability

    spans, probability = average_candidates(
        [scored((0, 1, 0, 0.4), (3, 3, 3, 0.6)), scored((0, 1, 1, 0.8))]
    )
    assert np.stack([spans.start, spans.end, spans.head], 1).tolist() == [[0, 1, 1], [3, 3, 3]]
    assert probability == pytest.approx([0.6, 0.3])


def cluster(spans, *models, loss="softmax", threshold=0.0):
    indexes = np.tile(np.arange(len(spans)), (len(spans), 1))
    scores = []
    for logits in models:
        table = torch.full((len(spans), len(spans)), IMPOSSIBLE)
        for pair, logit in logits.items():
            table[pair] = logit
        scores.append(AntecedentScores(indexes, table - threshold, LINK_LOSSES[loss]))
    clustering = Clustering()
    clustering.add(rows_of(*zip(*spans, strict=True)), scores)
    return clustering


@pytest.mark.parametrize("loss", LINK_LOSSES)
def test_in_an_ensemble_a_sure_model_outvotes_a_doubtful_one(loss):
    spans, sure = [(0, 0), (1, 1), (2, 2)], {(1, 0): 4.0, (2, 0): -4.0}
    doubtful = {(1, 0): -0.5, (2, 0): 0.5}
    assert cluster(spans, doubtful, loss=loss).entity_of == [0, 1, 0]
    for models in [(sure, doubtful), (doubtful, sure)]:
        together = cluster(spans, *models, loss=loss)
        assert together.entity_of == [0, 0, 1]
        assert together.confidence[1] == pytest.approx(torch.tensor([4, -0.5]).sigmoid().mean())


def test_antecedents_of_one_entity_pool_their_probability():
    spans = [(i, i) for i in range(4)]
    logits = {(1, 0): 5.0, (2, 0): -5.0, (3, 0): 1.0, (3, 1): 1.0, (3, 2): 1.5}
    pooled = cluster(spans, logits)
    assert pooled.entity_of == [0, 0, 1, 0]
    assert pooled.confidence[3] == pytest.approx(2 * np.e / (1 + 2 * np.e + np.e**1.5))
    assert cluster(spans, logits, loss="binary").entity_of == [0, 0, 1, 1]
    assert cluster(spans, logits, threshold=2.0).entity_of == [0, 0, 1, 2]


def test_crossing_mentions_stay_apart_and_nested_ones_may_join():
    logits = {(1, 0): 9.0, (2, 0): 9.0}
    assert cluster([(0, 3), (1, 2), (3, 5)], logits).entity_of == [0, 0, 1]


class SameNumber:
    """Links mentions whose vectors are equal, and records how many it had to compare."""

    largest, link_loss = 0, LINK_LOSSES["softmax"]

    def score_antecedents(self, vectors, mentions, first_anaphor):
        indexes = mentions[0]["index"]
        self.largest = max(self.largest, len(indexes))
        earlier = torch.as_tensor(indexes < indexes[first_anaphor:, None])
        logits = torch.where((vectors[:, first_anaphor:] == vectors.mT) & earlier, 9.0, IMPOSSIBLE)
        final, shortlist = logits.topk(4, dim=2)
        return LinkScores(logits, shortlist, final)


@pytest.mark.parametrize(("doubt", "expected"), [(0, [0, 1, 0, 1]), (5, [0, 1, 2, 3])])
def test_doubt_of_either_mention_weakens_a_link(doubt, expected):
    rows, clustering = rows_of(np.arange(6), np.arange(6)), Clustering()
    rows["probability"] = [0.1, 1, 1, 0.1, 0.9, 0.9]
    memory = AntecedentMemory(SameNumber(), Thresholds(mention=0.05, link=0, doubt=doubt))
    linker = StreamingLinker([memory], clustering)
    linker.add([(torch.tensor([[1.0], [2], [1], [2], [3], [3]]), rows)])
    linker.flush()
    assert clustering.entity_of == [*expected, *[expected[-1] + 1] * 2]


def test_an_entity_outlasts_a_long_absence_while_the_memory_stays_bounded():
    numbers = np.arange(12_000)
    numbers[[*range(8), -1]] = -1  # a character of the first page returns on the last
    rows = rows_of(np.arange(len(numbers)), np.arange(len(numbers)))
    rows["text"] = numbers
    scorer, clustering = SameNumber(), Clustering()
    linker = StreamingLinker(
        [AntecedentMemory(scorer, Thresholds(mention=0.5, link=0))], clustering
    )
    for part in np.array_split(np.arange(len(rows)), 70):
        linker.add([(torch.as_tensor(numbers[part]).float()[:, None], rows[part])])
    linker.flush()
    assert clustering.entity_of[-1] == 0
    assert clustering.sizes == [9] + [1] * (len(numbers) - 9)
    assert scorer.largest <= linking.MEMORY + linking.RECENT + 2 * linking.BLOCK


@pytest.mark.parametrize(
    ("treebank", "language", "expected"),
    [
        ("de_parcorfull", None, Route("de_parcorfull", "own")),
        ("de_news", None, Route("de_potsdamcc", "language", zero_shot=True)),
        (None, "de", Route("de_potsdamcc", "language")),
        (None, "nl", Route("nl_mine", "language")),
        ("ca_ancora", None, Route("es_ancora", "group", zero_shot=True)),
        ("grc_proiel", None, Route("es_ancora", "stand-in", zero_shot=True)),
        ("tr_itcc", None, Route(None, "joint", zero_shot=True)),
        (None, "fi", Route(None, "joint", zero_shot=True)),
        (None, None, Route(None, "joint")),
    ],
)
def test_routes(treebank, language, expected):
    known = ["de_parcorfull", "de_potsdamcc", "es_ancora", "fr_democrat", "nl_mine"]
    assert choose_route(known, treebank, language) == expected


def test_a_doubtful_mention_starts_its_entity_with_little_confidence():
    rows, clustering = rows_of([0, 1], [0, 1]), Clustering()
    rows["probability"] = 0.25, 0.5
    logits = torch.tensor([[IMPOSSIBLE], [-np.log(3)]])
    clustering.add(
        rows, [AntecedentScores(np.zeros((2, 1), dtype=int), logits, LINK_LOSSES["softmax"])]
    )
    assert clustering.entity_of == [0, 1]
    assert clustering.confidence == pytest.approx([0.25, 0.5 * 0.75])
