"""The colours and fonts that every format is handed, so that a report, its budget and its deck match."""

from dataclasses import dataclass
from enum import StrEnum

from artifacts.documents.content.colours import READABLE, contrast, mixed, readable
from artifacts.documents.content.language import Language, serif_font
from artifacts.documents.errors import InputError


class Manner(StrEnum):
    """How a theme uses its colours."""

    # Blocks of colour: a filled cover, filled table headers, tinted cards.
    MODERN = "modern"
    # Serif type, centred titles, fine rules and a double one.
    CLASSIC = "classic"
    # Dark type, white space and thin lines, with the accent as a small mark.
    MINIMAL = "minimal"


@dataclass(frozen=True)
class Theme:
    """Colours are six hexadecimal digits. `paper` is the background. Accents may be pale: see `on` and `strong`."""

    name: str = "DuDuClaw"
    manner: Manner = Manner.MODERN
    ink: str = "1F2933"
    muted: str = "5F6B7A"
    line: str = "CBD2D9"
    wash: str = "F1F4F8"
    paper: str = "FFFFFF"
    link: str = "1A5FB4"
    # Office has six. Neighbours differ in lightness too, so that series can be told apart in greyscale.
    accents: tuple[str, ...] = ("1F4E79", "E08E2B", "3A9188", "9DB7D5", "B5473C", "7A6AA6")
    # Every Office has these, and LibreOffice has stand-ins of the same widths.
    text_font: str = "Calibri"
    heading_font: str = "Calibri"
    code_font: str = "Courier New"
    # Instead of the one that goes with the language.
    east_asian: str = ""

    @property
    def accent(self) -> str:
        return self.accents[0]

    @property
    def strong(self) -> str:
        """The accent as the colour of text: itself, or as much darker as it takes to be read."""
        return readable(self.accent, self.wash)

    def on(self, fill: str) -> str:
        """The colour of text on this one."""
        return next((ink for ink in (self.paper, self.ink) if contrast(ink, fill) >= READABLE), "000000")

    def east_asian_font(self, language: Language) -> str:
        """Empty where the text has no need of one."""
        usual = serif_font(language) if self.manner is Manner.CLASSIC else language.font
        return usual and (self.east_asian or usual)

    def series_colour(self, index: int) -> str:
        accent, brightness = series_shade(index)
        return mixed(self.accents[accent], "FFFFFF" if brightness > 0 else "000000", abs(brightness))


def series_shade(index: int) -> tuple[int, float]:
    """Which accent, and how bright. Past the last, a chart goes round again in lighter, then darker shades."""
    lap, accent = divmod(index, len(Theme.accents))
    return accent, (0, 0.5, -0.4)[lap % 3]


THEMES = {
    Manner.MODERN: Theme(),
    Manner.CLASSIC: Theme(
        "DuDuClaw Classic",
        Manner.CLASSIC,
        ink="26221F",
        muted="6B625A",
        line="D3CABE",
        wash="F7F3EC",
        link="7A2230",
        accents=("7A2230", "C09A52", "2F4858", "B9ADA0", "5E7F63", "A9623C"),
        text_font="Cambria",
        heading_font="Cambria",
    ),
    Manner.MINIMAL: Theme(
        "DuDuClaw Minimal",
        Manner.MINIMAL,
        ink="16191D",
        muted="62686F",
        line="D9DCDF",
        wash="F4F5F5",
        link="0B7268",
        accents=("0B7268", "A9B1B8", "22303C", "E0A030", "6FBFB4", "C4573F"),
        text_font="Arial",
        heading_font="Arial",
    ),
}


def theme_named(name: str) -> Theme:
    if name.lower() not in ("", *Manner):
        raise InputError(f"there is no theme {name[:40]!r}; the themes are {', '.join(Manner)}.")
    return THEMES[Manner(name.lower() or Manner.MODERN)]
