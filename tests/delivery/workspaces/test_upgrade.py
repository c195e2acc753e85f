"""The migrations that part a home from before workspaces by chat."""

import io
import os
import time
from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from artifacts.models import Artifact, Origin, Task
from artifacts.store.archive import Provenance, archive_upload
from artifacts.system.places import EVERY_CHAT, NO_CHAT, UNKNOWN_CHAT
from artifacts.tasks import rounds
from delivery.models import Chat, Delivery, DocumentJob, Profile, Reply, Turn
from delivery.outbound import outbox
from tests.documents import pdf_bytes, write

STEPS = {"0003_chats_of_files": "record_chats", "0004_files_into_workspaces": "move_files"}


def upgrade():
    Artifact.objects.update(chat="")
    Chat.objects.update(key="")
    for name, function in STEPS.items():
        apps = MigrationLoader(connection).project_state(("delivery", name)).apps
        # The database is today's, where this table has another name.
        apps.get_model("delivery", "Errand")._meta.db_table = DocumentJob._meta.db_table
        getattr(import_module(f"delivery.migrations.{name}"), function)(apps, None)


@pytest.fixture
def turn(agent):
    """One that ran between two times, in minutes ago."""

    def ran(chat, began, ended, **fields):
        began, ended = (timezone.now() - timedelta(minutes=minutes) for minutes in (began, ended))
        times = {"began_at": began, "closed_at": ended, "expires_at": began + timedelta(minutes=10)}
        chat = chat and Chat.objects.at(agent, None, chat)
        return Turn.objects.create(agent=agent, chat=chat, **times | fields)

    return ran


@pytest.fixture
def wrote(agent):
    def at(name, minutes_ago):
        path = write(agent.directory / name)
        os.utime(path, (time.time() - 60 * minutes_ago,) * 2)
        return path

    return at


def files_in(directory):
    return {str(path.relative_to(directory)) for path in directory.rglob("*") if path.is_file()}


def test_what_turns_wrote_moves_to_their_chats_and_what_the_operator_placed_stays(agent, turn, wrote):
    alice, bob, nobody = turn("alice", 100, 90), turn("bob", 94, 85), turn(None, 60, 55)
    turn("alice", 99, 96)
    turn("carol", 50, 5, stage="failed")
    turn("dave", 45, 1, stage="queued")
    Profile.objects.create(agent=agent, command=["python", "agent.py"])
    staying = {"prices.pdf": 200, "between.pdf": 70, "while down.pdf": 20, "lists/kept.pdf": 200}
    staying |= dict.fromkeys(["CLAUDE.md", "skills/a/SKILL.md", "agent.py", "memory/all.md", ".env"], 98)
    moving = {
        ("Alice Ltd/payslip.pdf", 98): alice.chat_key,
        ("lists/b.pdf", 88): bob.chat_key,
        ("both.pdf", 92): "set-aside",
        ("rest.pdf", 58): nobody.chat_key,
        (f"sessions/{bob.conversation}.json", 300): bob.chat_key,
    }
    for name, minutes_ago in (*staying.items(), *moving):
        wrote(name, minutes_ago)
    for _ in "12":
        upgrade()
        assert files_in(agent.directory) == {
            *staying,
            *(f"chats/{to}/{name}" for (name, _), to in moving.items()),
        }
    assert not (agent.directory / "Alice Ltd").exists()


def test_a_copy_that_kept_an_old_time_moves_too(agent, turn, wrote):
    wrote("unzipped.pdf", 5000)
    key = turn("alice", 1, -1).chat_key
    upgrade()
    assert files_in(agent.directory) == {f"chats/{key}/unzipped.pdf"}


def test_a_delivery_and_a_review_that_were_waiting_find_their_files(agent, turn, wrote, drain):
    asked, path = turn("alice", 9, 1), wrote("quote.pdf", 5)
    reply = Reply.objects.create(agent=agent, chat=asked.chat, turn=asked, due_at=timezone.now())
    Delivery.objects.create(reply=reply, path=str(path))
    rounds.claim(task := Task.objects.create(pk="t", agent=agent))
    rounds.record(task, [{"path": wrote("plan.pdf", 5).name, "op": "write"}])
    upgrade()
    outbox.send_if_due(reply.pk)
    rounds.review(task)
    drain()
    assert Delivery.objects.get().status == "linked"
    assert dict(Artifact.objects.values_list("display_name", "chat")) == dict.fromkeys(
        ["quote.pdf", "plan.pdf"], asked.chat_key
    )


def test_each_archived_file_gets_the_chat_that_its_records_show(agent, alice, bob, chat, reply, member):
    member.is_staff = True
    member.save()
    alice.begin(("upload.pdf", pdf_bytes()))
    bob.gets(write(agent.directory / "declared.pdf"))
    (nobody := chat("")).begin(("chatless.pdf", pdf_bytes()))
    reply(f"📎DELIVER:{write(agent.directory / 'caller.pdf')}")
    reply(f"📎DELIVER:{Artifact.objects.get(display_name='upload.pdf').path}")
    write(agent.directory / "held.pdf")
    bob.swept()
    for name in ("staff.pdf", "rebuilt.pdf"):
        provenance = Provenance(agent, Origin.UPLOADED, channel="web", sender=member.username)
        archive_upload(io.BytesIO(pdf_bytes()), name, provenance)
    Artifact.objects.filter(display_name="rebuilt.pdf").update(produced_at=member.date_joined - timedelta(1))
    upgrade()
    assert dict(Artifact.objects.values_list("display_name", "chat")) == {
        "upload.pdf": alice.directory.name,
        "declared.pdf": bob.directory.name,
        "chatless.pdf": nobody.directory.name,
        "caller.pdf": NO_CHAT,
        "held.pdf": UNKNOWN_CHAT,
        "staff.pdf": EVERY_CHAT,
        "rebuilt.pdf": UNKNOWN_CHAT,
    }
