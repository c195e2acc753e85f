"""Each piece of text in a shape, table or chart, with its colour and the colours behind it."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.backgrounds import Layers, Paper
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import TextFrame
from artifacts.documents.formats.slides.paint import Colour, colour_of, contrast, fill_in, over, paint_of
from artifacts.documents.formats.slides.properties import made
from artifacts.documents.formats.slides.table_styles import text_colour
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local

NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_PLAIN_STYLES = (NO_STYLE, "{5940675A-B579-460E-94D1-54222C63F5DA}")
_BESIDE = ("outEnd", "t", "b", "l", "r")


class Holder(NamedTuple):
    """A shape or a cell. `plain` is the colour of its text that names none."""

    element: Element
    paper: Paper
    plain: Element | None


def contrast_on(ink: Colour | None, paper: Paper) -> float:
    """Where it is worst, but for one point of many. What is not known passes."""
    if ink is None or not paper:
        return 21
    found = sorted(contrast(over((*ink, 1)[:4], each) or each, each) for each in paper)
    return found[len(found) > 2]


def holders_in(layers: Layers, shape: Element, box: Box) -> Iterator[Holder]:
    slide = layers.slide
    if local(shape) == "sp" and (frame := TextFrame(slide, shape)).paragraphs:
        is_level = frame.setting("vert", "horz") == "horz"
        area = frame.drawn(box) if frame.text and is_level else box
        styled = find(shape, "style", "fontRef", "*")
        plain = made(frame.paragraphs[0], "schemeClr", val="tx1") if styled is None else styled
        yield Holder(shape, layers.paper(shape, area), plain)
    for table in shape.iter("{*}tbl"):
        yield from _cells(layers, shape, table, box)


def _cells(layers: Layers, shape: Element, table: Element, box: Box) -> Iterator[Holder]:
    slide, rows = layers.slide, children(table, "tr")
    has_style = table.findtext("{*}tblPr/{*}tableStyleId", NO_STYLE) not in _PLAIN_STYLES
    styles = slide.package.related_xml(slide.package.main, "tableStyles") if has_style else None
    plain, whole = made(table, "schemeClr", val="tx1"), layers.paper(shape, box)
    tops = accumulate((integer(row.get("h")) for row in rows), initial=box.top)
    for row, top in zip(rows, tops, strict=False):
        band = Box(box.left, top, box.right, top + integer(row.get("h")))
        behind = whole if len(whole) == 1 else layers.paper(shape, band)
        for cell in children(row, "tc"):
            fill = fill_in([find(cell, "tcPr"), find(table, "tblPr")])
            # A table's style brings its own pairs of colours, unless a cell was given another.
            if not has_style:
                yield Holder(cell, filled(slide, fill, behind), plain)
            elif fill is not None:
                yield Holder(cell, filled(slide, fill, behind), text_colour(styles, table, cell))


def filled(slide: Slide, fill: Element | None, behind: Paper) -> Paper:
    if (paint := paint_of(slide, fill)) is None:
        return behind
    colours = [over(paint(0.5, 0.5), each) for each in behind or (None,)]
    return tuple(dict.fromkeys(filter(None, colours))) if all(colours) else ()


def runs_in(slide: Slide, holder: Holder) -> Iterator[tuple[Element, Element | None, Paper]]:
    """Runs and fields, each with its colour and what is behind it."""
    for paragraph in holder.element.iter("{*}p"):
        usual = [find(each, "defRPr") for each in slide.paragraph_properties(holder.element, paragraph)]
        for run in paragraph.iterchildren("{*}r", "{*}fld"):
            fill = fill_in([find(run, "rPr"), *usual])
            marker = colour_of(slide, find(run, "rPr", "highlight", "*"))
            ink = holder.plain if fill is None else find(fill, "*") if local(fill) == "solidFill" else None
            yield run, ink, (marker[:3],) if marker else holder.paper


def chart_in(layers: Layers, shape: Element, box: Box) -> tuple[Element, Paper] | None:
    """A chart's own XML, and what its axes and legend stand on."""
    slide = layers.slide
    part = slide.package.target(slide.part, next(shape.iter("{*}chart"), None))
    if part not in slide.package or slide.package.related(part, "themeOverride"):
        return None
    root = slide.package.tree(part)
    if find(root, "clrMapOvr") is not None:
        return None
    return root, filled(slide, fill_in([find(root, "spPr")]), layers.paper(shape, box))


def chart_texts(slide: Slide, root: Element, ground: Paper) -> Iterator[tuple[Element, Paper]]:
    """The properties of each kind of text that a chart shows in a colour that it names."""
    for looks in root.iter("{*}rPr", "{*}defRPr"):
        text = next(looks.iterancestors("{*}txPr", "{*}tx"), None)
        owner = None if text is None else text.getparent()
        if owner is None or find(looks, "solidFill") is None or is_true(attribute(find(owner, "delete"))):
            continue
        is_label = local(owner) in ("dLbl", "dLbls")
        if is_label and not any(
            local(each).startswith("show") and is_true(attribute(each)) for each in owner
        ):
            continue
        behind = _under_label(slide, owner, ground) if is_label else ground
        yield looks, behind if local(owner) == "chartSpace" else filled(slide, _own_fill(owner), behind)


def _own_fill(owner: Element | None) -> Element | None:
    return fill_in([find(owner, "spPr")])


def _under_label(slide: Slide, label: Element, ground: Paper) -> Paper:
    plot = next(each for each in label.iterancestors() if local(each).endswith(("Chart", "chartSpace")))
    place = attribute(find(label, "dLblPos"))
    if place in _BESIDE or local(plot) in ("lineChart", "scatterChart"):
        return filled(slide, _own_fill(plot.getparent()), ground)
    series = next(label.iterancestors("{*}ser"), None)
    points = {attribute(find(each, "idx")): each for each in children(series, "dPt")}
    is_inside = place in ("ctr", "inEnd", "inBase") or local(plot) == "doughnutChart"
    if not is_inside or find(label, "layout", "*") is not None or (points and local(label) == "dLbls"):
        return ()
    fill = _own_fill(points.get(attribute(find(label, "idx")), series))
    return () if fill is None else filled(slide, fill, ground)
