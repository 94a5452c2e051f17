"""The optimisation loop of every stage: warm-up, early stopping, checkpoints, several processes."""

import logging
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import release_memory

from crac.errors import CracError
from crac.progress import progress
from crac.training.engine.checkpoint import TrainerState
from crac.training.engine.distributed import Distributed
from crac.training.engine.gradients import Gradients
from crac.training.engine.history import LossHistory
from crac.training.engine.job import Job, Pass
from crac.training.engine.optimizer import Optimizer
from crac.training.engine.tensorboard import TensorBoardWriter
from crac.training.engine.termination import DeferredTermination

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Step:
    of_pass: Pass
    first: int  # the index of its first example in the pass
    examples: Sequence[Any]
    position: int  # examples before it in the stage
    before: float  # the share of the stage that is done
    after: float


class Trainer:
    def __init__(
        self, job: Job, distributed: Distributed, folder: Path, *, checkpoint_seconds: float
    ) -> None:
        """Resumes from the job's checkpoint in the run folder, if there is one."""
        self._job, self._distributed, self._folder = job, distributed, folder
        self._checkpoint = folder / "checkpoints" / f"{job.name.replace('/', '-')}.safetensors"
        self._seconds_apart = checkpoint_seconds
        groups = [(parameters, rate) for parameters, rate in job.groups if parameters]
        optimizer = Optimizer(
            [(parameters.values(), rate) for parameters, rate in groups],
            muon=job.for_muon,
            weight_decay=job.stage.weight_decay,
        )
        named = {f"{i}.{k}": p for i, (group, _) in enumerate(groups) for k, p in group.items()}
        scaler = torch.amp.GradScaler(distributed.device.type, enabled=distributed.scales_loss)
        self._state = TrainerState(named, optimizer, scaler)
        self._gradients = Gradients(job.loss, self._state, distributed)
        self._termination = DeferredTermination()
        self._must_stop = False  # whether any process had got SIGTERM by the last step
        if self._checkpoint.is_file():
            self._state.restore(self._checkpoint)
            logger.info("%s: resuming after step %d", job.name, self._state.step)

    def run(self) -> LossHistory:
        """Train, and leave the model with the weights to keep."""
        job, state = self._job, self._state
        curves = self._folder / "tensorboard" / job.name
        is_main = self._distributed.is_main_process
        writer = TensorBoardWriter(curves, state.step + 1) if is_main else None
        steps = self._steps()
        taken = [next(steps) for _ in range(state.step)]
        if job.keeps_start and not state.scores:
            self._evaluate(writer)
        n_scores = job.keeps_start + sum(map(self._is_evaluated, taken))
        if taken and self._is_evaluated(taken[-1]) and len(state.scores) < n_scores:
            self._evaluate(writer)  # The checkpoint was saved just before this evaluation.
        with self._termination:
            self._take(steps, writer, done=taken[-1].after if taken else 0)
            if any(self._distributed.gather([self._termination.is_requested])):
                self._stop()
        if self._is_out_of_patience():
            logger.info("%s: stopped early, after step %d", job.name, state.step)
        for name, weight in state.best.items():
            state.parameters[name].data.copy_(weight)
        job.model.eval()
        release_memory()
        return state.history

    def _take(
        self, steps: Iterator[_Step], writer: TensorBoardWriter | None, *, done: float
    ) -> None:
        job, state, is_main = self._job, self._state, self._distributed.is_main_process
        total, saved = math.ceil(job.sampler.planned_length), time.monotonic()
        shown = round(done * total)
        with progress(job.name, total, done=shown, show=is_main) as advance:
            while not self._is_out_of_patience() and (step := next(steps, None)):
                if step.first == 0 and step.of_pass.log_message:
                    logger.debug("%s: %s", job.name, step.of_pass.log_message)
                loss = self._train(step)
                state.step += 1
                if writer:
                    writer.add(state.step, loss_per_word=loss, rate=self._rate(step))
                # An evaluation can outlast the time between SIGTERM and SIGKILL, so save before it.
                evaluates = self._is_evaluated(step)
                if self._must_stop:
                    self._stop()
                elif is_main and (evaluates or time.monotonic() - saved >= self._seconds_apart):
                    state.save(self._checkpoint)
                    saved = time.monotonic()
                if evaluates:
                    self._evaluate(writer)
                advance(round(step.after * total) - shown)
                shown = round(step.after * total)

    def _stop(self) -> None:
        """No process ends before the checkpoint is whole, or its launcher would kill the rest."""
        self._distributed.on_main(lambda: self._state.save(self._checkpoint))
        message = "%s: got SIGTERM, and saved step %d; the same command resumes the run"
        logger.info(message, self._job.name, self._state.step)
        self._termination.deliver()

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
        for module in self._job.with_dropout:
            module.train()
        outcome = self._gradients.compute(
            step.examples, step.position, lambda: self._termination.is_requested
        )
        results, norm, self._must_stop = outcome.stats, outcome.norm, outcome.must_stop
        optimizer, scaler = self._state.optimizer, self._state.scaler
        pairs = zip(step.examples, results, strict=True)
        faulty = [example for example, stats in pairs if not math.isfinite(stats.loss)]
        if faulty or not (scaler.is_enabled() or math.isfinite(norm)):
            raise CracError(
                f"{self._job.name}: the {'loss' if faulty else 'gradient'} is not finite at step "
                f"{self._state.step + 1}, on {', '.join(map(str, faulty or step.examples))}; "
                "try lower rates"
            )
        if math.isfinite(norm):  # Otherwise fp16 overflowed, and the scaler lowers its scale.
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * self._rate(step)
            optimizer.step()
        scaler.update()
        optimizer.zero_grad()
        epoch, documents = step.of_pass.epoch, step.of_pass.documents[step.first :]
        for document, stats in zip(documents, results, strict=False):
            if epoch is not None and document is not None:
                self._state.history.record(epoch, document, stats)
        return sum(stats.loss for stats in results) / sum(stats.words for stats in results)

    def _is_evaluated(self, step: _Step) -> bool:
        """Whether an evaluation follows it."""
        before, after = (
            int(share * self._job.stage.evaluations + 1e-9) for share in (step.before, step.after)
        )
        return self._job.evaluate is not None and after > before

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
