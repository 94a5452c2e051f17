"""Taking one treebank's adapter out of a model, and putting it into a copy of another."""

import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from crac.errors import InputError
from crac.files import atomic_path
from crac.model import storage
from crac.model.descriptions import EXPORT_FILE, EXPORTED_TREEBANK, TREEBANK_FORMAT
from crac.model.sharing import exported
from crac.model.sharing.card import write_card
from crac.model.sharing.exported import ExportDescription, ExportedAdapter
from crac.model.sharing.history import name_of, provenance_of
from crac.model.sharing.overview import Overview
from crac.model.tensor_files import write_tensors

logger = logging.getLogger(__name__)


def export_adapter(model: str | Path | None, out: Path, treebank: str | None = None) -> str:
    """Write the folder `out`, and return the treebank's name. The default is the newest."""
    folder = storage.locate(model)
    provenance = provenance_of(folder, model)
    name = _choose_treebank(folder, treebank, model or storage.DEFAULT)
    own = storage.treebank_folders(folder)[name]
    specialisation = storage.Specialisation.read(own)
    _check_target(out, folder)
    encoder = storage.read_description(folder).config.encoder
    public_name = next((a.name for a in provenance.ancestors if a.role == "encoder"), "")
    encoder = encoder.model_copy(update={"name": public_name, "kept": ()})
    with atomic_path(out.resolve()) as draft:
        _copy_treebank(own, draft / EXPORTED_TREEBANK, storage.read_treebank(own))
        files = exported.listed_files(draft)
        description = ExportDescription(treebank=name, encoder=encoder, files=files)
        storage.write_json(draft / EXPORT_FILE, description)
        provenance.of_treebank(name).write(draft)
        if obstacle := _library_obstacle(specialisation):
            logger.warning(
                "%s %s, so only crac can open it, not the adapters library", name, obstacle
            )
        else:
            _write_for_library(draft, name, specialisation, public_name)
        write_card(draft, Overview.of_adapter(ExportedAdapter.read(draft, str(out))))
    return name


def add_adapters(model: str | Path | None, sources: Sequence[str | Path], out: Path) -> list[str]:
    """Write a copy of the model with these adapters, and return their names.

    One takes the place of the model's treebank of its name, and the last becomes the default.
    """
    folder = storage.locate(model)
    provenance, treebanks = provenance_of(folder, model), storage.treebank_folders(folder)
    _check_target(out, folder)
    adapters: dict[str, ExportedAdapter] = {}
    for adapter in map(ExportedAdapter.open, sources):
        adapter.check_base(folder, model)
        if (other := adapters.setdefault(adapter.name, adapter)) is not adapter:
            raise InputError(adapter.source, None, f"is {adapter.name}, as {other.source} is too")
    descriptions = [storage.read_treebank(own) for own in treebanks.values()]
    provenance = provenance.model_copy(update={"name": name_of(out)})
    with atomic_path(out.resolve()) as draft:
        for name, adapter in adapters.items():
            if name in treebanks:
                logger.info("%s takes the place of the model's own %s", adapter.source, name)
            descriptions.append(adapter.as_newest(own.generation for own in descriptions))
            _copy_treebank(
                adapter.treebank_folder, draft / storage.TREEBANKS / name, descriptions[-1]
            )
            provenance = provenance.with_treebank(name, adapter.provenance)
        storage.link_model(folder, {n: f for n, f in treebanks.items() if n not in adapters}, draft)
        provenance.write(draft)
        write_card(draft, Overview.of_model(draft, provenance))
    return list(adapters)


def _choose_treebank(folder: Path, wanted: str | None, source: object) -> str:
    generations = {
        name: storage.read_treebank(own).generation
        for name, own in storage.treebank_folders(folder).items()
    }
    if not generations:
        raise InputError(source, None, "has no adapters: it was trained only jointly")
    newest = [name for name, own in generations.items() if own == max(generations.values())]
    if wanted is None and len(newest) > 1:
        raise InputError(source, None, f"name the treebank to export: {', '.join(generations)}")
    if wanted is not None and wanted not in generations:
        raise InputError(source, None, f"has no adapter {wanted}; it has {', '.join(generations)}")
    return wanted or newest[0]


def _check_target(out: Path, model: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(out, None, "exists already; name a new or empty folder")
    bundled = storage.bundled_models().values()
    for kept in (*bundled, model / storage.TREEBANKS, model / storage.GENERATOR):
        if out.resolve().is_relative_to(kept.resolve()):
            raise InputError(out, None, "would change a model; name a folder outside it")


def _copy_treebank(source: Path, target: Path, description: storage.TreebankDescription) -> None:
    target.mkdir(parents=True)
    for part in description.weights:
        shutil.copyfile(source / f"{part}.safetensors", target / f"{part}.safetensors")
    update = {"format": TREEBANK_FORMAT}
    storage.write_json(target / storage.TREEBANK_FILE, description.model_copy(update=update))


def _library_obstacle(specialisation: storage.Specialisation) -> str | None:
    if specialisation.encoder:
        return "has encoder weights of its own"
    if specialisation.layout is None or not specialisation.adapter:
        return "changes only heads and thresholds"
    return "is a fusion of adapters" if specialisation.layout.fused > 1 else None


def _write_for_library(
    folder: Path, name: str, specialisation: storage.Specialisation, encoder: str
) -> None:
    from crac.model.encoder.bottleneck import library_form

    config, weights = library_form(name, specialisation.adapter)
    text = json.dumps(config | {"model_name": encoder}, indent=1) + "\n"
    (folder / exported.LIBRARY_CONFIG).write_text(text, encoding="utf-8")
    write_tensors(folder / exported.LIBRARY_WEIGHTS, weights)
