"""Decks to revise: one with all that a slide can refer to, and one drawn by hand, as scripts and many people do."""

import io

import pptx
from lxml import etree
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches, Pt

from artifacts.documents.formats.ooxml.markup import element

SECTIONS = {"Opening": (1, 2), "Figures": (3, 4), "Closing": (5, 6)}
PRICES = [
    ["Region", "Item", "Price"],
    ["North", "Chair", "120"],
    ["", "Desk", "300"],
    ["South", "Lamp", "45"],
    ["Total", "", "465"],
]


def picture(width=120, height=80, colour="teal"):
    Image.new("RGB", (width, height), colour).save(data := io.BytesIO(), "PNG")
    return data


def full(path):
    """Six slides: a cover, animated bullets, a table, a chart, a picture among shapes, and links to the others."""
    deck = pptx.Presentation()
    slides = [deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (0, 1, 5, 5, 5, 1)]
    titles = ("Annual review", "Highlights", "Prices", "Sales", "Our shop", "Next steps")
    for slide, title in zip(slides, titles, strict=True):
        slide.shapes.title.text = title
    cover, bullets, prices, sales, shop, closing = slides
    cover.placeholders[1].text = "Larkspur Ltd"
    _write(
        bullets.placeholders[1],
        ["Revenue grew |strongly| this year", "\tNorth led", "Costs fell", "營收成長"],
    )
    _animate(bullets, bullets.placeholders[1], 4)
    bullets.notes_slide.notes_text_frame.text = "Thank the team.\nPause here."
    table = prices.shapes.add_table(5, 3, Inches(1), Inches(1.8), Inches(8), Inches(2.5)).table
    for row, texts in zip(table.rows, PRICES, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(4, 0).merge(table.cell(4, 1))
    for column in range(3):
        table.cell(4, column).text_frame.paragraphs[0].font.bold = True
    data = CategoryChartData()
    data.categories = ["Spring", "Autumn"]
    data.add_series("Secret units", (3, 5))
    sales.shapes.add_chart(
        XL_CHART_TYPE.COLUMN_CLUSTERED, Inches(0.5), Inches(1.8), Inches(5), Inches(4), data
    )
    sales.notes_slide.notes_text_frame.text = "Secret margin"
    photo = shop.shapes.add_picture(picture(), Inches(0.5), Inches(2), Inches(3))
    label = shop.shapes.add_shape(1, Inches(6), Inches(2), Inches(3), Inches(1))
    label.text = "Open daily"
    line = shop.shapes.add_connector(1, 0, 0, 1, 1)
    line.begin_connect(photo, 3)
    line.end_connect(label, 1)
    _animate(shop, label, 0)
    shop.shapes.add_group_shape().shapes.add_textbox(
        Inches(6), Inches(3.2), Inches(3), Inches(0.5)
    ).text = "Taipei"
    runs = _write(closing.placeholders[1], ["Read |the terms| first", "Back to sales"])
    runs[1].hyperlink.address = "https://example.com/terms"
    key = closing.part.relate_to(sales.part, pptx.opc.constants.RELATIONSHIP_TYPE.SLIDE)
    runs[3]._r.get_or_add_rPr().append(
        element(f'<a:hlinkClick r:id="{key}" action="ppaction://hlinksldjump"/>')
    )
    for slide in slides[1:]:
        _margins(slide)
    _sections(deck)
    deck.save(path)
    return path


def _write(shape, lines):
    """Words between bars are bold, and a tab is a level."""
    runs = []
    for index, line in enumerate(lines):
        paragraph = shape.text_frame.add_paragraph() if index else shape.text_frame.paragraphs[0]
        paragraph.level = line.count("\t")
        for place, words in enumerate(line.strip().split("|")):
            runs.append(run := paragraph.add_run())
            run.text, run.font.bold = words, place % 2 == 1 or None
    return runs


def _margins(slide):
    texts = {
        "ftr": (11, "<a:r><a:t>Internal</a:t></a:r>"),
        "sldNum": (
            12,
            '<a:fld id="{5D1C2B7E-8A40-4F63-9B15-3E7A6C0D94F2}" type="slidenum"><a:t>0</a:t></a:fld>',
        ),
    }
    for kind, (index, text) in texts.items():
        slide.shapes._spTree.append(
            element(
                f'<p:sp><p:nvSpPr><p:cNvPr id="{index + 30}" name="{kind}"/><p:cNvSpPr/><p:nvPr>'
                f'<p:ph type="{kind}" idx="{index}"/></p:nvPr></p:nvSpPr><p:spPr/>'
                f"<p:txBody><a:bodyPr/><a:p>{text}</a:p></p:txBody></p:sp>"
            )
        )


def _animate(slide, shape, paragraphs):
    """It appears on a click: paragraph by paragraph, or with none of them whole."""
    steps = ""
    for index in range(paragraphs or 1):
        first, text = (
            3 + 4 * index,
            f'<p:txEl><p:pRg st="{index}" end="{index}"/></p:txEl>' * bool(paragraphs),
        )
        steps += (
            f'<p:par><p:cTn id="{first}"><p:childTnLst><p:par><p:cTn id="{first + 1}"><p:childTnLst><p:par>'
            f'<p:cTn id="{first + 2}" presetID="1" presetClass="entr" nodeType="clickEffect"><p:childTnLst><p:set>'
            f'<p:cBhvr><p:cTn id="{first + 3}" dur="1"/><p:tgtEl><p:spTgt spid="{shape.shape_id}">{text}</p:spTgt>'
            f"</p:tgtEl></p:cBhvr></p:set>{'</p:childTnLst></p:cTn></p:par>' * 3}"
        )
    slide._element.append(
        element(
            '<p:timing><p:tnLst><p:par><p:cTn id="1" nodeType="tmRoot"><p:childTnLst><p:seq>'
            f'<p:cTn id="2" nodeType="mainSeq"><p:childTnLst>{steps}</p:childTnLst></p:cTn></p:seq></p:childTnLst>'
            f'</p:cTn></p:par></p:tnLst><p:bldLst><p:bldP spid="{shape.shape_id}" grpId="0"/></p:bldLst></p:timing>'
        )
    )


def _sections(deck):
    root = deck.part._element
    entries = list(root.sldIdLst)
    shown = "".join(f'<p:sld r:id="{entry.rId}"/>' for entry in entries[2:4])
    root.find("{*}notesSz").addnext(
        element(
            f'<p:custShowLst><p:custShow name="Short" id="0"><p:sldLst>{shown}</p:sldLst></p:custShow></p:custShowLst>'
        )
    )
    sections = "".join(
        f'<section name="{name}" id="{{0000000{first}-0000-4000-8000-000000000000}}"><sldIdLst>'
        + "".join(f'<sldId id="{entry.id}"/>' for entry in entries[first - 1 : last])
        + "</sldIdLst></section>"
        for name, (first, last) in SECTIONS.items()
    )
    root.append(
        extensions := element('<p:extLst><p:ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}"/></p:extLst>')
    )
    space = "http://schemas.microsoft.com/office/powerpoint/2010/main"
    extensions[0].append(etree.fromstring(f'<sectionLst xmlns="{space}">{sections}</sectionLst>'))


def drawn_by_hand(path):
    """Wide and dark, with text boxes on blank slides, a band and a logo."""
    deck = pptx.Presentation()
    deck.slide_width = Inches(13.333)
    for title in ("Market", "Product", "Team"):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor(0x10, 0x20, 0x38)
        slide.shapes.add_shape(1, 0, 0, Inches(0.25), deck.slide_height)
        slide.shapes.add_picture(picture(colour="orange"), Inches(12.2), Inches(0.3), Inches(0.8))
        for text, top, height, size, colour in (
            (title, 0.4, 0.9, 34, "FFC000"),
            (f"What we know of the {title.lower()}\nWhat is still open", 1.6, 4.8, 20, "FFFFFF"),
        ):
            frame = slide.shapes.add_textbox(
                Inches(0.8), Inches(top), Inches(11.2), Inches(height)
            ).text_frame
            frame.text, frame.word_wrap = text, True
            for font in (paragraph.runs[0].font for paragraph in frame.paragraphs):
                font.size, font.name, font.color.rgb = Pt(size), "Georgia", RGBColor.from_string(colour)
    deck.save(path)
    return path
