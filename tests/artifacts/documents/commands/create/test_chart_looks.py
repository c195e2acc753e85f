import io
import json
import re
import zipfile

import openpyxl
import pypdfium2
import pytest
from lxml import etree

from artifacts.documents.errors import InputError
from tests.editing import edit

LINES = {"type": "line", "categories": ["Q1", "Q2", "Q3"], "series": {"North": [5, 7, 9], "South": [1, 2, 3]}}
BARS = {"categories": ["Tea", "Coffee"], "series": {"Cups": [3, 5]}}


def block(spec, **more):
    return f"## Sales\n\n```chart\n{json.dumps(spec | more)}\n```"


def in_chart(path, expression):
    with zipfile.ZipFile(path) as package:
        root = etree.fromstring(
            package.read(next(name for name in package.namelist() if "charts/chart" in name))
        )
    return root.xpath(expression, namespaces=root.nsmap)


def labelled(path):
    """The points that carry their line's name, and whether there is a legend."""
    return in_chart(path, "//c:dLbl[c:showSerName/@val=1]/c:idx/@val"), bool(in_chart(path, "//c:legend"))


@pytest.mark.parametrize("extension", ["docx", "pptx", "xlsx"])
def test_lines_are_named_at_their_ends_and_one_stands_out(make, extension):
    path = make(block(LINES, highlight="south"), extension).path
    assert labelled(path) == (["2", "2"], False)
    assert in_chart(path, "//c:ser/c:spPr/a:ln//a:schemeClr/@val") == ["bg1", "accent1"]


@pytest.mark.parametrize("south", [[1, 2, 8.9], [1, 7.5, None]])
def test_names_that_would_collide_give_way_to_a_legend(make, south):
    assert labelled(make(block(LINES, series={"North": [5, 7, 9], "South": south}), "docx").path) == (
        [],
        True,
    )


def test_one_bar_stands_out(make):
    path = make(block(BARS, emphasize=["Coffee"]), "docx").path
    assert in_chart(path, "//c:dPt[.//a:schemeClr/@val='accent1']/c:idx/@val") == ["1"]


def test_emphasis_of_a_wrong_name_lists_the_right_ones(make):
    with pytest.raises(InputError, match=r'"Milk".*"Cups", "Tea", "Coffee"'):
        make(block(BARS, emphasize="Milk"), "docx")


def test_a_caption_stands_with_its_chart(make):
    assert "Cups sold" in make(block(BARS, caption="Cups sold"), "docx").find(
        "word/document.xml", "string(//w:body)"
    )


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        ({"North": [5, 7, 9, 12], "South": [1, 2, 3, 4], "West": [3, 4, 6, 8]}, (["3", "3", "3"], False)),
        ({"North": [5, 9], "South": [1, 2]}, (["1", "1"], False)),
        ({"North": [5, 7, 9, 12], "South": [1, 2, 3, 12]}, ([], True)),
    ],
)
def test_names_follow_new_data(make, tmp_path, series, expected):
    categories = [f"Q{each + 1}" for each in range(len(series["North"]))]
    change = {"op": "chart", "at": "chart1", "categories": categories, "series": series}
    edit(make(block(LINES), "docx").path, target := tmp_path / "edited.docx", change)
    assert labelled(target) == expected


def test_names_follow_a_row_appended_to_a_sheet(make, tmp_path):
    made = make(block(LINES, title="Trend"), "xlsx")
    edit(
        made.path,
        target := tmp_path / "edited.xlsx",
        {"op": "append", "at": "Trend!", "rows": [["Q4", 12, 4]]},
    )
    assert labelled(target) == (["3", "3"], False)


def test_a_sheets_chart_is_given_emphasis(make, tmp_path):
    made = make(block(LINES, title="Trend"), "xlsx")
    edit(
        made.path, target := tmp_path / "edited.xlsx", {"op": "chart", "at": "Trend!chart1", "focus": "North"}
    )
    assert in_chart(target, "//c:ser/c:spPr/a:ln//a:schemeClr/@val") == ["accent1", "bg1"]


def test_each_slice_of_a_ring_has_a_label_that_reads_on_it(make, tmp_path):
    made = make(block(BARS, type="doughnut"), "docx")
    change = {"categories": ["Tea", "Coffee", "Milk", "Juice"], "series": {"Cups": [3, 5, 4, 4]}}
    edit(made.path, target := tmp_path / "edited.docx", {"op": "chart", "at": "chart1"} | change)
    # Dark blue, orange, teal and pale blue.
    assert in_chart(target, "//c:dLbl/c:txPr//a:schemeClr/@val") == ["bg1", "tx1", "tx1", "tx1"]


def test_a_series_added_to_a_pile_has_a_colour_of_its_own(make, tmp_path):
    series = {name: [4, 5] for name in "ABC"}
    change = {"op": "chart", "at": "chart1", "series": series | {"D": [4, 5]}}
    edit(
        make(block(BARS, stacked=True, series=series), "docx").path,
        target := tmp_path / "edited.docx",
        change,
    )
    assert len(set(in_chart(target, "//c:ser/c:spPr/a:solidFill/*/@val"))) == 4


def charts_in(made):
    return [name for name in sorted(made.parts) if re.search(r"charts/chart\d+\.xml$", name)]


@pytest.mark.parametrize(
    ("name", "caption", "titles"), [("Cups", "", 1), ("Cups", "Sold", 0), ("Sales (£m)", "Sold", 0)]
)
def test_a_caption_takes_the_place_of_a_series_name_but_not_of_its_unit(make, name, caption, titles):
    path = make(block(BARS, series={name: [3, 5]}, caption=caption), "docx").path
    assert len(in_chart(path, "//c:chart/c:title")) == titles
    assert in_chart(path, "//c:valAx//a:t/text()") == [name] * ("£" in name)


def test_a_name_keeps_its_colour_from_chart_to_chart(make):
    ring = {"type": "doughnut", "categories": ["West", "South", "North"], "series": {"Tonnes": [30, 20, 9]}}
    made = make(f"{block(LINES)}\n\n{block(ring)}", "docx")
    colours = made.find(charts_in(made)[1], "//c:dPt/c:spPr/a:solidFill/*/@val")
    assert colours == ["accent3", "accent2", "accent1"]


@pytest.mark.parametrize(("values", "amounts"), [([3100, 1800], "1"), ([0.6, 0.4], "0")])
def test_a_ring_shows_amounts_unless_they_are_shares(make, values, amounts):
    path = make(block(BARS, type="doughnut", series={"Tonnes": values}), "docx").path
    assert in_chart(path, "//c:dLbl/c:showVal/@val") == [amounts] * 2


def test_muted_lines_differ_and_the_grid_stops_short_of_their_names(make):
    path = make(block(LINES, series=LINES["series"] | {"West": [3, 4, 6]}, emphasize="South"), "docx").path
    assert in_chart(path, "//c:ser/c:spPr/a:ln//a:schemeClr/@val") == ["accent2", "accent1", "accent3"]
    assert in_chart(path, "//c:crossBetween/@val") == ["midCat"]


def test_totals_stand_on_piles_and_follow_new_data(make, tmp_path):
    made = make(block(BARS, stacked=True, series={"A": [1, 2], "B": [3, 4]}), "docx")
    assert in_chart(made.path, "//c:lineChart//c:val//c:v/text()") == ["4.0", "6.0"]
    change = {"categories": list("xyz"), "series": {"A": [1, 2, 3], "B": [1, 1, 1], "C": [5, 5, 5]}}
    edit(made.path, target := tmp_path / "edited.docx", {"op": "chart", "at": "chart1"} | change)
    assert in_chart(target, "//c:lineChart//c:val//c:v/text()") == ["7", "8", "9"]
    assert in_chart(target, "//c:legendEntry/c:idx/@val") == ["3"]
    with zipfile.ZipFile(target) as package:
        (name,) = (name for name in package.namelist() if name.endswith(".xlsx"))
        book = openpyxl.load_workbook(io.BytesIO(package.read(name)))
    assert [list(sheet.values)[-1] for sheet in book] == [("z", 3, 1, 5, "=SUM(B4,C4,D4)")]


def test_level_bars_are_named_on_their_first_group_while_it_lasts(make, tmp_path):
    made = make(block(LINES, type="bar"), "docx")
    assert labelled(made.path) == (["0", "0"], False)
    change = {"categories": ["Q2", "Q3"], "series": {"North": [7, 9], "South": [2, 3]}}
    edit(made.path, target := tmp_path / "edited.docx", {"op": "chart", "at": "chart1"} | change)
    assert labelled(target) == ([], True)


def test_only_some_of_many_dates_are_named(make):
    months = [f"{year}-{month:02}" for year in (2025, 2026) for month in range(1, 13)]
    path = make(block(BARS, categories=months, series={"Net": list(range(-2, 22))}), "docx").path
    assert in_chart(path, "//c:dateAx/*[self::c:majorUnit or self::c:majorTimeUnit]/@val") == ["3", "months"]
    assert in_chart(path, "//c:valAx/c:numFmt/@formatCode") == [r"#,##0;\−#,##0"]


def test_a_long_unit_is_not_left_to_wrap_into_the_scale(make):
    path = make(block(LINES, y_title=(unit := "Active users per day, in thousands")), "docx").path
    assert in_chart(path, "//c:chart/c:title//a:t/text()") == [unit]


@pytest.mark.parametrize("extension", ["pptx", "xlsx"])
def test_a_given_total_is_not_piled_on_its_parts(make, extension):
    path = make(block(BARS, stacked=True, series={"A": [1, 2], "B": [3, 4], "Total": [4, 6]}), extension).path
    assert in_chart(path, "//c:barChart/c:ser/c:tx//c:v/text()") == ["A", "B"]
    assert in_chart(path, "//c:lineChart/c:ser/c:tx//c:v/text()") == ["Total"]


def test_a_chart_before_many_other_objects_is_not_squashed_in_a_pdf(make):
    source = "\n\n".join([block(BARS), "$x^2$ " * 22, block(BARS)])
    with pypdfium2.PdfDocument(make(source, "pdf").path) as pdf:
        texts = [page.get_textpage() for page in pdf]
        boxes = [
            text.get_charbox(at)
            for text in texts
            for at in range(text.count_chars())
            if text.get_text_range(at, 3) == "Tea"
        ]
    heights = [top - bottom for _, bottom, _, top in boxes]
    assert heights == pytest.approx([heights[-1]] * 2, rel=0.03)


def test_a_new_slice_of_a_pie_has_its_amount_and_share(make, tmp_path):
    change = {
        "op": "chart",
        "at": "chart1",
        "categories": ["Tea", "Coffee", "Milk"],
        "series": {"Cups": [3, 5, 4]},
    }
    edit(make(block(BARS, type="pie"), "docx").path, target := tmp_path / "edited.docx", change)
    assert in_chart(target, "//c:dLbl[c:showVal/@val=1][c:showPercent/@val=1]/c:idx/@val") == ["0", "1", "2"]


def test_a_ring_stays_round_when_its_page_resizes_it(make):
    made = make("\n\n".join([block(BARS, type="doughnut", caption="Cups")] * 7), "docx")
    extents = made.find("word/document.xml", "//*[local-name()='extent']")
    assert {each.get("cy") for each in extents} != {str(210 * 12700)}
    for extent, part in zip(extents, charts_in(made), strict=True):
        width, height = map(float, made.find(part, "//c:plotArea//*[self::c:w or self::c:h]/@val"))
        assert width * int(extent.get("cx")) == pytest.approx(height * int(extent.get("cy")), rel=0.01)
