"""Deleting, moving and copying in a docx."""

import json
import re
from pathlib import Path

import docx
import pytest

from tests.editing import edit
from tests.reading import extract
from tests.specimens import parts, patch, png, run, shared, text_box, word, zipped
from tests.tracked_specimens import new, old
from tests.word_specimens import document, field, heading, item, p, scheme, style, table

BREAK = '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/></w:sectPr>'


def report():
    """Its second section has a bookmark, a link, a footnote, a picture, a chart and a comment."""
    Path("a.png").write_bytes(png().getvalue())
    marked = '<w:bookmarkStart w:id="7" w:name="terms"/>' + run("Terms") + '<w:bookmarkEnd w:id="7"/>'
    source = document(heading("One") + p("First") + heading("Two") + p(marked) + heading("Three") + p("Last"))
    chart = '```chart\n{"categories": ["x"], "series": [{"name": "s", "values": [1]}]}\n```'
    markdown = f"[Site](https://example.com/secret)[^a]\n\n![image](a.png)\n\n{chart}\n\n[^a]: Secret note"
    edit(
        source,
        "report.docx",
        {"op": "insert", "after": "p4", "markdown": markdown},
        {"op": "comment", "at": "p4", "comment": "Secret remark"},
    )
    return Path("report.docx")


def headings(lines):
    return [line[2:] for line in lines if line.startswith("# ")]


def test_a_deleted_section_leaves_nothing_of_what_only_it_used(revised):
    assert revised(report(), {"op": "delete", "at": "section:Two"}) == ["# One", "First", "# Three", "Last"]
    assert "with 1 comment and 1 footnote and 2 drawings" in revised.report.done[0]
    stored = parts("b.docx")
    assert not [name for name in stored if "media" in name or "chart" in name or "embeddings" in name]
    assert not any(b"ecret" in data for data in stored.values())


@pytest.mark.parametrize(
    ("at", "gone"), [("picture1", "> Picture: image"), ("chart1", "> Chart"), ("footnote1", "[^1]")]
)
def test_a_picture_a_chart_or_a_note_is_deleted_alone(at, gone, revised):
    text = "\n".join(revised(report(), {"op": "delete", "at": at}))
    assert [each for each in ("> Picture: image", "> Chart", "[^1]", "Site") if each not in text] == [gone]


def test_a_stretch_of_paragraphs_has_an_address(revised):
    source = document("".join(map(p, "abcde")))
    assert revised(source, {"op": "delete", "at": "p2-p4"}) == ["a", "e"]
    assert revised(source, {"op": "move", "at": "P1 - p2", "after": "end"}) == list("cdeab")


def test_deleting_a_section_keeps_the_page_layout_that_ends_with_it(revised):
    revised(
        document(p("Wide") + heading("Gone") + p("Also", BREAK) + heading("Tall")),
        {"op": "delete", "at": "section:Gone"},
    )
    assert [each.orientation.name for each in docx.Document("b.docx").sections] == ["LANDSCAPE", "PORTRAIT"]


def test_deleting_the_paragraph_in_which_a_field_begins_leaves_the_field_whole(revised):
    start, _, end = field(" INDEX ", "@").partition(run("@"))
    assert revised(
        document(p(start + run("a")) + p("b") + p(run("c") + end)), {"op": "delete", "at": "p1"}
    ) == ["b", "c"]
    assert docx.Document("b.docx").element.xpath("//w:fldChar/@w:fldCharType") == ["begin", "separate", "end"]


def test_a_moved_section_takes_everything_along_and_is_a_move_to_word(revised):
    lines = revised(source := report(), {"op": "move", "at": "section:Two", "after": "section:Three"})
    assert headings(lines) == ["One", "Three", "Two"]
    assert sorted(lines) == sorted(revised(source, {"op": "format", "at": "p1", "bold": True}))
    revised(source, {"op": "move", "at": "p4", "before": "p2"})
    tracked = docx.Document("tracked.docx").element
    assert tracked.xpath("//w:moveFrom//w:t/text()") == tracked.xpath("//w:moveTo//w:t/text()") == ["Terms"]
    assert len(set(tracked.xpath("//w:moveFromRangeStart/@w:name | //w:moveToRangeStart/@w:name"))) == 1
    assert tracked.xpath("//w:p[w:moveTo]/w:bookmarkStart/@w:name") == ["terms"]


def test_two_paragraphs_change_places_and_edits_go_with_them(revised):
    assert revised(
        document("".join(map(p, "abcd"))),
        {"op": "move", "at": "p1", "after": "p4"},
        {"op": "move", "at": "p4", "after": "p1"},
        {"op": "set", "at": "p1", "markdown": "A"},
        {"op": "insert", "after": "p4", "markdown": "e"},
    ) == list("debcA")


def test_others_revisions_survive_a_move_and_a_tracked_deletion(revised):
    source = document(p(run("Pay ") + old("30") + new("45")) + p("b") + p("c"))
    revised(source, {"op": "move", "at": "p1", "after": "p2"})
    for name in ("b.docx", "tracked.docx"):
        assert docx.Document(name).element.xpath("//w:*[@w:author = 'Mei']//w:r/*/text()") == ["30", "45"]


def test_a_copy_has_notes_and_charts_of_its_own_and_no_second_bookmark(revised):
    lines = revised(report(), {"op": "copy", "at": "section:Two", "before": "section:One"})
    assert headings(lines) == ["Two", "One", "Two", "Three"]
    assert [line for line in lines if "Secret" in line and "Footnote" in line] == [
        f"> Footnote ({n}): Secret note" for n in (1, 2)
    ]
    stored = parts("b.docx")
    assert [
        sum(kind in name and "rels" not in name for name in stored)
        for kind in ("charts/", "embeddings/", "media/")
    ] == [2, 2, 1]
    assert stored["word/document.xml"].count(b'w:name="terms"') == 1


def test_what_comes_from_another_file_takes_this_ones_styles_and_numbering(revised):
    other = document(
        heading("Theirs") + item(run("Their clause", '<w:rStyle w:val="Term"/>'), key=77),
        styles=style("Term", "<w:caps/>"),
        lists=scheme(("upperRoman", "%1)"), key=77),
        path="other.docx",
    )
    patch(other, "word/styles.xml", 'w:styleId="Heading1"', 'w:styleId="1"')
    patch(other, "word/document.xml", "Heading1", "1")
    source = document(item("Ours") + item("Last") + p("Text") + p("End"), lists=scheme(("decimal", "%1.")))
    copies = [
        {"op": "copy", "from": "other.docx", "at": at, "after": after}
        for at, after in (("p2", "p1"), ("section:Theirs", "p3"))
    ]
    assert revised(source, *copies) == [
        "1. Ours",
        "2. Their clause",
        "3. Last",
        "Text",
        "# Theirs",
        "I) Their clause",
        "End",
    ]
    made = docx.Document("b.docx")
    assert (made.paragraphs[4].style.style_id, made.styles["Term"].font.all_caps) == ("Heading1", True)


def test_pictures_charts_and_notes_come_along_from_another_file(revised):
    other = report()
    lines = revised(
        document(p("Ours")), {"op": "copy", "from": str(other), "at": "section:Two", "after": "p1"}
    )
    assert {"> Footnote (1): Secret note", "> Picture: image", "| x | 1 |"} <= set(lines)


def test_a_text_box_and_its_copy_for_old_programs_change_together(revised):
    source = word("a.docx", run("Text") + text_box("Boxed"))
    revised(source, {"op": "insert", "after": "textbox1.p1", "markdown": "More"})
    stored = parts("b.docx")["word/document.xml"]
    assert stored.count(b"More") == stored.count(b"Boxed") == 2
    assert revised(source, {"op": "delete", "at": "textbox1"}) == ["Text"]


def test_a_macro_document_keeps_its_macros(succeeds):
    stored = parts(shared("cases/office/contract_v1.docx"))
    types = stored["[Content_Types].xml"].replace(
        b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml",
        b"application/vnd.ms-word.document.macroEnabled.main+xml",
    )
    default = b'<Default Extension="bin" ContentType="application/vnd.ms-office.vbaProject"/><Default '
    kind = b"http://schemas.microsoft.com/office/2006/relationships/vbaProject"
    link = b'<Relationship Id="vba" Type="%s" Target="vbaProject.bin"/>' % kind
    listing = "word/_rels/document.xml.rels"
    macros = {
        "[Content_Types].xml": types.replace(b"<Default ", default, 1),
        listing: stored[listing].replace(b"</Relationships>", link + b"</Relationships>"),
        "word/vbaProject.bin": b"macros",
    }
    zipped("a.docm", stored | macros)
    Path("ops.json").write_text(
        json.dumps([{"op": "delete", "at": "p2"}, {"op": "insert", "after": "p3", "markdown": "New"}])
    )
    succeeds("edit", "a.docm", "--out", "b.docm", "--ops", "ops.json", "--track")
    assert {name: parts("b.docm")[name] for name in macros} == macros


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        (
            [{"op": "delete", "at": "section:Two"}, {"op": "delete", "at": "p4"}],
            "It deletes p4, but operation 1 deletes section:p3",
        ),
        (
            [{"op": "set", "at": "p4", "markdown": "x"}, {"op": "delete", "at": "section:Two"}],
            "operation 1 changes p4",
        ),
        (
            [{"op": "delete", "at": "p2"}, {"op": "replace", "at": "p2", "old": "First", "new": "x"}],
            "operation 1 deletes p2",
        ),
        ([{"op": "delete", "at": "p2"}, {"op": "move", "at": "p2", "after": "p4"}], "operation 1 deletes p2"),
        ([{"op": "move", "at": "section:Two", "after": "p4"}], "which is part of it"),
        (
            [
                {"op": "move", "at": "section:One", "before": "p4"},
                {"op": "move", "at": "section:Two", "before": "p2"},
            ],
            "moved into it",
        ),
        ([{"op": "move", "at": "footnote1", "after": "p1"}], "footnote1 is a note"),
        ([{"op": "copy", "at": "p5", "after": "footnote1"}], "can stand only in the body"),
        ([{"op": "copy", "from": "a.png", "at": "p1", "after": "p1"}], "`from` must be a docx too"),
        ([{"op": "copy", "from": "a.docx", "at": "p99", "after": "p1"}], "a.docx: There is no p99"),
        ([{"op": "delete", "at": "p4-p2"}], "write p2-p4"),
    ],
)
def test_operations_that_overlap_or_cannot_be_carried_out_are_named(operations, cause, refusal):
    assert cause in refusal(report(), *operations)


def test_a_replacement_everywhere_does_not_mind_what_is_deleted(revised):
    source = document(p("May a") + p("May b"))
    assert revised(source, {"op": "delete", "at": "p1"}, {"op": "replace", "old": "May", "new": "June"}) == [
        "June b"
    ]


def test_the_words_of_one_line_do_not_take_away_all_the_lines_of_its_paragraph(refusal, revised):
    source = document(p("<w:r><w:t>Fever</w:t><w:br/><w:t>Blisters</w:t><w:br/><w:t>Cough</w:t></w:r>"))
    for operation in ({"op": "delete"}, {"op": "set", "markdown": "Rash"}):
        assert "one of the 3 lines of the paragraph p1" in refusal(
            source, operation | {"at": "text:Blisters"}
        )
    assert revised(source, {"op": "replace", "old": "\nBlisters", "new": ""}) == ["Fever", "Cough"]


@pytest.mark.parametrize("where", [{"before": "p1"}, {"after": "p5"}])
def test_what_empty_paragraphs_set_apart_is_still_so_after_a_move(where, revised):
    revised(document("<w:p/>".join(map(p, "abcd"))), {"op": "move", "at": "p3", **where})
    assert [bool(each.text) for each in docx.Document("b.docx").paragraphs] == [True, False] * 3 + [True]


def test_a_stretch_can_be_read(succeeds):
    document("".join(map(p, "abcd")))
    assert succeeds("extract", "a.docx", "--at", "p2-p3").split() == ["b", "c"]


def test_a_move_with_words_changed_in_it_is_still_a_move_and_shows_them(revised):
    revised(
        document(p("Pay in May.") + p("b") + p("c")),
        {"op": "move", "at": "p1", "after": "p2"},
        {"op": "replace", "old": "May", "new": "June"},
    )
    tracked = docx.Document("tracked.docx").element
    assert [
        tracked.xpath(f"//w:{path}/text()") for path in ("moveFrom//w:t", "moveTo//w:delText", "ins//w:t")
    ] == [["Pay in May."], ["May"], ["June"]]


@pytest.mark.parametrize("verdict", ["accept", "reject"])
@pytest.mark.parametrize("at", ["p2", "p2-t1"])
def test_a_comment_outlives_a_tracked_move_however_that_is_settled(at, verdict):
    edit(
        document(p("a") + p("b") + table([p("c")]) + p("d") + p("e")),
        "c.docx",
        {"op": "comment", "at": "p2", "comment": "Why?"},
    )
    edit("c.docx", "d.docx", {"op": "move", "at": at, "after": "p3"}, track=True)
    edit("d.docx", "e.docx", {"op": verdict})
    assert re.findall("> Comment.*", extract(Path("e.docx")).markdown) == [
        '> Comment (DuDuClaw, on "b"): Why?'
    ]


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "set", "at": "textbox1", "markdown": "Boxed[^a]\n\n[^a]: Note"},
        {"op": "insert", "after": "textbox1.p1", "markdown": "More[^a]\n\n[^a]: Note"},
        {"op": "copy", "at": "p2", "after": "textbox1.p1"},
        {"op": "move", "at": "p2", "after": "textbox1.p1"},
    ],
)
def test_no_footnote_gets_into_a_text_box(operation, refusal):
    source = word("a.docx", run("Text") + text_box("Boxed"))
    edit(source, "c.docx", {"op": "insert", "after": "p1", "markdown": "Noted[^a]\n\n[^a]: Note"})
    assert "cannot stand in a text box, as textbox1 is" in refusal("c.docx", operation)
