"""DrawingML, which Word, Excel and PowerPoint share: text in shapes, tables, charts and SmartArt."""

from collections.abc import Iterator

from artifacts.documents.content.blocks import (
    BULLET,
    Aside,
    Block,
    ListItem,
    Note,
    Table,
    struck_out,
    table_of,
)
from artifacts.documents.content.numerals import raised
from artifacts.documents.formats.ooxml import equations
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local
from artifacts.documents.package.parts import Package


def paragraph_text(paragraph: Element) -> str:
    pieces = [""]
    for child in paragraph:
        match local(child):
            case "r" | "fld":
                text = child.findtext("{*}t") or ""
                is_raised = integer(attribute(find(child, "rPr"), "baseline").rstrip("%")) > 0
                pieces.append(raised(text, after=pieces[-1]) if is_raised else text)
            case "br":
                pieces.append("\n")
            case "m":
                pieces.append(equations.linear(child))
    return "".join(pieces).replace("_x000B_", "\n").strip()


def body_text(body: Element | None) -> str:
    return "\n".join(filter(None, map(paragraph_text, children(body, "p"))))


def struck(shape: Element) -> Iterator[Note]:
    for paragraph in shape.iter("{*}p"):
        yield from struck_out(
            (run.findtext("{*}t") or "", attribute(find(run, "rPr"), "strike") in ("sngStrike", "dblStrike"))
            for run in children(paragraph, "r")
        )


def description(properties: Element | None) -> list[Note]:
    """The alternative text of a picture, which is all of it that can be read."""
    text = "" if properties is None else properties.get("descr") or properties.get("title") or ""
    return [Note(Aside.PICTURE, text.strip())] if text.strip() else []


def link(label: str, target: str) -> list[Note]:
    """Where a link leads, unless its text already says so or it stays inside the document."""
    label = label.strip()
    shown = target.removeprefix("mailto:").rstrip("/") == label.rstrip("/")
    return [Note(Aside.LINK, target, label)] if ":" in target and not shown else []


def table(element: Element) -> list[Table]:
    def text(cell: Element) -> str:
        covered = is_true(cell.get("hMerge")) or is_true(cell.get("vMerge"))
        return "" if covered else body_text(find(cell, "txBody"))

    return table_of([[text(cell) for cell in children(row, "tc")] for row in children(element, "tr")])


def graphic(package: Package, part: str, reference: Element) -> Iterator[Block]:
    """The chart or SmartArt in another part that `reference`, an element of `part`, stands for."""
    is_chart = local(reference) == "chart"
    target = package.target(part, reference, "id" if is_chart else "dm")
    if target not in package:
        return
    root = package.xml(target)
    if is_chart:
        yield from _chart(root)
    else:
        for point in root.iter("{*}pt"):
            if text := body_text(find(point, "t")):
                yield ListItem(0, BULLET, text)


def _chart(root: Element) -> Iterator[Block]:
    titles = [
        body_text(find(title, "tx", "rich")) or "".join(value.text or "" for value in title.iter("{*}v"))
        for title in root.iter("{*}title")
    ]
    yield Note(Aside.CHART, "; ".join(filter(None, titles)) or "untitled")
    names = [""]
    categories: dict[int, str] = {}
    columns: list[dict[int, str]] = []
    for series in root.iter("{*}ser"):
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
    if indexes:
        rows = [[column.get(index, "") for column in (categories, *columns)] for index in indexes]
        yield from table_of([names, *rows])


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
