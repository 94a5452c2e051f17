"""A loaded model, and the treebank that it is switched to. An ensemble has several."""

from collections.abc import Sequence
from pathlib import Path

import torch

from crac.corpus.document import Document
from crac.inference.decoding.decoder import ModelInputs
from crac.inference.routing import ModelTreebanks
from crac.model.model import BaseModel, CpuModel, Model
from crac.model.sharing.exported import ExportedAdapter
from crac.model.storage import Specialisation, is_plain, treebank_folders


def open_model(
    folder: Path, place: torch.device, dtype: torch.dtype, adapters: Sequence[ExportedAdapter] = ()
) -> BaseModel:
    are_plain = all(is_plain(adapter.treebank_folder) for adapter in adapters)
    if place.type == "cpu" and are_plain and (faster := CpuModel.open(folder, dtype)):
        return faster
    model = Model(folder)
    model.encoder.set_precision(dtype)
    return model.to(place)


class EnsembleMember:
    """Its owner lets one thread at a time call `specialisation` and `switch`."""

    def __init__(self, model: BaseModel, adapters: Sequence[ExportedAdapter] = ()) -> None:
        self.model = model
        self.treebanks = ModelTreebanks([model.folder], adapters)
        self._folders = treebank_folders(model.folder)
        self._specialisations: dict[str | None, Specialisation] = {None: Specialisation()}
        self._active: Specialisation | None = None
        for adapter in adapters:
            self._folders[adapter.name] = adapter.treebank_folder
            self._specialisations[adapter.name] = Specialisation.read(adapter.treebank_folder)

    def specialisation(self, treebank: str | None) -> Specialisation:
        if treebank is None or treebank not in self._folders:
            return self._specialisations[None]
        if treebank not in self._specialisations:
            self._specialisations[treebank] = Specialisation.read(self._folders[treebank])
        return self._specialisations[treebank]

    def was_trained_with_zeros(self, treebank: str) -> bool:
        in_joint_stage = treebank in self.model.vocabulary.zero_treebanks
        return in_joint_stage or self.specialisation(treebank).zeros

    def switch(self, treebank: str | None, specialisation: Specialisation) -> None:
        if self._active is not specialisation:
            self._active = None  # if the switch fails, the model is in neither state
            self.model.specialise(treebank or "", specialisation)
            self._active = specialisation

    def inputs(
        self, document: Document, treebank: str | None, specialisation: Specialisation
    ) -> ModelInputs:
        model = self.model
        thresholds = specialisation.thresholds or model.config.thresholds
        return ModelInputs(
            model.featurise(document), model.heads, model.treebank_row(treebank), thresholds
        )
