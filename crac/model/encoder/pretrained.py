"""The files of a pretrained encoder or generator, in a folder or on the hub. It loads no torch."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from crac.errors import CracError, InputError
from crac.model import hub
from crac.model.checksums import content_of, parse_json
from crac.model.config import EncoderConfig, Pin
from crac.model.encoder.families import family_of
from crac.model.tensor_files import sampled_checksum

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"

_SHARDS = "model.safetensors.index.json"
_VOCABULARIES = (
    *("vocab.txt", "vocab.json", "spiece.model", "spm.model", "tokenizer.model"),
    *("sentencepiece.model", "sentencepiece.bpe.model"),
)
_BESIDE_A_VOCABULARY = (
    *("merges.txt", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
)
_SAFETENSORS_AT = {"google/mt5-base": "refs/pr/5"}
"""The revision that a name means, where the main branch has only pickled weights."""

Layout = dict[str, Any]
"""What config.json holds."""


@dataclass(frozen=True)
class Pretrained:
    """All its files are there, and they are those of the pin that it was opened with."""

    name: str
    folder: Path
    layout: Layout
    pin: Pin
    was_pinned: bool
    """Whether it was opened with that pin, so that a model has been trained on these files."""

    @classmethod
    def encoder(cls, config: EncoderConfig, pin: Pin | None = None) -> Self:
        return cls._open("encoder", config.name, pin, partial(_check_layers, config))

    @classmethod
    def generator(cls, name: str, pin: Pin | None = None) -> Self:
        return cls._open("generator", name, pin, partial(_check_decoder, name))

    @classmethod
    def _open(cls, role: str, name: str, pin: Pin | None, check: Callable[[Layout], None]) -> Self:
        wanted, commit = partial(_files, pin, check), None
        if not (folder := Path(name)).is_dir():
            if not hub.is_hub_id(name):
                raise CracError(f"cannot load the {role} {name}: there is no such folder")
            try:
                folder = hub.fetch(
                    _with_revision(name, pin),
                    wanted,
                    is_final=lambda _: pin is not None or not hub.may_move(name),
                )
            except hub.Unavailable as error:
                raise CracError(f"cannot load the {role} {error}") from error
            commit = folder.name
        present = {path.name for path in folder.iterdir() if path.is_file()}
        try:
            names = hub.checked_files(folder, present, wanted)
        except hub.Lacking as error:
            raise InputError(folder, None, f"cannot be the {role}: it has no {error}") from None
        checksums = {file: _checksum(folder / file) for file in names}
        for file, checksum in pin.checksums.items() if pin else ():
            if checksums[file] != checksum:
                cause = "is not the file that the model was trained with; fetch or copy it again"
                raise InputError(folder / file, None, cause)
        found = pin or Pin(commit=commit, checksums=checksums)
        return cls(name, folder, _layout(folder), found, was_pinned=pin is not None)

    def tokenizer(self, n_embeddings: int) -> Tokenizer:
        """The file alone opens several times faster; models without one need converting."""
        path = self.folder / TOKENIZER if TOKENIZER in self.pin.checksums else self.folder
        try:
            tokenizer = _converted(path) if path == self.folder else Tokenizer.from_file(str(path))
        except Exception as error:  # the tokenizers library raises no narrower class
            raise InputError(path, None, f"cannot read the tokenizer: {one_line(error)}") from error
        if (size := tokenizer.get_vocab_size(with_added_tokens=False)) > n_embeddings or not size:
            cause = f"the tokenizer has {size:,} subwords, and the weights have {n_embeddings:,}"
            raise InputError(path, None, cause)
        return tokenizer


def one_line(error: Exception) -> str:
    return " ".join(str(error).strip().split("\n\n")[0].split()) or type(error).__name__


def _with_revision(name: str, pin: Pin | None) -> str:
    if pin and pin.commit:
        return f"{hub.without_revision(name)}@{pin.commit}"
    if "@" in name:
        return name
    if name in _SAFETENSORS_AT:
        return f"{name}@{_SAFETENSORS_AT[name]}"
    # transformers takes safetensors from a pull request, and models without a pin were so trained.
    for revision in ("main", *hub.cached_pull_requests(name)):
        snapshot = hub.cached_snapshot(name, revision)
        if snapshot and any((snapshot / file).is_file() for file in (WEIGHTS, _SHARDS)):
            return name if revision == "main" else f"{name}@{snapshot.name}"
    return name


def _files(
    pin: Pin | None, check: Callable[[Layout], None], folder: Path, available: Collection[str]
) -> Iterator[str]:
    """The weights come last."""
    yield CONFIG
    check(_layout(folder))
    if pin is not None:
        yield from sorted(pin.checksums, key=lambda name: name.endswith(".safetensors"))
        return
    if WEIGHTS not in available and _SHARDS not in available:
        raise hub.LacksSafetensors(
            f"{WEIGHTS}, and crac reads no pickles; name a revision with safetensors, "
            "as in NAME@refs/pr/1"
        )
    if TOKENIZER in available:
        yield TOKENIZER
    elif any(name in available for name in _VOCABULARIES):
        yield from (name for name in (*_BESIDE_A_VOCABULARY, *_VOCABULARIES) if name in available)
    else:
        raise hub.Lacking("tokenizer")
    if WEIGHTS in available:
        yield WEIGHTS
        return
    yield _SHARDS
    shards = _json_object(folder / _SHARDS).get("weight_map")
    if not isinstance(shards, dict):
        raise InputError(folder / _SHARDS, None, "has no weight_map")
    yield from sorted(set(map(str, shards.values())))


def _layout(folder: Path) -> Layout:
    layout = _json_object(folder / CONFIG)
    if not isinstance(layout.get("model_type"), str):
        raise InputError(folder / CONFIG, None, "has no model_type")
    return layout


def _json_object(path: Path) -> dict[str, Any]:
    if not isinstance(values := parse_json(path), dict):
        raise InputError(path, None, "cannot be read: it is no JSON object")
    return values


def _check_layers(config: EncoderConfig, layout: Layout) -> None:
    keys = ("num_hidden_layers", "num_layers", "n_layers", "n_layer")
    depth = next((layout[key] for key in keys if key in layout), None)
    if isinstance(depth, int) and (config.layers or 0) > depth:
        raise CracError(f"model.encoder.layers is {config.layers}, but '{config.name}' has {depth}")


def _check_decoder(name: str, layout: Layout) -> None:
    if not family_of(kind := layout["model_type"]).has_decoder:
        raise CracError(f"generator.name must be of the T5 family; '{name}' is {kind}")


def _checksum(path: Path) -> str:
    if path.suffix == ".safetensors":
        return sampled_checksum(path)
    return hashlib.sha256(content_of(path)).hexdigest()


def _converted(folder: Path) -> Tokenizer:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
