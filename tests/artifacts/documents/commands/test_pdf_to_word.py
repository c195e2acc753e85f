"""`convert` of a PDF, a scan or a photo to a docx that can be edited."""

import io
import json
from dataclasses import replace
from pathlib import Path

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from PIL import Image, ImageDraw

from artifacts.documents.formats.pdf.scans import scan
from tests.pdf_specimens import FIRST, acro_form, across, form_object, one_page, simple_font, text, widget
from tests.reading import extract
from tests.scans import saved, scanned
from tests.specimens import parts, pdf, pdf_stream, pdf_text

FULL = "The tenant shall keep the rooms clean and in good repair at all times, and shall pay the"
AGREEMENT = """# Supply agreement

## Scope

The supplier delivers **oak desks** to the *head office* of the buyer, assembles them there, and takes all of the
packaging away again on the same day, under [these terms](https://example.com/terms?a=1&b=2).[^1]

- Desks
  - With drawers
- Chairs

### Payment

7. Order
8. Pay

| Item | Units | Price |
|---|--:|--:|
| Desk | 12 | 1,250.00 |
| Chair | 24 | 310.50 |

[^1]: As they were on 1 May.
"""


@pytest.fixture
def convert(cli):
    def run(source, *options):
        answer = json.loads(cli("convert", str(source), "--out", "a.docx", "--format", "json", *options).out)
        assert answer["marker"]
        document = docx.Document("a.docx")
        document.said = " ".join(finding["message"] for finding in answer["findings"])
        return document

    return run


def styled(document):
    return [(one.style.name, one.text) for one in document.paragraphs if one.text]


def texts(document):
    return [words for _, words in styled(document)]


def rows(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def lines(*each, x=72, top=700, step=14):
    return "".join(pdf_text(words, x, top - step * at) for at, words in enumerate(each))


def grid(table, top, xs=(72, 200, 400)):
    ys = [top - 20 * at for at in range(len(table) + 1)]
    content = "".join(f"{xs[0]} {y} m {xs[-1]} {y} l S\n" for y in ys)
    content += "".join(f"{x} {ys[0]} m {x} {ys[-1]} l S\n" for x in xs)
    placed = (
        (words, x + 4, y - 14)
        for row, y in zip(table, ys, strict=False)
        for words, x in zip(row, xs, strict=False)
    )
    return content + "".join(pdf_text(*one) for one in placed if one[0])


def test_a_printed_document_comes_back_with_its_structure_and_can_be_edited(succeeds, convert):
    Path("a.md").write_text(AGREEMENT)
    succeeds("create", "a.md", "--out", "a.pdf")
    document = convert("a.pdf")
    title, scope, prose, *rest = styled(document)
    assert [title, scope] == [("Title", "Supply agreement"), ("Heading 1", "Scope")]
    assert "takes all of the packaging away again on the same day, under these terms." in prose[1]
    assert [style for style, _ in rest] == [*["List Bullet"] * 3, "Heading 2", *["List Number"] * 2]
    assert rows(document.tables[0])[1:] == [["Desk", "12", "1,250.00"], ["Chair", "24", "310.50"]]
    paragraph = next(one for one in document.paragraphs if "oak" in one.text)
    assert [run.text.strip() for run in paragraph.runs if run.bold or run.italic] == [
        "oak desks",
        "head office",
    ]
    assert [link.url for link in paragraph.hyperlinks] == ["https://example.com/terms?a=1&b=2"]
    assert b"As they were on 1 May." in parts("a.docx")["word/footnotes.xml"]
    assert b"txbx" not in parts("a.docx")["word/document.xml"]
    Path("ops.json").write_text('[{"op": "insert", "after": "text:Order", "markdown": "1. Check"}]')
    succeeds("edit", "a.docx", "--out", "b.docx", "--ops", "ops.json")
    assert "  - With drawers" in (markdown := extract(Path("b.docx")).markdown)
    assert "7. Order\n8. Check\n9. Pay" in markdown


@pytest.mark.parametrize(
    "labels",
    [
        ["1.", "2.", "5.", "5.", "1."],
        ["3.1", "3.2", "3.4", "4.1", "4.1.1"],
        ["(g)", "(h)", "(i)", "(ii)", "(j)"],
        ["一、", "（一）", "（三）", "十一、", "十二、"],
    ],
)
def test_clauses_are_numbered_by_word_and_keep_the_numbers_that_were_printed(convert, labels):
    content = (
        text(f"{label} Rent is due." if label.isascii() else f"{label}租金。", y=700 - 20 * at)
        for at, label in enumerate(labels)
    )
    assert {style for style, _ in styled(convert(one_page("".join(content))))} == {"List Number"}
    assert [block.marker for block in extract(Path("a.docx")).blocks] == labels


def test_articles_are_headings_and_chinese_lines_join_without_a_space(convert):
    first = "承租人應於每月五日前給付租金，逾期未付者出租人得定期催告，經催告仍不給付時得"
    content = (
        text("第三條 租金") + text(first, y=680) + text("終止本契約。", y=664) + text("第五條 修繕", y=630)
    )
    document = convert(one_page(content + text("由出租人負責。", y=610)))
    assert styled(document)[:2] == [("Heading 1", "第三條 租金"), ("Body Text", first + "終止本契約。")]


def test_a_raised_figure_stays_raised_and_a_struck_price_struck(convert):
    content = (
        text("Area 40 m") + text("2", 126.5, 705, size=8) + text("Was 500", y=670) + "99 674 m 120 674 l S\n"
    )
    content += text("<b>Now</b>", y=640, font="I", state="1 0 0 rg") + "72 638 m 140 638 l S\n"
    document = convert(one_page(content, fonts=f"/I {simple_font('Times-Italic')}"))
    runs = [run for one in document.paragraphs for run in one.runs]
    assert [run.text for run in runs if run.font.superscript] == ["2"]
    assert [run.text for run in runs if run.font.strike] == ["500"]
    assert [(run.text, str(run.font.color.rgb)) for run in runs if run.underline] == [
        ("<b>Now</b>", "FF0000")
    ]


def test_short_lines_keep_their_side_and_are_not_joined(convert):
    content = text("No. 120", 481, 760) + text("345 kg", 487, 746) + text("Notice", 286, 725)
    *sided, _ = convert(one_page(content + lines(FULL, FULL, FULL, "rent."))).paragraphs
    assert [one.text for one in sided] == ["No. 120", "345 kg", "Notice"]
    assert sided[2].alignment == WD_ALIGN_PARAGRAPH.CENTER


def test_a_paragraph_runs_on_over_a_page_whose_header_and_number_leave_the_body(convert):
    def page(number, *body):
        return pdf_text("Lease - 2026", y=800) + lines(*body) + pdf_text(f"Page {number} of 2", 270, 40)

    source = pdf("a.pdf", page(1, FULL, FULL), page(2, "rent on time."))
    document = convert(source)
    assert texts(document) == [f"{FULL} {FULL} rent on time."]
    assert document.sections[0].header.paragraphs[0].text == "Lease - 2026"
    assert document.sections[0].footer._element.xpath(".//w:instrText/text()") == [" PAGE ", " NUMPAGES "]
    assert texts(convert(source, "--pages", "2"))[-1] == "rent on time."


def test_a_number_that_changes_from_page_to_page_is_no_page_number(convert):
    pages = (pdf_text(f"Invoice {number}", y=800) + pdf_text("Paid.") for number in (1, 2, 3))
    assert texts(convert(pdf("a.pdf", *pages)))[::2] == ["Invoice 1", "Invoice 2", "Invoice 3"]


def test_a_hyphen_goes_only_where_the_document_shows_the_word_whole(convert):
    content = lines(FULL[:-4] + " main-", "tenance of " + FULL[:-14] + " long-", "term maintenance.")
    (paragraph,) = texts(convert(pdf("a.pdf", content)))
    assert "pay maintenance of" in paragraph
    assert "long-term" in paragraph


def test_columns_stay_columns_and_their_text_one_paragraph(convert):
    column = ["tenants must return all of the keys, and then to"] * 6
    document = convert(one_page(across(column, column)))
    assert texts(document) == [" ".join(column * 2)]
    assert document.element.xpath("//w:cols/@w:num") == ["2"]


def test_a_table_goes_on_over_pages_with_one_header_its_widths_and_its_blank_rows(convert):
    head, fee, blank = ["Item", "Sum"], ["Fee", "1.50"], ["", ""]
    source = pdf("a.pdf", grid([head, fee, fee], 140), grid([head, fee, ["Tax", "2.00"], blank], 780))
    (table,) = convert(source).tables
    assert rows(table) == [head, fee, fee, fee, ["Tax", "2.00"], blank]
    assert [column.width.pt for column in table.columns] == pytest.approx([128, 200], abs=1)
    assert len(table._element.xpath(".//w:tblHeader")) == 1


def test_merged_cells_stay_merged(convert):
    content = "72 640 328 60 re S 72 680 m 400 680 l S 200 660 m 400 660 l S 200 640 m 200 680 l S\n"
    content += text("Prices", 76, 686) + text("Desk", 76, 666) + text("10", 204, 666) + text("20", 204, 646)
    assert rows(convert(one_page(content)).tables[0]) == [["Prices"] * 2, ["Desk", "10"], ["Desk", "20"]]


def test_a_picture_keeps_its_size_its_turn_and_its_mask(convert):
    image = "/Subtype /Image /Width 2 /Height 1 /BitsPerComponent 8 /Filter /ASCIIHexDecode /ColorSpace"
    objects = (
        pdf_stream("ff0000 0000ff>", f"{image} /DeviceRGB /SMask {FIRST + 1} 0 R"),
        pdf_stream("ff 00>", f"{image} /DeviceGray"),
    )
    content = text("Above") + "q 0 100 -50 0 200 570 cm /P Do Q\n" + text("Below", y=540)
    document = convert(one_page(content, *objects, resources=f"/XObject << /P {FIRST} 0 R >>"))
    assert [one.text for one in document.paragraphs] == ["Above", "", "Below"]
    assert [(round(one.width.pt), round(one.height.pt)) for one in document.inline_shapes] == [(50, 100)]
    picture = Image.open(io.BytesIO(parts("a.docx")["word/media/image1.png"]))
    assert picture.getpixel((20, picture.height - 5)) == (255, 0, 0, 255)
    assert picture.getpixel((20, 5))[3] == 0


def test_a_chart_is_one_picture_that_is_described_by_its_labels(convert):
    content = text("Sales rose.") + "95 500 m 300 500 l S\n"
    for at, height in enumerate((60, 90, 140)):
        content += f"q 0 0 1 rg {100 + 60 * at} 500 40 {height} re f Q\n" + text(
            f"Q{at + 1}", 112 + 60 * at, 488, size=9
        )
    document = convert(one_page(content + text("Figure 1. Sales", 100, 470, size=9)))
    assert texts(document) == ["Sales rose.", "Figure 1. Sales"]
    assert document.element.xpath("//wp:docPr/@descr") == ["Q1; Q2; Q3"]


def test_a_form_keeps_its_values_and_its_watermark_and_names_what_is_lost(convert):
    annotations = (
        widget("/FT /Tx /T (name) /V (Ann Lee)"),
        "<< /Type /Annot /Subtype /Text /Rect [400 700 420 720] /Contents (Check this) >>",
        "<< /Type /Annot /Subtype /Link /Rect [72 695 200 712] /A << /S /URI /URI (file:///a.exe) >> >>",
    )
    content = (
        text("Apply here") + text("Name:", 55, 606) + text("DRAFT", 200, 200, size=60, turn=".7 .7 -.7 .7")
    )
    document = convert(one_page(content, *annotations, root=acro_form(0)))
    assert [words.split() for words in texts(document)] == [["Apply", "here"], ["Name:", "Ann", "Lee"]]
    assert document.sections[0].header.paragraphs[0].text == "DRAFT"
    assert "comments and markup on page 1" in document.said
    assert "the targets of links on page 1" in document.said
    assert b"a.exe" not in b"".join(parts("a.docx").values())


def test_the_paper_is_as_it_is_read(convert):
    (section,) = convert(one_page(text("Sideways", 100, 100, turn="0 1 -1 0"), page="/Rotate 90")).sections
    assert (section.page_width.pt, section.page_height.pt) == (842, 595)


def test_a_blank_pdf_gives_a_blank_document(convert):
    assert texts(convert(pdf("a.pdf", "", ""))) == []


def test_a_scan_says_that_it_is_one_keeps_its_seal_and_marks_a_doubtful_number(convert, monkeypatch):
    def unsure_of_sevens(picture, recognise=scan.recognise):
        found = recognise(picture)
        doubted = [
            line._replace(characters=[one._replace(is_doubtful=one.text == "7") for one in line.characters])
            for line in found.lines
        ]
        return replace(found, lines=doubted)

    monkeypatch.setattr(scan, "recognise", unsure_of_sevens)
    page = scanned(
        pdf("a.pdf", lines("Received with thanks.", "The total is 1,275 dollars.", step=30)), dpi=150, tilt=0
    )
    ImageDraw.Draw(page).ellipse((450, 280, 560, 390), outline="red", width=8)
    Path("a.jpg").write_bytes(saved(page.crop((100, 220, 700, 460)), dpi=150))
    document = convert("a.jpg")
    assert "The total is 1,275 dollars." in " ".join(texts(document))
    assert [run.text for one in document.paragraphs for run in one.runs if run.font.highlight_color] == [
        "1,275"
    ]
    assert "by OCR" in document.said
    assert '"1,275"' in document.said
    assert len(document.element.xpath("//w:drawing")) == 1


def test_an_italic_f_does_not_swallow_the_space_beside_it(convert):
    content = "BT /I 12 Tf 72 700 Td [(Proof)-230(of)-230(fees)-230(of)-230(jobs)] TJ ET"
    source = one_page(content, fonts=f"/I {simple_font('Times-Italic')}")
    assert texts(convert(source)) == [extract(source).text] == ["Proof of fees of jobs"]


def test_vertical_writing_keeps_its_place_and_its_last_character_and_is_named(convert):
    column = (
        text(one, 110 - 17 * (at // 5), 670 - 12 * (at % 5))
        for at, one in enumerate("立約人是王小明先生本人")
    )
    document = convert(
        one_page(text("房屋租賃契約書如下所示。") + "".join(column) + text("甲方簽章：", y=580))
    )
    assert texts(document)[1:] == ["立約人是王小明先生本人", "甲方簽章："]
    assert "vertical or turned text on page 1" in document.said


def test_a_value_stands_beside_its_label_and_one_in_comb_boxes_is_whole(convert):
    comb = "".join(text(one, 5 + 20 * at, 5, size=10) for at, one in enumerate("A123456789"))
    field = widget(f"/FT /Tx /T (id) /V (A123456789) /Ff 16777216 /MaxLen 10 /AP << /N {FIRST + 1} 0 R >>")
    document = convert(one_page(text("Code", 50, 613), field, form_object(comb), root=acro_form(0)))
    assert styled(document) == [("Body Text", "Code\tA123456789")]


@pytest.mark.parametrize(
    ("drawn", "lost"),
    [
        ("", ""),
        (grid([["a", "b"], ["c", "d"]], 600), ""),
        ("q .9 .9 1 rg 0 0 595 842 re f Q\n", "frames or backgrounds"),
        ("60 680 300 40 re S\n", "frames or backgrounds"),
        (
            "72 500 328 100 re S 190 500 m 190 600 l S 72 580 m 400 580 l S\n"
            + across(["Part", "Desk"], ["Sizes"], xs=(76, 194), top=586, leading=20)
            + grid([["a", "b"], ["c", "d"]], 570, xs=(200, 300, 390)),
            "the nesting of tables",
        ),
    ],
)
def test_what_a_reader_would_miss_is_named(convert, drawn, lost):
    assert convert(one_page(drawn + text("Notice"))).said == f"Not carried over: {lost} on page 1." * bool(
        lost
    )


def test_white_text_stays_visible_without_what_was_behind_it(convert):
    image = "/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /Filter /ASCIIHexDecode /ColorSpace /DeviceGray"
    content = "q .95 g 60 690 400 30 re f 0 g 70 695 30 18 re f 60 0 0 30 70 590 cm /P Do Q\n"
    content += (
        text("New", state="1 g") + text("desks are in stock now", 102) + text("Sale", 80, 600, state="1 g")
    )
    document = convert(
        one_page(content, pdf_stream("20>", image), resources=f"/XObject << /P {FIRST} 0 R >>")
    )
    assert texts(document) == ["New desks are in stock now", "Sale"]
    white = "//w:r[w:rPr/w:color/@w:val='FFFFFF']"
    assert document.element.xpath(f"{white}/w:t/text()") == ["Sale"]
    assert document.element.xpath(f"{white}/w:rPr/w:shd/@w:fill") == ["404040"]


def test_a_picture_that_is_kept_brings_neither_the_guesses_nor_the_doubts_of_ocr(convert):
    picture = Image.new("L", (600, 400), "white")
    for at, words in enumerate(("Sales by region", "North 120", "South 340", "Units sold in the year")):
        ImageDraw.Draw(picture).text((40 + 60 * at, 20 + 100 * at), words, font_size=26)
    image = "/Subtype /Image /Width 600 /Height 400 /BitsPerComponent 8 /Filter /ASCIIHexDecode /ColorSpace /DeviceGray"
    content = lines(FULL, FULL, "rent.") + "q 450 0 0 300 72 300 cm /P Do Q\n"
    source = one_page(
        content, pdf_stream(picture.tobytes().hex() + ">", image), resources=f"/XObject << /P {FIRST} 0 R >>"
    )
    document = convert(source)
    assert (len(texts(document)), len(document.inline_shapes), document.said) == (1, 1, "")
    assert b"North" not in parts("a.docx")["word/document.xml"]


def test_labels_with_leading_dots_keep_to_the_left_of_their_cells(convert):
    table = [["Rent " + "." * 28, "10"], ["Gas " + "." * 29, "20"]]
    content = grid([*table, ["", "30"]], 600) + pdf_text("Tax " + "." * 22, 101, 546)
    labels = convert(one_page(content)).tables[0].columns[0].cells
    assert {cell.paragraphs[0].alignment for cell in labels} <= {None, WD_ALIGN_PARAGRAPH.LEFT}


def test_one_dash_is_no_bullet(convert):
    assert texts(convert(one_page(text("- Represents zero.")))) == ["- Represents zero."]
    assert texts(convert(one_page(lines("- Desks", "- Chairs")))) == ["Desks", "Chairs"]
