"""One encoder and one set of heads, which take on a treebank's specialisation on demand."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from crac.corpus.document import Document
from crac.errors import InputError
from crac.model.delta import apply_delta, names_in
from crac.model.encoder.bottleneck import Bottlenecks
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

    def __init__(self, folder: Path, *, eager: bool = False) -> None:
        """Load the shared part of a model folder, frozen, on the CPU and in fp32."""
        shared = Shared.read(folder)
        super().__init__(folder, shared, Encoder(shared.description.config.encoder, eager=eager))
        self.bottlenecks = Bottlenecks(self.encoder)
        self._displaced: dict[nn.Parameter, Tensor] = {}
        try:
            for name in names_in(shared.encoder):
                weight = self.encoder.transformer.get_parameter(name)
                weight.data = apply_delta(weight, name, shared.encoder)
        except (AttributeError, RuntimeError) as error:
            raise InputError(folder, None, _MISFIT) from error

    def set_precision(self, dtype: torch.dtype) -> None:
        # A treebank's small change would be lost if it were added to a weight already rounded.
        self.encoder.set_precision(
            dtype, cast=all(map(is_plain, treebank_folders(self.folder).values()))
        )

    def count_shared_layers(self) -> int:
        """How many of the lowest layers are frozen, and the same for every treebank."""
        for number, layer in enumerate(self.encoder.layers):
            for name, parameter in layer.named_parameters():
                if parameter.requires_grad or parameter in self._displaced or "adapter" in name:
                    return number
        return len(self.encoder.layers)

    def _specialise_encoder(self, name: str, specialisation: Specialisation) -> None:
        self._switch_adapter(name, specialisation)
        self._switch_encoder(specialisation)

    def _switch_adapter(self, name: str, specialisation: Specialisation) -> None:
        layout = specialisation.layout
        if layout is not None and name not in self.bottlenecks:
            self.bottlenecks.add(name, layout, specialisation.adapter)
        self.bottlenecks.activate(None if layout is None else name)

    def _switch_encoder(self, specialisation: Specialisation) -> None:
        while self._displaced:
            parameter, original = self._displaced.popitem()
            parameter.data = original
        for key in names_in(specialisation.encoder):
            parameter = self.encoder.transformer.get_parameter(key)
            self._displaced[parameter] = parameter.data
            parameter.data = apply_delta(parameter, key, specialisation.encoder)
