"""Colours for drawings and charts: named from the theme so that they follow it, and known by value for contrast."""

import colorsys
import re
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.colours import READABLE, contrast
from artifacts.documents.content.theme import Theme
from artifacts.documents.package.elements import Element, attribute, child, find, integer
from artifacts.documents.package.parts import Package


class Paint(NamedTuple):
    """`name` is a colour of the theme, or empty for a fixed one. `brightness` runs from -1 to 1, as in Office."""

    name: str
    base: str
    brightness: float = 0
    opacity: float = 1

    @property
    def value(self) -> str:
        hue, light, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(self.base)))
        light = light * (1 - abs(self.brightness)) + max(self.brightness, 0)
        return bytes(round(each * 255) for each in colorsys.hls_to_rgb(hue, light, saturation)).hex().upper()

    @property
    def _changes(self) -> dict[str, int]:
        shares = {"lumMod": 1 - abs(self.brightness)} if self.name and self.brightness else {}
        shares |= {"lumOff": self.brightness} if self.name and self.brightness > 0 else {}
        shares |= {"alpha": self.opacity} if self.opacity < 1 else {}
        return {name: round(share * 100_000) for name, share in shares.items()}

    @property
    def fill(self) -> str:
        tag = "a:schemeClr" if self.name else "a:srgbClr"
        changes = "".join(f'<a:{name} val="{value}"/>' for name, value in self._changes.items())
        return f'<a:solidFill><{tag} val="{self.name or self.value}">{changes}</{tag}></a:solidFill>'

    def put_in(self, fill: Element) -> None:
        """In place of the colour of a `solidFill`."""
        del fill[:]
        colour = child(fill, "schemeClr" if self.name else "srgbClr", val=self.name or self.value)
        for name, value in self._changes.items():
            child(colour, name, val=str(value))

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
    """`theme.paper` is what lies behind the figure. A colour is named if the `file`'s theme has it too."""

    theme: Theme
    file: Theme | None

    def _paint(self, name: str, value: str) -> Paint:
        own = self.file and {"tx1": self.file.ink, "bg1": self.file.paper}.get(name, value)
        return Paint(name if own == value else "", value)

    @property
    def quiet(self) -> Paint:
        """For words that matter less."""
        return self.faint(self.ink, 0.25).against(self.theme.paper)

    def grey(self, share: float) -> Paint:
        """This much of the way from the background towards the text."""
        return (
            self.ink._replace(brightness=share - 0.85)
            if self.is_dark
            else self.paper._replace(brightness=-share)
        )

    @property
    def ink(self) -> Paint:
        return self._paint("tx1", self.theme.ink).against(self.theme.paper)

    @property
    def paper(self) -> Paint:
        return self._paint("bg1", self.theme.paper)

    @property
    def is_dark(self) -> bool:
        return contrast("FFFFFF", self.theme.paper) > contrast("000000", self.theme.paper)

    def accent(self, index: int = 0) -> Paint:
        return self._paint(f"accent{index + 1}", self.theme.accents[index])

    def of(self, fill: Element | None) -> Paint | None:
        """The colour of a `solidFill`, if it is one of the accents."""
        colour = find(fill, "schemeClr")
        if not (found := re.fullmatch("accent([1-6])", attribute(colour))):
            return None
        kept, added = (integer(attribute(find(colour, name))) / 100_000 for name in ("lumMod", "lumOff"))
        return self.accent(int(found[1]) - 1)._replace(brightness=added or (kept and kept - 1))

    def faint(self, paint: Paint, share: float) -> Paint:
        """This much of the way towards the background."""
        return paint._replace(brightness=-share * 0.75 if self.is_dark else share)

    def for_text(self, fill: Paint) -> Paint:
        """A middle tone is made a little darker, since dark text on it passes the sum but is hard to read."""
        is_middling = not self.is_dark and 3.2 < contrast(fill.value, self.theme.paper) < READABLE
        return fill.against(self.theme.paper) if is_middling else fill

    def on(self, fill: Paint) -> Paint:
        """Text on this fill."""
        own = (self._paint("tx1", self.theme.ink), self.paper)
        return max(own, key=lambda each: contrast(each.value, fill.value)).against(fill.value)


def theme_in(package: Package, part: str, theme: Theme) -> Theme:
    """`theme` with the text, background and accent colours that this part of the file really has."""
    names = {"tx1": "dk1", "bg1": "lt1"}
    layout = next(iter(package.related(part, "slideLayout")), package.main)
    owner = next(iter(package.related(layout, "slideMaster")), package.main)
    if owner != package.main and (mapping := find(package.tree(owner), "clrMap")) is not None:
        names = dict(mapping.items())
    scheme = find(package.related_xml(owner, "theme"), "themeElements", "clrScheme")

    def value(name: str, default: str) -> str:
        own = find(scheme, names.get(name, name))
        found = attribute(find(own, "srgbClr")) or attribute(find(own, "sysClr"), "lastClr")
        return found.upper() if re.fullmatch("[0-9A-Fa-f]{6}", found) else default

    accents = tuple(value(f"accent{number}", each) for number, each in enumerate(theme.accents, 1))
    return replace(theme, ink=value("tx1", theme.ink), paper=value("bg1", theme.paper), accents=accents)
