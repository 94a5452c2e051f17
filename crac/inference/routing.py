"""Which of a model's treebanks serves a request."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from crac.corpus.catalog import language_of, load_groups
from crac.errors import CracError


@dataclass(frozen=True)
class Route:
    treebank: str | None
    """The treebank whose adapter, heads and thresholds are used; None for the joint model."""
    reason: Literal["own", "language", "group", "stand-in", "only", "joint"]
    zero_shot: bool = False
    """Whether the model was not trained on the treebank, or the language, that was asked for."""
    others: tuple["Route", ...] = ()
    """In an ensemble, the routes through the second and later models."""

    def describe(self) -> str:
        return " + ".join(route._describe() for route in (self, *self.others))

    def _describe(self) -> str:
        source = {
            "own": f"the model of {self.treebank}",
            "language": f"the model of {self.treebank}, of the same language",
            "group": f"the model of {self.treebank}, of the same group",
            "stand-in": f"the model of {self.treebank}, as a stand-in",
            "only": f"the model of {self.treebank}, the only one",
            "joint": "the joint model",
        }[self.reason]
        return f"{source} (zero-shot)" if self.zero_shot else source


def choose_route(
    known: Collection[str], treebank: str | None, language: str | None, *, has_joint: bool = True
) -> Route:
    """The treebank itself, else one of its language or its group, else the joint model."""
    route = _nearest(known, treebank, language)
    if route.treebank is not None or has_joint:
        return route
    if len(known) == 1:
        return Route(next(iter(known)), "only", route.zero_shot)
    raise CracError(
        "the model had no joint stage, so it serves only its treebanks and their kin: "
        f"name one of {', '.join(sorted(known))}"
    )


def _nearest(known: Collection[str], treebank: str | None, language: str | None) -> Route:
    if treebank in known:
        return Route(treebank, "own")
    request = treebank or language
    if request is None:
        return Route(None, "joint")
    relatives = [name for name in load_groups().relatives(request) if name in known]
    for name in [*relatives, *sorted(known)]:
        if language_of(name) == language_of(request):
            return Route(name, "language", zero_shot=treebank is not None)
    if relatives:
        is_member = relatives[0] in load_groups().members(request)
        return Route(relatives[0], "group" if is_member else "stand-in", zero_shot=True)
    return Route(None, "joint", zero_shot=True)
