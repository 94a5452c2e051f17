"""The pretrained transformer, seen as a function from segments to one vector per word."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from crac.model.config import EncoderConfig
from crac.model.encoder.hub import load_pretrained
from crac.model.encoder.kernels import differentiable_int8_linear, outlier_dimensions
from crac.model.features.columns import Ints
from crac.model.features.pieces import Splitter
from crac.model.features.windows import Segment
from crac.model.hardware import floating

BERT_FAMILY = ("bert", "camembert", "roberta", "xlm-roberta")
_MOST_PADDING = {"cpu": 0.06, "accelerator": 0.3}
_BATCH_PIECES = {"cpu": 768, "accelerator": 32_768}


class Encoder(nn.Module):
    def __init__(self, config: EncoderConfig, *, eager: bool = False) -> None:
        super().__init__()
        self.transformer, tokenizer = load_pretrained(config, eager=eager)
        layout = self.transformer.config
        positions = getattr(layout, "max_position_embeddings", config.window)
        positions -= first_position(layout.model_type, layout.pad_token_id)
        self.splitter = Splitter(tokenizer, min(config.window, positions))
        self.width: int = layout.hidden_size
        self.dtype, self.is_int8 = torch.float32, False
        self.layers_name = next(
            name
            for name, module in self.transformer.named_modules()
            if isinstance(module, nn.ModuleList) and len(module) == layout.num_hidden_layers
        )
        self.fingerprint = weight_fingerprint(next(self.layers[0].parameters()))
        self.requires_grad_(False).eval()

    @property
    def layers(self) -> nn.ModuleList:
        return self.transformer.get_submodule(self.layers_name)

    @property
    def device(self) -> torch.device:
        return self.transformer.device

    def set_precision(self, dtype: torch.dtype, *, cast: bool = True) -> None:
        """Compute in `dtype`. Frozen matrices are cast once here, not by autocast in each pass.

        int8 is for the frozen matrices of BERT and its kin, if they are cast; all else is in fp32.
        """
        model_type = self.transformer.config.model_type
        if dtype == torch.float16 and model_type.endswith("t5"):
            dtype = torch.float32  # its activations overflow
        self.dtype = floating(dtype)
        self.is_int8 = cast and dtype == torch.int8 and model_type in BERT_FAMILY
        if not cast:
            return
        frozen = [
            module
            for name, module in self.layers.named_modules()
            if isinstance(module, nn.Linear)
            and "adapter" not in name
            and not module.weight.requires_grad
        ]
        for module in frozen:
            for parameter in module.parameters(recurse=False):
                parameter.data = parameter.data.to(self.dtype)
        if self.is_int8:
            self._multiply_in_int8(frozen)

    def _multiply_in_int8(self, modules: list[nn.Linear]) -> None:
        norms = [module for module in self.layers.modules() if isinstance(module, nn.LayerNorm)]
        outliers = outlier_dimensions([norm.bias.detach() for norm in norms])
        for module in modules:
            module.forward = differentiable_int8_linear(module.weight, module.bias, outliers)  # type: ignore[method-assign,assignment]

    def forward(self, segments: Sequence[Segment]) -> list[Tensor]:
        """For each segment, [n_words, width]: the mean of each word's subwords."""
        windows = [window for segment in segments for window in segment.windows]
        hidden: dict[int, Tensor] = {}
        for batch in self._batches([len(window) for window in windows]):
            hidden.update(zip(batch, self.encode_windows([windows[i] for i in batch]), strict=True))
        return pool_segments(segments, (hidden[index] for index in range(len(windows))))

    def encode_windows(self, windows: Sequence[Ints]) -> list[Tensor]:
        """One pass; for each window, [n_pieces, width]."""
        opening, closing = self.splitter.opening, self.splitter.closing
        lengths = np.array([len(opening) + len(window) + len(closing) for window in windows])
        ids = np.full((len(windows), lengths.max()), self.transformer.config.pad_token_id or 0)
        for row, window in enumerate(windows):
            ids[row, : lengths[row]] = np.concatenate([opening, window, closing])
        mask = np.arange(lengths.max()) < lengths[:, None]
        with torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32):
            hidden = self.transformer(
                input_ids=torch.as_tensor(ids, device=self.device),
                attention_mask=torch.as_tensor(mask, device=self.device).long(),
            ).last_hidden_state
        skip = len(opening)
        return [hidden[row, skip : skip + len(window)] for row, window in enumerate(windows)]

    def _batches(self, lengths: list[int]) -> list[list[int]]:
        """Windows of like length go together. A CPU gains from a batch only on short ones."""
        kind = "cpu" if self.device.type == "cpu" else "accelerator"
        batches: list[list[int]] = []
        longest = filled = 0
        for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
            size = longest * (len(batches[-1]) + 1) if batches else 0
            filled += lengths[index]
            if (
                batches
                and size <= _BATCH_PIECES[kind]
                and filled >= size * (1 - _MOST_PADDING[kind])
            ):
                batches[-1].append(index)
            else:
                batches.append([index])
                longest = filled = lengths[index]
        return batches


def first_position(model_type: str, padding_id: int) -> int:
    """RoBERTa and its kin count positions on from the padding token's id."""
    return padding_id + 1 if "roberta" in model_type or model_type == "camembert" else 0


def weight_fingerprint(first_weight: Tensor) -> str:
    """Tells the pretrained weights from others under the same name."""
    return f"{zlib.crc32(first_weight.detach().numpy().tobytes()):08x}"


def pool_segments(segments: Sequence[Segment], windows: Iterator[Tensor]) -> list[Tensor]:
    return [pool_words([next(windows) for _ in s.windows], s.piece_counts) for s in segments]


def pool_words(windows: list[Tensor], piece_counts: Ints) -> Tensor:
    pieces = torch.cat(windows).float()
    counts = torch.as_tensor(piece_counts, device=pieces.device)
    sums = pieces.new_zeros(len(counts), pieces.shape[1])
    return sums.index_add(0, torch.repeat_interleave(counts), pieces) / counts[:, None]
