"""`extract` tells what a form's fields take, and flattening leaves them on the page as they looked."""

import json
import subprocess
from pathlib import Path

import pikepdf
import pytest

from tests.artifacts.documents.operations.test_pdf_stamps import EDIT, shown
from tests.pdf_specimens import FIRST, acro_form, form_object, one_page, text, utf16, widget
from tests.reading import extract

pytestmark = pytest.mark.usefixtures("without_libreoffice")


@pytest.fixture
def form(cli):
    return one_page(
        "",
        widget("/FT /Tx /T (name) /Ff 2 /MaxLen 8"),
        widget("/FT /Ch /T (branch) /Ff 131072 /Opt [[(01) (Harbour Road)] (Quay)] /V (Quay)", 560),
        widget(f"/FT /Btn /T (agree) /Ff 1 /AS /Off /AP << /N << /Agreed {FIRST + 5} 0 R >> >>", 520),
        widget("/FT /Tx /T (margin) /F 2 /V (Secret)", 480),
        "<< /Type /Annot /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (https://example.com/) >> >>",
        form_object("2 2 16 16 re f", "/BBox [0 0 20 20] /Matrix [0 2 -2 0 5 5]"),
        root=acro_form(0, 1, 2, 3),
    )


def test_fields_are_listed_with_what_they_take_and_a_search_gets_only_the_chosen(form, succeeds):
    read = extract(form)
    assert "> Form field (name): \n> [text; required; at most 8 characters]" in read.markdown
    assert '> [drop-down; choices: "Harbour Road" (stored as 01), "Quay"]' in read.markdown
    assert '> [tick box; read-only; choices: "Agreed", "Off"]' in read.markdown
    assert ("Quay" in read.text, "Harbour" in read.text, "Agreed" in read.text) == (True, False, False)


def test_every_listed_choice_can_be_filled_in(form, succeeds):
    blocks = json.loads(succeeds("extract", form, "--format", "json"))["blocks"]
    choices = [(block["label"], choice) for block in blocks for choice in block.get("choices", ())]
    assert len(choices) == 4
    for name, choice in choices:
        for typed in set(choice.values()):
            succeeds(*EDIT, "--fill", f"{name}={typed}")
            assert f"({name}): {choice['shown']}\n" in extract(Path("out.pdf")).markdown


def test_a_form_is_filled_and_flattened_in_one_call_and_looks_the_same(form, succeeds):
    fill = ("--fill", "name=王小明", "--fill", "agree=yes", "--fill", "branch=01")
    succeeds("edit", form, "--out", "filled.pdf", *fill)
    answer = succeeds(*EDIT, "--flatten", *fill)
    assert 'Hidden fields were removed with their values: "margin"' in answer
    filled, flat = (
        subprocess.check_output(["pdftoppm", "-r", "72", name]) for name in ("filled.pdf", "out.pdf")
    )
    assert filled == flat
    assert shown().getpixel((200, 312)) == (0, 0, 0)
    assert extract(Path("out.pdf")).text.split() == ["王小明", "Harbour", "Road", "https://example.com/"]
    with pikepdf.open("out.pdf") as pdf:
        assert "/AcroForm" not in pdf.Root
    assert b"Secret" not in Path("out.pdf").read_bytes()


def test_values_that_were_never_drawn_or_drawn_as_question_marks_are_not_lost(succeeds):
    one_page(
        "",
        widget(f"/FT /Tx /T (a) /V {utf16('東京')}"),
        widget(f"/FT /Tx /T (b) /V {utf16('臺北')} /AP << /N {FIRST + 4} 0 R >>", 560),
        widget("/FT /Btn /T (c) /V /Yes", 520),
        widget("/FT /Btn /T (d) /V /Off", 480),
        form_object(text("??", 2, 5)),
        root=acro_form(0, 1, 2, 3),
    )
    succeeds(*EDIT, "--flatten")
    assert extract(Path("out.pdf")).text.split() == ["東京", "臺北", "✓"]


@pytest.mark.parametrize(("entries", "kept"), [("", "100"), ("/NeedAppearances true", "180")])
def test_a_drawing_that_differs_from_the_value_stays_only_if_viewers_show_it(entries, kept, succeeds):
    stale = widget(f"/FT /Tx /T (price) /V (180) /AP << /N {FIRST + 1} 0 R >>")
    one_page("", stale, form_object(text("100", 2, 5)), root=acro_form(0, entries=entries))
    assert ('though it held "180"' in succeeds(*EDIT, "--flatten")) == (kept == "100")
    assert extract(Path("out.pdf")).text == kept
