"""No figure of a scan loses its sign or a digit without being named."""

import pytest

from artifacts.documents.formats.ocr.recognition import recognise
from artifacts.documents.formats.pdf.geometry import Box
from artifacts.documents.formats.pdf.glyphs import Gap, Glyph
from artifacts.documents.formats.pdf.page_reading import picture_reading
from artifacts.documents.formats.pdf.scans.figures import settle_figures
from tests.scans import Sheet, degraded


def ruled(rows):
    """Each row has a label, what stands at the left of the next cell, and what stands at its right."""
    sheet, bottom = Sheet(520, 44 * len(rows) + 40), 44 * len(rows) + 20
    for y, (label, sign, figure) in zip(range(51, bottom, 44), rows, strict=True):
        sheet.write(30, y, label, 24).write(250, y, sign or " ", 24).write(490, y, figure, 24, right=True)
    for y in range(20, bottom + 1, 44):
        sheet.draw.line((20, y, 500, y), "#888", 2)
    for x in (20, 240, 500):
        sheet.draw.line((x, 20, x, bottom), "#888", 2)
    return sheet


def read(sheet):
    reading = picture_reading(degraded(sheet.image, tilt=0.5), 1, 1)
    return reading, next(block.rows for block in reading.blocks if hasattr(block, "rows"))


def test_a_sign_at_the_left_of_a_cell_is_the_figures_and_a_dash_or_a_zero_is_plain():
    rows = [("営業利益", "▲", "1,830"), ("経常利益", "△", "95"), ("特別利益", "", "-"), ("配当金", "", "0")]
    reading, table = read(ruled(rows))
    assert [row[1] for row in table] == ["▲1,830", "△95", "-", "0"]
    assert not reading.doubtful_numbers


def test_ink_that_is_not_read_makes_the_figure_in_its_cell_doubtful():
    sheet = ruled([("営業利益", "", "98,300"), ("経常利益", "", "4,210"), ("特別利益", "", "3,900")])
    sheet.draw.ellipse((405, 28, 445, 56), "#223")
    sheet.draw.ellipse((262, 74, 300, 98), "#223")
    reading, _ = read(sheet)
    assert [one.text[-3:] for one in reading.doubtful_numbers] == ["300", "210"]


def test_a_dark_heading_is_no_unread_ink():
    sheet = Sheet(520, 230)
    sheet.draw.rectangle((20, 20, 500, 84), "#235")
    sheet.write(34, 61, "品項", 24, fill="white").write(486, 61, "金額", 24, fill="white", right=True)
    for y in (130, 190):
        sheet.write(34, y, "網站改版", 24).write(486, y, "120,000", 24, right=True)
    reading, table = read(sheet)
    assert table[0] == ["品項", "金額"]
    assert not reading.unread


def doubted(column, marks=(), rules=()):
    words = [
        [
            Glyph(letter, x, x + 5, -14 * row, 10, 0, Gap.NONE)
            for x, letter in zip(range(100 - 5 * len(text), 100, 5), text, strict=True)
        ]
        for row, text in enumerate(column)
    ]
    settle_figures(words, list(marks), list(rules))
    return [text for text, word in zip(column, words, strict=True) if any(one.is_doubtful for one in word)]


@pytest.mark.parametrize("odd", ["11C", "：00", "1,2O0", "12,34", "●77,405", ",300"])
def test_what_is_no_number_among_numbers_is_doubtful(odd):
    assert doubted(["1,200", "35", odd, "4,100.50"]) == [odd]


@pytest.mark.parametrize(
    "column",
    [
        ["12,34", "5,00", "7", "8"],
        ["11C", "12B", "13", "14"],
        ["Q1", "120", "95"],
        ["9:30", "10:00", "8", "7"],
    ],
)
def test_decimal_commas_codes_headings_and_times_are_not(column):
    assert doubted(column) == []


def test_a_mark_beyond_a_rule_is_not_the_figures():
    minus = Box(30, 3, 35, 4)
    assert doubted(["120", "95"], [minus]) == ["120"]
    assert doubted(["120", "95"], [minus], [Box(50, -20, 50, 20)]) == []


def test_tight_columns_of_digits_are_rows():
    sheet, figures = Sheet(330, 620), [f"{row % 3 + 2}.{row * 7 % 10}" for row in range(20)]
    for row, figure in enumerate(figures):
        for x, letter in zip((40, 58, 76, 190, 208, 226), figure * 2, strict=True):
            sheet.write(x, 45 + 28 * row, letter, 28)
    lines = recognise(sheet.image).lines
    assert not any(line.is_vertical for line in lines)
    assert sorted(line.text.replace(" ", "") for line in lines) == sorted(figures * 2)


def test_a_leading_mark_and_the_spaces_of_a_mixed_line_are_kept():
    texts = [
        "※は軽減税率対象の商品であることを示します",
        "本契約條款如下雙方同意以銀行轉帳支付租金。Payment is due.",
    ]
    sheet = Sheet(640, 110).write(20, 40, texts[0], 20).write(20, 85, texts[1], 20)
    assert [line.text for line in recognise(degraded(sheet.image, tilt=0)).lines] == texts


def test_a_rule_under_a_lone_character_is_no_stroke_of_it():
    sheet = Sheet(420, 90).write(20, 50, "氏名", 24).write(150, 50, "日", 24).write(260, 50, "本花子", 24)
    sheet.draw.line((0, 55, 420, 55), "black", 1)
    assert "日" in [line.text for line in recognise(sheet.image).lines]
