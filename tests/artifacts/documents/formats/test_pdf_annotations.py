"""What lies on a PDF's pages, or in the file beside them, is read as it is shown or named in a warning."""

from pathlib import Path

import pytest
from pypdf import PdfWriter

from tests.pdf_specimens import FIRST, acro_form, form_object, one_page, references, text, utf16, widget, xfa
from tests.reading import extract
from tests.specimens import shared

BODY = text("Booking form", y=780)
DRAWN = f"/AP << /N {FIRST + 1} 0 R >>"
OPTIONS = "/Opt [[(01) (Harbour Road)] [(02) (Mill Lane)] (Quay)]"


def notes(extraction):
    """Without the line that tells what a field takes."""
    return [note.partition("\n> [")[0] for note in extraction.markdown.split("\n\n")[2:]]


def annotated(entries, shown=""):
    annotation = f"<< /Type /Annot /Rect [100 600 300 620] {entries} >>"
    return extract(one_page(BODY, annotation, form_object(text(shown, 2, 5) if shown else "0 0 9 9 re f")))


def field(entries, shown="", form=""):
    objects = widget(f"/T (f) {entries} {DRAWN * bool(shown)}"), form_object(text(shown, 2, 5))
    return extract(one_page(BODY, *objects, root=acro_form(0, entries=form)))


def test_the_given_drop_down_is_read_by_its_label():
    assert notes(extract(shared("cases/reading/choice-a.pdf")))[-1].endswith("(branch): Harbour Road")


@pytest.mark.parametrize(
    ("entries", "shown", "expected"),
    [
        (f"/FT /Ch /Ff 131072 {OPTIONS} /V (02)", "", "Mill Lane"),
        (f"/FT /Ch /Ff 393216 {OPTIONS} /V (Elsewhere)", "", "Elsewhere"),
        (f"/FT /Ch /Ff 2097152 {OPTIONS} /V [(01) (Quay)]", "", "Harbour Road\n> Quay"),
        (f"/FT /Ch /Ff 131072 /Opt [[(1) {utf16('台北')}]] /V (1)", "", "台北"),
        ("/FT /Tx /V (0.15)", "15%", "15% (stored as 0.15)"),
        ("/FT /Tx /V (1234.5)", "$1,234.50", "$1,234.50 (stored as 1234.5)"),
        ("/FT /Tx /V (120)", "12", "12 (stored as 120)"),
        ("/FT /Tx", "Drawn only", "Drawn only"),
        (f"/FT /Tx /V {utf16('王小明')}", "???", "王小明"),
        ("/FT /Tx /Ff 16777216 /MaxLen 5 /V (10491)", "1   0   4   9   1", "10491"),
        (r"/FT /Tx /Ff 4096 /V (Mill Lane 2\rLeeds)", "", "Mill Lane 2\n> Leeds"),
        ("/FT /Tx /Ff 8192 /V (secret)", "", "******"),
        ("/FT /Sig /V << /Type /Sig >>", "Mei Lin", "Mei Lin\n> signed (not verified)"),
    ],
)
def test_a_field_is_read_as_it_is_shown(entries, shown, expected):
    assert notes(field(entries, shown)) == [f"> Form field (f): {expected}"]


@pytest.mark.parametrize("state", ["Yes", "Off"])
def test_a_check_box_is_read_by_its_state(state):
    box = f"/FT /Btn /V /{state} /AS /{state} /AP << /N << /Yes {FIRST + 1} 0 R >> >>"
    assert notes(field(box)) == [f"> Form field (f): {state}"]


def test_fields_that_overlap_or_draw_nothing_keep_their_own_appearances():
    boxes = [
        widget(f"/FT /Tx /T (f{n}) /V ({n}) /AP << /N {FIRST + 3 + n} 0 R >>", 600 - 15 * n) for n in range(3)
    ]
    drawings = [form_object(""), form_object(text("1.00", 2, 5)), form_object(text("2.00", 2, 5))]
    extraction = extract(one_page(BODY, *boxes, *drawings, root=acro_form(0, 1, 2)))
    assert [block.text for block in extraction.blocks[2:]] == [
        "0",
        "1.00 (stored as 1)",
        "2.00 (stored as 2)",
    ]


@pytest.mark.parametrize("flags", [2, 32])
def test_hidden_fields_and_comments_are_left_out_with_a_warning(flags):
    for extraction in (
        field(f"/FT /Tx /V (35) /F {flags}"),
        annotated(f"/Subtype /Text /Contents (35) /F {flags}"),
    ):
        assert notes(extraction) == []
        assert "cannot be seen" in extraction.warnings[0]


@pytest.mark.parametrize(
    ("entries", "shown", "expected"),
    [
        ("/Subtype /FreeText /Contents (Pay by May)", "", "> Comment: Pay by May"),
        (f"/Subtype /FreeText /Contents (Pay 100) {DRAWN}", "Pay 180", "> Comment: Pay 180"),
        (f"/Subtype /Stamp /T (Mei) {DRAWN}", "PAID 3 May", "> Comment (Mei): PAID 3 May"),
        ("/Subtype /Stamp /Name /Approved", "", "> Comment: Approved"),
        (f"/Subtype /Watermark {DRAWN}", "VOID", "> Comment: VOID"),
        (
            "/Subtype /Link /A << /S /URI /URI (https://example.com/pay) >>",
            "",
            "> Link: https://example.com/pay",
        ),
    ],
)
def test_the_words_of_an_annotation_are_read(entries, shown, expected):
    assert notes(annotated(entries, shown)) == [expected]


@pytest.mark.parametrize(
    ("entries", "name"),
    [
        (f"/Subtype /Stamp {DRAWN}", "a stamp that is a picture"),
        ("/Subtype /Ink /InkList [[100 600 200 610]]", "handwriting or a drawing"),
        ("/Subtype /FileAttachment /FS << /F (terms.docx) >>", 'the attached file "terms.docx"'),
    ],
)
def test_an_annotation_that_is_no_text_is_named(entries, name):
    assert annotated(entries).warnings == [f"Not read: {name} on page 1."]


def test_text_under_an_opaque_annotation_is_left_out():
    cover = "<< /Type /Annot /Subtype /Square /Rect [60 690 200 720] /IC [0 0 0] /C [0 0 0] >>"
    assert extract(one_page(BODY + text("Margin 35"), cover)).text == "Booking form"


def test_the_files_of_a_portfolio_are_named():
    writer = PdfWriter(clone_from=one_page(BODY, root="/Collection << >>"))
    writer.add_attachment("報價.xlsx", b"1")
    writer.write("b.pdf")
    assert extract(Path("b.pdf")).warnings == ['Not read: the attached file "報價.xlsx".']


def test_a_form_with_an_xfa_side_gives_its_fields_whichever_side_was_filled(capfd):
    boxes = [
        widget("/FT /Tx /T (form1[0].page[0].guest[0]) /V (Mei)"),
        widget("/FT /Tx /T (form1[0].page[0].city[0])", 500),
    ]
    data = xfa("<guest>Mei</guest><city>Tainan</city>")
    extraction = extract(
        one_page(BODY, *boxes, data, root=acro_form(0, 1, entries=f"/XFA [(datasets) {FIRST + 2} 0 R]"))
    )
    assert [block.text for block in extraction.blocks[2:]] == ["Mei", "Tainan"]
    assert (extraction.warnings, capfd.readouterr().err) == ([], "")


def test_a_form_that_is_only_xfa_gives_its_data_and_a_warning():
    data = xfa("<guest>Mei</guest><row><sum>120</sum></row><row><sum>80</sum></row><note/>")
    root = acro_form(entries=f"/XFA {references(0)[1:-1]}") + " /NeedsRendering true"
    extraction = extract(one_page(text("Please wait..."), data, root=root))
    assert notes(extraction) == [
        "> Form field (form1.guest): Mei",
        "> Form field (form1.row.sum): 120",
        "> Form field (form1.row[1].sum): 80",
    ]
    assert "XFA" in extraction.warnings[0]
