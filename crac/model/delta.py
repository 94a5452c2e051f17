"""Weights kept as a difference from weights that are already there.

A parameter's difference is the sum of whichever of these the file has:

    NAME                        the difference itself
    NAME:up @ NAME:down         low-rank factors, as from LoRA
    NAME:steps * NAME:scale     8-bit steps with a scale for each row
"""

from collections.abc import Container, Mapping

import torch
from torch import Tensor

WeightDelta = dict[str, Tensor]

_SMALLEST_QUANTISED = 4096


def names_in(delta: WeightDelta) -> list[str]:
    return sorted({key.partition(":")[0] for key in delta})


def without(delta: WeightDelta, names: Container[str]) -> WeightDelta:
    return {key: part for key, part in delta.items() if key.partition(":")[0] not in names}


def apply_delta(weight: Tensor, name: str, delta: WeightDelta) -> Tensor:
    """The weight with its difference added, in the weight's own type and place."""

    def part(suffix: str) -> Tensor:
        return delta[name + suffix].to(weight.device, torch.float32)

    result = weight.detach().to(torch.float32, copy=True)
    if name in delta:
        result += part("")
    if name + ":up" in delta:
        result.addmm_(part(":up"), part(":down"))
    if name + ":steps" in delta:
        result += part(":steps") * part(":scale")
    return result.to(weight.dtype)


def combine(first: WeightDelta, second: WeightDelta) -> WeightDelta:
    """The sum of two differences of which at most one is quantised."""
    total = dict(first)
    for key, tensor in second.items():
        if key not in total:
            total[key] = tensor
        elif key.endswith((":up", ":down")):
            total[key] = torch.cat([total[key], tensor], dim=1 if key.endswith(":up") else 0)
        else:
            total[key] = total[key] + tensor
    return total


def scaled(delta: WeightDelta, share: float) -> WeightDelta:
    return {
        k: part if k.endswith((":down", ":steps")) else share * part for k, part in delta.items()
    }


def sliced(delta: WeightDelta, kept: Mapping[str, tuple[int, Tensor]]) -> WeightDelta:
    """For weights of which only these indices stay, each of one dimension."""
    result = dict(delta)
    for name, (dim, indices) in kept.items():
        for suffix in ("", ":steps", *((":down",) if dim else (":up", ":scale"))):
            if name + suffix in delta:
                result[name + suffix] = delta[name + suffix].index_select(dim, indices)
    return result


def truncate(delta: WeightDelta, rank: int | None) -> WeightDelta:
    """With each pair of factors replaced by the nearest pair of at most this rank."""
    result = dict(delta)
    for name in names_in(delta):
        up, down = delta.get(name + ":up"), delta.get(name + ":down")
        if rank and up is not None and down is not None and len(down) > rank:
            (left, of_up), (right, of_down) = map(torch.linalg.qr, (up.float(), down.float().T))
            u, strengths, v = torch.linalg.svd(of_up @ of_down.T, full_matrices=False)
            scale = strengths[:rank].sqrt()
            result[name + ":up"] = (left @ u[:, :rank] * scale).half()
            result[name + ":down"] = (scale[:, None] * v[:rank] @ right.T).half()
    return result


def merge_factors(delta: WeightDelta) -> WeightDelta:
    """With each pair of factors turned into 8-bit steps, where that takes less room."""
    result = dict(delta)
    for name in names_in(delta):
        if (up := delta.get(name + ":up")) is None:
            continue
        down = delta[name + ":down"]
        nothing = torch.zeros(len(up), down.shape[1])
        if name + ":steps" in delta or up.nbytes + down.nbytes > nothing.numel():
            result = without(result, {name})
            result |= compact_delta({name: apply_delta(nothing, name, delta)}, {name: nothing})
    return result


def compact_delta(
    new: Mapping[str, Tensor], old: Mapping[str, Tensor], rank: int | None = None
) -> WeightDelta:
    """`new - old` at a byte per weight of the large matrices, within 0.4% of a row's largest.

    With a `rank`, a matrix becomes the nearest one of that rank, if that takes less room.
    """
    delta = {}
    for name, tensor in new.items():
        change = tensor.detach().cpu() - old[name].cpu()
        if not change.any():
            continue
        if change.ndim == 2 and rank and 2 * rank * sum(change.shape) < change.numel():
            left, strengths, right = torch.linalg.svd(change.float(), full_matrices=False)
            delta[name + ":up"] = (left[:, :rank] * strengths[:rank]).half()
            delta[name + ":down"] = right[:rank].half()
        elif change.ndim == 2 and change.numel() >= _SMALLEST_QUANTISED:
            scale = change.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / 127
            delta[name + ":steps"] = (change / scale).round().to(torch.int8)
            delta[name + ":scale"] = scale
        else:
            delta[name] = change
    return delta
