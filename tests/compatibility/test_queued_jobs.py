"""A home that an earlier version left with every kind of job queued. That version's own code makes it."""

import base64
import io
import pickletools
import shlex
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.backups import back_up, restored
from tests.documents import docx_bytes, pdf_bytes, write
from tests.platforms import Fault, TelegramServer, WhatsAppServer
from tests.service import Service
from tests.waiting import until

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
SETTINGS = {"DUDUCLAW_PUBLIC_URL": "http://files.example.com"}
JOBS_OF_0_1_0 = {
    "artifacts.erase.finish_erasures",
    "artifacts.queue.recover",
    "artifacts.rounds.archive_produced",
    "delivery.documents.errands.run_next",
    "delivery.inbound.inbox.advance",
    "delivery.inbound.webhooks.apply_bounce",
    "delivery.outbox.advance",
    "delivery.turns.line.advance",
    "previews.indexing.index_backlog",
    "previews.indexing.index_file",
    "previews.worker.catch_up",
    "previews.worker.convert_next",
}
ERASE_A_CHAT = "delivery.erasure.chats.finish_chat_erasures"
VERSIONS = {
    "0.1.0": ("d96d7c844929e2b2487fed42e5e571c4cf43ab18", JOBS_OF_0_1_0),
    "private chats": ("787ab3f20142dead173baccfa2a204cb096e08fc", {*JOBS_OF_0_1_0, ERASE_A_CHAT}),
}
# What its workers would have done just before the end, and erasures as a large database queues them.
LAST_STEPS = """
from django_q.scheduler import scheduler
from artifacts import erase, queue, scrubbing
from artifacts.models import Artifact
from delivery.inbound import inbox

inbox.advance({channel!r}, {chat!r})
queue.recover()
scheduler()
scrubbing.is_quick = lambda: False
erase.erase(Artifact.objects.get(display_name="mistake.pdf"), "admin")
if {erases_chats}:
    from delivery.erasure.chats import erase_chat
    from delivery.models import Chat

    erase_chat(Chat.objects.get(external_id="unwanted"), "admin")
"""


@pytest.fixture(scope="module", params=VERSIONS)
def left(request, tmp_path_factory):
    """The stopped service of that version, a backup of it, and the platforms that it knows."""
    commit, jobs = VERSIONS[request.param]
    folder = tmp_path_factory.mktemp("earlier")
    with ExitStack() as stack:
        telegram, whatsapp = stack.enter_context(TelegramServer()), stack.enter_context(WhatsAppServer())
        code = check_out(commit, folder / "code")
        command = [sys.executable, "-P", "-m", "duduclaw"]
        old = stack.enter_context(
            Service(folder / "home", "--role=web", command=command, PYTHONPATH=code, **SETTINGS)
        )
        fill(old, telegram, whatsapp, erases_chats=ERASE_A_CHAT in jobs)
        assert queued_paths(old) == jobs
        back_up(old.env, folder / "backup").check_returncode()
        yield SimpleNamespace(old=old, backup=folder / "backup", telegram=telegram, whatsapp=whatsapp)


def check_out(commit, folder):
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode:
        pytest.skip("It needs the repository's history.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
    return folder


def fill(old, telegram, whatsapp, *, erases_chats):
    echo = shlex.join([sys.executable, "-c", "import sys; print('re:', sys.stdin.read().split()[-1])"])
    old.manage("agent", "add", "sales", "--command", echo)
    directory = old.home / "agents" / "sales"
    tg = old.new_channel("sales", telegram, allowed_senders=["*"])
    wa = old.new_channel("sales", whatsapp)

    def post(route, **body):
        old.http.post(route, json=body).raise_for_status()

    def reply(text, agent="sales", **fields):
        post("/api/replies", agent=agent, text=text, **fields)

    def declare(name, content=None, **fields):
        reply(f"📎DELIVER:{write(directory / name, content or pdf_bytes(name))}", **fields)

    def deliver(channel, hook):
        old.http.post(f"/webhooks/{channel}", content=hook.body, headers=hook.headers).raise_for_status()

    declare("bounced.pdf", channel=wa, chat=whatsapp.chat)
    deliver(wa, whatsapp.status(0))
    telegram.fail(Fault.SERVER_ERROR)
    declare("retried.pdf", channel=tg, chat=telegram.chats[1])
    declare("quotation.docx", docx_bytes("Seventeen flanges"))
    declare("mistake.pdf", chat="unwanted")
    for text in ("first", "second"):
        deliver(tg, telegram.webhook(text))
    post("/api/tasks", id="t1", agent="sales")
    post("/api/tasks/t1/claim")
    post("/api/tasks/t1/changes", path=str(write(directory / "notes.md", b"# Notes")), op="write")
    post("/api/tasks/t1/review")
    forgetful, its_directory = old.new_agent()
    write(its_directory / "forgotten.csv")
    reply("The CSV is ready.", forgetful)
    steps = LAST_STEPS.format(channel=tg, chat=telegram.chat, erases_chats=erases_chats)
    old.manage("shell", "--no-imports", "--command", steps)
    with ThreadPoolExecutor() as pool:
        pool.submit(post, "/api/documents", agent="sales", name="unanswered.docx", source="# Report")
        until(lambda: "delivery.documents.errands.run_next" in queued_paths(old))
        old.kill()


def queued_paths(service):
    """Read without unpickling, which would import what the job names."""
    paths = set()
    for (payload,) in service.query("SELECT payload FROM django_q_ormq"):
        pickled = base64.urlsafe_b64decode(payload.partition(":")[0] + "==")
        texts = [value for _, value, _ in pickletools.genops(pickled) if isinstance(value, str)]
        paths.add(texts[texts.index("func") + 1])
    return paths


def finish(service):
    """Until every job that is queued now has run. None may fail, and none be dropped as unreadable."""
    [(last,)] = service.query("SELECT max(id) FROM django_q_ormq")
    service.start()
    service.log_in()
    until(lambda: not service.query(f"SELECT id FROM django_q_ormq WHERE id <= {last}"), 240)
    until(lambda: not service.query("SELECT id FROM delivery_reply WHERE due_at IS NOT NULL"))
    assert service.query("SELECT func, result FROM django_q_task") == []
    assert "Traceback" not in service.log.read_text()


def statuses(service):
    join = "delivery_delivery JOIN artifacts_artifact ON artifacts_artifact.id = artifact_id"
    return dict(service.query(f"SELECT display_name, status FROM {join}"))


def test_a_restored_backup_applies_its_bounce_and_sends_nothing(left, tmp_path):
    heard = [*left.telegram.received, *left.whatsapp.received]
    with ExitStack() as stack:
        service = stack.push(restored(left.backup, tmp_path / "home", **SETTINGS))
        assert statuses(service).items() >= {("bounced.pdf", "failed"), ("retried.pdf", "unconfirmed")}
        finish(service)
    assert [*left.telegram.received, *left.whatsapp.received] == heard


def test_after_the_upgrade_workers_finish_every_job(left):
    database = left.old.env.get("DUDUCLAW_DATABASE_URL", "")
    with ExitStack() as stack:
        service = stack.push(Service(left.old.home, DUDUCLAW_DATABASE_URL=database, **SETTINGS))
        finish(service)

        def answers():
            return [text.text for text in left.telegram.texts if text.chat == left.telegram.chat]

        assert until(lambda: answers()[1:] and answers()) == ["re: first", "re: second"]
        assert [file.name for file in left.telegram.files] == ["retried.pdf"]
        assert ["could not be delivered" in note.text for note in left.whatsapp.texts] == [True]
        assert statuses(service) == {
            "bounced.pdf": "failed",
            "retried.pdf": "sent",
            "quotation.docx": "linked",
            "forgotten.csv": "linked",
        }
        produced = service.http.get("/api/files").json()["files"]
        assert [file["display_name"] for file in produced if file["task_id"] == "t1"] == ["notes.md"]
        [found] = until(lambda: service.http.get("/api/files?q=flanges").json()["files"])
        assert found["display_name"] == "quotation.docx"
        until(lambda: not service.query("SELECT id FROM previews_conversion"))
        assert list(service.home.glob("cache/preview/**/*.pdf"))
        for table in ("artifacts_tombstone", "artifacts_chattombstone"):
            assert not service.query(f"SELECT id FROM {table} WHERE NOT finished")
        # Its caller got no answer, and may have asked again since.
        assert not list(service.home.rglob("unanswered.docx"))
        assert service.query("SELECT func, args FROM django_q_schedule") == [
            ("artifacts.jobs.registry.run", "'recover'")
        ]
