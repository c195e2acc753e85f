"""Faint text, overlaps and nearly empty slides: what `check` finds, `edit` owns up to and `create` avoids."""

import io

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt

from artifacts.documents.commands.check import check
from artifacts.documents.commands.create import create
from artifacts.documents.commands.create_settings import Options
from artifacts.documents.commands.draft_faults import slide_faults
from artifacts.documents.files import local_files
from tests.deck_specimens import picture
from tests.editing import edit

COVER, BULLETS, SECTION, TITLE_ONLY, BLANK = 0, 1, 2, 5, 6
NAVY, WHITE = "14284B", "FFFFFF"


class Deck:
    def __init__(self, path, office):
        self.file, self.path, self.office = pptx.Presentation(), path, office

    def slide(self, layout=BLANK, *texts):
        self.last = self.file.slides.add_slide(self.file.slide_layouts[layout])
        for shape, text in zip(self.last.placeholders, texts, strict=False):
            shape.text = text
        return self.last

    def text(self, words, left=1, top=1, colour="000000", size=14):
        box = self.last.shapes.add_textbox(Inches(left), Inches(top), Inches(3), Inches(0.5))
        box.text = words
        font = box.text_frame.paragraphs[0].runs[0].font
        font.size, font.color.rgb = Pt(size), RGBColor.from_string(colour)
        return box

    def block(self, colour, shape=1):
        block = self.last.shapes.add_shape(shape, 0, 0, Inches(10), Inches(7))
        paint(block.fill, colour)
        return block

    def chart(self):
        data = CategoryChartData()
        data.categories = ["A", "B"]
        data.add_series("Units", (3, 5))
        place = Inches(1), Inches(2), Inches(6), Inches(4)
        return self.last.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *place, data).chart

    def found(self, code):
        self.file.save(self.path)
        return [each for each in check(self.path, self.office) if each.code == code]


def paint(fill, colour):
    fill.solid()
    fill.fore_color.rgb = RGBColor.from_string(colour)


def half_dark():
    image = Image.new("RGB", (100, 75), "white")
    image.paste("black", (0, 0, 50, 75))
    image.save(data := io.BytesIO(), "PNG")
    return data


@pytest.fixture
def deck(tmp_path, office):
    return Deck(tmp_path / "deck.pptx", office)


@pytest.mark.parametrize(
    ("colour", "size", "said"),
    [("767676", 14, ""), ("777777", 14, "4.4 to 1"), ("777777", 24, ""), ("AAAAAA", 24, "2.3 to 1")],
)
def test_contrast_is_judged_as_the_guidelines_do(deck, colour, size, said):
    deck.slide()
    deck.text("Terms", colour=colour, size=size)
    assert [said in each.message for each in deck.found("low_contrast")] == [True] * bool(said)


@pytest.mark.parametrize("behind", ["master", "shape", "picture", "gradient", "triangle"])
def test_text_is_judged_against_what_is_drawn_just_behind_it(deck, behind):
    slide = deck.slide()
    if behind == "master":
        paint(deck.file.slide_master.background.fill, NAVY)
    elif behind == "picture":
        slide.shapes.add_picture(half_dark(), 0, 0, Inches(10))
    elif behind == "gradient":
        slide.background.fill.gradient()
        slide.background.fill.gradient_angle = 0
        for stop, colour in zip(slide.background.fill.gradient_stops, ("000000", WHITE), strict=True):
            stop.color.rgb = RGBColor.from_string(colour)
    else:
        deck.block(NAVY, 8 if behind == "triangle" else 1)
    deck.text("Lost", 0.2, 4)
    deck.text("Clear", 0.2, 5, WHITE)
    deck.text("Aside", 8, 1)
    lost = [each.message.split('"')[1] for each in deck.found("low_contrast")]
    assert lost == (["Lost", "Aside"] if behind in ("master", "shape") else ["Lost"])


def test_cells_and_charts_are_judged_too(deck):
    table = deck.slide().shapes.add_table(2, 1, 0, 0, Inches(3), Inches(1)).table
    table.cell(0, 0).text = "Heading"
    paint(table.cell(0, 0).fill, "FFF2CC")
    deck.chart().font.color.rgb = RGBColor.from_string("DDDDDD")
    said = [each.message.split(" has")[0] for each in deck.found("low_contrast")]
    assert said == ['The text "Heading"', "Text in a chart"]


def test_text_over_text_or_across_the_edge_of_a_picture_or_under_a_chart_overlaps(deck):
    deck.slide()
    deck.text("Revenue grew")
    deck.text("Costs fell", 1.2, 1.05)
    deck.slide().shapes.add_picture(picture(), Inches(2), Inches(0.5), Inches(3))
    deck.text("Half on the photograph")
    deck.slide()
    deck.text("Hidden", 2, 3)
    deck.chart()
    assert [each.where for each in deck.found("overlap")] == ["slide 1", "slide 2", "slide 3"]


def test_labels_and_frames_that_merely_cross_are_no_overlap(deck):
    deck.slide()
    deck.block("EEEEEE")
    deck.text("On its card")
    deck.text("Beside it", 3)
    deck.slide().shapes.add_picture(picture(), Inches(0.5), Inches(0.5), Inches(4))
    deck.text("On its photograph")
    deck.slide()
    deck.chart()
    deck.text("A record", 2, 3)
    assert deck.found("overlap") == []


def test_a_slide_is_nearly_empty_by_its_ink_unless_it_is_meant_to_be_bare(deck):
    deck.slide(COVER, "Review", "2026")
    deck.slide(BULLETS, "Few", "One\nTwo\nThree")
    deck.slide(BULLETS, "Full", "\n".join(["A point that runs across the slide"] * 7))
    deck.slide(SECTION, "Results", "Part one")
    deck.slide(BULLETS, "Our view", "Less is more.")
    deck.slide(TITLE_ONLY, "Nothing")
    deck.slide(TITLE_ONLY, "Thank you")
    assert [each.where for each in deck.found("nearly_empty")] == ["slide 2", "slide 6"]


def test_an_edit_reports_only_the_flaws_that_it_caused(deck, tmp_path):
    deck.slide(BULLETS, "Few", "One\nTwo\nThree")
    deck.text("Faint", 6, 2, "CCCCCC")
    assert deck.found("nearly_empty") and deck.found("low_contrast")  # noqa: PT018
    changes = [
        {"op": "replace", "old": "Faint", "new": "Pale"},
        {"op": "format", "at": "slide1.title", "color": "#EEEEEE"},
    ]
    edit(deck.path, tmp_path / "new.pptx", *changes)
    [finding] = slide_faults(tmp_path / "new.pptx", deck.path)
    assert (finding.code, finding.message.split('"')[1]) == ("low_contrast", "Few")


@pytest.mark.parametrize("ground", ["plain", "theme gradient", "picture"])
def test_all_that_is_written_on_a_dark_template_can_be_read(deck, tmp_path, office, ground):
    master = deck.file.slide_master
    paint(master.background.fill, NAVY)
    looks = master._element.find(".//{*}bgPr")
    drawing = f'xmlns="{etree.QName(looks[0]).namespace}"'
    if ground == "picture":
        _, key = master.part.get_or_add_image_part(picture(colour="#" + NAVY))
        blip = f'<blip xmlns:r="{master._element.nsmap["r"]}" r:embed="{key}"/>'
        looks[0] = etree.fromstring(f"<blipFill {drawing}>{blip}<stretch/></blipFill>")
    elif ground == "theme gradient":
        looks.tag, looks.attrib["idx"] = looks.tag.replace("bgPr", "bgRef"), "1003"
        looks[:] = [etree.fromstring(f'<srgbClr {drawing} val="050A14"/>')]
    deck.file.save(deck.path)
    chart = '{"type": "line", "categories": ["a", "b"], "series": {"x": [1, 2], "y": [2, 3]}}'
    source = f"# Review\n\n## Table\n\n| a | b |\n|-|-|\n| x | 1 |\n| y | 2 |\n\n## Chart\n\n```chart\n{chart}\n```"
    made = tmp_path / "made.pptx"
    create(source, made, local_files(tmp_path), office, Options(template="deck.pptx"))
    assert "low_contrast" not in [each.code for each in check(made, office)]
    title = pptx.Presentation(made).slides[1].shapes.title
    assert title._element.xpath(".//a:rPr/a:solidFill/*/@val") == ["bg1"]
