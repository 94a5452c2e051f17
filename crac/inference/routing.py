"""Which of a model's treebanks serves a request."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from crac.corpus.catalog import language_of, load_groups
from crac.corpus.text.languages import treebank_language
from crac.errors import CracError
from crac.model.sharing.exported import ExportedAdapter
from crac.model.storage import read_description, read_treebank, treebank_folders


@dataclass(frozen=True)
class Route:
    treebank: str | None
    """The treebank whose adapter, heads and thresholds are used; None for the joint model."""
    reason: Literal["own", "language", "group", "stand-in", "only", "fine-tuned", "joint"]
    zero_shot: bool = False
    """Whether the model was not trained on the treebank, or the language, that was asked for."""
    others: tuple["Route", ...] = ()
    """In an ensemble, the routes through the second and later models."""
    has_folder: bool = field(default=True, compare=False)
    """Without one, the treebank has no more than what the joint stage gave it."""

    def describe(self) -> str:
        return " + ".join(route._describe() for route in (self, *self.others))

    def _describe(self) -> str:
        model = f"the {'model of' if self.has_folder else 'joint model as'} {self.treebank}"
        source = {
            "own": model,
            "language": f"{model}, of the same language",
            "group": f"{model}, of the same group",
            "stand-in": f"{model}, as a stand-in",
            "only": f"{model}, the only one",
            "fine-tuned": f"{model}, the one last fine-tuned",
            "joint": "the joint model",
        }[self.reason]
        return f"{source} (zero-shot)" if self.zero_shot else source


class ModelTreebanks(Collection[str]):
    """The treebanks of a model, or of several, and which of them were fine-tuned."""

    def __init__(self, folders: Iterable[Path], adapters: Iterable[ExportedAdapter] = ()) -> None:
        self._names: set[str] = set()
        self._with_folders: set[str] = set()
        self._languages: dict[str, str | None] = {}
        self._generations: dict[str, int] = {}
        self.has_joint = True
        for folder in folders:
            description = read_description(folder)
            self.has_joint &= description.joint
            self._names.update(description.vocabulary.treebanks if description.joint else ())
            for name, path in treebank_folders(folder).items():
                self._with_folders.add(name)
                if (own := read_treebank(path)).generation:
                    self._generations[name], self._languages[name] = own.generation, own.language
        for adapter in adapters:
            own, name = adapter.as_newest(self._generations.values()), adapter.name
            self._with_folders.add(name)
            self._generations[name], self._languages[name] = own.generation, own.language
        self._names |= self._with_folders

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def __len__(self) -> int:
        return len(self._names)

    def language(self, treebank: str | None) -> str | None:
        """That of a treebank, or of the one that serves where none is named."""
        treebank = treebank or self._newest(self._generations)
        return self._languages.get(treebank or "") or treebank_language(treebank)

    def route(self, treebank: str | None, language: str | None) -> Route:
        """As `choose_route`, but a fine-tuned treebank comes first wherever there is a choice."""
        if treebank is None and language is None:
            if newest := self._newest(self._generations):
                return Route(newest, "fine-tuned")
        elif treebank not in self and (wanted := language or treebank_language(treebank)):
            alike = [name for name in self._generations if self.language(name) == wanted]
            if newest := self._newest(alike):
                return Route(newest, "language", zero_shot=treebank is not None)
        route = choose_route(self, treebank, language, has_joint=self.has_joint)
        return replace(route, has_folder=route.treebank in self._with_folders)

    def _newest(self, names: Collection[str]) -> str | None:
        """None if one run fine-tuned several."""
        last = max((self._generations[name] for name in names), default=0)
        newest = [name for name in names if self._generations[name] == last]
        return newest[0] if len(newest) == 1 else None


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
