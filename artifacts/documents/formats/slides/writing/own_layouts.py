"""The master's artwork and the layouts of our own presentations, in each of the three manners."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from artifacts.documents.content.details import Details
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.formats.slides.writing.markup import Box, colour, geometry, picture_xml, quarter
from artifacts.documents.formats.slides.writing.master_shapes import art, label, level, placeholder, plain
from artifacts.documents.formats.slides.writing.palette import own_palette

WIDTH, HEIGHT = 960, 540
# The placeholders for the headings of cards are numbered from here, and those for their text ten further.
FIRST_HEADING = 20
# Stands for the relationship to the logo, which each part has of its own.
LOGO = "\0logo"
_MARGIN, _SIDE = 56, 340
_PAGE = Box(0, 0, WIDTH, HEIGHT)
_TITLE, _BODY = Box(_MARGIN, 28, 848, 72), Box(_MARGIN, 120, 848, 364)
_FOOT = Box(_MARGIN, 502, 848, 22)


class Own(StrEnum):
    COVER = "Title Slide"
    CONTENT = "Title and Content"
    SECTION = "Section Header"
    TWO = "Two Content"
    TITLE = "Title Only"
    SIDE = "Title Beside Content"
    STATEMENT = "Statement"
    TWO_CARDS = "Two Cards"
    THREE_CARDS = "Three Cards"
    FOUR_CARDS = "Four Cards"
    SIX_CARDS = "Six Cards"
    PICTURE_RIGHT = "Picture at Right"
    PICTURE_LEFT = "Picture at Left"
    PICTURE = "Full Picture"
    CLOSING = "Closing"
    PICTURE_COVER = "Title with Picture"


CARDS = {2: Own.TWO_CARDS, 3: Own.THREE_CARDS, 4: Own.FOUR_CARDS, 6: Own.SIX_CARDS}


class Drawn(NamedTuple):
    """A layout. One with a `ground` shows none of the master's artwork."""

    name: Own
    shapes: str
    kind: str = ""
    ground: str = ""


class OwnLayouts:
    def __init__(self, details: Details) -> None:
        self.palette = palette = own_palette(details.theme)
        self._company, manner = details.company, details.theme.manner
        self._is_modern, self._is_classic = manner is Manner.MODERN, manner is Manner.CLASSIC
        # A footer usually has the name without its `Ltd`.
        name, short = details.company.name, details.footer.partition("·")[0].strip()
        self._name_at_foot = "" if name in details.footer or (short and short in name) else name
        self._ids = count(100)
        # Higher where a rule stands under it, which the content must not crowd.
        self._title = _TITLE._replace(top=_TITLE.top - 10 * self._is_classic)
        self._align = "ctr" if self._is_classic else "l"
        self._heading = palette.ink if manner is Manner.MINIMAL else palette.strong
        self._mark = palette.accent if manner is Manner.MINIMAL else palette.second
        # The ground of covers and panels, and the colours of a title and of text on it.
        self._ground = palette.solid if self._is_modern else palette.wash
        self._inks = (palette.on_solid,) * 2 if self._is_modern else (self._heading, palette.muted)

    def title_style(self, size: float = 28, ink: str = "", align: str = "") -> str:
        return plain(size, ink or self._heading, align or self._align, is_title=True)

    def master(self) -> str:
        if self._is_classic:
            marks = self._double_rule(Box(_MARGIN, self._title.bottom + 2, 848, 0))
        elif self._is_modern:
            marks = self._art(Box(0, 46, 14, 36), self.palette.second)
        else:
            marks = self._art(Box(_MARGIN, 0, 40, 8), self.palette.accent)
        text = placeholder("title", 0, self._title, "ctr") + placeholder("body", 1, _BODY)
        return marks + text + self._foot(_FOOT, 3)

    def layouts(self) -> Iterator[Drawn]:
        title, paper = placeholder("title", 0), colour("bg1")
        top = title + placeholder("ftr", 11) + placeholder("sldNum", 12)
        halves = enumerate(_BODY.across((1, 1), 32), 1)
        yield self._cover(Own.COVER, "title")
        yield Drawn(Own.CONTENT, top + placeholder("", 1), "obj")
        yield self._section()
        yield Drawn(
            Own.TWO, top + "".join(placeholder("", at, box, style=level(20)) for at, box in halves), "twoObj"
        )
        yield Drawn(Own.TITLE, top, "titleOnly")
        yield Drawn(Own.SIDE, self._side(), ground=paper)
        yield self._statement()
        for number, name in CARDS.items():
            yield Drawn(name, top + self._cards(number))
        yield Drawn(Own.PICTURE_RIGHT, self._half(*_PAGE.across((1, 1), 0)), ground=paper)
        yield Drawn(Own.PICTURE_LEFT, self._half(*reversed(_PAGE.across((1, 1), 0))), ground=paper)
        yield Drawn(Own.PICTURE, self._full_picture(), ground=paper)
        yield self._cover(Own.CLOSING)
        yield self._picture_cover()

    def _art(self, box: Box, paint: str, shape: str = "rect", edge: str = "", **guides: float) -> str:
        return art(next(self._ids), box, paint, geometry(shape, **guides), edge)

    def _double_rule(self, box: Box) -> str:
        thick = self._art(box._replace(height=1.5), self.palette.second)
        return thick + self._art(box._replace(top=box.top + 3.5, height=0.5), self.palette.second)

    def _logo(self, room: Box, share: float) -> tuple[str, float]:
        """The logo and its width. It stands this far across the room."""
        if (logo := self._company.logo) is None:
            return "", 0
        scale = min(room.width / logo.width, room.height / logo.height)
        width, height = logo.width * scale, logo.height * scale
        box = Box(
            room.left + (room.width - width) * share, room.top + (room.height - height) / 2, width, height
        )
        about = escape(self._company.name or logo.description or "Logo")
        return picture_xml(f'<p:cNvPr id="{next(self._ids)}" name="Logo" descr="{about}"/>', LOGO, box), width

    def _foot(self, box: Box, index: int = 11, ink: str = "") -> str:
        """The footer, the company and the number. On a dark ground the logo gets a light one of its own."""
        logo, taken = self._logo(Box(box.right - 136, box.top - 2, 96, 26), 1)
        if logo and ink and self._is_modern:
            plate = Box(box.right - 43 - taken, box.top - 5, taken + 6, 32)
            logo = self._art(plate, colour("bg1"), "roundRect", adj=18_000) + logo
        name, style = self._name_at_foot, plain(11, ink or self.palette.muted, "r")
        if name and not logo and (width := text_width(name, 11.5) + 4) < box.width * 0.4:
            logo = label(
                next(self._ids),
                Box(box.right - 40 - (taken := width), box.top, width, box.height),
                name,
                style,
            )
        footer = box.less(right=taken + 52)
        return (
            logo
            + placeholder("ftr", index, footer, "ctr", plain(11, ink or self.palette.muted))
            + placeholder("sldNum", index + 1, box.less(left=box.width - 32), "ctr", style)
        )

    def _quarters(self, left: float, top: float, side: float, rows: int) -> str:
        """Squares and quarter circles, two to a row."""
        lighter, darker = self.palette.shades
        cells = (
            (lighter, 1, 1),
            (darker, 0, 1),
            (darker, 1, 0),
            (self.palette.second, 0, 1),
            (lighter, 0, 0),
            (darker, 0, 0),
        )
        shapes = ""
        for at, (paint, x, y) in enumerate(cells[: rows * 2]):
            box = Box(left + at % 2 * side, top + at // 2 * side, side, side)
            shapes += art(next(self._ids), box, paint, quarter(x, y))
        return shapes

    def _cover(self, name: Own, kind: str = "") -> Drawn:
        palette, company = self.palette, self._company
        has_company = bool(company.name or company.logo)
        title, text, strip = Box(72, 90, 816, 200), Box(72, 326, 816, 118), Box(72, 468, 816, 44)
        ground = self._ground
        if self._is_modern:
            side = 148 if has_company else 180
            title, text = (each._replace(width=WIDTH - 2 * side - 104) for each in (title, text))
            title, text = (each._replace(top=each.top - 30 * has_company) for each in (title, text))
            shapes = self._quarters(WIDTH - 2 * side, 0, side, 3)
            shapes += self._art(_PAGE.less(top=3 * side), colour("bg1")) if has_company else ""
            strip = strip._replace(top=470)
        elif self._is_classic:
            frames = (_PAGE.less(*[inset] * 4) for inset in (22, 27))
            shapes = "".join(self._art(each, "", edge=palette.second) for each in frames)
            shapes += self._art(Box(440, 257, 80, 1.5), palette.second)
            title, text = title._replace(top=56, height=184), text._replace(top=276, height=136)
            strip = strip._replace(top=428)
        else:
            ground, shapes = colour("bg1"), self._art(Box(72, 0, 72, 14), palette.accent)
            shapes += self._art(Box(72, 267, 816, 0.75), palette.ink)
            shapes += self._art(_PAGE.less(top=444), palette.wash) if has_company else ""
            title, text, strip = title._replace(top=50), text._replace(top=286), strip._replace(top=470)
        shapes += placeholder("ctrTitle", 0, title, "b", self.title_style(44, self._inks[0]))
        shapes += placeholder("subTitle", 1, text, style=plain(20, self._inks[1], self._align, gap=6))
        return Drawn(name, shapes + self._signature(strip), kind, ground)

    def _picture_cover(self) -> Drawn:
        words, picture = _PAGE.across((1, 1), 0)
        inner = words.less(left=_MARGIN, right=36)
        shapes = self._art(words, self._ground)
        if self._is_modern and (self._company.name or self._company.logo):
            shapes += self._art(words.less(top=444), colour("bg1"))
        shapes += placeholder("pic", 2, picture, style=plain(16, self.palette.muted))
        style = self.title_style(40, self._inks[0], "l")
        shapes += placeholder("ctrTitle", 0, inner._replace(top=56, height=184), "b", style)
        shapes += self._art(Box(_MARGIN, 258, 56, 3), self._mark)
        style = plain(20, self._inks[1], gap=6)
        shapes += placeholder("subTitle", 1, inner._replace(top=280, height=152), style=style)
        shapes += self._signature(inner._replace(top=470, height=44), is_left=True)
        return Drawn(Own.PICTURE_COVER, shapes, ground=colour("bg1"))

    def _signature(self, strip: Box, is_left: bool = False) -> str:
        """The logo, and the company's name beside it."""
        name, logo = self._company.name, self._company.logo
        taken = min(160, strip.height * logo.width / logo.height) + 16 * bool(name) if logo else 0
        width = min(text_width(name, 17) + 4, strip.width - taken) if name else 0
        if self._is_classic and not is_left:
            strip = strip.less(left=(strip.width - taken - width) / 2)
        shapes, _ = self._logo(strip._replace(width=160), 0)
        box = strip._replace(left=strip.left + taken, width=width)
        return shapes + (label(next(self._ids), box, name, plain(16, self.palette.ink)) if name else "")

    def _section(self) -> Drawn:
        title, text = Box(_MARGIN, 130, 848, 160), Box(_MARGIN, 318, 848, 90)
        if self._is_modern:
            title, text = title._replace(width=620), text._replace(width=620)
            shapes = self._quarters(WIDTH - 240, 0, 120, 2)
        elif self._is_classic:
            shapes = self._double_rule(Box(400, 302, 160, 0))
        else:
            shapes = self._art(Box(_MARGIN, 302, 72, 4), self.palette.accent)
        shapes += placeholder("title", 0, title, "b", self.title_style(40, self._inks[0]))
        shapes += placeholder("body", 1, text, style=plain(20, self._inks[1], self._align))
        return Drawn(Own.SECTION, shapes + self._foot(_FOOT, ink=self._inks[1]), "secHead", self._ground)

    def _side(self) -> str:
        shapes = self._art(_PAGE._replace(width=_SIDE), self._ground)
        if self._is_modern:
            shapes += art(next(self._ids), Box(0, HEIGHT - 84, 84, 84), self.palette.second, quarter(0, 1))
        elif self._is_classic:
            shapes += "".join(
                self._art(Box(_SIDE + at, 0, width, HEIGHT), self.palette.second)
                for at, width in ((0, 1.5), (3.5, 0.5))
            )
        else:
            shapes += self._art(Box(_MARGIN, 0, 40, 8), self.palette.accent)
        left = 36 if self._is_classic else _MARGIN
        shapes += placeholder(
            "title", 0, Box(left, 96, _SIDE - left - 32, 336), "ctr", self.title_style(ink=self._inks[0])
        )
        shapes += placeholder("", 1, Box(_SIDE + _MARGIN, 44, 508, 440), "ctr", level(24, 22))
        return shapes + self._foot(_FOOT.less(left=_SIDE))

    def _statement(self) -> Drawn:
        shapes = placeholder("title", 0, self._title, "ctr", self.title_style(ink=self._inks[0]))
        shapes += "" if self._is_modern or self._is_classic else self._art(Box(_MARGIN, 0, 40, 8), self._mark)
        ink = self._inks[0] if self._is_modern else self.palette.ink
        shapes += placeholder("body", 1, _BODY.less(48, 0, 48, 20), "ctr", plain(36, ink, self._align))
        return Drawn(Own.STATEMENT, shapes + self._foot(_FOOT, ink=self._inks[1]), ground=self._ground)

    def _cards(self, number: int) -> str:
        shapes, heading = "", plain(22, self.palette.strong, is_title=True)
        for at, box in enumerate(_BODY.grid(number, number if number < 6 else 3, 20), FIRST_HEADING):
            shapes += placeholder("body", at, box._replace(height=48), "ctr", heading)
            shapes += placeholder("body", at + 10, box.less(top=48), style=level(18, 9))
        return shapes

    def _half(self, words: Box, picture: Box) -> str:
        inner = words.less(_MARGIN, 0, 44, 0) if words.left < picture.left else words.less(44, 0, _MARGIN, 0)
        return (
            placeholder("pic", 2, picture, style=plain(16, self.palette.muted))
            + placeholder("title", 0, inner._replace(top=48, height=136), "b", self.title_style(align="l"))
            + self._art(Box(inner.left, 198, 48, 3), self._mark)
            + placeholder("", 1, inner._replace(top=222, height=262))
            + self._foot(inner._replace(top=_FOOT.top, height=_FOOT.height))
        )

    def _full_picture(self) -> str:
        """The title has a ground of its own, as nobody knows what the picture shows under it."""
        style = self.title_style(align="l")
        title = placeholder(
            "title", 0, Box(0, 356, 620, 96), "ctr", style, self.palette.wash, (_MARGIN, 8, 24, 8)
        )
        return placeholder("pic", 2, _PAGE, style=plain(16, self.palette.muted)) + title
