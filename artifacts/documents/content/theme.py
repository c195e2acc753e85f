"""The colours and Latin fonts that every format is handed, so that a report, its budget and its deck match."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    """Colours are six hexadecimal digits. `paper` is the background, and the colour of text on an accent."""

    name: str = "DuDuClaw"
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
    code_font: str = "Courier New"

    @property
    def accent(self) -> str:
        return self.accents[0]

    def series_colour(self, index: int) -> str:
        accent, brightness = series_shade(index)
        towards = 255 if brightness > 0 else 0
        channels = bytes.fromhex(self.accents[accent])
        return bytes(round(value + (towards - value) * abs(brightness)) for value in channels).hex().upper()


def series_shade(index: int) -> tuple[int, float]:
    """Which accent, and how bright. Past the last, a chart goes round again in lighter, then darker shades."""
    lap, accent = divmod(index, len(Theme.accents))
    return accent, (0, 0.5, -0.4)[lap % 3]
