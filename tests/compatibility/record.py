"""Writes a small home with this version, and what the API says about it, for every later version to open.

    python -m tests.compatibility.record

Run it once for a release that changes what is stored, and again with DUDUCLAW_TEST_DATABASE_URL set.
What an earlier release recorded is never replaced.
"""

import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

from duduclaw import __version__
from tests.backups import back_up, history
from tests.documents import pdf_bytes, write, xlsx_bytes
from tests.platforms import Fault, TelegramServer
from tests.service import Service
from tests.waiting import until

RELEASES = Path(__file__).with_name("releases")
DATABASE = "postgresql" if "DUDUCLAW_TEST_DATABASE_URL" in os.environ else "sqlite"
SETTINGS = {"DUDUCLAW_PUBLIC_URL": "http://files.example.com", "DUDUCLAW_PREWARM": "false"}
_CENTURY = 100 * 365 * 24 * 3600


def answer_to(service, path):
    """The same wherever the home lies, but for paths that were stored."""
    answer = service.http.get(path, headers={"Host": "files.example.com"}).raise_for_status().json()
    for agent in answer.get("agents", ()):
        agent["directory"] = agent["directory"].removeprefix(str(service.home))
    return answer


def fill(service, telegram):
    """Uses every kind of record. Gives an API key, and the paths that show the records."""
    printed = service.manage("agent", "add", "sales", "--language", "ja", "--member", "admin", "--issue-key")
    directory, replies = service.home / "agents" / "sales", []
    to = {"channel": service.new_channel("sales", telegram), "chat": telegram.chat, "thread": telegram.thread}

    def post(path, **request):
        return service.http.post(path, **request).raise_for_status().json()

    def reply(text, **fields):
        path = f"/api/replies/{post('/api/replies', json={'agent': 'sales', 'text': text, **fields})['id']}"
        until(lambda: service.http.get(path).json()["sweep"] != "queued")
        replies.append(path)
        return service.http.get(path).json()

    write(directory / "attachments" / "1700000000000_old.pdf")
    write(service.home / "attachments" / "1700000000001_shared.csv")
    service.manage("backfill")
    post("/api/tasks", json={"id": "t1", "title": "第三季報價", "agent": "sales"})
    post("/api/tasks/t1/claim")
    upload = {"files": ("訂單.xlsx", xlsx_bytes("訂單"))}
    turn = post("/api/turns", data={"agent": "sales", "text": "請報價", "task_id": "t1", **to}, files=upload)
    reply(f"好了。\n📎DELIVER:{write(directory / '報價單.xlsx')}\n📎DELIVER:/etc/passwd", turn=turn["id"])
    reply(f"📎DELIVER:{write(directory / '見積書.pdf')}")
    telegram.fail(Fault.REFUSE)
    reply(f"📎DELIVER:{write(directory / '見積書.pdf', pdf_bytes('second version'))}", **to)
    write(directory / "forgotten.csv")
    reply("The CSV is ready.", **to)
    post(
        "/api/tasks/t1/changes", json={"path": str(write(directory / "notes.md", b"# Notes")), "op": "write"}
    )
    post("/api/tasks/t1/review")
    [unwanted] = reply(f"📎DELIVER:{write(directory / 'mistake.pdf')}")["deliveries"]
    service.http.delete(
        "/api/files", params={"agent": "sales", "name": unwanted["file"]["name"]}
    ).raise_for_status()
    until(lambda: service.query("SELECT count(*) FROM django_q_ormq") == [(0,)])
    lists = [
        f"/api/{name}" for name in ("agents", "channels", "chats", "tasks", "tasks/t1/artifacts", "files")
    ]
    return printed.stdout.split()[-1], [*lists, "/api/files?q=訂單", *replies]


def main():
    folder = RELEASES / __version__
    archive = folder / f"home-{DATABASE}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive} exists. Raise the version first.")
    folder.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        TelegramServer() as telegram,
        Service(Path(scratch, "home"), DUDUCLAW_LINK_SECONDS=_CENTURY, **SETTINGS) as service,
    ):
        key, paths = fill(service, telegram)
        answers = {path: answer_to(service, path) for path in paths}
        back_up(service.env, Path(scratch, "backup")).check_returncode()
        with tarfile.open(archive, "w:xz") as tar:
            tar.add(*history(Path(scratch, "backup")), "backup")
        schema = service.http.get("/api/schema").json()
    for name, content in {f"answers-{DATABASE}": {"key": key, "answers": answers}, "schema": schema}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n")


if __name__ == "__main__":
    main()
