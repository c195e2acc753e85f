"""What Word, Excel and PowerPoint draw alike: pictures, tables of shapes, charts and SmartArt."""

from collections import defaultdict
from collections.abc import Iterator

from artifacts.documents.content.addresses import CHART_DATA, Numbering
from artifacts.documents.content.blocks import BULLET, Aside, Item, ListItem, Note, table_of
from artifacts.documents.content.text_map import Passage, Piece, TextMap
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.ooxml.shape_text import passages, shown, struck, text_map
from artifacts.documents.package.elements import Element, children, find, integer, is_true, local
from artifacts.documents.package.parts import Package


def in_element(element: Element) -> TextMap:
    """The map of an element that holds nothing but its text."""
    return TextMap([Piece(element.text or "", element, lambda node, text: setattr(node, "text", text))])


def in_attribute(element: Element, name: str) -> TextMap:
    return TextMap([Piece(element.get(name, ""), element, lambda node, text: node.set(name, text))])


def description(properties: Element | None, at: str) -> Iterator[Item]:
    """The alternative text of a picture, which is all of it that can be read. It may be empty."""
    if properties is not None:
        text = in_attribute(properties, "descr" if properties.get("descr") else "title")
        yield Note(Aside.PICTURE, text.text.strip(), at=at)
        yield Passage(at, text)


def text_box(body: Element, at: str) -> Iterator[Item]:
    paragraphs = passages(body, at)
    if text := shown(paragraphs):
        yield Note(Aside.TEXT_BOX, text, at=at)
    yield from paragraphs


def link(label: str, target: str) -> list[Note]:
    """Where a link leads, unless its text already says so or it stays inside the document."""
    label = label.strip()
    is_shown = target.removeprefix("mailto:").rstrip("/") == label.rstrip("/")
    return [Note(Aside.LINK, target, label)] if ":" in target and not is_shown else []


def table(element: Element, at: str) -> Iterator[Item]:
    rows: list[list[str]] = []
    paragraphs: list[Passage] = []
    for number, row in enumerate(children(element, "tr"), 1):
        rows.append([])
        for column, cell in enumerate(children(row, "tc"), 1):
            covered = is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))
            own = [] if covered else passages(find(cell, "txBody"), f"{at}.r{number}.c{column}")
            rows[-1].append(shown(own))
            paragraphs += own
    yield from table_of(rows, at)
    yield from struck(paragraphs)
    yield from paragraphs


def graphic(package: Package, part: str, reference: Element, numbering: Numbering) -> Iterator[Item]:
    """The chart or SmartArt in another part that `reference`, an element of `part`, stands for."""
    is_chart = local(reference) == "chart"
    target = package.target(part, reference, "id" if is_chart else "dm")
    if target not in package:
        return
    if is_chart:
        yield from _chart(package.tree(target), numbering.next("chart"))
    else:
        yield from _diagram(package, part, package.tree(target), numbering.next("diagram"))


def _diagram(package: Package, part: str, root: Element, at: str) -> Iterator[Item]:
    # The shapes as they were last drawn are stored too, and are what most programs show.
    drawn = defaultdict(list)
    for pointer in root.iter("{*}dataModelExt") if package.editable else ():
        relationship = package.relationships(part).get(pointer.get("relId", ""))
        if relationship and relationship.target in package:
            for copy in map(text_map, package.tree(relationship.target).iter("{*}p")):
                drawn[copy.text].append(copy)
    shapes = Numbering(at)
    for body in (find(point, "t") for point in root.iter("{*}pt")):
        if text := shown(passages(body, "")):
            yield ListItem(0, BULLET, text, at=(shape := shapes.next("shape")))
            for passage in passages(body, shape):
                passage.copies += [drawn[passage.map.text].pop(0)] if drawn[passage.map.text] else []
                yield passage


def is_typed_title(value: Element) -> bool:
    """The newer kinds of chart store a title as they store a cell's value, but with no reference to a cell."""
    return value.find("../../../../{*}title/{*}tx/{*}txData/{*}v") is value and value.find("../{*}f") is None


def _chart(root: Element, at: str) -> Iterator[Item]:
    numbering = Numbering(at)
    titles, paragraphs = [], []
    for title in descendants(root, "title"):
        own = passages(find(title, "tx", "rich"), place := numbering.next("title"))
        for value in filter(is_typed_title, title.iter("{*}v")):
            own.append(Passage(place, typed := in_element(value)))
            own[-1].copies += (copy for copy in map(text_map, title.iter("{*}p")) if copy.text == typed.text)
        titles.append(shown(own) or "".join(value.text or "" for value in title.iter("{*}v")))
        paragraphs += own
    yield Note(Aside.CHART, "; ".join(filter(None, titles)) or "untitled", at=at)
    yield from table_of(_chart_data(root), f"{at}.{CHART_DATA}")
    yield from paragraphs


def _chart_data(root: Element) -> list[list[str]]:
    names = [""]
    categories: dict[int, str] = {}
    columns: list[dict[int, str]] = []
    for series in descendants(root, "ser"):
        own = _points(find(series, "cat")) or _points(find(series, "xVal"))
        name = " ".join(value.text or "" for label in children(series, "tx") for value in label.iter("{*}v"))
        if not columns:
            categories = own
        elif own and own != categories:
            names.append("")
            columns.append(own)
        names.append(name)
        columns.append(_points(find(series, "val")) or _points(find(series, "yVal")))
    indexes = sorted({index for column in columns for index in column})
    rows = [[column.get(index, "") for column in (categories, *columns)] for index in indexes]
    return [names, *rows] if rows else []


def _points(source: Element | None) -> dict[int, str]:
    """The values that a chart stores beside its references, by position."""
    from artifacts.documents.content.numbers.display import formatter

    if source is None:
        return {}
    numeric = next(source.iter("{*}numCache", "{*}numLit"), None) is not None
    show = formatter(source.findtext(".//{*}formatCode") or "General")
    points: dict[int, str] = {}
    for point in source.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        index = integer(point.get("idx"))
        # Categories with several levels give a position once for each, the innermost first.
        points[index] = f"{show(text) if numeric else text} {points.get(index, '')}".strip()
    return points
