from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from artifacts.models import Artifact, SearchText
from artifacts.store import prune as pruning
from artifacts.store.backfill import backfill
from artifacts.store.verify import verify
from delivery.models import Delivery, Reply, Status
from previews.cache import PDF, Entry, folder_of
from tests.archives import lose_the_database, moved_to, run
from tests.documents import write

PRUNE = ("prune", "--older-than", "90d", "--confirm")


def days_ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def delivered(agent, reply, drain):
    def deliver(name, age):
        answer = reply(f"Here it is.\n📎DELIVER:{write(agent.directory / name)}", task_id="t1")
        drain()
        Reply.objects.filter(pk=answer["id"]).update(created_at=days_ago(age))
        Delivery.objects.filter(reply=answer["id"]).update(updated_at=days_ago(age))
        return moved_to(Artifact.objects.get(display_name=name), days_ago(age))

    return deliver


def test_without_confirmation_it_only_says_what_would_go(delivered):
    file = delivered("old.docx", 91)
    printed = run("prune", "--older-than", "90d")
    assert all(
        part in printed for part in ("Would remove", "Files: 1 (", file.name, "replies: 1", "--confirm")
    )
    assert file.path.exists()
    assert (Artifact.objects.get().pruned_at, Reply.objects.get().text) == (None, "Here it is.")


def test_old_files_and_texts_go_and_their_provenance_stays(delivered, api):
    old, recent = delivered("報告.docx", 91), delivered("recent.docx", 89)
    Entry.current(old).store(PDF, b"%PDF").close()
    assert "Files: 1 (" in run(*PRUNE)
    assert [old.path.exists(), folder_of(old).exists(), recent.path.exists()] == [False, False, True]
    assert SearchText.objects.get().pk == recent.pk
    assert sorted(reply.text for reply in Reply.objects.all()) == ["", "Here it is."]
    [listed] = api.get("/api/files", {"q": "報告"}).json()["files"]
    assert (listed["origin"], listed["task_id"], listed["sha256"]) == ("declared", "t1", old.sha256)
    assert (listed["pruned"], listed["download_url"], listed["preview_url"]) == (True, None, None)
    assert api.get("/api/files/download", {"agent": "sales", "name": old.name}).json()["code"] == "pruned"
    assert old.deliveries.get().status == Status.LINKED
    assert verify().findings == {}
    assert "Files: 0 (" in run(*PRUNE)


def test_the_provenance_of_a_pruned_file_outlives_the_database(delivered):
    delivered("報告.docx", 91)
    run(*PRUNE)
    Reply.objects.all().delete()
    lose_the_database()
    backfill()
    file = Artifact.objects.exclude(pruned_at=None).get()
    assert (file.display_name, file.origin, file.link.task_id) == ("報告.docx", "declared", "t1")


def test_a_file_that_is_on_its_way_or_was_sent_again_lately_is_spared(delivered):
    delivered("retrying.pdf", 91).deliveries.update(status=Status.RETRYING)
    delivered("resent.pdf", 91).deliveries.update(updated_at=days_ago(1))
    assert "Files: 0 (" in run(*PRUNE)


def test_a_pruned_file_that_is_restored_is_taken_back(delivered, drain):
    file = delivered("報告.docx", 91)
    content = file.path.read_bytes()
    run(*PRUNE)
    file.path.write_bytes(b"something else")
    assert backfill().returned == 0
    file.path.write_bytes(content)
    assert backfill().returned == 1
    drain()
    assert (Artifact.objects.get().pruned_at, SearchText.objects.count(), verify().findings) == (None, 1, {})


def test_a_database_from_before_the_pruning_learns_of_it(delivered):
    delivered("a.pdf", 91)
    run(*PRUNE)
    Artifact.objects.update(pruned_at=None)
    backfill()
    assert Artifact.objects.get().pruned_at is not None
    assert verify().findings == {}


def test_a_run_that_was_cut_short_is_finished_by_the_next(delivered, monkeypatch):
    def interrupt(file):
        raise KeyboardInterrupt

    file = delivered("a.pdf", 91)
    with monkeypatch.context() as patch:
        patch.setattr(pruning, "remove_copy", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run(*PRUNE)
    run(*PRUNE)
    assert (file.path.exists(), verify().findings) == (False, {})


def test_a_file_that_cannot_be_removed_stays_and_fails_the_command(delivered):
    stuck, other = delivered("a.pdf", 92), delivered("b.pdf", 91)
    stuck.path.unlink()
    stuck.path.mkdir()
    with pytest.raises(CommandError, match="could not be removed: 1"):
        run(*PRUNE)
    assert (Artifact.objects.get(pruned_at=None), other.path.exists()) == (stuck, False)


@pytest.mark.parametrize(
    ("age", "count"), [("90", 1), ("12w", 1), ("14 weeks", 0), ("1y", 0), ("36H", 1), ("2001-01-31", 0)]
)
def test_an_age_is_given_in_days_other_units_or_as_a_date(delivered, age, count):
    delivered("a.pdf", 91)
    assert f"Files: {count} (" in run("prune", "--older-than", age)


@pytest.mark.parametrize("age", ["", "-5", "6m", "1.5d", "soon", "20260101", "2999-01-01", "99999y"])
def test_an_age_that_is_unclear_is_refused(db, home, age):
    with pytest.raises(CommandError, match="neither an age"):
        run("prune", f"--older-than={age}", "--confirm")
