"""The official scorer's flaw with a response zero that has the ID of a different key zero.

It keeps its pairs in one table for both directions, and two mentions with the same nodes are one
entry there, whichever file they are from. The rule here is inferred from its results, which
docs/scoring.md lists.
"""

from collections.abc import Hashable

from crac.scoring.alignment import Alignment, Counterparts


def official_counterparts(alignment: Alignment) -> Counterparts:
    """The counterparts that the official scorer reads back from its table."""
    # Entries collide only where zeros are paired by their parents, whatever their IDs.
    if not any(map(alignment.is_zero, alignment.key)):
        return alignment.counterparts()
    key = list(map(alignment.identity, alignment.key))
    response = list(map(alignment.identity, alignment.response))
    table = {key[k]: response[r] for k, r in alignment.pairs.items()}
    table |= {response[r]: key[k] for k, r in alignment.pairs.items()}
    return Counterparts(_look_up(key, table, response), _look_up(response, table, key))


def count_collisions(alignment: Alignment) -> int:
    """How many mentions, of both sides, the table gives another counterpart than their own."""
    return sum(
        own.get(index) != read.get(index)
        for own, read in zip(
            alignment.counterparts(), official_counterparts(alignment), strict=True
        )
        for index in own.keys() | read.keys()
    )


def _look_up(
    mentions: list[Hashable], table: dict[Hashable, Hashable], other_side: list[Hashable]
) -> dict[int, int]:
    """An entry that names no mention of the other side leaves a mention without a counterpart."""
    index_of = {identity: index for index, identity in enumerate(other_side)}
    return {
        index: index_of[table[identity]]
        for index, identity in enumerate(mentions)
        if identity in table and table[identity] in index_of
    }
