"""The optimisation loop of every stage: warm-up, early stopping, checkpoints, several processes."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from crac.errors import CracError
from crac.model.hardware import to_host
from crac.progress import progress
from crac.training.engine.checkpoint import TrainerState
from crac.training.engine.distributed import Distributed
from crac.training.engine.history import ExampleStats, LossHistory
from crac.training.engine.job import Job, Pass
from crac.training.engine.optimizer import Optimizer
from crac.training.engine.tensorboard import TensorBoardWriter

logger = logging.getLogger(__name__)

_MAX_GRADIENT_NORM = 1.0


@dataclass(frozen=True)
class _Step:
    of_pass: Pass
    first: int  # the index of its first example in the pass
    examples: Sequence[Any]
    position: int  # examples before it in the stage
    before: float  # the share of the stage that is done
    after: float


class _Objective(nn.Module):
    """Holds only what trains, so that DDP never copies the frozen encoder."""

    def __init__(self, loss: Callable, parameters: list[nn.Parameter]) -> None:
        super().__init__()
        self.trained = nn.ParameterList(parameters)
        self._loss = loss

    def forward(self, examples: dict[int, Any]) -> tuple[Tensor, Tensor]:
        return self._loss(examples)


class Trainer:
    def __init__(
        self, job: Job, distributed: Distributed, folder: Path, *, checkpoint_seconds: float
    ) -> None:
        """Resumes from the job's checkpoint in the run folder, if there is one."""
        self._job, self._distributed, self._folder = job, distributed, folder
        self._checkpoint = folder / "checkpoints" / f"{job.name.replace('/', '-')}.safetensors"
        self._checkpoint_seconds = checkpoint_seconds
        groups = [(parameters, rate) for parameters, rate in job.groups if parameters]
        optimizer = Optimizer(
            [(parameters.values(), rate) for parameters, rate in groups],
            muon=job.for_muon,
            weight_decay=job.stage.weight_decay,
        )
        named = {f"{i}.{k}": p for i, (group, _) in enumerate(groups) for k, p in group.items()}
        self._state = TrainerState(named, optimizer, distributed.accelerator.scaler)
        objective = _Objective(job.loss, list(named.values()))
        self._objective, self._optimizer = distributed.accelerator.prepare(objective, optimizer)
        if self._checkpoint.is_file():
            self._state.restore(self._checkpoint)
            logger.info("%s: resuming after step %d", job.name, self._state.step)

    def run(self) -> LossHistory:
        """Train, and leave the model with the weights to keep."""
        job, state, is_main = self._job, self._state, self._distributed.is_main_process
        curves = self._folder / "tensorboard" / job.name
        writer = TensorBoardWriter(curves, state.step + 1) if is_main else None
        if job.keeps_start and not state.scores:
            self._evaluate(writer)
        total, saved = math.ceil(job.sampler.planned_length), time.monotonic()
        steps = self._steps()
        done = max([next(steps).after for _ in range(state.step)], default=0)
        shown = round(done * total)
        with progress(job.name, total, done=shown, show=is_main) as advance:
            while not self._is_out_of_patience() and (step := next(steps, None)):
                if step.first == 0 and step.of_pass.log_message:
                    logger.debug("%s: %s", job.name, step.of_pass.log_message)
                loss = self._train(step)
                state.step += 1
                if writer:
                    writer.add(state.step, loss_per_word=loss, rate=self._rate(step))
                due = [int(at * job.stage.evaluations + 1e-9) for at in (step.before, step.after)]
                if due[1] > due[0]:
                    self._evaluate(writer)
                if is_main and time.monotonic() - saved >= self._checkpoint_seconds:
                    state.save(self._checkpoint)
                    saved = time.monotonic()
                advance(round(step.after * total) - shown)
                shown = round(step.after * total)
        if self._is_out_of_patience():
            logger.info("%s: stopped early, after step %d", job.name, state.step)
        for name, weight in state.best.items():
            state.parameters[name].data.copy_(weight)
        job.model.eval()
        self._distributed.accelerator.free_memory()
        return state.history

    def _steps(self) -> Iterator[_Step]:
        """The batch is rounded up to a multiple of the processes; the examples stay the same."""
        sampler, size = self._job.sampler, self._distributed.size
        batch = math.ceil(self._job.stage.batch / size) * size
        position, done = 0, 0.0
        for current in sampler.passes(self._state.history):
            length = current.planned_length
            for first in range(0, len(current.examples), batch):
                examples = current.examples[first : first + batch]
                before, after = (
                    (done + length * edge / len(current.examples)) / sampler.planned_length
                    for edge in (first, first + len(examples))
                )
                yield _Step(current, first, examples, position, before, after)
                position += len(examples)
            done += length

    def _rate(self, step: _Step) -> float:
        """The share of the peak learning rate."""
        warmup, middle = self._job.stage.warmup, (step.before + step.after) / 2
        return middle / warmup if middle < warmup else (1 - middle) / (1 - warmup)

    def _train(self, step: _Step) -> float:
        """Take one step, and return its loss per word."""
        results, norm = self._compute_gradients(step)
        scaler = self._distributed.accelerator.scaler
        pairs = zip(step.examples, results, strict=True)
        faulty = [example for example, stats in pairs if not math.isfinite(stats.loss)]
        if faulty or not (scaler or math.isfinite(norm)):
            raise CracError(
                f"{self._job.name}: the {'loss' if faulty else 'gradient'} is not finite at step "
                f"{self._state.step + 1}, on {', '.join(map(str, faulty or step.examples))}; "
                "try lower rates"
            )
        if math.isfinite(norm):
            for group in self._optimizer.param_groups:
                group["lr"] = group["peak"] * self._rate(step)
            self._optimizer.step()
        else:
            scaler.update()  # fp16 overflowed: skip the step, and lower the loss scale
        self._optimizer.zero_grad()
        epoch, documents = step.of_pass.epoch, step.of_pass.documents[step.first :]
        for document, stats in zip(documents, results, strict=False):
            if epoch is not None and document is not None:
                self._state.history.record(epoch, document, stats)
        return sum(stats.loss for stats in results) / sum(stats.words for stats in results)

    def _compute_gradients(self, step: _Step) -> tuple[list[ExampleStats], float]:
        """Every process's stats and the gradient's norm, which take one synchronisation."""
        accelerator, size = self._distributed.accelerator, self._distributed.size
        for module in self._job.with_dropout:
            module.train()
        rank, n_examples = self._distributed.rank, len(step.examples)
        mine = range(rank, n_examples, size)
        # A process left without an example must still join the exchange of gradients.
        loss, own = self._objective({step.position + i: step.examples[i] for i in mine or [0]})
        accelerator.backward(loss * (size / n_examples if mine else 0))
        stats = own.new_zeros(n_examples, own.shape[1])
        stats[rank::size] = own[: len(mine)].detach()
        parameters = list(self._state.parameters.values())
        norm = accelerator.clip_grad_norm_(parameters, _MAX_GRADIENT_NORM)
        values = to_host(torch.cat([accelerator.reduce(stats, "sum").flatten(), norm.view(1)]))
        rows = values[:-1].reshape(stats.shape).tolist()
        results = [ExampleStats(loss, int(words), h, int(n)) for loss, words, h, n in rows]
        return results, float(values[-1])

    def _evaluate(self, writer: TensorBoardWriter | None) -> None:
        job, state = self._job, self._state
        if job.evaluate is None or not job.stage.evaluations:
            return
        job.model.eval()
        score = job.evaluate()
        logger.info("%s: dev %s F1 %.2f at step %d", job.name, job.metric, score, state.step)
        if writer:
            writer.add(state.step, **{f"dev_{job.metric.lower()}": score})
        if score >= max(state.scores, default=0):
            state.best = {name: p.detach().cpu().clone() for name, p in state.parameters.items()}
        state.scores.append(score)

    def _is_out_of_patience(self) -> bool:
        scores, patience = self._state.scores, self._job.stage.patience
        return len(scores) > patience and max(scores[-patience:]) < max(scores)
