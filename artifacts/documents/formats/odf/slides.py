"""Reads an odp: each slide's title, then its shapes from top to bottom, then notes and comments."""

import re
from collections.abc import Iterator

from artifacts.documents.content.blocks import Aside, Heading, Item, Note, Section, Unit, flatten
from artifacts.documents.content.reading_order import Box, in_reading_order
from artifacts.documents.content.selection import Selection
from artifacts.documents.formats.odf.styles import value
from artifacts.documents.formats.odf.text import CONTENT, TextReader
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, children, find, local

_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1, "pc": 12, "px": 0.75}


def read(source: Source, selection: Selection) -> Iterator[Item]:
    root = source.package.xml(CONTENT)
    reader = TextReader(source.package, root)
    show = find(root, "body", "presentation")
    pages = children(show, "page")
    footers = {value(footer, "name"): footer.text or "" for footer in children(show, "footer-decl")}
    hidden = {
        value(style, "name")
        for style in children(find(root, "automatic-styles"), "style")
        if value(find(style, "drawing-page-properties"), "visibility") == "hidden"
    }
    for number in selection.numbers(len(pages), Unit.SLIDE):
        page = pages[number - 1]
        yield Section(Unit.SLIDE, number, len(pages), hidden=value(page, "style-name") in hidden)
        placed, comments = [], []
        for shape in page:
            if local(shape) == "annotation":
                comments += reader.comment(shape)
            elif local(shape) == "notes" or value(shape, "class") == "page-number":
                continue
            elif value(shape, "class") != "title":
                placed.append((_box(shape), list(reader.shape(shape))))
            elif title := flatten(list(reader.shape(shape))):
                yield Heading(3, title)
        for blocks in in_reading_order([entry for entry in placed if entry[1]]):
            yield from blocks
        if footer := footers.get(value(page, "use-footer-name"), "").strip():
            yield Note(Aside.FOOTER, footer)
        for frame in children(find(page, "notes"), "frame"):
            if value(frame, "class") in ("notes", "") and (text := flatten(list(reader.shape(frame)))):
                yield Note(Aside.SPEAKER_NOTES, text)
        yield from comments


def _box(shape: Element) -> Box:
    placed = next((element for element in shape.iter() if value(element, "width")), shape)

    def length(name: str) -> float:
        match = re.fullmatch(r"(-?\d*\.?\d+)(\w\w)", value(placed, name))
        return float(match[1]) * _POINTS.get(match[2], 1) if match else 0

    return Box(length("x"), length("y"), length("x") + length("width"), length("y") + length("height"))
