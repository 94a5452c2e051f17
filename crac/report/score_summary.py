"""The scores of one response, as `crac score` and `crac evaluate` print them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from rich.console import Console

from crac.report.score_tables import metric_table, missing_notes, setting, zero_table
from crac.report.tables import OFFICIAL_FILES_NOTE, printable, scores_as_table
from crac.report.zero_results import zero_result
from crac.scoring.inputs import Pairing
from crac.scoring.scorer import Counts, Scores, summary
from crac.scoring.zeros import ZeroCounts


@dataclass
class ScoreSummary:
    singletons: bool
    missing: Sequence[str]
    counts: dict[str, list[Counts]] = field(default_factory=dict)
    """For each treebank that the response has, those of each document."""
    zeros: dict[str, ZeroCounts] = field(default_factory=dict)
    matches: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, pairing: Pairing, match: str | None, singletons: bool, format: str | None) -> Self:
        result, zero_notes = cls(singletons, pairing.missing), []
        for treebank in pairing.read(match, singletons, format):
            result.counts[treebank.name] = treebank.counts()
            result.matches.add(treebank.match)
            if zeros := zero_result(treebank):
                result.zeros[treebank.name] = zeros.counts
                zero_notes += zeros.notes
        scored = {name: own for name, own in result.scores.items() if name in result.counts}
        result.notes = [*missing_notes(scored, pairing.missing), *pairing.notes, *zero_notes]
        return result

    @property
    def scores(self) -> dict[str, Scores]:
        """A missing treebank counts as 0."""
        names = [*self.counts, *self.missing]
        return {name: sum(self.counts.get(name, []), Counts()).scores() for name in names}

    @property
    def setting(self) -> str:
        return setting(self.matches, self.singletons)

    def to_dict(self) -> dict[str, Any]:
        figures = summary(self.scores)
        for name, counts in self.zeros.items():
            figures["treebanks"][name] |= counts.scores().to_dict()
        return figures | ({"missing": self.missing} if self.missing else {})

    def show(self, console: Console) -> None:
        scores, notes = self.scores, [self.setting, *self.notes]
        if len(scores) > 1:
            scores_as_table(scores, notes).show(console)
            if self.zeros:
                console.print()
                zero_table(self.zeros).show(console)
        else:
            [(name, only)] = scores.items()
            metric_table(name, only, self.zeros.get(name)).show(console)
            lines = map(printable, [*notes, OFFICIAL_FILES_NOTE])
            console.print(*lines, sep="\n", style="dim", soft_wrap=True)
