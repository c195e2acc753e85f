"""Sets or removes a chart's titles, in the looks of those that it has, and makes room for new ones."""

from copy import deepcopy

from lxml import etree

from artifacts.documents.content.text_map import Passage
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.word_changes import edits_towards
from artifacts.documents.formats.ooxml.chart_sources import number
from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.formats.ooxml.shape_text import body_text, text_map
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    local,
    namespace,
    remove,
)


def title_of(chart: Element) -> str:
    text = find(chart, "title", "tx")
    values = () if text is None else text.iter("{*}v")
    return body_text(find(text, "rich")) or "".join(value.text or "" for value in values)


def set_title(chart: Element, text: str) -> None:
    title = find(chart, "title")
    # Unless this is set, Office shows a lone series' name as the title.
    remove(find(chart, "autoTitleDeleted"))
    child(chart, "autoTitleDeleted", 0 if title is None else chart.index(title) + 1, val="0" if text else "1")
    if not text:
        remove(title)
        return
    if title is None:
        title = child(chart, "title", 0)
        child(title, "overlay", val="0")
        resize_plot(chart, top=0.12)
    elif _outgrows_hole(chart, text):
        remove(find(title, "layout"))
        children(title, "overlay")[0].set("val", "0")
        resize_plot(chart, top=0.12)
    _write(title, text)


def _outgrows_hole(chart: Element, text: str) -> bool:
    is_ring = find(chart, "plotArea", "doughnutChart") is not None
    is_inside = is_ring and attribute(find(chart, "title", "overlay")) == "1"
    return is_inside and text_width(text, 1) > text_width(title_of(chart), 1) + 2


def set_axis_title(axis: Element, text: str) -> None:
    title = find(axis, "title")
    if not text:
        remove(title)
        return
    if title is None:
        before = ("axId", "scaling", "delete", "axPos", "majorGridlines", "minorGridlines")
        title = child(axis, "title", sum(local(each) in before for each in axis))
        child(title, "overlay", val="0")
        sides = {"l": "left", "r": "right", "t": "top"}
        resize_plot(
            next(axis.iterancestors("{*}chart")),
            **{sides.get(attribute(find(axis, "axPos")), "bottom"): 0.08},
        )
    _write(title, text)


def add_legend(chart: Element) -> None:
    legend = insert_before(chart, child(chart, "legend"), "plotVisOnly", "dispBlanksAs", "extLst")
    child(legend, "legendPos", val="b")
    child(legend, "overlay", val="0")
    resize_plot(chart, bottom=0.1)


def resize_plot(chart: Element, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> None:
    """A plot that was placed by hand gives up these shares of the chart, or something new would lie over it."""
    placed = find(chart, "plotArea", "layout", "manualLayout")
    for start, length, before, after in (("x", "w", left, right), ("y", "h", top, bottom)):
        at, size = (number(attribute(find(placed, name))) for name in (start, length))
        if at is not None and size is not None:
            children(placed, start)[0].set("val", f"{at + before:.4f}")
            children(placed, length)[0].set(
                "val", f"{max(min(size - before - after, 0.99 - at - before), 0.2):.4f}"
            )
    # The unit that stands above a scale goes down with it.
    for own in chart.iterfind("{*}plotArea/{*}valAx/{*}title/{*}layout/{*}manualLayout/{*}y") if top else ():
        own.set("val", f"{(number(attribute(own)) or 0) + top:.4f}")


def _write(title: Element, text: str) -> None:
    if (body := find(title, "tx", "rich")) is None or find(body, "p") is None:
        body = _new_body(title)
    paragraphs, lines = children(body, "p"), text.split("\n")
    for paragraph in paragraphs[len(lines) :]:
        remove(paragraph)
    last = min(len(paragraphs), len(lines)) - 1
    for paragraph, line in zip(paragraphs, [*lines[:last], "\n".join(lines[last:])], strict=False):
        for field in children(paragraph, "fld"):
            remove(field)
        passage = Passage("", text_map(paragraph))
        for edit in list(edits_towards(passage.map, line)):
            passage.map.stage(edit)
        list(passage.write())


def _new_body(title: Element) -> Element:
    """A title that came from a cell or from the series keeps its looks beside it."""
    remove(find(title, "tx"))
    body = child(child(title, "tx", 0), "rich")
    if (looks := find(title, "txPr")) is not None:
        body.extend(map(deepcopy, looks))
    drawing = namespace(title).replace("/chart}", "/main}")
    if find(body, "bodyPr") is None:
        body.insert(0, etree.Element(drawing + "bodyPr"))
    if find(body, "p") is None:
        etree.SubElement(body, drawing + "p")
    return body
