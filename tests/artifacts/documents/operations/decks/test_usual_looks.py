"""New words and columns follow what is usual around them, not what is there by chance."""

import pptx
import pytest
from pptx.util import Inches, Pt

from artifacts.documents.formats.ooxml.markup import element


def saved(made):
    made.save("in.pptx")
    return "in.pptx"


def banded(*, has_neighbour=False):
    made = pptx.Presentation()
    shapes = made.slides.add_slide(made.slide_layouts[6]).shapes
    table = shapes.add_table(3, 2, Inches(3), Inches(2), Inches(4), Inches(1.5)).table
    table.cell(1, 0).merge(table.cell(1, 1))
    for place, text in {
        (0, 0): "Standaardtaal",
        (0, 1): "Tussentaaltjes",
        (1, 0): "Band",
        (2, 0): "jij",
    }.items():
        table.cell(*place).text = text
    if has_neighbour:
        shapes.add_shape(1, Inches(7.2), Inches(2), Inches(2), Inches(2))
    return saved(made)


@pytest.mark.parametrize("place", [{"after": "slide1.t1.c2"}, {"before": "slide1.t1.c1"}])
@pytest.mark.parametrize(("text", "span"), [("", "3"), ("Own", "2")])
def test_a_band_takes_in_an_empty_place_at_either_edge(revise, place, text, span):
    new = revise({"op": "insert", **place, "markdown": f"| Engels |\n| {text} |\n| you |"}, source=banded())
    assert new[1].shapes[0].element.xpath(".//a:tc/@gridSpan") == [span]
    assert "Band" in new.rows("slide1.t1")[1]


@pytest.mark.parametrize("has_neighbour", [False, True])
def test_a_table_widens_into_free_room_rather_than_break_a_word(revise, has_neighbour):
    operation = {"op": "insert", "after": "slide1.t1.c2", "markdown": "| Engelstalig |\n| |\n| you |"}
    frame = revise(operation, source=banded(has_neighbour=has_neighbour))[1].shapes[0]
    widths = [each.width for each in frame.table.columns]
    assert widths[0] > Inches(1.6)
    assert sum(widths) == pytest.approx(frame.width, abs=5)
    if has_neighbour:
        assert frame.left + frame.width < Inches(7.2)
    else:
        assert frame.left + frame.width / 2 == pytest.approx(Inches(5), abs=5)


@pytest.mark.parametrize(("third", "size"), [("新規開拓", None), ("Very small print", Pt(16))])
def test_a_one_off_look_stays_only_with_its_words(revise, third, size):
    made = pptx.Presentation()
    frame = made.slides.add_slide(made.slide_layouts[1]).placeholders[1].text_frame
    frame.text = "One\nTwo\nSmall print"
    frame.paragraphs[2].runs[0].font.size = Pt(16)
    operation = {"op": "set", "at": "slide1.shape1", "markdown": f"- One\n- Two\n- {third}\n- Four"}
    paragraphs = revise(operation, source=saved(made))[1].placeholders[1].text_frame.paragraphs
    assert [each.text for each in paragraphs] == ["One", "Two", third, "Four"]
    assert [each.runs[-1].font.size for each in paragraphs] == [None, None, size, None]


def test_a_new_slide_does_not_take_after_a_cover_with_a_plain_title(revise):
    made = pptx.Presentation()
    cover = made.slides.add_slide(made.slide_layouts[0])
    cover.shapes.title.text, cover.placeholders[1].text = "Cover", "Subtitle"
    cover.shapes.title.element.ph.set("type", "title")
    del made.slide_layouts[0].element.attrib["type"]
    cover.placeholders[1].text_frame.paragraphs[0].runs[0].font.name = "Georgia"
    slide = made.slides.add_slide(made.slide_layouts[0])
    slide.shapes.title.text = "Plan"
    slide.shapes.title.element.ph.set("type", "title")
    slide.shapes.element.remove(slide.placeholders[1].element)
    paragraph = slide.shapes.add_textbox(Inches(1), Inches(2), Inches(8), Inches(4)).text_frame.paragraphs[0]
    paragraph.text = "Grow"
    paragraph.runs[0].font.name = "Verdana"
    new = revise({"op": "insert", "after": "end", "markdown": "## Next\n\n- Hire"}, source=saved(made))
    assert new[3].element.xpath(".//a:r[a:t='Hire']//a:latin/@typeface") == ["Verdana"]


@pytest.mark.parametrize("is_missing", [False, True])
def test_a_first_title_has_the_font_of_the_others(revise, is_missing):
    made = pptx.Presentation()
    one, two = (made.slides.add_slide(made.slide_layouts[5]).shapes.title for _ in range(2))
    one.text = "Plan"
    one.text_frame.paragraphs[0].runs[0].font.name = "Georgia"
    two.text_frame.paragraphs[0]._p.append(
        element('<a:endParaRPr><a:latin typeface="Arial"/></a:endParaRPr>')
    )
    if is_missing:
        two.element.getparent().remove(two.element)
    new = revise({"op": "set", "at": "slide2.title", "markdown": "Lists"}, source=saved(made))
    assert new[2].shapes.title.text_frame.paragraphs[0].runs[0].font.name == "Georgia"


@pytest.mark.parametrize(
    ("at", "markdown"), [("slide1.t1.r1.c2", "New"), ("slide1.t1.r1", "| Standaardtaal | New |")]
)
def test_an_empty_cell_does_not_show_a_bullet_that_it_hid(revise, at, markdown):
    made = pptx.Presentation(banded())
    cell = made.slides[0].shapes[0].table.cell(0, 1)
    cell.text = ""
    cell.text_frame.paragraphs[0]._p.insert(0, element('<a:pPr><a:buChar char="•"/></a:pPr>'))
    new = revise({"op": "set", "at": at, "markdown": markdown}, source=saved(made))
    assert new.rows("slide1.t1")[0][1] == "New"
    assert not new[1].element.xpath(".//a:buChar")
