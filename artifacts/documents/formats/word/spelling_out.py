"""Writes out, in a copy of a docx, what Word works out on opening and LibreOffice does not.

It would restart articles that run on through chapters, leave out inserted web pages and texts, and draw a
dingbat font's letters.
"""

import io
import re
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from artifacts.documents.content.blocks import Aside, Block, Heading, ListItem, Note, Table, plain
from artifacts.documents.content.symbol_fonts import UNKNOWN, is_symbol_font
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.validity import word
from artifacts.documents.formats.validity.order import put_in_order
from artifacts.documents.formats.word.cascade import Cascade
from artifacts.documents.formats.word.lists import Lists
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.formats.word.view import inserted_blocks
from artifacts.documents.office import Office
from artifacts.documents.package.elements import (
    XML_SPACE,
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
    namespace,
    remove,
)
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package

_IN_TEXT, _IN_LISTS = (
    re.compile(rb"altChunk|(?i:wingdings|webdings|dingbats)"),
    re.compile(rb"lvlRestart|isLgl"),
)


class SpelledOut(NamedTuple):
    data: bytes
    has_fixed_numbers: bool = False
    has_inserted_files: bool = False


def spelled_out(data: bytes, office: Office, *, is_printed: bool = False) -> SpelledOut:
    """`data` is a docx that has passed the limits. Few have anything of the kind, and the others are not parsed."""
    with damage_reported():
        package = Package(io.BytesIO(data), editable=True)
        texts = (package.main, *package.related(package.main, "styles"))
        lists = package.related(package.main, "numbering")
        margins = package.related(package.main, "header", "footer")
        counting = (
            {part for part in margins if b"SECTIONPAGES" in package.read(part)} if is_printed else set()
        )
        restarts = is_printed and b"eachSect" in package.read(package.main)
        if (
            not (counting or restarts)
            and not any(_IN_TEXT.search(package.read(part)) for part in texts)
            and not any(_IN_LISTS.search(package.read(part)) for part in lists)
        ):
            return SpelledOut(data)
        root = package.tree(package.main)
        done = _fix_numbers(package, root), _inline_files(package, root, office)
        if counting or restarts:
            from artifacts.documents.formats.word.combining.for_libreoffice import (
                count_section_pages,
                number_footnotes,
            )

            if counting:
                count_section_pages(package, root, counting)
            if restarts:
                number_footnotes(package, root)
        if not _name_dingbats(package, root) and not any((*done, counting, restarts)):
            return SpelledOut(data)
        package.save(copy := io.BytesIO())
    return SpelledOut(copy.getvalue(), *done)


def _add(parent: Element, tag: str, index: int | None = None, **attributes: str) -> Element:
    return child(parent, tag, index, **{namespace(parent) + key: value for key, value in attributes.items()})


def _fix_numbers(package: Package, root: Element) -> bool:
    """Each such number becomes a list of its own, whose one level holds it as fixed text."""
    numbering = next(map(package.tree, package.related(package.main, "numbering")), None)
    if numbering is None or next(descendants(numbering, "lvlRestart", "isLgl"), None) is None:
        return False
    lists = Lists(package, Styles(package), lambda _: None)
    taken = (integer(attribute(each, name)) for each in numbering for name in ("numId", "abstractNumId"))
    free = count(max(taken, default=0) + 1)
    ids: dict[tuple[Element, str], str] = {}
    for paragraph in list(descendants(root, "p")):
        properties = find(paragraph, "pPr")
        if find(properties, "rPr", "del") is not None:
            continue
        listed, level = lists.marker(properties, package.main), lists.irregular_level(properties)
        if listed and level is not None:
            if (key := (level, listed[1])) not in ids:
                ids[key] = str(next(free))
                _add_fixed_list(numbering, ids[key], *key)
            properties = _add(paragraph, "pPr", 0) if properties is None else properties
            remove(find(properties, "numPr"))
            reference = _add(properties, "numPr")
            _add(reference, "ilvl", val="0")
            _add(reference, "numId", val=ids[key])
            put_in_order(properties, word.PROPERTIES)
    put_in_order(numbering, word.STRUCTURE)
    return bool(ids)


def _add_fixed_list(numbering: Element, list_id: str, level: Element, marker: str) -> None:
    fixed = _add(_add(numbering, "abstractNum", abstractNumId=list_id), "lvl", ilvl="0")
    _add(fixed, "numFmt", val="none")
    fixed.extend(map(deepcopy, children(level, "suff")))
    _add(fixed, "lvlText", val=marker)
    fixed.extend(deepcopy(each) for each in level if local(each) in ("lvlJc", "pPr", "rPr"))
    _add(_add(numbering, "num", numId=list_id), "abstractNumId", val=list_id)


def _name_dingbats(package: Package, root: Element) -> bool:
    """Each gets its character in Unicode, which some installed font draws."""
    roots = (root, *map(package.tree, package.related(package.main, "styles")))
    if not any(_is_dingbats(attribute(fonts, "ascii")) for each in roots for fonts in each.iter("{*}rFonts")):
        return False
    cascade, is_changed = Cascade(package, Styles(package)), False
    for text in root.iter(namespace(root) + "t"):
        style = attribute(find(next(text.iterancestors("{*}p"), None), "pPr", "pStyle"))
        fonts = cascade.looks(find(text.getparent(), "rPr"), style, None).symbols
        if fonts and _is_dingbats(fonts.ascii) and UNKNOWN not in (shown := fonts.show(text.text or "")):
            text.text, is_changed = shown, True
    return is_changed


def _is_dingbats(font: str) -> bool:
    """LibreOffice knows Symbol."""
    return is_symbol_font(font) and font.lower() != "symbol"


def _inline_files(package: Package, root: Element, office: Office) -> bool:
    """As plain paragraphs and tables. LibreOffice itself takes in only a docx."""
    references = [each for each in descendants(root, "altChunk") if not _is_zip(package, each)]
    if not references:
        return False
    for reference, blocks in zip(references, inserted_blocks(package, office, references), strict=True):
        for block in blocks:
            _add_block(reference, block)
        for written in [each for each in reference if local(each) != "altChunkPr"]:
            reference.addprevious(written)
        remove(reference)
    return True


def _is_zip(package: Package, reference: Element) -> bool:
    if (part := package.target(package.main, reference)) not in package:
        return False
    with package.open(part) as stream:
        return stream.read(2) == b"PK"


def _add_block(parent: Element, block: Block) -> None:
    if isinstance(block, Table):
        _add_table(parent, block.rows)
    elif isinstance(block, ListItem):
        _add_paragraph(parent, f"{'    ' * block.depth}{block.marker} {block.text}")
    elif not isinstance(block, Note) or block.kind not in (Aside.COMMENT, Aside.LINK, Aside.STRUCK_OUT):
        _add_paragraph(parent, plain(block), is_bold=isinstance(block, Heading))


def _add_table(parent: Element, rows: list[list[str]]) -> None:
    table = _add(parent, "tbl")
    properties = _add(table, "tblPr")
    _add(properties, "tblW", w="5000", type="pct")
    borders, grid = _add(properties, "tblBorders"), _add(table, "tblGrid")
    for side in ("top", "left", "bottom", "right", "insideH", "insideV"):
        _add(borders, side, val="single", sz="4")
    for _ in rows[0]:
        _add(grid, "gridCol", w="1000")
    for texts in rows:
        row = _add(table, "tr")
        for text in texts:
            _add_paragraph(_add(row, "tc"), text)
    # Without one, it would merge with a table that follows.
    _add(parent, "p")


def _add_paragraph(parent: Element, text: str, *, is_bold: bool = False) -> None:
    run = _add(_add(parent, "p"), "r")
    if is_bold:
        _add(_add(run, "rPr"), "b")
    for index, line in enumerate(text.split("\n")):
        if index:
            _add(run, "br")
        child(run, "t", None, **{XML_SPACE: "preserve"}).text = line
