"""Reads a pptx: each slide's title, then its shapes from top to bottom, then notes and comments."""

from collections.abc import Iterator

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
)
from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.reading_order import Box, in_reading_order
from artifacts.documents.content.selection import Selection, page_numbers, some
from artifacts.documents.formats.ooxml import drawing
from artifacts.documents.formats.slides.layouts import SHAPES, TITLES, Slide, placeholder_type, slide_parts
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local
from artifacts.documents.package.parts import Package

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


def read(package: Package, selection: Selection) -> Iterator[Item]:
    parts = slide_parts(package)
    authors = {
        author.get("id", ""): author.get("name", "")
        for part in package.related(package.main, "commentAuthors", "authors")
        for author in package.xml(part)
    }
    templates: dict[str, Element] = {}
    pictures_only = []
    for number in page_numbers(selection.pages, len(parts), Unit.SLIDE):
        slide = Slide(package, parts[number - 1], templates)
        yield Section(Unit.SLIDE, number, len(parts), hidden=slide.root.get("show") in ("0", "false"))
        blocks = list(_shapes(slide, slide.tree))
        yield from blocks
        if all(isinstance(block, Note) for block in blocks) and slide.root.find(".//{*}blip") is not None:
            pictures_only.append(number)
        if slide.root.find(".//{*}oleObj") is not None:
            yield Caveat(f"Slide {number} has another file embedded in it, which is not read.")
        yield from _speaker_notes(slide)
        yield from _comments(slide, authors)
    if pictures_only:
        yield Caveat(f"Only pictures, whose text cannot be read, are on slide {some(pictures_only)}.")


def _shapes(slide: Slide, tree: Element | None) -> Iterator[Block]:
    shapes = [shape for shape in (() if tree is None else tree) if local(shape) in SHAPES]
    placed: list[tuple[Box, list[Block]]] = []
    for shape in shapes:
        if attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true"):
            continue
        blocks = list(_shape(slide, shape))
        if local(shape) != "grpSp":
            blocks += drawing.struck(shape)
        if placeholder_type(shape) in TITLES:
            yield from blocks
        elif blocks:
            placed.append((slide.box(shape) or Box(0, 0, 0, 0), blocks))
    for blocks in in_reading_order(placed):
        yield from blocks


def _shape(slide: Slide, shape: Element) -> Iterator[Block]:
    role = placeholder_type(shape)
    body = find(shape, "txBody")
    if local(shape) == "grpSp":
        yield from _shapes(slide, shape)
    elif local(shape) == "pic":
        yield from drawing.description(find(shape, "nvPicPr", "cNvPr"))
    elif local(shape) == "graphicFrame":
        for content in shape.iter("{*}tbl", "{*}chart", "{*}relIds"):
            is_table = local(content) == "tbl"
            yield from (
                drawing.table(content) if is_table else drawing.graphic(slide.package, slide.part, content)
            )
    elif role != "sldNum" and (text := drawing.body_text(body)):
        if role in TITLES:
            yield Heading(3, text)
        elif role in _MARGINS:
            yield Note(_MARGINS[role], text)
        else:
            yield from _paragraphs(slide, shape)
        for run in shape.iter("{*}r"):
            target = slide.package.target(slide.part, find(run, "rPr", "hlinkClick"))
            yield from drawing.link(run.findtext("{*}t") or "", target)


def _paragraphs(slide: Slide, shape: Element) -> Iterator[Block]:
    counts: dict[int, int] = {}
    for paragraph in children(find(shape, "txBody"), "p"):
        text = drawing.paragraph_text(paragraph)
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
            yield ListItem(depth, _number(counts[depth], attribute(bullet, "type")), text)
        else:
            yield Paragraph(text) if kind == "buNone" else ListItem(depth, BULLET, text)


def _number(count: int, scheme: str) -> str:
    style = next((style for prefix, style in _NUMBER_STYLES.items() if scheme.startswith(prefix)), "decimal")
    frame = next((frame for suffix, frame in _NUMBER_FRAMES.items() if scheme.endswith(suffix)), "{}.")
    return frame.format(numeral(count, style))


def _speaker_notes(slide: Slide) -> Iterator[Note]:
    notes = slide.package.related_xml(slide.part, "notesSlide")
    for shape in () if notes is None else notes.iter("{*}sp"):
        text = drawing.body_text(find(shape, "txBody"))
        # LibreOffice writes the page number of an old file's notes as a plain shape.
        is_field = shape.find(".//{*}fld") is not None and shape.find(".//{*}r") is None
        if text and not is_field and placeholder_type(shape) in ("body", ""):
            yield Note(Aside.SPEAKER_NOTES, text)


def _comments(slide: Slide, authors: dict[str, str]) -> Iterator[Note]:
    for part in slide.package.related(slide.part, "comments"):
        for comment in slide.package.xml(part).iter("{*}cm", "{*}reply"):
            if text := comment.findtext("{*}text") or drawing.body_text(find(comment, "txBody")):
                yield Note(Aside.COMMENT, text.strip(), authors.get(comment.get("authorId", ""), ""))
