"""Link accuracy. A link joins a mention to the previous mention of its entity."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from crac.corpus.document import Document
from crac.scoring.alignment import Alignment, ScoredMention
from crac.scoring.categories import CATEGORIES, pair_category
from crac.scoring.errors import sentence_of

DISTANCES = ("0", "1", "2", "3–4", "5–9", "10–49", "50+")
_DISTANCE_STARTS = (0, 1, 2, 3, 5, 10, 50)


@dataclass(frozen=True, slots=True)
class Link:
    in_key: bool
    distance: str
    """One of DISTANCES, in sentences."""
    category: str
    found: bool
    """The other side has both mentions."""
    correct: bool
    """The other side has both in one entity."""


@dataclass(slots=True)
class LinkAccuracy:
    """Counts, and shares in percent that are None where there is nothing to divide by."""

    in_key: int = 0
    found: int = 0
    recalled: int = 0
    in_response: int = 0
    correct: int = 0

    @property
    def recall(self) -> float | None:
        return _percent(self.recalled, self.in_key)

    @property
    def accuracy(self) -> float | None:
        """Recall of the links whose two mentions were found: the linker's own share."""
        return _percent(self.recalled, self.found)

    @property
    def precision(self) -> float | None:
        return _percent(self.correct, self.in_response)

    def add(self, link: Link) -> None:
        if link.in_key:
            self.in_key += 1
            self.found += link.found
            self.recalled += link.correct
        else:
            self.in_response += 1
            self.correct += link.correct


def find_links(key: Document, response: Document, alignment: Alignment) -> list[Link]:
    in_response = {k: alignment.response[r].entity for k, r in alignment.key_to_response().items()}
    in_key = {r: alignment.key[k].entity for r, k in alignment.response_to_key().items()}
    return [
        *_links(key, alignment.key, in_response, in_key=True),
        *_links(response, alignment.response, in_key, in_key=False),
    ]


def by_distance(links: Iterable[Link]) -> dict[str, LinkAccuracy]:
    groups = {name: LinkAccuracy() for name in DISTANCES}
    for link in links:
        groups[link.distance].add(link)
    return groups


def by_category(links: Iterable[Link]) -> dict[str, LinkAccuracy]:
    groups = {name: LinkAccuracy() for name in CATEGORIES}
    for link in links:
        groups[link.category].add(link)
    return groups


def _links(
    document: Document,
    mentions: Sequence[ScoredMention],
    other_entity: Mapping[int, int],
    *,
    in_key: bool,
) -> Iterator[Link]:
    latest: dict[int, int] = {}
    for index, item in enumerate(mentions):
        previous = latest.get(item.entity)
        latest[item.entity] = index
        if previous is None:
            continue
        a, b = mentions[previous].mention, item.mention
        distance = sentence_of(document, b.start) - sentence_of(document, a.start)
        found = previous in other_entity and index in other_entity
        yield Link(
            in_key,
            DISTANCES[bisect_right(_DISTANCE_STARTS, distance) - 1],
            pair_category(document, a, b),
            found,
            found and other_entity[previous] == other_entity[index],
        )


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
