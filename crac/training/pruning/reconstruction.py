"""New output matrices, with which a pruned encoder's hidden states come nearest the whole one's."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from crac.model.encoder.cpu_layers import CpuTransformer, Weights
from crac.model.encoder.pruned import Slices, Units
from crac.model.features.columns import Ints
from crac.model.kernels import fast_linear, pad_rows
from crac.training.pruning.curvature import Moments, damped


def reconstruct(
    transformer: CpuTransformer,
    weights: Weights,
    sublayers: Sequence[Units],
    kept: Slices,
    passes: Sequence[list[Ints]],
) -> Iterator[dict[str, Tensor]]:
    """Each sublayer's output weight and bias, by ridge regression on the windows of `passes`.

    A sublayer is fitted to what the pruned ones below it give, and so also corrects their errors.
    """
    lengths = [list(map(len, windows)) for windows in passes]
    whole = [pad_rows(transformer.embed(windows)) for windows in passes]
    pruned = list(whole)
    for sublayer, units in zip(transformer.sublayers, sublayers, strict=True):
        of_weight, of_bias = f"{units.output}.weight", f"{units.output}.bias"
        columns = kept[of_weight][1]
        weight, inputs = weights[of_weight][:, columns], []
        of_inputs, with_targets = Moments(), Moments()
        for i, own in enumerate(lengths):
            total = whole[i] + sublayer.output(sublayer.activations(whole[i], own))
            whole[i] = sublayer.norm(total)
            inputs.append(sublayer.activations(pruned[i], own)[:, columns])
            real = slice(sum(own))
            of_inputs.add(inputs[i][real])
            with_targets.add(inputs[i][real], (total - pruned[i])[real])
        covariance = of_inputs.covariance()
        unexplained = with_targets.covariance().double() - covariance.double() @ weight.T.double()
        weight = weight + torch.linalg.solve(damped(covariance), unexplained).T.float()
        mean_input, mean_target = with_targets.means()
        bias = mean_target - weight @ mean_input
        for i, rows in enumerate(inputs):
            pruned[i] = sublayer.norm(pruned[i] + fast_linear(rows.float(), weight, bias))
        yield {of_weight: weight, of_bias: bias}
