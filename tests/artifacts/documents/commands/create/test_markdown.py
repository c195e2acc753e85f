import io
import json

import pytest
from PIL import Image

from artifacts.documents.content.blocks import (
    Align,
    Aside,
    Heading,
    ListItem,
    Note,
    Picture,
    Table,
    plain,
    shown_text,
)
from artifacts.documents.content.language import language_of
from artifacts.documents.content.markdown.front_matter import split_front_matter
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.spans import Span, cut, joined, spans_of
from artifacts.documents.errors import InputError


def read(text, findings=None, **files):
    return read_markdown(text, lambda name: files[name], [] if findings is None else findings)


@pytest.mark.parametrize(
    ("source", "bold", "whole"),
    [
        ("**結論：**本季", "結論：", "結論：本季"),
        ("詳見**「附件」**說明", "「附件」", "詳見「附件」說明"),
        ("成長**12%**です", "12%", "成長12%です"),
        ("**Note:**Text", "Note:", "Note:Text"),
        ("3*4*5 and a_b_c", "", "3*4*5 and a_b_c"),
        ("[備註]: 含稅", "", "[備註]: 含稅"),
        ("a <T> b & c", "", "a <T> b & c"),
        ("\\*\\*kept", "", "**kept"),
    ],
)
def test_emphasis_is_read_as_its_writer_meant_it(source, bold, whole):
    (paragraph,) = read(source)
    assert ("".join(span.text for span in spans_of(paragraph.text) if span.bold), paragraph.text) == (
        bold,
        whole,
    )


def test_near_misses_are_read_as_headings_and_lists():
    heading, *items = read("##標題\n\n• one\n・二\n\n1. a\n  - b\n2. c")
    assert isinstance(heading, Heading)
    assert [(item.text, item.depth, item.number) for item in items] == [
        ("one", 0, None),
        ("二", 0, None),
        ("a", 0, 1),
        ("b", 1, None),
        ("c", 0, 2),
    ]


def test_short_lines_stay_apart_and_wrapped_ones_are_joined():
    wrapped = "This line was wrapped by an editor, as long lines in Markdown often\nare."
    assert [plain(block) for block in read(f"12 Harbour Road\nEastfield\n\n{wrapped}")] == [
        "12 Harbour Road\nEastfield",
        wrapped.replace("\n", " "),
    ]


def test_a_task_has_a_box_in_place_of_its_bullet():
    blocks = read("- [x] Done\n- [ ] Open")
    assert [plain(block) for block in blocks] == ["☑ Done", "☐ Open"]
    assert not any(isinstance(block, ListItem) for block in blocks)


def test_figures_line_up_on_the_right_but_years_and_identifiers_do_not():
    table, sentence = read(
        "| Year | 編號 | Sum | Note |\n|-|-|-|-|\n| 2026 | 123 | $1,200 | a |\nThat is all."
    )
    assert isinstance(table, Table)
    assert table.aligns == (Align.LEFT, Align.LEFT, Align.RIGHT, Align.LEFT)
    assert plain(sentence) == "That is all."


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("** bold**", "leftover_markdown"),
        ("| a | b |\n| 1 | 2 |", "leftover_markdown"),
        ("[run](javascript:alert(1))", "link_dropped"),
        ("[open](file:///etc/hosts)", "link_dropped"),
        ("```mermaid\ngantt\n```", "diagram_not_drawn"),
    ],
)
def test_what_cannot_be_shown_as_meant_is_reported_with_its_line(source, code):
    findings = []
    blocks = read(f"Text\n\n{source}", findings)
    assert [(finding.code, finding.where) for finding in findings] == [(code, "line 3")]
    assert not any(span.link for span in spans_of(blocks[-1].text))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("| a |\n|-|\n| 1 | 2 |", "Line 3: the row has more cells"),
        ("<!-- open\n\nText", "never closed"),
        ("> " * 60 + "deep", "nested too deeply"),
        ("![x](https://example.com/a.png)", "local files only"),
        ('```chart\n{"type": "radar"}\n```', "the types are column"),
        ('```chart\n{"labels": []}\n```', "unknown key 'labels'"),
        ('```chart\n{"categories": ["a"], "series": {"s": [1, 2]}}\n```', "2 values for 1 categories"),
        ('```chart\n{"categories": ["a"], "series": {"s": ["many"]}}\n```', "'many' is not a number"),
    ],
)
def test_what_would_be_lost_is_refused(source, words):
    with pytest.raises(InputError, match=words):
        read(source)


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif, saved = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010F] = 6, "Somebody's camera"
    Image.new("RGB", (80, 40)).save(saved, "JPEG", exif=exif)
    (picture,) = read("![Site](photo)", photo=saved.getvalue())
    assert isinstance(picture, Picture)
    assert (picture.height, picture.caption.text) == (2 * picture.width, "Site")
    assert b"camera" not in picture.data


def test_front_matter_is_read_by_line_and_a_pair_of_rules_is_not_front_matter():
    findings = []
    settings, text = split_front_matter(
        "---\ntitle: Q3: results\nlang: no\ncolour: dark\n---\nText", findings
    )
    assert (settings["title"], settings["lang"], text) == ("Q3: results", "no", "\n" * 5 + "Text")
    assert "colour" in findings[0].message
    assert split_front_matter(ruled := "---\nWarning: wet floor\n---\n", []) == ({}, ruled)


@pytest.mark.parametrize(
    ("text", "asked", "tag", "font"),
    [
        ("第三季銷售報告", None, "zh-TW", "Microsoft JhengHei"),
        ("第三季度销售报告", None, "zh-CN", "Microsoft YaHei"),
        ("売上は増加しました", None, "ja-JP", "Yu Gothic"),
        ("営業報告書", None, "ja-JP", "Yu Gothic"),
        ("분기 보고서", None, "ko-KR", "Malgun Gothic"),
        ("報告", "ja", "ja-JP", "Yu Gothic"),
        ("Report", "zh_Hant", "zh-TW", "Microsoft JhengHei"),
        ("Our office in 臺北 did well again in the third quarter", None, "en-US", "Microsoft JhengHei"),
        ("Bericht", "de-de", "de-DE", ""),
    ],
)
def test_the_language_comes_from_the_option_or_the_text(text, asked, tag, font):
    language = language_of(text, asked)
    assert (language.tag, language.font) == (tag, font)


@pytest.mark.parametrize("line", ["・「新」料金", "● （一）總則", "•**重點**", "• $5"])
def test_a_typed_bullet_starts_an_item_whatever_follows_it(line):
    assert [type(block).__name__ for block in read(f"{line}\n\n・・・以上")] == ["ListItem", "Paragraph"]


@pytest.mark.parametrize(
    ("extension", "part"),
    [("docx", "word/charts/chart1.xml"), ("pptx", "ppt/charts/chart1.xml"), ("xlsx", "xl/charts/chart1.xml")],
)
@pytest.mark.parametrize(("value", "labelled"), [(840, True), (8_400_000_000, False)])
def test_columns_get_a_scale_where_their_values_would_overlap(make, extension, part, value, labelled):
    chart = {"categories": list("abcdef"), "series": {"Plan": [value] * 6, "Actual": [value] * 6}}
    made = make(f"## Budget\n\n```chart\n{json.dumps(chart)}\n```", extension)
    assert bool(made.find(part, "//c:dLbls/c:showVal[@val='1']")) is labelled
    assert bool(made.find(part, "//c:valAx/c:majorGridlines")) is not labelled


def test_formatted_text_is_a_string_whose_styles_survive_cutting_and_joining():
    (paragraph,) = read("Pay **in full** today")
    text = joined("» ", cut(paragraph.text, 2, 6))
    assert (text, isinstance(text, str)) == ("» y in", True)
    assert spans_of(text) == (Span("» "), Span("y "), Span("in", bold=True))


def test_a_comment_is_a_speakers_note_and_is_not_on_the_page():
    blocks = read("Text\n\n<!-- 慢慢說 -->")
    assert (blocks[1], shown_text(blocks)) == (Note(Aside.SPEAKER_NOTES, "慢慢說"), "Text")
