import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.reading import extract
from tests.specimens import budget, shared, word, workbook


def test_a_docx_becomes_a_pdf_and_a_missing_glyph_is_reported(succeeds, tmp_path):
    word("a.docx", "「臺灣」とカタカナ", "\U0003134a")
    *findings, marker = succeeds("convert", "a.docx", "--out", "sent/報告.pdf").splitlines()
    assert marker == f"📎DELIVER:{tmp_path}/sent/報告.pdf"
    assert "「臺灣」とカタカナ" in extract(Path("sent/報告.pdf")).text
    assert [finding.split()[-1] for finding in findings] == ["[missing_glyph]"]


def test_an_old_format_is_converted_so_that_it_can_be_edited(succeeds, refused):
    source = shared("corpus/tika_testWORD.doc")
    assert "`convert` it to docx first" in refused("edit", source, "-o", "b.doc", "--replace", "Sample", "x")
    assert "layout may differ" in succeeds("convert", source, "--out", "a.docx")
    succeeds("edit", "a.docx", "--out", "b.docx", "--replace", "Sample Word", "Real Word")
    assert "Real Word Document" in extract(Path("b.docx")).text


def test_a_big5_csv_keeps_its_text_and_zeros_and_the_guess_is_stated(succeeds):
    assert "read as Big5" in succeeds("convert", shared("samples/big5.csv"), "--out", "a.ods")
    assert "台北\t00123" in extract(Path("a.ods")).text


@pytest.mark.usefixtures("without_libreoffice")
class TestWithoutLibreOffice:
    def test_a_sheet_becomes_a_csv_that_excel_opens_safely(self, succeeds):
        with workbook("a.xlsx") as (book, sheet):
            sheet.write_row("A1", ["地區", None, "00123"])
            sheet.write_row("A3", [-5, "+SUM(A1)", "a,b"])
            book.add_worksheet("Notes").write("A1", "Second")
        out = succeeds("convert", "a.xlsx", "--out", "a.csv")
        assert Path("a.csv").read_bytes() == '\ufeff地區,,00123\r\n,,\r\n-5,\'+SUM(A1),"a,b"\r\n'.encode()
        assert "sheet 1 of 2: Budget" in out
        assert "[kept_as_text]" in out
        succeeds("convert", "a.xlsx", "--out", "a.tsv", "--sheet", "notes")
        assert Path("a.tsv").read_text("utf-8-sig") == "Second\n"

    def test_a_charts_data_is_no_part_of_the_csv(self, succeeds):
        succeeds("convert", budget("a.xlsx"), "--out", "a.csv")
        assert len(Path("a.csv").read_text("utf-8-sig").splitlines()) == 4

    def test_a_csv_is_saved_again_as_utf8_with_its_title(self, succeeds):
        Path("a.csv").write_text("第三季銷售\n地區;編號;金額\n台北;00123;1200\n", "utf-16")
        succeeds("convert", "a.csv", "--out", "b.csv")
        assert Path("b.csv").read_text("utf-8-sig") == "第三季銷售\n地區,編號,金額\n台北,00123,1200\n"

    def test_a_csv_becomes_a_typed_workbook(self, succeeds):
        Path("a.csv").write_text("Code,Amount\n00123,1200\n")
        succeeds("convert", "a.csv", "--out", "a.xlsx")
        assert list(openpyxl.load_workbook("a.xlsx").active.values) == [("Code", "Amount"), ("00123", 1200)]

    def test_a_document_becomes_markdown_or_plain_text(self, succeeds):
        succeeds("convert", budget("a.xlsx"), "--out", "a.md")
        succeeds("convert", "a.xlsx", "--out", "a.txt")
        assert "| 2 | Rent | 1,200 |" in Path("a.md").read_text()
        assert "Rent\t1,200" in Path("a.txt").read_text()

    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            (["a.docx", "--out", "a.pptx"], "converts to doc, docx, md, odt, pdf, rtf, txt"),
            (["a.docx", "--out", "a.pdf", "--sheet", "1"], "a workbook or a PDF becomes a CSV"),
            (["a.docx", "--out", "a.png"], "`render` draws its pages"),
            (["a.md", "--out", "b.docx"], "use `create`"),
        ],
    )
    def test_a_conversion_that_is_not_offered_says_what_is(self, arguments, cause, refused):
        word("a.docx", "Text")
        Path("a.md").write_text("# Notes")
        assert cause in refused("convert", *arguments)


def test_an_ods_with_a_date_is_still_read_as_a_workbook(succeeds):
    with workbook("a.xlsx") as (book, sheet):
        sheet.write("A1", 46023, book.add_format({"num_format": "yyyy-mm-dd"}))
    succeeds("convert", "a.xlsx", "--out", "a.ods")
    assert "| 1 | 2026-01-01 |" in succeeds("extract", "a.ods")


def test_an_xls_warns_of_choices_that_are_not_read_but_not_of_a_filters_arrows(succeeds):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_column("A1", ["Item", "Tea"])
        sheet.autofilter("A1:A2")
    succeeds("convert", "a.xlsx", "--out", "a.xls")
    assert "drop-downs" not in succeeds("extract", "a.xls")
    arrow = re.compile(rb"(\x15\x00\x12\x00\x14\x00...).", re.DOTALL)
    Path("b.xls").write_bytes(arrow.sub(rb"\1" + b"\0", Path("a.xls").read_bytes()))
    assert "drop-downs is not read" in succeeds("extract", "b.xls")


def test_the_pages_of_a_document_with_tracked_changes_are_read_as_accepted(succeeds):
    source = shared("cases/office/contract_tracked.docx")
    deleted = re.findall(
        r"<w:delText[^>]*>([^<]{12,})", zipfile.ZipFile(source).read("word/document.xml").decode()
    )
    out = succeeds("extract", source, "--pages", "1")
    assert deleted
    assert not any(text.strip() in " ".join(out.split()) for text in deleted)
    assert "as if they were all accepted" in out


def test_clause_numbers_that_run_on_are_right_in_a_preview_and_in_an_odt(succeeds, office):
    source = shared("cases/reading/norestart-a.docx")
    office.convert(source, Path("a.pdf"))
    assert "第4條" in succeeds("extract", "a.pdf").replace(" ", "")
    assert "now fixed text" in succeeds("convert", source, "--out", "a.odt")
    assert "第4條" in succeeds("extract", "a.odt")


def test_a_pdf_of_a_docx_says_what_became_of_its_inserted_files(succeeds):
    with (
        zipfile.ZipFile(shared("cases/reading/altchunk-a.docx")) as old,
        zipfile.ZipFile("a.docx", "w") as new,
    ):
        for name in old.namelist():
            data = re.sub(rb'(chunk1.docx" ContentType=")[^"]*', rb"\1text/html", old.read(name))
            new.writestr(
                name, b"<html><body><p>Paid in full</p></body></html>" if data[:2] == b"PK" else data
            )
    assert "Inserted files became plain text" in succeeds("convert", "a.docx", "--out", "a.pdf")
    assert "Paid in full" in succeeds("extract", "a.pdf")
