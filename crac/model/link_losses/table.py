"""The link losses by the names that `model.heads.link_loss` takes."""

from crac.model.link_losses.base import LinkLoss
from crac.model.link_losses.binary import BinaryLoss
from crac.model.link_losses.softmax import SoftmaxLoss

LINK_LOSSES: dict[str, LinkLoss] = {
    "softmax": SoftmaxLoss(),
    "binary": BinaryLoss(),
}
