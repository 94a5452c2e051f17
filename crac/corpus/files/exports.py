"""Picking out the files of annotation tools, whose suffixes other files have too."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from crac.corpus.formats import brat, webanno
from crac.corpus.formats.table import export_format, shown_export_format
from crac.source import Opener, Source

logger = logging.getLogger(__name__)

_CURATED, _UNTOUCHED = "CURATION_USER.tsv", "INITIAL_CAS.tsv"
_PROJECT_FILE = re.compile(r"exportedproject\w*\.json")
_FILE_SUFFIX = re.compile(r"\.[A-Za-z]\w{1,7}")


def find_exports(sources: Sequence[Source]) -> tuple[list[Source], list[Source]]:
    """A file for each annotated document, and the files that are no part of any export."""
    texts = {_stem(s): s for s in sources if s.name.lower().endswith(brat.TEXT_SUFFIX)}
    exports, tables, taken = [], [], set()
    with Opener() as opener:
        for source in sources:
            if not (format := export_format(source, opener)):
                continue
            taken.add(source)
            if format == webanno.FORMAT.name:
                tables.append(source)
            elif format != brat.FORMAT.name:
                exports.append(source)
            elif text := texts.get(_stem(source)):
                exports.append(replace(source, companion=text))
                taken.add(text)
            elif shown_export_format(source, opener) == format:
                exports.append(source)  # reading it will say that its text is missing
    projects = {_path(s).parent for s in sources if _PROJECT_FILE.fullmatch(s.name)}
    documents, projects = _project_documents(tables, projects)
    imported = {project / "source" for project in projects}
    others = [
        s for s in sources if s not in taken and not (imported and _path(s).parent in imported)
    ]
    return exports + documents, others


def with_text(source: Source) -> Source:
    """A file that was named alone, with the text beside it if it is brat's."""
    is_brat = source.name.lower().endswith(brat.FORMAT.suffixes)
    text = source.beside(brat.TEXT_SUFFIX) if is_brat else None
    return replace(source, companion=text) if text and text.is_file() else source


def _project_documents(
    tables: Sequence[Source], projects: set[PurePosixPath]
) -> tuple[list[Source], set[PurePosixPath]]:
    """INCEpTION's projects have `annotation/DOCUMENT/USER.tsv`, and the same under `curation`.

    Gives one file for each document, under the document's name, and the projects that had any.
    """
    chosen = []
    versions: dict[tuple[PurePosixPath, str], list[Source]] = defaultdict(list)
    for source in tables:
        folder = _path(source).parent
        project = folder.parent.parent
        is_named_like_file = _FILE_SUFFIX.fullmatch(folder.suffix)
        is_document = project in projects or is_named_like_file or source.name == _CURATED
        if is_document and folder.parent.name in ("annotation", "curation"):
            versions[project, folder.name].append(source)
        else:
            chosen.append(source)
    for (_, name), own in versions.items():
        stem = (
            PurePosixPath(name).stem if _FILE_SUFFIX.fullmatch(PurePosixPath(name).suffix) else name
        )
        chosen.append(replace(_version(own), alias=stem + webanno.FORMAT.suffixes[0]))
    return chosen, {project for project, _ in versions}


def _version(sources: list[Source]) -> Source:
    """The curated one. A user who only looked at a document has a file too, so else the fullest."""
    curated = [s for s in sources if _path(s).parent.parent.name == "curation"]
    users = curated or [s for s in sources if s.name != _UNTOUCHED] or sources
    if len(users) == 1:
        return users[0]
    fullest = max(sorted(users, key=str), key=lambda source: len(source.read_bytes()))
    others = ", ".join(sorted(source.name for source in users if source is not fullest))
    logger.warning(
        "%s is read as the fullest, and not %s; a curated one goes first", fullest, others
    )
    return fullest


def _path(source: Source) -> PurePosixPath:
    parts = (os.path.abspath(source.path), *source.members)  # noqa: PTH100 (links keep their names)
    return PurePosixPath("/".join(parts).replace("\\", "/"))


def _stem(source: Source) -> str:
    return str(source).rpartition(".")[0]
