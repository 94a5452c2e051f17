"""Licences by their ids on the Hugging Face hub, and the one that several add up to."""

from collections.abc import Iterable
from dataclasses import dataclass

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Licence:
    title: str
    non_commercial: bool = False
    share_alike: bool = False


LICENCES = {
    "cc0-1.0": Licence("CC0"),
    "mit": Licence("MIT"),
    "apache-2.0": Licence("Apache 2.0"),
    "cc-by-4.0": Licence("CC BY 4.0"),
    "cc-by-sa-4.0": Licence("CC BY-SA 4.0", share_alike=True),
    "cc-by-nc-4.0": Licence("CC BY-NC 4.0", non_commercial=True),
    "cc-by-nc-sa-4.0": Licence("CC BY-NC-SA 4.0", non_commercial=True, share_alike=True),
}
"""From the least restrictive to the most."""


def title_of(licence: str | None) -> str:
    return LICENCES[licence].title if licence in LICENCES else licence or UNKNOWN


def inherited(licences: Iterable[str | None]) -> str:
    """The first licence that has the conditions of all these, and comes before none of them.

    Terms that are not known may forbid anything. Beside them, a licence that only asks for credit
    would promise too much, so the result is UNKNOWN unless a known one restricts use or sharing.
    """
    given = set(licences)
    known = [licence for name, licence in LICENCES.items() if name in given]
    conditions = any(k.non_commercial for k in known), any(k.share_alike for k in known)
    if any(conditions):
        return next(
            n for n, k in LICENCES.items() if (k.non_commercial, k.share_alike) == conditions
        )
    if not known or len(known) < len(given):
        return UNKNOWN
    return max(filter(None, given), key=list(LICENCES).index)
