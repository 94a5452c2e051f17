"""The data on which `crac transfer` scores a treebank, whatever splits it comes with."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from crac.corpus.document import Document
from crac.corpus.files.treebanks import TreebankFiles, read_all
from crac.corpus.heads import has_placeholder_heads
from crac.errors import InputError
from crac.source import Source
from crac.workflows.predictions import write_split

_HELD_OUT = 1 / 3


@dataclass(frozen=True)
class Target:
    files: TreebankFiles
    data: Path
    """Where training finds those files."""
    n_train: int
    notes: tuple[str, ...] = ()


def matrix_targets(
    files: Mapping[str, TreebankFiles], named: Sequence[str], known: Collection[str]
) -> dict[str, TreebankFiles]:
    """Each with its dev set, or else with its train set as one; those that the model knows first.

    The model has probably seen the train set of a treebank that it knows, so that stands in only
    if it was named, or if there is nothing else.
    """
    names = [name for name in files if name in named or not named]
    if not named:
        names = [name for name in names if files[name].dev or name not in known] or names
    names.sort(key=lambda name: name not in known)
    return {name: TreebankFiles(name, {"dev": files[name].annotated}) for name in names}


def few_shot_target(files: TreebankFiles, data: Path, folder: Path) -> Target:
    """Without a dev set, a third of the documents become one, and both parts go to `folder`."""
    name = files.name
    if files.dev:
        return Target(files, data, len(read_all(files.train)))
    documents = read_all(files.train)
    if len(documents) < 2:
        return Target(TreebankFiles(name, {"dev": files.train}), data, 0)
    count = max(1, round(_HELD_OUT * len(documents)))
    held_out = set(random.Random(0).sample(range(len(documents)), count))
    parts: dict[str, list[Document]] = {"train": [], "dev": []}
    for number, document in enumerate(documents):
        parts["dev" if number in held_out else "train"].append(document)
    as_jsonl = has_placeholder_heads(documents)
    splits = {
        split: [Source.from_path(write_split(own, folder, name, split, as_jsonl=as_jsonl))]
        for split, own in parts.items()
    }
    note = f"{name} has no dev set: {count} of its {len(documents)} documents were held out."
    return Target(TreebankFiles(name, splits), folder, len(parts["train"]), (note,))


def check_annotated(files: TreebankFiles) -> None:
    """Every source would score 0 on a blind file, and the first of them would win."""
    documents = (document for source in files.annotated for document in read_all([source]))
    if not any(len(entity.mentions) > 1 for document in documents for entity in document.entities):
        raise InputError(files.annotated[0], None, f"{files.name} has no coreference to score")
