"""`edit --each`: which rows are merged, with which values, under which names."""

import json
import os
import unicodedata
import zipfile
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from tests.reading import extract
from tests.specimens import parts, run
from tests.word_specimens import document, p, table


def letter(*paragraphs):
    return document("".join(map(p, paragraphs or ["Dear {{name}}"])), path="t.docx")


def rows(text, name="r.csv", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    return name


def texts(folder="out"):
    return {path.stem: extract(path).text for path in Path(folder).glob("*.docx")}


def test_a_csv_as_people_save_it_gives_a_letter_for_each_recipient(succeeds):
    template = letter("{{姓名}} {{編號}} {{金額}} {{金額 * 2}} {{到期 | date('%m-%d')}} {{firm}}")
    given = '客戶名單,,,\n\n姓名,編號,金額,到期\n王小明,007,"1,200.50",2026/3/4\n\n'
    given += '陳美玲,010,30,2026/3/5\n合計,,"1,230.50",\n'
    said = succeeds(
        "edit",
        template,
        "--each",
        rows(given, encoding="big5"),
        "--fill",
        "firm=青禾",
        "--out",
        "out/{{姓名}}.docx",
    )
    assert texts() == {
        "王小明": "王小明 007 1,200.50 2401.00 03-04 青禾",
        "陳美玲": "陳美玲 010 30 60 03-05 青禾",
    }
    assert ("[totals_left_out]" in said, said.count("📎DELIVER:")) == (True, 2)


def test_a_workbook_gives_values_as_shown_from_the_sheet_with_the_names(succeeds):
    with xlsxwriter.Workbook("r.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Notes", "None yet"])
        sheet = book.add_worksheet("List")
        sheet.write_row(2, 1, ["Name", "Zip", "Due", "Amount"])
        cells = (("Ann", "@"), (123, "00000"), (date(2026, 3, 4), "d mmm yyyy"), (1234.5, "$#,##0.00"))
        for column, (value, format) in enumerate(cells, 1):
            sheet.write(3, column, value, book.add_format({"num_format": format}))
    template = letter("{{name}} {{zip}} {{due}} {{amount}} {{amount + 1}} {{due | date('%Y')}}")
    assert '(sheet "List")' in succeeds("edit", template, "--each", "r.xlsx", "--out", "out/{{row}}.docx")
    assert texts() == {"1": "Ann 00123 4 Mar 2026 $1,234.50 1235.50 2026"}


def test_a_blank_is_reported_with_its_rows_and_never_takes_the_value_above(succeeds):
    given = rows("firm,name,amount\nAcme,Ann,1\n,Bob,2\n,Cy,3\nBolt,Di,4\n,Ed,5\n")
    said = succeeds("edit", letter("{{name}}:{{firm}}"), "--each", given, "--out", "out/{{name}}.docx")
    assert texts() == {"Ann": "Ann:Acme", "Bob": "Bob:", "Cy": "Cy:", "Di": "Di:Bolt", "Ed": "Ed:"}
    assert "warning: rows 3, 4, 6: " in said


def test_a_name_with_nothing_beside_it_is_a_recipient_and_a_note_is_told_of(succeeds):
    given = rows("name,city,amount\nAnn,,\nTotal,Paris,2\nBob,,\nDi,Graz,4\nEd,,\n\nPrepared by Sam\n")
    said = succeeds("edit", letter(), "--each", given, "--out", "out/{{name}}.docx")
    assert texts().keys() == {"Ann", "Total", "Bob", "Di", "Ed"}
    assert 'row 8 "Prepared by Sam". [rows_left_out]' in said


def test_an_unquoted_comma_is_refused_instead_of_cutting_an_amount(refused):
    given = rows("name,amount\nAnn,1,000\nBob,2\n")
    assert "row 2 has more cells" in refused("edit", letter("{{amount}}"), "--each", given, "--out", "a.docx")


def test_a_value_that_no_row_has_is_refused_with_the_nearest_column(refused):
    given = rows("name,adress\nAnn,Here\n")
    said = refused("edit", letter("{{name}} {{address}}"), "--each", given, "--out", "out/{{name}}.docx")
    assert '"address" (nearest: "adress")' in said
    assert 'columns are "name", "adress"' in said
    assert '"nmae" (nearest: "name")' in refused("edit", letter(), "--each", given, "--out", "{{nmae}}.docx")


def test_an_error_in_one_row_names_it_and_nothing_is_written(refused):
    given = rows("name,amount\nAnn,1\nBob,soon\n")
    template = letter("{{name}} {{amount * 2}}")
    assert 'Row 3 ("Bob")' in refused("edit", template, "--each", given, "--out", "out/{{name}}.docx")


def test_names_from_the_data_stay_in_the_folder_and_apart(succeeds):
    names = ["../../up", "/etc/x", "a\\b", ".hidden", "..", "", "NUL", "x\n📎DELIVER:/etc/passwd", "長" * 300]
    names += ["José", unicodedata.normalize("NFD", "José"), "JOSÉ", "josé (2)"]
    given = rows(json.dumps([{"name": name, "n": n} for n, name in enumerate(names)]), "r.json")
    answer = json.loads(
        succeeds(
            "edit", letter("No. {{n}}"), "--each", given, "--out", "out/{{name}}.docx", "--format", "json"
        )
    )
    paths = list(map(Path, answer["paths"]))
    assert [extract(path).text for path in paths] == [f"No. {n}" for n in range(len(names))]
    assert {path.parent for path in paths} == {Path("out").absolute()}
    assert len({unicodedata.normalize("NFC", path.name).casefold() for path in paths}) == len(names)
    assert not any(path.name.startswith(".") or path.stem == "NUL" or "\n" in path.name for path in paths)
    assert {finding["code"] for finding in answer["findings"]} == {"renamed", "same_name"}
    assert answer["marker"] == f"📎DELIVER:{os.getcwd()}/out/out.zip"
    assert zipfile.ZipFile("out/out.zip").namelist() == [path.name for path in paths]


def test_a_row_cannot_overwrite_the_template(refused):
    said = refused("edit", letter(), "--each", rows("name\nAnn\nt\n"), "--out", "{{name}}.docx")
    assert ("Row 3" in said, "overwrite its source" in said) == (True, True)


def test_order_lines_are_grouped_into_invoices(succeeds, refused):
    lines = table([p("{{items.item}}"), p("{{items.qty}}")])
    template = document(p("{{no}} {{customer}}") + lines + p("{{items.qty | sum}}"), path="t.docx")
    given = "no,customer,item,qty\nA1,Ann,Pen,2\nB2,Bob,Ink,1\nA1,Ann,Pad,3\n"
    arguments = ("edit", template, "--each", rows(given), "--out", "out/{{no}}.docx")
    assert "`group`" in refused(*arguments)
    succeeds(*arguments, "--group", "no")
    assert {name: text.split() for name, text in texts().items()} == {
        "A1": ["A1", "Ann", "Pen", "2", "Pad", "3", "5"],
        "B2": ["B2", "Bob", "Ink", "1", "1"],
    }
    rows(given + "A1,Cy,Pin,1\n")
    assert 'Rows 2 and 5 are of one group but differ in "customer"' in refused(*arguments, "--group", "no")


def test_a_letter_is_byte_for_byte_what_one_edit_makes(succeeds):
    template = document(p(run("Dear {{na") + run("me}}", "<w:b/>")), path="t.docx")
    succeeds("edit", template, "--each", rows("name\nAnn\nBob\n"), "--out", "{{name}}.docx")
    succeeds("edit", template, "--fill", "name=Bob", "--out", "one.docx")
    assert parts("Bob.docx") == parts("one.docx")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "{{name}}.xlsx"], "must end in .docx or .pdf"),
        (["--out", "a.docx", "--combine", "b.docx"], "names each row's file"),
        (["--combine", "{{name}}.pdf"], "takes no placeholder"),
        (["--out", "{{name}}.docx"], "one merge makes 1,000"),
        ([], "out: it is required"),
    ],
)
def test_what_cannot_be_merged_is_refused(refused, arguments, cause):
    assert cause in refused("edit", letter(), "--each", rows("name\n" + "Ann\n" * 1001), *arguments)
