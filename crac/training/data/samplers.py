"""The order of a stage's examples. It follows from the seed and the loss history alone."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from crac.training.data.examples import Example, excerpt
from crac.training.data.hardness import hardest_documents
from crac.training.data.passages import Bundle
from crac.training.engine.history import LossHistory
from crac.training.engine.job import Pass
from crac.training.recipe import GeneratorStage, JointStage, TreebankStage

_BATCHES_SORTED_TOGETHER = 50
_PASSAGES_IN_BUNDLE = 12

E = TypeVar("E")


def draw(
    pools: Mapping[str, Sequence[Example]], weights: Mapping[str, float], rng: random.Random
) -> Iterator[Example]:
    """Forever draw a treebank by its weight, and then its next example in a shuffled epoch."""
    names = list(pools)
    queues: dict[str, list[Example]] = {name: [] for name in names}
    while names:
        (name,) = rng.choices(names, [weights[name] for name in names])
        if not queues[name]:
            queues[name] = rng.sample(pools[name], len(pools[name]))
        yield queues[name].pop()


def batch_by_length(
    examples: Sequence[E], size: Callable[[E], int], batch: int, rng: random.Random
) -> list[E]:
    """Order the examples so that those of a batch are of similar size, which saves padding."""
    ordered = []
    for first in range(0, len(examples), pool := batch * _BATCHES_SORTED_TOGETHER):
        alike = sorted(examples[first : first + pool], key=size)
        batches = [alike[i : i + batch] for i in range(0, len(alike), batch)]
        rng.shuffle(batches)
        batches.sort(key=len, reverse=True)  # a short one anywhere else would shift the rest
        ordered += [example for some in batches for example in some]
    return ordered


class JointSampler:
    def __init__(
        self,
        pools: Mapping[str, Sequence[Example]],
        stage: JointStage,
        seed: str,
        passages: Sequence[Example] = (),
        raw_text: Mapping[str, Sequence[Example]] | None = None,
        raw_share: float = 0.0,
    ) -> None:
        """`raw_text` is by language, and makes `raw_share` of all examples but the passages."""
        self._pools, self._stage, self._seed, self._passages = pools, stage, seed, passages
        self.planned_length: float = stage.steps * stage.batch
        self._raw_text, self._raw_share = raw_text or {}, raw_share
        self.weights = {
            name: self._weight(pool) * stage.sampling_weights.get(name, 1.0)
            for name, pool in pools.items()
        }

    def _weight(self, pool: Sequence[Example]) -> float:
        return sum(example.end - example.start for example in pool) ** self._stage.sampling_exponent

    def for_teacher(self) -> Iterator[Example]:
        """Endless examples of the raw text, or else of the treebanks.

        Students with one seed take the same ones first, and so share most of the teacher's work.
        """
        rng = random.Random(f"{self._seed}/teacher")
        if not self._raw_text:
            return draw(self._pools, self.weights, rng)
        weights = {language: self._weight(pool) for language, pool in self._raw_text.items()}
        return draw(self._raw_text, weights, rng)

    def passes(self, history: LossHistory) -> Iterator[Pass[Example | Bundle]]:
        rng, stage = random.Random(self._seed), self._stage
        n_raw = round(self._raw_share * self.planned_length) if self._raw_text else 0
        drawn = list(islice(draw(self._pools, self.weights, rng), int(self.planned_length) - n_raw))
        if n_raw:
            drawn += islice(self.for_teacher(), n_raw)
            rng.shuffle(drawn)
        examples: list[Example | Bundle]
        examples = [excerpt(e, rng) if rng.random() < stage.excerpts else e for e in drawn]
        if self._passages:
            passages = draw({"": self._passages}, {"": 1.0}, rng)
            for place in range(len(examples)):
                if rng.random() < stage.passages:
                    examples[place] = Bundle(list(islice(passages, _PASSAGES_IN_BUNDLE)))
        if stage.batch > 1:
            examples = batch_by_length(examples, _padded_length, stage.batch, rng)
        yield Pass(examples, self.planned_length)


def _padded_length(example: Example | Bundle) -> int:
    """The heads pad all the texts of a batch to the longest."""
    return max(e.n_pieces for e in (example.examples if isinstance(example, Bundle) else [example]))


class EpochSampler:
    """Epochs of one treebank mixed with its group, each followed by its hardest documents."""

    def __init__(
        self,
        own: Sequence[Example],
        group: Mapping[str, Sequence[Example]],
        weights: Mapping[str, float],
        stage: TreebankStage,
        seed: str,
    ) -> None:
        self._treebank = own[0].document.treebank
        self._own, self._group, self._weights = own, group, weights
        self._stage, self._seed = stage, seed
        total = min(stage.epochs * len(own), stage.max_examples or math.inf)
        self._sizes = [int(min(len(own), total - done)) for done in range(0, int(total), len(own))]
        self.planned_length = sum(
            n + self._n_borrowed(n) + n * stage.hard_share for n in self._sizes
        )

    def _n_borrowed(self, size: int) -> int:
        return math.ceil(size * self._stage.group_examples) if self._group else 0

    def passes(self, history: LossHistory) -> Iterator[Pass[Example]]:
        rng, stage = random.Random(self._seed), self._stage
        borrowed = draw(self._group, self._weights, rng)
        for epoch, size in enumerate(self._sizes, start=1):
            examples = rng.sample(self._own, size) + list(islice(borrowed, self._n_borrowed(size)))
            rng.shuffle(examples)
            numbers = [
                e.number if e.document.treebank == self._treebank else None for e in examples
            ]
            yield Pass(examples, len(examples), epoch=epoch, documents=numbers)
            if stage.hard_share:
                hardest = hardest_documents(
                    history.of_epoch(epoch), stage.hard_share, stage.hard_ranking
                )
                picked = set(hardest)
                again = [example for example in self._own if example.number in picked]
                ids = {example.number: example.document.id for example in again}
                names = ", ".join(ids[number] for number in hardest)
                note = f"hardest by {stage.hard_ranking} in epoch {epoch}: {names}"
                yield Pass(rng.sample(again, len(again)), size * stage.hard_share, log_message=note)


class BucketSampler:
    """Epochs in which a batch's examples are of like size."""

    def __init__(self, sizes: Mapping[Example, int], stage: GeneratorStage, seed: str) -> None:
        self._sizes, self._batch, self._seed = sizes, stage.batch, seed
        self.planned_length: float = min(stage.epochs * len(sizes), stage.max_examples or math.inf)

    def passes(self, history: LossHistory) -> Iterator[Pass[Example]]:
        rng, examples, batch = random.Random(self._seed), list(self._sizes), self._batch
        for done in range(0, int(self.planned_length), len(examples) or 1):
            drawn = rng.sample(examples, int(min(len(examples), self.planned_length - done)))
            yield Pass(batch_by_length(drawn, self._sizes.__getitem__, batch, rng), len(drawn))
