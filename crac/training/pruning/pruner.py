"""The shared model with a smaller encoder, for the joint stage to start from."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from crac.errors import CracError
from crac.model.config import KeptUnits
from crac.model.delta import compact_delta, sliced, without
from crac.model.descriptions import ModelDescription
from crac.model.encoder.cpu_layers import CpuTransformer, has_plain_bert_layers
from crac.model.encoder.pretrained import Layout
from crac.model.encoder.pruned import Units, slices_of, units_of
from crac.model.hardware import floating
from crac.model.model import Model
from crac.model.storage import Shared
from crac.progress import progress
from crac.training.context import RunContext
from crac.training.engine.history import LossHistory
from crac.training.objective import batch_loss
from crac.training.pruning.curvature import Recorder
from crac.training.pruning.reconstruction import reconstruct
from crac.training.pruning.selection import choose, removals
from crac.training.stages.joint import joint_data

logger = logging.getLogger(__name__)


def prune(context: RunContext, base: Path, names: Sequence[str], *, keep: float) -> Shared:
    """The encoder runs on the CPU here, whatever the device."""
    model = context.load_model(base)
    encoder, config = model.encoder, model.config.encoder
    layout = encoder.transformer.config.to_dict()
    if not has_plain_bert_layers(layout):
        raise CracError(f"pruning needs BERT's layers, which {config.name} does not have")
    before = units_of(config, layout)
    costs = [_cost(units, layout, encoder.splitter.window) for units in before]

    def total(sublayers: Sequence[Units]) -> int:
        return sum(cost * len(units.kept) for cost, units in zip(costs, sublayers, strict=True))

    whole = total(units_of(config.model_copy(update={"kept": ()}), layout))
    if total(before) <= keep * whole:
        return model.shared
    weights = {name: weight.detach().cpu() for name, weight in encoder.weights.items()}
    dtype = floating(context.distributed.dtype) if encoder.device.type == "cpu" else torch.float32
    transformer = CpuTransformer(
        layout, weights, dtype, n_layers=len(encoder.layers), first_trained=0
    )
    recorder = _record(context, model, names, transformer)
    candidates = [
        removals(weights[f"{units.output}.weight"], curvature, units.width)
        for units, curvature in zip(before, recorder.curvatures, strict=True)
    ]
    removed = choose(candidates, costs, to_save=total(before) - keep * whole)
    positions = [
        sorted({*range(len(u.kept))} - gone) for u, gone in zip(before, removed, strict=True)
    ]
    # The weights at hand may have been pruned before, so they are cut by position.
    after = [replace(u, kept=own) for u, own in zip(before, positions, strict=True)]
    kept = slices_of(after)
    if total(after) > keep * whole:
        message = "pruning.keep is %g, but %.2f stays: each layer keeps a head and a few neurons"
        logger.warning(message, keep, total(after) / whole)
    numbers = [[u.kept[i] for i in own] for u, own in zip(before, positions, strict=True)]
    for kind, own in (("heads", positions[::2]), ("neurons", positions[1::2])):
        logger.info("%s kept, by layer: %s", kind, " ".join(str(len(units)) for units in own))

    fitted: dict[str, torch.Tensor] = {}
    with progress("refitting", len(before), show=context.distributed.is_main_process) as advance:
        for output in reconstruct(transformer, weights, before, kept, recorder.passes):
            fitted |= output
            advance(1)
    delta = sliced(without(model.shared.encoder, fitted), kept)
    delta |= compact_delta(fitted, sliced(encoder.pretrained, kept))
    return Shared(_with_units(model.shared.description, numbers), delta, model.shared.heads)


def _record(
    context: RunContext, model: Model, names: Sequence[str], transformer: CpuTransformer
) -> Recorder:
    """Pass a sample of the joint stage's examples forward and back. Nothing is trained."""
    recipe, count = context.recipe, context.recipe.pruning.examples
    stage = recipe.joint.model_copy(update={"steps": count, "batch": 1, "windows": 1})
    sampler, teacher = joint_data(context, model, names, stage, "pruning")
    recorder = Recorder(transformer, model.encoder.splitter, model.encoder.device)
    with progress("pruning", count, show=context.distributed.is_main_process) as advance:
        for position, example in enumerate(next(sampler.passes(LossHistory())).examples):
            loss, _ = batch_loss(model, recorder, recipe, "pruning", {position: example}, teacher)
            loss.backward()
            advance(1)
    return recorder


def _cost(units: Units, layout: Layout, window: int) -> int:
    """One unit's products for a subword. A head's softmax counts as much as its scores do."""
    of_matrices, is_head = (len(units.inputs) + 1) * layout["hidden_size"], len(units.inputs) > 1
    return units.width * (of_matrices + 3 * window * is_head)


def _with_units(description: ModelDescription, numbers: Sequence[list[int]]) -> ModelDescription:
    kept = tuple(map(KeptUnits.of, numbers[::2], numbers[1::2]))
    encoder = description.config.encoder.model_copy(update={"kept": kept})
    config = description.config.model_copy(update={"encoder": encoder})
    return description.model_copy(update={"config": config})
