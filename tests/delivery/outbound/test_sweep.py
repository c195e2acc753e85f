import os
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ

from artifacts.models import Artifact
from delivery.models import Chat, Delivery, Reply, Turn
from delivery.outbound import outbox, sweep
from delivery.outbound.sweep_trigger import mentions_document
from tests.documents import docx_bytes, write, xlsx_bytes


@pytest.fixture
def swept(reply, api, drain):
    """What the sweep after one more reply does: each file's name and status."""

    def run(**fields):
        answer = reply("The Excel file is ready.", **fields)
        assert (answer["sweep"], answer["deliveries"]) == ("queued", [])
        drain()
        after = api.get(f"/api/replies/{answer['id']}").json()
        assert (after["sweep"], after["text"]) == ("done", answer["text"])
        return {each["file"]["display_name"]: each["status"] for each in after["deliveries"]}

    return run


def aged(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)
    return path


@pytest.mark.parametrize(
    "text",
    [
        "Saved as q3.DOCX",
        "I made a Word version",
        "已整理成Excel",
        "簡報做好了",
        "报表已生成",
        "資料を作成しました",
        "できました：[見積書](/a/見積書.xlsx)",
        "ＰＤＦです",
    ],
)
def test_talk_of_a_document_opens_the_gate(text):
    assert mentions_document(text)


@pytest.mark.parametrize(
    "text", ["reset your password", "Excellent wording!", "パスワードを変更", "早安", ""]
)
def test_other_talk_does_not(text):
    assert not mentions_document(text)


def test_a_reply_that_fails_the_gate_or_has_a_marker_costs_no_job(reply, agent):
    write(agent.directory / "forgotten.pdf")
    assert reply("Good morning")["sweep"] == "none"
    assert reply(f"The PDF:\n📎DELIVER:{agent.directory}/gone.pdf")["sweep"] == "none"
    assert not OrmQ.objects.exists()


def test_a_forgotten_file_reaches_the_chat_after_the_text(swept, agent, telegram):
    path = write(agent.directory / "予算.xlsx")
    assert swept(task_id="t1", **telegram.to) == {"予算.xlsx": "sent"}
    text, file = telegram.received
    assert (text.text, file.data) == ("The Excel file is ready.", path.read_bytes())
    artifact = Artifact.objects.get()
    assert (artifact.origin, artifact.link.task_id, artifact.channel) == ("swept", "t1", "tg")


@pytest.mark.parametrize(
    ("path", "taken"),
    [
        ("a.DOCX", True),
        ("a.csv", True),
        ("a.md", False),
        ("a.txt", False),
        ("a.json", False),
        ("a/b/c/x.pdf", True),
        ("a/b/c/d/x.pdf", False),
        ("sessions-2026/x.pdf", True),
        *(
            (f"{parent}{name}/x.pdf", False)
            for parent in ("", "a/")
            for name in ("attachments", "sessions", "logs")
        ),
        ("memory/x.pdf", False),
        ("a/node_modules/x.pdf", False),
        (".cache/x.pdf", False),
        (".x.pdf", False),
        ("~$report.docx", False),
    ],
)
def test_which_types_and_places_are_swept(swept, agent, path, taken):
    write(agent.directory / path)
    assert bool(swept()) == taken


def test_the_window_is_fifteen_minutes(swept, agent):
    aged(write(agent.directory / "in.pdf"), 14 * 60)
    aged(write(agent.directory / "out.pdf"), 15 * 60 + 1)
    assert list(swept()) == ["in.pdf"]


def test_the_window_is_measured_from_the_reply_however_late_the_job_runs(reply, agent, drain):
    reply("See the PDF.")
    Reply.objects.update(created_at=timezone.now() - timedelta(hours=1))
    aged(write(agent.directory / "then.pdf"), 3600 + 60)
    aged(write(agent.directory / "later.pdf"), 3600 - 60)
    drain()
    assert [each.name for each in Delivery.objects.all()] == ["then.pdf"]


def test_the_newest_three_go_and_duplicates_do_not_count_towards_them(swept, reply, agent):
    reply(f"📎DELIVER:{write(agent.directory / '0.pdf')}")
    for age in range(1, 4):
        aged(write(agent.directory / f"{age}.pdf"), age)
    assert swept() == {"1.pdf": "linked", "2.pdf": "linked", "3.pdf": "linked"}
    assert swept() == {}


def test_beyond_three_every_file_is_held_and_no_later_sweep_sends_it(swept, reply, agent):
    paths = [aged(write(agent.directory / f"{age}.pdf"), age) for age in range(1, 9)]
    assert list(swept().values()) == 3 * ["linked"] + 5 * ["held"]
    assert {each.reason for each in Delivery.objects.filter(status="held")} == {
        "Only 3 files that were not declared are sent with one reply."
    }
    assert swept() == {}
    assert reply(f"📎DELIVER:{paths[-1]}")["deliveries"][0]["status"] == "linked"


def test_a_corrected_file_of_the_same_size_is_sent(swept, reply, agent):
    path = write(agent.directory / "sum.csv", b"sum,100\n")
    reply(f"📎DELIVER:{path}")
    assert swept() == {}
    write(path, b"sum,900\n")
    assert list(swept()) == ["sum.csv"]


def test_names_that_sanitize_alike_are_two_files(swept, reply, agent):
    reply(f"📎DELIVER:{write(agent.directory / '報告.docx', same := docx_bytes())}")
    write(agent.directory / "摘要.docx", same)
    assert list(swept()) == ["摘要.docx"]


def test_a_marker_sends_what_the_sweep_already_sent(swept, reply, agent, telegram):
    path = write(agent.directory / "a.pdf")
    swept(**telegram.to)
    reply(f"📎DELIVER:{path}", **telegram.to)
    assert len(telegram.files) == 2


def test_a_copy_that_predates_the_ledger_is_a_duplicate(swept, agent):
    write(agent.archive_directory / "1753000000000___.pdf", write(agent.directory / "報告.pdf").read_bytes())
    call_command("backfill", verbosity=0)
    assert swept() == {}


def test_what_cannot_be_sent_is_skipped_and_the_rest_goes(swept, agent, tmp_path):
    canary = write(tmp_path / "outside/canary.pdf")
    (agent.directory / "folder").symlink_to(canary.parent)
    (agent.directory / "link.pdf").symlink_to(canary)
    (agent.directory / "hard.pdf").hardlink_to(canary)
    (agent.directory / "loop.pdf").symlink_to("loop.pdf")
    os.mkfifo(agent.directory / "fifo.pdf")
    write(agent.directory / "half.xlsx", xlsx_bytes()[:500])
    write(agent.directory / "empty.pdf", b"")
    aged(write(agent.directory / "good.pdf"), 60)
    assert list(swept()) == ["good.pdf"]


def test_a_directory_that_is_gone_does_not_touch_the_reply(swept, agent):
    agent.directory.rmdir()
    assert swept() == {}


def open_turn(agent, chat, seconds_ago, **fields):
    began = timezone.now() - timedelta(seconds=seconds_ago)
    return Turn.objects.create(agent=agent, chat=Chat.objects.at(agent, None, chat), began_at=began, **fields)


def test_with_a_turn_only_what_was_written_since_it_began_counts(swept, agent):
    aged(write(agent.directory / "before.pdf"), 120)
    aged(write(agent.directory / "during.pdf"), 10)
    assert list(swept(turn=str(open_turn(agent, "one", 60).pk))) == ["during.pdf"]


def test_what_a_chats_open_turn_may_have_written_is_held_from_a_caller_with_no_chat(swept, agent):
    open_turn(agent, "one", 60)
    aged(write(agent.directory / "ours.pdf"), 90)
    aged(write(agent.directory / "payroll.xlsx"), 10)
    assert swept() == {"ours.pdf": "linked", "payroll.xlsx": "held"}
    assert Delivery.objects.get(status="held").link_id is None


def test_turns_that_name_no_chat_are_kept_apart_too(swept, agent):
    one, two = (
        Turn.objects.create(agent=agent, began_at=timezone.now() - timedelta(minutes=1)) for _ in "12"
    )
    write(agent.directory / "payroll.xlsx")
    assert swept(turn=str(two.pk)) == {"payroll.xlsx": "held"}
    assert swept(turn=str(one.pk)) == {}


def test_a_fault_with_one_file_does_not_end_the_sweep(swept, agent, monkeypatch):
    write(agent.directory / "bad.pdf")
    aged(write(agent.directory / "good.pdf"), 60)
    digest = sweep.sha256_of
    monkeypatch.setattr(
        sweep, "sha256_of", lambda file: 1 / 0 if file.path.name == "bad.pdf" else digest(file)
    )
    assert list(swept()) == ["good.pdf"]


def test_a_turn_that_timed_out_holds_nothing_back(swept, agent):
    open_turn(agent, "one", 700, expires_at=timezone.now() - timedelta(seconds=100))
    write(agent.directory / "a.pdf")
    assert swept() == {"a.pdf": "linked"}


@pytest.mark.django_db(transaction=True)
def test_sweeps_that_run_at_once_send_a_file_once(reply, agent, telegram):
    write(agent.directory / "a.pdf")
    ids = [reply("See the PDF.", send_text=False, **telegram.to)["id"] for _ in range(3)]

    def job(reply_id):
        outbox.send_if_due(reply_id)
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(job, ids * 2))
    assert (len(telegram.files), Artifact.objects.count()) == (1, 1)
    assert set(Reply.objects.values_list("sweep", flat=True)) == {"done"}
