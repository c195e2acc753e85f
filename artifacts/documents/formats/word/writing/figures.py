"""The runs that show pictures, charts and diagrams in a part of a Word document."""

import re
from dataclasses import replace

from artifacts.documents.content.blocks import Caption, Chart, Diagram, Picture
from artifacts.documents.formats.ooxml.markup import DRAWING, DRAWINGS, EMU_PER_POINT, emu, escape
from artifacts.documents.formats.ooxml.media import add_picture
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.package.elements import Element, attribute, find, integer

_CHART_HEIGHT, _CHART_TYPE = 210, 9
_MARK = re.compile(
    r"(?i)(\w+ ){0,2}(seal|stamp|logo|signature)|.{0,8}(印|印章|印鑑|公司章|大小章|簽名|签名|署名|標誌|ロゴ)"
)
# The room of a seal, a logo or a signature whose size is not given, and the most that its file measures.
_MARK_ROOM, _LARGEST_MARK = (150, 72), 600
_PNG_KIND, _WITH_ALPHA = 25, (b"\x04", b"\x06")


def is_mark(picture: Picture) -> bool:
    """A seal, logo or signature, rather than a figure: it is called one, or is small, square and cut out."""
    if picture.caption and picture.caption.number:
        return False
    is_cut_out = (
        picture.data.startswith(b"\x89PNG") and picture.data[_PNG_KIND : _PNG_KIND + 1] in _WITH_ALPHA
    )
    is_square = 0.9 < picture.width / picture.height < 1.1 and picture.width <= _LARGEST_MARK
    return bool(_MARK.fullmatch(picture.description)) or (
        is_cut_out and is_square and not picture.description
    )


def is_stamp(picture: Picture) -> bool:
    return is_mark(picture) or (picture.is_sized and picture.width <= _MARK_ROOM[1])


def shown_caption(block: Picture | Chart | Diagram) -> Caption | None:
    """The words that only describe a seal or a logo are no caption."""
    if (
        isinstance(block, Picture)
        and block.caption
        and block.caption.text == block.description
        and is_mark(block)
    ):
        return None
    return block.caption


def drawing_run(design: Design, part: str, block: Picture | Chart | Diagram) -> str:
    if isinstance(block, Diagram):
        return _diagram_run(design, block)
    return _chart_run(design, part, block) if isinstance(block, Chart) else picture_run(design, part, block)


def picture_run(design: Design, part: str, picture: Picture, room: tuple[float, float] | None = None) -> str:
    """At the size that was asked for, if the page allows. Otherwise within its `room`, and never enlarged."""
    scale = picture.share * design.width / picture.width or 1
    if not (picture.is_sized or picture.share):
        # A photograph that takes half a page leaves as large a hole when it moves to the next.
        tallest = design.height * (0.6 if picture.height >= picture.width else 0.37)
        across, down = room or (_MARK_ROOM if is_mark(picture) else (design.width, max(tallest, 260)))
        scale = min(1, across / picture.width, down / picture.height)
    # Room is left for the heading and the caption that have to stay with it.
    scale = min(scale, design.width / picture.width, design.height * 0.8 / picture.height)
    sized = replace(picture, width=picture.width * scale, height=picture.height * scale)
    return sized_picture_run(design, part, sized)


def sized_picture_run(design: Design, part: str, picture: Picture) -> str:
    """At exactly its size."""
    width, height = picture.width, picture.height
    link = add_picture(design.package, part, picture)
    content = (
        f'<pic:pic xmlns:pic="{DRAWINGS}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/>'
        f'<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/>'
        '</a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
        f'<a:ext cx="{emu(width)}" cy="{emu(height)}"/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
    )
    return _inline(design, "picture", content, (width, height), picture.description)


def _chart_run(design: Design, part: str, chart: Chart) -> str:
    # Imported late: it brings in the library for workbooks.
    from artifacts.documents.formats.ooxml.chart_writer import add_chart

    bars = (
        len(chart.categories)
        * (1 if chart.style.stacked else len(chart.series))
        * (chart.style.kind == "bar")
    )
    # Level bars are about as thick in one chart as in the next.
    height = bars * 15 + 90 + 24 * bool(chart.style.title) if bars else min(_CHART_HEIGHT, design.width * 0.8)
    height = min(height, design.height * 0.8)
    content = add_chart(design.package, part, chart, design.details, _CHART_TYPE, design.width, height)
    run = _inline(design, "chart", content, (design.width, height), chart.description)
    design.charts[re.findall(r'<wp:docPr id="(\d+)"', run)[0]] = chart, design.width, height
    return run


def refit_charts(design: Design, body: Element) -> None:
    """After their heights were changed: labels are placed by shares of it, and would run into each other."""
    for inline in body.iter("{*}inline") if design.charts else ():
        key, height = attribute(find(inline, "docPr"), "id"), integer(attribute(find(inline, "extent"), "cy"))
        if key in design.charts and emu(design.charts[key][2]) != height:
            from artifacts.documents.formats.ooxml.chart_writer import redraw_chart

            chart, width, _ = design.charts[key]
            design.charts[key] = chart, width, height / EMU_PER_POINT
            part = design.package.target(design.main, next(inline.iter("{*}chart")))
            redraw_chart(
                design.package, part, chart, design.details, _CHART_TYPE, width, height / EMU_PER_POINT
            )


def _diagram_run(design: Design, diagram: Diagram) -> str:
    from artifacts.documents.formats.ooxml.flow_writer import word_flowchart
    from artifacts.documents.formats.ooxml.paint import theme_in

    first = next(design.drawing_ids)
    theme = theme_in(design.package, design.main, design.theme)
    drawn = word_flowchart(diagram.flowchart, theme, design.width, design.height * 0.85, first, size=9.5)
    # Each of its shapes has taken an id too.
    next(number for number in design.drawing_ids if number >= drawn.next_id)
    return f"<w:r>{drawn.xml}</w:r>"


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
