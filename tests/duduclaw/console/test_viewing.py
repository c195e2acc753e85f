import pytest
from django.utils import timezone

from artifacts.models import Artifact
from artifacts.store.erase import erase
from previews.models import Conversion
from tests.documents import docx_bytes, pdf_bytes
from tests.previews.making import blank_pdf


def url(file, view="pane"):
    return f"/admin/artifacts/artifact/{file.pk}/{view}/"


def test_each_page_is_an_image(reader, keep):
    pane = reader.read(url(keep("a.pdf", blank_pdf((600, 300), (600, 300), (600, 300)))))

    assert pane.xpath("//figure/img/@alt") == ["Page 1", "Page 2", "Page 3"]
    assert pane.xpath("//figure/img/@height")[0] == "600"


def test_listing_converts_nothing_and_opening_does(reader, keep):
    file = keep("a.docx", docx_bytes())
    reader.listed()
    assert not Conversion.objects.exists()

    assert "Making the preview…" in reader.words(url(file))
    assert Conversion.objects.get().artifact == file


def test_waiting_ends_in_the_reason_when_libreoffice_is_missing(reader, keep, drain, monkeypatch):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", "/nowhere/soffice")
    [again] = reader.read(url(keep("a.docx", docx_bytes()))).xpath("//@data-poll")

    drain()

    assert "LibreOffice is not installed on the server." in reader.words(again)
    assert not reader.read(again).xpath("//@data-poll")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("locked.pdf", blank_pdf((600, 800), password="secret"), "protected by a password"),
        ("page.html", b"<script>alert(1)</script>", "This type of file has no preview."),
    ],
    ids=["locked", "html"],
)
def test_a_file_without_pages_says_why_and_can_be_downloaded(reader, keep, name, content, reason):
    pane = reader.words(url(keep(name, content)))

    assert reason in pane
    assert "Download" in pane
    assert "Open PDF" not in pane


def test_a_pruned_file_is_not_called_missing(reader, keep):
    file = keep("a.pdf", pruned_at=timezone.now())
    file.path.unlink()

    story = reader.words(url(file, "change"))

    assert "The copy was removed because of its age." in story
    assert "issing" not in story


def test_the_story_has_the_path_the_hash_each_delivery_and_the_other_versions(reader, reply, agent):
    path = agent.directory / "報價.pdf"
    for version in ("first", "second"):
        path.write_bytes(pdf_bytes(version))
        reply(f"📎DELIVER:{path}", chat="customer")
    second, first = Artifact.objects.newest_first()

    story = reader.read(url(first, "change"))

    assert {str(path), first.sha256} <= set(story.xpath("//code/text()"))
    assert story.get_element_by_id("deliveries").text_content().split()[1:4] == [
        "customer",
        "Web",
        "LinkedToday",
    ]
    assert story.xpath("//*[@id='versions']//a/@href") == [url(second, "change")]
    assert "This is not the newest version." in story.text_content()
    assert "not the newest" not in reader.words(url(second, "change"))


def test_a_hash_that_the_copy_no_longer_has_is_not_shown_as_a_fact(reader, keep):
    file = keep("a.pdf")
    assert "no longer has this hash" not in reader.words(url(file, "change"))

    file.path.write_bytes(pdf_bytes("tampered"))

    assert "no longer has this hash" in reader.words(url(file, "change"))


def test_the_page_of_an_erased_file_says_so_and_keeps_the_menu(reader, keep):
    file = keep("a.pdf")
    erase(file, "mei")

    answer = reader.get(url(file, "change"))

    assert answer.status_code == 404
    assert "It may have been erased" in answer.text
    assert 'href="/admin/artifacts/task/"' in answer.text
