"""Bringing a model.json up to date with its folder, after files were changed on purpose."""

import tempfile
from pathlib import Path

import torch

from crac.errors import InputError
from crac.model import inventory
from crac.model.descriptions import GENERATOR, MODEL_FILE, write_json
from crac.model.generator.generator import Generator
from crac.model.model import CpuModel, Model
from crac.model.storage import Specialisation, share_file

_WITHOUT_A_LIST = {"format": 3, "files": {}}


def relist(folder: Path) -> None:
    """Write model.json in the newest format, if the files that are there make a model.

    No other file changes. A model that has no pin gets that of its encoder as it is now.
    """
    description = inventory.carried_over(folder)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Path(scratch)
        for path in filter(Path.is_file, inventory.model_files(folder)):
            share_file(path, trial / path.relative_to(folder))
        write_json(trial / MODEL_FILE, description.model_copy(update=_WITHOUT_A_LIST))
        try:
            model = CpuModel.open(trial, torch.float32) or Model(trial)
            for name, own in inventory.treebank_folders(trial).items():
                model.specialise(name, Specialisation.read(own))
            if (trial / GENERATOR).is_dir():
                Generator.open(trial / GENERATOR)
        except InputError as error:
            source = error.source.replace(scratch, str(folder))
            raise InputError(source, error.line, error.cause) from error
    inventory.write_description(folder, description.model_copy(update={"pin": model.encoder.pin}))
