"""The colours that new shapes take from a design: shades of its theme's own, in pairs that can be read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from artifacts.documents.content.colours import READABLE, contrast, mixed
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.slides.backgrounds import Layers
from artifacts.documents.formats.slides.inks import holders_in, runs_in
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.paint import Colour, changed, colour_of, named
from artifacts.documents.formats.slides.writing.markup import Box, colour
from artifacts.documents.package.parts import Package

_ACCENTS = tuple(f"accent{number}" for number in range(1, 7))
_NAMES = ("tx1", "bg1", "tx2", "bg2", *_ACCENTS)
_WHITE, _BLACK = "FFFFFF", "000000"
# Programs round shades in their own ways.
_ENOUGH = READABLE * 1.04


class _Shade(NamedTuple):
    """Of the colour `name`, whose own value is `base`."""

    name: str
    base: str
    brightness: float = 0

    @property
    def value(self) -> str:
        dimmed = changed(
            tuple(each / 255 for each in bytes.fromhex(self.base)), "lumMod", 1 - abs(self.brightness)
        )
        return _digits(changed(dimmed, "lumOff", max(self.brightness, 0)))

    @property
    def xml(self) -> str:
        return colour(self.name, self.brightness)

    def until(self, direction: int, is_enough: Callable[[str], bool]) -> "_Shade":
        """The nearest that is enough, lighter or darker."""
        shades = [self._replace(brightness=direction * step / 20) for step in range(21)]
        return next((each for each in shades if is_enough(each.value)), shades[-1])


@dataclass(frozen=True)
class Palette:
    """Each colour as XML. `ink`, `muted` and `strong` are for text, on the slide or on `wash`.

    `solid` is the accent as a fill under text in `on_solid`; `accent` and `second` are for marks.
    `font` is that of the design's body text, where it is not the theme's.
    """

    ink: str
    muted: str
    strong: str
    wash: str
    line: str
    solid: str
    on_solid: str
    accent: str
    second: str
    # Lighter and darker than `solid`, for artwork on it.
    shades: tuple[str, str]
    values: Mapping[str, str]
    accents: tuple[str, ...]
    font: str = ""

    def theme(self, like: Theme) -> Theme:
        """For charts and diagrams, which choose their colours by value."""
        ink, muted, line, wash, paper = (
            self.values[name] for name in ("ink", "muted", "line", "wash", "paper")
        )
        return replace(like, ink=ink, muted=muted, line=line, wash=wash, paper=paper, accents=self.accents)


def own_palette(theme: Theme) -> Palette:
    values = (theme.ink, theme.paper, theme.muted, theme.wash, *theme.accents)
    return _palette(dict(zip(_NAMES, values, strict=True)), theme.paper, theme.ink, is_own=True)


def palette_on(package: Package, parts: tuple[str, str], reference: str, box: Box, is_own: bool) -> Palette:
    """As text would find things in this place on a slide of this layout and master."""
    slide = Slide(package, "", {})
    slide.templates = {part: package.tree(part) for part in parts if part}
    slide.root = element(
        f"<p:sld><p:cSld><p:spTree><p:sp><p:nvSpPr><p:nvPr>{reference}</p:nvPr></p:nvSpPr><p:spPr><a:xfrm>{box.xml}"
        "</a:xfrm><a:noFill/></p:spPr><p:txBody><a:p><a:r><a:t/></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
    )
    layers = Layers(slide)
    (holder,) = holders_in(layers, *layers.own[0])
    ((run, given, paper),) = runs_in(slide, holder)
    scheme = {name: _digits(named(slide, name) or (0.5, 0.5, 0.5)) for name in _NAMES}
    ink = _digits(own) if (own := colour_of(slide, given)) else scheme["tx1"]
    # Where the background is not known, the design's own text says whether it is dark.
    opposite = max(scheme["bg1"], scheme["tx1"], key=lambda each: contrast(each, ink))
    grounds = sorted(map(_digits, paper), key=lambda each: contrast(each, ink)) or [opposite]
    looks = slide.paragraph_properties(holder.element, select(run, "..")[0])
    font = next((name for each in looks for name in select(each, "a:defRPr/a:latin/@typeface")), "")
    return replace(_palette(scheme, grounds[0], ink, is_own), font="" if font == "+mn-lt" else str(font))


def _digits(channels: Colour) -> str:
    return bytes(round(each * 255) for each in channels[:3]).hex().upper()


def _palette(scheme: Mapping[str, str], paper: str, text: str, is_own: bool) -> Palette:
    def known(value: str) -> _Shade:
        return _Shade(next((name for name in _NAMES if scheme[name] == value), value), value)

    def reads(value: str) -> bool:
        return min(contrast(value, paper), contrast(value, wash.value)) >= _ENOUGH

    # From the background towards its text.
    away = 1 if contrast(paper, _WHITE) > contrast(paper, _BLACK) else -1
    ground, accent = known(paper), _Shade("accent1", scheme["accent1"])
    wash = _Shade("bg2", scheme["bg2"]) if is_own else ground._replace(brightness=0.1 if away > 0 else -0.05)
    if contrast(wash.value, _WHITE if away > 0 else _BLACK) < _ENOUGH * 1.5:
        wash = ground._replace(brightness=-away * 0.25)
    inks = (text, scheme["tx1"], scheme["bg1"])
    ink = known(next(filter(reads, inks), _WHITE if away > 0 else _BLACK))
    muted = _Shade("tx2", scheme["tx2"]) if is_own else ink._replace(brightness=-0.15 if away > 0 else 0.35)
    muted = muted if reads(muted.value) else ink
    line = muted._replace(brightness=0.7) if is_own else ground._replace(brightness=away * 0.25)
    if contrast(accent.base, paper) < 1.15 and not is_own:
        accent = _Shade(name := max(_ACCENTS, key=lambda each: contrast(scheme[each], paper)), scheme[name])
    # White on a slightly darker fill looks meant, where black on a middling one does not.
    light, dark = (
        max(scheme["bg1"], scheme["tx1"], key=lambda each: contrast(each, to)) for to in (_BLACK, _WHITE)
    )
    solid, on_solid = accent, dark if contrast(dark, accent.base) >= _ENOUGH else _BLACK
    if contrast(accent.base, _WHITE) >= 3:
        on_solid = light if contrast(light, _WHITE) < 1.2 else _WHITE
        solid = accent.until(-1, lambda each: contrast(each, on_solid) >= _ENOUGH)
    # A mark needs less contrast than text, but must be seen.
    mark = accent.until(away, lambda each: contrast(each, paper) >= 1.5)
    values = {"ink": ink.value, "muted": muted.value, "wash": wash.value, "paper": paper}
    return Palette(
        ink=ink.xml,
        muted=muted.xml,
        strong=accent.until(away, reads).xml,
        wash=wash.xml,
        line=line.xml,
        solid=solid.xml,
        on_solid=known(on_solid).xml,
        accent=mark.xml,
        second=colour("accent2"),
        shades=(colour(accent.name, solid.brightness + 0.14), colour(accent.name, solid.brightness - 0.22)),
        values=values | {"line": mixed(paper, ink.value, 0.2)},
        accents=tuple(scheme[name] for name in _ACCENTS),
    )
