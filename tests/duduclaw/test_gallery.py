import io
import re
import zipfile

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from duduclaw import gallery
from tests.reading import extract


def run(*arguments):
    call_command("gallery", *map(str, arguments), stdout=(said := io.StringIO()))
    return said.getvalue().splitlines()


def last_page_in_contents(report):
    with zipfile.ZipFile(report) as package:
        body = package.read("word/document.xml").decode()
    return max(map(int, re.findall(r"PAGEREF.*?<w:t(?: [^>]*)?>(\d+)<", body)))


@pytest.mark.slow
def test_every_document_is_built_with_no_finding(tmp_path):
    """Each is also held against the schemas, as is every file that a test writes."""
    built = [tmp_path / language / name for language in gallery.LANGUAGES for name in gallery.DOCUMENTS]
    assert run("--out", tmp_path) == list(map(str, built))
    totals = {"en": "128,400.00", "zh-TW": "參佰陸拾捌萬捌仟陸佰伍拾元整", "ja": "2,589,400"}
    for language, total in totals.items():
        assert total in extract(tmp_path / language / "invoice.docx").text
        assert last_page_in_contents(tmp_path / language / "report.docx") >= 20


@pytest.mark.slow
def test_pages_and_an_overview_are_drawn(tmp_path):
    run("--out", tmp_path, "--lang", "en", "--only", "quotation", "--theme", "classic", "--draw")
    assert [page.name for page in tmp_path.glob("en/pages/quotation/page-*")] == ["page-001.png"]
    with Image.open(tmp_path / "overview.png") as overview:
        assert overview.height > overview.width


def test_a_finding_fails_the_command(tmp_path, monkeypatch):
    (tmp_path / "en").mkdir()
    (tmp_path / "en/brand.yaml").write_text("company: Acme")
    (tmp_path / "en/minutes.md").write_text("# Minutes\n\nChaired by {{chair}}.")
    monkeypatch.setattr(gallery, "SOURCES", tmp_path)
    with pytest.raises(CommandError, match="1 of 1 documents"):
        run("--out", tmp_path / "out", "--lang", "en", "--only", "minutes")
