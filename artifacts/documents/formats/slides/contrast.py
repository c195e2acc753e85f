"""Gives new text a colour that can be read on whatever lies behind it. Where that is not known, nothing is changed."""

import colorsys
import re
from collections.abc import Container, Iterable, Iterator
from itertools import takewhile

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.layouts import Slide, drawn_on
from artifacts.documents.formats.slides.measuring import WHOLE
from artifacts.documents.formats.slides.properties import (
    FILLS,
    colour_bullet_as_text,
    looks_of,
    put,
    show_own_colour,
    solid,
)
from artifacts.documents.formats.slides.table_styles import text_colour
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

Colour = tuple[float, ...]

# What the accessibility guidelines ask of large type.
READABLE = 3
# Text with less contrast than this was not meant to be so, but has lost the background that it was coloured for.
LOST = 1.8
NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_INKS = ("tx1", "bg1", "FFFFFF", "000000")
_NAMED = {"white": "FFFFFF", "black": "000000"}


def make_readable(
    slide: Slide, wanted: Iterable[Element], former: Colour | None = None, least: float = READABLE
) -> bool:
    """Whether any text in these shapes, cells or runs had less than this contrast, and got another colour.

    Text that stood on the background `former`, and is now on another, is held to more than `least`.
    """
    boxes, given, changed = list(slide.placed()), set(wanted), False
    holders = {each for one in given for each in (one, *one.iterancestors())}
    runs = {run for each in given for run in each.iter("{*}r")}
    ground = background_of(slide)
    for index, (shape, box) in enumerate(boxes):
        if shape not in holders:
            continue
        behind = _behind(slide, boxes[:index], box)
        for holder, paper, ink in _papers(slide, shape, behind, holders, shape in given):
            limit = READABLE if former and paper == ground != former else least
            for run in filter(runs.__contains__, holder.iter("{*}r")):
                if own := _colour(slide, find(run, "rPr", "highlight", "*")) or paper:
                    changed |= _mend_run(slide, holder, run, (ink, own), limit)
            for paragraph in holder.iter("{*}p") if paper and not given.isdisjoint((shape, holder)) else ():
                changed |= _mend_bullet(slide, holder, paragraph, paper or (), limit)
        for chart in shape.iter("{*}chart") if behind and shape in given else ():
            limit = READABLE if former and behind == ground != former else least
            changed |= _mend_chart(slide, slide.package.target(slide.part, chart), behind or (), limit)
    return changed


def _papers(
    slide: Slide, shape: Element, behind: Colour | None, named: Container[Element], is_whole: bool
) -> Iterator[tuple[Element, Colour | None, Colour | None]]:
    """Each holder of text, with its background and the colour of text that names none."""
    plain = _named(slide, "tx1")
    if local(shape) == "sp":
        styled = find(shape, "style", "fontRef", "*")
        yield shape, _over(slide, shape, behind), plain if styled is None else _colour(slide, styled)
    for table in shape.iter("{*}tbl"):
        has_style = table.findtext("{*}tblPr/{*}tableStyleId", NO_STYLE) != NO_STYLE
        styles = slide.package.related_xml(slide.package.main, "tableStyles") if table in named else None
        for cell in (each for each in table.iter("{*}tc") if is_whole or each in named):
            fill = _fill([find(cell, "tcPr")])
            if not has_style:
                yield cell, _filled(slide, fill, behind), plain
            # A table's style brings its own pairs of colours, unless a cell was given another.
            elif cell in named:
                ink = text_colour(styles, table, cell)
                yield cell, None if fill is None else _filled(slide, fill, behind), _colour(slide, ink)


def _mend_run(
    slide: Slide, holder: Element, run: Element, colours: tuple[Colour | None, Colour], least: float
) -> bool:
    own, paragraph, (ink, paper) = find(run, "rPr"), run.getparent(), colours
    assert paragraph is not None
    link = find(own, "hlinkClick")
    fill = _fill([own, *(find(each, "defRPr") for each in slide.paragraph_properties(holder, paragraph))])
    ink = ink if fill is None else _colour(slide, find(fill, "*"))
    is_faint = ink is not None and _contrast(ink, paper) < least
    if is_faint:
        put(looks_of(run), solid(run, _ink(slide, paper)))
    if link is None or len(link) or _contrast(_named(slide, "hlink") or paper, paper) >= least:
        return is_faint
    put(looks_of(run), solid(run, _ink(slide, paper)))
    show_own_colour(link)
    return True


def _mend_bullet(slide: Slide, holder: Element, paragraph: Element, paper: Colour, least: float) -> bool:
    ink = _colour(slide, bullet_colour(slide, holder, paragraph))
    if is_faint := ink is not None and _contrast(ink, paper) < least:
        colour_bullet_as_text(paragraph)
    return is_faint


def bullet_colour(slide: Slide, holder: Element, paragraph: Element) -> Element | None:
    """None for a bullet that has the colour of its text."""
    sources = slide.paragraph_properties(holder, paragraph)
    return find(
        next((each for one in sources for each in one.iterchildren("{*}buClr", "{*}buClrTx")), None), "*"
    )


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


def background_of(slide: Slide) -> Colour | None:
    roots = (slide.root, *slide.templates.values())
    ground = next((each for root in roots for each in root.iterfind("{*}cSld/{*}bg/*")), None)
    if ground is None:
        return _named(slide, "bg1")
    if local(ground) == "bgRef":
        return _colour(slide, find(ground, "*")) if ground.get("idx") == "1001" else None
    return _filled(slide, _fill([ground]), _named(slide, "bg1"))


def _behind(slide: Slide, below: list[tuple[Element, Box]], box: Box) -> Colour | None:
    paper = background_of(slide)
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
