import io
from contextlib import suppress
from datetime import timedelta
from importlib import import_module

import psutil
import pypdfium2
import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from artifacts.documents.errors import Problem
from artifacts.documents.formats.pdf.pages import page_png
from artifacts.jobs.registry import Cluster
from artifacts.models import Artifact, Scan, SearchText
from artifacts.models.search import PAGE_ATTEMPTS
from artifacts.models.search_tokens import token_stream
from artifacts.store.backfill import backfill
from artifacts.store.erase import erase
from previews import scan_indexing
from previews.child_process import Stopped
from previews.conversions import request_preview
from previews.look_alikes import with_traditional_forms
from previews.page_text import PageReader
from previews.states import State, previews_of
from tests.documents import docx_bytes
from tests.pdf_specimens import one_page, text
from tests.previews.looking import own_processes
from tests.scans import saved
from tests.waiting import until


def names(query):
    return sorted(file.display_name for file in Artifact.objects.search(query))


def holding_models():
    found = []
    for each in own_processes():
        with suppress(psutil.NoSuchProcess):
            if "previews.page_text" in each.cmdline():
                found += [part.path for part in each.memory_maps() if "onnxruntime" in part.path]
    return found


@pytest.fixture(autouse=True)
def _however_busy_the_machine(monkeypatch):
    monkeypatch.setattr(scan_indexing, "RUN_SECONDS", 500)


@pytest.fixture
def typed(tmp_path):
    return lambda words: one_page(text(words, 40, 780, size=24), name=tmp_path / "a.pdf").read_bytes()


@pytest.fixture
def slip(typed):
    return lambda words: Image.open(io.BytesIO(page_png(typed(words), 1, 800))).crop((0, 0, 640, 160))


@pytest.fixture
def on_page(monkeypatch):
    """Calls `action(reader, page)` before a page is read. What it gives stands in for OCR, and None is OCR."""
    read = PageReader.recognised_text

    def set_to(action):
        def instead(reader, source, name, page):
            return action(reader, page) or read(reader, source, name, page)

        monkeypatch.setattr(PageReader, "recognised_text", instead)

    return set_to


def fax(pages):
    return saved(*[Image.new("1", (64, 64), 1)] * pages, format="TIFF")


def joined(*pdfs):
    with pypdfium2.PdfDocument.new() as document:
        for pdf in pdfs:
            document.import_pages(pypdfium2.PdfDocument(pdf))
        document.save(whole := io.BytesIO())
    return whole.getvalue()


def test_photos_and_scanned_pages_are_found_and_ocr_ends_with_the_work(
    keep, drain, slip, typed, admin_client
):
    photo = keep("photo.jpg", saved(slip("Receipt for walnuts")))
    keep("fax.tif", saved(slip("Cover sheet"), slip("Order of walnuts"), format="TIFF"))
    keep("mixed.pdf", joined(typed("Typed terms"), saved(slip("Signed for walnuts"), format="PDF")))
    keep("typed.pdf", typed("Typed terms"))
    broken = keep("broken.jpg", saved(slip("Receipt for walnuts"))[:900])
    drain()
    assert names("walnuts") == ["fax.tif", "mixed.pdf", "photo.jpg"]
    assert names("typed signed") == ["mixed.pdf"]
    assert (Scan.objects.count(), Scan.objects.pending().count(), holding_models()) == (4, 0, [])
    for file, told in ((photo, "Pages read by OCR: 1."), (broken, "damaged or too large to read: 1.")):
        assert told in admin_client.get(reverse("admin:artifacts_artifact_change", args=[file.pk])).text


def test_other_work_waits_for_one_page_and_no_page_is_read_twice(keep, drain, office, on_page, admin_user):
    clicked, seen = keep("clicked.docx", docx_bytes()), []
    keep("book.tif", fax(3))

    def read(reader, page):
        found = names("颱風") + names("page1")
        seen.append((page, previews_of([clicked])[clicked.pk].state is State.READY, found))
        assert Artifact.objects.any_unread_for(admin_user)
        assert not scan_indexing.ScanQueue().ready().exists(), "A second worker would load the models too."
        if len(seen) == 1:
            request_preview(clicked)
            keep("new.docx", docx_bytes("颱風"))
            keep("receipt.tif", fax(1))
        return f"page{page}"

    on_page(read)
    drain()
    assert seen == [
        (1, False, []),
        (1, True, ["new.docx", "book.tif"]),
        (2, True, ["new.docx", "book.tif", "receipt.tif"]),
        (3, True, ["new.docx", "book.tif", "receipt.tif"]),
    ]
    assert not Artifact.objects.any_unread_for(admin_user)


def test_a_long_scan_is_read_as_far_as_the_limit_and_says_so(keep, drain, on_page, monkeypatch, admin_client):
    monkeypatch.setattr(scan_indexing, "MAX_PAGES", 2)
    file = keep("book.tif", fax(4))
    on_page(lambda reader, page: f"page{page}")
    drain()
    assert (names("page1 page2"), names("page3")) == (["book.tif"], [])
    story = admin_client.get(reverse("admin:artifacts_artifact_change", args=[file.pk]))
    assert "from page 3 on were not read" in story.text


def test_a_page_that_ends_its_process_costs_attempts_and_the_rest_is_read(keep, drain, on_page, monkeypatch):
    tried = []

    def read(reader, page):
        tried.append(page)
        if page == 1:
            with monkeypatch.context() as patch, file.open() as copy:
                patch.setattr(reader, "_timeout", 1e-6)
                reader.onward(copy.stream, "a.tif", 1)
        return f"page{page}"

    file = keep("a.tif", fax(2))
    on_page(read)
    drain()
    assert (tried, names("page2"), file.scan.pages_failed) == ([1] * PAGE_ATTEMPTS + [2], ["a.tif"], 1)


def test_where_looking_ahead_fails_every_page_is_tried(keep, drain, on_page, typed, monkeypatch):
    ask, looks = PageReader.ask, []

    def failing(reader, source, **request):
        if request["task"] == "scanned":
            looks.append(request["number"])
            raise Stopped(Problem.TIMEOUT, "It took too long.")
        return ask(reader, source, **request)

    monkeypatch.setattr(PageReader, "ask", failing)
    keep("a.pdf", joined(typed("Terms"), typed("Terms")))
    on_page(lambda reader, page: f"page{page}")
    drain()
    assert (names("terms page1 page2"), names("page3"), looks) == (["a.pdf"], [], [1])


def test_a_scan_that_was_missing_is_read_after_the_next_start(keep, drain, step, on_page):
    file = keep("a.tif", fax(1))
    on_page(lambda reader, page: "walnuts")
    step(Cluster.PREVIEWS)
    away = file.path.rename(file.path.parent.parent / "away")
    drain()
    assert names("walnuts") == []
    away.rename(file.path)
    backfill()
    drain()
    assert names("walnuts") == ["a.tif"]


def test_a_scan_that_is_erased_while_it_is_read_leaves_no_text(keep, drain, on_page):
    file = keep("a.tif", fax(3))
    on_page(lambda reader, page: (page == 2 and erase(file, "mei"), "secret")[1])
    drain()
    assert (SearchText.objects.count(), Scan.objects.count()) == (0, 0)


def test_the_upgrade_has_old_scans_read_once_and_they_stay_findable(keep, drain, on_page, slip, typed):
    mixed = joined(typed("Typed terms"), saved(slip("Signed for walnuts"), format="PDF"))
    for name, data in (("a.pdf", mixed), ("b.TIF", fax(1)), ("c.docx", docx_bytes()), ("d.tif", fax(1))):
        SearchText.objects.create(artifact=keep(name, data), tokens="typed" if name == "a.pdf" else "")
    Artifact.objects.update(read_attempts_left=0, produced_at=timezone.now() - timedelta(days=9))
    Artifact.objects.filter(display_name="d.tif").update(pruned_at=timezone.now())
    Artifact.objects.get(display_name="d.tif").path.unlink()
    import_module("artifacts.migrations.0008_scans").read_again(apps, connection.schema_editor())
    assert sorted(map(str, Artifact.objects.unread())) == ["a.pdf", "b.TIF"]
    meanwhile = []
    on_page(lambda reader, page: (meanwhile.append(names("typed")), "walnuts")[1])
    drain()
    backfill()
    drain()
    assert (meanwhile, names("walnuts")) == ([["a.pdf"]] * 2, ["a.pdf", "b.TIF"])


def test_the_process_that_reads_pdfs_serves_the_next_one_and_then_ends(tmp_path, typed):
    (tmp_path / "b.pdf").write_bytes(typed("Terms"))
    reader, before, seen = PageReader(300), own_processes(), []
    for seconds in (300, 0):
        with reader.lingering(seconds), (tmp_path / "b.pdf").open("rb") as source:
            assert reader.stored_text(source, "b.pdf", 99) == "Terms"
            seen.append(own_processes() - before)
    assert seen[0] == seen[1] != set()
    until(lambda: not seen[0] & own_processes())


def test_a_traditional_word_is_found_where_ocr_gave_a_look_alike(keep):
    tokens = token_stream(with_traditional_forms("營業税額\n内容説明"))
    SearchText.objects.create(artifact=keep("a.tif", fax(1)), tokens=tokens)
    assert names("營業稅額 內容說明") == names("内容") == ["a.tif"]
