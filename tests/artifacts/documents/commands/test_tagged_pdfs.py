"""The PDFs that commands make have tags, bookmarks, a language and a title."""

import json
from pathlib import Path

import docx
import pypdf
import pytest

from tests.pdf_tags import elements, marked_text, outline
from tests.specimens import budget, deck, png
from tests.word_specimens import document, heading, p

CHART = {"type": "column", "title": "Sales", "categories": ["A", "B"], "series": {"Q1": [1, 2]}}


def alt_texts(reader):
    return [
        each.get("/Alt")
        for each in elements(reader.root_object["/StructTreeRoot"])
        if each["/S"] == "/Figure"
    ]


@pytest.mark.parametrize("by_way_of", ["pdf", "pptx"])
def test_a_pdf_has_its_title_language_bookmarks_and_alt_text(succeeds, by_way_of):
    Path("a.png").write_bytes(png().getvalue())
    chart = f"```chart\n{json.dumps(CHART)}\n```"
    Path("a.md").write_text(
        f"# 年度報告\n\n## 我們的團隊\n\n![團隊合照](a.png)\n\n## 營收的成長\n\n{chart}\n"
    )
    succeeds("create", "a.md", "--out", f"a.{by_way_of}")
    if by_way_of != "pdf":
        succeeds("convert", f"a.{by_way_of}", "--out", "a.pdf")
    reader = pypdf.PdfReader("a.pdf", strict=True)
    assert (reader.metadata.title, reader.root_object["/Lang"]) == ("年度報告", "zh-TW")
    assert reader.viewer_preferences.display_doctitle
    assert outline(reader)[-2:] == ["我們的團隊", "營收的成長"]
    assert {"團隊合照", "Sales"} <= {(alt or "")[:5] for alt in alt_texts(reader)}
    assert [kid.get_object()["/S"] for kid in reader.root_object["/StructTreeRoot"]["/K"]] == ["/Document"]


@pytest.mark.parametrize(
    ("body", "title"),
    [(p("Offer", '<w:pStyle w:val="Title"/>') + heading("Scope"), "Offer"), (p("Hello"), "b")],
)
def test_a_title_that_is_a_placeholder_gives_way_to_the_heading_or_the_name(succeeds, body, title):
    made = docx.Document(document(body))
    made.core_properties.title = "Offer for {{customer}}"
    made.save("a.docx")
    succeeds("convert", "a.docx", "--out", "b.pdf")
    assert pypdf.PdfReader("b.pdf").metadata.title == title


def test_edit_prints_a_workbook_or_a_deck_with_its_changes(succeeds):
    succeeds("edit", budget("a.xlsx"), "--set", "Budget!A1=Changed", "--out", "costs.pdf")
    reader = pypdf.PdfReader("costs.pdf")
    assert (reader.metadata.title, outline(reader)[0]) == ("costs", "Budget")
    assert "Changed" in reader.pages[0].extract_text()
    succeeds("edit", deck("a.pptx", ("For {{name}}", "One")), "--fill", "name=Ann", "--out", "a.pdf")
    assert pypdf.PdfReader("a.pdf").metadata.title == "For Ann"


def test_a_filled_value_that_no_font_can_print_withholds_the_pdf(cli):
    outcome = cli(
        "edit", document(p("Dear {{name}}")), "--fill", "name=\U00013000\U0010fffd", "--out", "a.pdf"
    )
    assert (outcome.status, "[missing_glyph]" in outcome.out, Path("a.pdf").exists()) == (1, True, False)


def test_tags_follow_their_pages_when_a_pdf_is_merged_and_split(succeeds):
    succeeds("convert", document(p("One") + p("Two", "<w:pageBreakBefore/>")), "--out", "a.pdf")
    succeeds("edit", "a.pdf", "--merge", "a.pdf", "--out", "b.pdf")
    assert marked_text("b.pdf") == ["One", "Two", "One", "Two"]
    succeeds("edit", "b.pdf", "--pages", "2", "--out", "c.pdf")
    assert marked_text("c.pdf") == ["Two"]
    assert pypdf.PdfReader("c.pdf").root_object["/Lang"] == "en-US"
