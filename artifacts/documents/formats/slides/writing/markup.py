"""The pieces of PresentationML that masters, layouts and slides share."""

from typing import Any, NamedTuple

from pptx.oxml import parse_xml

from artifacts.documents.formats.ooxml.new_package import DRAWING, RELATED, emu

_PRESENTATION = "http://schemas.openxmlformats.org/presentationml/2006/main"
NAMESPACES = f'xmlns:a="{DRAWING}" xmlns:r="{RELATED}" xmlns:p="{_PRESENTATION}"'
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


def element(xml: str) -> Any:
    return parse_xml(f"<p:x {NAMESPACES}>{xml}</p:x>")[0]
