import os

import pytest
from django.db import transaction
from django.utils import timezone

from artifacts.jobs.recovery import recover
from artifacts.models import Artifact
from artifacts.signals import erased, pruned
from artifacts.system.refusal import Refusal
from previews import cache
from previews.cache import PDF, Entry
from previews.models import Conversion
from tests.documents import docx_bytes, pdf_bytes
from tests.previews.looking import text_of

KIB = 1024


def cached_files():
    return sorted(path for path in cache.root().glob("*/**/*") if path.is_file())


@pytest.fixture
def erase(django_capture_on_commit_callbacks):
    def run(artifact, meanwhile=lambda: None):
        with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
            erased.send(Artifact, artifact=artifact)
            meanwhile()
            artifact.path.unlink()
            Artifact.objects.filter(pk=artifact.pk).delete()

    return run


def test_the_cache_stays_under_its_cap_and_keeps_what_was_used_last(keep, settings):
    settings.DUDUCLAW_PREVIEW_CACHE_MB = 1
    entries = [Entry.current(keep(f"{index}.pdf", pdf_bytes())) for index in range(4)]
    for age, entry in enumerate(entries[:3]):
        entry.store(PDF, bytes(300 * KIB)).close()
        os.utime(cache.folder_of(entry.artifact), (age, age))
    entries[0].open(PDF).close()
    entries[3].store(PDF, bytes(300 * KIB)).close()
    assert [entry.holds(PDF) for entry in entries] == [True, False, True, True]


def test_a_preview_larger_than_the_cap_is_still_served(keep, settings):
    settings.DUDUCLAW_PREVIEW_CACHE_MB = 1
    entry = Entry.current(keep("a.pdf", pdf_bytes()))
    entry.store(PDF, bytes(2048 * KIB)).close()
    assert entry.holds(PDF)


def test_what_an_existing_home_had_cached_counts_towards_the_cap(keep, settings):
    settings.DUDUCLAW_PREVIEW_CACHE_MB = 1
    inherited = cache.root() / "sales" / "1700000000000_old.pdf"
    inherited.parent.mkdir(parents=True)
    inherited.write_bytes(bytes(1024 * KIB))
    Entry.current(keep("a.pdf", pdf_bytes())).store(PDF, b"new").close()
    assert not inherited.exists()


def test_the_cache_can_be_deleted_between_any_two_steps(keep, get, drain, while_waiting, monkeypatch):
    file, losses = keep("a.docx", docx_bytes()), ["writing", "written"]
    replace = os.replace

    def lose(moment):
        if moment in losses:
            losses.remove(moment)
            cache.remove(cache.root().parent)

    monkeypatch.setattr(os, "replace", lambda *paths: (lose("writing"), replace(*paths)))
    while_waiting(lambda: (drain(), lose("written")))
    assert text_of(get(file).body) == "Quarterlyreport"
    assert not losses


def test_erasing_leaves_nothing_that_was_derived_from_the_file(keep, get, erase):
    file, other = keep("payroll.docx", docx_bytes()), keep("a.docx", docx_bytes())
    get(other, "thumbnail")
    of_the_other = cached_files()
    get(file, "thumbnail")
    (cache.folder_of(file) / ".left-by-a-crash.partial").write_bytes(b"%PDF")
    assert not any("payroll" in str(path) for path in cached_files())
    erase(file)
    assert cached_files() == of_the_other


def test_what_is_stored_during_or_after_an_erasure_does_not_stay(keep, erase):
    entry = Entry.current(keep("a.docx", docx_bytes()))
    erase(entry.artifact, meanwhile=lambda: entry.store(PDF, b"during").close())
    assert cached_files() == []
    with pytest.raises(Refusal):
        entry.store(PDF, b"after")
    assert cached_files() == []


def test_whoever_waits_for_a_file_that_is_erased_hears_that_it_is_gone(keep, get, erase, while_waiting):
    file = keep("a.docx", docx_bytes())
    while_waiting(lambda: file.path.exists() and erase(file))
    assert get(file).status_code == 404
    assert not Conversion.objects.exists()


def test_pruning_a_file_drops_its_previews(keep):
    entry = Entry.current(keep("a.docx", docx_bytes()))
    entry.store(PDF, b"%PDF").close()
    pruned.send(Artifact, artifact=entry.artifact)
    assert cached_files() == []


def test_recovery_removes_the_previews_of_files_that_are_gone(keep):
    entries = [Entry.current(keep(f"{name}.pdf", pdf_bytes())) for name in ("kept", "deleted", "pruned")]
    for entry in entries:
        entry.store(PDF, b"%PDF").close()
    Artifact.objects.filter(display_name="deleted.pdf").delete()
    Artifact.objects.filter(display_name="pruned.pdf").update(pruned_at=timezone.now())
    recover()
    assert [entry.holds(PDF) for entry in entries] == [True, False, False]
