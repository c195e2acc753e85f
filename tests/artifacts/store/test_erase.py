import json
import os
import unicodedata

import pytest
from django.utils import timezone

from artifacts.jobs.recovery import recover
from artifacts.models import Artifact, Change, Op, SearchText, Task, Tombstone
from artifacts.store import erase as erasing
from artifacts.store import journal
from artifacts.store.backfill import backfill
from artifacts.store.erase import NotErased, erase, other_versions
from artifacts.store.verify import Kind, verify
from artifacts.tasks.files import rows_of
from artifacts.tasks.rounds import claim, record, review
from tests.archives import handed_over, lose_the_database, uploaded
from tests.documents import pdf_bytes, write


def test_the_copy_the_text_and_the_name_go_and_a_tombstone_says_who_and_when(agent, home, drain):
    task, began = Task.objects.create(id="t1", agent=agent), timezone.now()
    file, other = handed_over(agent, "報價.docx", task=task), handed_over(agent, "摘要.docx", task=task)
    record(task, [{"path": name, "op": Op.WRITE} for name in ("報價.docx", "摘要.docx")])
    record(task, [{"path": "zip out.zip 報價.docx", "op": Op.SHELL}])
    drain()
    erase(file, "mei")
    assert os.listdir(agent.archive_directory) == [other.name]
    assert SearchText.objects.get().pk == other.pk
    assert Change.objects.get().path == "摘要.docx"
    assert [row.name for row in rows_of(task, Artifact.objects.all())] == ["摘要.docx"]
    lines = (home / "artifacts.jsonl").read_text()
    assert ["報價" in lines, file.name in lines, "摘要" in lines] == [False, False, True]
    tombstone = Tombstone.objects.get()
    assert (tombstone.erased_by, tombstone.sha256) == ("mei", file.sha256)
    assert began <= tombstone.erased_at <= timezone.now()
    assert verify().findings == {}


def test_other_versions_and_the_agents_own_file_go_only_when_asked_for(agent):
    first, second, third = (handed_over(agent, "a.pdf", pdf_bytes(title)) for title in "123")
    upload, working = uploaded(agent, "a.pdf", pdf_bytes()), agent.directory / "a.pdf"
    assert other_versions(third) == [second, first]
    erase(first, "mei", working_copy=True)
    assert working.exists(), "It holds another version's bytes."
    assert Artifact.objects.count() == 3
    erase(second, "mei", versions=True, working_copy=True)
    assert (list(Artifact.objects.all()), working.exists()) == ([upload], False)
    assert verify().findings == {}


def test_the_name_goes_from_the_rotated_journal_from_torn_lines_and_in_every_spelling(old, home):
    name, kept = old.file("____.pdf"), old.file("kept.pdf")
    path = unicodedata.normalize("NFD", "/h/データ.pdf")
    old.entry(name, "declared", "artifacts.jsonl.1", source_path=path)
    old.entry(kept, "uploaded")
    line = (home / "artifacts.jsonl.1").read_text()
    escaped = json.dumps(json.loads(line))
    (home / "artifacts.jsonl").write_text(f"{escaped}\n{line[:-5]}{(home / 'artifacts.jsonl').read_text()}")
    backfill()
    erase(Artifact.objects.get(display_name="データ.pdf"), "mei")
    assert (home / "artifacts.jsonl.1").read_text() == ""
    entry, erasure = map(json.loads, (home / "artifacts.jsonl").read_text().splitlines())
    assert (entry["archived_name"], entry["origin"], erasure["erased_by"]) == (kept, "uploaded", "mei")


def test_other_files_on_the_same_line_of_the_journal_keep_their_entries(old, home):
    names = [old.file(name) for name in ("before.pdf", "secret.pdf", "after.pdf")]
    for name in names:
        old.entry(name, "uploaded")
    ledger = home / "artifacts.jsonl"
    ledger.write_bytes(ledger.read_bytes().replace(b"\n", b"\r"))
    backfill()
    erase(Artifact.objects.get(display_name="secret.pdf"), "mei")
    *entries, _erasure = journal.read()
    assert [entry.archived_name for entry in entries] == [names[0], names[2]]


def test_backfill_brings_back_neither_the_file_nor_its_name_even_without_the_database(old):
    name = old.file("plan.docx")
    old.change("plan.docx")
    backfill()
    erase(Artifact.objects.get(), "mei")
    old.file("plan.docx")
    for _ in range(2):
        backfill()
        assert (Artifact.objects.count(), Change.objects.count()) == (0, 0)
        assert Tombstone.objects.get().erased_by == "mei"
        assert verify().findings == {Kind.ERASED: [f"sales/{name}"]}
        lose_the_database()


def test_a_journal_that_was_lost_gets_its_erasures_back(agent, home):
    erase(handed_over(agent, "a.pdf"), "mei")
    (home / "artifacts.jsonl").unlink()
    backfill()
    lose_the_database()
    backfill()
    assert Tombstone.objects.get().erased_by == "mei"


def test_a_database_from_before_the_erasure_learns_of_it(agent):
    file = handed_over(agent, "a.pdf")
    erase(file, "mei")
    lose_the_database()
    file.save(force_insert=True)
    assert backfill().removed == 1
    assert (Artifact.objects.count(), Tombstone.objects.get().erased_by) == (0, "mei")
    assert verify().findings == {}


def test_neither_the_sweep_nor_a_review_brings_it_back_but_a_marker_may(agent, reply, drain):
    path = write(agent.directory / "quote.pdf")
    reply(f"📎DELIVER:{path}")
    erase(Artifact.objects.get(), "mei")
    task = Task.objects.create(id="t1", agent=agent)
    claim(task)
    record(task, [{"path": str(path), "op": Op.WRITE}])
    review(task)
    assert reply("The PDF file is ready.")["sweep"] == "queued"
    drain()
    assert not Artifact.objects.exists()
    assert reply(f"📎DELIVER:{path}")["deliveries"][0]["status"] == "linked"
    lose_the_database()
    backfill()
    assert Artifact.objects.get().display_name == "quote.pdf"


def test_a_file_that_is_gone_from_disk_can_be_erased(agent):
    file = handed_over(agent, "a.pdf")
    file.path.unlink()
    erase(file, "mei")
    assert erase(file, "mei") == []
    assert (Artifact.objects.count(), Tombstone.objects.count()) == (0, 1)


def test_nothing_is_removed_through_a_link_and_the_erasure_is_called_off(agent, tmp_path):
    file = handed_over(agent, "a.pdf")
    agent.archive_directory.rename(tmp_path / "outside")
    agent.archive_directory.symlink_to(tmp_path / "outside")
    with pytest.raises(NotErased, match="could not be removed"):
        erase(file, "mei")
    assert (tmp_path / "outside" / file.name).exists()
    assert (Artifact.objects.count(), Tombstone.objects.count()) == (1, 0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("module", "step"),
    [(erasing, "carry_out"), (journal, "rewrite"), (journal, "append"), (erasing, "_forget_rows")],
)
def test_recovery_finishes_an_erasure_that_was_cut_short(agent, home, drain, monkeypatch, module, step):
    def power_cut(*args, **kwargs):
        raise SystemExit

    file = handed_over(agent, "報價.pdf")
    with monkeypatch.context() as patch:
        patch.setattr(module, step, power_cut)
        patch.setattr(erasing, "finish_erasures", lambda: None)
        with pytest.raises(SystemExit):
            erase(file, "mei", working_copy=True)
    assert verify().damage == 0
    backfill()
    recover()
    drain()
    assert (Artifact.objects.count(), Tombstone.objects.get().finished) == (0, True)
    assert list(agent.directory.rglob("*.pdf")) == []
    assert "報價" not in (home / "artifacts.jsonl").read_text()


def test_backfill_brings_back_no_line_of_its_task_while_a_namesake_keeps_its_own(old):
    for task, minutes in (("t1", 0), ("t2", 10)):
        old.entry(old.file("plan.docx", minutes, task.encode()), "declared", task_id=task)
        old.change("plan.docx", minutes - 1, task_id=task)
    backfill()
    erase(Artifact.objects.get(link__task="t1"), "mei")
    backfill()
    assert Change.objects.get().task_id == "t2"
