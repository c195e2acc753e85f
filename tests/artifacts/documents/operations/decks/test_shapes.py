"""Pictures, charts, whole shapes and comments."""

from itertools import combinations

import pptx
import pytest
from pptx.util import Inches

from artifacts.documents.commands.draft_faults import slide_faults
from tests.specimens import parts, shared

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"


def overlapping(slide):
    boxes = [(each.left, each.top, each.left + each.width, each.top + each.height) for each in slide.shapes]
    pairs = combinations(boxes, 2)
    return [
        (a, b) for a, b in pairs if min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])
    ]


def media(result):
    return [name for name in parts(result.path) if "/media/" in name]


def comments(result):
    found = (each for each in result.blocks if ".comment" in each.at)
    return [(each.at, each.text, each.reply_to, each.resolved) for each in found]


def test_a_deleted_shape_leaves_no_animation_connection_or_picture(revise):
    result = revise(*({"op": "delete", "at": f"slide5.{name}"} for name in ("shape1", "picture1", "shape2")))
    assert result[5]._element.xpath("//p:timing | //a:stCxn | //a:endCxn | //p:grpSp") == []
    assert media(result) == []


def test_a_picture_is_swapped_in_its_frame_undistorted(revise):
    result = revise({"op": "picture", "at": "slide5.picture1", "file": "new.png", "description": "A tower"})
    new = result[5].shapes[1]
    assert (new.left, new.top, new.width, new.height) == (Inches(1.5), Inches(2), Inches(1), Inches(2))
    assert (new.image.size, len(media(result)), result.lines("slide5.picture1")) == (
        (100, 200),
        1,
        ["A tower"],
    )


def test_a_picture_fills_the_placeholder_that_waits_for_one(revise, tmp_path):
    made = pptx.Presentation()
    slot = made.slides.add_slide(made.slide_layouts[8]).placeholders[1]
    made.save(tmp_path / "a.pptx")
    new = revise({"op": "picture", "at": "slide1", "file": "new.png"}, source=tmp_path / "a.pptx")[
        1
    ].placeholders[1]
    assert (new.image.size, new.height, new.width) == ((100, 200), slot.height, slot.height / 2)


@pytest.mark.parametrize(
    ("at", "markdown"),
    [
        ("slide2.shape1", "![](new.png)"),
        ("slide2.title", TABLE),
        ("slide4.chart1", "- Up"),
        ("slide3.t1", "Net prices"),
    ],
)
def test_a_new_shape_goes_where_nothing_is(revise, full, at, markdown):
    result, number = revise({"op": "insert", "after": at, "markdown": markdown}), int(at[5])
    assert len(result[number].shapes) == len(pptx.Presentation(full).slides[number - 1].shapes) + 1
    assert overlapping(result[number]) == list(slide_faults(result.path, full)) == []


def test_a_full_slide_takes_no_more(refusal):
    picture = {"op": "insert", "after": "slide4.chart1", "markdown": "![](new.png)"}
    assert "no room for it" in refusal(*[picture] * 4)


def test_shapes_move_and_are_copied_to_other_slides(revise):
    result = revise(
        {"op": "move", "at": "slide4.chart1", "after": "slide2.shape1"},
        {"op": "copy", "at": "slide5.picture1", "after": "slide4"},
        {"op": "move", "at": "slide5.shape1", "after": "slide3.t1"},
    )
    assert result.rows("slide2.chart1.data")[1] == ["Spring", "3"]
    assert [shape.shape_type.name for shape in result[4].shapes if not shape.is_placeholder] == ["PICTURE"]
    assert [overlapping(result[number]) for number in (2, 3, 4)] == [[]] * 3
    assert (len(media(result)), result.codes) == (1, ["not_kept"])


def test_a_chart_gets_new_data_and_a_title_that_can_be_set(revise):
    first = revise(
        {"op": "chart", "at": "slide4", "categories": ["Q1"], "series": {"Units": [7]}, "title": "Old"},
        out="a.pptx",
    )
    result = revise({"op": "set", "at": "slide4.chart1", "markdown": "New"}, source=first.path)
    assert (result.rows("slide4.chart1.data"), result[4].shapes[1].chart.chart_title.text_frame.text) == (
        [["", "Units"], ["Q1", "7"]],
        "New",
    )


def test_comments_are_answered_resolved_and_deleted(revise):
    first = revise(
        {"op": "comment", "at": "slide2.shape1", "text": "Costs fell", "comment": "By how much?"},
        {"op": "comment", "at": "slide2", "comment": "Good"},
        out="first.pptx",
    )
    second = revise(
        {"op": "comment", "reply_to": "slide2.comment1", "comment": "3%"},
        source=first.path,
        out="second.pptx",
    )
    question, answer = (
        ("slide2.comment1", "“Costs fell”: By how much?", ""),
        ("slide2.comment2", "3%", "slide2.comment1", False),
    )
    assert comments(second) == [(*question, False), answer, ("slide2.comment3", "Good", "", False)]
    third = revise(
        {"op": "comment", "at": "slide2.comment2", "resolve": True}, source=second.path, out="third.pptx"
    )
    assert (comments(third)[:2], third.codes) == ([(*question, True), answer], ["modern_comments"])
    assert "ppt/commentAuthors.xml" not in parts(third.path)
    gone = revise(*({"op": "delete", "at": f"slide2.comment{n}"} for n in (1, 3)), source=third.path)
    assert not [name for name, data in parts(gone.path).items() if b"omment" in data and "Layout" not in name]


def test_a_modern_comment_goes_with_its_shape(revise):
    first = revise({"op": "comment", "at": "slide1", "comment": "Done", "resolve": True}, out="first.pptx")
    second = revise(
        {"op": "comment", "at": "slide5.picture1", "comment": "Blurred"}, source=first.path, out="second.pptx"
    )
    assert len(comments(second)) == 2
    assert [
        each[1] for each in comments(revise({"op": "delete", "at": "slide5.picture1"}, source=second.path))
    ] == ["Done"]


def test_a_copied_slide_brings_its_threads_with_their_authors(revise):
    other = str(shared("corpus/docling_powerpoint_comments.pptx"))
    result = revise({"op": "copy", "at": "slide1", "before": "start"}, source=other)
    found = [(each.label, each.reply_to) for each in result.blocks if each.at.startswith("slide1.comment")]
    assert found == [("John Reviewer", ""), ("Jane Smith", "slide1.comment1")]
