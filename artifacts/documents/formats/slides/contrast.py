"""Gives new text a colour that can be read on whatever lies behind it. Where that is not known, nothing is changed."""

from collections.abc import Iterable
from copy import deepcopy

from artifacts.documents.content.colours import READABLE
from artifacts.documents.formats.slides.backgrounds import Layers, Paper, background_of
from artifacts.documents.formats.slides.inks import (
    NO_STYLE,
    Holder,
    chart_in,
    chart_texts,
    contrast_on,
    holders_in,
    runs_in,
)
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import WHOLE, has_text
from artifacts.documents.formats.slides.paint import Colour, colour_of, contrast, named
from artifacts.documents.formats.slides.properties import (
    colour_bullet_as_text,
    looks_of,
    made,
    put,
    show_own_colour,
    solid,
)
from artifacts.documents.package.elements import Element, child, find, local

__all__ = ["LARGE", "LOST", "NO_STYLE", "background_of", "bullet_colour", "make_readable"]

# What the guidelines ask of large type and of lines. Text that follows the look of a deck's own is held to no more.
LARGE = 3
# Text with less contrast than this was not meant to be so, but has lost the background that it was coloured for.
LOST = 1.8
_INKS = ("tx1", "bg1", "FFFFFF", "000000")
_WHITE = (1.0, 1.0, 1.0)
# Programs round shades in their own ways.
_MARGIN = 1.03


def make_readable(
    slide: Slide, wanted: Iterable[Element], former: Colour | None = None, least: float = READABLE
) -> bool:
    """Whether any text in these shapes, cells or runs had less than this contrast, and got another colour.

    Text that stood on the background `former`, and is now on another, is held to more than `least`.
    """
    layers, given, changed = Layers(slide), set(wanted), False
    concerned = {each for one in given for each in (one, *one.iterancestors())}
    runs = {run for each in given for run in each.iter("{*}r", "{*}fld")}
    is_moved = former is not None and former != background_of(slide)

    def limit(paper: Paper) -> float:
        return LARGE if is_moved and background_of(slide) in paper else least

    for shape, box in layers.own:
        if shape not in concerned:
            continue
        for holder in holders_in(layers, shape, box):
            is_whole = not given.isdisjoint((shape, holder.element))
            if is_whole and least >= READABLE and (deeper := _deepened(slide, holder)):
                holder, changed = holder._replace(paper=deeper), True
                layers.forget(shape)
            for run, ink, paper in runs_in(slide, holder):
                changed |= run in runs and _mend_run(slide, run, ink, paper, limit(holder.paper))
            for paragraph in holder.element.iter("{*}p") if is_whole else ():
                ink = bullet_colour(slide, holder.element, paragraph)
                if contrast_on(colour_of(slide, ink), holder.paper) < min(limit(holder.paper), LARGE):
                    colour_bullet_as_text(paragraph)
                    changed = True
        if shape in given and (chart := chart_in(layers, shape, box)):
            changed |= _mend_chart(slide, *chart, limit(chart[1]))
    return changed


def _deepened(slide: Slide, holder: Holder) -> Paper:
    """White on a slightly darker fill looks meant, where black on a middling one does not. Empty if it is left."""
    fill = find(holder.element, "spPr", "solidFill")
    fill = find(holder.element, "tcPr", "solidFill") if fill is None else fill
    colour = colour_of(slide, find(fill, "*"))
    if fill is None or not colour or colour[3] < 1 or not LARGE <= contrast(colour, _WHITE) < READABLE:
        return ()
    inks = (contrast_on(colour_of(slide, ink), paper) for _, ink, paper in runs_in(slide, holder))
    if not has_text(holder.element) or min(inks, default=READABLE) >= READABLE:
        return ()
    if (darker := _shade(slide, fill[0], (_WHITE,), READABLE)) is None:
        return ()
    fill[0] = darker
    return ((colour_of(slide, darker) or colour)[:3],)


def _mend_run(slide: Slide, run: Element, ink: Element | None, paper: Paper, least: float) -> bool:
    link = find(run, "rPr", "hlinkClick")
    if is_faint := contrast_on(colour_of(slide, ink), paper) < least:
        put(looks_of(run), _readable_fill(slide, run, ink, paper, least))
    if link is None or len(link) or contrast_on(named(slide, "hlink"), paper) >= least:
        return is_faint
    put(looks_of(run), _readable_fill(slide, run, made(run, "schemeClr", val="hlink"), paper, least))
    show_own_colour(link)
    return True


def bullet_colour(slide: Slide, holder: Element, paragraph: Element) -> Element | None:
    """None for a bullet that has the colour of its text."""
    sources = slide.paragraph_properties(holder, paragraph)
    return find(
        next((each for one in sources for each in one.iterchildren("{*}buClr", "{*}buClrTx")), None), "*"
    )


def _mend_chart(slide: Slide, root: Element, ground: Paper, least: float) -> bool:
    changed = False
    # A line is thin: a colour that will do for a bar is lost on a dark slide.
    if least >= READABLE and contrast_on(_WHITE, ground) >= READABLE:
        for ink in root.findall(".//{*}lineChart/{*}ser//{*}spPr//{*}solidFill/{*}schemeClr"):
            is_faint = contrast_on(colour_of(slide, ink), ground) < LARGE and "accent" in ink.get("val", "")
            if is_faint and (lighter := _shade(slide, ink, ground, READABLE)) is not None:
                ink[:] = list(lighter)
    for looks, paper in chart_texts(slide, root, ground):
        own = find(looks, "solidFill", "*")
        if contrast_on(colour_of(slide, own), paper) < least:
            put(looks, _readable_fill(slide, looks, own, paper, least))
            changed = True
    return changed


def _readable_fill(slide: Slide, like: Element, ink: Element | None, paper: Paper, least: float) -> Element:
    """A shade of the colour that was meant, or else one of the theme's if that will do."""
    colour = colour_of(slide, ink) or _WHITE
    is_meant = max(colour[:3]) - min(colour[:3]) > 0.15 or 0.25 < colour[0] < 0.8
    is_meant &= not any(colour[:3] == named(slide, name) for name in _INKS)
    shade = _shade(slide, ink, paper, least) if ink is not None and is_meant and least >= READABLE else None
    if shade is not None:
        fill = made(like, "solidFill")
        fill.append(shade)
        return fill
    contrasts = {name: contrast_on(named(slide, name) or paper[0], paper) for name in _INKS}
    best = max(_INKS, key=contrasts.__getitem__)
    return solid(like, next((name for name in _INKS if contrasts[name] >= max(least, LARGE * 1.2)), best))


def _shade(slide: Slide, ink: Element, paper: Paper, least: float) -> Element | None:
    """The nearest that has this contrast. It still follows the theme."""
    is_on_dark = contrast_on(_WHITE, paper) > contrast_on((0, 0, 0), paper)
    for percent in range(90, 20, -5):
        shade = deepcopy(ink)
        shade[:] = [step for step in shade if local(step) != "alpha"]
        child(shade, "lumMod", val=str(percent * WHOLE // 100))
        if is_on_dark:
            child(shade, "lumOff", val=str(WHOLE - percent * WHOLE // 100))
        if contrast_on(colour_of(slide, shade), paper) >= least * _MARGIN:
            return shade
    return None
