import io
import os
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from artifacts.models import Artifact, Task
from artifacts.store import verify as verifying
from artifacts.store.backfill import backfill
from artifacts.store.erase import erase
from artifacts.store.recovery import recover_archives
from artifacts.store.verify import Kind, verify
from tests.archives import handed_over, lose_the_database, run
from tests.documents import write


@pytest.fixture
def file(agent):
    handed_over(agent, "other.pdf")
    return handed_over(agent, "報告.pdf", task=Task.objects.create(id="t1", agent=agent))


def edit_journal(home, old, new):
    path = home / "artifacts.jsonl"
    path.write_text(path.read_text().replace(old, new))


def test_a_sound_archive_passes(file, home):
    assert run("verify") == f"Files checked in {home}: 2\nNo damage was found.\n"


def test_one_changed_byte_is_damage_even_with_the_same_size_and_time(file):
    before = file.path.stat()
    file.path.write_bytes(file.path.read_bytes().replace(b"595", b"596"))
    os.utime(file.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    backfill()
    out = io.StringIO()
    with pytest.raises(CommandError, match="damaged"):
        call_command("verify", stdout=out)
    assert "DAMAGE: Files that no longer match their hash: 1." in out.getvalue()
    assert f"sales/{file.name}" in out.getvalue()


def test_a_missing_file_and_a_link_in_its_place_are_damage(file, tmp_path):
    file.path.rename(tmp_path / "moved.pdf")
    assert verify().findings == {Kind.MISSING: [f"sales/{file.name}"]}
    file.path.symlink_to(tmp_path / "moved.pdf")
    assert verify().findings == {Kind.UNREADABLE: [f"sales/{file.name}"]}


def test_an_archive_that_became_a_link_is_damage(file, agent, tmp_path):
    agent.archive_directory.rename(tmp_path / "moved")
    agent.archive_directory.symlink_to(tmp_path / "moved")
    assert verify().findings[Kind.BAD_ARCHIVE] == ["sales"]


@pytest.mark.parametrize(
    ("harm", "kind", "count"),
    [
        (lambda home, file: lose_the_database(), Kind.NO_ROW, 2),
        (lambda home, file: (home / "artifacts.jsonl").unlink(), Kind.NO_ENTRY, 2),
        (lambda home, file: edit_journal(home, '"declared"', '"uploaded"'), Kind.DISAGREEMENT, 2),
        (lambda home, file: edit_journal(home, '"t1"', '"t2"'), Kind.DISAGREEMENT, 1),
        (lambda home, file: edit_journal(home, file.sha256, "0" * 64), Kind.DISAGREEMENT, 1),
    ],
)
def test_journal_and_database_out_of_step_is_damage_that_backfill_mends(file, home, harm, kind, count):
    harm(home, file)
    for _ in range(2):
        verdict = verify()
        assert (list(verdict.findings), verdict.damage) == ([kind], count)
    backfill()
    assert verify().findings == {}
    assert Artifact.objects.get(origin="declared", link__task="t1").sha256 == file.sha256


def test_what_a_crash_or_an_agent_leaves_is_remarked_on_and_is_no_damage(file, old, agent, home):
    old.entry("1750000000000_never-named.pdf", "declared")
    write(agent.archive_directory / "stray.pdf")
    with (home / "artifacts.jsonl").open("a") as journal:
        journal.write('{"produced_at": "20')
    assert verify().findings == {
        Kind.NO_FILE: ["sales/1750000000000_never-named.pdf"],
        Kind.UNRECORDED: ["sales/stray.pdf"],
        Kind.BAD_LINE: ["artifacts.jsonl:4: not one whole JSON object"],
    }
    assert run("verify").count("Remark: ") == 3


def test_a_row_that_is_committed_a_moment_later_is_no_damage(file, monkeypatch):
    Artifact.objects.filter(display_name="other.pdf").delete()
    monkeypatch.setattr(verifying, "time", SimpleNamespace(sleep=lambda seconds: recover_archives()))
    assert verify().findings == {}


@pytest.mark.django_db(transaction=True)
def test_deliveries_and_erasures_beside_it_are_no_damage(agent):
    def work():
        with closing(connection):
            for number in range(5):
                erase(handed_over(agent, f"{number}.csv"), "mei")
            handed_over(agent, "last.csv")

    worker = threading.Thread(target=work)
    # Its pause before the second look is as long as the others need, however busy the machine is.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(verifying, "time", SimpleNamespace(sleep=lambda seconds: worker.join()))
        worker.start()
        damage = []
        while worker.is_alive():
            damage.append(verify().damage)
    assert set(damage) == {0}
    assert verify().files == 1
