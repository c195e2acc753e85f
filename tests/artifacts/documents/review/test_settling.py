"""The `accept` and `reject` operations."""

import re
from pathlib import Path

import pytest

from artifacts.documents.errors import InputError
from tests.editing import edit
from tests.reading import extract
from tests.specimens import changed_parts, parts, run
from tests.tracked_specimens import cell, ending, formerly, grid, mark, new, old, row, tracked_row, whole
from tests.word_specimens import document, p, story


def accept(at=None, **more):
    return {"op": "accept", "at": at, **more}


def reject(at=None, **more):
    return {"op": "reject", "at": at, **more}


def after(source, *operations, **review):
    """Its lines, without the labels of the changes."""
    edit(source, "b.docx", *operations, **review)
    return re.sub(r"\{>>.*?<<\}", "", extract(Path("b.docx"), changes=True).text).splitlines()


@pytest.fixture
def contract():
    rows = row("Item", "Price"), tracked_row("del", "Chair", "120"), tracked_row("ins", "Desk", "300")
    heading = '<w:pStyle w:val="Heading1"/>'
    body = (
        p("Terms", heading)
        + p(run("Due in ") + old("May") + new("June") + run(", net") + new(" 30", "Ken Sato"))
        + whole("del", "No refunds.")
        + p("Prices", heading)
        + grid(2, *rows)
        + p(run("Signed") + '<w:r><w:footnoteReference w:id="1"/></w:r>')
    )
    notes = story("footnotes", f'<w:footnote w:id="1">{p(run("In ") + new("Taipei"))}</w:footnote>')
    return document(
        body,
        parts={"h.xml": story("header", p(run("Offer") + old(" draft"))), "n.xml": notes},
        section='<w:headerReference w:type="default" r:id="h.xml"/>',
    )


@pytest.mark.parametrize(
    ("operation", "changed"),
    [
        (accept("change1"), ["Due in June, net{++ 30++}"]),
        (reject("p2"), ["Due in May, net"]),
        (reject("p2", author="mei"), ["Due in May, net{++ 30++}"]),
        (accept(author="KEN SATO"), ["Due in {--May--}{++June++}, net 30"]),
        (reject("p3"), ["No refunds."]),
        (reject("text:No refunds"), ["No refunds."]),
        (reject("row:Chair"), ["Chair\t120"]),
        (reject("text:Chair"), ["Chair\t120"]),
        (accept("t1.r3.c1"), ["Desk\t300"]),
        (reject("t1"), ["Chair\t120"]),
        (accept("section:Prices"), ["Desk\t300", "In Taipei"]),
        (reject("header1"), ["Offer draft"]),
        (reject("footnote1"), ["In"]),
    ],
)
def test_only_the_changes_that_are_named_are_settled(contract, operation, changed):
    before = re.sub(r"\{>>.*?<<\}", "", extract(contract, changes=True).text).splitlines()
    assert [line for line in after(contract, operation) if line not in before] == changed


def test_the_narrower_operation_wins_in_either_order(contract):
    for operations in ([reject("change1"), accept()], [accept(), reject("change1")]):
        assert after(contract, *operations)[:3] == ["Offer", "Terms", "Due in May, net 30"]


def test_the_answer_says_what_was_settled_and_other_parts_stay_as_they_were(contract):
    assert edit(contract, "b.docx", reject("p2"), accept("t1.r2")).done == [
        "Rejected 2 tracked changes in p2:",
        '  change1 (Mei, p2): "May" → "June"',
        '  change2 (Ken Sato, p2): inserted "30"',
        "Accepted 1 tracked change in t1.r2:",
        '  change4 (Mei, t1.r2): row deleted "Chair¶120¶"',
        "4 earlier changes were not settled; `extract --changes` numbers those that are pending anew.",
    ]
    assert changed_parts(contract, "b.docx") == {"word/document.xml"}


def test_the_changes_of_the_same_call_stay_pending_also_inside_an_accepted_one():
    source = document(p(new("Pay within 30 days")))
    replace = {"op": "replace", "old": "30", "new": "60"}
    assert after(source, replace, accept()) == ["Pay within {--30--}{++60++} days"]


@pytest.mark.parametrize(
    ("at", "expected"), [("p2", ["a{++¶++}", "{++c++}"]), ("p3", ["a{++¶++}", "{++b++}"])]
)
def test_paragraphs_typed_after_the_last_go_one_at_a_time(at, expected):
    source = document(p("a", ending("ins")) + whole("ins", "b") + p(new("c")))
    assert after(source, reject(at)) == expected


def test_a_deleted_column_is_named_by_its_heading_and_not_settled_by_a_row():
    rows = [row(cell(p(new(first))), cell(second, mark("cellDel"))) for first, second in ("aP", "bq")]
    source = document(grid(2, *rows) + p(""))
    assert after(source, reject("column:P")) == ["{++a++}\tP", "{++b++}\tq"]
    assert after(source, accept("t1.r1")) == ["a\t{--P--}", "{++b++}\t{--q--}"]


def test_a_run_that_is_edited_loses_its_rejected_formatting_in_every_part():
    source = document(p(run("one two three", "<w:b/>" + formerly("rPr"))))
    replace = {"op": "replace", "old": "two", "new": "2"}
    assert after(source, reject(), replace, track=False) == ["one 2 three"]


def test_a_document_without_changes_says_so():
    assert edit(document(p("a")), "b.docx", accept()).done == ["There is no tracked change to accept."]


@pytest.mark.parametrize(
    ("operations", "words"),
    [
        ([accept("change9")], "the document has change1 to change7"),
        ([accept(author="Lee")], 'the authors are "Mei", "Ken Sato"'),
        ([accept("p1")], "p1 has no tracked change; the document has change1 in p2, change2 in p2"),
        ([accept("p3", author="ken sato")], "p3 has no tracked change by Ken Sato"),
        ([accept("text:No refund policy")], 'the nearest: p3 "No refunds."'),
        ([accept(), reject()], "It rejects change1, but operation 1 accepts it"),
        ([accept("p2"), reject("section:Terms")], "but operation 1 accepts it"),
        ([accept("p3"), reject("change3")], "It accepts change3, but operation 2 rejects it"),
        ([reject(), {"op": "replace", "old": "June", "new": "July"}], "changes its words in p2: edit twice"),
        ([reject(), {"op": "replace", "old": "Desk", "new": "Lamp"}], "changes its words in t1.r3"),
    ],
)
def test_what_cannot_be_settled_writes_nothing(contract, operations, words):
    with pytest.raises(InputError, match=re.escape(words)):
        edit(contract, "b.docx", *operations)
    assert not Path("b.docx").exists()


@pytest.mark.parametrize(
    ("verdict", "order"), [(accept, ["b", "one two three"]), (reject, ["one two three", "b"])]
)
def test_a_moved_paragraph_keeps_its_comment_and_bookmark_either_way(verdict, order):
    marked = f'<w:bookmarkStart w:id="1" w:name="Clause"/>{run("one two three")}<w:bookmarkEnd w:id="1"/>'
    source = document(p(marked) + p("b") + p(""))
    edit(source, "c.docx", {"op": "comment", "at": "p1", "text": "two", "comment": "Why?"})
    edit("c.docx", "d.docx", {"op": "move", "at": "p1", "after": "p2"}, track=True)
    assert [line for line in after("d.docx", verdict()) if line != "Why?"] == order
    assert '> Comment (DuDuClaw, on "two"): Why?' in extract(Path("b.docx")).markdown
    assert re.search(rb'"Clause"/>.*one.*three.*<w:bookmarkEnd', parts("b.docx")["word/document.xml"])
