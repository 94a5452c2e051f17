"""Finding zeros from their parents' vectors, as CorPipe's one-stage model does (Straka 2024).

    h_k(w)      = LN(GeLU(DO(W_k [x_w, children(w)])))      for the slots k = 1, 2 of each word w
    p(r | w, k) = softmax(V_k h_k(w))                       over no zero and each relation r
    zero(w, k)  = x_w + U h_k(w) + e_r                      its word vector, for the linker

The second slot counts only if the first holds a zero. children(w) marks the relations of the word's
dependents, where there is a tree. h sees no treebank embedding, so a language without training data
gets its zeros whichever treebank serves it.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from crac.model.features.columns import RELATIONS, Ints
from crac.model.features.zeros import N_SLOTS, ZERO_RELATIONS, Zeros, child_relations
from crac.model.hardware import take, to_device
from crac.model.heads.extractor import projection

_CHILD_MULTIPLIER = 4  # scales these few inputs, which multiplies their weights' learning rate


@dataclass(frozen=True)
class SlotScores:
    """Class 0 is no zero, and class 1 + r the relation r."""

    hidden: Tensor  # [batch, n_words, N_SLOTS, width]
    logits: Tensor  # [batch, n_words, N_SLOTS, n_classes]


class ZeroHead(nn.Module):
    def __init__(self, *, input_width: int, word_width: int, width: int, dropout: float) -> None:
        super().__init__()
        n_inputs, n_classes = input_width + 1 + len(RELATIONS), 1 + len(ZERO_RELATIONS)
        self.slots = nn.ModuleList(projection(n_inputs, width, dropout) for _ in range(N_SLOTS))
        self.classifiers = nn.ModuleList(nn.Linear(width, n_classes) for _ in range(N_SLOTS))
        self.to_word = nn.Linear(width, word_width)
        self.relations = nn.Embedding(len(ZERO_RELATIONS), word_width)
        nn.init.normal_(self.relations.weight, std=0.1)
        for classifier in self.classifiers:  # most words have no zero
            nn.init.constant_(classifier.get_parameter("bias")[:1], 6.0)

    def forward(self, parts: list[Tensor], columns: Ints) -> SlotScores:
        """`parts` are [batch, n_words, _], and `input_width` wide together."""
        children = child_relations(columns.reshape(-1, columns.shape[2]))
        marks = (
            to_device(children, parts[0].device).to(parts[0].dtype).unflatten(0, columns.shape[:2])
        )
        inputs = torch.cat([*parts, _CHILD_MULTIPLIER * marks], dim=2)
        hidden = [slot(inputs) for slot in self.slots]
        logits = [classify(own) for classify, own in zip(self.classifiers, hidden, strict=True)]
        return SlotScores(torch.stack(hidden, dim=2), torch.stack(logits, dim=2))

    def insert(self, words: Tensor, scores: SlotScores, zeros: list[Zeros]) -> Tensor:
        """[batch, n_words + most zeros, word_width]: each example's words with its zeros."""
        n_examples, n_words = words.shape[:2]
        parent = np.concatenate([row * n_words + own.parent for row, own in enumerate(zeros)])
        slot = np.concatenate([own.slot for own in zeros])
        relation = np.concatenate([own.relation for own in zeros])
        words = words.flatten(0, 1)
        hidden = take(scores.hidden.flatten(0, 2), parent * N_SLOTS + slot)
        vectors = take(words, parent) + self.to_word(hidden) + take(self.relations.weight, relation)

        rows = np.zeros((n_examples, n_words + max(map(len, zeros))), dtype=np.int64)
        first_zero = len(words)
        for row, own in enumerate(zeros):
            rows[row, own.moved(np.arange(n_words))] = row * n_words + np.arange(n_words)
            rows[row, own.positions] = first_zero + np.arange(len(own))
            first_zero += len(own)
        return take(torch.cat([words, vectors]), rows)
