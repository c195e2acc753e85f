"""What `create` can make, `edit` can put into someone's document, tracked or not."""

from pathlib import Path

import docx
import pytest

from artifacts.documents.commands.create import create
from artifacts.documents.files import local_files


@pytest.fixture
def letter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = docx.Document()
    for number in range(8):
        document.add_paragraph(f"Line {number}.")
    table = document.add_table(2, 2, "Table Grid")
    for cell, text in zip(table._cells, "abcd", strict=True):
        cell.text = text
    document.add_paragraph("Last words.")
    document.save("a.docx")
    return "a.docx"


def found(path):
    return docx.Document("b.docx").element.xpath(path)


KINDS = {
    "> [!WARNING]\n> Late[^a]\n\n[^a]: A fee.": "//w:tc[w:tcPr/w:shd]//w:footnoteReference",
    "$$E = mc^2$$ {#eq:mass}": "//w:tr[.//m:oMathPara]//w:instrText[contains(., 'SEQ Equation')]",
    "Area $x^2$ here.": "//w:p[w:r]/m:oMath",
    "```mermaid\nflowchart LR\nA --> B\n```": "//wp:inline",
    "<table><tr><th colspan=2>Both</th></tr><tr><td>e</td><td>f</td></tr></table>": "//w:gridSpan",
    "::: signatures\n**Buyer**\nMei\n:::": "//w:tc//w:t[starts-with(., '___')]",
    '<p align="right">Mei</p>': "//w:body/w:p[w:pPr/w:jc/@w:val='right']",
    "Now ==due==.": "//w:highlight",
}


@pytest.mark.parametrize(("op", "key"), [("insert", "after"), ("set", "at")])
def test_each_kind_is_native(letter, revised, op, key):
    revised(letter, *({"op": op, key: f"p{at}", "markdown": each} for at, each in enumerate(KINDS, 1)))
    assert [path for path in KINDS.values() if len(found(path)) != 1] == []


def test_turning_pages_is_refused(letter, refusal):
    turn = {"op": "insert", "after": "p1", "markdown": "<!-- landscape -->\n\nWide"}
    assert "cannot turn pages" in refusal(letter, turn)


def test_labelled_lines_stay_aligned_when_they_are_set_or_added_to(letter, revised, office):
    create("**No.:** 7\n**Date:** 4 May\n\nText", Path("made.docx"), local_files(Path()), office)
    lines = revised(
        "made.docx",
        {"op": "set", "at": "p2", "markdown": "Date: 5 May"},
        {"op": "insert", "after": "p1", "markdown": "**Order:** 12"},
    )
    assert lines[:3] == ["No.:\t7", "Order:\t12", "Date:\t5 May"]
    assert len(set(found("//w:ind/@w:hanging"))) == 1
