"""Pictures, charts, diagrams and equations on lines of their own, and the captions of these and of tables."""

import re
from collections.abc import Iterator

from artifacts.documents.content.blocks import Align, Caption, Chart, Diagram, Equation, Picture
from artifacts.documents.formats.word.writing.fields import text_run
from artifacts.documents.formats.word.writing.figures import drawing_run, is_mark, shown_caption
from artifacts.documents.formats.word.writing.properties import aligned, spacing
from artifacts.documents.formats.word.writing.tables import cell_xml, grid_xml
from artifacts.documents.formats.word.writing.text import EAST_ASIAN, Text

_NUMBER_WIDTH = 40
_LEAST_CHART, _LEAST_PICTURE, _BAR, _BESIDE_BARS = 150, 165, 12, 56


def caption_xml(caption: Caption, text: Text, style: str = "caption", layout: str = "") -> str:
    label = ""
    if caption.number:
        look = text.style("Label")
        parting = "\u3000" if EAST_ASIAN.search(caption.word) else ". "
        label = text.references.label(caption, look) + text_run(parting, look) * bool(caption.text)
    return text.paragraph(style, label + text.runs(caption.text), layout)


def figure_xml(
    block: Picture | Chart | Diagram, text: Text, beside: Align | None, before: float
) -> Iterator[str]:
    """`beside` is the alignment of the line that it belongs to, as a seal does to a name."""
    caption, align = shown_caption(block), (block.align if isinstance(block, Picture) else None) or beside
    room = spacing(0, 10) if beside else spacing(before or None, None if caption else 14)
    drawing = drawing_run(text.design, text.part, block)
    if least := _least_height(block):
        text.elastic |= dict.fromkeys(re.findall(r'<wp:docPr id="(\d+)"', drawing), least)
    yield text.paragraph("Figure", drawing, room + aligned(align), keep=bool(caption))
    if caption:
        yield caption_xml(caption, text, layout=aligned(align))


def _least_height(block: Picture | Chart | Diagram) -> float:
    """To which it may shrink to fit a page. 0 for one whose size is fixed."""
    if isinstance(block, Chart) and block.style.kind == "bar":
        return _BESIDE_BARS + _BAR * len(block.categories) * (1 if block.style.stacked else len(block.series))
    is_free = isinstance(block, Picture) and not (block.is_sized or block.share or is_mark(block))
    return _LEAST_PICTURE if is_free else _LEAST_CHART * isinstance(block, Chart)


def equation_xml(equation: Equation, text: Text) -> str:
    """With a number it is a table: beside any other text, Word would set it as small as one within a line."""
    from artifacts.documents.formats.ooxml.math_writer import math_xml

    formula = text.paragraph("Equation", math_xml(equation.tex, display=True), aligned("center"))
    if not (caption := equation.caption) or not caption.number:
        return formula
    number = text_run("(") + text.references.label(caption._replace(word=""), "") + text_run(")")
    widths = [_NUMBER_WIDTH, max(text.design.width - 2 * _NUMBER_WIDTH, _NUMBER_WIDTH), _NUMBER_WIDTH]
    contents = (text.paragraph("Equation", ""), formula, text.paragraph("Equation", number, aligned("right")))
    cells = (cell_xml(*each, '<w:vAlign w:val="center"/>') for each in zip(widths, contents, strict=True))
    row = f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(cells)}</w:tr>"
    return grid_xml(text.design, "Layout Table", widths, [row], '<w:tblLook w:val="0600"/>')
