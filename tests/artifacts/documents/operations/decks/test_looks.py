"""What is copied, filled or rewritten can be read, fits, and looks like the rest of the deck."""

import pptx
import pytest
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.util import Inches, Pt

from artifacts.documents.formats.ooxml.markup import element
from artifacts.documents.formats.slides.faults import survey
from tests.deck_specimens import drawn_by_hand
from tests.specimens import deck, parts, shared

BLACK_BULLET = '<a:pPr><a:buClr><a:srgbClr val="000000"/></a:buClr><a:buChar char="•"/></a:pPr>'


def navy():
    """A template with one blank slide."""
    made = pptx.Presentation()
    made.slide_master.element.find("{*}clrMap").attrib.update({"bg1": "dk2", "tx1": "lt1"})
    made.slides.add_slide(made.slide_layouts[6])
    made.save("navy.pptx")
    return "navy.pptx"


def converted(*, has_label=False):
    """As LibreOffice writes a slide: the body is a text box, and every run names its looks."""
    made = pptx.Presentation()
    slide = made.slides.add_slide(made.slide_layouts[5])
    slide.shapes.title.text = "Plan"
    frame = slide.shapes.add_textbox(Inches(1), Inches(2), Inches(7), Inches(3)).text_frame
    frame.text = "Grow\nHire\nUrgent"
    for paragraph in frame.paragraphs:
        paragraph._p.insert(0, element(BLACK_BULLET))
        font = paragraph.runs[0].font
        font.name, font.size = "Arial", Pt(20)
        font.color.rgb = RGBColor.from_string("FFC000" if paragraph.text == "Urgent" else "000000")
    if has_label:
        slide.shapes.add_shape(1, Inches(1), Inches(5.2), Inches(7), Inches(1)).text = "Draft"
    made.save("converted.pptx")
    return "converted.pptx"


def with_table(rows, top=2, size=18):
    made = pptx.Presentation()
    slide = made.slides.add_slide(made.slide_layouts[5])
    slide.shapes.title.text = "Table"
    shape = slide.shapes.add_table(
        len(rows), len(rows[0]), Inches(2), Inches(top), Inches(6), Pt(30) * len(rows)
    )
    for cell, text in zip(shape.table.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.text = text
        for run in cell.text_frame.paragraphs[0].runs:
            run.font.size = Pt(size)
            cell.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
    made.save("table.pptx")
    return "table.pptx"


def copy(source, at="slide1"):
    return {"op": "copy", "from": str(source), "at": at, "after": "end"}


def colours(shape):
    return shape._element.xpath(".//a:rPr/a:solidFill/*/@val | .//a:buClr/*/@val")


def test_a_copied_body_takes_the_templates_look_and_keeps_its_emphasis(revise):
    result = revise(copy(converted()), source=navy())
    body = result[2].placeholders[1]
    assert result.lines("slide2.shape1") == ["- Grow", "- Hire", "- Urgent"]
    assert colours(body) == ["FFC000"]
    assert body._element.xpath(".//a:latin | .//@sz[. = 2000] | .//a:xfrm") == []


def test_a_copied_text_box_and_its_bullets_can_be_read_on_the_new_background(revise):
    result = revise(copy(converted(has_label=True)), source=navy())
    assert colours(result[2].shapes[1]) == ["tx1", "tx1", "FFC000"]
    assert "recoloured" in result.codes


def test_bullets_follow_a_new_colour(revise):
    result = revise({"op": "format", "at": "slide1.shape1", "color": "FF0000"}, source=converted())
    assert set(colours(result[1].shapes[1])) == {"FF0000"}


def test_a_layout_takes_the_text_box_that_is_the_body_or_says_that_it_does_not(revise):
    restyle = {"op": "format", "at": "slide1", "style": "Title and Content"}
    slide = revise(restyle, source=converted())[1]
    assert slide.placeholders[1].left == slide.slide_layout.placeholders[1].left
    assert (
        "no place for slide1.shape1" in revise(restyle, source=converted(has_label=True), out="b.pptx").done
    )


def test_a_stretch_is_copied_from_another_deck_which_an_error_names(revise, refusal, full):
    assert "full.pptx: There is no slide7" in refusal(copy(full, "slide5-slide7"))
    assert revise(copy(full, "slide1-slide2")).titles[6:] == ["Annual review", "Highlights"]


def test_comments_and_a_charts_outside_link_stay_behind(revise):
    charted = shared("corpus/markitdown_test.pptx")
    commented = revise({"op": "comment", "at": "slide2", "comment": "Private"}, out="a.pptx").path
    result = revise(copy(commented, "slide2"), copy(charted, "slide4"), source=navy())
    stored = parts(result.path)
    assert not [name for name, data in stored.items() if b"Private" in data or b"sharepoint" in data]
    assert "without its comments" in result.done
    chart = result[3].shapes[1]
    assert chart.chart.part.chart_workbook.xlsx_part is not None
    assert chart.width > result.deck.slide_width * 0.8


@pytest.mark.parametrize(
    ("at", "more", "expected"),
    [
        ("slide3.t1.r1", {"fill": "FFF2CC"}, {"tx1"}),
        ("slide3.t1.r2", {"fill": "FFF2CC"}, set()),
        ("slide3.t1.r2", {"fill": "102040"}, {"bg1"}),
        ("slide3.t1.r1", {"fill": "FFF2CC", "color": "EEEEEE"}, {"EEEEEE"}),
        ("slide3.title", {"fill": "102040", "text": "Prices"}, {"bg1"}),
        ("slide3", {"fill": "102040"}, {"bg1"}),
    ],
)
def test_text_stays_readable_on_a_new_fill(revise, at, more, expected):
    result = revise({"op": "format", "at": at, **more})
    assert set(colours(result[3].shapes[".t1" in at])) == expected
    assert ("another colour" in result.done) == bool(expected & {"tx1", "bg1"})


def test_a_blank_first_slide_that_is_set_becomes_a_cover(revise):
    slide = revise({"op": "set", "at": "slide1", "markdown": "# Meeting\n\nTaipei"}, source=navy())[1]
    assert (slide.slide_layout.name, [each.text for each in slide.placeholders]) == (
        "Title Slide",
        ["Meeting", "Taipei"],
    )


def test_a_deck_with_no_layout_for_a_cover_gets_a_centred_one(revise):
    result = revise(
        {"op": "insert", "before": "start", "markdown": "# Plan\n\nSales"}, source=drawn_by_hand("a.pptx")
    )
    title, subtitle = (each for each in result[1].shapes if each.has_text_frame and each.text)
    assert title.top + title.height < subtitle.top
    for shape in (title, subtitle):
        assert shape.left + shape.width / 2 == pytest.approx(result.deck.slide_width / 2, abs=2)
        assert shape.text_frame.paragraphs[0].alignment == PP_ALIGN.CENTER


def test_east_asian_lines_in_a_table_are_taller(revise):
    def faults(path):
        with open(path, "rb") as stream:
            return [(each.code, each.severity) for each in survey(stream).findings]

    assert faults(with_table([["可"]] * 11, top=1.7, size=24)) == [("text_overflow", "warning")]
    result = revise(
        {"op": "replace", "old": "Yes", "new": "可"}, source=with_table([["Yes"]] * 11, top=1.7, size=24)
    )
    assert "to fit" in result.done
    assert faults(result.path) == []


def test_a_table_that_is_set_takes_the_alignment_and_shares_its_width(revise):
    markdown = "| Benchmark | Gain |\n|---|--:|\n| Retrieval question answering at scale | 3 |"
    result = revise(
        {"op": "set", "at": "slide1.t1", "markdown": markdown},
        source=with_table([["A", "B", "C"], ["3", "4", "5"]]),
    )
    table = result[1].shapes[1].table
    assert [cell.text_frame.paragraphs[0].alignment for cell in table.rows[1].cells] == [
        PP_ALIGN.CENTER,
        PP_ALIGN.RIGHT,
    ]
    assert table.columns[0].width > Inches(3.5)
    assert sum(each.width for each in table.columns) == pytest.approx(Inches(6), abs=2)
    assert "now has 2 rows and 2 columns" in result.done
    assert "new column" not in result.done


def test_a_table_moves_up_before_it_shrinks(revise):
    rows = {"op": "insert", "after": "slide1.t1.r2", "markdown": "| c |\n" * 6}
    shape = revise(rows, source=with_table([["a"], ["b"]], top=5))[1].shapes[1]
    assert {row.height for row in shape.table.rows} == {Pt(30)}
    assert Inches(1.6) < shape.top < Inches(7.5) - shape.height


def test_new_cells_and_tables_look_like_those_with_text(revise):
    result = revise(
        {"op": "insert", "after": "slide1.t1.r3", "markdown": "| e | f |"},
        {"op": "insert", "after": "end", "markdown": "## More\n\n| G | H |\n|---|---|\n| i | j |"},
        source=with_table([["A", "B"], ["c", "d"], ["e", ""]]),
    )
    old, new = result[1].shapes[1], result[2].shapes[1]
    assert (new.left, new.width) == (old.left, old.width)
    for cell in (old.table.cell(3, 1), new.table.cell(1, 1)):
        assert cell.text_frame.paragraphs[0].alignment == PP_ALIGN.CENTER


@pytest.mark.parametrize(("words", "size"), [(200, None), (12, Pt(14))])
def test_text_that_was_small_only_to_fit_regains_its_size(revise, words, size):
    made = pptx.Presentation(deck("a.pptx", ("Title", "word " * words)))
    made.slides[0].placeholders[1].text_frame.paragraphs[0].runs[0].font.size = Pt(14)
    made.save("a.pptx")
    result = revise({"op": "set", "at": "slide1.shape1", "markdown": "Short"}, source="a.pptx")
    assert result[1].placeholders[1].text_frame.paragraphs[0].runs[0].font.size == size
