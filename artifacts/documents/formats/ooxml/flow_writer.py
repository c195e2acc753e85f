"""A flowchart as native shapes: one inline drawing for Word, or a group with glued connectors for a slide."""

from typing import NamedTuple

from artifacts.documents.content.flow_layout.fitting import lay_out
from artifacts.documents.content.flowcharts import Flowchart
from artifacts.documents.content.theme import Theme
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.fallbacks import COMPATIBILITY, for_powerpoint
from artifacts.documents.formats.ooxml.flow_shapes import Figure, figures
from artifacts.documents.formats.ooxml.markup import DRAWINGS, declared, emu, escape
from artifacts.documents.formats.ooxml.paint import Palette

_WORD_2010 = "http://schemas.microsoft.com/office/word/2010/wordprocessing"
# Room for the outermost lines.
_MARGIN = 2.0
_LEAST_SIZE = 5


class Drawn(NamedTuple):
    """`xml` declares its namespaces. It has used the ids before `next_id`, and its type is of `size` points."""

    xml: str
    width: float
    height: float
    size: float
    next_id: int


def word_flowchart(
    chart: Flowchart, theme: Theme, width: float, height: float, first_id: int, size: float = 10
) -> Drawn:
    """A child for a `w:r`, no larger than `width` and `height` in points."""
    drawing = lay_out(chart, width - 2 * _MARGIN, height - 2 * _MARGIN, size)
    if drawing.size < _LEAST_SIZE:
        raise InputError(
            f"The flowchart that begins with “{chart.nodes[0].text[:40]}” is too large to be read on a page:"
            " split it, or shorten its labels."
        )
    shapes = list(figures(chart, drawing, Palette(theme, theme), first_id + 1))
    width, height = drawing.bounds[2:]
    extent, margin = f'cx="{emu(width)}" cy="{emu(height)}"', emu(_MARGIN)
    xml = (
        f"<mc:AlternateContent {COMPATIBILITY}"
        f' {declared("aw")} xmlns:wp="{DRAWINGS}/wordprocessingDrawing" xmlns:wpg="{_WORD_2010}Group"'
        f' xmlns:wps="{_WORD_2010}Shape"><mc:Choice Requires="wpg"><w:drawing>'
        f'<wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {extent}/>'
        f'<wp:effectExtent l="{margin}" t="{margin}" r="{margin}" b="{margin}"/>'
        f'<wp:docPr id="{first_id}" name="Flowchart {first_id}" descr="{escape(chart.description)}"/>'
        f'<wp:cNvGraphicFramePr/><a:graphic><a:graphicData uri="{_WORD_2010}Group"><wpg:wgp><wpg:cNvGrpSpPr/>'
        f"<wpg:grpSpPr>{_frame(0, 0, extent)}</wpg:grpSpPr>{''.join(map(_word_shape, shapes))}</wpg:wgp>"
        "</a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice></mc:AlternateContent>"
    )
    return Drawn(xml, width + 2 * _MARGIN, height + 2 * _MARGIN, drawing.size, first_id + 1 + len(shapes))


def slide_flowchart(
    chart: Flowchart,
    theme: Theme,
    box: tuple[float, float, float, float],
    first_id: int,
    size: float = 18,
    language: str = "",
    file: Theme | None = None,
) -> Drawn:
    """A `p:grpSp` in the middle of `box`: left, top, width and height in points. `language` is a tag.

    On a template, `theme` has the colours that are seen in that place, and `file` those of the template's theme.
    """
    drawing = lay_out(chart, box[2], box[3], size)
    width, height = drawing.bounds[2:]
    left, top = box[0] + (box[2] - width) / 2, box[1] + (box[3] - height) / 2
    shapes = list(figures(chart, drawing.shifted(left, top), Palette(theme, file or theme), first_id + 1))
    frame = _frame(left, top, f'cx="{emu(width)}" cy="{emu(height)}"')
    xml = (
        f'<p:grpSp {declared("ap")}><p:nvGrpSpPr><p:cNvPr id="{first_id}" name="Flowchart {first_id}"'
        f' descr="{escape(chart.description)}"/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>'
        f"<p:grpSpPr>{frame}</p:grpSpPr>{''.join(_slide_shape(shape, language) for shape in shapes)}</p:grpSp>"
    )
    return Drawn(xml, width, height, drawing.size, first_id + 1 + len(shapes))


def _frame(left: float, top: float, extent: str) -> str:
    at = f'x="{emu(left)}" y="{emu(top)}"'
    return f"<a:xfrm><a:off {at}/><a:ext {extent}/><a:chOff {at}/><a:chExt {extent}/></a:xfrm>"


def _named(shape: Figure) -> str:
    return f'id="{shape.id}" name="{escape(" ".join(shape.name.split())[:40]) or "Box"}"'


def _word_shape(shape: Figure) -> str:
    kind = "<wps:cNvSpPr/>" if shape.glue is None else f"<wps:cNvCnPr>{shape.glue}</wps:cNvCnPr>"
    text = ""
    if shape.text:
        named = (
            {"tx1": "text1", "bg1": "background1"}.get(shape.ink.name) if not shape.ink.brightness else None
        )
        colour = f'<w:color w:val="{shape.ink.value}"' + (f' w:themeColor="{named}"/>' if named else "/>")
        looks = f'<w:rPr>{"<w:b/>" * shape.is_bold}{colour}<w:sz w:val="{round(shape.size * 2)}"/></w:rPr>'
        lines = "<w:br/>".join(f"<w:t>{escape(line)}</w:t>" for line in shape.text.split("\n"))
        # A set line height, or a document's grid and an East Asian font's tall lines would push the text out.
        text = (
            '<wps:txbx><w:txbxContent><w:p><w:pPr><w:snapToGrid w:val="0"/>'
            f'<w:spacing w:before="0" w:after="0" w:line="{round(shape.size * 25)}" w:lineRule="exact"/>'
            f'<w:ind w:left="0" w:right="0" w:firstLine="0"/><w:jc w:val="center"/>{looks}</w:pPr>'
            f"<w:r>{looks}{lines}</w:r></w:p></w:txbxContent></wps:txbx>"
        )
    return (
        f"<wps:wsp><wps:cNvPr {_named(shape)}/>{kind}<wps:spPr>{shape.properties}</wps:spPr>{text}"
        f"<wps:bodyPr {shape.body}><a:noAutofit/></wps:bodyPr></wps:wsp>"
    )


def _slide_shape(shape: Figure, language: str) -> str:
    named, properties = f"<p:cNvPr {_named(shape)}/>", f"<p:spPr>{shape.properties}</p:spPr>"
    if shape.glue is not None:
        kind = f"<p:cNvCxnSpPr>{shape.glue}</p:cNvCxnSpPr>"
        # LibreOffice finds its own way for a connector, through boxes and away from labels. It gets a plain line.
        return for_powerpoint(
            f"<p:cxnSp><p:nvCxnSpPr>{named}{kind}<p:nvPr/></p:nvCxnSpPr>{properties}</p:cxnSp>",
            f"<p:sp><p:nvSpPr>{named}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>{properties}</p:sp>",
        )
    tag = language and f' lang="{language}"'
    looks = (
        f'<a:rPr{tag} sz="{max(round(shape.size * 100), 100)}" b="{shape.is_bold:d}">{shape.ink.fill}</a:rPr>'
    )
    runs = (f"<a:r>{looks}<a:t>{escape(line)}</a:t></a:r>" for line in shape.text.splitlines())
    return (
        f"<p:sp><p:nvSpPr>{named}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>{properties}<p:txBody>"
        f'<a:bodyPr {shape.body}><a:noAutofit/></a:bodyPr><a:p><a:pPr algn="ctr"/>'
        f"{f'<a:br>{looks}</a:br>'.join(runs)}</a:p></p:txBody></p:sp>"
    )
