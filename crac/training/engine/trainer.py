"""The optimisation loop of every stage: warm-up, early stopping, checkpoints, several processes."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor, nn

from crac.errors import CracError
from crac.progress import progress
from crac.training.data.examples import Example
from crac.training.data.samplers import Round, Sampler
from crac.training.engine.checkpoint import State
from crac.training.engine.distributed import Distributed
from crac.training.engine.history import ExampleStats, LossHistory
from crac.training.engine.optimizer import Optimizer
from crac.training.engine.tensorboard import TensorBoardWriter
from crac.training.recipe import Recipe, Stage

logger = logging.getLogger(__name__)

Loss = Callable[[Mapping[int, Example]], tuple[Tensor, list[ExampleStats]]]
"""Of examples, each under its position in the stage: the sum, and an outcome for each."""


@dataclass(frozen=True)
class Job:
    """One stage, for one treebank or for all."""

    name: str
    model: nn.Module
    stage: Stage
    groups: Sequence[tuple[dict[str, nn.Parameter], float]]
    """The parameters that train, with their peak learning rates."""
    with_dropout: Sequence[nn.Module]
    loss: Loss
    schedule: Sampler
    evaluate: Callable[[], float] | None
    keeps_start: bool = False
    """Whether the weights that it starts from may win early stopping."""
    metric: str = "CoNLL"
    for_muon: Sequence[nn.Parameter] = ()


@dataclass(frozen=True)
class _Step:
    round: Round
    first: int  # the place of its first example in the round
    examples: Sequence[Example]
    position: int  # examples before it in the stage
    before: float  # the share of the stage that is done
    after: float


class _Objective(nn.Module):
    """Holds only what trains, so that DDP never copies the frozen encoder."""

    def __init__(self, loss: Loss, parameters: list[nn.Parameter]) -> None:
        super().__init__()
        self.trained = nn.ParameterList(parameters)
        self._loss = loss

    def forward(self, examples: dict[int, Example]) -> tuple[Tensor, list[ExampleStats]]:
        return self._loss(examples)


class Trainer:
    def __init__(self, job: Job, recipe: Recipe, distributed: Distributed, folder: Path) -> None:
        """Takes up the job's checkpoint in the run folder, if there is one."""
        self._job, self._recipe, self._distributed, self._folder = job, recipe, distributed, folder
        self.checkpoint = folder / "checkpoints" / f"{job.name.replace('/', '-')}.safetensors"
        groups = [(parameters, rate) for parameters, rate in job.groups if parameters]
        optimizer = Optimizer(
            [(parameters.values(), rate) for parameters, rate in groups],
            muon=job.for_muon,
            weight_decay=job.stage.weight_decay,
        )
        named = {f"{i}.{k}": p for i, (group, _) in enumerate(groups) for k, p in group.items()}
        self._state = State(named, optimizer, distributed.accelerator.scaler)
        objective = _Objective(job.loss, list(named.values()))
        self._objective, self._optimizer = distributed.accelerator.prepare(objective, optimizer)
        if self.checkpoint.is_file():
            self._state.restore(self.checkpoint)
            logger.info("%s: resuming after step %d", job.name, self._state.step)

    def run(self) -> LossHistory:
        """Train, and leave the model with the weights to keep."""
        job, state, is_main_process = self._job, self._state, self._distributed.is_main_process
        curves = (
            TensorBoardWriter(self._folder / "tensorboard" / job.name, state.step + 1)
            if is_main_process
            else None
        )
        if job.keeps_start and not state.scores:
            self._evaluate(curves)
        total, saved = math.ceil(job.schedule.extent), time.monotonic()
        steps = self._steps()
        done = max([next(steps).after for _ in range(state.step)], default=0)
        shown = round(done * total)
        with progress(job.name, total, done=shown, show=is_main_process) as advance:
            while not self._is_out_of_patience() and (step := next(steps, None)):
                if step.first == 0 and step.round.announcement:
                    logger.debug("%s: %s", job.name, step.round.announcement)
                loss = self._train(step)
                state.step += 1
                if curves:
                    curves.add(state.step, loss_per_word=loss, rate=self._rate(step))
                marks = [int(at * job.stage.evaluations + 1e-9) for at in (step.before, step.after)]
                if marks[1] > marks[0]:
                    self._evaluate(curves)
                if is_main_process and time.monotonic() - saved >= self._recipe.checkpoint_seconds:
                    state.save(self.checkpoint)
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
        """The batch grows to give each process as many examples; the stage sees the same ones."""
        schedule, size = self._job.schedule, self._distributed.size
        batch = math.ceil(self._job.stage.batch / size) * size
        position, done = 0, 0.0
        for current in schedule.rounds(self._state.history):
            for first in range(0, len(current.examples), batch):
                examples = current.examples[first : first + batch]
                before, after = (
                    (done + current.extent * edge / len(current.examples)) / schedule.extent
                    for edge in (first, first + len(examples))
                )
                yield _Step(current, first, examples, position, before, after)
                position += len(examples)
            done += current.extent

    def _rate(self, step: _Step) -> float:
        warmup, middle = self._job.stage.warmup, (step.before + step.after) / 2
        return middle / warmup if middle < warmup else (1 - middle) / (1 - warmup)

    def _train(self, step: _Step) -> float:
        job, distributed, accelerator = self._job, self._distributed, self._distributed.accelerator
        for module in job.with_dropout:
            module.train()
        mine = range(distributed.rank, len(step.examples), distributed.size)
        # A process left without an example must still join the exchange of gradients.
        loss, outcomes = self._objective({step.position + i: step.examples[i] for i in mine or [0]})
        accelerator.backward(loss * (distributed.size / len(step.examples) if mine else 0))
        results = sorted(
            distributed.gather(list(zip(mine, outcomes, strict=False))), key=lambda r: r[0]
        )
        norm = accelerator.clip_grad_norm_(list(self._state.parameters.values()), 1.0)
        faulty = [step.examples[i] for i, outcome in results if not math.isfinite(outcome.loss)]
        if faulty or not (accelerator.scaler or norm.isfinite()):  # fp16 skips such a step itself
            documents = [example.document for example in faulty or step.examples]
            raise CracError(
                f"{job.name}: the {'loss' if faulty else 'gradient'} is not finite at step "
                f"{self._state.step + 1}, on document "
                f"{', '.join(f'{d.id} of {d.treebank}' for d in documents)}; try lower rates"
            )
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak"] * self._rate(step)
        self._optimizer.step()
        self._optimizer.zero_grad()
        for index, outcome in results:
            example = step.examples[index]
            if step.round.epoch and example.document.treebank == job.schedule.treebank:
                self._state.history.record(step.round.epoch, example.number, outcome)
        return sum(o.loss for _, o in results) / sum(o.words for _, o in results)

    def _evaluate(self, curves: TensorBoardWriter | None) -> None:
        job, state = self._job, self._state
        if job.evaluate is None or not job.stage.evaluations:
            return
        job.model.eval()
        score = job.evaluate()
        logger.info("%s: dev %s F1 %.2f at step %d", job.name, job.metric, score, state.step)
        if curves:
            curves.add(state.step, **{f"dev_{job.metric.lower()}": score})
        if score >= max(state.scores, default=0):
            state.best = {name: p.detach().cpu().clone() for name, p in state.parameters.items()}
        state.scores.append(score)

    def _is_out_of_patience(self) -> bool:
        scores, patience = self._state.scores, self._job.stage.patience
        return len(scores) > patience and max(scores[-patience:]) < max(scores)
