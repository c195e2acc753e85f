"""How much room the text of a shape or table takes. Line breaks are not stored, but estimated."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.text_width import WIDE, line_count, text_width
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

WHOLE = 100_000  # DrawingML's hundred percent.
DEFAULT_SIZE = 1800
LINE_HEIGHT = 1.2
# In a table LibreOffice, which makes the PDFs, spaces lines as their font says, and East Asian fonts are tall.
WIDE_LINE_HEIGHT = 1.45
_WIDE = re.compile(f"[{WIDE}]")
# Widths are estimated on the wide side.
WIDTH_SLACK = 1.08
_INSETS = {"lIns": 91_440, "rIns": 91_440, "tIns": 45_720, "bIns": 45_720}


def first_given(sources: Iterable[Element | None], name: str, default: str = "") -> str:
    return next(filter(None, (attribute(source, name) for source in sources)), default)


class TextFrame:
    """The text of a shape or a table cell, with the settings that it inherits. Lengths are EMU."""

    def __init__(self, slide: Slide, shape: Element) -> None:
        self._slide = slide
        self._shape = shape
        self._settings = [find(source, "txBody", "bodyPr") for source in slide.lineage(shape)]
        fits = (
            fit
            for settings in self._settings
            if settings is not None
            for fit in settings.iterchildren("{*}normAutofit", "{*}spAutoFit", "{*}noAutofit")
        )
        fit = next(fits, None)
        self.shrinks = fit is not None and local(fit) == "normAutofit"
        self.grows = fit is not None and local(fit) == "spAutoFit"
        self.scale = _share(attribute(fit, "fontScale"), 1)
        self.tightening = _share(attribute(fit, "lnSpcReduction"), 0)
        self.paragraphs = children(find(shape, "txBody"), "p")
        self._texts = [_typed(paragraph) for paragraph in self.paragraphs]
        while len(self.paragraphs) > 1 and not self._texts[len(self.paragraphs) - 1]:
            self.paragraphs.pop()
        self.text = "\n".join(filter(None, self._texts))

    def setting(self, name: str, default: str) -> str:
        return first_given(self._settings, name, default)

    def inner(self, box: Box) -> Box:
        left, right, top, bottom = (integer(self.setting(name, str(size))) for name, size in _INSETS.items())
        return Box(box.left + left, box.top + top, box.right - right, box.bottom - bottom)

    def drawn(self, box: Box) -> Box:
        """Where the text comes to lie."""
        inner = self.inner(box)
        room = inner.right - inner.left
        columns = max(integer(self.setting("numCol", "1")), 1)
        width, height = self.size(None if self.setting("wrap", "square") == "none" else room / columns)
        height /= columns
        alignment = first_given(self._slide.paragraph_properties(self._shape, self.paragraphs[0]), "algn")
        x = inner.left + (room - width) * {"ctr": 0.5, "r": 1}.get(alignment, 0)
        spare = inner.bottom - inner.top - height
        y = inner.top + spare * {"ctr": 0.5, "b": 1}.get(self.setting("anchor", "t"), 0)
        return Box(x, y, x + width, y + height)

    def size(self, room: float | None, wide_line: float = LINE_HEIGHT) -> tuple[float, float]:
        """The width and height of the text, wrapped to `room` if there is one."""
        width = height = 0.0
        for index, paragraph in enumerate(self.paragraphs):
            properties = list(self._slide.paragraph_properties(self._shape, paragraph))
            size = self.type_size(paragraph)
            text = self._texts[index]
            indent = integer(first_given(properties, "marL")) / EMU_PER_POINT
            longest = indent + max(map(_ems, text.split("\n"))) * size / WIDTH_SLACK
            lines = text.count("\n") + 1
            if room is not None:
                if longest > room / EMU_PER_POINT:
                    lines = line_count(text, size, max(room / EMU_PER_POINT - indent, size) * WIDTH_SLACK)
                longest = min(longest, room / EMU_PER_POINT)
            line = size * (LINE_HEIGHT if text.isascii() or not _WIDE.search(text) else wide_line)
            spacings = {local(each): each for source in reversed(properties) for each in source if len(each)}
            height += lines * (_spacing(spacings.get("lnSpc"), line, line) - line * self.tightening)
            height += _spacing(spacings.get("spcBef"), line, 0) * (index > 0)
            height += _spacing(spacings.get("spcAft"), line, 0) * (paragraph is not self.paragraphs[-1])
            width = max(width, longest)
        return width * EMU_PER_POINT, height * EMU_PER_POINT

    def type_size(self, paragraph: Element) -> float:
        """In points: that of the longest run, which decides where most lines break."""
        properties = self._slide.paragraph_properties(self._shape, paragraph)
        run = max(
            children(paragraph, "r"), key=lambda run: len(run[-1].text or "") if len(run) else 0, default=None
        )
        own = find(paragraph, "endParaRPr") if run is None else find(run, "rPr")
        size = first_given([own, *(find(source, "defRPr") for source in properties)], "sz")
        return max(integer(size, DEFAULT_SIZE) / 100 * self.scale, 1)


def has_text(holder: Element) -> bool:
    return any((each.text or "").strip() for each in holder.iter("{*}t"))


@lru_cache(maxsize=4096)
def _ems(line: str) -> float:
    return text_width(line, 1)


def _typed(paragraph: Element) -> str:
    """Near enough to what is shown, and far quicker to come by."""
    nodes = paragraph.iter("{*}t", "{*}br")
    return "".join("\n" if local(node) == "br" else node.text or "" for node in nodes).strip()


def _share(text: str, default: float) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else integer(text) / WHOLE if text else default


def _spacing(setting: Element | None, line: float, default: float) -> float:
    """In points. It is given either in points or as a share of the line."""
    if setting is None:
        return default
    given = setting[0]
    return integer(given.get("val")) / 100 if local(given) == "spcPts" else line * _share(attribute(given), 1)


def cell_margins(cell: Element) -> list[int]:
    """Left, right, top and bottom."""
    own = find(cell, "tcPr")
    return [integer(attribute(own, f"mar{name[0].upper()}"), size) for name, size in _INSETS.items()]


def row_heights(slide: Slide, table: Element, wide_line: float = WIDE_LINE_HEIGHT) -> Iterator[float]:
    """A row is as tall as it says, or as its fullest cell needs."""
    widths = [integer(column.get("w")) for column in children(find(table, "tblGrid"), "gridCol")]
    for row in children(table, "tr"):
        heights = [float(integer(row.get("h")))]
        for index, cell in enumerate(children(row, "tc")):
            if integer(cell.get("rowSpan"), 1) == 1:
                left, right, top, bottom = cell_margins(cell)
                room = sum(widths[index : index + integer(cell.get("gridSpan"), 1)]) - left - right
                heights.append(TextFrame(slide, cell).size(room, wide_line)[1] + top + bottom)
        yield max(heights)
