"""Fetching a CorefUD release, or the files of an edition of the shared task."""

import hashlib
import logging
import re
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import httpx

from crac.corpus.catalog import official_treebanks
from crac.corpus.files.discovery import DataFile, find_in_zip, is_blind
from crac.corpus.files.protection import check_writable
from crac.corpus.files.splits import select_split
from crac.errors import CracError, InputError
from crac.files import atomic_path
from crac.progress import progress
from crac.source import Source

logger = logging.getLogger(__name__)

_LINDAT = "https://lindat.mff.cuni.cz/repository/server/api/core/bitstreams/handle/11234"
_TASK = "https://ufal.mff.cuni.cz/~mnovak/files"
_YEARS = {"1.1": 2023, "1.2": 2024, "1.3": 2025, "1.4": 2026}


@dataclass(frozen=True, slots=True)
class Package:
    filename: str
    url: str
    split: str
    """A split that the zip must have files of."""
    version: str
    reported_sha256: str | None = None
    """Recorded by a third party, so a mismatch is only a warning."""
    blind: bool | None = None
    """Whether its files lack coreference, where their names do not tell."""


def _release(version: str, handle: str, sha256: str | None = None) -> Package:
    filename = f"CorefUD-{version}-public.zip"
    return Package(filename, f"{_LINDAT}/{handle}/{filename}", "train", version, sha256)


def _blind_test(version: str) -> Package:
    return Package("test-blind.zip", f"{_TASK}/corefud-{version}/test-blind.zip", "test", version)


def _task_zips(folder: str, version: str, inputs: str) -> tuple[Package, ...]:
    """The unconstrained track's files. Inputs of the kind `zeropred` have predicted empty nodes."""

    def package(kind: str, split: str) -> Package:
        name = f"unc-{kind}-{split}.zip"
        return Package(name, f"{_TASK}/{folder}/{name}", split, version, blind=kind != "gold")

    return (
        package("gold", "train"),
        package("gold", "minidev"),
        package(f"input_{inputs}", "minidev"),
        package(f"input_{inputs}", "minitest"),
    )


PACKAGES = {
    "1.1": _release("1.1", "1-5053"),
    "1.2": _release("1.2", "1-5478"),
    "1.3": _release("1.3", "1-5896"),
    "1.4": _release(
        "1.4", "1-6108", "51814a8e2996f459cf3f4fa491c161b4fd59991d3390b4484dac901600cd9173"
    ),
    "test-blind": _blind_test("1.1"),
}
EDITIONS = {
    "2023": (PACKAGES["1.1"], _blind_test("1.1")),
    "2024": (PACKAGES["1.2"], _blind_test("1.2")),
    "2025": _task_zips("crac25", "1.3", "blind"),
    "2025-zeropred": _task_zips("crac25", "1.3", "zeropred"),
    "2026": _task_zips("crac26", "1.4", "blind"),
    "2026-zeropred": _task_zips("crac26", "1.4", "zeropred"),
}


def download(
    name: str,
    folder: Path,
    *,
    url: str | None = None,
    sha256: str | None = None,
    force: bool = False,
) -> Path:
    """Fetch one of PACKAGES into `folder` and return the zip, or one of EDITIONS into
    `folder/name` and return that.

    A zip that is there already is checked and kept. A new one appears only once it is checked.
    """
    if name in EDITIONS:
        if sha256:
            raise CracError(f"--sha256 checks one zip, and {name} has {len(EDITIONS[name])}")
        return download_edition(name, folder / name, url=url, force=force)
    if name not in PACKAGES:
        names = ", ".join([*EDITIONS, *PACKAGES])
        raise CracError(f"nothing to download is called {name!r}: choose {names}")
    return _obtain(replace(PACKAGES[name], url=url or PACKAGES[name].url), folder, sha256, force)


def download_edition(
    name: str, folder: Path, *, url: str | None = None, force: bool = False
) -> Path:
    """Fetch the zips of one of EDITIONS into `folder`. `url` is a folder that mirrors them.

    They stay zipped, which keeps a gold and a blind file of the same name apart.
    """
    for package in EDITIONS[name]:
        address = f"{url.rstrip('/')}/{package.filename}" if url else package.url
        _obtain(replace(package, url=address), folder, None, force)
    return folder


def _obtain(package: Package, folder: Path, sha256: str | None, force: bool) -> Path:
    target = folder / package.filename
    if target.exists() and not force:
        if fault := _fault(target, package, sha256):
            raise InputError(target, None, f"{fault}; remove it, or download with --force")
        logger.info("%s is already there", target)
        return target
    check_writable(target)
    with atomic_path(target) as draft:
        _fetch(package, draft)
        if fault := _fault(draft, package, sha256):
            raise InputError(package.url, None, f"the answer {fault}")
    return target


def _fetch(package: Package, path: Path) -> None:
    try:
        with httpx.stream("GET", package.url, follow_redirects=True, timeout=60) as response:
            if response.status_code != httpx.codes.OK:
                cause = f"the server answered {response.status_code} {response.reason_phrase}"
                raise InputError(package.url, None, cause)
            length = response.headers.get("Content-Length")
            total = int(length) if length else None
            with path.open("wb") as file, progress(package.filename, total) as advance:
                for chunk in response.iter_bytes():
                    advance(file.write(chunk))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"the download failed ({error}); try again, or name a mirror with --url"
        raise InputError(package.url, None, cause) from None


def _fault(path: Path, package: Package, sha256: str | None) -> str | None:
    """Why the file is not the zip expected, if it is not."""
    if not zipfile.is_zipfile(path):
        return "is not a whole zip (a web page, perhaps)"
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if sha256 and digest != sha256.lower():
        return f"has SHA-256 {digest}, not {sha256}"
    try:
        files = find_in_zip(Source.from_path(path))
        for data_file in files:
            data_file.source.read_bytes()  # checks its CRC
    except InputError as error:
        return f"is not the zip expected: {error.cause}"
    if not select_split(files, package.split):
        return f"has no files named <treebank>-corefud-{package.split}.conllu"
    if package.blind is not None and package.blind != all(is_blind(f.source) for f in files):
        return "has coreference, so it is not blind" if package.blind else "has no coreference"
    if others := _versions(files) - {package.version}:
        return f"is CorefUD {', '.join(sorted(others))}, not {package.version}"
    # A flat zip names no version, and has the same file name in several years.
    treebanks = {file.treebank for file in files}
    for version, year in _YEARS.items():
        if version != package.version and treebanks == set(official_treebanks(year)):
            return f"has the treebanks of {year}, not of {_YEARS[package.version]}"
    if package.reported_sha256 not in (None, digest):
        logger.warning("%s differs from the copy whose SHA-256 is on record", package.filename)
    return None


def _versions(files: list[DataFile]) -> set[str]:
    paths = ("/".join(file.source.members) for file in files)
    return {version for path in paths for version in re.findall(r"CorefUD-(\d+\.\d+)", path)}
