"""Titles, paragraphs, shapes and notes."""

import pptx
import pytest
from pptx.util import Inches

from artifacts.documents.commands.draft_faults import slide_faults
from tests.deck_specimens import drawn_by_hand
from tests.specimens import changed_parts, deck

BULLETS = ["- Revenue grew strongly this year", "  - North led", "- Costs fell", "- 營收成長"]


def set_(at, markdown):
    return {"op": "set", "at": at, "markdown": markdown}


def runs(shape, index):
    return [(run.text, bool(run.font.bold)) for run in shape.text_frame.paragraphs[index].runs]


def animated(slide):
    return slide._element.xpath("//p:pRg/@st")


def test_words_that_stay_keep_their_formatting_and_markdown_adds_its_own(revise, full):
    result = revise(
        set_("text:Revenue grew", "Profit grew strongly in **2026**, [says the bank](https://example.com)")
    )
    body = result[2].placeholders[1]
    assert [text for text, is_bold in runs(body, 0) if is_bold] == ["strongly", "2026"]
    assert body.text_frame.paragraphs[0].runs[-1].hyperlink.address == "https://example.com"
    assert result.lines("slide2.shape1")[0] == "- Profit grew strongly in 2026, says the bank"
    assert changed_parts(full, result.path) == {"ppt/slides/slide2.xml", "ppt/slides/_rels/slide2.xml.rels"}


def test_wholly_new_words_get_no_link_of_the_old(revise):
    result = revise(set_("slide6.shape1.p1", "Sign by Friday noon"))
    assert runs(result[6].placeholders[1], 0) == [("Sign by Friday noon", False)]
    assert not [link for link in result[6].part.rels.values() if link.is_external]


def test_a_shape_takes_nested_lists_and_its_animation_follows(revise):
    wanted = ["- New first", "- Revenue grew strongly this year", "- Costs fell", "  - Rent", "  - Wages"]
    result = revise(set_("slide2.shape1", "\n".join(wanted)))
    assert result.lines("slide2.shape1") == wanted
    assert ("strongly", True) in runs(result[2].placeholders[1], 1)
    assert animated(result[2]) == ["0", "1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("at", "markdown", "shown"),
    [
        ("slide2.title", "### 1. Results", "1. Results"),
        ("slide2.title", "1. Results", "1. Results"),
        ("slide2.shape1.p2", "- South led", "  - South led"),
        ("slide2.shape1.p3", "    - Costs fell", "  - Costs fell"),
        ("slide2.shape1.p3", "Costs rose", "- Costs rose"),
        ("slide5.shape1", "- Open late", "- Open late"),
    ],
)
def test_a_line_is_read_as_extract_shows_it(revise, at, markdown, shown):
    assert revise(set_(at, markdown)).lines(at) == [shown]


def test_a_numbered_list_counts_on_through_inserted_items(revise):
    first = revise(set_("slide2.shape1", "Steps\n\n3. Call\n4. Pay"), out="first.pptx")
    assert first.lines("slide2.shape1") == ["Steps", "3. Call", "4. Pay"]
    result = revise(
        {"op": "insert", "after": "text:Call", "markdown": "1. Agree"},
        {"op": "insert", "after": "text:Call", "markdown": "Sign"},
        source=first.path,
    )
    assert result.lines("slide2.shape1") == ["Steps", "3. Call", "4. Agree", "5. Sign", "6. Pay"]


def test_an_item_goes_after_the_sub_items_of_its_neighbour_and_addresses_do_not_shift(revise):
    result = revise(
        {"op": "insert", "after": "slide2.shape1.p1", "markdown": "- A"},
        {"op": "insert", "after": "slide2.shape1.p1", "markdown": "B"},
        {"op": "delete", "at": "slide2.shape1.p3"},
        {"op": "insert", "before": "slide2.shape1.p3", "markdown": "C"},
        {"op": "move", "at": "slide2.shape1.p4", "before": "slide2.shape1.p1"},
    )
    assert result.lines("slide2.shape1") == [BULLETS[3], *BULLETS[:2], "- A", "- B", "- C"]
    assert animated(result[2]) == list("012345")


def test_a_paragraph_moves_to_another_slide_with_its_link(revise):
    result = revise({"op": "move", "at": "text:the terms", "after": "text:Costs fell"})
    assert result.lines("slide2.shape1")[3] == "- Read the terms first"
    assert result.lines("slide2.shape1.link1") == ["https://example.com/terms"]
    assert result.lines("slide6.shape1") == ["- Back to sales"]


def test_a_placeholder_that_loses_its_last_paragraph_goes(revise):
    result = revise({"op": "delete", "at": "text:Larkspur"})
    assert [shape.text for shape in result[1].shapes] == ["Annual review"]


def test_notes_are_set_added_to_and_deleted(revise):
    result = revise(
        set_("slide1.notes", "Welcome.\n\n- Be **brief**"),
        {"op": "insert", "after": "text:Thank the team", "markdown": "Smile."},
        {"op": "delete", "at": "slide4.notes"},
    )
    assert result[1].notes_slide.notes_text_frame.text == "Welcome.\n- Be brief"
    assert result[2].notes_slide.notes_text_frame.text == "Thank the team.\nSmile.\nPause here."
    assert not result[4].has_notes_slide


def test_a_title_is_added_where_there_is_room_for_one(revise, refusal, tmp_path):
    assert "slide1.shape2 stands where it would go" in refusal(
        set_("slide1.title", "A"), source=drawn_by_hand(tmp_path / "hand.pptx")
    )
    bare = revise({"op": "delete", "at": "slide3.title"}, out="bare.pptx")
    assert revise(set_("slide3.title", "Tariff"), source=bare.path).titles[2] == "Tariff"


def test_a_whole_slide_is_set_in_the_shapes_that_it_has(revise):
    result = revise(
        set_("section:Highlights", "## Results\n\n- Revenue grew strongly\n- Margins held\n\nNotes: Short."),
        set_("slide3", "| Region | Item | Price |\n|-|-|-|\n| South | Lamp | 50 |\n\n## Terms\n\n- Net 30"),
    )
    assert result.titles[1:4] == ["Results", "Prices", "Terms"]
    assert result.lines("slide2.shape1") == ["- Revenue grew strongly", "- Margins held"]
    assert ("strongly", True) in runs(result[2].placeholders[1], 0)
    assert (result.lines("slide2.shape2"), result.lines("slide2.notes")) == (["Internal"], ["Short."])
    assert result.rows("slide3.t1") == [["Region", "Item", "Price"], ["South", "Lamp", "50"]]


def test_a_slide_of_text_boxes_is_set_in_them(revise, tmp_path):
    result = revise(
        set_("slide2", "## Offer\n\nOne\n\nTwo\n\nThree"), source=drawn_by_hand(tmp_path / "hand.pptx")
    )
    assert [shape.text for shape in list(result[2].shapes)[2:]] == ["Offer", "One\nTwo\nThree"]


def test_some_words_are_formatted_also_after_they_were_changed(revise):
    result = revise(
        {"op": "replace", "old": "Costs", "new": "All our costs"},
        {"op": "format", "at": "slide2", "text": "fell", "bold": True, "color": "#C00000"},
        {"op": "format", "at": "slide2.shape1", "text": "our", "bold": True},
        {
            "op": "format",
            "at": "slide5.shape1",
            "fill": "black",
            "size": 11,
            "align": "right",
            "font": "Meiryo",
        },
    )
    body = result[2].placeholders[1]
    assert runs(body, 2) == [("All ", False), ("our", True), (" costs ", False), ("fell", True)]
    assert str(body.text_frame.paragraphs[2].runs[3].font.color.rgb) == "C00000"
    label = result[5].shapes[2]
    assert (str(label.fill.fore_color.rgb), label.text_frame.paragraphs[0].runs[0].font.size.pt) == (
        "000000",
        11,
    )
    assert label._element.xpath(".//a:pPr/@algn | .//a:ea/@typeface") == ["r", "Meiryo"]


def test_replacing_everywhere_leaves_what_earlier_operations_added(revise):
    result = revise(
        {"op": "insert", "after": "text:Costs fell", "markdown": "Costs fell again"},
        {"op": "copy", "at": "slide2", "after": "end"},
        {"op": "replace", "old": "Costs", "new": "Prices", "count": 1},
    )
    assert result.lines("slide2.shape1")[2:4] == ["- Prices fell", "- Costs fell again"]
    assert result.lines("slide7.shape1") == BULLETS


@pytest.mark.parametrize(
    "operation",
    [set_("text:Costs fell", "word " * 85), {"op": "replace", "old": "fell", "new": "word " * 85}],
)
def test_longer_text_shrinks_and_shorter_text_grows_again(revise, full, operation):
    longer = revise(operation, out="longer.pptx")
    (scale,) = longer[2]._element.xpath("//a:normAutofit/@fontScale")
    assert 55_000 <= int(scale) < 100_000
    assert "to fit" in longer.done
    assert list(slide_faults(longer.path, full)) == []
    assert (
        revise(set_("slide2.shape1.p3", "Short"), source=longer.path)[2]._element.xpath("//@fontScale") == []
    )


def test_text_that_cannot_be_made_to_fit_is_an_error(revise, full):
    result = revise(set_("text:Costs fell", "word " * 600))
    assert [finding.code for finding in slide_faults(result.path, full)] == ["text_overflow"]


def test_a_text_box_grows_where_nothing_is_in_its_way(revise, tmp_path):
    made = pptx.Presentation(deck(tmp_path / "a.pptx", ("Title", "Text")))
    made.slides[0].shapes._spTree.remove(made.slides[0].placeholders[1]._element)
    frame = made.slides[0].shapes.add_textbox(Inches(1), Inches(2), Inches(3), Inches(0.4)).text_frame
    frame.text, frame.word_wrap = "Short", True
    made.save(tmp_path / "a.pptx")
    result = revise(set_("slide1.shape1", "word " * 30), source=tmp_path / "a.pptx")
    assert result[1].shapes[1].height > Inches(1.5)
    assert result[1]._element.xpath("//@fontScale") == []


@pytest.mark.parametrize(
    ("operations", "words"),
    [
        ([set_("slide2.title", "A"), {"op": "delete", "at": "slide2"}], "operation 1 changes"),
        ([{"op": "delete", "at": "slide2"}, set_("slide2.notes", "A")], "operation 1 deletes slide2"),
        ([set_("slide2.shape1", "- A"), set_("slide2.shape1", "- B")], "already changes"),
        ([{"op": "delete", "at": "slide3.t1.c3"}, set_("slide3.t1.r2.c3", "1")], "operation 1 deletes"),
        ([{"op": "move", "at": "slide2", "after": "end"}] * 2, "operation 1 moves slide2"),
        ([set_("slide9.title", "A")], "has slide1 to slide6"),
        ([set_("slide2.shape1.p9", "A")], "slide2.shape1.p1 to slide2.shape1.p4"),
        ([set_("slide2.shape1", "| a |\n|---|\n| 1 |")], "`insert` a table"),
        ([set_("slide4.chart1.data.r2", "| a | 1 |")], "`chart`"),
        ([{"op": "delete", "at": "slide3.t1.r2.c2"}], "is a cell, which takes set"),
        ([{"op": "delete", "at": "slide1.notes"}], "There is no slide1.notes"),
        ([{"op": "insert", "after": "text:Costs", "markdown": "## New"}], "goes beside slide2"),
        ([{"op": "move", "at": "text:Costs", "after": "end"}], "for its slide, name slide2"),
        ([{"op": "format", "at": "slide2", "style": "Nice"}], '"Title Only"'),
        ([{"op": "format", "at": "slide2.title", "text": "none", "bold": True}], 'it says "Highlights"'),
        ([{"op": "picture", "at": "slide2.title", "file": "new.png"}], "slide2.picture1"),
    ],
)
def test_what_cannot_be_done_is_refused_with_what_to_do(refusal, operations, words):
    assert words in refusal(*operations)


def test_formatting_a_shape_reaches_the_paragraphs_that_it_is_given(revise):
    result = revise(
        {"op": "format", "at": "slide6.shape1", "size": 20}, set_("slide6.shape1", "- a\n- b\n- c")
    )
    assert result[6].placeholders[1]._element.xpath(".//a:rPr/@sz") == ["2000"] * 3


def test_words_are_found_and_found_twice_wherever_they_are_stored(revise, refusal, full):
    assert "slide4.notes" in revise(set_("text:secret MARGIN", "Open")).done
    assert "slide5.picture1" in revise(set_("text:image.png", "A shop")).done
    assert "slide4.title.p1" in refusal(set_("text:ales", "A"), out="none.pptx")


def test_typed_numbers_are_counted_anew(revise, tmp_path):
    source = deck(tmp_path / "a.pptx", ("Title", "1. Call", "2. Pay", "3. Wait"))
    result = revise({"op": "insert", "after": "text:Call", "markdown": "2. Agree"}, source=source)
    assert result[1].placeholders[1].text == "1. Call\n2. Agree\n3. Pay\n4. Wait"
