"""Gives new text a colour that can be read on whatever lies behind it. Where that is not known, nothing is changed."""

import colorsys
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.layouts import Slide, drawn_on
from artifacts.documents.formats.slides.measuring import WHOLE
from artifacts.documents.formats.slides.properties import FILLS, looks_of, put, show_own_colour, solid
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

Colour = tuple[float, ...]

# What the accessibility guidelines ask of large type.
READABLE = 3
# Text with less contrast than this was not meant to be so, but has lost the background that it was coloured for.
LOST = 1.8
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_INKS = ("tx1", "bg1", "FFFFFF", "000000")
_NAMED = {"white": "FFFFFF", "black": "000000"}


def make_readable(slide: Slide, shapes: Iterable[Element], least: float = READABLE) -> bool:
    """Whether any text had less than this contrast, and got another colour."""
    boxes, wanted, changed = list(slide.placed()), set(shapes), False
    for index, (shape, box) in enumerate(boxes):
        if shape not in wanted:
            continue
        behind = _behind(slide, boxes[:index], box)
        for holder, paper in _papers(slide, shape, behind):
            for run in holder.iter("{*}r") if paper else ():
                changed |= _mend_run(slide, holder, run, paper or (), least)
        for chart in shape.iter("{*}chart") if behind else ():
            changed |= _mend_chart(slide, slide.package.target(slide.part, chart), behind or (), least)
    return changed


def _papers(slide: Slide, shape: Element, behind: Colour | None) -> Iterator[tuple[Element, Colour | None]]:
    if local(shape) == "sp":
        yield shape, _over(slide, shape, behind)
    # A table's style brings its own pairs of colours.
    for table in shape.iter("{*}tbl"):
        if table.findtext("{*}tblPr/{*}tableStyleId", NO_STYLE) == NO_STYLE:
            yield from (
                (cell, _filled(slide, _fill([find(cell, "tcPr")]), behind)) for cell in table.iter("{*}tc")
            )


def _mend_run(slide: Slide, holder: Element, run: Element, paper: Colour, least: float) -> bool:
    own, paragraph = find(run, "rPr"), run.getparent()
    assert paragraph is not None
    link = find(own, "hlinkClick")
    fill = _fill([own, *(find(each, "defRPr") for each in slide.paragraph_properties(holder, paragraph))])
    given = find(holder, "style", "fontRef", "*") if fill is None else find(fill, "*")
    ink = _named(slide, "tx1") if fill is None and given is None else _colour(slide, given)
    is_faint = ink is not None and _contrast(ink, paper) < least
    if is_faint:
        put(looks_of(run), solid(run, _ink(slide, paper)))
    if link is None or len(link) or _contrast(_named(slide, "hlink") or paper, paper) >= least:
        return is_faint
    put(looks_of(run), solid(run, _ink(slide, paper)))
    show_own_colour(link)
    return True


def _mend_chart(slide: Slide, part: str, paper: Colour, least: float) -> bool:
    if part not in slide.package or _contrast(_named(slide, "tx1") or paper, paper) >= least:
        return False
    root = slide.package.tree(part)
    if find(root, "spPr", "solidFill") is not None:
        return False
    found = [
        each for each in root.iter("{*}rPr", "{*}defRPr") if attribute(find(each, "solidFill", "*")) == "tx1"
    ]
    for looks in found:
        put(looks, solid(looks, _ink(slide, paper)))
    return bool(found)


def _ink(slide: Slide, paper: Colour) -> str:
    """One of the theme's if that will do."""
    contrasts = {name: _contrast(_named(slide, name) or paper, paper) for name in _INKS}
    return next(
        (name for name in _INKS if contrasts[name] >= READABLE * 1.2), max(_INKS, key=contrasts.__getitem__)
    )


def _behind(slide: Slide, below: list[tuple[Element, Box]], box: Box) -> Colour | None:
    roots = (slide.root, *slide.templates.values())
    ground = next((each for root in roots for each in root.iterfind("{*}cSld/{*}bg/*")), None)
    if ground is None:
        paper = _named(slide, "bg1")
    elif local(ground) == "bgRef":
        paper = _colour(slide, find(ground, "*")) if ground.get("idx") == "1001" else None
    else:
        paper = _filled(slide, _fill([ground]), _named(slide, "bg1"))
    drawn = (
        pair
        for part in reversed(list(slide.backdrops()))
        for pair in slide.placed(drawn_on(slide.templates[part]))
    )
    for shape, place in (*drawn, *below):
        if place.within(box).area > box.area / 2:
            paper = _over(slide, shape, paper) if local(shape) == "sp" else None
    return paper


def _over(slide: Slide, shape: Element, behind: Colour | None) -> Colour | None:
    fill, styled = _fill(find(each, "spPr") for each in slide.lineage(shape)), find(shape, "style", "fillRef")
    if fill is None and integer(attribute(styled, "idx")):
        return _colour(slide, find(styled, "*"))
    return _filled(slide, fill, behind)


def _fill(sources: Iterable[Element | None]) -> Element | None:
    given = (each for source in sources if source is not None for each in source)
    return next((each for each in given if local(each) in FILLS), None)


def _filled(slide: Slide, fill: Element | None, behind: Colour | None) -> Colour | None:
    if fill is None or local(fill) == "noFill":
        return behind
    if local(fill) == "gradFill":
        stops = [_colour(slide, find(stop, "*")) for stop in children(find(fill, "gsLst"), "gs")]
        known = list(takewhile(bool, stops))
        return tuple(sum(each) / len(stops) for each in zip(*filter(None, known), strict=True)) or None
    colour = _colour(slide, find(fill, "*")) if local(fill) == "solidFill" else None
    cover = integer(attribute(find(fill, "*", "alpha")), WHOLE) / WHOLE
    if cover >= 1 or not colour:
        return colour
    return behind and tuple(
        top * cover + under * (1 - cover) for top, under in zip(colour, behind, strict=True)
    )


def _named(slide: Slide, name: str) -> Colour | None:
    return _channels(name) or _colour(slide, slide.mapped_colour(name), is_the_themes=True)


def _channels(digits: str) -> Colour | None:
    return (
        tuple(each / 255 for each in bytes.fromhex(digits))
        if re.fullmatch("[0-9A-Fa-f]{6}", digits)
        else None
    )


def _colour(slide: Slide, given: Element | None, *, is_the_themes: bool = False) -> Colour | None:
    name = attribute(given, "lastClr", attribute(given))
    colour = _channels(_NAMED.get(name, name)) or (None if is_the_themes or not name else _named(slide, name))
    if given is None or colour is None:
        return None
    hue, light, saturation = colorsys.rgb_to_hls(*colour)
    for step in given:
        share = integer(attribute(step)) / WHOLE
        steps = {"lumOff": light + share, "tint": 1 - (1 - light) * share}
        light = light * share if local(step) in ("lumMod", "shade") else steps.get(local(step), light)
    return colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation)


def _contrast(one: Colour, other: Colour) -> float:
    dark, light = sorted(
        0.05 + sum(weight * value**2.2 for weight, value in zip((0.2126, 0.7152, 0.0722), each, strict=True))
        for each in (one, other)
    )
    return float(light / dark)
