"""A picture as its attributes ask for it."""

import re
from dataclasses import replace
from typing import NamedTuple

from artifacts.documents.content.blocks import Align, Caption, Picture
from artifacts.documents.content.markdown.attributes import Attributes
from artifacts.documents.content.markdown.source import Source

# Marp's way: ![bg right:40%](photo.png), ![w:120](seal.png)
_KEYWORD = r"(?:(?:left|right)(?::\d+%)?|cover|contain|fit|auto|\d+%|blur|sepia|grayscale|[a-z-]+:[\d.]+(?:px|%|cm)?)"
_BACKGROUND = re.compile(rf"bg(?=.*?\b(left|right)|)(?: {_KEYWORD})*")
_SIZE = re.compile(r"(?<!\S)(w|h|width|height):(\d[\d.]*(?:px|cm|mm|in|pt)?)(?!\S)")


class Layout(NamedTuple):
    """Asked of the slide on which it stands. One that `may_lead` can also stand right above the slide's heading."""

    name: str
    line: int
    may_lead: bool = False
    # With no blank line between it and what follows.
    is_above: bool = False


def read_picture(
    address: str, alt: str, title: str, given: Attributes, source: Source
) -> list[Picture | Layout]:
    layout = given.take_class("full", "half", "background") or given.take("layout")
    align = given.take_align()
    if background := _BACKGROUND.fullmatch(alt):
        alt, layout, align = "", "half" if background[1] else "background", Align(background[1] or "center")
    given.values |= {"width" if side[0] == "w" else "height": size for side, size in _SIZE.findall(alt)}
    alt = _SIZE.sub("", alt).strip()
    picture = source.pictures.load(address, alt, title or given.take("caption", "fig-cap"))
    if given.is_html:
        # A browser does not show it.
        picture = replace(picture, caption=None)
        given.take("display", "object-fit")
    if anchor := given.take_anchor():
        picture = replace(picture, caption=(picture.caption or Caption(""))._replace(anchor=anchor))
    (width, share), (height, _) = given.take_length("width"), given.take_length("height")
    (widest, most), (tallest, _) = given.take_length("max-width"), given.take_length("max-height")
    if not (width or height or share):
        share = most if most < 1 else 0
        scale = min((widest or picture.width) / picture.width, (tallest or picture.height) / picture.height)
        width = picture.width * scale if scale < 1 else 0
    if not share and (width or height):
        ratio = picture.width / picture.height
        picture = replace(
            picture, width=width or height * ratio, height=height or width / ratio, is_sized=True
        )
    description = given.take("fig-alt", "alt") or picture.description
    given.report(source)
    picture = replace(picture, description=description, align=align, share=share)
    if layout == "half" and align in (Align.LEFT, Align.RIGHT):
        layout = f"picture-{align}"
    return [picture, Layout(layout, source.line, may_lead=bool(background))] if layout else [picture]
