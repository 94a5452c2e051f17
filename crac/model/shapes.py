"""Whether stored tensors have the keys and shapes of the weights that they are meant for."""

from collections.abc import Mapping
from pathlib import Path

from torch import Tensor

from crac.errors import InputError

Shapes = Mapping[str, tuple[int, ...]]

_PARTNERS = {"up": "down", "down": "up", "steps": "scale", "scale": "steps"}


def shapes_of(tensors: Mapping[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}


def check_state(file: Path, found: Shapes, expected: Shapes) -> None:
    """The file must have exactly these weights."""
    for name, shape in found.items():
        _check(file, name, shape, expected.get(name))
    if missing := [name for name in expected if name not in found]:
        more = f" and {len(missing) - 1} more" * (len(missing) > 1)
        raise _misfit(file, f"it lacks {missing[0]}{more}")


def check_delta(file: Path, delta: Mapping[str, Tensor], weights: Shapes) -> None:
    """The file may change any of these weights, in the forms that `apply_delta` reads."""
    for key, tensor in delta.items():
        name, _, part = key.partition(":")
        shape = weights.get(name)
        if shape is not None and part:
            if len(shape) != 2 or part not in _PARTNERS:
                shape = None
            elif (partner := f"{name}:{_PARTNERS[part]}") not in delta:
                raise _misfit(file, f"it lacks {partner}")
            elif part == "up":
                shape = (shape[0], *delta[partner].shape[:1])
            elif part == "down":
                shape = (*tensor.shape[:1], shape[1])
            elif part == "scale":
                shape = (shape[0], 1)
        _check(file, key, tuple(tensor.shape), shape)


def _check(file: Path, name: str, found: tuple[int, ...], expected: tuple[int, ...] | None) -> None:
    if expected is None:
        raise _misfit(file, f"{name} has no place in it")
    if found != expected:
        raise _misfit(file, f"{name} is {list(found)}, and must be {list(expected)}")


def _misfit(file: Path, cause: str) -> InputError:
    return InputError(file, None, f"its weights do not fit the model: {cause}")
