import re

import pptx
import pytest
from PIL import Image

from artifacts.documents.commands.check import check
from artifacts.documents.content.blocks import Aside
from tests.editing import edit
from tests.reading import extract

FIGURES = "| Revenue | Margin | NPS |\n|-|-|-|\n| NT$225M | 45% | 61 |"
OPTIONS = "### Own office\n\n- Costly\n\n### Distributor\n\n- Cheap"
STEPS = "1. Sign\n2. Connect\n3. Launch"
DATES = "- 2027-03: Approval\n- 2027-09: Building\n- 2028-06: Opening"
EVERY_KIND = "# Plan\n\n" + "".join(
    f"## How it goes\n\n{each}\n\n"
    for each in (
        FIGURES,
        OPTIONS,
        STEPS,
        DATES,
        "> Well done.",
        "- a\n- b\n\n> Agreed.",
        "| a |\n|-|\n| b |\n| c |\n| d |",
    )
)


def slides(path):
    return list(pptx.Presentation(path).slides)


def kinds(slide):
    return {re.sub(r" \d+$", "", shape.name) for shape in slide.shapes}


def lines(path, number=1):
    blocks = (one for one in extract(path).blocks if one.at.startswith(f"slide{number}.shape"))
    return [one.text for one in blocks if getattr(one, "kind", None) is not Aside.FOOTER]


@pytest.mark.parametrize(
    ("content", "kind", "read"),
    [
        (FIGURES, "Key figure", ["Revenue", "NT$225M", "Margin", "45%", "NPS", "61"]),
        ("- **18%** growth\n- **800** customers", "Key figure", ["18%", "growth", "800", "customers"]),
        ("- 營收：2.25 億\n- 毛利率：45%", "Key figure", ["營收", "2.25 億", "毛利率", "45%"]),
        ("- **Profit** –5%\n- **Sales**: 1，200", "Text", ["Profit –5%", "Sales: 1，200"]),
        (OPTIONS, "Card text", ["Own office", "Costly", "Distributor", "Cheap"]),
        ("**Pros**\n\n- Fast\n\n**Cons**\n\n- Dear", "Card text", ["Pros", "Fast", "Cons", "Dear"]),
        (STEPS, "Step text", ["1", "Sign", "2", "Connect", "3", "Launch"]),
        ("受注 → 製造 → 出荷", "Step heading", ["受注", "製造", "出荷"]),
        (
            "- 第一階段：盤點\n- 第二階段：試行\n- 第三階段：擴大",
            "Step text",
            ["第一階段", "盤點", "第二階段", "試行", "第三階段", "擴大"],
        ),
        (DATES, "Milestone text", ["2027-03", "Approval", "2027-09", "Building", "2028-06", "Opening"]),
        ("> It paid for itself.\n>\n> — Ruth", "Quote", ["It paid for itself.", "— Ruth"]),
        ("A third of it is waste.", "Statement", ["A third of it is waste."]),
    ],
)
def test_the_layout_follows_from_the_content_and_is_read_in_its_order(make, content, kind, read):
    made = make(f"## How it goes\n\n{content}", "pptx")
    assert kind in kinds(slides(made.path)[0])
    assert (lines(made.path), made.findings) == (read, [])


@pytest.mark.parametrize(
    "content",
    [
        "1. Energy prices\n2. New entrants\n3. Regulation",
        "- 2029: Phoenix\n- 2027: Atlanta\n- 2028: Dallas",
        "- 2000 customers left\n- 2010 stayed\n- 2020 came",
        "| Name | Age |\n|-|-|\n| Ann | 31 |",
    ],
)
def test_no_sequence_or_key_figure_is_made_of_what_is_none(make, content):
    (slide,) = slides(make(f"## Top risks\n\n{content}", "pptx").path)
    assert not kinds(slide) & {"Step heading", "Milestone heading", "Dot", "Key figure"}


def test_one_figure_can_fill_a_slide(make):
    made = make("## Market {layout=tiles}\n\n**$4.2B** by 2030", "pptx")
    assert (lines(made.path), made.findings) == (["$4.2B", "by 2030"], [])


def test_an_attribute_overrides_the_choice(make):
    made = make(f"## A {{layout=table}}\n\n{FIGURES}\n\n## B {{layout=steps}}\n\n{OPTIONS}", "pptx")
    table, steps = map(kinds, slides(made.path))
    assert ("Table" in table, "Step heading" in steps, made.findings) == (True, True, [])


@pytest.mark.parametrize("name", ["mosaic", "full"])
def test_a_layout_that_cannot_be_used_is_answered_with_those_that_can(make, name):
    (finding,) = make(f"## Options {{layout={name}}}\n\n{OPTIONS}", "pptx").findings
    able = finding.message.rpartition(": ")[2]
    assert (finding.code, "cards" in able, "full" in able) == ("layout_not_used", True, False)


def test_a_photograph_is_cropped_to_fill_the_slide_and_a_screenshot_is_not(make, tmp_path):
    Image.effect_noise((1200, 900), 40).save(tmp_path / "photo.png")
    shot = Image.new("RGB", (1200, 900), "white")
    shot.paste("navy", (0, 0, 1200, 80))
    shot.save(tmp_path / "shot.png")
    made = make("## Site\n\n![The yard](photo.png)\n\n## Tool\n\n![](shot.png)", "pptx")
    photo, screenshot = (
        next(one for one in each.shapes if "Picture" in one.name) for each in slides(made.path)
    )
    assert (photo.width, photo.height, photo.crop_top) == (960 * 12700, 540 * 12700, pytest.approx(0.125))
    assert (screenshot.crop_top, screenshot.crop_left) == (0, 0)
    assert screenshot.width / screenshot.height == pytest.approx(4 / 3, rel=0.001)


def test_a_footnote_stands_on_the_slide_of_its_mark(make):
    items = "".join(f"- Point {number}{' and more words' * 7}\n" for number in range(14))
    made = make(f"## Long\n\n{items}- Last[^a]\n\n[^a]: Gartner", "pptx")
    *earlier, last = slides(made.path)
    assert earlier
    assert not any("Sources" in kinds(each) for each in earlier)
    assert [one.text for one in last.shapes if "Sources" in one.name] == ["1 Gartner"]


def test_merged_cells_stay_merged(make):
    rows = "<tr><th rowspan=2>Item</th><th colspan=2>Cost</th></tr><tr><th>Old</th><th>New</th></tr>"
    (slide,) = slides(
        make(f"## Costs\n\n<table>{rows}<tr><td>a</td><td>b</td><td>c</td></tr></table>", "pptx").path
    )
    table = slide.placeholders[1].table
    assert (table.cell(0, 0).span_height, table.cell(0, 1).span_width, table.cell(1, 2).text) == (2, 2, "New")


def test_the_header_stands_before_the_footer(make):
    (slide,) = slides(make("---\nheader: Draft\nfooter: Acme\n---\n## Point\n\n- a\n- b", "pptx").path)
    assert [one.text for one in slide.shapes if "Footer" in one.name] == ["Draft  ·  Acme"]


@pytest.mark.parametrize("theme", ["modern", "classic", "minimal"])
def test_every_layout_is_clean_and_has_only_theme_colours(make, office, theme):
    made = make(EVERY_KIND, "pptx", theme=theme)
    assert made.findings == check(made.path, office) == []
    assert [name for name, xml in made.parts.items() if "ppt/slide" in name and b"srgbClr" in xml] == []


def test_every_layout_can_be_read_on_a_dark_template(make, tmp_path, office):
    house = pptx.Presentation()
    house.slide_master.background.fill.solid()
    house.slide_master.background.fill.fore_color.rgb = pptx.dml.color.RGBColor(0x1F, 0x49, 0x7D)
    house.save(tmp_path / "dark.pptx")
    assert check(make(EVERY_KIND, "pptx", template="dark.pptx").path, office) == []


def test_a_deck_of_ours_is_revised_on_the_same_layouts(make, tmp_path, office):
    made, out = make(f"## Options\n\n{OPTIONS}\n\n## Figures\n\n{FIGURES}", "pptx"), tmp_path / "out.pptx"
    edit(
        made.path,
        out,
        {"op": "insert", "after": "text:Costly", "markdown": "- Slow"},
        {"op": "set", "at": "slide2", "markdown": "| Cash | Staff |\n|-|-|\n| $3M | 40 |"},
        {"op": "insert", "after": "end", "markdown": f"## Dates\n\n{DATES}"},
    )
    assert lines(out) == ["Own office", "Costly", "Slow", "Distributor", "Cheap"]
    assert lines(out, 2) == ["Cash", "$3M", "Staff", "40"]
    assert "Milestone text" in kinds(slides(out)[2])
    assert check(out, office) == []
