import json
from pathlib import Path

import openpyxl
import pptx
import pytest
from pptx.util import Cm

from artifacts.documents.commands.output import MAX_ALIKE
from tests.documents import SHARED
from tests.specimens import budget, deck, parts, patch, pdf, pdf_text, run, word, workbook, zipped

pytestmark = pytest.mark.usefixtures("without_libreoffice")


@pytest.fixture
def found(cli):
    """The code and place of each finding. The exit status must agree with them."""

    def check(path):
        outcome = cli("check", path, "--format", "json")
        result = json.loads(outcome.out)
        faulty = any(finding["severity"] == "error" for finding in result["findings"])
        assert (outcome.status, result["ok"]) == (faulty, not faulty)
        return [(finding["code"], finding["where"]) for finding in result["findings"]]

    return check


def test_sound_documents_pass(succeeds):
    ordinary = word("a.docx", "第三季報告", "2**10 * 3 | #1 seller", "# of units", "[1](a) see (b)")
    for path in (ordinary, budget("a.xlsx"), deck("a.pptx", ["One", "a"]), pdf("a.pdf", pdf_text("Text"))):
        assert succeeds("check", path) == "No problems found.\n"


@pytest.mark.parametrize("path", sorted(SHARED.glob("corpus/[dmp]*.*x")), ids=lambda path: path.name)
def test_real_documents_raise_no_false_alarm(path, found):
    assert found(path) == []


def test_a_finding_names_the_place_the_cause_and_fails_the_command(cli):
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_formula("B7", "=1/A1", None, "#DIV/0!")
    outcome = cli("check", "a.xlsx")
    assert outcome.status == 1
    assert outcome.out == (
        "error: Budget!B7: =1/A1 gives #DIV/0!: it divides by zero or by an empty cell. [formula_error]\n"
    )


def test_formulas_without_values_are_listed_up_to_a_limit(found):
    book = openpyxl.Workbook()
    for _ in range(100):
        book.active.append(["=1+1"])
    book.save("a.xlsx")
    findings = found("a.xlsx")
    assert findings[0] == ("formula_no_value", "Sheet!A1")
    assert len(findings) == MAX_ALIKE + 1


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (run("Dear {{na") + run("me}}"), "leftover_placeholder"),
        ("Lorem ipsum dolor", "leftover_placeholder"),
        ("**結論：**本季", "leftover_markdown"),
        ("See [the plan](https://example.com)", "leftover_markdown"),
        ("## Summary", "leftover_markdown"),
        ("| North | 1,200 |", "leftover_markdown"),
        ("\U0003134a", "missing_glyph"),
    ],
)
def test_leftovers_and_missing_glyphs_are_found(content, code, found):
    assert found(word("a.docx", content)) == [(code, "")]


def test_markup_that_is_set_as_code_is_meant_to_show(found):
    assert found(word("a.docx", run("Write ") + run("**{{x}}**", '<w:rFonts w:ascii="Consolas"/>'))) == []


def test_text_that_overflows_its_slide_is_found(found):
    assert found(deck("a.pptx", ["Fits", "短句"], ["Full", *["營" * 40] * 14])) == [
        ("text_overflow", "slide 2")
    ]


def test_a_table_or_a_text_box_that_runs_off_the_slide_is_found(found):
    presentation = pptx.Presentation(deck("a.pptx", ["Table", "a"], ["Box", "b"]))
    presentation.slides[0].shapes.add_table(30, 2, 0, Cm(4), Cm(20), Cm(30))
    presentation.slides[1].shapes.add_textbox(Cm(20), Cm(4), Cm(5), Cm(2)).text = "never wrapped " * 8
    presentation.save("a.pptx")
    assert found("a.pptx") == [
        ("text_overflow", "slide 1"),
        ("text_overflow", "slide 2"),
        ("overlap", "slide 1"),
    ]


def test_a_package_that_office_would_offer_to_repair_is_found(found):
    contents = parts(budget("a.xlsx"))
    del contents["xl/charts/chart1.xml"]
    assert found(zipped("b.xlsx", contents)) == [("broken_package", "xl/drawings/_rels/drawing1.xml.rels")]
    sheet = "xl/worksheets/sheet1.xml"
    assert found(patch(budget("b.xlsx"), sheet, '"rId1"', '"rId9"')) == [("broken_package", sheet)]
    assert found(patch(budget("b.xlsx"), sheet, "</sheetData>", "")) == [("broken_package", sheet)]
    assert found(budget("b.docx")) == [("broken_package", "")]


def test_a_warning_alone_does_not_fail_the_command(succeeds):
    assert "[font_not_embedded]" in succeeds("check", pdf("a.pdf", pdf_text("Text"), font="Garamond"))
    assert "[no_text]" in succeeds("check", pdf("a.pdf", ""))


def test_an_error_on_a_hidden_sheet_is_found_too(found):
    with workbook("a.xlsx") as (book, sheet):
        sheet.write("A1", "Open")
        rates = book.add_worksheet("Rates")
        rates.write_formula("A1", "=1/B1", None, "#DIV/0!")
        rates.hide()
    assert found("a.xlsx") == [("formula_error", "Rates!A1")]


def test_a_placeholder_that_still_asks_for_text_is_mentioned(found):
    assert found(deck("a.pptx", ["Full", "a"], ["Bare"])) == [("empty_placeholder", "slide 2")]


@pytest.mark.parametrize(
    "arguments",
    [["check"], ["edit", "--out", "b.docx", "--replace", "Rent", "Lease"], ["convert", "--out", "b.md"]],
)
def test_a_file_that_is_too_large_to_deliver_is_said_to_be(arguments, cli, monkeypatch):
    monkeypatch.setattr("artifacts.documents.commands.output.MAX_FILE_SIZE", 3)
    assert "[too_large]" in cli(arguments[0], word("a.docx", "Rent"), *arguments[1:]).out


def test_a_fault_in_a_csv_is_placed_by_its_row_and_a_remark_is_none(found):
    Path("a.csv").write_text("# Source: till\nItem,Price\nTea,12\nRice,#DIV/0!\n")
    assert found("a.csv") == [("formula_error", 'the row of "Rice"')]


def test_check_says_what_a_misnamed_file_is_and_takes_its_encoding(succeeds):
    Path("a.xls").write_bytes("品名\t數量\n茶\t3\n".encode("cp950"))
    assert "[misnamed]" in (out := succeeds("check", "a.xls", "--encoding", "big5"))
    assert "guess" not in out
