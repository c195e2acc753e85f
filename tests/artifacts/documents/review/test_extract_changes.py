"""`extract --changes` shows each tracked change where it stands."""

import json
import re
from pathlib import Path

import pytest

from tests.reading import extract
from tests.specimens import budget, run, shared
from tests.tracked_specimens import (
    cell,
    ending,
    formerly,
    grid,
    mark,
    moved,
    new,
    old,
    row,
    tracked_row,
    whole,
)
from tests.word_specimens import document, field, p, story, style


def shown(body, **parts):
    text = extract(document(body, **parts), changes=True).markdown
    return re.sub(r", Mei, 2025-04-02(?=<<)", "", text).split("\n\n")


@pytest.fixture
def contract():
    rows = row("Item", "Price"), tracked_row("del", "Chair", "120")
    terms = p(run("Due in ") + old("May") + new("June") + run(", net") + new(" 30", "Ken"))
    return document(terms + whole("del", "No refunds.") + p("Signed") + grid(2, *rows) + p(""))


def test_a_replacement_is_one_change_with_its_address_author_and_date(contract, succeeds):
    assert succeeds("extract", contract, "--changes", "--addresses").splitlines()[:3] == [
        "[p1] Due in {--May--}{++June++}{>>change1, Mei, 2025-04-02<<}, net{++ 30++}{>>change2, Ken, 2025-04-02<<}",
        "",
        "[p2] {--No refunds.¶--}{>>change3, Mei, 2025-04-02<<}",
    ]
    assert "`extract --changes` shows them" in succeeds("extract", contract)


@pytest.mark.parametrize(
    ("at", "found"),
    [
        ("p2", "p2"),
        ("change3", "p2"),
        ("text:No refunds", "p2"),
        ("text:Due in May, net", "p1"),
        ("text:Due in June, net 30", "p1"),
        ("row:Chair", "t1"),
        ("Change4", "t1"),
    ],
)
def test_a_place_is_found_by_its_change_or_by_old_or_new_words(contract, succeeds, at, found):
    (block,) = json.loads(succeeds("extract", contract, "--changes", "--at", at, "--format", "json"))[
        "blocks"
    ]
    assert block["at"] == found
    assert "{--" in str(block)


def test_a_cut_reading_goes_on_without_loss(contract):
    first = extract(contract, changes=True, max_chars=40)
    rest = extract(contract, changes=True, start=first.next)
    assert first.markdown + rest.markdown == extract(contract, changes=True).markdown


def test_moves_formatting_and_joined_paragraphs_are_visible():
    bold = "".join(run(text, "<w:b/>" + formerly("rPr", '<w:sz w:val="21"/>')) for text in ("Ve", "ry"))
    centred = p("Title", '<w:jc w:val="center"/>' + formerly("pPr"))
    assert shown(
        moved("moveFrom", "A") + p(bold) + moved("moveTo", "A") + centred + p("x", ending("del")) + p("y")
    ) == [
        "{--A¶--}{>>change1: moved away<<}",
        "{==Very==}{>>change2: formatting (bold, size 10.5 → default)<<}",
        "{++A¶++}{>>change1: moved here<<}",
        "Title{>>change3: paragraph formatting (alignment default → center)<<}",
        "x{--¶--}{>>change4<<}y",
    ]


def test_rows_and_columns_are_one_change_each_even_if_their_text_is_unmarked():
    rows = [row(text, cell("x", mark("cellDel"))) for text in "ab"]
    assert shown(grid(2, *rows, row("c", "d", properties=mark("ins"))) + p(""))[0].splitlines() == [
        "| a | {--x--}{>>change1: column deleted<<} |",
        "|---|---|",
        "| b | {--x--}{>>change1: column deleted<<} |",
        "| {++c++} | {++d++}{>>change2: row inserted<<} |",
    ]


def test_no_change_goes_unmentioned():
    code = field("REF a", "7").replace(
        '<w:r><w:instrText xml:space="preserve">REF a</w:instrText></w:r>', "{}"
    )
    body = p(code.format(new('<w:r><w:instrText xml:space="preserve">REF b</w:instrText></w:r>')))
    styled = style("S", "<w:i/>" + formerly("rPr"))
    header = {"h.xml": story("header", p(old("Draft")))}
    section = '<w:headerReference w:type="default" r:id="h.xml"/>'
    assert shown(body, styles=styled, parts=header, section=section) == [
        "> Header: {--Draft--}{>>change2<<}",
        "{++[field code: REF b]++}{>>change1<<}7",
        "{>>change3: style S (italic)<<}",
    ]


@pytest.mark.parametrize("name", ["poi_delins.docx", "tika_testWORD_2006ml.docx"])
def test_every_address_means_what_it_does_without_changes(name):
    plain, marked = (
        extract(shared(f"corpus/{name}"), changes=each, addresses=True) for each in (False, True)
    )
    texts = {block.at: getattr(block, "text", "") for block in marked.blocks}
    for block in plain.blocks:
        accepted = re.sub(r"\{--.*?--\}|\{>>.*?<<\}|\{\+\+|\+\+\}|\{==|==\}|¶", "", texts[block.at])
        assert accepted.strip() == getattr(block, "text", "")


def test_an_odt_is_read_as_a_docx(contract, succeeds):
    succeeds("convert", contract, "--out", "a.odt")
    found = extract(Path("a.odt"), changes=True)
    assert "{--May--}{++June++}{>>change1, Mei" in found.markdown
    assert "`convert` it" in found.warnings[0]


def test_what_cannot_be_shown_is_refused(contract, refused):
    Path("a.txt").write_text("x")
    budget("a.xlsx")
    for other in ("a.xlsx", "a.txt"):
        assert "Only a docx" in refused("extract", other, "--changes")
    assert "not shown by page" in refused("extract", contract, "--changes", "--pages", "1")
    assert "has change1 to change4" in refused("extract", contract, "--at", "change9")
