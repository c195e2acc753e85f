"""Our words never stand under another's name."""

from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree

from artifacts.documents.errors import InputError
from tests.editing import edit
from tests.reading import extract
from tests.specimens import parts, run, shared, text_box, word

pytestmark = pytest.mark.usefixtures("without_libreoffice")
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
BY_MEI = 'w:author="Mei" w:date="2026-01-01T00:00:00Z"'


def theirs(content, tag="ins", number=1):
    return f'<w:{tag} {nsdecls("w")} w:id="{number}" {BY_MEI}>{content}</w:{tag}>'


def replace(old, new, **more):
    return {"op": "replace", "old": old, "new": new, **more}


def redline(name="b.docx", part="word/document.xml"):
    """Their insertions in [brackets], ours as {+new+} and {-old-}."""
    root = etree.fromstring(parts(name)[part])
    ids = [each.get(W + "id") for each in root.iter(W + "ins", W + "del", W + "moveTo", W + "rPrChange")]
    assert len(ids) == len(set(ids))

    def spelled(node):
        inner = (node.text or "") if node.tag in (W + "t", W + "delText") else "".join(map(spelled, node))
        inner = node.get(W + "char", inner)
        if node.tag not in (W + "ins", W + "del", W + "moveTo"):
            return inner
        if node.get(W + "author") != "DuDuClaw":
            return f"[{inner}]"
        assert node.get(W + "date")
        return f"{{+{inner}+}}" if node.tag == W + "ins" else f"{{-{inner}-}}"

    return spelled(root).replace("][", "").replace("-}{-", "")


def test_a_change_to_the_other_partys_sum_is_our_own_revision(succeeds):
    source = shared("cases/office/contract_tracked.docx")
    out = succeeds("edit", source, "--out", "b.docx", "--replace", "50,000", "800,000")
    assert "{-50,000-}]{+800,000+}." in redline()
    assert "tracked under the name DuDuClaw, since the document" in out


@pytest.mark.parametrize(
    ("content", "operation", "result"),
    [
        (theirs(run("pay in 30 days")), replace("30", "300"), "[pay in {-30-}]{+300+}[ days]"),
        (
            theirs(run("pay in 30 days"), "moveTo"),
            replace("30 days", "45 days"),
            "[pay in {-30-}]{+45+}[ days]",
        ),
        (
            theirs(run("應於三日內付款")),
            replace("三日內", "七日前"),
            "[應於{-三-}]{+七+}[日{-內-}]{+前+}[付款]",
        ),
        (theirs(run("30 days")), replace("30 days", "30 working days"), "[30 ]{+working +}[days]"),
        (theirs(run("pay now or later")), replace(" or later", ""), "[pay now{- or later-}]"),
        (run("5") + theirs(run("0,") + run("000")), replace("50,000", "7"), "{-5-}[{-0,000-}]{+7+}"),
        (run("May, ") + theirs(run("June")), replace("May", "April"), "{-May-}{+April+}, [June]"),
        (theirs(run("To {{name}}.")), {"op": "fill", "values": {"name": "Wu"}}, "[To {-{{name}}-}]{+Wu+}[.]"),
        (
            run("The Buyer ") + theirs(run("may pay")),
            {"op": "set", "at": "p1", "markdown": "A Buyer must pay"},
            "{-The-}{+A+} Buyer [{-may-}]{+must+}[ pay]",
        ),
        (
            f"<w:pPr><w:rPr>{theirs('')}</w:rPr></w:pPr>",
            {"op": "set", "at": "p1", "markdown": "New"},
            "[]{+New+}",
        ),
        (
            theirs(f"<w:sdt><w:sdtContent>{run('a b c')}</w:sdtContent></w:sdt>{run(' d')}"),
            replace("b", "x"),
            "[a {-b-}]{+x+}[ c d]",
        ),
        (
            theirs(run("a b c", f'<w:b/><w:rPrChange w:id="2" {BY_MEI}><w:rPr/></w:rPrChange>')),
            replace("b", "x"),
            "[a {-b-}]{+x+}[ c]",
        ),
        (
            theirs('<w:r><w:sym w:font="Wingdings" w:char="F0A8"/><w:t> Agree</w:t></w:r>'),
            replace("☐ Agree", "☑ Agree"),
            "[{-F0A8-}]{+F0FE+}[ Agree]",
        ),
    ],
)
def test_only_the_words_that_differ_are_marked(content, operation, result):
    edit(word("a.docx", content), "b.docx", operation)
    assert redline() == result


def test_new_words_look_like_those_that_they_replace():
    edit(word("a.docx", theirs(run("Pay ") + run("May", "<w:b/>"))), "b.docx", replace("Pay May", "Pay June"))
    ours = etree.fromstring(parts("b.docx")["word/document.xml"]).find(f".//{W}ins[@{W}author='DuDuClaw']")
    assert ours.find(f"{W}r/{W}rPr/{W}b") is not None


def test_our_own_insertion_is_simply_rewritten():
    edit(word("a.docx", theirs(run("in 30 days"))), "c.docx", replace("30", "45"))
    edit("c.docx", "b.docx", replace("45", "60"))
    assert redline() == "[in {-30-}]{+60+}[ days]"


def test_headers_cells_and_both_copies_of_a_text_box_are_revised():
    document = docx.Document(word("a.docx", theirs(text_box("May"))))
    document.sections[0].header.paragraphs[0]._p.append(parse_xml(theirs(run("May"), number=2)))
    table = document.add_table(1, 1)
    table.cell(0, 0).text = "May"
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(theirs("", number=3)))
    document.save("a.docx")
    edit("a.docx", "b.docx", replace("May", "June"))
    assert redline().count("{-May-}{+June+}") == 3
    assert redline(part="word/header1.xml") == "[{-May-}]{+June+}"
    assert extract(Path("b.docx")).text.split() == ["June"] * 3


def test_tracked_formatting_gets_an_id_of_its_own_in_each_part_of_a_split_run():
    looks = f'<w:vertAlign w:val="superscript"/><w:rPrChange w:id="1" {BY_MEI}><w:rPr/></w:rPrChange>'
    word("a.docx", run("10") + f"<w:r><w:rPr>{looks}</w:rPr><w:t>4</w:t><w:tab/><w:t>2</w:t></w:r>")
    edit("a.docx", "b.docx", replace("10⁴", "10,000"), track=False)
    assert redline() == "10,0002"
    assert parts("b.docx")["word/document.xml"].count(b'w:author="Mei"') > 1


def test_what_word_cannot_mark_is_left_in_anothers_insertion():
    word("a.docx", theirs('<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'))
    with pytest.raises(InputError, match="a drawing that Mei inserted as a tracked change"):
        edit("a.docx", "b.docx", replace("DRAFT", "FINAL"))
