"""The `comment` operation, and what `extract` says of comments."""

import re
from pathlib import Path

import docx
import pytest
from lxml import etree

from artifacts.documents.content.blocks import Comment
from artifacts.documents.errors import InputError
from artifacts.documents.package.parts import Package
from tests.editing import edit
from tests.reading import extract
from tests.specimens import changed_parts, parts, run, shared, text_box, word
from tests.tracked_specimens import grid, new, old, row
from tests.word_specimens import WORD_TYPE, document, p, story, style

OFFICE = "http://schemas.microsoft.com/office"


def comment(at, words="Why?", **more):
    return {"op": "comment", "at": at, "comment": words, **more}


def comments(path="b.docx"):
    return [block for block in extract(Path(path)).blocks if isinstance(block, Comment)]


@pytest.fixture
def offer():
    body = (
        p("Terms", '<w:pStyle w:val="Heading1"/>')
        + p(run("請於三十日內付款，") + run("pay with", "<w:b/>") + run("in 30 days or 30 weeks."))
        + grid(2, row("Item", "Price"), row("Desk", "300"))
        + p(run("Due in ") + old("May") + new("late June") + '<w:r><w:footnoteReference w:id="1"/></w:r>')
    )
    notes = story("footnotes", f'<w:footnote w:id="1">{p("In Taipei")}</w:footnote>')
    return document(
        body,
        parts={"h.xml": story("header", p("Offer")), "n.xml": notes},
        section='<w:headerReference w:type="default" r:id="h.xml"/>',
    )


@pytest.fixture
def thread(offer):
    edit(offer, "first.docx", comment("p1", "First"), comment("t1", "Other"), author="Mei Lin")
    edit("first.docx", "thread.docx", comment("comment1", "Second"), author="Ken")
    return Path("thread.docx")


@pytest.mark.parametrize(
    ("at", "text", "about"),
    [
        ("p1", None, "Terms"),
        ("p2", "三十日", "三十日"),
        ("p2", "within 30 days", "within 30 days"),
        ("p3", "late", "late"),
        ("t1.r2.c2", None, "300"),
        ("row:Desk", None, "Desk 300"),
        ("t1", None, "Item Price Desk 300"),
        ("column:Price", None, "Price"),
        ("section:Terms", "Desk", "Desk"),
        ("footnote1", None, "In Taipei"),
        ("change1", None, "late June"),
    ],
)
def test_a_comment_stands_on_what_was_named_and_changes_no_text(offer, at, text, about):
    edit(offer, "b.docx", comment(at, text=text))
    assert [(each.label, each.about, each.text) for each in comments()] == [("DuDuClaw", about, "Why?")]
    before, after = (extract(Path(each)).blocks for each in (offer, "b.docx"))
    assert [block for block in after if not isinstance(block, Comment)] == before


def test_a_comment_can_be_on_words_that_the_same_call_writes(offer):
    edit(
        offer, "b.docx", {"op": "replace", "old": "30 days", "new": "60 days"}, comment("p2", text="60 days")
    )
    assert comments()[0].about == "60 days"


def test_a_comment_outlives_the_rejection_of_its_words(offer):
    edit(offer, "b.docx", comment("p3", text="late"), {"op": "reject"})
    assert [each.text for each in comments()] == ["Why?"]


def test_a_comment_on_a_text_box_stands_outside_both_its_copies():
    edit(word("a.docx", text_box("Sale")), "b.docx", comment("text:Sale"))
    assert parts("b.docx")["word/document.xml"].count(b"commentReference") == 1
    assert comments()[0].about == "Sale"


def test_another_library_reads_its_author_lines_and_style():
    source = document(
        p("a"), styles=style("annotation text", kind="paragraph").replace('Id="annotation text"', 'Id="a5"')
    )
    edit(source, "b.docx", comment("p1", "One <b>\r\n\r\n**Two**\tcolumns"), author="Mei Lin")
    (found,) = docx.Document("b.docx").comments
    assert (found.author, found.initials, found.text) == ("Mei Lin", "ML", "One <b>\n**Two**\tcolumns")
    assert found.timestamp is not None
    assert found.paragraphs[1].style.name == "annotation text"


def test_a_reply_to_a_reply_joins_the_thread_and_resolves_all_of_it(thread):
    edit(thread, "b.docx", {"op": "comment", "reply_to": "comment2", "comment": "Third", "resolve": True})
    assert re.findall("> Comment.*", extract(Path("b.docx")).markdown) == [
        '> Comment (Mei Lin, resolved, on "Terms"): First',
        "> Comment (Ken, reply to comment1, resolved): Second",
        "> Comment (DuDuClaw, reply to comment1, resolved): Third",
        '> Comment (Mei Lin, on "Item Price Desk 300"): Other',
    ]
    edit("b.docx", "c.docx", comment("text:First", None, resolve=False))
    assert not any(each.resolved for each in comments("c.docx"))
    assert changed_parts("b.docx", "c.docx") == {"word/commentsExtended.xml"}


@pytest.mark.parametrize(
    "name",
    [
        "corpus/markitdown_test_with_comment.docx",
        "corpus/tika_testWORD_2006ml.docx",
        "cases/office/contract_tracked.docx",
    ],
)
def test_comments_of_other_programs_are_answered_and_resolved(name):
    edit(shared(name), "b.docx", comment("comment1", "Agreed", resolve=True))
    assert [(each.reply_to, each.resolved) for each in comments()[:2]] == [("", True), ("comment1", True)]
    root = etree.fromstring(parts("b.docx")["word/comments.xml"])
    ignorable = root.get(f"{{{root.nsmap['mc']}}}Ignorable").split()
    assert "w14" in ignorable
    assert set(ignorable) <= set(root.nsmap)


def test_the_side_parts_follow_and_keep_nothing_of_a_deleted_thread(offer):
    side = {
        "commentsIds": ("2016/09", "word/2016/wordml/cid"),
        "commentsExtensible": ("2018/08", "word/2018/wordml/cex"),
        "people": ("2011", "word/2012/wordml"),
    }
    with offer.open("rb") as stream:
        package = Package(stream, editable=True)
        for name, (year, space) in side.items():
            kind, xml = f"{OFFICE}/{year}/relationships/{name}", f'<x:{name} xmlns:x="{OFFICE}/{space}"/>'
            package.add(package.main, kind, f"word/{name}.xml", f"{WORD_TYPE}.{name}+xml", xml)
        package.save(Path("new.docx"))

    def sizes(path):
        return [
            len(etree.fromstring(parts(path)[f"word/{name}.xml"]))
            for name in ("comments", "commentsExtended", *side)
        ]

    edit("new.docx", "b.docx", comment("p1"), comment("p2", "Stays"), author="Lee")
    edit("b.docx", "c.docx", comment("comment1", "Because"), author="Ken")
    assert sizes("c.docx") == [3, 3, 3, 3, 2]
    report = edit("c.docx", "d.docx", {"op": "delete", "at": "comment1"})
    assert report.done == ['Deleted comment1, with 1 reply: "Why?"']
    assert sizes("d.docx") == [1] * 5
    assert len(re.findall(b"<w:comment", parts("d.docx")["word/document.xml"])) == 3


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        (comment("header1"), "Word allows no comment in a header"),
        (comment("p2", text="30"), '"30" stands 2 times in p2'),
        (comment("p2", text="90 days"), 'p2 does not hold "90 days"'),
        (
            comment("p1", None, resolve=True),
            "p1 is no comment, so it cannot be answered or resolved; the document has comment1, comment2",
        ),
        (comment(None, reply_to="comment7"), "There is no comment7"),
    ],
)
def test_a_comment_that_has_no_place_is_refused(thread, operation, words):
    with pytest.raises(InputError, match=re.escape(words)):
        edit(thread, "b.docx", operation)
