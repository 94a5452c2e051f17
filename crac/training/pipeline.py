"""A whole run: the stages in order, each leaving its result in the run folder.

    stages/base/              the model that the run starts from
    stages/pruned/            that model with a smaller encoder, if the recipe prunes it
    stages/joint/             the shared model after joint training
    stages/generator/         the mention generator, if the recipe has one
    stages/STAGE/TREEBANK/    a treebank after adapt, tune or calibrate; in fine-tuning also its
                              start, and few-shot in place of adapt and tune

A result appears whole or not at all, so the same command goes on from the first that is missing.
At the end, the last results become the model at the top of the folder.
"""

import logging
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from operator import attrgetter
from pathlib import Path

from crac.corpus.catalog import load_groups
from crac.corpus.files.treebanks import TreebankFiles, find_treebanks, without
from crac.errors import CracError
from crac.files import atomic_path
from crac.model import storage
from crac.model.descriptions import GENERATOR, MODEL_FILE, TREEBANKS
from crac.model.encoder.loading import load_generative
from crac.model.encoder.pretrained import Pretrained
from crac.model.inventory import has_fingerprint
from crac.model.memory import explaining_out_of_memory
from crac.model.sharing.card import describe_run
from crac.model.sharing.history import starting_provenance
from crac.model.sharing.provenance import Provenance
from crac.model.storage import Shared, Specialisation, StoredGenerator
from crac.training import run
from crac.training.context import RunContext
from crac.training.data.cache import TensorCache
from crac.training.distillation.inputs import describe_teaching, distillation_inputs
from crac.training.engine.distributed import Distributed
from crac.training.origin import Origin
from crac.training.pruning.pruner import prune
from crac.training.recipe import Recipe
from crac.training.stages.calibration import calibrate_treebank
from crac.training.stages.few_shot import train_on_little
from crac.training.stages.generation import train_generator
from crac.training.stages.joint import new_model, train_joint, with_additions, with_treebanks
from crac.training.stages.specialising import train_treebank
from crac.training.stages.starting import choose_start

logger = logging.getLogger(__name__)

_TREEBANK_STAGES = ("start", "few-shot", "adapt", "tune", "calibrate")
# The setting that bounds an example of each stage that trains.
_SIZES = {"joint": "windows", GENERATOR: "max_tokens", "adapt": "windows", "tune": "windows"}
_FOR_ANY_STAGE = "free some, or choose a smaller encoder or the device cpu"


def train(
    recipe: Recipe,
    data: Path,
    out: Path,
    *,
    base: str | Path | None = None,
    treebanks: Sequence[str] = (),
    cache: TensorCache | None = None,
    device: str | None = None,
) -> None:
    """Train `treebanks`, or all in the data, into the run folder `out`; or resume that run.

    Runs that are given one `cache` share the work of the encoder's frozen layers.
    """
    files = without(find_treebanks(data, treebanks), recipe.data.exclude)
    names = [name for name in files if name in treebanks or not treebanks]
    if not names:
        raise CracError("data.exclude leaves no treebank to train on")
    start = storage.locate(base) if base is not None or recipe.from_bundled else None
    for key in ("joint.add_zero_head", "joint.add_modifier_features", "pruning.keep"):
        if attrgetter(key)(recipe) and (start is None or "joint" not in recipe.stages):
            raise CracError(f"{key} needs --from and the joint stage")
    of_distillation = distillation_inputs(recipe)
    origin = None
    if start is not None:
        config = storage.read_description(start).config
        # A new release may bundle another model than the one that a run began with.
        recorded = run.base_as_started(out)
        if recorded and base is not None and not has_fingerprint(start, recorded[0]):
            recorded = None
        origin, config = recorded or (storage.fingerprint(start), config)
        recipe = recipe.model_copy(update={"model": config})
    earlier = starting_provenance(start, base, origin)
    recipe = run.as_started(out, recipe)
    stages = [getattr(recipe, stage) for stage in ("adapt", "tune") if stage in recipe.stages]
    borrows = any(stage.group_examples for stage in stages)
    groups = load_groups(recipe.data.groups)
    others = {
        name: {m: w for m, w in groups.members(name).items() if m != name and borrows}
        for name in names
    }
    others = run.groups_as_started(out, others, set(files))
    used = {*names, *(member for group in others.values() for member in group if member in files)}
    distributed = Distributed(recipe.precision, device)
    if "joint" in recipe.stages and (unused := sorted({*recipe.joint.sampling_weights} - {*names})):
        logger.warning("joint.sampling_weights names absent treebanks: %s", ", ".join(unused))
    inputs = {
        "treebanks": names,
        "data": {name: files[name].fingerprints for name in sorted(used)},
        "groups": others,
        "base": origin,
        "processes": distributed.size,
        **of_distillation,
    }
    with ExitStack() as stack:
        distributed.on_main(lambda: stack.enter_context(run.claim(out, recipe, inputs)))
        if not distributed.is_main_process:
            logging.getLogger("crac.training").setLevel(logging.ERROR)
        if (out / MODEL_FILE).is_file():
            logger.info("%s is already trained", out)
        else:
            logger.info(
                "training on %s in %s: %s",
                distributed.device,
                distributed.precision,
                ", ".join(names),
            )
            if absent := sorted({m for group in others.values() for m in group} - set(files)):
                logger.info("group members not in the data, skipped: %s", ", ".join(absent))
            present = {n: {m: w for m, w in g.items() if m in files} for n, g in others.items()}
            with explaining_out_of_memory(distributed.device, _FOR_ANY_STAGE):
                _Pipeline(RunContext(recipe, files, distributed, out, cache), present).run(start)
        # The others wait, since the next run of a series reads this folder.
        distributed.on_main(lambda: _finish(out, recipe, earlier, files))


def _finish(
    out: Path, recipe: Recipe, earlier: Provenance | None, files: dict[str, TreebankFiles]
) -> None:
    describe_run(out, earlier, files, partial(describe_teaching, recipe))
    intermediate = ("base", "pruned", GENERATOR, *_TREEBANK_STAGES)
    for scratch in ("checkpoints", *(f"stages/{stage}" for stage in intermediate)):
        shutil.rmtree(out / scratch, ignore_errors=True)


class _Pipeline:
    def __init__(self, context: RunContext, groups: dict[str, dict[str, float]]) -> None:
        self._context, self._groups, self._names = context, groups, list(groups)
        self._stages = context.folder / "stages"
        owner = self._stages if GENERATOR in context.recipe.stages else self._stages / "base"
        self._generator = owner / GENERATOR

    def run(self, start: Path | None) -> None:
        context, stages = self._context, self._context.recipe.stages
        shared = base = self._stages / "base"
        context.distributed.on_main(lambda: self._make_base(start, base))
        if "joint" in stages:
            if GENERATOR in stages and not self._generator.is_dir():
                # A wrong name must not cost a stage.
                load_generative(Pretrained.generator(context.recipe.generator.name))
            if keep := context.recipe.pruning.keep:
                shared = self._stages / "pruned"
                self._produce(shared, partial(prune, keep=keep), context, base, self._names)
            self._produce(self._stages / "joint", train_joint, context, shared, self._names)
            shared = self._stages / "joint"
        if GENERATOR in stages:
            self._produce(self._generator, train_generator, context, base, self._names)
        latest = storage.treebank_folders(shared)
        is_fine_tuning = start is not None and "joint" not in stages
        for name in self._names:
            if last := self._treebank(name, shared, is_fine_tuning):
                latest[name] = last
        context.distributed.on_main(lambda: self._publish(shared, latest))

    def _treebank(self, name: str, shared: Path, is_fine_tuning: bool) -> Path | None:
        """Run the stages of one treebank, and return its last result."""
        context, group = self._context, self._groups[name]
        stages = [stage for stage in ("adapt", "tune") if stage in context.recipe.stages]
        origin = Origin(context, name, shared, is_fine_tuning=is_fine_tuning and bool(stages))
        last = origin.folder

        def produce(stage: str, make: Callable[[Specialisation], Specialisation]) -> Path:
            def result() -> Specialisation:
                logger.info("%s/%s", stage, name)
                return origin.stamp(make(Specialisation.read(last) if last else Specialisation()))

            self._produce(self._stages / stage / name, result)
            return self._stages / stage / name

        if origin.chooses_start:
            last = produce("start", lambda _: choose_start(context, name, shared, origin.serving))
        before = origin.before()
        is_few_shot = before is not None and origin.is_small()
        if before is not None and is_few_shot:
            train = partial(train_on_little, context, name, shared, before=before, group=group)
            last = produce("few-shot", train)
        else:
            for stage in stages:
                last = produce(
                    stage, partial(train_treebank, context, stage, name, shared, group=group)
                )
        if "calibrate" in context.recipe.stages:
            calibrate = partial(calibrate_treebank, context, name, shared, before=before)
            last = produce(
                "calibrate",
                partial(calibrate, generator_folder=self._generator, fits=not is_few_shot),
            )
        return last

    def _make_base(self, start: Path | None, base: Path) -> None:
        if base.is_dir():
            return
        if start is None:
            new_model(self._context, self._names).write(base)
        elif "joint" in self._context.recipe.stages:
            if storage.treebank_folders(start):
                logger.warning(
                    "dropping the adapters of %s, since joint training changes the encoder", start
                )
            shared = with_treebanks(Shared.read(start), self._names)
            shared = with_additions(self._context, shared, self._names)
            with atomic_path(base) as draft:
                shared.write(draft)
                if (start / GENERATOR).is_dir():
                    StoredGenerator.read(start / GENERATOR).write(draft / GENERATOR)
        else:
            description = storage.read_description(start)
            pin = Pretrained.encoder(description.config.encoder, description.pin).pin
            with atomic_path(base) as draft:
                storage.link_model(start, storage.treebank_folders(start), draft, pin=pin)

    def _produce(
        self,
        target: Path,
        make: Callable[..., Shared | Specialisation | StoredGenerator],
        *arguments: object,
    ) -> None:
        distributed = self._context.distributed
        if distributed.gather([target.is_dir()])[0]:
            return
        with explaining_out_of_memory(distributed.device, self._to_save_memory(target)):
            result = make(*arguments)

        def keep() -> None:
            result.write(target)
            shutil.rmtree(self._context.folder / "checkpoints", ignore_errors=True)

        distributed.on_main(keep)

    def _to_save_memory(self, target: Path) -> str:
        """One process has already split its batch, so a smaller one helps only several."""
        context, (kind, *_) = self._context, target.relative_to(self._stages).parts
        kinds = ("adapt", "tune") if kind == "few-shot" else (kind,)
        stages = [stage for stage in kinds if stage in _SIZES and stage in context.recipe.stages]
        if not stages:
            return _FOR_ANY_STAGE
        keys = [f"{stage}.{_SIZES[stage]}" for stage in stages]
        keys += [f"{stage}.batch" for stage in stages if context.distributed.size > 1]
        advice = f"free some, or start a new run with a lower {' or '.join(keys)}"
        if any(getattr(context.recipe, s).encoder != "frozen" for s in stages if s != GENERATOR):
            advice += ", or more encoder_training.frozen_layers"
        return advice

    def _publish(self, shared: Path, treebanks: dict[str, Path]) -> None:
        out = self._context.folder
        shutil.rmtree(out / TREEBANKS, ignore_errors=True)
        storage.link_model(shared, treebanks, out, self._generator)
