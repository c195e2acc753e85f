from pathlib import Path

import pytest
from pypdf import PdfWriter

from tests.reading import extract
from tests.specimens import PDF_PICTURE, pdf, pdf_text, word


def test_a_picture_with_no_text_is_named_in_a_warning():
    extraction = extract(pdf("a.pdf", pdf_text("Cover"), PDF_PICTURE, PDF_PICTURE + "\n" + pdf_text("3"), ""))
    assert "Cover" in extraction.text
    assert extraction.warnings == ["OCR found no text in the picture on page 2, 3; `render` shows it."]


def test_text_that_lines_up_is_a_table():
    cells = [("Item", 72, 700), ("Price", 300, 700), ("Green tea", 72, 685), ("120", 300, 685)]
    extraction = extract(pdf("a.pdf", "".join(pdf_text(*cell) for cell in cells)))
    assert extraction.blocks[1].rows == [["Item", "Price"], ["Green tea", "120"]]


def test_two_columns_are_read_one_after_the_other():
    lines = [("left one", 72, 700), ("left two", 72, 686), ("right one", 320, 700), ("right two", 320, 686)]
    extraction = extract(pdf("a.pdf", "".join(pdf_text(*line) for line in lines)))
    assert extraction.text.splitlines() == [text for text, _, _ in lines]


def test_form_fields_are_listed_by_name_even_when_empty():
    path = pdf("a.pdf", pdf_text("Form"), widgets=["/FT /Tx /T (name) /V (Mei)", "/FT /Tx /T (city)"])
    assert extract(path).markdown.split("\n\n")[2:] == ["> Form field (name): Mei", "> Form field (city): "]


QUOTATION = [
    ["Item", "Details", "Price"],
    ["Hosting", "Twelve months\nwith backups", "360"],
    ["Tea", "Green", "12"],
]


def quotation(price_height, leading=14):
    """Drawn cell by cell, as word processors do."""
    cells = [
        *[("Item", 72, 700), ("Details", 200, 700), ("Price", 400, 700)],
        *[("Hosting", 72, 680), ("Twelve months", 200, 680), ("with backups", 200, 680 - leading)],
        *[("360", 400, price_height), ("Tea", 72, 630), ("Green", 200, 630), ("12", 400, 630)],
    ]
    return pdf("a.pdf", "".join(pdf_text(*cell) for cell in cells))


@pytest.mark.parametrize(
    ("height", "leading"), [(680, 14), (673, 14), (680, 30)], ids=["top", "middle", "spaced"]
)
def test_a_price_stays_in_its_row_beside_a_cell_that_wraps(height, leading):
    assert [block.rows for block in extract(quotation(height, leading)).blocks[1:]] == [QUOTATION]


def test_a_total_under_a_figure_is_not_taken_for_part_of_it():
    cells = [("Tea", 72, 700), ("120", 300, 700), ("Rice", 72, 686), ("80", 300, 686), ("200", 300, 672)]
    (table,) = extract(pdf("a.pdf", "".join(pdf_text(*cell) for cell in cells))).blocks[1:]
    assert table.rows[1:] == [["Rice", "80"], ["", "200"]]


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("drawn_turned", [False, True])
def test_a_turned_page_reads_like_an_upright_one(angle, drawn_turned):
    writer = PdfWriter(clone_from=quotation(680))
    writer.pages[0].rotate(angle)
    if drawn_turned:
        writer.pages[0].transfer_rotation_to_content()
    writer.write("b.pdf")
    assert extract(Path("b.pdf")).blocks[1].rows == QUOTATION


def test_chinese_that_wraps_in_the_middle_of_a_word_is_joined_again(office):
    sentence = "本報價單之有效期限為自發出日起三十日內逾期請重新詢價" * 4
    office.convert(word("a.docx", sentence, "範例公司", "業務部"), Path("a.pdf"))
    assert extract(Path("a.pdf")).text == f"{sentence}\n範例公司\n業務部"
