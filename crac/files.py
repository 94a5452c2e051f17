"""Writing files and folders so that a reader sees all of one or none of it."""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path to create a file or folder at; it becomes `target` if the block succeeds.

    A file replaces an existing file. A folder needs `target` to be absent or empty. Either keeps
    the permissions of what it replaces, and until then nobody else can read it.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    shelter = target.with_name(f".{uuid.uuid4().hex[:12]}.partial")
    draft = shelter / "draft"
    try:
        with naming(target):
            shelter.mkdir(0o700)
            yield draft
            for path in draft.rglob("*") if draft.is_dir() else [draft]:
                if path.is_file():
                    with path.open("rb") as handle:
                        os.fsync(handle.fileno())
            _inherit_permissions(draft, target)
            draft.replace(target)
    except OSError as error:
        if isinstance(name := error.filename, str) and Path(name).is_relative_to(shelter):
            inner = Path(name).relative_to(shelter).parts[1:]
            raise OSError(error.errno, error.strerror, str(target.joinpath(*inner))) from error
        raise
    finally:
        _remove(shelter)


@contextmanager
def naming(target: object) -> Iterator[None]:
    """The system does not say which file it had no room for. This adds the name to its error."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno in _NO_ROOM:
            error.filename = str(target)
        raise


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def remove_drafts(folder: Path) -> None:
    """Delete what killed writers left under a folder that nobody else is writing to."""
    for draft in list(folder.rglob(".*.partial")):
        _remove(draft)


def _inherit_permissions(draft: Path, target: Path) -> None:
    """A draft that is a hard link shares its permissions with another file, and keeps those."""
    if not target.exists() or (draft.is_file() and draft.stat().st_nlink > 1):
        return
    old, new = target.stat(), draft.stat()
    if stat.S_IFMT(old.st_mode) != stat.S_IFMT(new.st_mode):
        return
    with suppress(PermissionError):  # Some file systems have no modes.
        draft.chmod(stat.S_IMODE(old.st_mode))
    with suppress(PermissionError):  # Only a member may set the group, and only root the owner.
        if old.st_gid != new.st_gid:
            os.chown(draft, -1, old.st_gid)
        if old.st_uid != new.st_uid:
            os.chown(draft, old.st_uid, -1)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
