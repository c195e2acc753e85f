"""`duduclaw restore`, on the database that the suite runs on. tests/compatibility restores each release's backup."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.backups import back_up, history, lose_database, restored
from tests.documents import pdf_bytes, write
from tests.mounts import small_disk
from tests.platforms import Fault, TelegramServer
from tests.service import Service
from tests.waiting import until

pytestmark = pytest.mark.slow
WEB = ("--role", "web")


def deliver(service, agent, name, **to):
    """Through a turn, so that the file lies in its chat's workspace."""
    turn = service.http.post("/api/turns", json={"agent": agent, "text": "Please", **to}).json()
    path = write(Path(turn["directory"], name), pdf_bytes(f"Of {name}"))
    reply = {"agent": agent, "turn": turn["id"], "text": f"📎DELIVER:{path}"}
    return service.http.post("/api/replies", json=reply).raise_for_status().json()


def names(service):
    return sorted(name for (name,) in service.query("SELECT display_name FROM artifacts_artifact"))


def files_in(home):
    kept = (path for path in home.rglob("*") if path.is_file() and not re.search("locks|sqlite3", str(path)))
    return {str(path.relative_to(home)): path.read_bytes() for path in kept}


@pytest.fixture
def backed_up(tmp_path):
    """A stopped service with `first.pdf`, which is in `service.backups`, and `second.pdf`, which is not."""
    with Service(tmp_path / "home", *WEB) as service:
        service.backups = tmp_path / "backups"
        service.agent, _directory = service.new_agent()
        deliver(service, service.agent, "first.pdf")
        back_up(service.env, service.backups).check_returncode()
        deliver(service, service.agent, "second.pdf")
        refused = service.manage("restore", service.backups, check=False)
        assert (refused.returncode, "Stop the service" in refused.stderr) == (1, True)
        service.stop()
        yield service


def test_what_was_erased_stays_erased_and_what_was_waiting_is_not_sent_again(tmp_path):
    backups, roles = tmp_path / "backups", (*WEB, "--role", "delivery")
    with (
        TelegramServer() as telegram,
        Service(tmp_path / "home", *roles, DUDUCLAW_RETRY_SECONDS="1," * 99 + "1") as service,
    ):
        agent, _directory = service.new_agent()
        channel = service.new_channel(agent, telegram)
        staying, leaving = ({"channel": channel, "chat": chat} for chat in telegram.chats[:2])
        deliver(service, agent, "kept.pdf", **staying)
        [payslip] = deliver(service, agent, "payslip.pdf", **staying)["deliveries"]
        deliver(service, agent, "passport.pdf", **leaving)
        telegram.fail(Fault.SERVER_ERROR, times=99)
        waiting = deliver(service, agent, "waiting.pdf", **staying)
        back_up(service.env, backups).check_returncode()

        telegram.heal()
        telegram.wait_for(files=4)
        service.http.delete(
            "/api/files", params={"agent": agent, "name": payslip["file"]["name"]}
        ).raise_for_status()
        [(chat,)] = service.query(f"SELECT id FROM delivery_chat WHERE external_id = '{leaving['chat']}'")
        service.http.delete(f"/api/chats/{chat}").raise_for_status()
        service.stop()
        heard = list(telegram.received)

        printed = service.manage("restore", backups).stdout
        assert "files: 1" in printed
        assert names(service) == ["kept.pdf", "waiting.pdf"]
        for path in service.home.rglob("*"):
            assert not re.search(
                b"payslip|passport", bytes(path) + (path.read_bytes() if path.is_file() else b"")
            )
        assert service.query("SELECT external_id FROM delivery_chat") == [(staying["chat"],)]

        service.start()
        until(lambda: service.query("SELECT count(*) FROM django_q_ormq WHERE key = 'duduclaw'") == [(0,)])
        [delivery] = service.http.get(f"/api/replies/{waiting['id']}").json()["deliveries"]
        assert (delivery["status"], delivery["code"], telegram.received) == ("unconfirmed", "restored", heard)
        assert "No damage" in service.manage("verify").stdout


def test_an_earlier_backup_is_restored_and_so_is_the_home_that_it_replaced(backed_up):
    service = backed_up
    back_up(service.env, service.backups).check_returncode()
    first, second = (each.name for each in history(service.backups))
    assert service.manage("restore", service.backups, "--list").stdout.split() == [first, second]
    assert "no backup named" in service.manage("restore", service.backups, "yesterday", check=False).stderr

    printed = service.manage("restore", service.backups, first).stdout
    [replaced] = service.home.parent.glob("home.replaced-*")
    assert (names(service), str(replaced) in printed) == (["first.pdf"], True)
    service.manage("restore", replaced)
    assert names(service) == ["first.pdf", "second.pdf"]
    assert {path.stat().st_nlink for path in service.home.rglob("*.pdf")} == {1}


def test_a_lost_database_comes_back_and_a_lost_home_learns_of_erasures_from_later_backups(
    backed_up, tmp_path
):
    service = backed_up
    lose_database(service)
    service.manage("restore", service.backups)
    service.start()
    [file] = service.http.get("/api/files").json()["files"]
    service.http.delete(
        "/api/files", params={"agent": service.agent, "name": file["name"]}
    ).raise_for_status()
    back_up(service.env, service.backups).check_returncode()

    elsewhere = restored(history(service.backups)[0], tmp_path / "new")
    try:
        assert (names(elsewhere), list(tmp_path.glob("new.*"))) == ([], [])
    finally:
        elsewhere.__exit__()


def test_a_damaged_backup_changes_nothing(backed_up):
    service, before = backed_up, files_in(backed_up.home)
    [backup] = history(service.backups)
    [database] = [*backup.glob("*.sqlite3"), *backup.glob("*.dump")]
    os.truncate(database, database.stat().st_size // 2)
    done = service.manage("restore", service.backups, check=False)
    assert (done.returncode, "Traceback" in done.stderr, "as it was" in done.stderr) == (1, False, True)
    assert (names(service), files_in(service.home)) == (["first.pdf", "second.pdf"], before)


KILLED = """
import os, pathlib, signal, sys
from duduclaw.__main__ import main

def dying(real):
    def step(path, *arguments, **options):
        is_taking_back = sys._getframe(2).f_code.co_name == "undo"
        if str(path).endswith(last_step) and is_taking_back == last_step.startswith("replaced"):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(path, *arguments, **options)
    return step

last_step = sys.argv.pop()
pathlib.Path.replace, pathlib.Path.unlink = dying(pathlib.Path.replace), dying(pathlib.Path.unlink)
main()
"""


def test_a_restore_that_is_killed_at_any_step_loses_nothing(backed_up):
    service, before = backed_up, files_in(backed_up.home)
    # Each run first takes back the one before, and the third is killed while it does so. The last has all but ended.
    steps = ("home/secret.key", "incoming/secret.key", "replaced/secret.key", ".restoring/unfinished")
    for step in steps:
        command = [sys.executable, "-c", KILLED, "restore", service.backups, step]
        assert subprocess.run(command, env=service.env).returncode == -9
        assert "cut short" in service.manage("serve", "--port", service.port, check=False).stderr
        assert "cut short" in back_up(service.env, service.backups).stderr

    service.manage("restore", service.backups)
    [replaced] = service.home.parent.glob("home.replaced-*")
    assert names(service) == ["first.pdf"]
    assert before.items() <= files_in(replaced).items()
    service.manage("restore", replaced)
    assert names(service) == ["first.pdf", "second.pdf"]


def test_a_home_that_is_a_mount_point_keeps_what_it_replaced(backed_up):
    service = backed_up
    moved = service.home.rename(service.home.with_name("moved"))
    with small_disk(service.home):
        shutil.copytree(moved, service.home, symlinks=True, dirs_exist_ok=True)
        printed = service.manage("restore", service.backups).stdout
        [replaced] = service.home.glob("replaced-*")
        assert (names(service), str(replaced) in printed) == (["first.pdf"], True)
        assert list(replaced.rglob("second.pdf"))
        back_up(service.env, service.backups).check_returncode()
        assert not list(service.backups.rglob("second.pdf"))
