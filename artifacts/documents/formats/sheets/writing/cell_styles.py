"""The cell formats of one workbook."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.language import Language
from artifacts.documents.content.spans import Span
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner, Theme

POINTS_PER_CHARACTER = 5.25
_HEADING_SIZES = {1: 16, 2: 12}
_MARKED = {"bg_color": "#FFEB84"}


def drawn_width(widths: Sequence[float]) -> float:
    """Of these columns, in points. Excel adds five pixels to each."""
    return sum(widths) + 3.75 * len(widths)


class Part(Enum):
    HEADER = auto()
    BODY = auto()
    SUBTOTAL = auto()
    TOTAL = auto()
    OUTSIDE = auto()
    DOUBTFUL = auto()


# LibreOffice drops a cell's right indent when it differs from its left neighbour in nothing but its number
# format. No eye tells these two apart.
_BLACKS = ("#000000", "#000001")


def _header_and_total(theme: Theme) -> tuple[dict[str, Any], dict[str, Any]]:
    """The numbers are Excel's kinds of line: thin, medium and double."""
    accent, ink, wash = (f"#{colour}" for colour in (theme.accent, theme.ink, theme.wash))
    if theme.manner is Manner.MODERN:
        return {"font_color": f"#{theme.on(theme.accent)}", "bg_color": accent}, {"bg_color": wash}
    if theme.manner is Manner.MINIMAL:
        return {"font_color": ink, "bottom": 2, "bottom_color": accent}, {"bg_color": wash}
    rules = {"top_color": accent, "bottom_color": accent}
    header = {"font_color": f"#{theme.strong}", "bg_color": wash, "top": 2, "bottom": 1}
    return rules | header, rules | {"top": 1, "bottom": 6}


class Looks:
    def __init__(self, workbook: Any, language: Language, theme: Theme) -> None:
        self._workbook = workbook
        self.theme = theme
        self._cells: dict[tuple[object, ...], Any] = {}
        # A cell has one font for every script. The East Asian ones are larger, and most are wider than ours.
        self.font = theme.east_asian_font(language) or theme.text_font
        self._heading_font = theme.east_asian_font(language) or theme.heading_font
        self.size = 10 if language.font else 11
        self._widening = 1.04 if self.font == Theme.text_font else 1.14
        self._base = {"font_name": self.font, "font_size": self.size, "valign": "vcenter"}
        self._link = {"font_color": f"#{theme.link}", "underline": 1}
        ruled = {"bottom": 1, "bottom_color": f"#{theme.line}"}
        header, total = _header_and_total(theme)
        self._parts: dict[Part, dict[str, Any]] = {
            Part.HEADER: header | {"bold": True},
            Part.BODY: ruled,
            Part.TOTAL: ruled | total | {"bold": True},
            Part.SUBTOTAL: ruled | {"bg_color": f"#{theme.wash}"},
            Part.OUTSIDE: {},
            Part.DOUBTFUL: ruled | _MARKED,
        }

    def width(self, text: str, level: int = 0) -> float:
        """In points."""
        return text_width(text, self.measured_size(level))

    def measured_size(self, level: int = 0) -> float:
        return _HEADING_SIZES.get(level, self.size) * self._widening

    def cell(self, part: Part, shown: str, align: Align, indent: int, *flags: bool) -> Any:
        """`flags` say whether it is bold, wraps, is a link and lies in an odd column."""
        key = (part, shown, align, indent, flags)
        if key not in self._cells:
            bold, wraps, linked, is_odd = flags
            own = {
                "num_format": shown,
                "align": align.value,
                "indent": indent,
                "bold": bold,
                "text_wrap": wraps,
                "font_color": _BLACKS[is_odd],
            }
            self._cells[key] = self._workbook.add_format(
                self._base | own | self._parts[part] | (self._link if linked else {})
            )
        return self._cells[key]

    def words(self, span: Span, level: int, wraps: bool = False, is_marked: bool = False) -> Any:
        key = (span.bold, span.italic, span.strike, bool(span.link), level, wraps, is_marked)
        if key not in self._cells:
            own: dict[str, Any] = {"bold": span.bold, "italic": span.italic, "font_strikeout": span.strike}
            if level:
                own |= {
                    "bold": True,
                    "font_size": _HEADING_SIZES[level],
                    "font_name": self._heading_font,
                    "font_color": f"#{self.theme.ink if self.theme.manner is Manner.MINIMAL else self.theme.strong}",
                }
            own |= {"text_wrap": wraps} | (self._link if span.link else {}) | (_MARKED if is_marked else {})
            self._cells[key] = self._workbook.add_format(self._base | own)
        return self._cells[key]
