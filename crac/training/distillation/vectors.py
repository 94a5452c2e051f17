"""Regressing the teacher's word vectors from the student's (the hints of Romero et al. 2015).

A word's probabilities carry a few bits, and its vector far more. Only the directions that the
teacher's heads read are targets, so a small student spends nothing on the rest.
"""

import torch
from torch import Tensor, nn

from crac.model.hardware import to_device
from crac.model.heads.batch import Batch
from crac.model.heads.heads import Heads
from crac.model.kernels import fast_linear

_N_DIRECTIONS = 256  # in the large model, they hold 97% of the variance that the heads read
_RIDGE = 0.03
_TINY = 1e-6


class VectorLoss(nn.Module):
    """`weight` and `bias` train, and map the student's vectors to the targets.

    Its constants are parameters too, so that checkpoints hold them and all processes get the first
    one's. Computed anew, a direction could have the other sign.
    """

    @torch.no_grad()
    def __init__(
        self, student: Tensor, teacher: Tensor, teacher_heads: Heads, scale: float = 1.0
    ) -> None:
        """Both have the vectors of the same words. The map starts as their ridge regression."""
        super().__init__()
        self._scale = scale
        device, student, teacher = student.device, student.cpu(), teacher.cpu()
        centre, spread = student.mean(dim=0), student.std(dim=0, correction=0).clamp_min(_TINY)
        teacher_centre = teacher.mean(dim=0)
        inputs, centred = (student - centre) / spread, teacher - teacher_centre
        directions = _directions(centred, _input_weights(teacher_heads).cpu())
        gram = inputs.T @ inputs + _RIDGE * len(inputs) * torch.eye(inputs.shape[1])
        weight = torch.linalg.solve(gram, inputs.T @ (centred @ directions.T)).T.contiguous()
        self.weight = nn.Parameter(weight.to(device))
        self.bias = nn.Parameter(self.weight.new_zeros(len(weight)))
        self.centre, self.spread, self.directions, self.teacher_centre = (
            nn.Parameter(constant.to(device), requires_grad=False)
            for constant in (centre, spread, directions, teacher_centre)
        )

    def forward(self, student: Batch, teacher: Batch) -> Tensor:
        """[batch]: the squared error, where a word's mean vector would have `scale` on average."""
        found = fast_linear((student.encoded - self.centre) / self.spread, self.weight, self.bias)
        targets = fast_linear(teacher.encoded - self.teacher_centre, self.directions)
        errors = (found - targets).square().mean(dim=2)
        return self._scale * (errors * to_device(student.mask, errors.device)).sum(dim=1)


def _input_weights(heads: Heads) -> Tensor:
    """[_, encoder_width]: the rows of the matrices that read a word's vector, and nothing else."""
    words, layers = heads.words, (m for m in heads.modules() if isinstance(m, nn.Linear))
    weights = torch.cat([layer.weight for layer in layers if layer.in_features == words.width])
    return weights[:, : len(words.spread)] / words.spread


def _directions(centred: Tensor, weights: Tensor) -> Tensor:
    """The principal components of what the weights make of the vectors, half whitened."""
    read = centred @ weights.T
    variances, components = torch.linalg.eigh(read.T @ read / len(read))
    kept = slice(-min(_N_DIRECTIONS, centred.shape[1]), None)
    scales = variances[kept].clamp_min(_TINY * variances[-1] + _TINY) ** -0.25
    directions = (components[:, kept] * scales).T @ weights
    return directions / (centred @ directions.T).square().mean().sqrt().clamp_min(_TINY)
