"""Proposing groups of treebanks from a transfer matrix."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score

from crac.corpus.catalog import Groups

_LIGHTEST = 0.05


def propose_groups(scores: np.ndarray, names: Sequence[str], current: Groups) -> Groups:
    """`scores[i, j]` is source i on target j.

    Two treebanks are close if each keeps most of the other's best score. Average linkage joins
    them, into the number of groups with the best silhouette. A member's weight is the share that
    it keeps on the others. A treebank that was not measured follows its nearest current relative.
    """
    kept = scores / np.maximum(scores.max(axis=0), 1e-9)
    distance = 1 - (kept + kept.T) / 2
    np.fill_diagonal(distance, 0)
    options = [
        AgglomerativeClustering(n, metric="precomputed", linkage="average").fit_predict(distance)
        for n in range(2, len(names))
    ]
    labels = max(
        options,
        key=lambda labels: silhouette_score(distance, labels, metric="precomputed"),
        default=np.zeros(len(names), dtype=int),
    )
    home = {name: f"group{label + 1}" for name, label in zip(names, labels, strict=True)}
    groups: dict[str, dict[str, float]] = {}
    for row, name in enumerate(names):
        peers = (labels == labels[row]) & (np.arange(len(names)) != row)
        weight = float(kept[row, peers].mean()) if peers.any() else 1.0
        groups.setdefault(home[name], {})[name] = round(max(weight, _LIGHTEST), 2)
    for old, members in current.groups.items():
        for name, weight in members.items():
            if name not in home:
                measured = (home[other] for other in current.relatives(name) if other in home)
                groups.setdefault(next(measured, f"{old}_unmeasured"), {})[name] = weight
    return Groups(version=1, groups=dict(sorted(groups.items())))
