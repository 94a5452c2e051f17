"""One vector per word: the encoder's, joined by embedded tags and, optionally, characters."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence

from crac.model.features.columns import TAG_SIZES
from crac.model.hardware import take, to_device
from crac.model.heads.batch import Batch

_TAG_WIDTH = 64
_CHARACTER_WIDTH = 50
_LSTM_WIDTH = 300
_CHAR_OUTPUT_WIDTH = 100
_LONGEST_WORD = 32
# A treebank's row has a gradient only in its own examples, so its learning rate is multiplied.
_SCALES_MULTIPLIER = 8


class CharBiLSTM(nn.Module):
    """A character BiLSTM, 300 wide and projected to 100 (Anikina et al. 2023, section 4.3)."""

    def __init__(self, characters: str) -> None:
        super().__init__()
        self._numbers = {character: number for number, character in enumerate(characters, start=1)}
        self.embedding = nn.Embedding(len(characters) + 1, _CHARACTER_WIDTH)
        self.lstm = nn.LSTM(_CHARACTER_WIDTH, _LSTM_WIDTH // 2, bidirectional=True)
        self.projection = nn.Linear(_LSTM_WIDTH, _CHAR_OUTPUT_WIDTH)

    def forward(self, forms: Sequence[str]) -> Tensor:
        distinct = {form: row for row, form in enumerate(dict.fromkeys(forms))}
        characters = [
            torch.tensor([self._numbers.get(c, 0) for c in form[-_LONGEST_WORD:]] or [0])
            for form in distinct
        ]
        device = self.embedding.weight.device
        packed = pack_sequence(characters, enforce_sorted=False).to(
            device=device, non_blocking=True
        )  # type: ignore[call-arg]
        _, (last, _) = self.lstm(packed._replace(data=self.embedding(packed.data)))
        vectors = self.projection(torch.cat([last[0], last[1]], dim=1))
        return take(vectors, np.array([distinct[form] for form in forms]))


class WordVectors(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(
        self,
        *,
        encoder_width: int,
        n_treebanks: int,
        scales: bool,
        characters: str | None,
        dropout: float,
    ) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(encoder_width))
        self.register_buffer("spread", torch.ones(encoder_width))
        self._offsets = np.cumsum([0, *TAG_SIZES[:-1]])
        self.tags = nn.Embedding(sum(TAG_SIZES), _TAG_WIDTH)
        self.treebanks = nn.Embedding(n_treebanks + 1, _TAG_WIDTH)
        nn.init.normal_(self.tags.weight, std=0.5)
        nn.init.normal_(self.treebanks.weight, std=0.5)
        self.scales = (
            nn.Parameter(torch.zeros(n_treebanks + 1, 2 * encoder_width)) if scales else None
        )
        # Stored weights call the character BiLSTM `spelling`.
        self.spelling = None if characters is None else CharBiLSTM(characters)
        self.dropout = nn.Dropout(dropout)
        self.neutral_width = encoder_width + _TAG_WIDTH
        self.width = self.neutral_width + (0 if characters is None else _CHAR_OUTPUT_WIDTH)

    def standardise_to(self, sample: Tensor) -> None:
        """Without this, a few huge and nearly constant dimensions of the encoder would dominate."""
        self.centre.copy_(sample.mean(dim=0))
        self.spread.copy_(sample.std(dim=0, correction=0).clamp_min(1e-3))

    def forward(self, batch: Batch) -> tuple[Tensor, list[Tensor]]:
        """The word vectors, [batch, n_words, width], in which the encoder's dimensions come first.

        Also their parts without the treebank and the characters, `neutral_width` wide together.
        """
        tags = batch.columns[:, :, : len(TAG_SIZES)]
        # An absent tag adds nothing, so a column that the file lacks is neutral.
        is_present = to_device(tags > 0, batch.encoded.device)
        embedded = take(self.tags.weight, tags + self._offsets)  # [batch, n_words, n_tags, _]
        tagged = (embedded * is_present[..., None]).sum(dim=2)
        encoded = self.dropout((batch.encoded - self.centre) / self.spread)
        parts = [encoded, tagged + take(self.treebanks.weight, batch.treebank_rows)[:, None]]
        if self.scales is not None:
            scales = _SCALES_MULTIPLIER * take(self.scales, batch.treebank_rows)
            gain, shift = scales[:, None].chunk(2, dim=2)
            parts[0] = torch.addcmul(shift, encoded, 1 + gain)
        if self.spelling is not None:
            parts.append(self.spelling(batch.forms).unflatten(0, batch.mask.shape))
        return torch.cat(parts, dim=2), [encoded, tagged]
