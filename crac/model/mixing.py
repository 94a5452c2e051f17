"""A specialisation for a treebank with little or no data, from those of others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from crac.errors import CracError
from crac.model.delta import apply_delta, compact_delta
from crac.model.storage import Shared, Specialisation


def average(
    shared: Shared, sources: Sequence[Specialisation], weights: Sequence[float]
) -> Specialisation:
    """The weighted mean of the adapters' and of the heads' weights. It needs no training."""
    layouts = {source.layout for source in sources}
    layout = layouts.pop()
    if layouts or layout is None or layout.fused > 1 or any(source.encoder for source in sources):
        raise CracError("only plain adapters of one shape, on the shared encoder, can be mixed")
    shares = torch.tensor(weights) / sum(weights)

    def mean(states: Sequence[Mapping[str, Tensor]]) -> dict[str, Tensor]:
        return {
            key: torch.stack([state[key].float() for state in states], dim=-1) @ shares
            for key in states[0]
        }

    heads = [
        {
            key: apply_delta(weight.float(), key, source.heads)
            for key, weight in shared.heads.items()
        }
        for source in sources
    ]
    return Specialisation(
        layout=layout,
        adapter={key: w.half() for key, w in mean([s.adapter for s in sources]).items()},
        heads=compact_delta(mean(heads), shared.heads),
    )


def fuse(
    shared: Shared, sources: Sequence[Specialisation], weights: Sequence[float]
) -> Specialisation:
    """All the adapters under a new AdapterFusion layer, which `adapt` then trains; mean heads."""
    mean = average(shared, sources, weights)
    if mean.layout is None or len(sources) == 1:
        return mean
    return replace(
        mean,
        layout=mean.layout.model_copy(update={"fused": len(sources)}),
        adapter={
            f"{member}/{key}": weight
            for member, source in enumerate(sources)
            for key, weight in source.adapter.items()
        },
    )
