import io

import pytest
from django_q.conf import Conf
from django_q.models import OrmQ

from artifacts.documents.errors import DocumentError, Problem
from artifacts.jobs import work_queues
from artifacts.jobs.recovery import recover
from artifacts.jobs.registry import Cluster
from artifacts.models import Agent, Artifact, Origin, SearchText
from artifacts.models.files import READ_ATTEMPTS
from artifacts.store.archive import Provenance, archive_upload
from artifacts.store.backfill import backfill
from artifacts.store.erase import erase
from artifacts.system.file_types import format_of
from previews import indexing
from previews.conversions import request_preview
from previews.states import State, previews_of
from tests.archives import OldHome
from tests.documents import docx_bytes, xlsx_bytes


def names(query):
    return sorted(file.display_name for file in Artifact.objects.search(query))


def test_the_text_of_each_kind_of_document_becomes_searchable(keep, drain, office, api):
    word = docx_bytes("台積電的報價 請求書")
    keep("a.docx", word)
    keep("b.xlsx", xlsx_bytes("報價"))
    keep("c.csv", "品名,說明\n螺絲,這是本季最新的報價與數量\n".encode("cp950"))
    keep("d.md", "# 報價".encode())
    for extension in ("pdf", "odt"):
        keep(f"e.{extension}", office.converted(word, format_of("a.docx"), extension))
    keep("f.rtf", rb"{\rtf1\ansi \u22577?\u20729?\par}")
    assert names("報價") == []
    drain()
    assert names("報價") == ["a.docx", "b.xlsx", "c.csv", "d.md", "e.odt", "e.pdf", "f.rtf"]
    assert len(api.get("/api/files", {"q": "請求書"}).json()["files"]) == 3
    assert not Artifact.objects.unread().exists()


def test_a_libreoffice_that_reading_used_up_is_replaced_before_the_next_click(
    keep, drain, office, monkeypatch
):
    monkeypatch.setattr(Conf, "CLUSTER_NAME", "previews")
    monkeypatch.setattr(office, "_recycle_after", 1)
    keep("f.rtf", rb"{\rtf1\ansi Quotation\par}")
    drain()
    assert names("quotation") == ["f.rtf"]
    assert office._resident.conversions == 0


def test_a_word_that_a_pdf_breaks_across_lines_is_found(keep, drain, office):
    han = "".join(chr(0x4E00 + number) for number in range(150))
    keep("long.pdf", office.converted(docx_bytes(han), format_of("a.docx"), "pdf"))
    drain()
    assert names(han) == ["long.pdf"]


@pytest.fixture
def backlog(db, home):
    old = OldHome(home)
    for number in range(4):
        old.file(f"{number}.csv", number, "項目\n報價\n".encode())
    old.file("broken.docx", 9)
    old.file("picture.png", 9)
    backfill()


def test_a_backlog_is_read_by_one_job_at_a_time_past_files_that_cannot_be(backlog, drain, monkeypatch):
    monkeypatch.setattr(work_queues, "SLICE_SECONDS", 0)
    queued, read = [], indexing._text_of
    monkeypatch.setattr(
        indexing, "_text_of", lambda file: (queued.append(OrmQ.objects.count()), read(file))[1]
    )
    drain()
    assert queued == [0] * 6
    assert names("報價") == ["0.csv", "1.csv", "2.csv", "3.csv"]
    assert names("broken") == ["broken.docx"]


def test_while_one_worker_reads_the_backlog_the_others_read_only_new_files(backlog, drain):
    assert Artifact.objects.newest_first().first().acquire(600)
    archive_upload(io.BytesIO("報價".encode()), "new.md", Provenance(Agent.objects.first(), Origin.UPLOADED))
    recover()
    drain()
    assert names("報價") == ["new.md"]


def test_a_backlog_waits_for_conversions_and_a_new_file_does_not(backlog, office, step, settings):
    settings.DUDUCLAW_PREWARM = True
    new = archive_upload(
        io.BytesIO(docx_bytes("報價")), "new.docx", Provenance(Agent.objects.first(), Origin.UPLOADED)
    )
    for state in (State.CONVERTING, State.READY):
        step(Cluster.PREVIEWS)
        assert (previews_of([new])[new.pk].state, names("報價"), Artifact.objects.unread().count()) == (
            state,
            ["new.docx"],
            6,
        )


def test_a_file_whose_job_was_lost_is_read_after_recovery(keep, drain):
    keep("a.docx", docx_bytes("報價"))
    OrmQ.objects.all().delete()
    recover()
    drain()
    assert names("報價") == ["a.docx"]


def test_a_file_that_takes_its_worker_down_is_given_up(keep, step, monkeypatch):
    def die(*args, **kwargs):
        raise SystemExit

    keep("a.docx", docx_bytes())
    monkeypatch.setattr(indexing, "extract", die)
    for _ in range(READ_ATTEMPTS):
        with pytest.raises(SystemExit):
            step(Cluster.PREVIEWS)
        Artifact.objects.update(lease_owner="a process that has died")
    assert not Artifact.objects.unread().exists()


def test_a_file_that_the_server_could_not_read_is_tried_again_at_the_next_start(keep, drain, monkeypatch):
    def missing(*args, **kwargs):
        raise DocumentError(Problem.LIBREOFFICE_MISSING, "LibreOffice is missing.")

    keep("a.docx", docx_bytes("報價"))
    with monkeypatch.context() as patch:
        patch.setattr(indexing, "extract", missing)
        drain()
    assert names("報價") == []
    backfill()
    drain()
    assert names("報價") == ["a.docx"]


def test_a_file_that_is_erased_while_it_is_read_leaves_no_text(keep, drain, monkeypatch):
    file, extract = keep("a.docx", docx_bytes("報價")), indexing.extract
    monkeypatch.setattr(indexing, "extract", lambda *a, **k: (erase(file, "mei"), extract(*a, **k))[1])
    drain()
    assert not SearchText.objects.exists()


def test_a_click_does_not_wait_behind_the_reading(keep, office, step):
    keep("a.csv", b"a,b\n")
    clicked = keep("b.docx", docx_bytes())
    request_preview(clicked)
    step(Cluster.PREVIEWS)
    assert previews_of([clicked])[clicked.pk].state is State.READY
