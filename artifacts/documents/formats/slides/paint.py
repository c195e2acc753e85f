"""The colour that a fill has at a point: plain, a gradient or a picture. None is a colour that cannot be known."""

import colorsys
import io
import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from artifacts.documents.content.colours import luminance
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import WHOLE
from artifacts.documents.formats.slides.properties import FILLS
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

# Red, green and blue, from 0 to 1. Paint has a fourth: how much of what is under it it hides.
Colour = tuple[float, ...]
# Of a point in a shape, from (0, 0) at its top left to (1, 1).
Paint = Callable[[float, float], Colour | None]

DEGREE = 60_000
_NAMED = {"white": "FFFFFF", "black": "000000"}
_SAMPLES = 48
_MAX_PIXELS = 16_000_000


def contrast(one: Colour, other: Colour) -> float:
    dark, light = sorted((_luminance(one[:3]), _luminance(other[:3])))
    return (light + 0.05) / (dark + 0.05)


_luminance = lru_cache(maxsize=1024)(luminance)


def over(top: Colour | None, under: Colour | None) -> Colour | None:
    if top is None or top[3] >= 1:
        return top and top[:3]
    return under and _between(under, top[:3], top[3])


def _share(text: str, default: int = 0) -> float:
    """A strict file writes 75% where others write 75000."""
    if re.fullmatch(r"-?\d{1,6}(\.\d+)?%", text):
        return float(text[:-1]) / 100
    return integer(text, default * WHOLE) / WHOLE


def _between(one: Colour, other: Colour, share: float) -> Colour:
    return tuple(own + (added - own) * share for own, added in zip(one, other, strict=True))


def named(slide: Slide, name: str) -> Colour | None:
    """Of six hexadecimal digits, or a name of the theme's."""
    if re.fullmatch("[0-9A-Fa-f]{6}", name):
        return tuple(each / 255 for each in bytes.fromhex(name))
    own = slide.mapped_colour(name) if name else None
    digits = attribute(own, "lastClr", attribute(own))
    return named(slide, digits) if re.fullmatch("[0-9A-Fa-f]{6}", digits) else None


def colour_of(slide: Slide, given: Element | None, stand_in: Element | None = None) -> Colour | None:
    """As paint. `stand_in` is the colour with which one of the theme's fills is used."""
    name = attribute(given, "lastClr", attribute(given))
    colour = colour_of(slide, stand_in) if name == "phClr" else named(slide, _NAMED.get(name, name))
    if given is None or colour is None:
        return None
    cover = _share(attribute(find(given, "alpha")), 1)
    for step in given:
        colour = changed(colour[:3], local(step), _share(attribute(step)))
    return *colour[:3], cover


def changed(colour: Colour, step: str, share: float) -> Colour:
    if step in ("tint", "shade"):
        # Office mixes light, not channels: black with a tint of 75% is 898989.
        added = 1 - share if step == "tint" else 0
        return tuple(min(max(each**2.2 * share + added, 0), 1) ** (1 / 2.2) for each in colour)
    if step not in ("lumMod", "lumOff", "satMod"):
        return colour
    hue, light, saturation = colorsys.rgb_to_hls(*colour)
    light = {"lumMod": light * share, "lumOff": light + share}.get(step, light)
    saturation *= share if step == "satMod" else 1
    channels = colorsys.hls_to_rgb(hue, min(max(light, 0), 1), min(max(saturation, 0), 1))
    return tuple(min(max(each, 0), 1) for each in channels)


def fill_in(sources: Iterable[Element | None]) -> Element | None:
    given = (each for source in sources if source is not None for each in source)
    return next((each for each in given if local(each) in FILLS), None)


def paint_of(slide: Slide, fill: Element | None, stand_in: Element | None = None) -> Paint | None:
    """None where nothing is painted."""
    kind = "noFill" if fill is None else local(fill)
    if fill is None or kind == "noFill":
        return None
    if kind == "gradFill":
        return _gradient(slide, fill, stand_in)
    if kind == "blipFill":
        return _picture(slide, fill)
    colour = colour_of(slide, find(fill, "*"), stand_in) if kind == "solidFill" else None
    return lambda x, y: colour


def styled_paint(slide: Slide, reference: Element | None) -> Paint | None:
    """Of one of the theme's fills, which are counted from 1, and those for backgrounds from 1001."""
    lap, number = divmod(integer(attribute(reference, "idx")), 1000)
    if number < 1:
        return None
    fills = find(slide.theme, "themeElements", "fmtScheme", "bgFillStyleLst" if lap else "fillStyleLst")
    fill = fills[number - 1] if fills is not None and number <= len(fills) else None
    return (lambda x, y: None) if fill is None else paint_of(slide, fill, find(reference, "*"))


def _gradient(slide: Slide, fill: Element, stand_in: Element | None) -> Paint:
    given = sorted(children(find(fill, "gsLst"), "gs"), key=lambda stop: _share(stop.get("pos", "")))
    stops = [
        (_share(stop.get("pos", "")), colour)
        for stop in given
        if (colour := colour_of(slide, find(stop, "*"), stand_in))
    ]
    angle = math.radians(integer(attribute(find(fill, "lin"), "ang")) / DEGREE)
    across, down, is_round = math.cos(angle), math.sin(angle), find(fill, "path") is not None
    left, top, right, bottom = _edges(find(fill, "path", "fillToRect"))
    middle = (left + 1 - right) / 2, (top + 1 - bottom) / 2
    reach = math.hypot(*(max(each, 1 - each) for each in middle))

    def paint(x: float, y: float) -> Colour | None:
        if not stops or len(stops) < len(given):
            return None
        along = 0.5 + ((x - 0.5) * across + (y - 0.5) * down) / (abs(across) + abs(down))
        at = math.dist((x, y), middle) / reach if is_round else along
        for (start, one), (end, other) in pairwise(stops):
            if at < end:
                return _between(one, other, max(at - start, 0) / ((end - start) or 1))
        return stops[-1][1]

    return paint


def _edges(given: Element | None) -> list[float]:
    return [_share(attribute(given, side)) for side in "ltrb"]


def _picture(slide: Slide, fill: Element) -> Paint:
    blip, root = find(fill, "blip"), fill.getroottree().getroot()
    owners = {slide.part: slide.root, **slide.templates}
    owner = next((part for part, each in owners.items() if each is root), "")
    # A picture that is tiled or recoloured is not what its file shows.
    is_plain = find(fill, "tile") is None and all(
        local(each) in ("extLst", "alphaModFix") or (local(each) == "lum" and not each.attrib)
        for each in (() if blip is None else blip)
    )
    part = slide.package.target(owner, blip, "embed") if owner and is_plain else ""
    cover = _share(attribute(find(blip, "alphaModFix"), "amt"), 1)
    left, top, right, bottom = _edges(find(fill, "srcRect"))
    read: list[bytes] = []

    def paint(x: float, y: float) -> Colour | None:
        if not read:
            read.append(_thumbnail(slide.package.read(part)) if part in slide.package else b"")
        x, y = left + x * (1 - left - right), top + y * (1 - top - bottom)
        if not read[0] or not (0 <= x < 1 and 0 <= y < 1):
            return None
        at = 4 * (int(y * _SAMPLES) * _SAMPLES + int(x * _SAMPLES))
        *channels, alpha = (each / 255 for each in read[0][at : at + 4])
        return *channels, alpha * cover

    return paint


@lru_cache(maxsize=4)
def _thumbnail(data: bytes) -> bytes:
    """Empty for what is no raster picture, or too large to be worth decoding."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as picture:
            picture.draft("RGB", (_SAMPLES, _SAMPLES))
            if picture.width * picture.height > _MAX_PIXELS:
                return b""
            return picture.convert("RGBA").resize((_SAMPLES, _SAMPLES), Image.Resampling.BOX).tobytes()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return b""
