"""Fetching pretrained encoders, by hub name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from crac.errors import CracError
from crac.model.config import EncoderConfig


def load_pretrained(config: EncoderConfig, *, eager: bool) -> tuple[Any, Tokenizer]:
    """The transformer, cut to the layers kept, and its tokenizer.

    A cached encoder opens without asking the hub, so it is as quick offline as online.
    """
    with _quiet():
        try:
            return _load(config, eager, local_files_only=True)
        except (OSError, ValueError, SafetensorError):
            pass
        try:
            return _load(config, eager, local_files_only=False)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().splitlines()[0]
            raise CracError(
                f"cannot load the encoder '{config.name}' from a folder or the hub: {cause}"
            ) from error


def encoder_folder(config: EncoderConfig) -> Path:
    """Where the encoder's files lie, after fetching them if need be."""
    if not Path(config.name).is_dir():
        from huggingface_hub import try_to_load_from_cache

        def cached(filename: str) -> Path | None:
            with suppress(ValueError):  # no hub name
                found = try_to_load_from_cache(config.name, filename)
                return Path(found).parent if isinstance(found, str) else None
            return None

        if (folder := cached("model.safetensors")) and cached("tokenizer.json"):
            return folder
        load_pretrained(config, eager=False)
        return cached("config.json") or Path(config.name)
    return Path(config.name)


def _load(config: EncoderConfig, eager: bool, **where: bool) -> tuple[Any, Tokenizer]:
    import transformers

    layout = transformers.AutoConfig.from_pretrained(config.name, **where)
    if config.layers is not None:
        if config.layers > layout.num_hidden_layers:
            raise CracError(
                f"model.encoder.layers is {config.layers}, "
                f"but '{config.name}' has {layout.num_hidden_layers}"
            )
        layout.num_hidden_layers = config.layers
    if layout.model_type == "modernbert":
        layout.reference_compile = False  # compiled blocks would skip the adapters' hooks
    is_t5 = layout.model_type.endswith("t5")
    loader = transformers.AutoModelForTextEncoding if is_t5 else transformers.AutoModel
    transformer = loader.from_pretrained(
        config.name,
        config=layout,
        use_safetensors=True,
        dtype=torch.float32,
        attn_implementation="eager" if eager else None,
        **where,
    )
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    # The file alone opens several times faster; encoders without one need converting.
    file = transformers.utils.cached_file(
        config.name, "tokenizer.json", _raise_exceptions_for_missing_entries=False, **where
    )
    if file is not None:
        return transformer, Tokenizer.from_file(file)
    return transformer, transformers.AutoTokenizer.from_pretrained(
        config.name, **where
    ).backend_tokenizer


@contextmanager
def _quiet() -> Iterator[None]:
    """Leaving layers out is meant, so the list of unused weights is noise."""
    from transformers.utils import logging

    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)
