"""Fetching pretrained models, by hub name or from a folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from crac.errors import CracError
from crac.model.config import EncoderConfig
from crac.model.encoder.families import family_of


def load_pretrained(config: EncoderConfig, *, eager: bool) -> tuple[Any, Tokenizer]:
    """The transformer, cut to the layers kept, and its tokenizer."""
    return _cached_or_fetched("encoder", config.name, partial(_load, config, eager))


def load_generative(name: str) -> tuple[Any, Tokenizer]:
    """A whole model of the T5 family, and its tokenizer."""
    return _cached_or_fetched("generator", name, partial(_load_t5, name))


def _cached_or_fetched(role: str, name: str, load: Callable[..., Any]) -> tuple[Any, Tokenizer]:
    """A cached model opens without asking the hub, so it is as quick offline as online."""
    with _quiet():
        with suppress(OSError, ValueError, SafetensorError):
            return load(local_files_only=True), _tokenizer(name, local_files_only=True)
        try:
            return load(local_files_only=False), _tokenizer(name, local_files_only=False)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().splitlines()[0]
            raise CracError(
                f"cannot load the {role} '{name}' from a folder or the hub: {cause}"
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


def _load(config: EncoderConfig, eager: bool, **where: bool) -> Any:
    import transformers

    layout = transformers.AutoConfig.from_pretrained(config.name, **where)
    if config.layers is not None:
        if config.layers > layout.num_hidden_layers:
            raise CracError(
                f"model.encoder.layers is {config.layers}, "
                f"but '{config.name}' has {layout.num_hidden_layers}"
            )
        layout.num_hidden_layers = config.layers
    family = family_of(layout.model_type)
    layout.update(dict(family.config))
    return getattr(transformers, family.auto_class).from_pretrained(
        config.name,
        config=layout,
        use_safetensors=True,
        dtype=torch.float32,
        attn_implementation="eager" if eager else None,
        **family.model_arguments,
        **where,
    )


def _load_t5(name: str, **where: bool) -> Any:
    import transformers

    layout = transformers.AutoConfig.from_pretrained(name, **where)
    if not family_of(layout.model_type).has_decoder:
        raise CracError(f"generator.name must be of the T5 family; '{name}' is {layout.model_type}")
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(
        name, use_safetensors=True, dtype=torch.float32, **where
    )


def _tokenizer(name: str, **where: bool) -> Tokenizer:
    import transformers

    # The file alone opens several times faster; models without one need converting.
    with suppress(OSError):
        if file := transformers.utils.cached_file(name, "tokenizer.json", **where):
            return Tokenizer.from_file(file)
    try:
        return transformers.AutoTokenizer.from_pretrained(name, **where).backend_tokenizer
    except (TypeError, AttributeError) as error:  # transformers raises these without a vocabulary
        raise OSError("it has no tokenizer") from error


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
