"""How the loss grows when an output matrix changes, by K-FAC (Martens and Grosse 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from crac.model.encoder.cpu_layers import CpuTransformer
from crac.model.encoder.pooling import pool_segments
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment
from crac.model.kernels import fast_linear, pad_rows

_DAMPING = 0.01


class Moments:
    """Running sums for the covariance of one kind of rows with another, or with itself.

    They are taken about the first rows' means, or a nearly constant column's would be all rounding.
    """

    def __init__(self) -> None:
        self._count, self._sums = 0, [torch.zeros(())] * 3
        self._origins: list[Tensor] = []

    @torch.no_grad()
    def add(self, rows: Tensor, others: Tensor | None = None) -> None:
        kinds = [own.float() for own in (rows, others) if own is not None]
        self._origins = self._origins or [own.mean(dim=0) for own in kinds]
        centred = [pad_rows(own - origin) for own, origin in zip(kinds, self._origins, strict=True)]
        left, right = centred[0], centred[-1]
        new = left.sum(dim=0), right.sum(dim=0), fast_linear(left.T, right.T)
        self._sums = [part.add_(total) for part, total in zip(new, self._sums, strict=True)]
        self._count += len(rows)

    def means(self) -> list[Tensor]:
        """One for each kind of rows."""
        return [own + self._sums[side] / self._count for side, own in enumerate(self._origins)]

    def covariance(self) -> Tensor:
        left, right, products = (total / self._count for total in self._sums)
        return products - torch.outer(left, right)


def damped(covariance: Tensor) -> Tensor:
    """In fp64, and invertible even where a neuron never fired."""
    variances = covariance.diagonal().clamp_min(0)
    return covariance.double() + torch.diag(_DAMPING * (variances + 0.1 * variances.mean()) + 1e-12)


@dataclass
class Curvature:
    activations: Moments = field(default_factory=Moments)
    gradients: Moments = field(default_factory=Moments)
    """Of the loss, by the sublayer's output."""


class Recorder:
    """Encodes as `Encodings` does, and takes each sublayer's moments in both passes."""

    def __init__(
        self, transformer: CpuTransformer, splitter: Splitter, device: torch.device
    ) -> None:
        self._transformer, self._splitter, self._device = transformer, splitter, device
        self.curvatures = [Curvature() for _ in transformer.sublayers]
        self.passes: list[list[Ints]] = []
        """The framed windows of each pass so far."""

    def __call__(self, segments: Sequence[Segment]) -> list[Tensor]:
        windows = [self._splitter.frame(w) for segment in segments for w in segment.windows]
        self.passes.append(windows)
        lengths = list(map(len, windows))
        hidden = pad_rows(self._transformer.embed(windows)).requires_grad_()
        real = slice(sum(lengths))
        for sublayer, curvature in zip(self._transformer.sublayers, self.curvatures, strict=True):
            activations = sublayer.activations(hidden, lengths)
            curvature.activations.add(activations[real])
            total = hidden + sublayer.output(activations)
            total.register_hook(lambda rows, own=curvature.gradients: own.add(rows[real]))
            hidden = sublayer.norm(total)
        parts = hidden[real].to(self._device).split(lengths)
        return pool_segments(segments, map(self._splitter.unframe, parts))

    together = __call__
