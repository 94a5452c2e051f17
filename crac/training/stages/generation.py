"""The `generator` stage, and how its mentions compare with gold ones."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from crac.errors import CracError
from crac.inference.decoding.proposals import Proposal, propose
from crac.model.config import GeneratorConfig
from crac.model.features.windows import Segment
from crac.model.generator.generator import Generator, Prompt
from crac.model.generator.prompts import OUTCOMES, Span, count_outcomes
from crac.model.hardware import to_device
from crac.model.storage import GENERATOR, StoredGenerator
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.data.examples import Example, seed_of
from crac.training.data.gold import TrainingDocument
from crac.training.data.samplers import BucketSampler
from crac.training.engine.job import Job

logger = logging.getLogger(__name__)

_DECODING = {"constrained", "mentions", "max_tokens"}
_TOKENS_PER_UNIT_LOSS = 30


def train_generator(context: RunContext, base: Path, names: Sequence[str]) -> StoredGenerator:
    """One generator for all treebanks. It goes on from that of `base`, if that has its shape."""
    recipe, stage = context.recipe, context.recipe.generator
    config = GeneratorConfig(**stage.model_dump(include=set(GeneratorConfig.model_fields)))
    if Path(config.name).is_dir():
        config = config.model_copy(update={"name": str(Path(config.name).resolve())})
    start = StoredGenerator.read(base / GENERATOR) if (base / GENERATOR).is_dir() else None
    torch.manual_seed(seed_of(recipe.seed, GENERATOR))
    generator = Generator(config, start.pin if start and start.config.name == config.name else None)
    if start and start.config.model_dump(exclude=_DECODING) == config.model_dump(exclude=_DECODING):
        generator.take_weights(start, base / GENERATOR)
    elif not stage.epochs:
        raise CracError("generator.epochs=0 needs --from a model with a generator of this shape")
    elif start:
        logger.warning("the model's generator has another shape; starting a new one")
    if not stage.epochs:
        return generator.stored()
    generator.place(context.distributed.device, context.distributed.dtype)
    splitter = context.load_model(base).encoder.splitter
    corpora = [context.read_corpus(name, splitter) for name in names]
    inputs_and_targets = {
        example: (prompt, generator.target(prompt, spans))
        for corpus in corpora
        for number, document in enumerate(corpus.train)
        for example, prompt, spans in _sentences(generator, document, number)
        if spans or stage.empty_sentences
    }

    def loss(examples: Mapping[int, Example]) -> tuple[Tensor, Tensor]:
        prompts, targets = zip(
            *(inputs_and_targets[example] for example in examples.values()), strict=True
        )
        losses = generator.losses(prompts, targets)
        others = np.array([[len(prompt.words), 0, 0] for prompt in prompts], dtype=np.float32)
        stats = torch.cat([losses[:, None], to_device(others, losses.device)], dim=1)
        return losses.sum() / _TOKENS_PER_UNIT_LOSS, stats

    def score() -> float:
        dev = [corpus.first_of_dev(recipe.data.dev_words) for corpus in corpora if corpus.dev]
        return float(
            np.mean([score_proposals(generator, c, propose_dev(generator, c))["f1"] for c in dev])
        )

    for parameter in generator.tuned.values():
        parameter.requires_grad_(True)
    lora = dict(generator.tuned)
    prompt_embeddings = {"prompt": lora.pop("prompt")}
    sizes = {
        example: len(p.tokens) + 2 * len(target)
        for example, (p, target) in inputs_and_targets.items()
    }
    job = Job(
        name=GENERATOR,
        model=generator,
        stage=stage,
        groups=[(prompt_embeddings, stage.prompt_rate), (lora, stage.lora_rate)],
        with_dropout=[],
        loss=loss,
        sampler=BucketSampler(sizes, stage, f"{recipe.seed}/{GENERATOR}"),
        evaluate=score if any(corpus.dev for corpus in corpora) else None,
        metric="mention",
    )
    context.train(job)
    return generator.stored()


def _sentences(
    generator: Generator, document: TrainingDocument, number: int
) -> list[tuple[Example, Prompt, list[Span]]]:
    found = []
    for prompt in generator.prompts(document.features, 0, len(document.features.forms)):
        gold, _ = document.gold(prompt.start, prompt.end)
        pairs = zip(gold.start.tolist(), gold.end.tolist(), strict=True)
        counts = document.features.piece_counts[prompt.start : prompt.end]
        example = Example(document, number, (Segment(prompt.start, prompt.end, [], counts),))
        found.append((example, prompt, [span for span in pairs if span[1] < len(prompt.words)]))
    return found


def propose_dev(generator: Generator, corpus: Corpus) -> dict[Segment, Proposal]:
    return propose(generator, [(f, segment) for _, f in corpus.dev for segment in f.segments])


def score_proposals(
    generator: Generator, corpus: Corpus, proposals: Mapping[Segment, Proposal]
) -> dict[str, Any]:
    """As in the paper's Table 2: exact spans against all continuous mentions, singletons too."""
    n_gold = n_found = n_right = 0
    outcomes = Counter(dict.fromkeys(OUTCOMES, 0))
    for key, features in corpus.dev:
        mentions = [mention for entity in key.entities for mention in entity.mentions]
        gold = {(m.start, m.end - 1) for m in mentions if len(m.words) == m.end - m.start}
        n_gold += len(gold)
        for proposal in (proposals[segment] for segment in features.segments):
            n_found += len(proposal.spans)
            n_right += len(gold.intersection(proposal.spans))
            for prompt, items in proposal.outputs:
                at = prompt.start
                inside = [(a - at, b - at) for a, b in gold if at <= a and b < prompt.end]
                outcomes.update(
                    count_outcomes(items, prompt.words, inside, generator.config.output)
                )
    return {
        "recall": 100 * n_right / max(n_gold, 1),
        "precision": 100 * n_right / max(n_found, 1),
        "f1": 200 * n_right / max(n_gold + n_found, 1),
        "outputs": dict(outcomes),
    }
