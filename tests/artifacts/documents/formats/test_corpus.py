import json

import pytest

from artifacts.documents.errors import DocumentError, Problem
from tests.documents import SHARED
from tests.reading import extract
from tests.specimens import shared

MANIFEST = SHARED / "corpus/manifest.json"
ENTRIES = {entry["file"]: entry for entry in json.loads(MANIFEST.read_bytes())} if MANIFEST.exists() else {}


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if not entry["encrypted"]])
def test_every_phrase_of_a_real_document_is_found(name, office):
    extraction = extract(shared(f"corpus/{name}"), office=office)
    for text in (extraction.markdown, extraction.text):
        squeezed = "".join(text.split())
        assert [
            phrase for phrase in ENTRIES[name]["phrases"] if "".join(phrase.split()) not in squeezed
        ] == []


@pytest.mark.parametrize("name", [name for name, entry in ENTRIES.items() if entry["encrypted"]])
def test_a_real_encrypted_document_is_named_as_such(name):
    with pytest.raises(DocumentError) as raised:
        extract(shared(f"corpus/{name}"))
    assert raised.value.problem is Problem.PASSWORD_PROTECTED


def test_an_old_workbook_shows_its_number_formats(office):
    assert "$1,599.99" in extract(shared("corpus/tika_testEXCEL-formats.xls"), office=office).text


def test_an_old_workbook_is_read_without_libreoffice_and_says_what_is_lacking(monkeypatch):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", "/nowhere/soffice")
    extraction = extract(shared("corpus/tika_testEXCEL-formats.xls"))
    assert "1599.99" in extraction.text
    assert "without their formats" in extraction.warnings[0]


def test_footnotes_and_slide_comments_are_read():
    assert (
        "> Footnote (1): This is a footnote." in extract(shared("corpus/tika_testWORD_various.docx")).markdown
    )
    assert "> Comment (" in extract(shared("corpus/docling_powerpoint_comments.pptx")).markdown


def test_the_page_number_of_old_speaker_notes_is_not_one_of_them(office):
    assert extract(shared("corpus/poi_SampleShow.ppt"), office=office).markdown.count("Speaker notes") == 2
