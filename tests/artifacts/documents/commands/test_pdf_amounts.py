"""Amounts that a PDF wraps or sets apart from their signs, and the rows that a sum of them must leave out."""

import json

import openpyxl
import pytest

from tests.artifacts.documents.commands.test_pdf_to_excel import grid, pdf, table
from tests.pdf_specimens import text


@pytest.fixture
def converted(cli):
    def run(content):
        told = json.loads(cli("convert", pdf(content), "--out", "a.xlsx", "--format", "json").out)
        rows = [list(row) for row in openpyxl.load_workbook("a.xlsx").active.values]
        return rows, {one["code"]: one["message"] for one in told.get("findings", [])}

    return run


def wrapped(lines, other, is_ruled=True):
    """The amount's cell is just wide enough for its longest line."""
    width = max(sum(2.78 if one in ",." else 5.56 for one in line) for line in lines)
    rows = [(700, ["Item"], ["Sum"]), (680, ["Main", "unit"], lines), (636, ["Tea"], [other])]
    rows += [(616, ["Rice"], [other])]
    content = "".join(
        text(line, x, top - 12 * at, size=10)
        for top, *cells in rows
        for x, cell in zip((55, 155), cells, strict=True)
        for at, line in enumerate(cell)
    )
    return content + grid([50, 150, 161 + width], [712, 692, 648, 628, 608]) * is_ruled


@pytest.mark.parametrize(
    ("lines", "other", "value"),
    [
        (["12,345,678.9", "5"], "3,500.00", 12345678.95),
        (["1,234,567,8", "90.12"], "200", 1234567890.12),
        (["-", "1,200,000.0", "0"], "3,500.00", -1200000),
        (["12345678", "90"], "200", "12345678\n90"),
    ],
)
def test_a_wrapped_number_is_whole_or_else_named_text(converted, lines, other, value):
    rows, findings = converted(wrapped(lines, other))
    assert (len(rows), rows[1][1]) == (4, value)
    assert ("kept_as_text" in findings) == isinstance(value, str)


def test_a_number_wraps_without_a_grid_too(cli):
    assert "12,345,678.95" in cli("extract", pdf(wrapped(["12,345,678.9", "5"], "3,500.00", False))).out


def test_items_with_no_rule_between_them_stay_apart(converted):
    rows = [["Item", "Sum"], ["Tea", "12000"], ["Rice", "300"]]
    content = table(rows, starts=(55,), ends=(183,)) + grid([50, 150, 188], [712, 696, 660])
    assert converted(content)[0][1:] == [["Tea", 12000], ["Rice", 300]]


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("sign", ["-", "-$", "$ -", "- $", "△", "▲"])
def test_a_sign_at_the_left_of_its_cell_belongs_to_the_amount(converted, sign, is_ruled):
    rows = [["Item", "", "Sum", "Qty"], ["Tea", "", "1,500", "1"], ["Fee", sign, "12,000", "2"]]
    content = table([*rows, ["Rice", "", "80", "3"]], starts=(55, 200), ends=(300, 400))
    content += grid([50, 195, 305, 405], [711, 697, 683, 669, 655]) * is_ruled
    assert [row[1] for row in converted(content)[0]] == ["Sum", 1500, -12000, 80]


@pytest.mark.parametrize("sign", ["-", "-$"])
def test_a_sign_that_all_but_touches_the_cell_before_belongs_to_its_own(converted, sign):
    rows = [["Item", "North", "South"], ["Tea", "1,500", "12,000"], ["Rice", "340", "80"]]
    content = text("Tea", 55, 686, size=10) + text("1,500", 275, 686, size=10) + text(sign, 305, 686, size=10)
    content += table([rows[0], ["", "", "12,000"], rows[2]], starts=(55,), ends=(300, 400))
    assert converted(content)[0][1:] == [["Tea", 1500, -12000], ["Rice", 340, 80]]


def test_a_dash_in_a_narrow_column_of_figures_is_nil(converted):
    rows = [["Tea", "1,500", "-", "12,000"], ["Rice", "340", "7", "80"], ["Oil", "20", "5", "90"]]
    assert converted(table(rows, starts=(55,), ends=(300, 311, 400)))[0][0] == ["Tea", 1500, "-", 12000]


def test_a_dash_in_a_ruled_cell_of_its_own_is_no_sign(converted):
    rows = [["Item", "", "Sum"], ["Tea", "", "1,500"], ["Check", "-", "24,000"]]
    content = table(rows, starts=(55,), ends=(200, 300)) + grid([50, 150, 205, 305], [711, 697, 683, 669])
    assert converted(content)[0][2] == ["Check", "-", 24000]


def test_a_dash_for_nil_is_no_sign(converted):
    rows = [["Item", "Out", "In"], ["Tea", "-", "1,500"], ["Fee", "", "12,000"], ["Rice", "-", "80"]]
    typed, findings = converted(table(rows, starts=(55,), ends=(260, 300)))
    assert ([row[2] for row in typed[1:]], findings) == ([1500, 12000, 80], {})
    typed, findings = converted(table(rows[1:], starts=(55,), ends=(240, 300)))
    assert ([row[2] for row in typed], list(findings)) == ([1500, 12000, 80], ["unclear_sign"])


def test_a_closing_dash_is_no_minus_and_each_amount_left_as_text_is_named(converted):
    printed = ["¥1,000-", "￥２，５００．－", "△ 567", "1,000-", "9,800万円", "3 1/2"]
    rows = [["しなもの", "金額", "数"], *(["おちゃ", one, "2"] for one in printed)]
    typed, findings = converted(table(rows, starts=(55,), ends=(300, 400)))
    assert [row[1] for row in typed[1:]] == [1000, 2500, -567, *printed[3:]]
    assert 'B6 "9,800万円"' in findings["kept_as_text"]
    assert 'B7 "3 1/2"' in findings["kept_as_text"]
    assert "1,000-" in findings["unclear_sign"]


def test_a_short_name_over_a_group_reaches_all_its_columns(converted):
    rows = [["", "", "Men", "", "", "Women", ""], ["Town", *["All", "Young", "Old"] * 2]]
    rows += [[name, *["300", "100", "200"] * 2] for name in ("Ash", "Elm")]
    names = converted(table(rows, starts=(55,), ends=range(200, 560, 60)))[0][0]
    assert names[1:] == [f"{group} {one}" for group in ("Men", "Women") for one in ("All", "Young", "Old")]


def test_boxes_side_by_side_whose_rules_run_together_are_tables_of_their_own(cli):
    left = table([["Item", "Sum"], ["Tea", "12"], ["Rice", "30"]], starts=(55,), ends=(190,))
    right = table([["Tax", "Due"], ["City", "70"], ["State", "90"]], starts=(210,), ends=(340,))
    rules = grid([50, 120, 200], [711, 697, 669]) + grid([206, 350], [711, 669]) + grid([50, 350], [711, 669])
    out = cli("extract", pdf(left + right + rules)).out
    assert "| Tea | 12 |\n" in out
    assert "| City | 70 |\n" in out


@pytest.mark.parametrize(
    ("rest", "total"),
    [
        ([["合計", "529"], ["内消費税", "39"], ["お預り", "1,000"]], 529),
        ([["Carried forward", "529"], ["Balance b/f", "529"], ["Salt", "1"]], 530),
        ([["Subtotal", "529"], ["Salt", "1"], ["Oil", "9"], ["Subtotal", "10"], ["Total", "539"]], 539),
        ([["Subtotal", "529"], ["Tax", "21"], ["Total", "550"], ["Cash", "600"]], 529),
    ],
)
def test_query_leaves_out_totals_and_what_follows_them(cli, rest, total):
    rows = [["Item", "Sum"], ["Tea", "500"], ["Rice", "29"], *rest]
    source = pdf(text("Bill", 55, 740, size=16) + table(rows, starts=(55,)))
    asked = ("query", source, "--sql", 'SELECT sum("Sum") FROM Bill', "--format", "json")
    answer = cli(*asked).out
    assert json.loads(answer)["rows"] == [[total]]
    assert "totals_left_out" in answer
    assert json.loads(cli(*asked, "--all-rows").out)["rows"][0][0] > total
