"""The binary features of an anaphor and a shortlisted antecedent: match, agreement and distance.

They are computed on the device, since only the device knows the shortlist. Their order is that of
stored weights.
"""

import numpy as np
import torch
from torch import Tensor

from crac.model.features.columns import RELATIONS
from crac.model.features.pairs import MENTION_ROW, SENTENCE_EDGES, Category, Pairs
from crac.model.hardware import to_device

N_PAIR_FEATURES = 65
N_MODIFIER_FEATURES = 4

_MENTION_EDGES = np.array([2, 3, 4, 5, 7, 10, 15, 22, 32, 64, 128, 256])
_WORD_EDGES = np.array([1, 2, 3, 5, 9, 17])
_TURN_EDGES = np.array([1, 2, 3])
_FIELDS = [n for n in MENTION_ROW.names or () if n not in ("probability", "bag", "modifiers")]


def pair_features(pairs: Pairs, shortlist: Tensor) -> Tensor:
    """[batch, n_anaphors, n_shortlisted, N_PAIR_FEATURES], of booleans.

    A distance is a run of "at least this far", so one beyond any seen in training counts as the
    farthest seen.
    """
    device, rows = shortlist.device, pairs.mentions
    fields = [*(rows[name] for name in _FIELDS), pairs.bag_sizes, *np.moveaxis(rows["bag"], 2, 0)]
    anaphors, antecedents = _sides(fields, pairs, shortlist)
    names = [*_FIELDS, "bag_size"]
    a, b = (dict(zip(names, side, strict=False)) for side in (anaphors, antecedents))
    a_bag, b_bag = anaphors[len(names) :], antecedents[len(names) :]
    overlap, category = (
        to_device(array, device).gather(2, shortlist) for array in (pairs.overlap, pairs.category)
    )

    features = [a[key] == b[key] for key in ("text", "form", "stem", "suffix", "quoted", "head")]
    for key in ("lemma", "gender", "number", "person", "speaker", "relation"):
        known = (a[key] > 0) & (b[key] > 0)
        features += [known & (a[key] == b[key]), known & (a[key] != b[key])]
    features += [
        overlap >= 1,
        overlap >= 2,
        overlap == b["bag_size"],
        (b_bag == a["stem"]).any(dim=0),
        (a_bag == b["stem"]).any(dim=0),
        a["start"] <= b["end"],
        a["parent"] == b["head"],
        (a["parent"] == b["head"]) & (a["relation"] == RELATIONS["appos"]),
        b["parent"] == a["head"],
        a["grandparent"] == b["head"],
        (a["parent"] >= 0) & (a["parent"] == b["parent"]),
    ]

    def levels(values: np.ndarray) -> Tensor:
        return to_device(values, device).view(-1, 1, 1, 1)

    runs = [
        category == levels(np.array(list(Category))),
        a["index"] - b["index"] >= levels(_MENTION_EDGES),
        a["sentence"] - b["sentence"] >= levels(SENTENCE_EDGES),
        a["start"] - b["end"] > levels(_WORD_EDGES),
        a["turn"] - b["turn"] >= levels(_TURN_EDGES),
    ]
    return torch.cat([torch.stack(features), *runs]).movedim(0, 3)


def modifier_features(pairs: Pairs, shortlist: Tensor) -> Tensor:
    """[batch, n_anaphors, n_shortlisted, N_MODIFIER_FEATURES], for mentions of one noun.

    They say whether the anaphor has a word that the antecedent lacks, the reverse, both (`the old
    bridge`, `the new bridge`), and whether they share one.
    """
    rows = pairs.mentions
    a, b = _sides([rows["stem"], *np.moveaxis(rows["modifiers"], 2, 0)], pairs, shortlist)
    shared = (a[1:, None] == b[None, 1:]) & (a[1:, None] > 0)  # [a's word, b's word, ...]
    adds = ((a[1:] > 0) & ~shared.any(dim=1)).any(dim=0)
    drops = ((b[1:] > 0) & ~shared.any(dim=0)).any(dim=0)
    features = [adds, drops, adds & drops, shared.flatten(0, 1).any(dim=0)]
    return (torch.stack(features) & (a[0] == b[0])).movedim(0, 3)


def _sides(fields: list[np.ndarray], pairs: Pairs, shortlist: Tensor) -> tuple[Tensor, Tensor]:
    """[n_fields, batch, n_anaphors, _]: of each anaphor, and of its shortlisted antecedents."""
    table = to_device(np.stack(fields), shortlist.device)  # [n_fields, batch, n_mentions]
    antecedents = table.gather(2, shortlist.flatten(1).expand(len(table), -1, -1))
    return table[:, :, pairs.first_anaphor :, None], antecedents.view(len(table), *shortlist.shape)
