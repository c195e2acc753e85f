from pathlib import Path

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from tests.reading import extract
from tests.specimens import deck, png

PATH = Path("a.pptx")


def read(fill):
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[6])
    fill(slide)
    presentation.save(PATH)
    return extract(PATH)


def test_chosen_slides_come_with_their_titles_and_bullets():
    deck(PATH, ["One", "a"], ["Two", "b", "c"], ["Three", "d"])
    assert extract(PATH, pages="2").markdown == "## Slide 2\n\n### Two\n\n- b\n- c"


def test_shapes_are_read_as_they_are_placed_not_as_they_are_stored():
    def fill(slide):
        for text, left, top in [("bottom", 1, 12), ("right", 12, 2), ("left", 1, 2)]:
            slide.shapes.add_textbox(Cm(left), Cm(top), Cm(8), Cm(2)).text = text

    assert read(fill).text.split() == ["left", "right", "bottom"]


def test_tables_charts_groups_and_speaker_notes_are_read():
    def fill(slide):
        slide.shapes.add_table(1, 1, 0, 0, Cm(5), Cm(1)).table.cell(0, 0).text = "Cell"
        data = CategoryChartData(number_format="0%")
        data.categories = ["North"]
        data.add_series("Share", [0.25])
        slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, Cm(3), Cm(5), Cm(5), data)
        slide.shapes.add_group_shape().shapes.add_textbox(0, Cm(10), Cm(5), Cm(1)).text = "Grouped"
        slide.notes_slide.notes_text_frame.text = "Smile"

    assert read(fill).markdown.split("\n\n")[1:] == [
        "| Cell |\n|---|",
        "> Chart: untitled",
        "|  | Share |\n|---|---|\n| North | 25% |",
        "Grouped",
        "> Speaker notes: Smile",
    ]


def test_a_slide_that_is_only_a_picture_is_named():
    assert "slide 1" in read(lambda slide: slide.shapes.add_picture(png(), 0, 0)).warnings[0]


def test_struck_out_text_is_marked_and_a_power_stays_a_power():
    def fill(slide):
        paragraph = slide.shapes.add_textbox(0, 0, Cm(8), Cm(2)).text_frame.paragraphs[0]
        for text, look in [("May ", {"strike": "sngStrike"}), ("10", {}), ("3", {"baseline": "30000"})]:
            piece = paragraph.add_run()
            piece.text = text
            piece._r.get_or_add_rPr().attrib.update(look)

    assert read(fill).markdown.split("\n\n")[1:] == ["May 10³", "> Struck out: May"]
