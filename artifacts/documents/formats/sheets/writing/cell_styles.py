"""The cell formats of one workbook."""

from enum import Enum, auto
from typing import Any

from artifacts.documents.content.blocks import Align
from artifacts.documents.content.language import Language
from artifacts.documents.content.spans import Span
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Theme

POINTS_PER_CHARACTER = 5.25
_HEADING_SIZES = {1: 16, 2: 12}


class Part(Enum):
    HEADER = auto()
    BODY = auto()
    TOTAL = auto()
    OUTSIDE = auto()


# LibreOffice drops a cell's right indent when it differs from its left neighbour in nothing but its number
# format. No eye tells these two apart.
_BLACKS = ("#000000", "#000001")


class Looks:
    def __init__(self, workbook: Any, language: Language, theme: Theme) -> None:
        self._workbook = workbook
        self.theme = theme
        self._cells: dict[tuple[object, ...], Any] = {}
        # A cell has one font for every script. The East Asian ones are larger, and wider in Latin letters.
        self.font = language.font or theme.text_font
        self.size, self._widening = (10, 1.14) if language.font else (11, 1.04)
        self._base = {"font_name": self.font, "font_size": self.size, "valign": "vcenter"}
        self._link = {"font_color": f"#{theme.link}", "underline": 1}
        ruled = {"bottom": 1, "bottom_color": f"#{theme.line}"}
        self._parts: dict[Part, dict[str, Any]] = {
            Part.HEADER: {"bold": True, "font_color": f"#{theme.paper}", "bg_color": f"#{theme.accent}"},
            Part.BODY: ruled,
            Part.TOTAL: ruled | {"bold": True, "bg_color": f"#{theme.wash}"},
            Part.OUTSIDE: {},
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

    def words(self, span: Span, level: int, wraps: bool = False) -> Any:
        key = (span.bold, span.italic, span.strike, bool(span.link), level, wraps)
        if key not in self._cells:
            own: dict[str, Any] = {"bold": span.bold, "italic": span.italic, "font_strikeout": span.strike}
            if level:
                own |= {
                    "bold": True,
                    "font_size": _HEADING_SIZES[level],
                    "font_color": f"#{self.theme.accent}",
                }
            own |= {"text_wrap": wraps} | (self._link if span.link else {})
            self._cells[key] = self._workbook.add_format(self._base | own)
        return self._cells[key]
