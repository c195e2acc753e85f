"""Rows, columns and cells."""

import pptx
import pytest
from pptx.dml.color import RGBColor

from artifacts.documents.commands.draft_faults import slide_faults
from tests.deck_specimens import PRICES
from tests.specimens import shared

T = "slide3.t1"


def frame(result):
    return result[3].shapes[1]


def spans(result):
    """The height and width of each merged cell, by its text."""
    cells = (cell for cell in frame(result).table.iter_cells() if cell.is_merge_origin)
    return {cell.text: (cell.span_height, cell.span_width) for cell in cells}


def test_a_row_inside_a_merged_cell_makes_that_taller(revise):
    result = revise({"op": "insert", "after": "row:Chair", "markdown": "| | Shelf | 80 |"})
    assert result.rows(T)[2] == ["", "Shelf", "80"]
    assert spans(result) == {"North": (3, 1), "Total": (1, 2)}


def test_a_row_above_a_total_does_not_look_like_the_total(revise):
    result = revise(
        {"op": "insert", "before": "row:Total", "markdown": "| East | Rug | 9 |"},
        {"op": "insert", "before": "row:Total", "markdown": "| West | Vase | 7 |"},
    )
    assert result.rows(T)[4:6] == [["East", "Rug", "9"], ["West", "Vase", "7"]]
    assert frame(result).table.rows[4]._tr.xpath(".//@b") == []
    assert frame(result).height == sum(row.height for row in frame(result).table.rows)


def test_the_text_of_a_merged_cell_outlives_its_first_row(revise):
    result = revise(
        {"op": "delete", "at": "row:Chair"}, {"op": "delete", "at": "column:Region"}, out="a.pptx"
    )
    assert result.rows(T) == [["Item", "Price"], ["Desk", "300"], ["Lamp", "45"], ["Total", "465"]]
    assert spans(result) == {}
    assert revise({"op": "delete", "at": f"{T}.r2"}).rows(T)[1] == ["North", "Desk", "300"]


@pytest.mark.parametrize("markdown", ["| Code |\n|---|\n| a |\n| b |\n| c |\n| |", "| Code | a | b | c | |"])
def test_a_new_column_shares_the_tables_width(revise, full, markdown):
    result = revise({"op": "insert", "before": "column:Item", "markdown": markdown})
    assert [row[1] for row in result.rows(T)] == ["Code", "a", "b", "c", ""]
    assert spans(result) == {"North": (2, 1), "Total": (1, 3)}
    widths = [column.width for column in frame(result).table.columns]
    assert sum(widths) == pytest.approx(pptx.Presentation(full).slides[2].shapes[1].width, abs=4)


def test_rows_and_columns_move_and_are_copied(revise):
    result = revise(
        {"op": "move", "at": "row:Lamp", "after": f"{T}.r1"},
        {"op": "copy", "at": "row:Lamp", "before": "row:Total"},
        {"op": "set", "at": f"{T}.r4.c3", "markdown": "50"},
        {"op": "move", "at": "column:Price", "before": f"{T}.c1"},
    )
    assert [row[0] for row in result.rows(T)] == ["Price", "50", "120", "300", "45", "465"]


def test_a_table_is_set_by_its_words(revise):
    rows = [
        ["Region", "Item", "Stock", "Price"],
        ["North", "Chair", "3", "125"],
        ["", "Desk", "1", "300"],
        ["Total", "", "4", "425"],
    ]
    result = revise({"op": "set", "at": T, "markdown": "\n".join(f"| {' | '.join(row)} |" for row in rows)})
    assert result.rows(T) == rows
    assert spans(result) == {"North": (2, 1), "Total": (1, 2)}
    assert '"120" → "125"' in result.done


def test_setting_a_table_to_what_it_is_changes_nothing(revise):
    markdown = "\n".join(f"| {' | '.join(row)} |" for row in PRICES)
    assert revise({"op": "set", "at": T, "markdown": markdown}).done == "Nothing needed changing."


def test_stripes_that_were_coloured_by_hand_stay_in_step(revise, full, tmp_path):
    made = pptx.Presentation(full)
    table = made.slides[2].shapes[1].table
    table.cell(1, 0).split()
    for number, row in enumerate(list(table.rows)[1:4]):
        for cell in row.cells:
            cell.fill.solid()
            cell.fill.fore_color.rgb = RGBColor.from_string(("FFFFFF", "EEEEEE")[number % 2])
    made.save(tmp_path / "a.pptx")
    result = revise(
        {"op": "insert", "after": f"{T}.r2", "markdown": "| a | b | 1 |"}, source=tmp_path / "a.pptx"
    )
    fills = [str(frame(result).table.cell(row, 2).fill.fore_color.rgb) for row in range(1, 5)]
    assert fills == ["FFFFFF", "EEEEEE"] * 2


@pytest.mark.parametrize(("count", "codes"), [(9, []), (40, ["text_overflow", "overlap"])])
def test_a_table_that_grows_stays_on_its_slide_or_is_reported(revise, full, count, codes):
    result = revise({"op": "insert", "after": "row:Lamp", "markdown": "| a | b | 1 |\n" * count})
    assert [finding.code for finding in slide_faults(result.path, full)] == codes
    assert (frame(result).top + frame(result).height < result.deck.slide_height * 0.93) == (not codes)


def test_a_row_is_filled_and_formatted(revise):
    result = revise({"op": "format", "at": "row:Lamp", "fill": "yellow", "italic": True})
    cells = frame(result).table.rows[3].cells
    assert {
        (str(cell.fill.fore_color.rgb), cell.text_frame.paragraphs[0].runs[0].font.italic) for cell in cells
    } == {("FFFF00", True)}


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        ({"op": "insert", "after": f"{T}.r4", "markdown": "| a | b |"}, "has 3 columns"),
        ({"op": "insert", "after": f"{T}.r4", "markdown": "a"}, "`| a | b |`"),
        ({"op": "insert", "after": f"{T}.r2", "markdown": "| West | b | 1 |"}, f"merged into {T}.r2.c1"),
        ({"op": "set", "at": f"{T}.r3.c1", "markdown": "a"}, f"merged into {T}.r2.c1"),
        ({"op": "move", "at": f"{T}.r3", "after": f"{T}.r4"}, "merged cells"),
        ({"op": "delete", "at": f"{T}.r9"}, f"its last is {T}.r5"),
    ],
)
def test_what_does_not_suit_a_table_is_refused(refusal, operation, words):
    assert words in refusal(operation)


def test_a_row_with_only_a_label_is_merged_as_the_tables_other_such_rows_are(revise):
    rows = {"op": "insert", "after": "row:jullie", "markdown": "| Werkwoorden | |\n| zijn | zen |"}
    table = revise(rows, source=shared("corpus/poi_bug68703.pptx"))[1].shapes[0].table
    assert [table.cell(row, 0).is_merge_origin for row in (5, 6)] == [True, False]
