from pathlib import Path

import docx
import pytest

from tests.reading import extract
from tests.specimens import run, text_box, word


def test_a_report_is_read_in_order_with_its_structure():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.sections[0].footer.paragraphs[0].text = "Example Ltd"
    document.add_heading("第三季報告", 1)
    paragraph = document.add_paragraph("Revenue grew.")
    document.add_comment(paragraph.runs, "Source?", author="Mei")
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Region", "Code", "North | East", "00123"], strict=True):
        cell.text = text
    for text, style in [("One", "List Number"), ("Two", "List Number"), ("Inner", "List Bullet 2")]:
        document.add_paragraph(text, style)
    document.save("a.docx")

    assert extract(Path("a.docx")).markdown.split("\n\n") == [
        "> Header: Confidential",
        "# 第三季報告",
        "Revenue grew.",
        '> Comment (Mei, on "Revenue grew."): Source?',
        "| Region | Code |\n|---|---|\n| North \\| East | 00123 |",
        "1. One\n2. Two\n    - Inner",
        "> Footer: Example Ltd",
    ]


def test_a_text_box_is_read_once():
    assert (
        extract(word("a.docx", run("Body") + text_box("Call us"))).markdown == "Body\n\n> Text box: Call us"
    )


def test_tracked_changes_are_shown_as_accepted_and_mentioned():
    changes = f"<w:del><w:r><w:delText>April</w:delText></w:r></w:del><w:ins>{run('May')}</w:ins>"
    extraction = extract(word("a.docx", run("Due in ") + changes))
    assert extraction.text == "Due in May"
    assert "tracked changes" in extraction.warnings[0]


def edge(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (f"<w:r><w:ruby><w:rt>{run('とうきょう')}</w:rt><w:rubyBase>{run('東京')}</w:rubyBase></w:ruby></w:r>", "東京"),
        (run("Price") + run(" (our cost: 5)", "<w:vanish/>"), "Price"),
        (edge("begin") + "<w:r><w:instrText>PAGE</w:instrText></w:r>" + edge("separate") + run("7") + edge("end"), "7"),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run(" Agreed"), "☑ Agreed"),
        (f"<w:sdt><w:sdtContent>{run('Chosen')}</w:sdtContent></w:sdt>", "Chosen"),
        ("<m:oMath><m:f><m:num><m:t>a+b</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></m:oMath>", "(a+b)/2"),
    ],
    ids=["ruby", "hidden text", "field", "check box", "content control", "equation"],
)  # fmt: skip
def test_a_paragraph_reads_as_it_looks(content, shown):
    assert extract(word("a.docx", content)).text == shown


def test_a_merged_cell_is_read_once_and_keeps_its_neighbours_in_place():
    document = docx.Document()
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Both"
    table.cell(0, 2).text = "Last"
    table.cell(1, 1).text = "Middle"
    document.save("a.docx")
    assert extract(Path("a.docx")).blocks[0].rows == [["Both", "", "Last"], ["", "Middle", ""]]


def test_pages_of_a_text_document_are_those_that_libreoffice_lays_out(office):
    path = word("a.docx", "First", '<w:r><w:br w:type="page"/></w:r>' + run("Second"))
    extraction = extract(path, pages="2", office=office)
    assert extraction.text == "Second"
    assert "Word may break them elsewhere" in extraction.warnings[0]


@pytest.mark.parametrize("kind", ["docx", "odt", "pdf"])
def test_a_power_is_not_read_as_another_digit(kind, office):
    path = word("a.docx", run("10") + run("3", '<w:vertAlign w:val="superscript"/>') + run(" units"))
    if kind != "docx":
        office.convert(path, path := Path(f"a.{kind}"))
    assert extract(path).text == "10³ units"


@pytest.mark.parametrize("kind", ["docx", "odt"])
def test_a_cancelled_price_is_marked_as_struck_out(kind, office):
    path = word("a.docx", run("Price ") + run("2", "<w:strike/>") + run("00", "<w:strike/>") + run(" 150"))
    if kind != "docx":
        office.convert(path, path := Path(f"a.{kind}"))
    assert extract(path).markdown == "Price 200 150\n\n> Struck out: 200"
    assert extract(path).text == "Price 200 150"
