"""One encoder and one set of heads, which can be switched from treebank to treebank."""

from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import nn

from crac.corpus.document import Document
from crac.errors import InputError
from crac.model.delta import apply_delta
from crac.model.encoder.cpu import CpuEncoder, can_run_on_cpu
from crac.model.encoder.hub import encoder_folder
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import Features, featurise, form_keys
from crac.model.heads.heads import Heads
from crac.model.storage import Shared, Specialisation, is_plain, treebank_folders

_MISFIT = "its weights do not fit its model.json"


class BaseModel(nn.Module):
    def __init__(self, folder: Path, shared: Shared, encoder: Encoder | CpuEncoder) -> None:
        super().__init__()
        self.folder, self.shared, self.encoder = folder, shared, encoder
        self.config, self.vocabulary = shared.description.config, shared.description.vocabulary
        if encoder.fingerprint != shared.description.encoder_fingerprint:
            cause = f"was trained on other weights than '{self.config.encoder.name}' has now"
            raise InputError(folder, None, cause)
        self.heads = Heads(self.config.heads, self.vocabulary, encoder.width)
        self.pronoun_keys = form_keys(self.vocabulary.pronouns)
        try:
            self.heads.load_state_dict(shared.heads)
        except RuntimeError as error:
            raise InputError(folder, None, _MISFIT) from error
        self.requires_grad_(False).eval()

    def featurise(self, document: Document) -> Features:
        features = featurise(document, self.encoder.splitter)
        features.mark_pronouns(self.pronoun_keys)
        return features

    def add_pronouns(self, forms: Iterable[str]) -> None:
        pronouns = tuple(sorted({*self.vocabulary.pronouns, *forms}))
        self.vocabulary = self.vocabulary.model_copy(update={"pronouns": pronouns})
        self.pronoun_keys = form_keys(pronouns)

    def treebank_row(self, treebank: str | None) -> int:
        return self.vocabulary.treebank_row(treebank) if self.config.heads.treebank_embedding else 0

    @torch.no_grad()
    def specialise(self, name: str, specialisation: Specialisation) -> None:
        """Switch to a treebank's adapter, heads and encoder weights. Nothing is reloaded."""
        try:
            self._specialise_encoder(name, specialisation)
            for key, weight in self.heads.state_dict().items():
                weight.copy_(apply_delta(self.shared.heads[key].float(), key, specialisation.heads))
        except (AttributeError, KeyError, RuntimeError) as error:
            cause = f"the weights of {name} do not fit this model"
            raise InputError(self.folder, None, cause) from error

    def _specialise_encoder(self, name: str, specialisation: Specialisation) -> None:
        raise NotImplementedError


class CpuModel(BaseModel):
    """For prediction on a CPU, where treebanks differ only in plain adapters and heads."""

    encoder: CpuEncoder

    @classmethod
    def open(cls, folder: Path, dtype: torch.dtype) -> "CpuModel | None":
        """None if the model needs more than a `CpuEncoder` can do."""
        if not all(map(is_plain, treebank_folders(folder).values())):
            return None
        shared = Shared.read(folder)
        config = shared.description.config.encoder
        pretrained = encoder_folder(config)
        if not can_run_on_cpu(pretrained):
            return None
        try:
            encoder = CpuEncoder(pretrained, config, shared.encoder, dtype)
        except (KeyError, RuntimeError, SafetensorError):
            return None  # `Model` either opens it or names what is wrong
        return cls(folder, shared, encoder)

    def _specialise_encoder(self, name: str, specialisation: Specialisation) -> None:
        self.encoder.use_adapter(specialisation.layout, specialisation.adapter)


class Model(BaseModel):
    """For training, and for any encoder and device."""

    encoder: Encoder

    def __init__(self, folder: Path, encoder: Encoder | None = None) -> None:
        """Load the shared part of a model folder, frozen and in fp32.

        Given the pretrained `encoder` that the folder names, it uses that instead of loading one.
        """
        shared = Shared.read(folder)
        encoder = encoder or Encoder(shared.description.config.encoder)
        super().__init__(folder, shared, encoder)
        self.bottlenecks = encoder.bottlenecks
        self.heads.to(encoder.device)
        try:
            encoder.set_deltas(shared.encoder)
        except (KeyError, RuntimeError) as error:
            raise InputError(folder, None, _MISFIT) from error

    def _specialise_encoder(self, name: str, specialisation: Specialisation) -> None:
        layout = specialisation.layout
        if layout is not None and name not in self.bottlenecks:
            self.bottlenecks.add(name, layout, specialisation.adapter)
        self.bottlenecks.activate(None if layout is None else name)
        self.encoder.set_deltas(self.shared.encoder, specialisation.encoder)
