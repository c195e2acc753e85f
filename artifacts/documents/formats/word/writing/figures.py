"""The runs that show pictures and charts in a part of a Word document."""

from artifacts.documents.content.blocks import Chart, Picture
from artifacts.documents.formats.ooxml.markup import DRAWING, DRAWINGS, emu, escape
from artifacts.documents.formats.ooxml.media import add_picture
from artifacts.documents.formats.word.writing.design import Design

_CHART_HEIGHT = 210


def picture_run(design: Design, part: str, picture: Picture) -> str:
    # Room is left for the heading and the caption that have to stay with it.
    scale = min(1, design.width / picture.width, design.height * 0.8 / picture.height)
    width, height = picture.width * scale, picture.height * scale
    link = add_picture(design.package, part, picture)
    content = (
        f'<pic:pic xmlns:pic="{DRAWINGS}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/>'
        f'<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/>'
        '</a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
        f'<a:ext cx="{emu(width)}" cy="{emu(height)}"/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
    )
    return _inline(design, "picture", content, (width, height), picture.description)


def chart_run(design: Design, part: str, chart: Chart) -> str:
    # Imported late: it brings in the libraries for slides and for workbooks.
    from artifacts.documents.formats.ooxml.chart_writer import add_chart

    content = add_chart(design.package, part, chart, design.details, size=9, width=design.width)
    return _inline(design, "chart", content, (design.width, _CHART_HEIGHT), chart.description)


def _inline(design: Design, kind: str, content: str, size: tuple[float, float], description: str) -> str:
    number, (width, height) = next(design.drawing_ids), size
    return (
        f'<w:r><w:drawing><wp:inline xmlns:wp="{DRAWINGS}/wordprocessingDrawing"'
        ' distT="0" distB="0" distL="0" distR="0">'
        f'<wp:extent cx="{emu(width)}" cy="{emu(height)}"/>'
        f'<wp:docPr id="{number}" name="{kind.title()} {number}" descr="{escape(description)}"/>'
        f'<a:graphic xmlns:a="{DRAWING}"><a:graphicData uri="{DRAWINGS}/{kind}">{content}'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )
