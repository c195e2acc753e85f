"""The pieces of PresentationML that masters, layouts and slides share."""

from collections.abc import Sequence
from typing import NamedTuple

from artifacts.documents.formats.ooxml.markup import CONTENT, declared, emu

NAMESPACES = declared("arp")
GROUP = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
MASTER_COLOURS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
RECTANGLE = '<a:prstGeom prst="rect"/>'
SLIDE_NUMBER = '<a:fld id="{{5D1C2B7E-8A40-4F63-9B15-3E7A6C0D94F2}}" type="slidenum"><a:t>{}</a:t></a:fld>'


class Box(NamedTuple):
    """In points."""

    left: float
    top: float
    width: float
    height: float

    @property
    def xml(self) -> str:
        left, top, width, height = map(emu, self)
        return f'<a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/>'

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def less(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def across(self, shares: Sequence[float], gap: float) -> list["Box"]:
        """Side by side."""
        unit, left, boxes = (self.width - gap * (len(shares) - 1)) / sum(shares), self.left, []
        for share in shares:
            boxes.append(self._replace(left=left, width=share * unit))
            left += share * unit + gap
        return boxes

    def down(self, count: int, gap: float) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [self._replace(top=self.top + at * (height + gap), height=height) for at in range(count)]

    def grid(self, count: int, columns: int, gap: float) -> list["Box"]:
        """Row by row. Those of a shorter last row are wider, so that no corner stays empty."""
        rows = enumerate(self.down(-(-count // columns), gap))
        return [one for at, row in rows for one in row.across([1] * min(columns, count - at * columns), gap)]

    def middle(self, height: float) -> "Box":
        """A little above the true middle, where the eye expects it."""
        height = min(height, self.height)
        return self._replace(top=self.top + (self.height - height) * 0.4, height=height)


def colour(name: str, brightness: float = 0) -> str:
    """By its name in the theme, so that another theme carries through, or else by six hexadecimal digits."""
    tag = "srgbClr" if name == name.upper() else "schemeClr"
    steps = f'<a:lumMod val="{round((1 - abs(brightness)) * 100_000)}"/>' * bool(brightness)
    steps += f'<a:lumOff val="{round(brightness * 100_000)}"/>' * (brightness > 0)
    return f'<a:{tag} val="{name}">{steps}</a:{tag}>'


def fill(paint: str) -> str:
    """Of a `colour`, or none."""
    return f"<a:solidFill>{paint}</a:solidFill>" if paint else "<a:noFill/>"


def outline(paint: str, width: float = 0.75, tag: str = "ln") -> str:
    return f'<a:{tag} w="{emu(width) * bool(paint)}">{fill(paint)}</a:{tag}>'


def geometry(preset: str, **guides: float) -> str:
    values = "".join(f'<a:gd name="{name}" fmla="val {round(value)}"/>' for name, value in guides.items())
    return f'<a:prstGeom prst="{preset}"><a:avLst>{values}</a:avLst></a:prstGeom>'


def picture_xml(identity: str, key: str, box: Box, reference: str = "", crop: str = "") -> str:
    return (
        f'<p:pic><p:nvPicPr>{identity}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>'
        f'<p:nvPr>{reference}</p:nvPr></p:nvPicPr><p:blipFill><a:blip r:embed="{key}"/>{crop}'
        f"<a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr><a:xfrm>{box.xml}</a:xfrm>{RECTANGLE}"
        "</p:spPr></p:pic>"
    )


def slides_type(kind: str) -> str:
    return f"{CONTENT}.presentationml.{kind}+xml"


def quarter(x: int, y: int) -> str:
    """A quarter circle around this corner of its frame."""

    def points(*pairs: tuple[float, float]) -> str:
        return "".join(
            f'<a:pt x="{round(abs(x - a) * 1000)}" y="{round(abs(y - b) * 1000)}"/>' for a, b in pairs
        )

    return (
        f'<a:custGeom><a:pathLst><a:path w="1000" h="1000"><a:moveTo>{points((0, 0))}</a:moveTo>'
        f"<a:lnTo>{points((1, 0))}</a:lnTo><a:cubicBezTo>{points((1, 0.552), (0.552, 1), (0, 1))}</a:cubicBezTo>"
        "<a:close/></a:path></a:pathLst></a:custGeom>"
    )
