import fcntl
import hashlib
import json
import os
import stat
import time

import pytest

from artifacts.jobs.recovery import recover
from artifacts.models import Artifact, Origin, Task
from artifacts.store import archive as archiving
from artifacts.store.archive import Provenance, archive
from artifacts.store.folders import TEMPORARY_PREFIX
from artifacts.system.refusal import Cause, Refusal
from tests.archives import handed_over, uploaded
from tests.documents import pdf_bytes, write


class PowerCut(BaseException):
    pass


def cut(*args, **kwargs):
    raise PowerCut


def test_a_file_is_copied_journalled_and_given_a_row(agent, home):
    task = Task.objects.create(id="t1", agent=agent)
    file = handed_over(agent, "報告.pdf", pdf_bytes(), task=task, round=2, channel="telegram")
    assert file.name.endswith("___.pdf")
    assert file.path.read_bytes() == pdf_bytes()
    journal = home / "artifacts.jsonl"
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
    assert json.loads(journal.read_text()) == {
        "produced_at": file.produced_at.isoformat(),
        "agent_id": "sales",
        "archived_name": file.name,
        "display_name": "報告.pdf",
        "size": len(pdf_bytes()),
        "origin": "declared",
        "task_id": "t1",
        "round": 2,
        "channel": "telegram",
        "chat": "-",
        "source_path": str(agent.directory / "報告.pdf"),
        "sha256": hashlib.sha256(pdf_bytes()).hexdigest(),
    }


def test_names_that_sanitize_alike_in_one_millisecond_stay_apart(agent, monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 1_750_000_000_000_000_000)
    names = ["合約.pdf", "發票.pdf", "合約.pdf", "../x.pdf", "長" * 300 + ".pdf"]
    files = [uploaded(agent, name, pdf_bytes(str(number))) for number, name in enumerate(names)]
    assert sorted(os.listdir(agent.archive_directory)) == sorted(file.name for file in files)
    assert [file.path.read_bytes() for file in files] == [pdf_bytes(str(number)) for number in range(5)]


def test_a_file_in_the_archive_is_not_copied_again_and_keeps_its_origin(agent):
    upload = uploaded(agent, "合約.pdf", pdf_bytes())
    with agent.fence.open(upload.path) as file:
        again = archive(file, Provenance(agent, Origin.DECLARED))
    assert (again.pk, again.origin, os.listdir(agent.archive_directory)) == (
        upload.pk,
        "uploaded",
        [upload.name],
    )


def test_an_old_upload_keeps_its_origin_even_before_backfill(agent, old):
    name = old.file("order.pdf", content=pdf_bytes())
    old.entry(name, "uploaded")
    with agent.fence.open(agent.archive_directory / name) as file:
        assert archive(file, Provenance(agent, Origin.DECLARED)).origin == "uploaded"


def test_a_file_written_straight_into_the_archive_is_recorded_where_it_is(agent):
    file = handed_over(agent, "attachments/quote.pdf")
    assert (file.name, file.origin, os.listdir(agent.archive_directory)) == (
        "quote.pdf",
        "declared",
        ["quote.pdf"],
    )


def test_nothing_is_written_through_an_archive_that_is_a_link(agent, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    agent.archive_directory.symlink_to(outside)
    with pytest.raises(Refusal) as refused:
        handed_over(agent, "a.pdf")
    assert (refused.value.cause, os.listdir(outside)) == (Cause.CANNOT_ARCHIVE, [])


def test_a_torn_line_is_ended_before_the_next_is_written(agent, home):
    (home / "artifacts.jsonl").write_text('{"produced_at": "2025')
    file = handed_over(agent, "a.pdf")
    assert json.loads((home / "artifacts.jsonl").read_text().splitlines()[1])["archived_name"] == file.name


def test_recovery_gives_a_row_to_a_file_whose_commit_was_cut_off(agent, monkeypatch):
    monkeypatch.setattr(archiving, "_commit", cut)
    with pytest.raises(PowerCut):
        handed_over(agent, "報告.pdf", task=Task.objects.create(id="t1", agent=agent), round=1)
    recover()
    recover()
    file = Artifact.objects.get()
    assert (file.display_name, file.origin, file.link.task_id) == ("報告.pdf", "declared", "t1")


def test_recovery_makes_no_row_for_a_file_that_never_got_its_name(agent, monkeypatch):
    monkeypatch.setattr(os, "link", cut)
    with pytest.raises(PowerCut):
        handed_over(agent, "a.pdf")
    recover()
    assert (Artifact.objects.count(), os.listdir(agent.archive_directory)) == (0, [])


def test_recovery_frees_a_file_that_still_has_its_temporary_name(agent):
    file = handed_over(agent, "a.pdf")
    Artifact.objects.all().delete()
    os.link(file.path, agent.archive_directory / f"{TEMPORARY_PREFIX}x")
    recover()
    assert Artifact.objects.get().name == file.name
    assert os.listdir(agent.archive_directory) == [file.name]


def test_recovery_leaves_a_temporary_that_is_being_written(agent):
    write(agent.archive_directory / f"{TEMPORARY_PREFIX}dead", b"half")
    live = write(agent.archive_directory / f"{TEMPORARY_PREFIX}live", b"half")
    with live.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        recover()
    assert os.listdir(agent.archive_directory) == [live.name]
