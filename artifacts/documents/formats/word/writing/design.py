"""What new content takes from the Word document that it goes into: its page, colour, styles and free ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import count

from artifacts.documents.content.blocks import Chart
from artifacts.documents.content.details import Details, Paper
from artifacts.documents.formats.ooxml.markup import CONTENT, element, require_transitional, select
from artifacts.documents.formats.ooxml.theme_part import accent_of
from artifacts.documents.formats.word.stories import SIDE_STORIES
from artifacts.documents.formats.word.writing.styles import blank_styles, definitions
from artifacts.documents.formats.word.writing.typography import (
    UNKNOWN_WIDTH,
    Scale,
    body_style,
    font_width,
    paragraph_styles,
)
from artifacts.documents.package.elements import Element, attribute, children, find, integer
from artifacts.documents.package.parts import Package

PAPER_SIZES = {Paper.A4: (595.3, 841.9), Paper.LETTER: (612, 792)}
# From the edge of the page to the text, and to a header or footer.
MARGIN, HEADER_MARGIN = 68, 32
_POINTS = {"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 1, "pc": 12, "pi": 12}


class Design:
    """`width` and `height` are those of the last section's text area, in points. `is_own`: we know its fonts."""

    def __init__(
        self, package: Package, details: Details, scale: Scale | None = None, *, is_own: bool = False
    ) -> None:
        require_transitional(package)
        self.package, self.details, self.is_own = package, details, is_own
        self.main, self.scale = package.main, scale or Scale()
        # By the id of its drawing, each chart with the size for which its labels were placed.
        self.charts: dict[str, tuple[Chart, float, float]] = {}
        # By how much text is wider than it is estimated to be.
        self.widening = font_width(details.theme.text_font) if is_own else UNKNOWN_WIDTH
        self.width, self.height = text_area(find(package.tree(self.main), "body", "sectPr"), details.paper)
        accent = accent_of(package.related_xml(self.main, "theme")) or details.theme.accent
        self.theme = replace(details.theme, accents=(accent, *details.theme.accents[1:]))
        self.body = body_style(details, self.scale)
        self.styles = self.part("styles", blank_styles(self.body, self.theme))
        # Only a style's name is fixed: a Chinese Word numbers the ids.
        self._ids = {
            attribute(find(style, "name")).lower(): attribute(style, "styleId")
            for style in children(self.styles, "style")
        }
        self.type = paragraph_styles(details, self.theme, self.scale, self.width)
        self.definitions = definitions(self.type, self.theme, self._ids.get("normal", ""), is_own=is_own)

    @contextmanager
    def narrowed(self, width: float) -> Iterator[None]:
        """While what stands in a cell is written."""
        former, self.width = self.width, width
        yield
        self.width = former

    def part(self, kind: str, blank: str) -> Element:
        """The document's one part of this kind, which starts as `blank` where it has none."""
        if not self.package.related(self.main, kind):
            # There may still be a relationship to a part that was lost.
            self.package.drop(self.main, kind)
            self.package.add(self.main, kind, f"word/{kind}.xml", word_type(kind), blank)
        return self.package.tree(self.package.related(self.main, kind)[0])

    def style(self, name: str) -> str:
        """The id of the style, which is added if the document lacks it."""
        if name.lower() not in self._ids:
            key, taken = name.title().replace(" ", ""), select(self.styles, "w:style/@w:styleId")
            while key in taken:
                key += "_"
            kind, definition = self.definitions[name]
            head = f'<w:style w:type="{kind}" w:styleId="{key}"><w:name w:val="{name}"/>'
            self.styles.append(element(f"{head}{definition}</w:style>"))
            self._ids[name.lower()] = key
        return self._ids[name.lower()]

    def defined(self, name: str) -> Element:
        key = self.style(name)
        return next(each for each in children(self.styles, "style") if attribute(each, "styleId") == key)

    @cached_property
    def is_older(self) -> bool:
        """It is laid out as before Word 2013."""
        settings = self.package.related_xml(self.main, "settings")
        return settings is None or not select(
            settings, "//w:compatSetting[@w:name='compatibilityMode'][@w:val >= 15]"
        )

    @cached_property
    def drawing_ids(self) -> Iterator[int]:
        taken = set(map(integer, self._used("//w:drawing/*/*[local-name()='docPr']/@id")))
        return (number for number in count(1000) if number not in taken)

    @cached_property
    def bookmarks(self) -> Iterator[tuple[int, str]]:
        """Free ids, which revisions and comments share, and names that are free too with _Ref for _Toc."""
        ids, names = set(map(integer, self._used("//@w:id"))), set(self._used("//w:bookmarkStart/@w:name"))
        marks = ((number, f"_Toc{number + 1:09}") for number in count())
        taken = {name.replace("_Ref", "_Toc") for name in names}
        return ((number, name) for number, name in marks if number not in ids and name not in taken)

    def _used(self, path: str) -> list[str]:
        parts = (self.main, *self.package.related(self.main, *SIDE_STORIES))
        return [value for part in parts for value in select(self.package.tree(part), path)]


def text_area(section: Element | None, paper: Paper = Paper.A4) -> tuple[float, float]:
    size, margins = find(section, "pgSz"), find(section, "pgMar")
    across, down = PAPER_SIZES[paper]
    return (
        _points(size, "w", across) - _points(margins, "left") - _points(margins, "right"),
        _points(size, "h", down) - _points(margins, "top") - _points(margins, "bottom"),
    )


def word_type(kind: str) -> str:
    return f"{CONTENT}.wordprocessingml.{kind}+xml"


def _points(holder: Element | None, name: str, default: float = MARGIN) -> float:
    """A length is given in twentieths of a point, or with its unit."""
    if not (length := attribute(holder, name)):
        return default
    return abs(float(length[:-2]) * _POINTS[length[-2:]] if length[-2:] in _POINTS else float(length) / 20)
