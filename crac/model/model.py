"""One encoder and one set of heads, which can be switched from treebank to treebank."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import nn

from crac.corpus.document import Document
from crac.errors import InputError
from crac.model.delta import apply_delta
from crac.model.encoder.cpu import CpuEncoder, can_run_on_cpu, weight_shapes
from crac.model.encoder.pretrained import Pretrained
from crac.model.encoder.pruned import kept_slices
from crac.model.encoder.transformer import Encoder
from crac.model.features.featurise import Features, featurise, form_keys
from crac.model.heads.heads import Heads
from crac.model.shapes import check_delta, check_state, shapes_of
from crac.model.storage import Shared, Specialisation, is_plain, treebank_folders

_ADAPTER, _ENCODER, _HEADS = (f"{part}.safetensors" for part in ("adapter", "encoder", "heads"))


class BaseModel(nn.Module):
    def __init__(self, folder: Path, shared: Shared, encoder: Encoder | CpuEncoder) -> None:
        super().__init__()
        self.folder, self.shared, self.encoder = folder, shared, encoder
        self.config, self.vocabulary = shared.description.config, shared.description.vocabulary
        if encoder.fingerprint != shared.description.encoder_fingerprint:
            cause = f"was trained on other weights than '{self.config.encoder.name}' has now"
            raise InputError(folder, None, cause)
        # What is trained from a model without a pin gets one.
        shared.description = shared.description.model_copy(update={"pin": encoder.pin})
        self.heads = Heads(self.config.heads, self.vocabulary, encoder.width)
        self.pronoun_keys = form_keys(self.vocabulary.pronouns)
        check_state(folder / _HEADS, shapes_of(shared.heads), shapes_of(self.heads.state_dict()))
        self.heads.load_state_dict(shared.heads)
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
        place = specialisation.folder or Path(name)
        check_delta(place / _HEADS, specialisation.heads, shapes_of(self.shared.heads))
        self._specialise_encoder(name, specialisation, place)
        for key, weight in self.heads.state_dict().items():
            weight.copy_(apply_delta(self.shared.heads[key].float(), key, specialisation.heads))

    def _specialise_encoder(self, name: str, specialisation: Specialisation, place: Path) -> None:
        """`place` is the folder to name in a message."""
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
        files = Pretrained.encoder(config, shared.description.pin)
        if not can_run_on_cpu(files):
            return None
        shapes = weight_shapes(files.layout, config, kept_slices(config, files))
        check_delta(folder / _ENCODER, shared.encoder, shapes)
        return cls(folder, shared, CpuEncoder(files, config, shared.encoder, dtype))

    def _specialise_encoder(self, name: str, specialisation: Specialisation, place: Path) -> None:
        layout, state = specialisation.layout, specialisation.adapter
        expected = self.encoder.adapter_shapes(layout) if layout and state else {}
        check_state(place / _ADAPTER, shapes_of(state), expected)
        self.encoder.use_adapter(state)


class Model(BaseModel):
    """For training, and for any encoder and device."""

    encoder: Encoder

    def __init__(self, folder: Path, encoder: Encoder | None = None) -> None:
        """Load the shared part of a model folder, frozen and in fp32.

        Given the pretrained `encoder` that the folder names, it uses that instead of loading one.
        """
        shared = Shared.read(folder)
        encoder = encoder or Encoder(shared.description.config.encoder, shared.description.pin)
        super().__init__(folder, shared, encoder)
        self.bottlenecks = encoder.bottlenecks
        self.heads.to(encoder.device)
        check_delta(folder / _ENCODER, shared.encoder, shapes_of(encoder.weights))
        encoder.set_deltas(shared.encoder)

    def _specialise_encoder(self, name: str, specialisation: Specialisation, place: Path) -> None:
        layout, state = specialisation.layout, specialisation.adapter
        check_delta(place / _ENCODER, specialisation.encoder, shapes_of(self.encoder.weights))
        is_new = name not in self.bottlenecks
        if layout is not None and is_new:
            self.bottlenecks.add(name, layout, {})
            self.encoder.keep_precision()
        self.bottlenecks.activate(None if layout is None else name)
        if state:
            # A fusion that is not stored starts new.
            own = self.bottlenecks.active
            own = {
                key: w for key, w in own.items() if key in state or not key.startswith("fusion/")
            }
            check_state(place / _ADAPTER, shapes_of(state), shapes_of(own))
            for key, weight in own.items() if is_new else ():
                weight.copy_(state[key])
        self.encoder.set_deltas(self.shared.encoder, specialisation.encoder)
