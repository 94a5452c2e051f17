"""Finding a model's provenance, and extending it by a run. What is not known stays unknown."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crac.corpus.files.treebanks import TreebankFiles
from crac.errors import InputError
from crac.model import hub, storage
from crac.model.inventory import has_fingerprint
from crac.model.sharing.credits import load_credits
from crac.model.sharing.provenance import (
    PROVENANCE_FILE,
    Ancestor,
    Corpus,
    Named,
    Provenance,
    Score,
    Training,
    read_provenance,
    shared_fingerprint,
    unique,
)
from crac.model.sharing.runs import RUN_FILE, RunRecord, corpora_of, read_record, scores_of
from crac.names import legible

_STAGES_WITH_FOLDERS = {"adapt", "tune", "calibrate"}


@dataclass(frozen=True)
class Teaching:
    """What a distilled model owes to its teacher, and the raw text that the teacher labelled."""

    teacher: Provenance
    raw_text: Corpus | None

    def corpora(self, own: Sequence[Corpus]) -> list[Corpus]:
        """Those that it adds to the student's own."""
        name, known = self.teacher.name, {(corpus.name, corpus.title) for corpus in own}
        added = [
            _with_note(corpus, f"Through the teacher, {name}.")
            for corpus in self.teacher.corpora
            if (corpus.name, corpus.title) not in known
        ]
        if self.raw_text is not None:
            added.append(_with_note(self.raw_text, f"Model-labelled, by {name}."))
        return added


def _with_note(corpus: Corpus, note: str) -> Corpus:
    return corpus.model_copy(update={"note": f"{note} {corpus.note or ''}".strip()})


def provenance_of(folder: Path, source: str | Path | None = None) -> Provenance:
    """That which the model has, or else what its files show. `source` is how it was asked for."""
    storage.read_description(folder)
    fingerprint = shared_fingerprint(folder)
    provenance = read_provenance(folder, fingerprint)
    if provenance is None and (folder / RUN_FILE).is_file():
        provenance = after_run(folder, None, {})
    is_on_hub = _is_on_hub(source)
    if provenance is None:
        name = hub.without_revision(str(source)) if is_on_hub else name_of(folder)
        model = _released(fingerprint) or Ancestor(role="model", name=name, is_on_hub=is_on_hub)
        provenance = Provenance(
            name=name,
            fingerprint=fingerprint,
            base=Named(name=model.name),
            ancestors=(*pretrained_of(folder), model),
        )
    if is_on_hub:
        base = Named(name=hub.without_revision(str(source)), is_on_hub=True)
        return provenance.model_copy(update={"name": base.name, "base": base})
    return provenance


def starting_provenance(
    folder: Path | None, source: str | Path | None, recorded: str | None
) -> Provenance | None:
    """Of the model that a run starts from, unless it began with another, which `recorded` shows."""
    if folder is None or (source is None and not has_fingerprint(folder, recorded)):
        return None
    return provenance_with_commit(folder, source)


def provenance_with_commit(folder: Path, source: str | Path | None) -> Provenance:
    """For a run's record: a model from the hub is named as `NAME@COMMIT`."""
    provenance = provenance_of(folder, source)
    if not _is_on_hub(source):
        return provenance
    return provenance.model_copy(update={"name": f"{provenance.name}@{folder.name}"})


def _is_on_hub(source: str | Path | None) -> bool:
    return isinstance(source, str) and "/" in source and not Path(source).exists()


def after_run(
    folder: Path,
    earlier: Provenance | None,
    files: Mapping[str, TreebankFiles],
    teaching: Teaching | None = None,
) -> Provenance:
    """Of a finished run. `earlier` is that of the model that it started from, if known."""
    record, fingerprint, name = read_record(folder), shared_fingerprint(folder), name_of(folder)
    if earlier is None and record.base is not None:
        earlier = _unrecorded_start(fingerprint, name)
    start, base, scores = None, Named(name=name), {}
    if earlier is not None:
        is_base = earlier.base.name == hub.without_revision(earlier.name)
        start = Named(name=earlier.name, is_on_hub=is_base and earlier.base.is_on_hub)
        if earlier.fingerprint == fingerprint:
            base = earlier.base
            if "generator" not in record.stages:
                scores = {n: s for n, s in earlier.scores.items() if n not in record.treebanks}
    corpora = corpora_of(record, files)
    ancestors = _with_pretrained(earlier.ancestors if earlier else (), folder)
    if teaching is not None:
        corpora += tuple(teaching.corpora(corpora))
        ancestors = unique([*ancestors, *teaching.teacher.ancestors])
    training = Training(
        name=name,
        start=start,
        stages=record.stages,
        treebanks=record.treebanks,
        corpora=corpora,
    )
    return Provenance(
        name=name,
        fingerprint=fingerprint,
        base=base,
        ancestors=ancestors,
        trainings=unique([*(earlier.trainings if earlier else ()), training]),
        scores=scores | scores_of(folder),
    )


def after_joint_stage(provenance: Provenance, folder: Path) -> Provenance:
    """Of the copy that a run keeps in `folder`, given that of the finished run."""
    *earlier, last = provenance.trainings
    trainings = (*earlier, last.model_copy(update={"stages": ("joint",)}))
    update = {"fingerprint": shared_fingerprint(folder), "trainings": trainings, "scores": {}}
    return provenance.model_copy(update=update)


def record_scores(source: str | Path | None, scores: Mapping[str, Score]) -> None:
    """Put scores that were measured later into a local model's provenance."""
    folder = storage.locate(source and Path(source))
    provenance = provenance_of(folder)
    provenance.model_copy(update={"scores": {**provenance.scores, **scores}}).write(folder)


def lost_treebanks(folder: Path) -> list[str]:
    """Those that had a folder, by the model's records, and have none."""
    runs: Sequence[Training | RunRecord] = ()
    with suppress(InputError):  # a model predicts without its records
        if (folder / PROVENANCE_FILE).is_file():
            runs = storage.read_json(folder / PROVENANCE_FILE, Provenance).trainings
        elif (folder / RUN_FILE).is_file():
            runs = [read_record(folder)]
    made: set[str] = set()
    for run in runs:
        if "joint" in run.stages:
            made.clear()
        if _STAGES_WITH_FOLDERS.intersection(run.stages):
            made.update(run.treebanks)
    return sorted(made - storage.treebank_folders(folder).keys())


def name_of(folder: Path) -> str:
    """Only the last part of its path, since a card gets passed around."""
    return legible(folder.resolve().name)


def _unrecorded_start(fingerprint: str, run: str) -> Provenance:
    """Only the shared weights that the run ended with can tell what it started from."""
    if model := _released(fingerprint):
        name = model.name
    else:
        name, fingerprint = "an unknown model", ""
        model = Ancestor(role="model", name=f"that {run} started from")
    return Provenance(name=name, fingerprint=fingerprint, base=Named(name=name), ancestors=(model,))


def _released(fingerprint: str) -> Ancestor | None:
    """The model of a release that has these shared weights."""
    if credit := load_credits().releases.get(fingerprint):
        return Ancestor(role="model", name=str(credit.title), licence=credit.licence)
    paths = (folder / PROVENANCE_FILE for folder in storage.bundled_models().values())
    for bundled in (storage.read_json(path, Provenance) for path in paths if path.is_file()):
        if bundled.fingerprint == fingerprint:
            return Ancestor(role="model", name=bundled.name, licence=bundled.licence)
    return None


def _with_pretrained(ancestors: tuple[Ancestor, ...], folder: Path) -> tuple[Ancestor, ...]:
    """An entry that is there already stays, as its owner may have filled in a licence."""
    listed = {(ancestor.role, ancestor.name) for ancestor in ancestors}
    return (*(a for a in pretrained_of(folder) if (a.role, a.name) not in listed), *ancestors)


def pretrained_of(folder: Path) -> tuple[Ancestor, ...]:
    names = {"encoder": storage.read_description(folder).config.encoder.name}
    if (path := folder / storage.GENERATOR / storage.GENERATOR_FILE).is_file():
        names["generator"] = storage.read_json(path, storage.GeneratorDescription).config.name
    licences, ancestors = load_credits().pretrained, []
    for role, name in names.items():
        hub_id = hub.without_revision(name)
        if hub.is_hub_id(name) and not Path(name).is_dir():
            known = {"name": hub_id, "is_on_hub": True, "licence": licences.get(hub_id)}
        else:
            known = {"name": name_of(Path(name.replace("\\", "/")))}
        ancestors.append(Ancestor.model_validate({"role": role, **known}))
    return tuple(ancestors)
