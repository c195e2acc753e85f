"""Colours for drawings and charts: named from the theme so that they follow it, and known by value for contrast."""

import colorsys
from typing import NamedTuple

from artifacts.documents.content.colours import READABLE, contrast
from artifacts.documents.content.theme import Theme


class Paint(NamedTuple):
    """`name` is a colour of the theme, or empty for a fixed one. `brightness` runs from -1 to 1, as in Office."""

    name: str
    base: str
    brightness: float = 0

    @property
    def value(self) -> str:
        hue, light, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(self.base)))
        light = light * (1 - abs(self.brightness)) + max(self.brightness, 0)
        return bytes(round(each * 255) for each in colorsys.hls_to_rgb(hue, light, saturation)).hex().upper()

    @property
    def fill(self) -> str:
        if not self.name:
            return f'<a:solidFill><a:srgbClr val="{self.value}"/></a:solidFill>'
        change = f'<a:lumMod val="{round((1 - abs(self.brightness)) * 100000)}"/>' * bool(self.brightness)
        change += f'<a:lumOff val="{round(self.brightness * 100000)}"/>' * (self.brightness > 0)
        return f'<a:solidFill><a:schemeClr val="{self.name}">{change}</a:schemeClr></a:solidFill>'

    def against(self, background: str, least: float = READABLE) -> "Paint":
        """Itself, or as little darker or lighter as gives this contrast."""
        way = 1 if contrast("FFFFFF", background) > contrast("000000", background) else -1
        steps = (
            self._replace(brightness=max(-1, min(self.brightness + way * step / 20, 1))) for step in range(41)
        )
        # With a margin, since each program rounds in its own way.
        return next(
            (each for each in steps if contrast(each.value, background) >= least + 0.1),
            Paint("", "FFFFFF" if way > 0 else "000000"),
        )


class Palette(NamedTuple):
    """`theme.ink` is taken to be the file's text colour, and `theme.paper` what lies behind the figure."""

    theme: Theme

    @property
    def ink(self) -> Paint:
        return Paint("tx1", self.theme.ink).against(self.theme.paper)

    @property
    def paper(self) -> Paint:
        return Paint("bg1", self.theme.paper)

    @property
    def is_dark(self) -> bool:
        return contrast("FFFFFF", self.theme.paper) > contrast("000000", self.theme.paper)

    def accent(self, index: int = 0) -> Paint:
        return Paint(f"accent{index + 1}", self.theme.accents[index])

    def faint(self, paint: Paint, share: float) -> Paint:
        """This much of the way towards the background."""
        return paint._replace(brightness=-share * 0.75 if self.is_dark else share)

    def on(self, fill: Paint) -> Paint:
        """Text on this fill."""
        own = (Paint("tx1", self.theme.ink), self.paper)
        return max(own, key=lambda each: contrast(each.value, fill.value)).against(fill.value)
