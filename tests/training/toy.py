"""A job for the trainer that takes milliseconds: fitting a line to twelve batches of points."""

import json
import signal
from contextlib import contextmanager
from types import SimpleNamespace

import torch

from crac.model.tensor_files import read_tensors
from crac.training.engine.distributed import Distributed
from crac.training.engine.job import Job, Pass
from crac.training.engine.settings import TrainerSettings
from crac.training.engine.trainer import Trainer

BATCH = 4
STEPS = 12


class Toy:
    """It evaluates at the start and after every fourth step. Override the hooks to disturb it."""

    def __init__(self, folder, distributed=None):
        self.folder, self.distributed = folder, distributed or Distributed("fp32", "cpu")
        self.sizes, self.steps = [], []

    def in_step(self, step, loss, size):
        return loss

    def in_evaluation(self, step):
        pass

    def run(self):
        """Return all that a run leaves: the kept weights, the scores and the losses."""
        torch.manual_seed(0)
        device = self.distributed.device
        model, points = torch.nn.Linear(3, 1).to(device), torch.randn(BATCH * STEPS, 3).to(device)

        def loss(examples):
            own = points[list(examples.values())]
            losses = (model(own)[:, 0] - own.sum(dim=1)).square()
            stats = torch.stack([losses, *[torch.ones_like(losses)] * 3], dim=1)
            step = min(examples) // BATCH + 1
            self.steps.append(step)
            self.sizes.append(len(examples))
            return self.in_step(step, losses.sum(), len(examples)), stats

        def evaluate():
            step = self.trainer._state.step
            self.in_evaluation(step)
            return {0: 1.0, 4: 2.0, 8: 4.0, 12: 3.0}[step]

        numbers = range(len(points))
        only = Pass(numbers, len(numbers), epoch=1, documents=numbers)
        job = Job(
            name="toy",
            model=model,
            stage=TrainerSettings(batch=BATCH, weight_decay=0, warmup=0, evaluations=3, patience=9),
            groups=[(dict(model.named_parameters()), 0.1)],
            with_dropout=[],
            loss=loss,
            sampler=SimpleNamespace(planned_length=len(numbers), passes=lambda _: iter([only])),
            evaluate=evaluate,
            keeps_start=True,
        )
        self.trainer = Trainer(job, self.distributed, self.folder, checkpoint_seconds=1e9)
        losses = [row[2] for row in self.trainer.run().rows()]
        return [*model.weight[0].tolist(), *self.trainer._state.scores, *losses]

    def saved(self):
        """The checkpoint's step, scores and so on."""
        tensors = read_tensors(self.folder / "checkpoints/toy.safetensors")
        return json.loads(tensors["values"].numpy().tobytes())


class Terminated(Toy):
    def __init__(self, *arguments, at):
        super().__init__(*arguments)
        self._at = at

    def in_step(self, step, loss, size):
        if step == self._at:
            signal.raise_signal(signal.SIGTERM)
            signal.raise_signal(signal.SIGTERM)  # Slurm sends one, and torchrun another.
        return loss


def unwind(*_):
    raise SystemExit(143)


@contextmanager
def on_sigterm(handler):
    earlier = signal.signal(signal.SIGTERM, handler)
    try:
        yield
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, earlier)
