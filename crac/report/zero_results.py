"""What `crac score` and `crac report` say about a treebank's zeros."""

from dataclasses import dataclass

from crac.scoring.collisions import count_collisions
from crac.scoring.inputs import Treebank
from crac.scoring.scorer import Counts
from crac.scoring.zeros import ZeroCounts, has_zero_mentions


@dataclass(frozen=True, slots=True)
class ZeroResult:
    counts: ZeroCounts
    notes: list[str]
    """What colliding IDs did to the scores, if anything."""


def zero_result(treebank: Treebank) -> ZeroResult | None:
    """None if the key has no zeros."""
    if not has_zero_mentions(treebank.key):
        return None
    alignments = list(treebank.alignments())
    each = map(ZeroCounts.of, treebank.key, treebank.responses[0], alignments)
    result = ZeroResult(sum(each, ZeroCounts()), [])
    if collisions := sum(map(count_collisions, alignments)):
        fair = sum((Counts.of(a, collisions=False) for a in alignments), Counts()).scores()
        result.notes.append(
            f"{treebank.name}: a response zero has the ID of a different key zero, so the official "
            f"scorer, and these scores, misread {collisions:,} mention{'s' * (collisions > 1)}. "
            f"CoNLL F1 would otherwise be {fair.conll:.2f}."
        )
    return result
