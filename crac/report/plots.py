"""The plots of the experiments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from crac.files import atomic_path
from crac.scoring.bootstrap import Interval


def plot_intervals(
    values: Mapping[str, Interval],
    label: str,
    *,
    points: Mapping[str, Sequence[float]] | None = None,
    mark: float | None = None,
) -> Figure:
    """For each name a dot, its interval, and a tick for each of its `points`; a line at `mark`."""
    figure = Figure(figsize=(7.5, 1.2 + 0.32 * len(values)), layout="constrained")
    axes = figure.subplots()
    rows = range(len(values))
    for row, (name, interval) in enumerate(values.items()):
        if len(own := (points or {}).get(name, ())) > 1:
            axes.plot(own, [row] * len(own), "|", color="black")
        if interval.low is not None and interval.high is not None:
            axes.hlines(row, interval.low, interval.high)
    axes.plot([i.value for i in values.values()], rows, "o")
    if mark is not None:
        axes.axvline(mark, color="grey", linewidth=0.8)
    axes.set_yticks(rows, list(values), parse_math=False)
    axes.invert_yaxis()
    axes.set_xlabel(label, parse_math=False)
    axes.grid(axis="x", alpha=0.3)
    return figure


def plot_matrix(scores: np.ndarray, sources: Sequence[str], targets: Sequence[str]) -> Figure:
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
    return figure


def plot_curves(panels: Mapping[str, Mapping[str, Mapping[int, Interval]]]) -> Figure:
    """A panel for each target, with a line for each method over its numbers of documents."""
    figure = Figure(figsize=(7, 3.8 * len(panels)), layout="constrained")
    for number, (target, methods) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(len(panels), 1, number)
        # Sizes such as 0, 1, 5 and 20 stand at equal distances, and the methods side by side.
        sizes = sorted({size for curve in methods.values() for size in curve})
        for index, (method, curve) in enumerate(methods.items()):
            shift = 0.04 * (index - (len(methods) - 1) / 2)
            places = [sizes.index(size) + shift for size in curve]
            (line,) = axes.plot(places, [i.value for i in curve.values()], "o-", label=method)
            for place, interval in zip(places, curve.values(), strict=True):
                if interval.low is not None and interval.high is not None:
                    axes.vlines(place, interval.low, interval.high, line.get_color(), alpha=0.5)
        axes.set_xticks(range(len(sizes)), list(map(str, sizes)))
        axes.set_title(target, parse_math=False)
        axes.set(xlabel="training documents", ylabel="dev CoNLL F1")
        axes.grid(axis="y", alpha=0.3)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """As PNG or PDF, by the suffix. Publishers refuse matplotlib's default Type 3 fonts."""
    format = path.suffix.removeprefix(".")
    undated = {"CreationDate": None} if format == "pdf" else None
    with atomic_path(path) as draft, rc_context({"pdf.fonttype": 42}):
        figure.savefig(draft, format=format, dpi=100, metadata=undated)
