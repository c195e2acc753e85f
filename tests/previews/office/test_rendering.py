"""What real LibreOffice makes of documents: the truth, and nothing from outside them."""

import io

import docx
import pytest
from pypdf import PdfReader

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf.pages import page_png
from artifacts.system.file_types import format_of
from previews.office import Abridged, Office
from previews.office.sheet_plan import MAX_ROWS
from tests.documents import SHARED, docx_bytes, xlsx_bytes
from tests.previews import making
from tests.previews.looking import OFFICE_FILES, needs_shared, pages_of, sizes_of, squeezed, text_of

# These overflow their cell or text box, and are cut off on the page.
CUT_OFF = {"Sore throat", "6ff4173b-42a5-4784-9b19-f49caff4d93d", "Provinces in China"}


def wide_workbook(workbook):
    sheet = workbook.add_worksheet("Wide")
    for row in range(200):
        sheet.write_row(row, 0, [f"r{row + 1}c{column + 1}." for column in range(30)])
    sheet.set_top_left_cell("K120")
    sheet.print_area("B5:C6")
    hidden = workbook.add_worksheet("Hidden")
    hidden.write("A1", "Salaries")
    hidden.hide()


def far_corners(workbook):
    sheet = workbook.add_worksheet("Corners")
    sheet.write("A1", "near")
    sheet.write("ZZ900000", "far")


def wrapped_text(workbook):
    sheet, wrap = workbook.add_worksheet("Notes"), workbook.add_format({"text_wrap": True, "valign": "top"})
    sheet.write_column("B1", ["grows\n2\n3\nlast", "fixed\n2\n3\ncut", "hidden\nrow", "end"], wrap)
    sheet.set_row(1, 20)
    sheet.set_row(2, options={"hidden": True})


def long_and_short(workbook):
    sheet = workbook.add_worksheet("Long")
    sheet.write_column(0, 0, [f"row{row}." for row in range(1, MAX_ROWS + 1001)])
    sheet.set_header("&CThe author's own")
    workbook.add_worksheet("Short").write("A1", "all of it")


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("entry", OFFICE_FILES, ids=lambda entry: entry["file"])
def test_every_real_document_previews_or_is_known_to_be_protected(keep, get, entry):
    response = get(keep(entry["file"], (SHARED / "corpus" / entry["file"]).read_bytes()))
    if entry["encrypted"]:
        assert (response.status_code, response.json()["code"]) == (422, "password_protected")
    else:
        assert response.status_code == 200, response.body
        text = text_of(response.body)
        assert {phrase for phrase in entry["phrases"] if squeezed(phrase) not in text} <= CUT_OFF


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.rtf", making.rtf_bytes("Rich"), "Rich"),
        ("rtf.doc", making.rtf_bytes("Rich"), "Rich"),
        ("a.docm", docx_bytes("Macros"), "Macros"),
        ("a.xlsm", xlsx_bytes("Macros"), "Macros"),
        ("a.tsv", "名\t0012\n".encode(), "名0012"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_other_types_preview_too(pdf_of, name, data, text):
    assert text in text_of(pdf_of(name, data))


@needs_shared
@pytest.mark.parametrize("name", ["utf8.csv", "big5.csv", "titled-semicolon.csv"])
def test_the_sample_tables_are_readable_and_keep_their_zeros(pdf_of, name):
    assert "地區編號金額台北001231200高雄004563400" in text_of(
        pdf_of(name, (SHARED / "samples" / name).read_bytes())
    )


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ("品名,コード\nりんご,007\n髙橋さんの分,008\n".encode("cp932"), "品名コードりんご007髙橋さんの分008"),
        ("地區\t編號\r\n台北\t00123\r\n".encode("utf-16"), "地區編號台北00123"),
        ((f"{'x' * 49},{'y' * 49}\n" * 1100 + "台北市,00123\n").encode(), "台北市00123"),
        (b"a,b,c\n=1+1,1e5,2024-01-02\n<r>x</r>,1.50,TRUE\n", "=1+11e52024-01-02<r>x</r>1.50TRUE"),
        ('郵遞區號,地址\n110,"台北市\n信義區\n五樓"\n'.encode(), "台北市信義區五樓"),
        (f"a,b\n1,{'many words ' * 40}END\n".encode(), "manywords" * 40 + "END"),
    ],
    ids=["cp932", "utf-16 with tabs", "CJK after 100 KB", "formula", "line breaks", "long text"],
)
def test_a_csv_cell_is_shown_as_it_was_typed(pdf_of, data, shown):
    assert shown in text_of(pdf_of("a.csv", data))


def test_a_guessed_encoding_is_named_on_the_page(pdf_of):
    table = "地區,編號,金額\n台北,00123,1200\n高雄,00456,3400\n"
    assert "Big5" in text_of(pdf_of("a.csv", table.encode("cp950")))
    assert "Big5" not in text_of(pdf_of("a.csv", table.encode()))


def test_a_long_csv_shows_its_first_rows_and_says_so(pdf_of):
    text = text_of(pdf_of("a.csv", "".join(f"row{row}.\n" for row in range(1, 200_001)).encode()))
    assert "first5,000of200,000rows" in text
    assert ("row5000." in text, "row5001." in text) == (True, False)


def test_a_wide_sheet_is_fitted_to_width_from_row_one_and_stays_legible(pdf_of):
    pdf = pdf_of("a.xlsx", making.workbook_bytes(wide_workbook))
    pages = pages_of(pdf)
    assert pages[0].startswith("Wide" + "".join(f"r1c{column}." for column in range(1, 31)))
    assert "r200c30." in pages[-1]
    assert "Salaries" not in "".join(pages)
    sizes = set()
    PdfReader(io.BytesIO(pdf)).pages[0].extract_text(
        visitor_text=lambda text, *at: text.strip() and sizes.add(at[-1])
    )
    assert min(sizes) >= 7


def test_a_row_grows_to_its_wrapped_text_unless_it_is_fixed_or_hidden(pdf_of):
    text = text_of(pdf_of("a.xlsx", making.workbook_bytes(wrapped_text)))
    assert [word for word in ("last", "fixed", "cut", "hidden") if word in text] == ["last", "fixed"]


def test_a_long_sheet_is_cut_short_and_says_so_while_a_short_one_is_whole(pdf_of):
    pages = pages_of(pdf_of("a.xlsx", making.workbook_bytes(long_and_short)))
    assert "first5,000of6,000rows" in pages[0]
    assert pages[-2].endswith("row5000.")
    assert pages[-1] == "Shortallofit"


def test_values_in_far_corners_give_one_page_that_says_what_is_left_out(pdf_of):
    (page,) = pages_of(pdf_of("a.xlsx", making.workbook_bytes(far_corners)))
    assert all(part in page for part in ("near", "of900,000rows", "of702columns"))


def test_an_empty_workbook_is_a_blank_page(pdf_of):
    assert (
        len(pages_of(pdf_of("a.xlsx", making.workbook_bytes(lambda workbook: workbook.add_worksheet())))) == 1
    )


@needs_shared
def test_formulas_that_were_saved_without_values_are_calculated(pdf_of):
    name = "wide-no-cached-values.xlsx"
    assert "0246810121416182022132" in text_of(pdf_of(name, (SHARED / "samples" / name).read_bytes()))


def test_an_office_face_is_drawn_with_one_of_its_own_region(pdf_of):
    """By their shapes, since a PDF gives every region of a Noto collection the Japanese one's name."""
    stand_ins = {
        "新細明體": "Noto Serif CJK TC",
        "微軟正黑體": "Noto Sans CJK TC",
        "宋体": "Noto Serif CJK SC",
        "游明朝": "Noto Serif CJK JP",
        "MS Gothic": "Noto Sans Mono CJK JP",
    }
    faces = [*stand_ins, *stand_ins.values()]
    document, out = docx.Document(), io.BytesIO()
    for face in faces:
        paragraph = document.add_paragraph()
        paragraph.paragraph_format.page_break_before = True
        run = paragraph.add_run("骨直。")
        run.font.name = face
        run._element.rPr.rFonts.set(docx.oxml.ns.qn("w:eastAsia"), face)
    document.save(out)
    pdf = pdf_of("a.docx", out.getvalue())
    drawn = {face: hash(page_png(pdf, page)) for page, face in enumerate(faces, 1)}
    assert {face: drawn[face] for face in stand_ins} == {face: drawn[by] for face, by in stand_ins.items()}
    assert len(set(drawn.values())) == len(stand_ins)


def test_a_package_that_libreoffice_cannot_read_is_unreadable(pdf_of):
    with pytest.raises(DocumentError) as raised:
        pdf_of("a.docx", making.repacked(docx_bytes(), **{"word/document.xml": b"<w:document"}))
    assert raised.value.problem is Problem.UNREADABLE


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", docx_bytes("本季營收")),
        ("a.csv", "第三季\n\n地區;編號\n台北;00123\n".encode()),
        ("wide.xlsx", making.workbook_bytes(wide_workbook)),
        ("long.xlsx", making.workbook_bytes(long_and_short)),
        ("wrapped.xlsx", making.workbook_bytes(wrapped_text)),
        ("corners.xlsx", making.workbook_bytes(far_corners)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_without_uno_the_answers_are_the_same(pdf_of, monkeypatch, name, data):
    resident = pdf_of(name, data)
    monkeypatch.setenv("DUDUCLAW_UNO_PYTHON", "/no/such/python")
    with Office(timeout=500) as office:
        one_shot = office.converted(data, format_of(name), "pdf", abridged=Abridged())
    assert pages_of(one_shot) == pages_of(resident)
    assert sizes_of(one_shot) == [pytest.approx(size, abs=2) for size in sizes_of(resident)]
