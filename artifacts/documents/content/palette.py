"""The colours and Latin fonts that every format shares, so that a report, its budget and its deck match."""

INK = "1F2933"
MUTED = "5F6B7A"
LINE = "CBD2D9"
WASH = "F1F4F8"
WHITE = "FFFFFF"
LINK = "1A5FB4"
# Neighbours differ in lightness too, so that series can be told apart in greyscale.
ACCENTS = ("1F4E79", "E08E2B", "3A9188", "9DB7D5", "B5473C", "7A6AA6")

# Every Office has these, and LibreOffice has stand-ins of the same widths.
TEXT_FONT = "Calibri"
CODE_FONT = "Courier New"


def series_brightness(index: int) -> float:
    """Past the last accent, a chart goes round again in lighter and then in darker shades."""
    return (0, 0.5, -0.4)[index // len(ACCENTS) % 3]


def series_colour(index: int) -> str:
    brightness = series_brightness(index)
    towards = 255 if brightness > 0 else 0
    channels = bytes.fromhex(ACCENTS[index % len(ACCENTS)])
    return bytes(round(value + (towards - value) * abs(brightness)) for value in channels).hex().upper()
