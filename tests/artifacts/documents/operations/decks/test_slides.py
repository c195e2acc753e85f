"""Adding, deleting, moving and copying slides."""

import re
from pathlib import Path

import pptx
from pptx.util import Inches

from artifacts.documents.commands.draft_faults import slide_faults
from artifacts.documents.formats.ooxml.markup import element
from tests.deck_specimens import drawn_by_hand
from tests.editing import edit
from tests.specimens import changed_parts, deck, parts, patch, shared, zipped


def insert(markdown, **place):
    return {"op": "insert", "markdown": markdown, **place}


def sections(result):
    titles = {str(slide.slide_id): slide.shapes.title.text for slide in result.deck.slides}
    found = result.deck.part._element.iter("{*}section")
    return {each.get("name"): [titles[member.get("id")] for member in each[0]] for each in found}


def test_new_slides_keep_their_order_and_join_their_neighbours_section(revise):
    result = revise(
        insert("## A\n\na", after="slide2"),
        insert("## B\n\nb", after="section:Highlights"),
        insert("## C\n\nc", before="slide3"),
        insert("## D\n\nd", before="start"),
        insert("## E\n\ne", before="start"),
        {"op": "move", "at": "slide4", "after": "end"},
        {"op": "delete", "at": "slide3"},
    )
    assert sections(result) == {
        "Opening": ["D", "E", "Annual review", "Highlights", "A", "B"],
        "Figures": ["C"],
        "Closing": ["Our shop", "Next steps", "Sales"],
    }
    assert result.titles == [title for titles in sections(result).values() for title in titles]
    assert "The deck now has 10 slides; new: slides 1, 2, 5, 6, 7." in result.done


def test_a_new_slide_has_the_footer_and_number_of_its_neighbours_and_no_other(revise, tmp_path):
    result = revise(insert("## A\n\n- a\n\nNotes: Say a", after="slide2"))
    assert [shape.text for shape in result[3].placeholders] == ["A", "a", "Internal", "3"]
    assert result.lines("slide3.notes") == ["Say a"]
    bare = revise(insert("## A\n\n- a", after="end"), source=deck(tmp_path / "a.pptx", ("One", "x")))
    assert [shape.text for shape in bare[2].shapes] == ["A", "a"]


def test_a_new_slide_takes_the_layout_and_formatting_that_its_like_have(revise, tmp_path):
    made = pptx.Presentation()
    made.slide_layouts[1]._element.attrib.pop("type")
    house = made.slide_layouts[9]
    house.placeholders[1]._element.txBody.bodyPr.set("vert", "horz")
    for title in "AB":
        slide = made.slides.add_slide(house)
        slide.shapes.title.text, slide.placeholders[1].text = title, "text"
        slide.shapes.title.text_frame.paragraphs[0].runs[0].font.name = "Impact"
    made.save(tmp_path / "a.pptx")
    new = revise(insert("## C\n\n- c", after="end"), source=tmp_path / "a.pptx")[3]
    assert new.slide_layout.name == house.name
    assert new.shapes.title.text_frame.paragraphs[0].runs[0].font.name == "Impact"


def test_among_slides_drawn_by_hand_a_new_one_is_drawn_alike(revise, tmp_path):
    source = drawn_by_hand(tmp_path / "a.pptx")
    result = revise(
        insert("## Price\n\nLow\n\n## List\n\n| a |\n|---|\n| b |", after="slide1"), source=source
    )

    def looks(slide):
        fonts = [shape.text_frame.paragraphs[0].runs[0].font for shape in list(slide.shapes)[2:]]
        places = [(shape.shape_type, shape.left, shape.top, shape.width) for shape in slide.shapes]
        return (
            slide.background.fill.fore_color.rgb,
            places,
            [(one.name, one.size, one.color.rgb) for one in fonts],
        )

    assert looks(result[2]) == looks(result[1])
    assert result[3]._element.xpath("//a:tr[2]//a:rPr/a:solidFill/*/@val") == ["bg1"]


def test_text_is_readable_on_a_dark_design(revise):
    result = revise(
        insert("## A\n\n### Head\n\ntext\n\n## B\n\n| a |\n|---|\n| b |", after="end"),
        source=shared("cases/office/corp.pptx"),
    )
    assert {
        colour for number in (2, 3) for colour in result[number]._element.xpath("//a:rPr/a:solidFill/*/@val")
    } == {"tx1", "accent1"}
    assert result[2]._element.xpath("//a:rPr/a:solidFill/*[@val='accent1']/a:lumOff")


def test_an_empty_deck_gets_a_cover_and_slides(revise, tmp_path):
    result = revise(
        insert("# Plan\n\n2027\n\n## Aims\n\n- Grow\n\n# Part two", after="end"),
        source=deck(tmp_path / "a.pptx"),
    )
    assert [slide.slide_layout.name for slide in result.deck.slides] == [
        "Title Slide",
        "Title and Content",
        "Section Header",
    ]
    assert result[1].placeholders[1].text == "2027"


def test_a_deleted_slide_leaves_nothing_of_itself(revise, full):
    first = revise({"op": "comment", "at": "slide4", "comment": "Secret remark"}, out="first.pptx")
    made = pptx.Presentation(first.path)
    made.slides[0].shapes._spTree.append(element(ZOOM.format(made.slides[3].slide_id)))
    made.save(first.path)
    result = revise({"op": "delete", "at": "section:Sales"}, source=first.path)
    contents = parts(result.path)
    assert not [
        name
        for name, data in contents.items()
        if re.search(rb"Secret|Sales|slide4\.xml|DuDuClaw|sldZm", data)
    ]
    assert not [name for name in contents if re.search("chart|embeddings|comment", name)]
    assert result.lines("slide5.shape1.p2") == ["- Back to sales"]
    assert (result.codes, result.deck.part._element.xpath("count(//p:custShow//p:sld)")) == (
        ["link_removed"] * 2,
        1,
    )


ZOOM = (
    '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
    '<mc:Choice xmlns:z="http://schemas.microsoft.com/office/powerpoint/2016/slidezoom" Requires="z">'
    '<z:sldZm><z:sldZmObj sldId="{}"/></z:sldZm></mc:Choice></mc:AlternateContent>'
)


def test_the_files_properties_and_thumbnail_forget_a_deleted_first_slide(revise):
    result = revise(
        {"op": "delete", "at": "slide1"}, source=shared("corpus/docling_powerpoint_comments.pptx")
    )
    contents = parts(result.path)
    assert re.findall(rb"<Slides>(\d)|lpstr>(Test|Start|Features)", contents["docProps/app.xml"]) == [
        (b"2", b""),
        (b"", b"Start"),
        (b"", b"Features"),
    ]
    assert "docProps/thumbnail.jpeg" not in contents
    assert b"John" not in contents["ppt/commentAuthors.xml"]


def test_moving_slides_rewrites_none_of_them(revise, full):
    result = revise(
        {"op": "move", "at": "slide6", "after": "slide1"}, {"op": "move", "at": "slide5", "after": "slide6"}
    )
    assert result.titles[:4] == ["Annual review", "Next steps", "Our shop", "Highlights"]
    assert changed_parts(full, result.path) <= {"ppt/presentation.xml", "docProps/app.xml"}


def test_a_copy_is_of_the_slide_as_read_and_is_edited_apart_from_it(revise):
    change = {"op": "chart", "at": "slide4.chart1", "series": {"Units": [8, 9]}}
    first = revise(
        change,
        {"op": "copy", "at": "slide4", "after": "slide4"},
        {"op": "copy", "at": "slide5", "after": "end"},
        out="first.pptx",
    )
    assert [first.rows(f"slide{n}.chart1.data")[1][1] for n in (4, 5)] == ["8", "3"]
    assert len([name for name in parts(first.path) if re.search("media/|embeddings/", name)]) == 3
    result = revise({"op": "set", "at": "slide5.notes", "markdown": "Other"}, source=first.path)
    assert [result.lines(f"slide{n}.notes") for n in (4, 5)] == [["Secret margin"], ["Other"]]


def test_slides_of_another_deck_take_this_decks_layouts_and_size(revise, full, tmp_path):
    wide = pptx.Presentation(deck(tmp_path / "wide.pptx", ("One", "x")))
    wide.slide_width = Inches(20)
    wide.save(tmp_path / "wide.pptx")
    copies = [{"op": "copy", "at": f"slide{n}", "from": str(full), "after": "end"} for n in (6, 4, 5)]
    result = revise(*copies, source=tmp_path / "wide.pptx")
    assert (result.titles[1:], len(result.deck.slide_masters)) == (["Next steps", "Sales", "Our shop"], 1)
    assert result.lines("slide3.notes") == ["Secret margin"]
    assert [link.target_part for link in result[2].part.rels.values() if link.reltype.endswith("/slide")] == [
        result[3].part
    ]
    assert result[4].shapes[1].left == Inches(5.5)
    assert "Internal" not in {block.text for block in result.blocks if hasattr(block, "text")}


def test_a_slide_that_no_layout_fits_brings_its_own(revise, full, tmp_path):
    made = pptx.Presentation()
    for layout in list(made.slide_layouts)[1:]:
        made.slide_layouts.remove(layout)
    made.save(tmp_path / "few.pptx")
    other = pptx.Presentation()
    for shape in other.slides.add_slide(other.slide_layouts[4]).placeholders:
        shape.text = "Words"
    other.save("other.pptx")
    copy = {"op": "copy", "at": "slide1", "from": "other.pptx", "after": "end"}
    result = revise(copy, copy, source=tmp_path / "few.pptx")
    assert [[each.name for each in master.slide_layouts] for master in result.deck.slide_masters] == [
        ["Title Slide"],
        ["Comparison"],
    ]


def test_a_slide_changes_its_layout(revise):
    result = revise({"op": "format", "at": "slide2", "style": "two content", "fill": "#FFFFEE"})
    assert (result[2].slide_layout.name, str(result[2].background.fill.fore_color.rgb)) == (
        "Two Content",
        "FFFFEE",
    )
    assert result[2].placeholders[1].width == result[2].slide_layout.placeholders[1].width


def test_macros_are_kept(full):
    macros = Path("a.pptm")
    zipped(macros, parts(full) | {"ppt/vbaProject.bin": b"macros"})
    main = "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"
    patch(
        macros,
        "[Content_Types].xml",
        main,
        "application/vnd.ms-powerpoint.presentation.macroEnabled.main+xml",
    )
    link = '<Relationship Id="vba" Target="vbaProject.bin" Type="http://schemas.microsoft.com/office/2006/relationships/vbaProject"/>'
    patch(macros, "ppt/_rels/presentation.xml.rels", "</Relationships>", f"{link}</Relationships>")
    edit(macros, "b.pptm", {"op": "delete", "at": "slide4"}, insert("## A\n\na", after="end"))
    assert parts("b.pptm")["ppt/vbaProject.bin"] == b"macros"
    assert b"macroEnabled" in parts("b.pptm")["[Content_Types].xml"]


def test_a_stretch_of_slides_is_moved_or_deleted(revise):
    result = revise(
        {"op": "move", "at": "slide5-slide6", "after": "slide1"}, {"op": "delete", "at": "slide2-3"}
    )
    assert result.titles == ["Annual review", "Our shop", "Next steps", "Sales"]


def test_a_copy_is_not_blamed_for_the_overflow_of_its_original(revise, tmp_path):
    source = deck(tmp_path / "a.pptx", ("Full", *["A line"] * 40))
    result = revise({"op": "copy", "at": "slide1", "after": "end"}, source=source)
    assert [finding.severity for finding in slide_faults(result.path, source)] == ["warning"]


def test_a_text_placeholder_that_serves_as_the_title_takes_a_foreign_slides_title(revise, full):
    copy = {"op": "copy", "at": "slide2", "from": str(full), "after": "end"}
    result = revise(copy, source=shared("corpus/poi_bug68703.pptx"))
    assert result[2].slide_layout == result[1].slide_layout
    assert min(result[2].placeholders, key=lambda shape: shape.top).text == "Highlights"


def test_a_name_that_is_replaced_everywhere_does_not_come_back_in_a_new_footer(revise):
    result = revise(
        {"op": "replace", "old": "Internal", "new": "Public"}, insert("## A\n\na", after="slide2")
    )
    assert [shape.text for shape in result[3].placeholders] == ["A", "a", "Public", "3"]
