"""The pieces of PresentationML that masters, layouts and slides share."""

from typing import NamedTuple

from artifacts.documents.formats.ooxml.markup import CONTENT, declared, emu

NAMESPACES = declared("arp")
GROUP = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
MASTER_COLOURS = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>"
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


def fill(colour: str) -> str:
    """By its name in the theme, so that a template's palette carries through."""
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'


def slides_type(kind: str) -> str:
    return f"{CONTENT}.presentationml.{kind}+xml"
