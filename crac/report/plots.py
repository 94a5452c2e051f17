"""The plots of the experiments, as PNG files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from crac.files import atomic_path
from crac.scoring.bootstrap import Interval


def plot_intervals(
    path: Path, values: Mapping[str, Interval], label: str, *, mark: float | None = None
) -> None:
    """A dot with its interval for each name, and a line at `mark`."""
    figure = Figure(figsize=(7.5, 1.2 + 0.32 * len(values)), layout="constrained")
    axes = figure.subplots()
    rows = range(len(values))
    for row, interval in enumerate(values.values()):
        if interval.low is not None and interval.high is not None:
            axes.hlines(row, interval.low, interval.high)
    axes.plot([i.value for i in values.values()], rows, "o")
    if mark is not None:
        axes.axvline(mark, color="grey", linewidth=0.8)
    axes.set_yticks(rows, list(values), parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel(label, parse_math=False)
    axes.grid(axis="x", alpha=0.3)
    _save(figure, path)


def plot_matrix(
    path: Path, scores: np.ndarray, sources: Sequence[str], targets: Sequence[str]
) -> None:
    """A heat map. Targets differ in difficulty, so colour is the gap to the column's best."""
    figure = Figure(
        figsize=(3.5 + 0.5 * len(targets), 2 + 0.4 * len(sources)), layout="constrained"
    )
    axes = figure.subplots()
    gaps = scores - scores.max(axis=0)
    worst = min(gaps.min(), -1)
    image = axes.imshow(gaps, cmap="viridis", aspect="auto", vmin=worst, vmax=0)
    for (row, column), score in np.ndenumerate(scores):
        colour = "black" if gaps[row, column] > 0.45 * worst else "white"
        axes.text(column, row, f"{score:.0f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(targets)), targets, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(sources)), sources, parse_math=False)
    axes.set(xlabel="target", ylabel="source", title="Dev CoNLL F1")
    figure.colorbar(image, label="points below the target's best")
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with atomic_path(path) as draft:
        figure.savefig(draft, format="png", dpi=100)
