"""Who else may enter the home."""

import os
import stat

import pytest

from duduclaw.home import close_to_others, open_home
from tests.documents import write

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a folder away.")
STRANGER = 54321


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def test_a_fresh_home_is_closed(tmp_path):
    assert mode(open_home(str(tmp_path / "new" / "home"))) == 0o700


@pytest.mark.parametrize(
    ("found", "left"),
    [(0o755, 0o700), (0o775, 0o700), (0o750, 0o700), (0o777, 0o700), (0o2750, 0o2750), (0o2775, 0o2770)],
)
def test_an_old_home_is_closed_but_to_a_group_that_was_let_in(tmp_path, found, left):
    tmp_path.chmod(found)
    assert mode(open_home(str(tmp_path))) == left


@as_root
def test_a_group_that_the_operator_chose_stays_in(tmp_path):
    os.chown(tmp_path, -1, STRANGER)
    tmp_path.chmod(0o755)
    assert mode(open_home(str(tmp_path))) == 0o750


@pytest.mark.parametrize(("owner", "found"), [(-1, 0o1777), pytest.param(STRANGER, 0o777, marks=as_root)])
def test_in_a_folder_that_is_not_ours_what_we_keep_is_closed(tmp_path, owner, found):
    write(tmp_path / "agents/sales/attachments/1_a.pdf")
    write(tmp_path / "task_changes.jsonl", b"{}")
    os.chown(tmp_path, owner, -1)
    tmp_path.chmod(found)
    assert close_to_others(tmp_path)
    assert mode(tmp_path) == found
    inside = {path.name: mode(path) for path in tmp_path.iterdir()}
    assert inside == {"agents": 0o700, "attachments": 0o700, "cache": 0o700, "task_changes.jsonl": 0o600}


@as_root
def test_root_does_not_shut_the_service_out_of_a_volume(tmp_path):
    os.chown(write(tmp_path / "secret.key", b"key"), STRANGER, STRANGER)
    tmp_path.chmod(0o777)
    open_home(str(tmp_path))
    assert (mode(tmp_path), os.listdir(tmp_path)) == (0o777, ["secret.key"])


def test_a_link_in_a_common_folder_is_not_followed(tmp_path):
    home, other = tmp_path / "home", write(tmp_path / "other" / "a.pdf").parent
    home.mkdir()
    home.chmod(0o1777)
    (home / "agents").symlink_to(other)
    assert (close_to_others(home), mode(other)) == (False, 0o755)
