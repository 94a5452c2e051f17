"""The stages that train for one treebank: `adapt` and `tune` differ only in their settings."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from crac.files import write_text
from crac.model.config import AdapterLayout
from crac.model.delta import combine, compact_delta
from crac.model.heads.heads import Heads
from crac.model.model import Model
from crac.model.storage import Specialisation
from crac.training.context import RunContext
from crac.training.data.corpus import Corpus
from crac.training.data.examples import cut_examples, seed_of
from crac.training.data.samplers import EpochSampler
from crac.training.engine.history import LossHistory
from crac.training.engine.job import Job
from crac.training.evaluation import early_stopping_score
from crac.training.objective import batch_loss
from crac.training.recipe import TreebankStage
from crac.training.unfreezing import EncoderTuning


def train_treebank(
    context: RunContext,
    stage_name: str,
    name: str,
    shared: Path,
    start: Specialisation,
    group: Mapping[str, float],
) -> Specialisation:
    """`group` has the weights of the other members of the treebank's group that are in the data."""
    recipe, job_name = context.recipe, f"{stage_name}/{name}"
    stage: TreebankStage = getattr(recipe, stage_name)
    model = context.load_model(shared)
    if stage.adapter == "train" and start.layout is None:
        start = replace(start, layout=AdapterLayout(**recipe.adapter.model_dump()))
    # All treebanks' adapters start alike, or their weights could not be averaged.
    torch.manual_seed(seed_of(recipe.seed, "adapter"))
    model.specialise(name, start)
    torch.manual_seed(seed_of(recipe.seed, job_name))
    _reset_heads(model, stage)
    corpus = context.corpus(name, model)
    pools = {
        member: cut_examples(context.corpus(member, model).train, stage.windows)
        for member in (group if stage.group_examples else ())
    }
    own = cut_examples(corpus.train, stage.windows)
    with EncoderTuning(model.encoder, stage.encoder, recipe.encoder_training) as tuning:
        adapter = model.bottlenecks.trainable(name) if stage.adapter == "train" else {}
        for parameter in (*adapter.values(), *model.heads.parameters()):
            parameter.requires_grad_(True)
        encodings = context.encodings(model.encoder, lora=tuning.lora)
        thresholds = start.thresholds or model.config.thresholds
        score = partial(early_stopping_score, context, model, encodings, thresholds, corpus)
        job = Job(
            name=job_name,
            model=model,
            stage=stage,
            groups=[
                (dict(model.heads.named_parameters()), stage.head_rate),
                (adapter, stage.adapter_rate),
                (tuning.parameters, stage.encoder_rate),
            ],
            for_muon=tuning.for_muon,
            with_dropout=[model.heads, *tuning.with_dropout],
            loss=partial(batch_loss, model, encodings, recipe, job_name),
            sampler=EpochSampler(own, pools, group, stage, f"{recipe.seed}/{job_name}"),
            evaluate=score if corpus.dev else None,
            keeps_start=True,
        )
        history = context.train(job)
        encoder = combine(start.encoder, tuning.delta())
    if context.distributed.is_main_process:
        _write_losses(context.folder / "losses" / f"{stage_name}-{name}.jsonl", history, corpus)
    return replace(
        start,
        adapter=model.bottlenecks.state(name) if adapter else start.adapter,
        heads=compact_delta(model.heads.state_dict(), model.shared.heads, stage.stored_rank),
        encoder=encoder,
        zeros=corpus.marks_zeros,
    )


def _reset_heads(model: Model, stage: TreebankStage) -> None:
    fresh = Heads(model.config.heads, model.vocabulary, model.encoder.width)
    if stage.reset_mention_heads:
        # Heads are a matter of syntax, not of convention, and many corpora cannot teach them.
        state = {k: v for k, v in fresh.extractor.state_dict().items() if not k.startswith("head_")}
        model.heads.extractor.load_state_dict(state, strict=False)
    if stage.reset_link_heads:
        model.heads.linker.load_state_dict(fresh.linker.state_dict())


def _write_losses(path: Path, history: LossHistory, corpus: Corpus) -> None:
    keys = ("epoch", "document", "loss", "words", "entropy", "mentions")
    rows = ((epoch, corpus.train[number].id, *sums) for epoch, number, *sums in history.rows())
    write_text(path, "".join(json.dumps(dict(zip(keys, row, strict=True))) + "\n" for row in rows))
