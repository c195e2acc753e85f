import docx
import pytest

from tests.specimens import run
from tests.word_specimens import document, p, table

TOP, UNDER = ('<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>', "<w:tcPr><w:vMerge/></w:tcPr><w:p/>")
FILL = '<w:tcPr><w:shd w:val="clear" w:fill="{}"/></w:tcPr>'.format
ACROSS = '<w:tcPr><w:gridSpan w:val="{}"/></w:tcPr>'.format


def prices():
    head = [FILL("003366") + p(run(text, "<w:b/>")) for text in ("Item", "Count", "Price")]
    rows = [
        [p(name), p(count), p(price, '<w:jc w:val="right"/>')]
        for name, count, price in (("Desk", "1", "300"), ("Chair", "2", "1,200"))
    ]
    return document(
        table(head, *rows, [ACROSS(2) + p(run("Total", "<w:b/>")), p(run("1,500", "<w:b/>"))]) + p("End")
    )


def regions():
    return document(
        table(
            [p("Region"), p("City")],
            [TOP + p("North"), p("Taipei")],
            [UNDER, p("Keelung")],
            [p("South"), p("Tainan")],
        )
        + p("End")
    )


def rows(lines):
    return [line for line in lines if line.startswith("|") and "---" not in line]


def cells(index):
    return docx.Document("b.docx").tables[0].rows[index].cells


@pytest.mark.parametrize(
    ("where", "index"),
    [
        ({"after": "t1.r1"}, 1),
        ({"after": "row:Desk"}, 2),
        ({"before": "row:Total"}, 3),
        ({"after": "text:Chair"}, 3),
    ],
)
def test_a_new_row_looks_like_the_ordinary_ones_also_beside_the_header_or_the_total(where, index, revised):
    lines = revised(prices(), {"op": "insert", "markdown": "| Lamp | 1 | 80 |", **where})
    assert rows(lines)[index] == "| Lamp | 1 | 80 |"
    assert not any(cell._tc.xpath(".//w:b | .//w:shd") for cell in cells(index))
    assert cells(index)[2].paragraphs[0].alignment.name == "RIGHT"


def test_a_total_that_is_no_longer_true_is_named_with_the_right_sum(revised):
    add = {"op": "insert", "after": "row:Desk", "markdown": "| Lamp | 1 | 80 |"}
    revised(prices(), add)
    (finding,) = revised.report.findings
    assert finding.code == "total_outdated"
    assert "says 1,500, but the figures above it now add up to 1,580" in finding.message
    revised(prices(), add, {"op": "set", "at": "row:Total", "markdown": "| Total | | 1,580 |"})
    assert not revised.report.findings


def test_a_row_with_fewer_cells_takes_the_merges_of_one_like_it(revised):
    revised(prices(), {"op": "insert", "after": "row:Total", "markdown": "| With tax | 1,575 |"})
    assert [(cell.text, cell.grid_span) for cell in cells(4)] == [
        ("With tax", 2),
        ("With tax", 2),
        ("1,575", 1),
    ]


@pytest.mark.parametrize("after", ["row:Taipei", "row:Keelung"])
@pytest.mark.parametrize("first", ["", "North"])
def test_a_row_within_or_below_a_merged_cell_joins_it(after, first, revised):
    revised(regions(), {"op": "insert", "after": after, "markdown": f"| {first} | Yilan |"})
    assert [cells(index)[0].text for index in range(5)] == ["Region", "North", "North", "North", "South"]
    assert len(docx.Document("b.docx").element.xpath("//w:t[. = 'North']")) == 1


def test_a_row_of_another_layout_does_not_cut_a_merged_cell_in_two(refusal):
    source = document(
        table([TOP + p("North"), p("Taipei")], [UNDER, p("Keelung")], [ACROSS(2) + p("Remark")]) + p("End")
    )
    assert "where 2 are wanted" in refusal(source, {"op": "insert", "after": "t1.r1", "markdown": "| One |"})
    assert "within a merged cell" in refusal(source, {"op": "copy", "at": "t1.r3", "after": "t1.r1"})


def test_a_merged_cell_keeps_its_words_when_its_first_row_is_deleted(revised):
    lines = revised(regions(), {"op": "delete", "at": "row:Taipei"})
    assert rows(lines) == ["| Region | City |", "| North | Keelung |", "| South | Tainan |"]


def test_a_new_column_widens_the_cells_that_reach_across_it_and_not_the_table(revised):
    lines = revised(
        prices(), {"op": "insert", "after": "column:Item", "markdown": "| Code |\n| D1 |\n| C2 |"}
    )
    assert rows(lines) == [
        "| Item | Code | Count | Price |",
        "| Desk | D1 | 1 | 300 |",
        "| Chair | C2 | 2 | 1,200 |",
        "| Total |  |  | 1,500 |",
    ]
    assert cells(0)[1]._tc.xpath(".//w:shd/@w:fill") == ["003366"]
    assert sum(column.width.twips for column in docx.Document("b.docx").tables[0].columns) == 6000


def test_rows_and_columns_of_one_edit_all_mean_the_table_as_it_was_read(revised):
    lines = revised(
        prices(),
        {"op": "delete", "at": "t1.c2"},
        {"op": "insert", "after": "t1.c3", "markdown": "Note"},
        {"op": "insert", "after": "t1.r2", "markdown": "| Lamp | 1 | 80 |"},
        {"op": "move", "at": "t1.r3", "before": "t1.r2"},
        {"op": "format", "at": "t1.r1", "fill": "red"},
    )
    assert rows(lines)[:4] == [
        "| Item | Price | Note |",
        "| Chair | 1,200 |  |",
        "| Desk | 300 |  |",
        "| Lamp | 80 |  |",
    ]
    assert [cell._tc.xpath(".//w:shd/@w:fill") for cell in cells(0)] == [["FF0000"]] * 3


def test_a_merged_cell_goes_with_the_last_of_its_columns(revised):
    lines = revised(prices(), {"op": "delete", "at": "t1.c1"}, {"op": "delete", "at": "t1.c2"})
    assert rows(lines) == ["| Price |", "| 300 |", "| 1,200 |", "| 1,500 |"]


def test_a_column_is_moved_and_a_row_copied(revised):
    assert rows(revised(regions(), {"op": "move", "at": "t1.c2", "before": "t1.c1"}))[1:3] == [
        "| Taipei | North |",
        "| Keelung |  |",
    ]
    assert (
        rows(revised(regions(), {"op": "copy", "at": "row:South", "after": "t1.r1"}))[1]
        == "| South | Tainan |"
    )


def test_setting_a_table_touches_only_the_rows_and_cells_that_differ(revised):
    markdown = "| Item | Count | Price |\n|---|---|---|\n| Chair | 3 | 1,800 |\n| Lamp | 1 | 80 |\n| Total | | 1,880 |"
    lines = revised(prices(), {"op": "set", "at": "t1", "markdown": markdown})
    assert rows(lines)[1:] == ["| Chair | 3 | 1,800 |", "| Lamp | 1 | 80 |", "| Total |  | 1,880 |"]
    assert cells(3)[2].paragraphs[0].runs[0].bold
    assert docx.Document("tracked.docx").element.xpath("//w:delText/text()") == [
        "Desk",
        "1",
        "300",
        "2",
        "1,200",
        "1,500",
    ]


def test_a_table_that_is_set_with_other_columns_keeps_its_look(revised):
    lines = revised(
        prices(),
        {"op": "set", "at": "t1", "markdown": "| A | B | C | D |\n|---|---|---|---|\n| 1 | 2 | 3 | 4 |"},
    )
    assert rows(lines) == ["| A | B | C | D |", "| 1 | 2 | 3 | 4 |"]
    assert cells(0)[3]._tc.xpath(".//w:shd/@w:fill") == ["003366"]


def test_a_cell_takes_lines_lists_and_a_lone_dash(revised):
    source = document(table([p("a") + p("b"), p("c"), p("d")]) + p("End"))
    changes = (("t1.r1.c1", "a<br>x<br>b"), ("t1.r1.c2", "-"), ("t1.r1.c3", "Two:\n\n- e\n- f"))
    lines = revised(source, *({"op": "set", "at": at, "markdown": text} for at, text in changes))
    assert rows(lines) == ["| a<br>x<br>b | - | Two:<br>e<br>f |"]
    assert [len(cell.paragraphs) for cell in cells(0)] == [3, 1, 3]


def test_deleting_what_parts_two_tables_does_not_join_them(revised):
    source = document(table([p("a")]) + p("Between") + table([p("b")]) + p("End"))
    assert "Between" not in revised(source, {"op": "delete", "at": "p1"}, {"op": "delete", "at": "p2"})
    assert [each.tag.rpartition("}")[2] for each in docx.Document("b.docx").element.body] == [
        "tbl",
        "p",
        "tbl",
        "p",
        "sectPr",
    ]


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ([{"op": "insert", "after": "t1.r2", "markdown": "| a | b | c |"}], "has 3 cells where 2 are wanted"),
        ([{"op": "insert", "after": "t1.r2", "markdown": "A sentence."}], "other content goes beside t1"),
        (
            [{"op": "insert", "after": "t1.r2", "markdown": "| East | Hualien |"}],
            'part of the merged cell "North"',
        ),
        (
            [{"op": "insert", "after": "t1.c1", "markdown": "| a |\n| b |"}],
            "has 4 rows, and 2 lines were given",
        ),
        ([{"op": "set", "at": "t1.r3", "markdown": "| East | Hualien |"}], "merged into another"),
        ([{"op": "move", "at": "t1.r3", "after": "t1.r4"}], "shares a merged cell"),
        ([{"op": "move", "at": "t1.r4", "after": "p1"}], "only before or after another, such as t1.r3"),
        (
            [{"op": "delete", "at": "t1"}, {"op": "insert", "after": "t1.r4", "markdown": "| a | b |"}],
            "operation 1 deletes t1",
        ),
        (
            [{"op": "set", "at": "t1.r4.c2", "markdown": "x"}, {"op": "delete", "at": "t1.c2"}],
            "operation 1 changes t1.r4.c2",
        ),
    ],
)
def test_what_a_table_cannot_take_is_refused_with_the_way_out(operations, cause, refusal):
    assert cause in refusal(regions(), *operations)


@pytest.mark.parametrize("order", [1, -1])
def test_a_moved_column_takes_along_what_the_same_edit_writes_in_it(order, revised):
    operations = [
        {"op": "insert", "after": "row:South", "markdown": "| East | Hualien |"},
        {"op": "move", "at": "t1.c2", "before": "t1.c1"},
        {"op": "replace", "old": "Tainan", "new": "Chiayi"},
    ]
    assert rows(revised(regions(), *operations[::order]))[-2:] == ["| Chiayi | South |", "| Hualien | East |"]


def test_a_new_row_may_have_words_for_a_new_column(revised):
    column = {"op": "insert", "after": "t1.c1", "markdown": "Code"}
    lines = revised(
        regions(), column, {"op": "insert", "after": "t1.r4", "markdown": "| East | E | Hualien |"}
    )
    assert rows(lines)[-1] == "| East | E | Hualien |"


@pytest.mark.parametrize("order", [1, -1])
def test_a_row_and_a_column_that_cross_are_both_deleted(order, revised):
    operations = [{"op": "delete", "at": at} for at in ("t1.c1", "t1.r4")[::order]]
    assert rows(revised(regions(), *operations)) == ["| City |", "| Taipei |", "| Keelung |"]


@pytest.mark.parametrize("at", ["t1.r2-r3", "t1.r2-t1.r3", "T1.R3:R2"])
def test_a_stretch_of_rows_has_an_address(at, revised):
    assert rows(revised(regions(), {"op": "delete", "at": at})) == ["| Region | City |", "| South | Tainan |"]
