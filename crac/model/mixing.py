"""A specialisation for a treebank with little or no data, from those of others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from crac.errors import CracError
from crac.model.delta import apply_delta, combine, compact_delta, scaled
from crac.model.storage import Shared, Specialisation

BY_TREEBANK = ("words.treebanks.weight", "words.scales")
"""The heads' weights that have a row for each treebank, after the neutral one."""


def borrow(shared: Shared, source: Specialisation, treebank: str | None) -> Specialisation:
    """What serves `treebank`, for use under a name that has only the neutral row."""
    description, heads = shared.description, _heads(shared, source)
    if description.config.heads.treebank_embedding:
        for key in heads.keys() & BY_TREEBANK:
            heads[key][0] = heads[key][description.vocabulary.treebank_row(treebank)]
    changed = compact_delta({key: heads[key] for key in heads.keys() & BY_TREEBANK}, shared.heads)
    kept = {key: part for key, part in source.heads.items() if not key.startswith(BY_TREEBANK)}
    return replace(source, heads=kept | changed, zeros=False, language=None, generation=0)


def interpolate(
    shared: Shared, start: Specialisation, tuned: Specialisation, share: float, rank: int | None
) -> Specialisation:
    """This share of the way from `start` to `tuned` (Wortsman et al. 2022).

    `rank` is that at which the heads' changes are stored.
    """
    if share == 1:
        return tuned
    # Without its second matrix, a new adapter is the identity that it began as.
    first = {k: w * ("adapter_up" not in k) for k, w in tuned.adapter.items()} | start.adapter
    before, after = _heads(shared, start), _heads(shared, tuned)
    heads = {key: weight.lerp(after[key], share) for key, weight in before.items()}
    return replace(
        tuned,
        adapter={
            k: first[k].float().lerp(w.float(), share).half() for k, w in tuned.adapter.items()
        },
        heads=compact_delta(heads, shared.heads, rank),
        encoder=combine(scaled(start.encoder, 1 - share), scaled(tuned.encoder, share)),
    )


def can_average(sources: Sequence[Specialisation]) -> bool:
    layout, *others = {source.layout for source in sources}
    is_plain = layout is not None and layout.fused == 1 and not any(s.encoder for s in sources)
    return is_plain and not others


def average(
    shared: Shared, sources: Sequence[Specialisation], weights: Sequence[float]
) -> Specialisation:
    """The weighted mean of the adapters' and of the heads' weights. It needs no training."""
    if not can_average(sources):
        raise CracError("only plain adapters of one shape, on the shared encoder, can be mixed")
    shares = torch.tensor(weights) / sum(weights)

    def mean(states: Sequence[Mapping[str, Tensor]]) -> dict[str, Tensor]:
        return {
            key: torch.stack([state[key].float() for state in states], dim=-1) @ shares
            for key in states[0]
        }

    heads = [_heads(shared, source) for source in sources]
    return Specialisation(
        layout=sources[0].layout,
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


def _heads(shared: Shared, source: Specialisation) -> dict[str, Tensor]:
    return {key: apply_delta(w.float(), key, source.heads) for key, w in shared.heads.items()}
