"""All that a model has above its encoder."""

from torch import nn

from crac.model.config import HeadsConfig, Vocabulary
from crac.model.heads.extractor import Extractor
from crac.model.heads.linker import Linker
from crac.model.heads.words import WordVectors


class Heads(nn.Module):
    def __init__(self, config: HeadsConfig, vocabulary: Vocabulary, encoder_width: int) -> None:
        super().__init__()
        self.config = config
        self.words = WordVectors(
            encoder_width=encoder_width,
            n_treebanks=len(vocabulary.treebanks),
            scales=config.treebank_scales,
            characters=vocabulary.characters if config.characters else None,
            dropout=config.dropout / 2,
        )
        self.extractor = Extractor(
            word_width=self.words.width,
            width=config.mention_width,
            max_span=config.max_span,
            dropout=config.dropout,
            syntax=config.syntax,
        )
        self.linker = Linker(config, word_width=self.words.width, encoder_width=encoder_width)
