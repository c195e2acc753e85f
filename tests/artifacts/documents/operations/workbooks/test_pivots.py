import random
import re
from collections import defaultdict
from datetime import date, timedelta

import openpyxl
import pytest
import xlsxwriter
from lxml import etree

from artifacts.documents.errors import InputError
from artifacts.documents.formats.sheets.printed_pivots import with_pivots_as_cells
from artifacts.documents.package.dialects import in_dialect
from tests import libreoffice_pivots
from tests.editing import edit
from tests.libreoffice_driver import driven
from tests.specimens import parts, patch, zipped

MONEY = '"NT$"#,##0'
HEADER = ["Date", "Region", "Product", "Qty", "Amount"]
SALES = [
    [date(2026, 1, 5), "North", "Desk", 1, 100],
    [date(2026, 1, 9), "South", "Desk", 2, 250],
    [date(2026, 2, 1), "NORTH", "Chair", 3, 30],
    [date(2026, 4, 7), "South", "Chair", 4, 45],
]
TABLE, CACHE = "xl/pivotTables/pivotTable1.xml", "xl/pivotCache/pivotCacheDefinition1.xml"


def book(path, rows=SALES, header=HEADER, below=(), **options):
    """The header is in row 3, under a title."""
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"} | options) as workbook:
        sheet, money = workbook.add_worksheet("Data"), workbook.add_format({"num_format": MONEY})
        for number, row in enumerate([["Sales"], [], header, *rows, *below]):
            for column, value in enumerate(row):
                if isinstance(value, str) and value.startswith("#"):
                    sheet.write_formula(number, column, "=NA()", None, value)
                else:
                    sheet.write(number, column, value, money if column == 4 and value else None)
    return path


def pivot(rows="Region", values=None, at="Summary", source="Data", **more):
    return {"op": "pivot", "source": source, "at": at, "rows": rows, "values": values or "Amount", **more}


def cells(path, sheet="Summary"):
    return [list(row) for row in openpyxl.load_workbook(path, data_only=True)[sheet].values]


def codes(report):
    return [finding.code for finding in report.findings]


@pytest.fixture
def source(tmp_path):
    return book(tmp_path / "in.xlsx", below=[["Total", None, None, 10, 425]])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.xlsx"


@pytest.fixture
def made(source, tmp_path):
    edit(source, path := tmp_path / "made.xlsx", pivot(), {"op": "chart", "at": "Summary"})
    return path


def test_it_sums_the_table_without_its_title_and_total_and_in_its_format(source, out):
    report = edit(source, out, pivot(values={"Amount": ["sum", "avg"], "Product": "count"}))
    assert cells(out)[1:] == [
        ["Region", "Sum of Amount", "Average of Amount", "Count of Product"],
        ["North", 130, 65, 2],
        ["South", 295, 147.5, 2],
        ["Grand Total", 425, 106.25, 4],
    ]
    sheet = openpyxl.load_workbook(out)["Summary"]
    assert [cell.number_format for cell in sheet[3][1:]] == [MONEY, MONEY + ".00", "#,##0"]
    assert sheet.column_dimensions["C"].width > 15
    (table,) = sheet._pivots
    assert (table.location.ref, table.cache.cacheSource.worksheetSource.ref) == ("A1:D5", "A3:E7")
    assert len(table.cache.records.r) == 4
    assert "Sum of Amount NT$425" in report.done[1]
    assert not report.findings


@pytest.mark.parametrize(
    "rows", ["Date:month", "month(Date)", "Date by month", {"field": "A", "by": "months"}]
)
@pytest.mark.parametrize("is_1904", [False, True])
def test_dates_are_grouped(tmp_path, out, rows, is_1904):
    edit(book(tmp_path / "in.xlsx", date_1904=is_1904), out, pivot([rows]))
    assert cells(out)[1:] == [["Jan", 350], ["Feb", 30], ["Apr", 45], ["Grand Total", 425]]


def test_the_months_of_two_years_are_kept_apart(tmp_path, out):
    source = book(tmp_path / "in.xlsx", [*SALES, [], [date(2025, 1, 2), "North", "Desk", 1, 7]])
    edit(source, out, pivot("Date:month"))
    assert cells(out)[:4] == [
        ["Years", "Date", "Sum of Amount"],
        ["2025", "Jan", 7],
        ["2026", "Jan", 350],
        [None, "Feb", 30],
    ]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            ["日期", "區域", "產品", "數量", "金額"],
            [["日期", "加總 - 金額"], ["第1季", 380], ["第2季", 45], ["總計", 425]],
        ),
        (
            ["日付", "エリア", "商品", "数量", "売上"],
            [["日付", "合計 / 売上"], ["第1四半期", 380], ["第2四半期", 45], ["総計", 425]],
        ),
    ],
)
def test_its_words_are_in_the_workbooks_language(tmp_path, out, header, expected):
    edit(book(tmp_path / "in.xlsx", header=header), out, pivot(f"{header[0]}:quarter", header[4]))
    assert cells(out) == expected


def test_items_of_every_type_are_listed_and_described_as_excel_does(tmp_path, out):
    items = ["b", True, None, 1, "#N/A", "a\nb", "1", 2.5]
    rows = [[date(2026, 1, 1), item, "Desk", 1, 2**n] for n, item in enumerate(items)]
    report = edit(book(tmp_path / "in.xlsx", rows), out, pivot())
    assert cells(out)[1:-1] == [
        [1, 8],
        [2.5, 128],
        ["1", 64],
        ["a\nb", 32],
        ["b", 1],
        [True, 2],
        ["#N/A", 16],
        ["(blank)", 4],
    ]
    dates, mixed, _, whole, _ = (
        dict(each.attrib) for each in etree.fromstring(parts(out)[CACHE]).iter("{*}sharedItems")
    )
    assert mixed == {
        "containsBlank": "1",
        "containsMixedTypes": "1",
        "containsNumber": "1",
        "minValue": "1",
        "maxValue": "2.5",
        "count": "8",
    }
    assert (dates["containsNonDate"], whole["containsInteger"], whole["containsString"]) == ("0", "1", "0")
    assert codes(report) == ["blank_items", "alike_items"]


def test_an_error_among_the_values_shows_in_its_sums(tmp_path, out):
    report = edit(book(tmp_path / "in.xlsx", [*SALES, [*SALES[0][:4], "#N/A"]]), out, pivot())
    assert cells(out)[1:] == [["North", "#N/A"], ["South", 295], ["Grand Total", "#N/A"]]
    assert "formula_error" in codes(report)


def test_no_two_fields_share_a_name(tmp_path, out):
    source = book(tmp_path / "in.xlsx", header=["Date", "Region", "region", "Sum of Amount", "Amount"])
    edit(source, out, pivot("C", {"Amount": "sum"}))
    assert cells(out)[0] == ["region2", "Sum of Amount "]
    with pytest.raises(InputError, match="name one by its letter: B or C"):
        edit(source, out, pivot("Region"))


@pytest.mark.parametrize(
    ("rows", "header", "operation", "message"),
    [
        (SALES, HEADER, pivot("Regio"), 'no column "Regio".*"Region"'),
        (SALES, HEADER, pivot(values={"Product": "sum"}), '"count" counts'),
        (SALES, HEADER, pivot(values={"Amount": "median"}), "sum, count, average"),
        (SALES, HEADER, pivot(columns="Region"), "named twice"),
        (SALES, HEADER, pivot("Region:month"), "only if it is all dates.*Data!B4"),
        (SALES, HEADER, pivot(at="Data!D6"), "would cover what D6 holds"),
        (SALES, ["Date", "Region", None, "Qty", "Amount"], pivot(), "needs a header: `set` C3"),
        ([*SALES, [*SALES[0][:4], "1,200"]], HEADER, pivot(), "stored as text.*Data!E8"),
    ],
)
def test_what_would_be_wrong_is_refused_with_its_cause(tmp_path, out, rows, header, operation, message):
    with pytest.raises(InputError, match=message):
        edit(book(tmp_path / "in.xlsx", rows, header), out, operation)
    assert not out.exists()


def test_rows_that_were_not_taken_for_the_table_are_named(tmp_path, out):
    source = book(tmp_path / "in.xlsx", below=[[], ["Returns"], HEADER, *SALES[:2]])
    assert "row 11" in edit(source, out, pivot()).findings[0].message
    assert not edit(source, out, pivot(source="Data!A3:E7")).findings


def test_formulas_that_were_saved_without_values_are_calculated_first(tmp_path, out):
    edit(
        book(tmp_path / "in.xlsx", [[*row[:4], f"=D{n}*10"] for n, row in enumerate(SALES, 4)]), out, pivot()
    )
    assert cells(out)[1:] == [["North", 40], ["South", 60], ["Grand Total", 100]]


def test_a_second_table_stands_beside_the_first_and_neither_is_stale(source, out):
    formula = {"op": "set", "at": "Data!E4", "value": "=50*3"}
    report = edit(source, out, formula, pivot(), pivot("Product", sort="descending"))
    assert cells(out)[1] == ["North", 180, None, "Desk", 400]
    assert not report.findings
    assert not [line for line in report.done if "Refreshed" in line]


def test_an_edit_outside_its_source_leaves_it_alone(made, out):
    report = edit(made, out, {"op": "set", "at": "Data!A1", "value": "Orders"})
    assert (parts(out)[TABLE], parts(out)[CACHE]) == (parts(made)[TABLE], parts(made)[CACHE])
    assert not report.findings


def test_it_follows_its_source_and_so_do_charts_and_formulas_of_it(made, out):
    formula = {"op": "set", "at": "Data!G1", "value": "=Summary!B2"}
    edit(
        made,
        out,
        formula,
        {"op": "append", "at": "Data", "rows": [["2026-05-01", "East", "Desk", 1, 5]]},
        {"op": "set", "at": "Data!E4", "value": 1},
    )
    assert cells(out)[1:] == [["North", 31], ["South", 295], ["East", 5], ["Grand Total", 331]]
    assert cells(out, "Data")[0][6] == 31
    sheet, chart = openpyxl.load_workbook(out)["Summary"], parts(out)["xl/charts/chart1.xml"].decode()
    assert (sheet["A4"].font.b, sheet["A5"].font.b, sheet["B4"].number_format) == (False, True, MONEY)
    assert "Summary!$B$2:$B$4" in chart
    assert "<c:v>East</c:v>" in chart


def test_an_item_that_is_gone_leaves_no_trace(made, out):
    edit(made, out, {"op": "replace", "old": "South", "new": "North"})
    assert [row for row in cells(out) if any(row)][1:] == [["North", 425], ["Grand Total", 425]]
    assert not [name for name, data in parts(out).items() if b"South" in data]


def test_it_follows_a_column_that_is_put_into_its_source(made, out):
    new = [{"op": "insert", "at": "Data!B:B"}, {"op": "set", "at": "Data!B3", "value": "Note"}]
    report = edit(made, out, *new, {"op": "set", "at": "Data!F4", "value": 0})
    assert cells(out)[1] == ["North", 30]
    assert "stale_pivot" not in codes(report)


def test_typing_over_one_of_its_figures_is_told(made, out):
    assert codes(edit(made, out, {"op": "set", "at": "Summary!B2", "value": 1})) == ["in_pivot"]


def test_it_does_not_grow_over_cells(made, out):
    report = edit(
        made,
        out,
        {"op": "set", "at": "Summary!B5", "value": "Mine"},
        {"op": "set", "at": "Data!B4", "value": "West"},
    )
    assert cells(out)[3:] == [["Grand Total", 425], [None, "Mine"]]
    assert "would cover what B5 holds" in report.findings[0].message
    assert b'refreshOnLoad="1"' in parts(out)[CACHE]


def test_one_of_a_kind_that_we_cannot_write_is_left_for_excel(made, out):
    patch(made, TABLE, 'subtotal="sum"', 'showDataAs="percentOfTotal"')
    report = edit(made, out, {"op": "set", "at": "Data!E4", "value": 1})
    assert (codes(report), cells(out)[1]) == (["stale_pivot"], ["North", 130])
    assert b'refreshOnLoad="1"' in parts(out)[CACHE]


def test_one_in_excels_compact_form_is_refilled_in_it(source, tmp_path, out):
    edit(source, made := tmp_path / "made.xlsx", pivot(["Region", "Product"]))
    contents = parts(made)
    table = (
        contents[TABLE]
        .replace(b' compact="0" outline="0"', b"")
        .replace(b'firstDataCol="2"', b'firstDataCol="1"')
    )
    zipped(made, contents | {TABLE: table.replace(b'<item x="1"/>', b'<item x="1" n="Sud"/>', 1)})
    edit(made, out, {"op": "set", "at": "Data!E4", "value": 1})
    assert [row[:2] for row in cells(out)[1:]] == [
        ["North", 31], ["Chair", 30], ["Desk", 1], ["Sud", 295], ["Chair", 45], ["Desk", 250], ["Grand Total", 326]
    ]  # fmt: skip
    assert (
        b'<rowItems count="7"><i><x/></i><i r="1"><x/></i><i r="1"><x v="1"/></i><i><x v="1"/></i>'
        in parts(out)[TABLE]
    )


def test_a_strict_workbook_stays_strict(source, out):
    def strict(data):
        text = in_dialect(data.decode(), True)
        return text.replace(
            "schemas.openxmlformats.org/officeDocument/2006/rel", "purl.oclc.org/ooxml/officeDocument/rel"
        )

    zipped(source, {name: strict(data) for name, data in parts(source).items()})
    edit(source, out, pivot(), {"op": "chart", "at": "Summary"})
    mixed = rb"schemas.openxmlformats.org/(spreadsheetml|drawingml|officeDocument)"
    assert not [name for name, data in parts(out).items() if re.search(mixed, data)]
    assert re.search(rb'gapWidth val="\d+%"', parts(out)["xl/charts/chart1.xml"])


def test_it_is_printed_as_it_is_stored(made, out):
    out.write_bytes(with_pivots_as_cells(made.read_bytes()))
    assert TABLE not in parts(out)
    assert cells(out) == cells(made)


def figures(rows, top, left):
    return sorted([round(figure or 0, 6) for figure in row[left:]] for row in rows[top:])


@pytest.mark.slow
def test_libreoffice_reads_them_as_pivot_tables_and_refreshes_them_to_the_same_figures(tmp_path, out):
    chance, rows, sums = random.Random(7), [], defaultdict(int)
    for region in ("North", "South", "East"):
        for _ in range(30):
            day, amount = date(2025, 10, 1) + timedelta(chance.randrange(200)), chance.randrange(1, 900)
            name = chance.choice([region, region, region.upper()])
            rows.append([day, name, chance.choice(["Desk", "Chair", "Lamp"]), chance.randint(1, 9), amount])
            sums[region.lower()] += amount
        rows += [[None, f"{region} Total", None, None, sums[region.lower()]], []]
    every = {"Amount": ["sum", "average"], "Qty": ["min", "max"], "Date": "count"}
    operations = [
        pivot(at="Sheet1", sort="descending"),
        pivot("Date:month", at="Sheet2", columns="Product"),
        pivot(["Region", "Product"], every, at="Sheet3"),
        pivot("Region", {"Amount": "sum", "Qty": "max"}, at="Sheet4", columns="Product"),
    ]
    edit(source := book(tmp_path / "in.xlsx", rows), out, *operations)
    assert {name.lower(): amount for name, amount in cells(out, "Sheet1")[1:-1]} == sums
    # A page filter leaves out the subtotals here.
    edit(
        source,
        filtered := tmp_path / "filtered.xlsx",
        pivot("Date:quarter", at="Sheet1", columns="Date:year"),
    )
    edit(out, changed := tmp_path / "changed.xlsx", {"op": "set", "at": "Data!E4", "value": 5000})
    jobs = [(out, []), (filtered, []), (out, [("Data", "E4", 5000)])]
    for path, tables in zip((out, filtered, changed), driven(libreoffice_pivots.__file__, jobs), strict=True):
        workbook = openpyxl.load_workbook(path)
        assert len(tables) == len(workbook.sheetnames) - 1
        for sheet in workbook.worksheets[1:]:
            (own,) = sheet._pivots
            ours, theirs = [[cell.value for cell in row] for row in sheet[own.location.ref]], tables[own.name]
            assert theirs["first"][0] == sheet[own.location.ref][0][0].row
            top, left = own.location.firstDataRow, own.location.firstDataCol
            # It may spell an item in its other letter case, and then lists it last.
            assert figures(theirs["rows"], top, left) == figures(ours, top, left)
