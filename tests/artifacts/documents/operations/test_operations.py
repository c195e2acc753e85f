import json
import re
from pathlib import Path

import docx
import pptx
import pytest

from artifacts.documents.errors import InputError
from tests.editing import edit
from tests.reading import extract
from tests.specimens import (
    changed_parts,
    deck,
    parts,
    pdf,
    pdf_text,
    png,
    run,
    shared,
    text_box,
    word,
    workbook,
)

pytestmark = pytest.mark.usefixtures("without_libreoffice")
SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'
CHECK_BOX = (
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>'
    "</w:ffData></w:fldChar></w:r><w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>"
    '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
)
DROP_DOWN = CHECK_BOX.replace(
    '<w:checkBox><w:sizeAuto/><w:default w:val="0"/></w:checkBox>',
    '<w:ddList><w:listEntry w:val="Cash"/><w:listEntry w:val="Card"/></w:ddList>',
)
WINGDINGS_BOX = '<w:r><w:sym w:font="Wingdings" w:char="F0A8"/></w:r>'
FRACTION = "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
WORD_ART = '<w:r><w:pict><v:shape><v:textpath string="DRAFT copy"/></v:shape></w:pict></w:r>'


def replace(old, new, **more):
    return {"op": "replace", "old": old, "new": new, **more}


def rewrite(at, markdown):
    return {"op": "set", "at": at, "markdown": markdown}


def edited(*operations, name="a.docx"):
    edit(name, "b" + Path(name).suffix, *operations)
    return extract(Path("b" + Path(name).suffix)).text


def xml():
    return parts("b.docx")["word/document.xml"].decode()


def test_operations_come_from_a_file_and_each_says_what_it_changed(succeeds):
    word("a.docx", "Pay in 30 days.", "Cancel in 30 days, {{name}}.")
    operations = [replace("30", 45, at="text:Pay", count=1), {"op": "Fill", "values": {"name": "Mei"}}]
    Path("ops.json").write_text(json.dumps(operations))

    out = succeeds("edit", "a.docx", "--out", "b.docx", "--ops", "ops.json")

    assert out.splitlines()[:-1] == [
        'Replaced "30" with "45" in 1 place.',
        '  p1: "Pay in 30 days." → "Pay in 45 days."',
        "Filled placeholders in 1 place.",
        '  p2: "Cancel in 30 days, {{name}}." → "Cancel in 30 days, Mei."',
    ]
    assert extract(Path("b.docx")).text == "Pay in 45 days.\nCancel in 30 days, Mei."


def test_only_what_no_operation_filled_is_reported_as_left():
    word("a.docx", "To {{name}}, {{date}}, {{sum}}")
    fills = [{"op": "fill", "values": {name: "x"}} for name in ("name", "date")]
    report = edit("a.docx", "b.docx", replace("To", "Dear"), *fills)
    assert [finding.message for finding in report.findings] == ["Not filled in: {{sum}}."]


def test_every_address_means_the_document_as_it_was_read():
    word("a.docx", "one", "two")
    assert edited(replace("one", "two"), replace("two", "three", at="text:two")) == "two\nthree"


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ({"op": "replace"}, "must be a list"),
        (
            [{"op": "swap"}],
            'Operation 1: "swap" is unknown; it must be an object whose `op` is one of replace, ',
        ),
        (["replace"], "Operation 1: it must be an object"),
        ([{"op": "replace", "old": "a"}], "Operation 1 (replace): Object missing required field `new`"),
        ([replace("May", "June", where="p1")], "unknown field `where`; its fields are old, new, at, count."),
        ([replace("May", ["June"])], "got `array` for `new`"),
        (
            [replace("due", "owed"), replace("May", "June", count=1)],
            'Operation 2 (replace): "May" stands in 2 places',
        ),
        ([replace("due", "owed", at="p2")], '"due" was not found in p2'),
        ([replace("May", "June", at="p3")], "There is no p3; the document has p1 to p2."),
        ([replace("May", "June", at="text:May")], '2 paragraphs hold "May"'),
        (
            [replace("in May", "now"), replace("May", "June")],
            'An earlier operation already changes "May" in p1.',
        ),
        ([replace("May", "\x00")], "U+0000"),
        ([{"op": "set", "at": "p1"}], "Give either `value`"),
        ([{"op": "set", "at": "p1", "value": 1}], "has no cells"),
        ([rewrite("p2", "May 5 A"), rewrite("p2", "May 5 B")], "An earlier operation already changes p2."),
        ([replace("5", "6"), rewrite("p2", "On May 5")], "An earlier operation already changes p2."),
        ([rewrite("p2", "On May 5"), replace("5", "6")], 'already changes "5" in p2.'),
        ([rewrite("p2", "May[^1]")], "p2 has no note [^1]."),
        ([{"op": "pages", "keep": 1}], "only PDFs"),
        ([replace("May", "June")] * 10_001, "one edit takes 10,000"),
    ],
)
def test_an_operation_that_fails_is_named_and_nothing_is_written(operations, cause, refused):
    word("a.docx", "It is due in May.", "May 5")
    Path("ops.json").write_text(json.dumps(operations))
    assert cause in refused("edit", "a.docx", "--out", "b.docx", "--ops", "ops.json")


def test_a_rewritten_paragraph_keeps_the_formatting_of_the_words_that_stay():
    word(
        "a.docx",
        run("The ") + run("Buyer", "<w:b/>") + run(" pays within ") + run("30", "<w:i/>") + run(" days."),
    )
    edit("a.docx", "b.docx", {"op": "set", "at": "p1", "markdown": "A Buyer must pay within 300 days \\*."})
    assert [(each.text, each.bold, each.italic) for each in docx.Document("b.docx").paragraphs[0].runs] == [
        ("A ", None, None),
        ("Buyer", True, None),
        (" must pay within ", None, None),
        ("300", None, True),
        (" days *.", None, None),
    ]


@pytest.mark.parametrize(
    ("content", "old", "new", "kept"),
    [
        (run("net ") + run("secret", "<w:vanish/>") + run("30 days"), "net 30", "net 45", "secret"),
        (WINGDINGS_BOX + run(" Agree"), "☐ Agree", "☑ Agree", 'w:char="F0FE"'),
        (WINGDINGS_BOX + run(" Agree"), "☐ Agree", "Agreed", "Agreed"),
        (WINGDINGS_BOX + run(" Agree"), "☐", "Yes:", "Yes:"),
        (CHECK_BOX + run(" Agree"), "☐ Agree", "☒ Agree", "FORMCHECKBOX"),
        (CHECK_BOX + run(" Agree"), "☐", "Yes:", "Yes:"),
        (DROP_DOWN, "Cash", "Card", '<w:result w:val="1"/>'),
        (DROP_DOWN, "Cash", "Cheque", '"Card"'),
        (WORD_ART, "DRAFT", "FINAL", "textpath"),
        (run("10") + run("3", SUPERSCRIPT), "10³", "10⁶", "superscript"),
        (run("10") + run("3", SUPERSCRIPT), "10³", "1000", ">00<"),
        (run("10") + run("3", SUPERSCRIPT) + run(" m"), "10³", "10³ k", "superscript"),
        (run("so ") + FRACTION, "a/2", "b/3", "<m:den>"),
        (run("so ") + FRACTION, "a/2", "0.5a", "<m:oMath"),
        (run("so ") + FRACTION + run(" is"), "so a/2 is", "half is", "half"),
        (
            run("end") + '<w:r><w:br w:type="page"/></w:r>' + run("start"),
            "end\nstart",
            "stop\ngo",
            'w:type="page"',
        ),
    ],
)
def test_whatever_shows_as_text_is_replaced(content, old, new, kept):
    before = extract(word("a.docx", content)).text
    assert edited(replace(old, new)) == before.replace(old, new) != before
    assert kept in xml()


def test_a_phrase_is_found_across_a_picture_which_stays():
    document = docx.Document(word("a.docx", "Our "))
    document.paragraphs[0].add_run().add_picture(png())
    document.paragraphs[0].add_run("logo")
    document.save("a.docx")
    assert edited(replace("Our logo", "The seal")) == "The seal"
    assert len(docx.Document("b.docx").inline_shapes) == 1


@pytest.mark.parametrize(("old", "new"), [("here[^1]", "there[^1]"), ("appears here", "appears there")])
def test_a_footnotes_mark_may_be_quoted_or_left_out(old, new):
    edit(shared("corpus/tika_testWORD_various.docx"), "b.docx", replace(old, new))
    assert "Footnote appears there[^1]" in extract(Path("b.docx")).text


def test_a_clauses_number_may_be_quoted_but_not_changed():
    source = shared("corpus/tika_testWORD_various.docx")
    edit(source, "b.docx", replace("2) Number bullet 2", "2) Second"))
    assert extract(Path("b.docx"), at="p13").markdown == "2) Second"
    with pytest.raises(InputError, match="stands only in automatic numbering"):
        edit(source, "b.docx", replace("2) Number bullet 2", "5) Second"))


def test_a_rewritten_paragraph_keeps_its_notes_and_its_number():
    source = shared("corpus/tika_testWORD_various.docx")
    edit(source, "b.docx", rewrite("p1", "A note[^1] stands here"), rewrite("p13", "10 days"))
    assert re.fullmatch(r"A note.*here", (note := extract(Path("b.docx"), at="p1").text).replace("[^1]", ""))
    assert note.count("[^1]") == 1
    assert extract(Path("b.docx"), at="p13").text == "2) 10 days"
    with pytest.raises(InputError, match="is automatic numbering"):
        edit(source, "b.docx", rewrite("p13", "5) Second"))


def test_the_empty_cells_of_a_form_are_filled_but_not_one_that_is_merged_away():
    document = docx.Document()
    table = document.add_table(3, 2)
    table.cell(0, 0).text = "Name"
    table.cell(1, 0).merge(table.cell(2, 0))
    document.save("a.docx")
    assert edited(rewrite("t1.r1.c2", "Mei<br>Lin"), rewrite("t1.r2.c1", "a | b")) == "Name\tMei\nLin\na | b"
    edit("b.docx", "c.docx", replace("a \\| b", "c \\| d"), replace("Mei<br>Lin", "Mei<br>Wu"))
    assert extract(Path("c.docx")).text == "Name\tMei\nWu\nc | d"
    with pytest.raises(InputError, match=r"merged into another; t1\.r3 has t1\.r3\.c2"):
        edited(rewrite("t1.r3.c1", "lost"))
    with pytest.raises(InputError, match="is a row: write one line"):
        edited(rewrite("t1.r2", "which"))


def test_words_are_found_far_down_a_sheet_as_they_are_near_its_top():
    with workbook("a.xlsx") as (_, sheet):
        sheet.write_column("A1", [*range(2500), "Desk | big"])
    report = edit("a.xlsx", "b.xlsx", {"op": "set", "at": "text:Desk \\| big", "value": 1})
    assert report.done == ['Set Budget!A2501 to 1; it held "Desk | big".']


def test_an_empty_title_is_filled():
    deck("a.pptx", ["", "Body"])
    assert edited(rewrite("slide1.title", "標題"), name="a.pptx") == "標題\nBody"


def test_a_space_that_does_not_break_stays_one():
    word("a.docx", "NT$\u00a0500 due")
    assert edited(replace("NT$ 500", "NT$ 600")) == "NT$\u00a0600 due"


def test_a_change_in_one_text_box_reaches_its_copy_and_no_other():
    word("a.docx", text_box("Acme") + text_box("Acme"))
    assert edited(replace("Acme", "Bolt", at="textbox2")) == "Acme\nBolt"
    assert (xml().count("Acme"), xml().count("Bolt")) == (2, 2)


def test_one_part_of_a_deck_is_changed():
    deck("a.pptx", ["May", "May"], ["May", "In May", "Since May"])
    edit(
        "a.pptx",
        "b.pptx",
        replace("May", "June", at="slide2.shape1.p2"),
        {"op": "set", "at": "slide2.title", "markdown": "六月"},
    )
    assert [shape.text for shape in pptx.Presentation("b.pptx").slides[1].shapes] == [
        "六月",
        "In May\nSince June",
    ]
    assert changed_parts("a.pptx", "b.pptx") == {"ppt/slides/slide2.xml"}


def test_the_operations_of_a_pdf_follow_one_another():
    pdf("a.pdf", pdf_text("One"), pdf_text("Two"))
    pdf("other.pdf", pdf_text("Three"))
    assert (
        edited({"op": "pages", "keep": 2}, {"op": "merge", "file": "other.pdf"}, name="a.pdf") == "Two\nThree"
    )
