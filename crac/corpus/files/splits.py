"""The one rule by which every command reads a file's treebank and split from its path."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from crac.corpus.files.discovery import DataFile
from crac.names import legible

_SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "devel", "development", "val", "valid", "validation"], "dev"),
    **{split: split for split in ("test", "minidev", "minitest")},
}


def place(file: DataFile, root: Path) -> DataFile:
    """The file, found under `root`, with the treebank and split that its path names, if any.

    They come from an official name, or else from a path such as `NAME/val/a.jsonl` or
    `NAME/dev.jsonl`. Folders above `root` never name a split.
    """
    if file.treebank:
        return file
    *folders, filename = path_from(root, file)
    treebanks = [legible(root.resolve().parent.name), *folders]
    for depth in reversed(range(len(folders))):
        if split := _SPLITS.get(folders[depth].lower()):
            return replace(file, treebank=treebanks[depth], split=split)
    words = re.split(r"[._-]", filename.lower())
    # `dev.english.jsonlines` `news_dev.conll` or `de.test.gold.conll`, not `the_test_case.conll`
    ends = (words[0], words[-2] if len(words) > 1 else "", *filename.lower().split("."))
    if split := next((_SPLITS[word] for word in ends if word in _SPLITS), None):
        return replace(file, treebank=treebanks[-1], split=split, is_split_guessed=True)
    return file


def path_from(root: Path, file: DataFile) -> list[str]:
    """The name of `root`, the folders below it, and the file's name. A zip counts as a folder."""
    inside = file.source.path.absolute().relative_to(root.absolute()).parts
    members = [part for member in file.source.members for part in PurePosixPath(member).parts]
    *folders, filename = map(legible, [root.resolve().name, *inside, *members])
    if file.source.alias:  # in place of `annotation/DOCUMENT/USER.tsv`
        folders, filename = folders[:-2] or folders[:1], file.source.alias
    return [*(re.sub(r"(?i)\.zip$", "", folder) for folder in folders), filename]


def select_split(files: Sequence[DataFile], split: str) -> list[DataFile]:
    """The files of a split; minidev or minitest stands in for a treebank's missing dev or test."""
    split = _SPLITS.get(split, split)
    covered = {file.treebank for file in files if file.split == split}
    return [
        file
        for file in files
        if file.split == split or (file.split == f"mini{split}" and file.treebank not in covered)
    ]
