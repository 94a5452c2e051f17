"""Files from the Hugging Face hub, by `NAME` or `NAME@REVISION`, and from its cache.

What is cached is found without the hub's client, which is slow to import.
"""

import logging
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from crac.errors import InputError
from crac.files import write_text

logger = logging.getLogger(__name__)

_PART = r"\w[\w.-]*"
_HUB_ID = re.compile(rf"({_PART}/)?{_PART}(@{_PART}(/{_PART})*)?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")

Wanted = Callable[[Path, Collection[str]], Iterable[str]]
"""Given a folder and the names that a repository has, it yields those that are needed.

Each file is in the folder before the next is asked for. So it can read a small file, and refuse
the repository before any weights are fetched.
"""


class Unavailable(InputError):
    """The hub did not give what was asked for."""


class Lacking(Exception):
    """Raised by a `Wanted`, with a phrase for what the repository does not have."""


class LacksSafetensors(Lacking):
    """A pull request may have them."""


def is_hub_id(name: str) -> bool:
    return _HUB_ID.fullmatch(name) is not None


def without_revision(name: str) -> str:
    return name.partition("@")[0] if is_hub_id(name) else name


def fetch(name: str, wanted: Wanted, *, is_final: Callable[[Path], bool]) -> Path:
    """The snapshot that has all the wanted files. The folder's name is its commit.

    The hub is not asked if a cached one `is_final`. If it does not answer, the cache serves.
    """
    repository, _, revision = name.partition("@")
    cached = cached_snapshot(repository, revision or "main")
    is_whole = cached is not None and _has_all(cached, wanted)
    if cached and is_whole and is_final(cached):
        return cached
    try:
        try:
            return _download(repository, revision or "main", wanted)
        except LacksSafetensors:
            if revision or not (conversion := _conversion(repository)):
                raise
            return _download(repository, conversion, wanted)
    except Lacking as error:
        raise Unavailable(name, None, f"on the hub it has no {error}") from None
    except (OSError, ValueError) as error:
        if cached and is_whole:
            return cached
        cause = _explain(error)
        # Fetching a commit does not tell the cache that it is the main branch's.
        others = [] if revision else [*_cache(repository).glob("snapshots/*")]
        for other in sorted(others, key=lambda path: -path.stat().st_mtime):
            if _has_all(other, wanted):
                logger.warning("%s: %s; using the cached commit %s", name, cause, other.name)
                return other
        raise Unavailable(name, None, cause) from error


def may_move(name: str) -> bool:
    """Whether it names a branch or a tag."""
    revision = name.partition("@")[2]
    return bool(revision) and not _COMMIT.fullmatch(revision)


def cached_snapshot(repository: str, revision: str) -> Path | None:
    """It may lack any of its files."""
    cache = _cache(repository)
    if (reference := cache / "refs" / revision).is_file():
        revision = reference.read_text(encoding="ascii", errors="replace").strip()
    snapshot = cache / "snapshots" / revision
    return snapshot if _COMMIT.fullmatch(revision) and snapshot.is_dir() else None


def cached_pull_requests(repository: str) -> list[str]:
    return [f"refs/pr/{path.name}" for path in sorted(_cache(repository).glob("refs/refs/pr/*"))]


def checked_files(folder: Path, available: Collection[str], wanted: Wanted) -> list[str]:
    return [*_each_available(folder, available, wanted)]


def _each_available(folder: Path, available: Collection[str], wanted: Wanted) -> Iterable[str]:
    for name in wanted(folder, available):
        if name not in available:
            raise Lacking(name)
        yield name


def _cache(repository: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE) / "--".join(["models", *repository.split("/")])


def _has_all(snapshot: Path, wanted: Wanted) -> bool:
    present = {p.relative_to(snapshot).as_posix() for p in snapshot.rglob("*") if p.is_file()}
    try:
        checked_files(snapshot, present, wanted)
    except Lacking:
        return False
    return True


def _download(repository: str, revision: str, wanted: Wanted) -> Path:
    from huggingface_hub import HfApi, constants, hf_hub_download

    found = HfApi().model_info(repository, revision=revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    commit, available = str(found.sha), {file.rfilename for file in found.siblings or ()}
    snapshot = _cache(repository) / "snapshots" / commit
    for name in _each_available(snapshot, available, wanted):
        hf_hub_download(repository, name, revision=commit)
    # The branch moves last, so that a broken download leaves the commit before it in use.
    if cached_snapshot(repository, revision) != snapshot:
        write_text(_cache(repository) / "refs" / revision, commit)
    return snapshot


def _conversion(repository: str) -> str | None:
    """The open pull request in which the hub's own bot has converted the weights, if any."""
    from huggingface_hub import HfApi

    found = HfApi().get_repo_discussions(
        repository, author="SFconvertbot", discussion_type="pull_request", discussion_status="open"
    )
    return next((discussion.git_reference for discussion in found), None)


def _explain(error: BaseException) -> str:
    import requests
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError):
        error = error.__cause__ or error
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, errors.GatedRepoError):
        return "it is gated on the hub; accept its terms there, and run hf auth login"
    if isinstance(error, errors.RevisionNotFoundError):
        return "the hub has no such revision"
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "there is no such folder, and none on the hub, unless a private one (hf auth login)"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "it is no folder and not cached whole, and HF_HUB_OFFLINE is set"
    if status == 429:
        return "the hub has had too many requests (429); try again later, or run hf auth login"
    if status is not None:
        return f"it is no folder, and the hub answered {status}"
    if isinstance(error, requests.RequestException):
        return "it is no folder and not cached whole, and the connection to the hub failed"
    return "it cannot be fetched: " + " ".join(str(error).split())
