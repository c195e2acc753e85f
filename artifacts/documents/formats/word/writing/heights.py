"""Estimates the heights of our own paragraphs and rows: asking LibreOffice would take seconds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.line_breaks import count_lines
from artifacts.documents.formats.word.writing.styles import CELL_PADDING
from artifacts.documents.formats.word.writing.typography import Style
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

_BOLD, _DESCENT, _TALL_FORMULA = 1.04, 0.5, 16
# A template's tags: a statement will be gone, and a value is seldom as long as its expression.
_STATEMENT, _VALUE = re.compile(r"\{%.{0,300}?%\}"), re.compile(r"\{\{.{0,300}?\}\}")


@dataclass
class Piece:
    """A paragraph or a row, in points. One that may be split has the height of its `line`.

    `notes` is the room that its footnotes take. One that `is_kept` stays with the next.
    A figure that may be resized has a `least` height. A row that `is_padded` is one of a table with lines.
    """

    element: Element
    height: float
    is_kept: bool
    notes: float
    before: float = 0
    after: float = 0
    line: float = 0
    least: float = 0
    is_padded: bool = False


class Heights:
    def __init__(self, design: Design) -> None:
        self._design = design
        self._styles = {design.style(name): style for name, style in design.type.items()}
        package = design.package
        notes, entries = (
            [each for part in package.related(design.main, kind) for each in package.tree(part)]
            for kind in ("footnotes", "numbering")
        )
        self._notes = {attribute(each, "id"): each for each in notes}
        schemes = {attribute(each, "abstractNumId"): children(each, "lvl") for each in entries}
        self._levels = {
            attribute(each, "numId"): schemes.get(attribute(find(each, "abstractNumId")), [])
            for each in entries
        }

    def of(self, elements: Iterable[Element], width: float) -> float:
        height = above = 0.0
        for piece in self.pieces(elements, width):
            height, above = height + max(piece.before - above, 0) + piece.height + piece.after, piece.after
        return height

    def pieces(self, elements: Iterable[Element], width: float) -> Iterator[Piece]:
        for each in elements:
            if local(each) == "p":
                yield self._paragraph(each, width)
            elif local(each) == "tbl":
                yield from self._rows(each, width)
            elif local(each) in ("sdt", "sdtContent"):
                yield from self.pieces(each, width)

    def _paragraph(self, paragraph: Element, width: float) -> Piece:
        properties = find(paragraph, "pPr")
        style = self._styles.get(attribute(find(properties, "pStyle")), self._design.body)
        given, inset = find(properties, "spacing"), find(properties, "ind")
        before, after, line = (
            _points(given, name, getattr(style, name)) for name in ("before", "after", "line")
        )
        if inset is None and (
            levels := self._levels.get(attribute(find(properties, "numPr", "numId")) or "?")
        ):
            depth = integer(attribute(find(properties, "numPr", "ilvl")))
            inset = find(levels[min(depth, len(levels) - 1)], "pPr", "ind")
        room = width - _points(inset, "left", 22 * bool(style.inset))
        height = self._text(paragraph, style, line, room, indented=_points(inset, "firstLine", style.first))
        if (rule := find(properties, "pBdr", "bottom")) is not None:
            height += integer(attribute(rule, "space")) + 1.5
        elif "<w:bottom" in style.rules:
            height += 4.5 + 6.5 * ("<w:top" in style.rules)
        is_whole = style.keep or style.is_heading
        is_kept = is_whole or find(properties, "keepNext") is not None
        may_split = not is_kept and height >= 4 * line and find(paragraph, "r", "drawing") is None
        notes = self._notes_of(paragraph)
        return Piece(paragraph, height, is_kept, notes, before, after, line * may_split)

    def _rows(self, table: Element, width: float) -> Iterator[Piece]:
        margins = find(table, "tblPr", "tblCellMar")
        is_ruled = attribute(find(table, "tblPr", "tblStyle")) != self._design.style("Layout Table")
        across = sum(_points(find(margins, side), "w", CELL_PADDING * is_ruled) for side in ("left", "right"))
        down = sum(_points(find(margins, side), "w", 0) for side in ("top", "bottom")) + 0.5 * is_ruled
        for row in children(table, "tr"):
            height = _points(find(row, "trPr", "trHeight"), "val", 0)
            for cell in children(row, "tc"):
                room = _points(find(cell, "tcPr", "tcW"), "w", width) - across
                height = max(
                    height, self.of(cell, room - _points(find(cell, "tcPr", "tcMar", "right"), "w", 0))
                )
            is_kept = find(row, "tc", "p", "pPr", "keepNext") is not None
            line = self._design.body.line * (find(row, "trPr", "cantSplit") is None)
            yield Piece(row, height + down, is_kept, self._notes_of(row), line=line, is_padded=is_ruled)

    def _notes_of(self, holder: Element) -> float:
        marks = holder.iter("{*}footnoteReference") if self._notes else ()
        return sum(self.of(self._notes[attribute(each, "id")], self._design.width) for each in marks)

    def _text(self, paragraph: Element, style: Style, line: float, width: float, indented: float) -> float:
        if (extent := next(paragraph.iter("{*}extent"), None)) is not None:
            return max(integer(extent.get("cy")) / EMU_PER_POINT + _DESCENT, line)
        if find(paragraph, "oMathPara") is not None:
            return line + _TALL_FORMULA * (next(paragraph.iter("{*}f", "{*}nary", "{*}m"), None) is not None)
        text = "".join(
            "\n" if local(each) == "br" else each.text or "" for each in paragraph.iter("{*}t", "{*}br")
        )
        if "{" in text and not (text := _VALUE.sub("000000", _STATEMENT.sub("", text))):
            return -style.before - style.after
        size = integer(attribute(find(paragraph, "r", "rPr", "sz"))) / 2 or style.size
        room = max(width / size / (_BOLD if style.bold else 1), 1)
        lines = count_lines("\u3000" * bool(indented) + text, self._design.theme.text_font, room)
        return lines * (max(line, size * 1.22) if text else line)


def _points(holder: Element | None, name: str, default: float) -> float:
    return integer(value) / 20 if (value := attribute(holder, name)) else default
