import json
import zipfile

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
