"""Which files are whose training and dev data."""

import hashlib
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from crac.corpus.catalog import language_of, load_treebanks
from crac.corpus.document import Document
from crac.corpus.files.discovery import DataFile, find_files, is_blind
from crac.corpus.files.left_out import note_left_out
from crac.corpus.files.splits import path_from, place
from crac.corpus.formats.table import ANNOTATED_SUFFIXES, read_documents
from crac.corpus.limits import check_limits
from crac.errors import CracError, InputError
from crac.source import Source

logger = logging.getLogger(__name__)

_UNMARKED = ""
_NAME = re.compile(r"\w[\w.+-]*")


@dataclass
class TreebankFiles:
    name: str
    splits: dict[str, list[Source]] = field(default_factory=dict)

    @property
    def train(self) -> list[Source]:
        return self.splits.get("train", [])

    @property
    def dev(self) -> list[Source]:
        return self.splits.get("dev") or self.splits.get("minidev", [])

    @property
    def annotated(self) -> list[Source]:
        """What a model can be scored on: the dev set, or else the train set."""
        return self.dev or self.train

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {"train": fingerprint(self.train), "dev": fingerprint(self.dev)}


def find_treebanks(
    data: Path, wanted: Sequence[str] = (), *, split: str = "train"
) -> dict[str, TreebankFiles]:
    """The treebanks that have the split, `train`, `dev` or `annotated`, which is either.

    If one name is wanted and the data lacks it, it becomes the name of the files without an
    official name, provided that they are one corpus.
    """
    files = find_files(data, ANNOTATED_SUFFIXES, exports=True)
    note_left_out(data, files)
    files = _without_blind_minidev(files)
    placed = [(file, *_place(file, data)) for file in files]
    unofficial = {name for file, name, _ in placed if file.treebank is None}
    known = {name for _, name, _ in placed}
    rename = len(wanted) == 1 and wanted[0] not in known and len(unofficial) == 1
    treebanks: dict[str, TreebankFiles] = {}
    for file, name, file_split in placed:
        name = wanted[0] if rename and file.treebank is None else name
        if not _NAME.fullmatch(name):
            cause = f"'{name}' cannot name a treebank: give a name such as de_news with --treebank"
            raise InputError(file.source, None, cause)
        splits = treebanks.setdefault(name, TreebankFiles(name)).splits
        splits.setdefault(file_split, []).append(file.source)
    for treebank in treebanks.values():
        if unmarked := treebank.splits.pop(_UNMARKED, None):
            if treebank.train:
                cause = f"its split is unclear, beside {treebank.train[0].name}: "
                advice = "put train, dev or test in its name, or move it away"
                raise InputError(unmarked[0], None, cause + advice)
            treebank.splits["train"] = unmarked
    found = {name: treebanks[name] for name in sorted(treebanks) if getattr(treebanks[name], split)}
    kind = "train or dev" if split == "annotated" else split
    for name in wanted:
        if name not in found:
            close = get_close_matches(name, found, n=1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise InputError(data, None, f"has no {kind} split of {name}{hint}")
    if not found:
        raise InputError(data, None, f"has no {kind} split, and no other can stand in for it")
    return found


def without(
    treebanks: dict[str, TreebankFiles], excluded: Sequence[str]
) -> dict[str, TreebankFiles]:
    known = {*treebanks, *load_treebanks()}
    known |= set(map(language_of, known))
    for name in excluded:
        if name not in known:
            close = get_close_matches(name.lower(), known, n=1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise CracError(f"data.exclude: '{name}' is no treebank or language of the data{hint}")
    return {n: files for n, files in treebanks.items() if not {n, language_of(n)} & set(excluded)}


def read_all(sources: Sequence[Source]) -> list[Document]:
    documents = []
    for source in sources:
        for document in read_documents(source, only_annotated=True):
            check_limits(document, source)
            documents.append(document)
    return [document for document in documents if document.words]


def fingerprint(sources: Sequence[Source]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        for file in filter(None, (source, source.companion)):
            digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def _without_blind_minidev(files: list[DataFile]) -> list[DataFile]:
    """A blind file has the gold one's name, but every checkpoint and threshold scores 0 on it."""
    blind = [file for file in files if file.split == "minidev" and is_blind(file.source)]
    if blind:
        names = ", ".join(str(file.treebank) for file in blind)
        logger.warning("not using minidev as a dev set where it has no coreference: %s", names)
    return [file for file in files if file not in blind]


def _place(file: DataFile, data: Path) -> tuple[str, str]:
    """All the files that name no split are one corpus, which is named after `data`."""
    placed = place(file, data)
    if placed.treebank is not None and placed.split:
        return placed.treebank, placed.split
    *folders, filename = path_from(data, file)
    return (folders[0] if folders else Path(filename).stem), _UNMARKED
