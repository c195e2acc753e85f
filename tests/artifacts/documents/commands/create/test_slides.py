import json

import pptx
import pytest
from pptx.enum.chart import XL_CHART_TYPE

from artifacts.documents.commands.check import check
from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.pages import open_pdf
from previews.office import Office

BULLETS = [
    f"第{chr(0x4E00 + number)}項"
    + "整合門市與線上商店的會員資料並依照購買頻率設計不同的回購優惠方案再逐月檢討"
    for number in range(14)
]
LONG = "## 工作\n\n" + "".join(f"- {bullet}\n" for bullet in BULLETS)


def slides(made):
    return list(pptx.Presentation(made.path).slides)


def body(slide):
    return [paragraph.text for paragraph in slide.placeholders[1].text_frame.paragraphs]


def chart(kind="column"):
    return (
        f"```chart\n{json.dumps({'type': kind, 'categories': [1, 2], 'series': {'Sales': [3, None]}})}\n```"
    )


def test_a_deck_is_wide_and_uses_real_layouts_and_placeholders(make, office):
    made = make(
        "# Plan\n\nSales team\n\n# Part\n\n## Point\n\n- a\n  - b\n\n## Both\n\n### L\n\nl\n\n### R\n\nr",
        "pptx",
    )
    deck = pptx.Presentation(made.path)
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert [(slide.slide_layout.name, slide.shapes.title.text) for slide in deck.slides] == [
        ("Title Slide", "Plan"),
        ("Section Header", "Part"),
        ("Title Beside Content", "Point"),
        ("Two Cards", "Both"),
    ]
    assert all(shape.is_placeholder for slide in deck.slides for shape in slide.shapes if shape.text)
    assert body(deck.slides[0]) == ["Sales team"]
    assert [one.level for one in deck.slides[2].placeholders[1].text_frame.paragraphs] == [0, 1]
    assert check(made.path, office) == []


def test_fourteen_long_bullets_continue_and_nothing_overflows(make, office):
    assert {len(bullet) for bullet in BULLETS} == {40}
    made = make(LONG, "pptx")
    first, *others = slides(made)
    assert {slide.shapes.title.text for slide in others} == {"工作（續）"}
    assert [line for slide in (first, *others) for line in body(slide)] == BULLETS
    assert made.findings == check(made.path, office) == []
    # Our estimate is not the judge: as drawn, the text ends above the foot of its placeholder.
    with Office() as office:
        office.convert(made.path, drawn := made.path.with_suffix(".pdf"))
    foot = 540 - (first.placeholders[1].top + first.placeholders[1].height) / 12700
    with open_pdf(drawn) as pdf:
        inside = "".join(page.get_textpage().get_text_bounded(bottom=foot) for page in pdf)
    assert inside.count("討") == len(BULLETS)


def test_type_shrinks_a_little_rather_than_leave_one_character_on_a_line(make):
    def sizes(length):
        made = make("## 課題 {layout=bullets}\n\n- " + "在" * length, "pptx")
        return made.find("ppt/slides/slide1.xml", "//p:sp[2]//a:rPr/@sz")

    assert [sizes(length) for length in (30, 38, 45)] == [[], ["2000"], []]


def test_a_numbered_list_keeps_counting_on_the_next_slide(make):
    made = make(LONG.replace("- ", "1. "), "pptx")
    shown = len(body(slides(made)[0]))
    assert set(made.find("ppt/slides/slide2.xml", "//a:buAutoNum/@startAt")) == {str(shown + 1)}


def test_a_paragraph_taller_than_a_slide_loses_no_word(make, office):
    words = " ".join(f"word{number}" for number in range(900))
    made = make(f"## Long\n\n{words}", "pptx")
    assert "".join(line for slide in slides(made) for line in body(slide)) == words
    assert check(made.path, office) == []


def test_a_long_table_continues_under_its_header(make, office):
    made = make(
        "## Stock\n\n| Item | Count |\n|-|-|\n" + "".join(f"| Item {n} | {n} |\n" for n in range(30)), "pptx"
    )
    tables = [[row.cells[0].text for row in slide.placeholders[1].table.rows] for slide in slides(made)]
    assert len(tables) > 1
    assert {table[0] for table in tables} == {"Item"}
    assert [name for table in tables for name in table[1:]] == [f"Item {n}" for n in range(30)]
    assert check(made.path, office) == []


@pytest.mark.parametrize(
    ("kind", "native"),
    [
        ("column", XL_CHART_TYPE.COLUMN_CLUSTERED),
        ("bar", XL_CHART_TYPE.BAR_CLUSTERED),
        ("line", XL_CHART_TYPE.LINE_MARKERS),
        ("area", XL_CHART_TYPE.AREA),
        ("pie", XL_CHART_TYPE.PIE),
        ("doughnut", XL_CHART_TYPE.DOUGHNUT),
        ("scatter", XL_CHART_TYPE.XY_SCATTER),
    ],
)
def test_charts_are_native(make, kind, native):
    (slide,) = slides(make(f"## Sales\n\n{chart(kind)}", "pptx"))
    drawn = slide.placeholders[1].chart
    assert (drawn.chart_type, drawn.series[0].name, next(iter(drawn.series[0].values))) == (
        native,
        "Sales",
        3,
    )


def test_a_picture_goes_beside_its_list_undistorted(make, photo):
    (slide,) = slides(make(f"## Site\n\n- a\n- b\n- c\n\n![]({photo})", "pptx"))
    text, picture = slide.placeholders[1], slide.placeholders[2]
    assert picture.left >= text.left + text.width
    shown = (1 - picture.crop_left - picture.crop_right) / (1 - picture.crop_top - picture.crop_bottom)
    assert picture.width / picture.height / shown == pytest.approx(16 / 9, rel=0.01)


@pytest.mark.parametrize(
    "notes", ["Notes: Ask first.", "講者備註：Ask first.", "ノート：Ask first.", "<!-- Ask first. -->"]
)
def test_speaker_notes_stay_off_the_slide(make, notes):
    (slide,) = slides(make(f"## Point\n\n- a\n\n{notes}", "pptx"))
    assert (body(slide), slide.notes_slide.notes_text_frame.text) == (["a"], "Ask first.")


def test_an_agenda_lists_the_slides_but_not_the_closing_one(make):
    made = make("# 計畫\n\n## 回顧\n\n內容\n\n## 預算\n\n內容\n\n## 謝謝", "pptx", toc=True)
    assert (slides(made)[1].shapes.title.text, body(slides(made)[1])) == ("目錄", ["回顧", "預算"])


def test_a_chinese_heading_gets_its_own_font_and_language(make):
    made = make("# 第三季銷售報告", "pptx")
    assert made.find("ppt/slides/slide1.xml", "//a:rPr/@lang") == ["zh-TW"]
    assert set(made.find("ppt/theme/theme1.xml", "//a:ea/@typeface")) == {"Microsoft JhengHei"}


def test_a_long_title_breaks_where_its_phrase_ends(make):
    (cover,) = slides(make("# 二〇二七年度行銷計畫：把預算集中在會回購的顧客身上", "pptx"))
    assert cover.shapes.title.text == "二〇二七年度行銷計畫：\v把預算集中在會回購的顧客身上"


def test_what_cannot_fit_is_reported(make):
    assert make(f"## {'Long heading ' * 60}\n\nText", "pptx").codes == ["text_overflow"]
    assert make("## Wide\n\n|" + " Heading |" * 30 + "\n|" + "-|" * 30, "pptx").codes == ["text_overflow"]


def template(path, keep=None):
    house = pptx.Presentation()
    for layout in list(house.slide_layouts):
        if keep and layout.name != keep:
            house.slide_layouts.remove(layout)
    if not keep:
        house.slides.add_slide(house.slide_layouts[1]).shapes.title.text = "Secret offer"
    house.save(path)
    return path.name


def test_a_template_gives_its_layouts_and_none_of_its_slides(make, tmp_path, office):
    made = make(
        f"# Plan\n\n{LONG}\n## Sales\n\n{chart()}", "pptx", template=template(tmp_path / "house.pptx")
    )
    deck = pptx.Presentation(made.path)
    assert (made.codes, check(made.path, office)) == (["template_text_dropped"], [])
    assert (len(deck.slide_layouts), deck.slide_width / deck.slide_height) == (11, pytest.approx(4 / 3))
    assert [line for slide in list(deck.slides)[1:-1] for line in body(slide)] == BULLETS
    assert not any(b"Secret" in part for part in made.parts.values())


def test_a_template_with_only_titles_gets_text_boxes(make, tmp_path, office):
    made = make("## Point\n\n- a", "pptx", template=template(tmp_path / "house.pptx", keep="Title Only"))
    title, text, *_ = slides(made)[0].shapes
    assert (text.text, check(made.path, office)) == ("a", [])
    assert text.top >= title.top + title.height


def test_a_template_with_no_title_is_refused(make, tmp_path):
    with pytest.raises(InputError, match="no layout with a title"):
        make("## Point", "pptx", template=template(tmp_path / "house.pptx", keep="Blank"))
