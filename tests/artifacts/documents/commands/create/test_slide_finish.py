import pptx
import pytest
from PIL import Image, ImageDraw

from artifacts.documents.commands.check import check
from tests.editing import edit
from tests.reading import extract

POINT = 12700
SENTENCE = "型を10年間保管し、1枚からの追加注文にお応えします。"
CARDS = "## 理由 {layout=cards}\n\n" + "".join(f"### 理由{each}\n\n{SENTENCE}\n\n" for each in "ABC")


def shapes(made, name, number=0):
    return [each for each in pptx.Presentation(made.path).slides[number].shapes if each.name.startswith(name)]


def texts(path):
    return [each.text for each in extract(path).blocks if ".shape" in each.at]


def test_japanese_breaks_between_phrases_and_reads_back_whole(make):
    made = make(CARDS, "pptx")
    assert shapes(made, "Card text")[0].text.split("\v") == [
        "型を10年間保管し、",
        "1枚からの追加注文に",
        "お応えします。",
    ]
    assert texts(made.path).count(SENTENCE) == 3


def test_an_edit_finds_words_across_such_a_break_and_takes_it_out(make, tmp_path):
    out = tmp_path / "out.pptx"
    edit(
        make(CARDS, "pptx").path,
        out,
        {"op": "replace", "old": "注文にお応え", "new": "発注に対応", "count": 3},
    )
    cards = [each.text for each in pptx.Presentation(out).slides[0].shapes if "Card text" in each.name]
    assert cards == [SENTENCE.replace("注文にお応え", "発注に対応")] * 3


def test_a_figure_keeps_its_unit(make):
    points = "".join(f"### {each}\n\n營收3.6億元，營業利益3,988萬元\n\n" for each in "甲乙丙")
    made = make(f"## 決議 {{layout=cards}}\n\n{points}", "pptx")
    assert shapes(made, "Card text")[0].text.split("\v") == ["營收3.6億元，", "營業利益3,988萬元"]


def test_text_is_not_chopped_into_scraps(make):
    events = (
        "発注先を決定し、設計に着手",
        "定番品の在庫の積み増しを開始",
        "旧窯を解体",
        "新窯を据付",
        "試運転と検収を経て本稼働",
    )
    made = make("## 計画\n\n" + "".join(f"- {at}月：{each}\n" for at, each in enumerate(events, 2)), "pptx")
    assert tuple(each.text for each in shapes(made, "Row text")) == events


def test_running_text_is_left_to_wrap(make):
    made = make(
        CARDS.replace(
            SENTENCE,
            "ディープラーニングで不良品を自動的に検出して検査にかかる工数を減らしながら品質の記録も残します。",
        ),
        "pptx",
    )
    assert "\v" not in shapes(made, "Card text")[0].text


def test_bands_and_arrows_have_one_height_and_one_line(make):
    steps = "## How it works\n\n1. **Ask**: a\n2. **Make**: b\n3. **Ship**: c"
    made = make(f"## A\n\n### A\n\n- a\n- b\n\n### B\n\n- c\n\n{CARDS}{steps}", "pptx")
    heads = [
        *shapes(made, "Card heading"),
        *shapes(made, "Card heading", 1),
        *shapes(made, "Step heading", 2),
    ]
    assert {each.height for each in heads} == {60 * POINT}
    assert heads[-1].text == "3. Ship"


@pytest.mark.parametrize("last", ["**July**: Open", "July: **Open** at last"])
def test_a_timeline_has_small_markers_and_picks_out_what_is_bold(make, last):
    made = make(f"## Plan\n\n1. May: Lease\n2. June: Fit out\n3. {last}", "pptx")
    first, second, third = (each.fill.fore_color.theme_color for each in shapes(made, "Milestone text"))
    assert first == second != third
    assert max(each.width for each in shapes(made, "Dot")) <= 30 * POINT
    assert [each.text for each in shapes(made, "Milestone heading")] == ["May", "June", "July"]


def test_a_schedule_shows_its_amounts_large_and_its_total_apart(make):
    months = "".join(f"### {each}\n\n**$70**\n\nWork\n\n**$5**\n\n" for each in ("May", "June", "July"))
    made = make(f"## Plan\n\n{months}> In all, $225.", "pptx")
    amount, words, _ = (
        each.runs[0].font.size for each in shapes(made, "Milestone text")[2].text_frame.paragraphs
    )
    assert amount > words
    assert shapes(made, "Callout")[0].text == "In all, $225."


def test_a_date_is_not_cut_from_its_sentence(make):
    points = ["1 月底前核定預算", "2 月完成比稿", "3 月啟動活動"]
    made = make("## 待辦\n\n" + "".join(f"1. {each}\n" for each in points), "pptx")
    assert set(points) <= set(texts(made.path))


@pytest.mark.parametrize(("words", "marks"), [("「很好用。」", 0), ('"It works."', 0), ("It works.", 1)])
def test_a_quote_has_one_opening_mark(make, words, marks):
    assert len(shapes(make(f"## Said\n\n> {words}", "pptx"), "Quotation mark")) == marks


def test_words_around_a_key_figure_are_small(make):
    made = make("## 実績\n\n| 企業 | 売上 |\n|-|-|\n| 120社 | 約12億円 |", "pptx")
    before, digits, after = (
        each.font.size for each in shapes(made, "Key figure")[1].text_frame.paragraphs[1].runs
    )
    assert before == after < digits


def test_slides_share_a_type_size(make):
    contents = (
        "### A\n\n- a\n- b\n\n### B\n\n- c",
        "- **A**: a\n- **B**: b",
        "- May: a\n- June: b\n- July: c",
    )
    made = make("".join(f"## Plan\n\n{each}\n\n" for each in contents), "pptx")
    found = [(name, at) for at, name in enumerate(("Card", "Row", "Milestone"))]
    bodies = (shapes(made, f"{name} text", at)[0].text_frame for name, at in found)
    assert {each.paragraphs[0].runs[0].font.size.pt for each in bodies} == {22}


@pytest.mark.parametrize(
    ("first", "second", "is_marked"),
    [
        ("Own", "Partner (recommended)", True),
        ("自設", "合作（推薦）", True),
        ("Own", "⭐ Partner", True),
        ("Own", "Partner (not recommended)", False),
        ("改修", "更新（非推奨）", False),
        ("❌ Cons", "✅ Pros", False),
    ],
)
def test_the_recommended_card_or_column_stands_out(make, first, second, is_marked):
    table = f"| | {first} | {second} |\n|-|-|-|\n| a | b | c |\n| d | e | f |"
    made = make(f"## A\n\n### {first}\n\n- a\n- b\n\n### {second}\n\n- c\n\n## B\n\n{table}", "pptx")
    cells = list(shapes(made, "Table", 1)[0].table.rows[1].cells)
    assert len({each.fill.fore_color.theme_color for each in shapes(made, "Card heading")}) == 1 + is_marked
    assert (cells[1].fill.type != cells[2].fill.type) == is_marked


def test_a_closing_recommendation_is_no_smaller_than_the_points(make):
    made = make("## Decide\n\n1. Budget\n2. Japan\n\n> We recommend both.", "pptx")
    point, band = (
        shapes(made, each)[0].text_frame.paragraphs[0].runs[0].font for each in ("Row text", "Callout")
    )
    assert band.bold
    assert band.size >= point.size


def test_subtotals_are_found_by_their_sums_and_brackets_hang(make):
    rows = "Sales|191|225\nCosts|(105)|(124)\nGross|86|101\nRent|(68)|(72)\nTax|(1)|(2)\nStaff|40|44"
    table = shapes(make(f"## Profit\n\nItem|2025|2026\n-|-:|-:\n{rows}", "pptx"), "Table")[0].table
    bold = [bool(table.cell(at, 0).text_frame.paragraphs[0].runs[0].font.bold) for at in range(1, 7)]
    assert bold == [False, False, True, False, False, False]
    assert table.cell(2, 1).margin_right < table.cell(1, 1).margin_right


@pytest.mark.parametrize(
    "content",
    ["| Sales | Cash |\n|-|-|\n| $9M | $2M |\n| +18% | −3% |", "- Sales: $9M (+18%)\n- Cash: $2M (−3%)"],
)
def test_a_tile_has_its_change_under_the_figure(make, content):
    tiles = shapes(make(f"## Year\n\n{content}", "pptx"), "Key figure")
    assert [each.text for each in tiles] == ["Sales\n$9M\n+18%", "Cash\n$2M\n−3%"]


def test_tiles_are_read_before_what_stands_under_them(make, photo):
    made = make(
        "## Year\n\n- **18%** growth\n- **800** users\n\n![One](photo.png)\n\n![Two](photo.png)", "pptx"
    )
    assert texts(made.path)[:6] == ["18%", "growth", "800", "users", "One", "Two"]


@pytest.fixture
def scene(tmp_path):
    """Grainy, with a subject in its lower half."""
    image = Image.effect_noise((1600, 900), 12).convert("RGB")
    for left in range(0, 1600, 200):
        ImageDraw.Draw(image).ellipse((left, 450, left + 120, 900), "black")
    image.save(tmp_path / "scene.png")


def test_a_title_leaves_the_subject_of_its_picture_clear(make, scene):
    (title,) = shapes(make("## Site\n\n![Open all night](scene.png)", "pptx"), "Title")
    assert title.top + title.height < 200 * POINT


def test_a_picture_under_the_title_goes_on_the_cover(make, scene, office):
    made = make("# Plan\n\nFor the board\n\n![The yard](scene.png)\n\n## Next\n\n- a\n- b", "pptx")
    assert (len(pptx.Presentation(made.path).slides), len(shapes(made, "Picture"))) == (2, 1)
    assert check(made.path, office) == []


@pytest.mark.parametrize(
    ("alt", "is_shown"), [("New studio", False), ("Photo of a desk", False), ("24 seats", True)]
)
def test_alt_text_that_only_describes_is_no_caption(make, scene, alt, is_shown):
    made = make(f"## Our new studio\n\n![{alt}](scene.png)", "pptx")
    assert (alt in texts(made.path)) == is_shown


def test_pictures_that_head_a_table_are_shown(make, photo):
    made = make("## Team\n\n| ![](photo.png) | ![](photo.png) |\n|:-:|:-:|\n| Ana | Thomas Becker |", "pptx")
    assert len(shapes(made, "Picture")) == 2
    assert len({each.width for each in shapes(made, "Table")[0].table.columns}) == 1


@pytest.mark.parametrize(
    ("source", "titles"),
    [
        ("# Loop\n### Full trucks\nSeed round\n\n## Why\n\n- a", ["Loop", "Why"]),
        ("# Loop\n\n## Market\n\n# $940B\nUS trucking", ["Loop", "Market"]),
        ("## Path\n\n---\n\n### Results\n\n- a", ["Path", "Results"]),
        ("## Costs\n\n- a\n\n---\n\n> Well said.", ["Costs", None]),
    ],
)
def test_slides_part_where_the_writer_meant(make, source, titles):
    slides = pptx.Presentation(make(source, "pptx").path).slides
    assert [each.shapes.title and each.shapes.title.text for each in slides] == titles


def test_the_rule_over_a_total_stays_with_it_when_a_row_is_added(make, tmp_path):
    made = make("## Sales\n\nRegion|Sales\n-|-:\nEast|1\nWest|2\nTotal|3", "pptx")
    edit(made.path, tmp_path / "out.pptx", {"op": "insert", "after": "row:West", "markdown": "| North | 0 |"})
    table = next(
        each for each in pptx.Presentation(tmp_path / "out.pptx").slides[0].shapes if each.has_table
    ).table
    east, west, north = (table.cell(at, 0)._tc.xpath(".//a:lnB/@w") for at in (1, 2, 3))
    assert east == west != north


def test_an_address_is_not_parted(make):
    cards = "".join(f"### {each}\n\nWrite to: info@mirai-tech.example.co.jp\n\n" for each in "AB")
    made = make(f"## Contact {{layout=cards}}\n\n{cards}", "pptx")
    assert shapes(made, "Card text")[0].text.endswith("\vinfo@mirai-tech.example.co.jp")
