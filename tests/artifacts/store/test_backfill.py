import os
import sqlite3
import threading
import unicodedata
from contextlib import closing

import pytest
from django.db import connection

from artifacts.models import Agent, Artifact, Change, Origin, Round, Task
from artifacts.store import importing
from artifacts.store.backfill import backfill
from artifacts.store.verify import verify
from artifacts.system.locks import locked
from artifacts.tasks.attribution import link_of
from previews.models import Conversion
from tests.archives import NOON, at, handed_over, lose_the_database, run, uploaded
from tests.documents import docx_bytes, pdf_bytes, write


def story(name):
    file = Artifact.objects.get(name=name)
    link = link_of(file)
    return file.origin, file.display_name, link and (link.task.pk, link.round, link.attribution)


def everything():
    return {name: story(name) for name in Artifact.objects.values_list("name", flat=True)}


def test_a_home_of_the_original_opens_whole(old):
    declared, upload = old.file("__.docx", 1), old.file("order.pdf", 2)
    in_window, shared, stray = (
        old.file("b.pdf", 3),
        old.file("logo.png", agent=""),
        old.file("x.pdf", agent="hr"),
    )
    old.entry(declared, "declared", "artifacts.jsonl.1", task_id="t1", round=2, source_path="/h/報告.docx")
    old.entry(upload, "uploaded", channel="line")
    old.entry(in_window, "swept")
    old.entry(shared, "uploaded", agent_id="")
    old.change("a.md", ledger="task_changes.jsonl.1")
    old.change("b.md", round=2)
    old.tasks(
        {"id": "t1", "title": "第三季", "assigned_to": "sales", "created_at": at(-5), "completed_at": at(5)}
    )
    printed = run("backfill")
    assert everything() == {
        declared: ("declared", "報告.docx", ("t1", 2, "exact")),
        upload: ("uploaded", "order.pdf", None),
        in_window: ("swept", "b.pdf", ("t1", None, "inferred")),
        shared: ("uploaded", "logo.png", None),
        stray: ("unknown", "x.pdf", None),
    }
    assert Artifact.objects.get(name=shared).agent_id == "_shared"
    assert list(Agent.objects.real().values_list("pk", flat=True)) == ["hr", "sales"]
    assert (Task.objects.get().title, Change.objects.count()) == ("第三季", 2)
    assert "New files: 5 (1 declared, 1 swept, 1 unknown, 2 uploaded)" in printed
    assert verify().findings == {}


def test_a_later_line_for_the_same_file_wins(old):
    name = old.file("a.pdf")
    old.entry(name, "uploaded", "artifacts.jsonl.1")
    old.entry(name, "swept")
    old.entry(name, "declared")
    backfill()
    assert story(name)[0] == "declared"


def test_the_window_is_the_claimers_and_starts_at_the_claim(old):
    times = {"created_at": at(-60), "assigned_to": "sales"}
    old.tasks({"id": "claimed", "claimed_by": "hr", "claimed_at": NOON, **times}, {"id": "assigned", **times})
    backfill()
    assert set(Round.objects.values_list("task", "agent", "claimed_at", "reviewed_at")) == {
        ("claimed", "hr", NOON, None),
        ("assigned", "sales", at(-60), None),
    }


def test_an_older_task_table_is_read_and_nothing_is_written_beside_it(old, home):
    columns = "id title status assigned_to created_at completed_at"
    old.tasks({"id": "t1", "assigned_to": "sales", "created_at": "2025-07-28 12:00:00"}, columns=columns)
    with closing(sqlite3.connect(home / "tasks.db")) as database:
        database.execute("PRAGMA journal_mode=WAL")
    before = (home / "tasks.db").read_bytes()
    backfill()
    assert Round.objects.get().claimed_at == NOON
    assert [path.read_bytes() for path in home.glob("tasks.db*")] == [before]


def test_a_file_that_the_ledger_wrote_before_is_swept_with_its_task_and_round(old):
    name = old.file("plan.docx")
    old.change("out/plan.docx", -9, round=1)
    old.change("out/plan.docx", -2, round=2, op="edit")
    old.change("out/plan.docx", +2, round=3)
    backfill()
    assert story(name) == ("swept", "plan.docx", ("t1", 2, "exact"))


@pytest.mark.parametrize(
    "changes",
    [
        [],
        [{"minutes": 1}],
        [{"success": False}],
        [{"op": "delete"}],
        [{"op": "shell"}],
        [{"agent_id": "hr"}],
        [{}, {"task_id": "t2"}],
    ],
    ids=["nothing", "written later", "failed", "deleted", "a command", "another agent", "two tasks"],
)
def test_without_one_clear_write_the_origin_is_unknown(old, changes):
    name = old.file("plan.docx")
    for change in changes:
        old.change("plan.docx", **change)
    backfill()
    assert story(name) == ("unknown", "plan.docx", None)


@pytest.mark.parametrize(
    ("on_disk", "expected"),
    [
        (b"content", ("swept", "報告.docx")),
        (b"CONTENT", ("unknown", "__.docx")),
        (None, ("unknown", "__.docx")),
    ],
)
def test_a_sanitized_name_also_needs_the_same_bytes(old, home, on_disk, expected):
    name = old.file("__.docx")
    old.change("報告.docx")
    if on_disk:
        write(home / "agents/sales/報告.docx", on_disk)
    backfill()
    assert story(name)[:2] == expected


def test_two_names_that_sanitize_alike_leave_the_file_unknown(old, home):
    name = old.file("__.docx")
    old.change("報告.docx")
    old.change("摘要.docx")
    write(home / "agents/sales/報告.docx", b"content")
    backfill()
    assert story(name)[0] == "unknown"


def test_a_decomposed_name_in_a_home_that_has_moved_is_placed(old, home):
    decomposed = unicodedata.normalize("NFD", "データ.xlsx")
    name = old.file("____.xlsx")
    old.change(f"/Users/mei/.duduclaw/agents/sales/{decomposed}")
    write(home / "agents/sales" / decomposed, b"content")
    backfill()
    assert story(name)[:2] == ("swept", "データ.xlsx")


def test_only_unknown_gives_way_to_later_evidence(old):
    unknown, upload = old.file("a.pdf"), old.file("b.pdf")
    old.entry(upload, "uploaded")
    backfill()
    old.change("a.pdf")
    old.change("b.pdf")
    old.entry(upload, "declared")
    assert backfill().placed == 1
    assert (story(unknown)[0], story(upload)) == ("swept", ("uploaded", "b.pdf", None))
    assert verify().findings == {}


def test_an_unrecorded_file_takes_its_time_from_its_prefix_or_else_from_the_disk(old, home):
    prefixed = old.file("a.pdf", 7)
    for name in ("notes.pdf", "20250728093000_minutes.pdf"):
        os.utime(write(home / "agents/sales/attachments" / name), (0, NOON.timestamp()))
    backfill()
    assert set(Artifact.objects.values_list("name", "display_name", "produced_at")) == {
        (prefixed, "a.pdf", at(7)),
        ("notes.pdf", "notes.pdf", NOON),
        ("20250728093000_minutes.pdf", "20250728093000_minutes.pdf", NOON),
    }


def test_a_second_run_changes_nothing(old, home):
    old.entry(old.file("a.pdf"), "declared", task_id="t1")
    old.file("b.pdf")
    old.file("c.pdf")
    old.change("b.pdf")
    old.tasks({"id": "t1", "assigned_to": "sales", "created_at": NOON})

    def state():
        rows = [list(model.objects.order_by("pk").values()) for model in (Artifact, Task, Round, Change)]
        return rows, (home / "artifacts.jsonl").read_bytes()

    backfill()
    first = state()
    (home / "task_changes.jsonl").rename(home / "task_changes.jsonl.1")
    assert "New files: 0" in run("backfill")
    assert state() == first


def test_a_dry_run_reports_the_same_and_imports_nothing(old, home):
    old.file("a.pdf")
    old.change("a.pdf")
    dry = run("backfill", "--dry-run")
    assert not any(rows.exists() for rows in (Artifact.objects, Task.objects, Agent.objects.real()))
    assert not (home / "artifacts.jsonl").exists()
    assert dry.splitlines()[1:] == run("backfill").splitlines()[1:]


def test_an_interrupted_run_is_completed_by_the_next(old, monkeypatch):
    monkeypatch.setattr(importing, "BATCH", 2)
    for number in range(5):
        old.file(f"{number}.pdf")
        old.change(f"{number}.pdf")

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        backfill(progress=interrupt)
    assert Artifact.objects.count() == 2
    seen = []
    backfill(progress=lambda *counts: seen.append(counts))
    assert seen == [(2, 3), (3, 3)]
    assert [origin for origin, *_ in everything().values()] == ["swept"] * 5


def test_untidy_ledgers_lose_no_good_row_and_bad_lines_are_located(old, home):
    names = [old.file(f"{number}.pdf") for number in range(4)]
    for name in names:
        old.entry(name, "uploaded")
    a, b, c, d = (home / "artifacts.jsonl").read_bytes().splitlines()
    lines = [
        b"\xef\xbb\xbf" + a,
        b"",
        b"  ",
        b"[1]",
        b,
        b"\xff\xfe",
        a[:30] + c,
        d.replace(b"uploaded", b"x"),
        d,
    ]
    (home / "artifacts.jsonl").write_bytes(b"\r\n".join([*lines, a[:40]]))
    (home / "task_changes.jsonl").write_text('{"op": "write"}\n')
    (home / "tasks.db").write_text("This is not a database, whatever its name says.")
    printed = run("backfill")
    assert [story(name)[0] for name in names] == ["uploaded"] * 4
    assert "Bad lines: 7" in printed
    places = [line.split()[0] for line in printed.splitlines() if line.startswith("    ")]
    journal_places = [f"artifacts.jsonl:{number}:" for number in (4, 6, 7, 8, 10)]
    assert places == [*journal_places, "tasks.db:", "task_changes.jsonl:1:"]


@pytest.mark.parametrize(
    "fields",
    [
        {"archived_name": "../../secret.key"},
        {"agent_id": "../hr"},
        {"origin": "produced"},
        {"produced_at": "last week"},
        {"produced_at": "9" * 30},
        {"round": 10**30},
        {"size": -1},
        {"size": float("nan")},
        {"task_id": "t" * 200},
        {"display_name": ["a"]},
    ],
)
def test_a_line_with_a_bad_value_is_counted_and_its_file_is_unknown(old, fields):
    name = old.file("a.pdf")
    old.entry(**{"archived_name": name, "origin": "declared"} | fields)
    assert len(backfill().bad_lines) == 1
    assert everything() == {name: ("unknown", "a.pdf", None)}


@pytest.mark.parametrize("between", [b"", b"\r", b",\n", b", "])
def test_rows_that_are_not_one_to_a_line_are_reported_and_kept(old, home, between):
    names = [old.file(f"{number}.pdf") for number in range(3)]
    for name in names:
        old.entry(name, "uploaded")
    ledger = home / "artifacts.jsonl"
    ledger.write_bytes(between.join(ledger.read_bytes().splitlines()))
    assert str(backfill().bad_lines[0]) == "artifacts.jsonl:1: not one whole JSON object"
    assert [story(name)[0] for name in names] == ["uploaded"] * 3


def test_what_is_no_regular_file_of_an_archive_gets_no_row_and_is_counted(old, home, tmp_path):
    name, folder = old.file("a.pdf"), home / "agents/sales/attachments"
    (folder / "link.pdf").symlink_to(write(tmp_path / "outside/canary.pdf"))
    os.mkfifo(folder / "pipe.pdf")
    (folder / "folder").mkdir()
    write(folder / ".DS_Store", b"x")
    write(folder / os.fsdecode(b"\xb3\xf8.pdf"), b"x")
    (home / "agents/hr").mkdir()
    (home / "agents/hr/attachments").symlink_to(tmp_path / "outside")
    (home / "agents/old copy").mkdir()
    assert backfill().skipped.total() == 6
    assert list(everything()) == [name]


def test_with_the_database_lost_every_origin_name_and_task_comes_back(agent, old):
    task = Task.objects.create(id="t1", agent=agent)
    handed_over(agent, "報告.pdf", task=task, round=3)
    handed_over(agent, "摘要.pdf", origin=Origin.SWEPT)
    uploaded(agent, "請求書.pdf", pdf_bytes(), channel="slack", sender="U1")
    uploaded(Agent.objects.get(pk="_shared"), "logo.pdf", pdf_bytes())
    old.file("placed.pdf")
    old.change("placed.pdf")
    backfill()
    columns = ("name", "produced_at", "sha256", "size", "channel", "sender", "source_path", "predates_ledger")
    before = everything(), set(Artifact.objects.values_list(*columns))
    lose_the_database()
    (old.home / "task_changes.jsonl").unlink()
    backfill()
    assert (everything(), set(Artifact.objects.values_list(*columns))) == before


def test_a_journal_that_was_lost_is_written_again(agent, home):
    file = handed_over(agent, "報告.pdf", task=Task.objects.create(id="t1", agent=agent))
    (home / "artifacts.jsonl").unlink()
    assert backfill().rejournalled == 1
    lose_the_database()
    backfill()
    assert story(file.name) == ("declared", "報告.pdf", ("t1", None, "exact"))


def test_backfilled_files_are_not_converted_until_someone_asks(old, settings, drain):
    settings.DUDUCLAW_PREWARM = True
    old.file("a.docx", content=docx_bytes())
    backfill()
    drain()
    assert not Conversion.objects.exists()
    assert not (old.home / "cache" / "preview").exists()


def in_thread(work):
    def closing_its_connection():
        with closing(connection):
            work()

    thread = threading.Thread(target=closing_its_connection)
    thread.start()
    return thread


@pytest.mark.django_db(transaction=True)
def test_a_second_backfill_waits_for_the_first(old):
    old.file("a.pdf")
    with locked("backfill"):
        second = in_thread(backfill)
        second.join(0.5)
        assert second.is_alive()
        assert not Artifact.objects.exists()
    second.join()
    assert Artifact.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_deliveries_beside_a_backfill_keep_their_provenance(agent):
    task = Task.objects.create(id="t1", agent=agent)
    delivering = in_thread(lambda: [handed_over(agent, f"報告{n}.csv", task=task) for n in range(40)])
    while delivering.is_alive():
        backfill()
    assert set(everything().values()) == {
        ("declared", f"報告{n}.csv", ("t1", None, "exact")) for n in range(40)
    }
    assert verify().findings == {}
