"""deploy/backup, taken while files arrive."""

import hashlib
import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.backups import back_up, restored
from tests.documents import write
from tests.service import Service
from tests.waiting import until


def test_a_backup_of_a_busy_service_restores_every_file_with_its_story(tmp_path):
    backup, delivered, enough = tmp_path / "backup", [], threading.Event()
    with Service(tmp_path / "home", DUDUCLAW_PREWARM="false") as service, ThreadPoolExecutor() as pool:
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
    assert not list(backup.rglob(erased["name"]))

    with restored(backup, tmp_path / "elsewhere") as service:
        service.manage("backfill")
        service.manage("verify")
        files = service.http.get("/api/files", params={"limit": 200}).json()["files"]
        assert {(file["origin"], file["task_id"]) for file in files} == {("declared", "t1")}
        for delivery in before:
            content = service.http.get("/links/" + delivery["link"].rpartition("/")[2]).content
            assert hashlib.sha256(content).hexdigest() == delivery["file"]["sha256"]


@pytest.mark.parametrize(
    ("folder", "cause"), [("papers", "neither empty"), ("home/copy", "outside the home")]
)
def test_a_folder_that_would_come_to_harm_is_refused(tmp_path, folder, cause):
    write(tmp_path / "home" / "secret.key", b"key")
    kept = write(tmp_path / folder / "thesis.pdf")
    done = back_up(os.environ | {"DUDUCLAW_HOME": str(tmp_path / "home")}, tmp_path / folder)
    assert (done.returncode, cause in done.stderr, kept.exists()) == (1, True, True)
