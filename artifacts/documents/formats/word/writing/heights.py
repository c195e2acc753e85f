"""Estimates how many pages our own paragraphs and tables fill: asking LibreOffice would take seconds."""

from collections.abc import Iterable, Iterator

from artifacts.documents.content.text_width import line_count
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

# Widths are estimated on the wide side, and Calibri's letters take this share of them.
_LATIN = 0.885
_EQUATION = 30


class Heights:
    """In points."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self._styles = {design.style(name): style for name, style in design.type.items()}

    def pages(self, elements: Iterable[Element], taken: float) -> float:
        """1.5 for a page and a half. `taken` is the room that the first page has lost to other things."""
        page, pages, used, kept = self._design.height, 0, taken, 0.0
        for height, is_whole, is_kept in self._pieces(elements, self._design.width):
            if used + height > page:
                # What stays together moves to the next page as one.
                moved = kept + (height if is_whole or used + 30 > page else used + height - page)
                pages, used, kept = pages + 1, moved - height, 0
            used, kept = used + height, (kept + height) * is_kept
        return pages + used / page

    def of(self, elements: Iterable[Element], width: float) -> float:
        return sum(height for height, _, _ in self._pieces(elements, width))

    def _pieces(self, elements: Iterable[Element], width: float) -> Iterator[tuple[float, bool, bool]]:
        """The height of each paragraph and row, whether it is never split, and whether it stays with the next."""
        above = 0.0
        for each in elements:
            if local(each) == "p":
                style = self._styles.get(attribute(find(each, "pPr", "pStyle")), self._design.body)
                given = find(each, "pPr", "spacing")
                before, after, line = (
                    _points(given, name, getattr(style, name)) for name in ("before", "after", "line")
                )
                room = width - _points(
                    find(each, "pPr", "ind"), "left", 21 * (find(each, "pPr", "numPr") is not None)
                )
                height = self._text(each, style.size, line, room) + 9 * (
                    find(each, "pPr", "pBdr") is not None and line > 16
                )
                is_kept = style.keep or style.is_heading or find(each, "pPr", "keepNext") is not None
                yield max(before - above, 0) + height + after, is_kept or height < 4 * line, is_kept
                above = after
            elif local(each) == "tbl":
                margins = find(each, "tblPr", "tblCellMar")
                padding = sum(_points(find(margins, side), "w", 0) for side in ("top", "bottom")) + 0.5
                for row in children(each, "tr"):
                    cells = (
                        self.of(cell, _points(find(cell, "tcPr", "tcW"), "w", width) - 12)
                        for cell in children(row, "tc")
                    )
                    height = max(*cells, _points(find(row, "trPr", "trHeight"), "val", 0)) + padding
                    yield height, True, find(row, "tc", "p", "pPr", "keepNext") is not None
                above = 0

    def _text(self, paragraph: Element, size: float, line: float, width: float) -> float:
        if (extent := next(paragraph.iter("{*}extent"), None)) is not None:
            return max(integer(extent.get("cy")) / EMU_PER_POINT, line) + 3
        if find(paragraph, "oMathPara") is not None:
            return _EQUATION
        text = "".join(
            "\n" if local(each) == "br" else each.text or "" for each in paragraph.iter("{*}t", "{*}br")
        )
        scale = _LATIN * self._design.widening if not self._design.details.language.is_east_asian else 1
        return line_count(text, size * scale, max(width, size)) * line


def _points(holder: Element | None, name: str, default: float) -> float:
    return integer(value) / 20 if (value := attribute(holder, name)) else default
