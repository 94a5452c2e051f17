"""Loading a pretrained model with transformers, which is only ever given a local folder.

Given a hub name, it might call the hub's conversion service, even when it is told to stay offline.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from crac.errors import CracError, InputError
from crac.model.encoder.families import family_of
from crac.model.encoder.pretrained import CONFIG, WEIGHTS, Pretrained, one_line


def load_encoder(files: Pretrained, layers: int | None, *, eager: bool) -> tuple[Any, Tokenizer]:
    """The transformer, cut to the layers kept, and its tokenizer."""
    layout = _layout(files)
    if layers is not None:
        layout.num_hidden_layers = layers
    family = family_of(layout.model_type)
    layout.update(dict(family.config))
    attention = "eager" if eager else None
    return _load(
        files, family.auto_class, layout, attn_implementation=attention, **family.model_arguments
    )


def load_generative(files: Pretrained) -> tuple[Any, Tokenizer]:
    """A whole model of the T5 family, and its tokenizer."""
    return _load(files, "AutoModelForSeq2SeqLM", _layout(files))


def _layout(files: Pretrained) -> Any:
    import transformers

    with _blaming(files.folder / CONFIG):
        return transformers.AutoConfig.from_pretrained(files.folder, trust_remote_code=False)


def _load(
    files: Pretrained, auto_class: str, layout: Any, **arguments: object
) -> tuple[Any, Tokenizer]:
    import transformers

    with _quiet(), _blaming(files.folder, f"its {CONFIG} and its weights make no model"):
        model, report = getattr(transformers, auto_class).from_pretrained(
            str(files.folder),
            config=layout,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            output_loading_info=True,
            **arguments,
        )
    # transformers has filled these in at random. Only the pooler is never used.
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
        place = files.folder / WEIGHTS if WEIGHTS in files.pin.checksums else files.folder
        more = f" and {len(missing) - 1} more weights" * (len(missing) > 1)
        raise InputError(place, None, f"it lacks {missing[0]}{more}")
    model.name_or_path = model.config.name_or_path = files.name
    return model, files.tokenizer(model.get_input_embeddings().num_embeddings)


@contextmanager
def _blaming(place: Path, fault: str = "cannot be read") -> Iterator[None]:
    """A wrong value in config.json makes transformers raise almost anything."""
    try:
        yield
    except (CracError, MemoryError):
        raise
    except Exception as error:
        raise InputError(place, None, f"{fault}: {one_line(error)}") from error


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
