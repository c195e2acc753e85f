"""deploy/backup: taken while files arrive, taken again, and going wrong."""

import hashlib
import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from duduclaw.restoring.backups import choose
from tests.backups import SCRIPT, back_up, copied, history
from tests.compatibility.record import RELEASES
from tests.documents import write
from tests.service import Service
from tests.waiting import until


@pytest.mark.slow
def test_a_backup_of_a_busy_service_restores_every_file_with_its_story(tmp_path):
    backup, delivered, enough = tmp_path / "backup", [], threading.Event()
    with (
        Service(tmp_path / "home", "--role", "web", DUDUCLAW_PREWARM="false") as service,
        ThreadPoolExecutor() as pool,
    ):
        agent, directory = service.new_agent()
        os.mkfifo(directory / "pipe")

        def deliver():
            for number in itertools.takewhile(lambda _: not enough.is_set(), itertools.count()):
                text = f"📎DELIVER:{write(directory / f'見積書 {number}.pdf')}"
                reply = {"agent": agent, "text": text, "task_id": "t1"}
                delivered.extend(service.http.post("/api/replies", json=reply).json()["deliveries"])

        delivering = pool.submit(deliver)
        try:
            until(lambda: len(delivered) >= 3)
            assert back_up(service.env, backup).returncode == 0
            erased = delivered[0]["file"]
            service.http.delete(
                "/api/files", params={"agent": agent, "name": erased["name"]}
            ).raise_for_status()
            before = delivered[1:]
            done = back_up(service.env, backup)
        finally:
            enough.set()
        delivering.result()
    assert done.returncode == 0, done.stderr
    first, _second = history(backup)
    assert [path.is_relative_to(first) for path in backup.rglob(erased["name"])] == [True]

    with copied(backup, tmp_path / "elsewhere", "--role", "web") as service:
        service.manage("backfill")
        service.manage("verify")
        files = service.http.get("/api/files", params={"limit": 200}).json()["files"]
        assert {(file["origin"], file["task_id"]) for file in files} == {("declared", "t1")}
        for delivery in before:
            content = service.http.get("/links/" + delivery["link"].rpartition("/")[2]).content
            assert hashlib.sha256(content).hexdigest() == delivery["file"]["sha256"]


@pytest.mark.parametrize(
    ("folder", "cause"), [("papers", "neither empty"), ("home/copy", "outside the home"), (".", "above it")]
)
def test_a_folder_that_would_come_to_harm_is_refused(tmp_path, folder, cause):
    write(tmp_path / "home" / "secret.key", b"key")
    kept = write(tmp_path / folder / "thesis.pdf")
    done = back_up(os.environ | {"DUDUCLAW_HOME": str(tmp_path / "home")}, tmp_path / folder)
    assert (done.returncode, cause in done.stderr, kept.exists()) == (1, True, True)


@pytest.fixture
def old(tmp_path):
    """A folder that 0.1.0's script wrote."""
    shutil.unpack_archive(RELEASES / "0.1.0" / "home-sqlite.tar.xz", tmp_path / "old", filter="data")
    return tmp_path / "old" / "backup"


@pytest.fixture
def used(old, tmp_path):
    return shutil.copytree(old, tmp_path / "home")


def variables(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home.parent), "DUDUCLAW_HOME": str(home)}


def contents(folder):
    own = (path for path in folder.rglob("*") if "backup-history" not in path.relative_to(folder).parts)
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in own
        if path.is_file() and path.name != ".backup"
    }


def test_each_backup_is_kept_and_shares_what_did_not_change(used, tmp_path):
    folder, notes = tmp_path / "my backups", used / "agents/sales/notes.md"
    for words in (b"first", b"other"):
        notes.write_bytes(words)
        back_up(variables(used), folder).check_returncode()
    first, second = history(folder)
    assert [(each / "agents/sales/notes.md").read_bytes() for each in (first, second)] == [b"first", b"other"]
    assert (first / "agents/sales/報價單.xlsx").samefile(second / "agents/sales/報價單.xlsx")
    assert contents(folder) == contents(second)
    assert {(folder / name).stat().st_nlink for name in contents(folder)} == {1}
    assert folder.stat().st_mode & 0o077 == 0


def test_a_folder_of_the_first_release_becomes_the_first_of_its_history(old, used):
    before = contents(old)
    (used / "agents/sales/notes.md").unlink()
    back_up(variables(used), old).check_returncode()
    first, second = history(old)
    assert contents(first) == before
    assert choose(old, None).folder == second
    assert "agents/sales/notes.md" not in contents(old)


def emptied(file):
    with closing(sqlite3.connect(file)) as database, database:
        for table in ("auth_user", "artifacts_artifact", "artifacts_tombstone"):
            database.execute(f"DELETE FROM {table}")
        database.execute("DELETE FROM artifacts_agent WHERE id <> '_shared'")


def without_tables(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")


@pytest.mark.parametrize(
    "lose", [os.unlink, emptied, without_tables, lambda file: file.write_bytes(b"not a database" * 500)]
)
def test_no_backup_is_made_of_a_database_that_is_lost(old, used, lose):
    before = contents(old)
    lose(used / "duduclaw.sqlite3")
    done = back_up(variables(used), old)
    assert (done.returncode, "no backup was made" in done.stderr) == (1, True)
    assert (contents(old), history(old)) == (before, [])


@pytest.mark.parametrize("ending", ["exit 23", "kill -KILL $PPID"])
@pytest.mark.parametrize("copy", [1, 2, 3])
def test_a_backup_that_ends_after_any_copy_harms_none_and_is_not_taken_for_whole(
    used, tmp_path, copy, ending
):
    folder = tmp_path / "backups"
    back_up(variables(used), folder).check_returncode()
    [first], before = history(folder), contents(folder)
    write(used / "agents/sales/new.pdf")
    count = tmp_path / "count"
    rsync = f'#!/bin/sh\n{shutil.which("rsync")} "$@"; echo >>{count}; [ $(wc -l <{count}) != {copy} ] || {ending}\n'
    write(tmp_path / "bin" / "rsync", rsync.encode()).chmod(0o755)
    failing = variables(used) | {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    assert back_up(failing, folder).returncode in (1, 23, -signal.SIGKILL)

    assert contents(first) == before
    if copy < 3:
        assert (choose(folder, None).folder, contents(folder)) == (first, before)
    else:  # The new backup is whole; the folder's own copy of it is not, and has no database.
        assert "agents/sales/new.pdf" in contents(choose(folder, None).folder)
        assert not (folder / "duduclaw.sqlite3").exists()
    until(lambda: back_up(variables(used), folder).returncode == 0)
    assert contents(folder) == contents(history(folder)[-1])


def test_what_an_agent_leaves_in_its_workspace_is_copied_and_no_link_is_followed(used, tmp_path):
    workspace, folder = used / "agents/sales/chats/0123", tmp_path / "backups"
    closed = write(workspace / "closed" / "draft.pdf", b"draft")
    (workspace / "elsewhere").symlink_to(write(tmp_path / "outside" / "kept.pdf").parent)
    closed.chmod(0)
    closed.parent.chmod(0)
    # Root without the right to pass over modes is like any other owner.
    as_owner = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    subprocess.run([*as_owner, SCRIPT, folder], env=variables(used), check=True)
    copy = history(folder)[0] / "agents/sales/chats/0123"
    assert ((copy / "closed/draft.pdf").read_bytes(), (copy / "elsewhere").is_symlink()) == (b"draft", True)

    (workspace / "elsewhere").unlink()
    write(workspace / "elsewhere" / "planted.pdf")
    subprocess.run([*as_owner, SCRIPT, folder], env=variables(used), check=True)
    assert os.listdir(tmp_path / "outside") == ["kept.pdf"]
