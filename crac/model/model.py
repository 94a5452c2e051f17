"""One encoder and one set of heads, which take on a treebank's specialisation on demand."""

from pathlib import Path

import torch
from torch import Tensor, nn

from crac.corpus.document import Document
from crac.errors import InputError
from crac.model.bottleneck import Bottlenecks
from crac.model.difference import changed, names_in
from crac.model.encoder import Encoder
from crac.model.features import Features, featurise, form_keys
from crac.model.heads import Heads
from crac.model.storage import Shared, Specialisation


class Model(nn.Module):
    def __init__(self, folder: Path, *, eager: bool = False) -> None:
        """Load the shared part of a model folder, frozen, on the CPU and in fp32."""
        super().__init__()
        self.folder = folder
        self.shared = shared = Shared.read(folder)
        self.config, self.vocabulary = shared.description.config, shared.description.vocabulary
        self.encoder = Encoder(self.config.encoder, eager=eager)
        if self.encoder.fingerprint != shared.description.encoder_fingerprint:
            cause = f"was trained on other weights than '{self.config.encoder.name}' has now"
            raise InputError(folder, None, cause)
        self.heads = Heads(self.config.heads, self.vocabulary, self.encoder.width)
        self.bottlenecks = Bottlenecks(self.encoder)
        self.pronoun_keys = form_keys(self.vocabulary.pronouns)
        self._displaced: dict[nn.Parameter, Tensor] = {}
        try:
            for name in names_in(shared.encoder):
                weight = self.encoder.transformer.get_parameter(name)
                weight.data = changed(weight, name, shared.encoder)
            self.heads.load_state_dict(shared.heads)
        except (AttributeError, RuntimeError) as error:
            raise InputError(folder, None, "its weights do not fit its model.json") from error
        self.requires_grad_(False).eval()

    def featurise(self, document: Document) -> Features:
        features = featurise(document, self.encoder.splitter)
        features.mark_pronouns(self.pronoun_keys)
        return features

    def treebank_row(self, treebank: str | None) -> int:
        return self.vocabulary.treebank_row(treebank) if self.config.heads.treebank_embedding else 0

    def count_shared_layers(self) -> int:
        """How many of the lowest layers are frozen, and the same for every treebank."""
        for number, layer in enumerate(self.encoder.layers):
            for name, parameter in layer.named_parameters():
                if parameter.requires_grad or parameter in self._displaced or "adapter" in name:
                    return number
        return len(self.encoder.layers)

    @torch.no_grad()
    def specialise(self, name: str, specialisation: Specialisation) -> None:
        """Switch to a treebank's adapter, heads and encoder weights. Nothing is reloaded."""
        try:
            self._switch_adapter(name, specialisation)
            self._switch_encoder(specialisation)
            for key, weight in self.heads.state_dict().items():
                weight.copy_(changed(self.shared.heads[key].float(), key, specialisation.heads))
        except (AttributeError, KeyError, RuntimeError) as error:
            cause = f"the weights of {name} do not fit this model"
            raise InputError(self.folder, None, cause) from error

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
            parameter.data = changed(parameter, key, specialisation.encoder)
