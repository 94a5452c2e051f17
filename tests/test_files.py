import errno
import os
import stat

import pytest

from crac.files import atomic_path, write_text


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("wanted", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_permissions_and_its_draft_is_private(tmp_path, wanted):
    target = tmp_path / "a"
    target.write_text("old")
    target.chmod(wanted)
    with atomic_path(target) as draft:
        draft.write_text("new")
        assert mode(draft.parent) & 0o077 == 0
    assert (target.read_text(), mode(target)) == ("new", wanted)
    assert list(tmp_path.iterdir()) == [target]


def test_a_new_file_is_like_any_other(tmp_path):
    write_text(tmp_path / "a", "")
    (tmp_path / "b").write_text("")
    assert mode(tmp_path / "a") == mode(tmp_path / "b")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_file_keeps_its_owner_and_group(tmp_path):
    target = tmp_path / "a"
    target.write_text("old")
    os.chown(target, 1234, 5678)
    write_text(target, "new")
    assert (target.stat().st_uid, target.stat().st_gid) == (1234, 5678)


def test_an_empty_folder_keeps_its_permissions(tmp_path):
    (tmp_path / "a").mkdir(0o710)
    with atomic_path(tmp_path / "a") as draft:
        write_text(draft / "b", "new")
    assert (mode(tmp_path / "a"), (tmp_path / "a" / "b").read_text()) == (0o710, "new")


def test_a_linked_file_keeps_its_own_permissions(tmp_path):
    for name, own in {"source": 0o644, "target": 0o600}.items():
        (tmp_path / name).write_text(name)
        (tmp_path / name).chmod(own)
    with atomic_path(tmp_path / "target") as draft:
        os.link(tmp_path / "source", draft)
    assert mode(tmp_path / "source") == 0o644


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    with (
        pytest.raises(OSError) as raised,
        atomic_path(tmp_path / "model") as folder,
        atomic_path(folder / "weights"),
    ):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (raised.value.errno, raised.value.filename) == (
        errno.ENOSPC,
        str(tmp_path / "model" / "weights"),
    )
    assert list(tmp_path.iterdir()) == []
