"""What an experiment measured of a system over its seeds, and the columns that show it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from statistics import fmean

from crac.report.score_tables import METRIC_NAMES
from crac.report.tables import OFFICIAL_FILES_NOTE, Cell
from crac.scoring.bootstrap import Treebanks
from crac.scoring.scorer import CONLL_METRICS, Counts
from crac.scoring.seeds import Estimate, estimate_difference, estimate_score

Columns = dict[str, Cell]


@dataclass(frozen=True)
class Amount:
    documents: int = 0
    words: int = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.documents + other.documents, self.words + other.words)

    def columns(self, split: str) -> Columns:
        return {f"{split} documents": self.documents, f"{split} words": self.words}


@dataclass(frozen=True)
class Scored:
    """One model on one dev set."""

    counts: list[Counts]
    dev: Amount
    match: str
    predicted_zeros: bool
    key: str
    predictions: str
    """Both are files, named from the experiment's folder."""

    @property
    def conll(self) -> float:
        return sum(self.counts, Counts()).scores().conll

    def files(self) -> Columns:
        return {"Match": self.match, "Key": self.key, "Predictions": self.predictions}


@dataclass(frozen=True)
class Run:
    """One seed of a system, by treebank."""

    scored: Mapping[str, Scored]
    train: Mapping[str, Amount] = field(default_factory=dict)

    def only(self, treebank: str) -> "Run":
        train = self.train.get(treebank, Amount())
        return Run({treebank: self.scored[treebank]}, {treebank: train})

    def counts(self) -> Treebanks:
        return {name: own.counts for name, own in self.scored.items()}


Runs = Mapping[int, Run]
"""By seed."""


class Summary:
    """A system's means over seeds and treebanks, and its gain over a baseline of the same seeds."""

    def __init__(self, runs: Runs, baseline: Runs | None = None) -> None:
        self.runs = runs
        counts = [run.counts() for run in runs.values()]
        self.score = estimate_score(counts)
        self.gain: Estimate | None = None
        if baseline is not None:
            self.gain = estimate_difference([baseline[seed].counts() for seed in runs], counts)

    @property
    def p_value(self) -> float | None:
        return self.gain.p_value if self.gain else None

    def metrics(self) -> Columns:
        each = [own for run in self.runs.values() for own in run.counts().values()]
        scores = [sum(counts, Counts()).scores() for counts in each]
        return {METRIC_NAMES[m]: fmean(getattr(s, m).f1 for s in scores) for m in CONLL_METRICS}

    def seeds(self) -> Columns:
        each = zip(self.runs, self.score.by_seed, strict=True)
        return {"SD": self.score.standard_deviation, **{f"Seed {n}": score for n, score in each}}

    def amounts(self) -> Columns:
        """Where seeds draw other documents, the mean."""
        train = [sum(run.train.values(), Amount()) for run in self.runs.values()]
        dev = sum((own.dev for own in next(iter(self.runs.values())).scored.values()), Amount())
        documents, words = (round(fmean(each)) for each in zip(*map(astuple, train), strict=True))
        return Amount(documents, words).columns("Train") | dev.columns("Dev")

    def score_as_numbers(self) -> Columns:
        mean = self.score.mean
        return {"CoNLL": mean.value, "Low": mean.low, "High": mean.high}

    def score_as_text(self) -> Columns:
        return {"CoNLL": self.score.mean.value, "95% interval": self.score.mean.bounds()}

    def gain_as_numbers(self) -> Columns:
        if self.gain is None:
            return {"Gain": 0.0, "Gain low": None, "Gain high": None, "p": None}
        mean = self.gain.mean
        return {"Gain": mean.value, "Gain low": mean.low, "Gain high": mean.high, "p": self.p_value}

    def gain_as_text(self) -> Columns:
        if self.gain is None:
            return {"Gain": 0.0, "Interval": None, "p": None}
        mean = self.gain.mean
        return {"Gain": mean.value, "Interval": mean.bounds(), "p": format_p(self.p_value)}

    def figures(self) -> Columns:
        """Everything, as numbers."""
        score, gain = self.score_as_numbers(), self.gain_as_numbers()
        return score | self.metrics() | self.seeds() | gain | self.amounts()


def format_p(p_value: float | None) -> str | None:
    return None if p_value is None else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def each_run(labels: Columns, runs: Runs, treebank_column: str) -> list[Columns]:
    """A row for each seed and treebank, with the files that give its score."""
    rows = []
    for seed, run in runs.items():
        for name, scored in run.scored.items():
            own = Summary({seed: run.only(name)})
            place: Columns = {treebank_column: name, "Seed": seed, "CoNLL": scored.conll}
            figures = own.metrics() | own.amounts() | scored.files()
            rows.append(labels | place | figures)
    return rows


def interval_note(seeds: Sequence[int]) -> str:
    if len(seeds) == 1:
        return (
            f"One seed ({seeds[0]}): the 95% intervals and p, from a jackknife of the documents, "
            "leave out the variation between seeds."
        )
    return (
        f"Means of {len(seeds)} seeds ({', '.join(map(str, seeds))}). The 95% intervals and p are "
        "from a paired t test over seeds and jackknifed documents, with Cochran and Cox's "
        "critical value."
    )


def scoring_notes(runs: Iterable[Run]) -> list[str]:
    scored = [item for run in runs for item in run.scored.items()]
    cases = {
        "One document gives no interval": [n for n, own in scored if own.dev.documents == 1],
        "Exact match, for want of heads": [n for n, own in scored if own.match == "exact"],
        "With predicted zeros": [n for n, own in scored if own.predicted_zeros],
    }
    notes = [f"{case}: {', '.join(sorted({*names}))}." for case, names in cases.items() if names]
    return [*notes, OFFICIAL_FILES_NOTE]
