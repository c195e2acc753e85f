from previews.readers import extract
from tests.specimens import PDF_PICTURE, pdf, pdf_text


def test_a_scanned_page_is_named_in_a_warning():
    extraction = extract(pdf("a.pdf", pdf_text("Cover"), PDF_PICTURE, PDF_PICTURE + "\n" + pdf_text("3"), ""))
    assert "Cover" in extraction.text
    assert extraction.warnings == ["No text can be read from page 2, 3: it is a scan or a picture."]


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
