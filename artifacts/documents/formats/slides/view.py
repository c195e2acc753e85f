"""A pptx: each slide's title, then its shapes from top to bottom, then notes and comments."""

from collections.abc import Iterator

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import (
    BULLET,
    Aside,
    Block,
    Caveat,
    Heading,
    Item,
    ListItem,
    Note,
    Paragraph,
    Section,
    Unit,
    plain,
)
from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.reading_order import Box, in_reading_order
from artifacts.documents.content.selection import Selection, some
from artifacts.documents.content.text_map import Passage, TextMap, numbered
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.ooxml.alternates import chosen, descendants
from artifacts.documents.formats.ooxml.shape_text import body_text, passages, shown, struck
from artifacts.documents.formats.slides.layouts import SHAPES, TITLES, Slide, placeholder_type, slide_parts
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local

_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_NUMBER_FRAMES = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_MARGINS = {"hdr": Aside.HEADER, "ftr": Aside.FOOTER, "dt": Aside.FOOTER}


def read(source: Source, selection: Selection) -> Iterator[Item]:
    package = source.package
    parts = slide_parts(package)
    authors = {
        author.get("id", ""): author.get("name", "")
        for part in package.related(package.main, "commentAuthors", "authors")
        for author in package.xml(part)
    }
    templates: dict[str, Element] = {}
    pictures_only = []
    for number in selection.numbers(len(parts), Unit.SLIDE):
        slide, at = Slide(package, parts[number - 1], templates), f"{Unit.SLIDE}{number}"
        numbering = Numbering(at)
        yield Section(Unit.SLIDE, number, len(parts), hidden=slide.root.get("show") in ("0", "false"), at=at)
        items = list(_shapes(slide, slide.tree, numbering))
        yield from items
        if all(isinstance(item, Note | Passage) for item in items) and _holds(slide, "blip"):
            pictures_only.append(number)
        if _holds(slide, "oleObj"):
            yield Caveat(f"Slide {number} has another file embedded in it, which is not read.")
        yield from _speaker_notes(slide, numbering)
        yield from _comments(slide, authors, numbering)
    if pictures_only:
        yield Caveat(f"Only pictures, whose text cannot be read, are on slide {some(pictures_only)}.")


def _holds(slide: Slide, name: str) -> bool:
    return next(descendants(slide.root, name), None) is not None


def _shapes(slide: Slide, tree: Element | None, numbering: Numbering) -> Iterator[Item]:
    """They are numbered from back to front, and read by their places."""
    placed: list[tuple[Box, list[Item]]] = []
    silent: list[Item] = []
    for shape in chosen(tree, *SHAPES):
        if is_true(attribute(shape.find("*/{*}cNvPr"), "hidden")):
            continue
        items = list(_shape(slide, shape, numbering))
        if placeholder_type(shape) in TITLES:
            yield from items
        elif any(not isinstance(item, Passage | Caveat) and plain(item) for item in items):
            placed.append((slide.box(shape) or Box(0, 0, 0, 0), items))
        else:
            silent += items
    for items in in_reading_order(placed):
        yield from items
    yield from silent


def _shape(slide: Slide, shape: Element, numbering: Numbering) -> Iterator[Item]:
    role = placeholder_type(shape)
    if local(shape) == "grpSp":
        yield from _shapes(slide, shape, numbering)
    elif local(shape) == "pic":
        yield from drawing.description(find(shape, "nvPicPr", "cNvPr"), numbering.next("picture"))
    elif local(shape) == "graphicFrame":
        for content in descendants(shape, "tbl", "chart", "relIds"):
            if local(content) == "tbl":
                yield from drawing.table(content, numbering.next("t"))
            else:
                yield from drawing.graphic(slide.package, slide.part, content, numbering)
    elif local(shape) == "sp" and role != "sldNum":
        yield from _text(slide, shape, numbering.next("title" if role in TITLES else "shape"))


def _text(slide: Slide, shape: Element, at: str) -> Iterator[Item]:
    role = placeholder_type(shape)
    paragraphs = passages(find(shape, "txBody"), at)
    if (text := shown(paragraphs)) and role in TITLES:
        yield Heading(3, text, at=at)
    elif text and role in _MARGINS:
        yield Note(_MARGINS[role], text, at=at)
    elif text:
        yield from _paragraphs(slide, shape, paragraphs, at)
    links = Numbering(at)
    for run in descendants(shape, "r") if text else ():
        target = slide.package.target(slide.part, find(run, "rPr", "hlinkClick"))
        yield from links.give(drawing.link(run.findtext("{*}t") or "", target))
    yield from struck(paragraphs)
    yield from paragraphs


def _paragraphs(slide: Slide, shape: Element, paragraphs: list[Passage], whole: str) -> Iterator[Block]:
    counts: dict[int, int] = {}
    for paragraph, passage in zip(children(find(shape, "txBody"), "p"), paragraphs, strict=True):
        text, at = passage.map.text.strip(), passage.at if len(paragraphs) > 1 else whole
        if not text:
            continue
        depth = min(integer(attribute(find(paragraph, "pPr"), "lvl")), 8)
        bullets = (
            bullet
            for properties in slide.paragraph_properties(shape, paragraph)
            for bullet in properties.iterchildren("{*}buNone", "{*}buChar", "{*}buBlip", "{*}buAutoNum")
        )
        bullet = next(bullets, None)
        kind = "buNone" if bullet is None else local(bullet)
        kept = depth if kind == "buAutoNum" else depth - 1
        counts = {level: count for level, count in counts.items() if level <= kept}
        if kind == "buAutoNum":
            counts[depth] = counts.get(depth, integer(attribute(bullet, "startAt"), 1) - 1) + 1
            marker = _number(counts[depth], attribute(bullet, "type"))
            passage.map = TextMap(numbered(marker, passage.map.pieces))
            yield ListItem(depth, marker, text, at=at)
        else:
            yield Paragraph(text, at=at) if kind == "buNone" else ListItem(depth, BULLET, text, at=at)


def _number(count: int, scheme: str) -> str:
    style = next((style for prefix, style in _NUMBER_STYLES.items() if scheme.startswith(prefix)), "decimal")
    frame = next((frame for suffix, frame in _NUMBER_FRAMES.items() if scheme.endswith(suffix)), "{}.")
    return frame.format(numeral(count, style))


def _speaker_notes(slide: Slide, numbering: Numbering) -> Iterator[Item]:
    for part in slide.package.related(slide.part, "notesSlide")[:1]:
        for shape in descendants(slide.package.tree(part), "sp"):
            # LibreOffice writes the page number of an old file's notes as a plain shape.
            is_field = shape.find(".//{*}fld") is not None and shape.find(".//{*}r") is None
            body = find(shape, "txBody")
            if not is_field and placeholder_type(shape) in ("body", "") and (text := body_text(body)):
                yield Note(Aside.SPEAKER_NOTES, text, at=(at := numbering.next(Aside.SPEAKER_NOTES)))
                yield from passages(body, at)


def _comments(slide: Slide, authors: dict[str, str], numbering: Numbering) -> Iterator[Item]:
    for part in slide.package.related(slide.part, "comments"):
        for comment in descendants(slide.package.tree(part), "cm", "reply"):
            at = numbering.next(Aside.COMMENT)
            paragraphs = [Passage(at, drawing.in_element(text)) for text in children(comment, "text")]
            paragraphs += passages(find(comment, "txBody"), at)
            if text := shown(paragraphs):
                yield Note(Aside.COMMENT, text, authors.get(comment.get("authorId", ""), ""), at=at)
            yield from paragraphs
