import io
import re

import docx
import openpyxl
import pypdf
import pytest
from docx.shared import RGBColor

from tests.reading import extract

BODY, STYLES = "word/document.xml", "word/styles.xml"
CHAPTERS = "# Study\n\n## First\n\nText\n\n<!-- pagebreak -->\n\n## Second\n\n### Detail\n\nSee [it](#first)."


def paragraphs(made):
    return [(one.style.name, one.text) for one in docx.Document(made.path).paragraphs]


def footer(made):
    return docx.Document(made.path).sections[0].footer._element


def test_every_paragraph_has_a_real_style(make):
    source = "---\nsubtitle: Draft\nauthor: Mei\n---\n# Study\n\n## Aims\n\nText\n\n- a\n\n1. b\n\n> c\n\n```\nd\n```"
    made = make(source, "docx")
    assert paragraphs(made) == [
        ("Title", "Study"),
        ("Subtitle", "Draft"),
        ("Byline", "Mei"),
        ("Heading 1", "Aims"),
        ("Normal", "Text"),
        ("List Bullet", "a"),
        ("List Number", "b"),
        ("Quote", "c"),
        ("Code", "d"),
    ]
    properties = docx.Document(made.path).core_properties
    assert (properties.title, properties.author, properties.comments) == ("Study", "Mei", "")
    assert footer(made).xpath(".//w:instrText/text()") == [" PAGE ", " NUMPAGES "]


def test_lists_nest_and_each_counts_from_its_own_start(make):
    made = make("1. a\n   - b\n     1. c\n2. d\n\nText\n\n1. e\n\nText\n\n7. f", "docx")
    assert made.find(BODY, "//w:numPr/w:ilvl/@w:val") == ["0", "1", "2", "0", "0", "0"]
    assert re.findall(r"(\d)\. (\w)", extract(made.path).markdown) == list(zip("11217", "acdef", strict=True))


def test_a_table_repeats_its_header_and_fits_the_page(make):
    made = make(
        "| Item | Sum |\n|-|-|\n" + f"| {'long text ' * 30} | 1,200 |\n" * 3 + "| Total | 3,600 |", "docx"
    )
    assert [len(row.xpath("*/*[local-name()='tblHeader']")) for row in made.find(BODY, "//w:tr")] == [
        1,
        0,
        0,
        0,
        0,
    ]
    section, (table,) = docx.Document(made.path).sections[0], docx.Document(made.path).tables
    text, figures = (column.width for column in table.columns)
    assert text > 4 * figures
    assert text + figures == pytest.approx(section.page_width - 2 * section.left_margin, rel=0.01)
    assert made.find(BODY, "//w:tblLook/@w:lastRow") == ["1"]


def test_a_table_too_wide_for_the_page_is_reported(make):
    source = "|" + " Heading |" * 14 + "\n|" + "-|" * 14 + "\n|" + " 1,200,000 |" * 14
    assert make(source, "docx").codes == ["table_too_wide"]
    assert make(f"---\norientation: landscape\n---\n{source}", "docx").codes == []


def test_links_lead_outside_and_to_headings(make):
    made = make(CHAPTERS + " [Site](https://example.com/a?b=1&c=報) [gone](#none)", "docx")
    inner, outer = docx.Document(made.path).paragraphs[-1].hyperlinks
    assert outer.address == "https://example.com/a?b=1&c=%E5%A0%B1"
    assert inner.fragment == made.find(BODY, "//w:bookmarkStart/@w:name")[0]
    assert made.codes == ["link_dropped"]


def test_a_picture_fits_the_page_and_has_its_caption(make, photo):
    made = make(f"![The site]({photo})", "docx")
    (shape,) = docx.Document(made.path).inline_shapes
    assert shape.width.pt < 460
    assert shape.width / shape.height == pytest.approx(16 / 9, rel=0.01)
    assert paragraphs(made)[-1] == ("Caption", "The site")


def test_a_chart_is_native_and_its_labels_are_never_formulas(make):
    made = make('```chart\n{"categories": ["=1+1", "b"], "series": {"=2+2": [1, 2]}}\n```', "docx")
    assert made.find("word/charts/chart1.xml", "//c:val//c:v/text()") == ["1", "2"]
    data = openpyxl.load_workbook(io.BytesIO(made.parts["word/embeddings/data1.xlsx"])).active
    assert [(data[name].value, data[name].data_type) for name in ("A2", "B1")] == [
        ("=1+1", "s"),
        ("=2+2", "s"),
    ]


def test_chinese_text_gets_its_own_font_and_language(make):
    made = make("# 第三季銷售報告", "docx")
    assert made.find(STYLES, "//@w:eastAsia") == ["Microsoft JhengHei", "zh-TW"]
    assert not any(b"ja-JP" in part for part in made.parts.values())


def test_contents_give_the_real_pages(make):
    made = make(CHAPTERS, "docx", toc=True)
    entries = [
        "".join(link.xpath(".//*[local-name()='t']/text()"))
        for link in made.find(BODY, "//w:sdt//w:hyperlink")
    ]
    assert entries == ["First2", "Second3", "Detail3"]


def test_without_libreoffice_contents_are_made_with_a_warning(make, without_libreoffice):
    made = make(CHAPTERS, "docx", toc=True)
    assert (made.codes, len(made.find(BODY, "//w:sdt//w:hyperlink"))) == (["contents_unnumbered"], 3)


def test_a_template_gives_its_design_and_none_of_its_text(make, tmp_path, photo):
    house = docx.Document()
    house.styles["Heading 1"].font.color.rgb = RGBColor(0x8B, 0, 0)
    house.sections[0].header.paragraphs[0].text = "Larkspur Logistics"
    house.sections[0]._sectPr.append(
        docx.oxml.parse_xml(f'<w:pgNumType {docx.oxml.ns.nsdecls("w")} w:start="24"/>')
    )
    house.add_comment(house.add_paragraph().add_run("Secret offer"), "Secret remark")
    house.add_picture(str(tmp_path / photo))
    house.core_properties.author = "Secret author"
    house.save(tmp_path / "house.docx")
    made = make("# 報告\n\n## 重點\n\n| a |\n|-|\n| b |", "docx", template="house.docx")
    result = docx.Document(made.path)
    assert made.codes == ["template_text_dropped"]
    assert result.styles["Heading 1"].font.color.rgb == RGBColor(0x8B, 0, 0)
    assert result.sections[0].header.paragraphs[0].text == "Larkspur Logistics"
    # Its accent, 4F81BD, as much darker as white type needs.
    assert made.find(BODY, "//w:shd/@w:fill") == ["4774AA"]
    assert not made.find(BODY, "//w:pgNumType/@w:start")
    assert footer(made).xpath(".//w:instrText")
    assert not [name for name, part in made.parts.items() if b"Secret" in part or "media" in name]


def test_a_pdf_has_embedded_fonts_its_text_bookmarks_and_page_numbers(make):
    words = "「臺灣」とカタカナ、𠮷。"
    made = make(f"{CHAPTERS}\n\n{words}", "pdf")
    pdf = pypdf.PdfReader(made.path)
    fonts = [font.get_object() for page in pdf.pages for font in page["/Resources"]["/Font"].values()]
    assert fonts
    assert all(any(key.startswith("/FontFile") for key in font["/FontDescriptor"]) for font in fonts)
    assert made.findings == []
    assert words in extract(made.path).text
    assert [mark.title for mark in pdf.outline if not isinstance(mark, list)] == ["First", "Second"]
    assert "2 / 2" in extract(made.path).text


def test_a_character_that_no_font_has_is_reported(make):
    (finding,) = make("Logo: \U0010fff0", "pdf").findings
    assert (finding.code, finding.severity) == ("missing_glyph", "error")
    assert "U+10FFF0" in finding.message
