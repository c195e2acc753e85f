"""One of a series' sources, such as its name or its values: a reference to cells, and a copy of what they hold."""

from typing import NamedTuple

from artifacts.documents.content.cell_references import MAX_ROW, Area, area_of, column_letters
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, local

GENERAL = "General"


class Range(NamedTuple):
    sheet: str
    area: Area

    def __str__(self) -> str:
        top, left, bottom, right = self.area
        corners = dict.fromkeys((f"${column_letters(left)}${top}", f"${column_letters(right)}${bottom}"))
        return "'{}'!{}".format(self.sheet.replace("'", "''"), ":".join(corners))


class Stored(NamedTuple):
    """Only categories have several `levels`, the innermost first. A gap is empty, and so is the `code` of texts."""

    levels: tuple[tuple[str, ...], ...]
    code: str = ""

    @property
    def points(self) -> tuple[str, ...]:
        return self.levels[0]

    @property
    def numbers(self) -> list[float | None]:
        return [number(point) for point in self.points]


def number(stored: str) -> float | None:
    try:
        value = float(stored)
    except ValueError:
        return None
    return value if abs(value) < float("inf") else None


def part_of(series: Element, *names: str) -> Element | None:
    return next(series.iterchildren(*("{*}" + name for name in names)), None)


def categories_of(series: Element) -> Element | None:
    return part_of(series, "cat", "xVal")


def values_of(series: Element) -> Element | None:
    return part_of(series, "val", "yVal")


def name_of(series: Element) -> str:
    return " ".join(value.text or "" for label in children(series, "tx") for value in label.iter("{*}v"))


def stored_in(source: Element | None) -> Stored:
    if source is None:
        return Stored(((),))
    if local(source) == "tx":
        return Stored(((" ".join(value.text or "" for value in source.iter("{*}v")),),))
    levels = [
        {integer(point.get("idx")): point.findtext("{*}v") or "" for point in level.iter("{*}pt")}
        for level in list(source.iter("{*}lvl")) or [source]
    ]
    count = max(
        integer(attribute(source.find(".//{*}ptCount"))), *(max(each, default=-1) + 1 for each in levels)
    )
    is_numeric = part_of(source, "numRef", "numLit") is not None
    return Stored(
        tuple(tuple(level.get(index, "") for index in range(min(count, MAX_ROW))) for level in levels),
        (source.findtext(".//{*}formatCode") or GENERAL) if is_numeric else "",
    )


def range_of(source: Element) -> Range | None:
    """None for typed values, a defined name, or cells that do not lie together."""
    sheet, _, cells = (source.findtext("*/{*}f") or "").rpartition("!")
    area = area_of(cells)
    if not sheet or area is None or sheet.startswith("("):
        return None
    return Range(sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet, area)


def store(source: Element, stored: Stored, reference: str | None = None) -> None:
    """Without a `reference`, it keeps the one that it has."""
    if reference is None:
        reference = source.findtext("*/{*}f") or ""
    kind = "multiLvlStr" if len(stored.levels) > 1 else "num" if stored.code else "str"
    del source[:]
    holder = child(source, f"{kind}Ref")
    child(holder, "f").text = reference
    cache = child(holder, f"{kind}Cache")
    if stored.code:
        child(cache, "formatCode").text = stored.code
    child(cache, "ptCount", val=str(len(stored.points)))
    for level in stored.levels:
        parent = child(cache, "lvl") if len(stored.levels) > 1 else cache
        for index, text in enumerate(level):
            if text:
                child(child(parent, "pt", idx=str(index)), "v").text = text


def sources_of(series: Element) -> list[Element]:
    found = (find(series, "tx"), categories_of(series), values_of(series), find(series, "bubbleSize"))
    return [source for source in found if source is not None]
