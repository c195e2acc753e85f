"""`edit --each --combine`: one docx, deck or PDF, in which each row's part is as it would be alone."""

import re
from pathlib import Path

import pptx
import pypdf

from tests.pdf_tags import marked_text, outline
from tests.reading import extract
from tests.specimens import deck, parts, pdf, pdf_text, run
from tests.validity import schema_errors
from tests.word_specimens import document, field, heading, item, p, scheme, story

NAMES = ["Ann", "Bob", "Cy"]


def merged(succeeds, template, *outputs):
    Path("r.csv").write_text("\n".join(["name", *NAMES]))
    return succeeds("edit", template, "--each", "r.csv", *outputs)


def test_a_combined_docx_restarts_lists_notes_and_pages_and_keeps_references_within_each_letter(succeeds):
    mark = '<w:bookmarkStart w:id="1" w:name="terms"/>' + run("To {{name}}") + '<w:bookmarkEnd w:id="1"/>'
    note = run("Pay") + '<w:r><w:footnoteReference w:id="2"/></w:r>'
    template = document(
        p(mark)
        + item(note)
        + item("Rest")
        + p("Styled", '<w:pStyle w:val="ListNumber"/>')
        + p(field("PAGEREF terms", "1")),
        lists=scheme(("decimal", "%1.")),
        section='<w:footerReference w:type="default" r:id="footer1.xml"/>',
        parts={
            "footer1.xml": story("footer", p(run("For {{name}} of ") + field("NUMPAGES", "1"))),
            "footnotes.xml": story("footnotes", f'<w:footnote w:id="2">{p("Note {{name}}")}</w:footnote>'),
        },
    )
    merged(succeeds, template, "--out", "all.docx")
    merged(succeeds, template, "--out", "{{name}}.docx")
    alone = [extract(Path(f"{name}.docx")).markdown.partition("> Footer") for name in NAMES]
    expected = "".join(body for body, _, _ in alone) + "\n\n".join(f"> Footer{own}" for _, _, own in alone)
    assert extract(Path("all.docx")).markdown == expected
    body = parts("all.docx")["word/document.xml"].decode()
    assert body.count('<w:pgNumType w:start="1"') == 3
    assert (
        re.findall(r'w:name="(\w+)"', body)
        == re.findall(r"PAGEREF (\w+)", body)
        == ["terms", "terms_2", "terms_3"]
    )
    assert not any(b"NUMPAGES" in part for part in parts("all.docx").values())
    assert schema_errors("all.docx") == schema_errors(template)
    succeeds("convert", "all.docx", "--out", "all.pdf")
    pages = pypdf.PdfReader("all.pdf").pages
    assert [re.findall(r"Pay\s*(\d)|(Note \w+)", page.extract_text()) for page in pages] == [
        [("1", ""), ("", f"Note {name}")] for name in NAMES
    ]
    assert succeeds("check", "all.docx") == "No problems found.\n"


def test_a_letter_with_no_header_on_its_first_section_does_not_show_that_of_the_letter_before(succeeds):
    template = document(
        p("Cover", "<w:sectPr/>") + p("Text"),
        section='<w:headerReference w:type="default" r:id="header1.xml"/>',
        parts={"header1.xml": story("header", p("For {{name}}"))},
    )
    merged(succeeds, template, "--combine", "all.docx")
    succeeds("convert", "all.docx", "--out", "all.pdf")
    pages = [sorted(page.extract_text().split()) for page in pypdf.PdfReader("all.pdf").pages]
    assert pages == [words for name in NAMES for words in (["Cover"], sorted(["For", name, "Text"]))]


def test_each_letter_of_a_combined_docx_is_printed_with_its_own_count_of_pages(succeeds):
    template = document(
        p("{{name}}") + p("More", "<w:pageBreakBefore/>"),
        section='<w:footerReference w:type="default" r:id="footer1.xml"/>',
        parts={"footer1.xml": story("footer", p(field("PAGE", "1") + run("/") + field("NUMPAGES", "1")))},
    )
    merged(succeeds, template, "--combine", "all.docx")
    succeeds("convert", "all.docx", "--out", "all.pdf")
    pages = pypdf.PdfReader("all.pdf").pages
    assert [re.findall(r"\d/\d", page.extract_text())[0] for page in pages] == ["1/2", "2/2"] * 3


def test_a_combined_deck_has_each_rows_slides_notes_and_filled_layout(succeeds):
    made = pptx.Presentation(deck("t.pptx", ("For {{name}}", "One"), ("End", "Two")))
    made.slides[0].notes_slide.notes_text_frame.text = "Greet {{name}}"
    made.slide_layouts[1].placeholders[3].text = "Layout {{name}}"
    made.save("t.pptx")
    merged(succeeds, "t.pptx", "--combine", "all.pptx")
    firsts = list(pptx.Presentation("all.pptx").slides)[::2]
    assert [
        (one.shapes.title.text, one.notes_slide.notes_text_frame.text, one.slide_layout.placeholders[3].text)
        for one in firsts
    ] == [(f"For {name}", f"Greet {name}", f"Layout {name}") for name in NAMES]
    assert schema_errors("all.pptx") == schema_errors("t.pptx")


def test_each_pdf_is_only_its_rows_and_the_combined_one_keeps_tags_and_bookmarks(succeeds):
    template = document(heading("Notice to {{name}}") + p("Dear {{name}}") + heading("Terms"))
    said = merged(succeeds, template, "--out", "out/{{name}}.pdf", "--combine", "all.pdf")
    assert re.findall("DELIVER:.*/(.*)", said) == ["all.pdf"]
    for name in NAMES:
        own = pypdf.PdfReader(f"out/{name}.pdf")
        assert (own.metadata.title, outline(own)) == (f"Notice to {name}", [f"Notice to {name}", "Terms"])
        assert marked_text(f"out/{name}.pdf") == [f"Notice to {name}", f"Dear {name}", "Terms"]
    whole = pypdf.PdfReader("all.pdf")
    assert (whole.metadata.title, whole.viewer_preferences.display_doctitle) == ("all", True)
    assert outline(whole) == [each for name in NAMES for each in (name, [f"Notice to {name}", "Terms"])]
    assert marked_text("all.pdf") == [text for name in NAMES for text in marked_text(f"out/{name}.pdf")]


def test_a_pdf_form_is_filled_for_each_row_and_each_copy_keeps_its_values(succeeds):
    form = pdf("f.pdf", pdf_text("Form"), widgets=["/FT /Tx /T (Name)", "/FT /Tx /T (office use)"])
    merged(succeeds, form, "--out", "{{name}}.pdf", "--combine", "all.pdf")
    assert pypdf.PdfReader("Bob.pdf").get_form_text_fields() == {"Name": "Bob", "office use": None}
    values = pypdf.PdfReader("all.pdf").get_form_text_fields()
    assert [values[f"Name_{number}"] for number in (1, 2, 3)] == NAMES
