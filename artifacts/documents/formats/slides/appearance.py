"""What a viewer would find wrong with a slide: faint text, things on top of each other, or hardly anything at all."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import combinations
from typing import NamedTuple

from artifacts.documents.content.colours import READABLE
from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.backgrounds import Layers
from artifacts.documents.formats.slides.contrast import LARGE
from artifacts.documents.formats.slides.inks import chart_in, chart_texts, contrast_on, holders_in, runs_in
from artifacts.documents.formats.slides.layouts import MARGINS, TITLES, Slide, identity, placeholder_type
from artifacts.documents.formats.slides.measuring import LINE_HEIGHT, TextFrame, first_given, row_heights
from artifacts.documents.formats.slides.paint import colour_of
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local

# A slide with more is a drawing, whose parts are meant to touch, and each would be compared with every other.
MAX_SHAPES = 200
# In points. Bold type counts as large from the second.
_LARGE_SIZE, _LARGE_BOLD_SIZE, _STATEMENT_SIZE = 18, 14, 28
# Where text lies is estimated, so less than this share of it, or these points, is not held against it.
_TOUCH, _TOUCH_POINTS = 0.15, 6
# The share of the room under the title that is blank at its foot, or at its right.
_BLANK_BELOW, _BLANK_BESIDE = 0.45, 0.68


class Flaw(NamedTuple):
    """`key` names the shapes, so that it is known again after an edit. `degree` is greater when it is worse."""

    code: str
    message: str
    key: str
    degree: int = 0


class _Mark(NamedTuple):
    """Where a shape puts ink. `kind` is text, picture, table, chart or shape."""

    shape: Element
    kind: str
    box: Box
    text: str = ""

    def __str__(self) -> str:
        return f"the text {quoted(self.text)}" if self.text else f"a {self.kind}"


def quoted(text: str) -> str:
    return '"' + " ".join(text.split())[:30] + '"'


def flaws_on(slide: Slide, is_last: bool) -> Iterator[Flaw]:
    layers = Layers(slide)
    if len(layers.own) > MAX_SHAPES:
        return
    marks = [mark for pair in layers.own for mark in _marks(layers, *pair) if mark.box.meets(layers.page)]
    # What comes and goes in an animation is not all shown at once.
    moving = {each.get("spid") for each in slide.root.iter("{*}spTgt")}
    still = [mark for mark in marks if moving.isdisjoint(map(_id, (mark.shape, *_groups(mark.shape))))]
    yield from _faint(layers)
    for under, above in combinations((each for each in still if each.kind != "shape"), 2):
        if _collide(layers, under, above):
            message = (
                f"{str(above)[0].upper()}{str(above)[1:]} lies over {under}; move or shrink one of them."
            )
            yield Flaw("overlap", message, f"{_id(under.shape)} {_id(above.shape)}")
    if blank := _blank(layers, marks, is_last):
        message = (
            f"About {blank}% of the room under the title is blank; add a chart, a picture or what supports"
            " the point, or join the slide to another."
        )
        yield Flaw("nearly_empty", message, "")


def _id(shape: Element) -> str:
    return attribute(identity(shape), "id")


def _groups(shape: Element) -> set[Element]:
    return set(shape.iterancestors("{*}grpSp"))


def _faint(layers: Layers) -> Iterator[Flaw]:
    """The worst of each shape."""
    for shape, box in layers.own:
        faint = [each for each in _contrasts(layers, shape, box) if each[0] < each[1]]
        if faint and box.meets(layers.page):
            found, least, name = min(faint)
            message = (
                f"{name} has a contrast of {int(found * 10) / 10} to 1 with what is behind it, and needs {least};"
                " give it, or its fill, another colour."
            )
            yield Flaw("low_contrast", message, _id(shape), round(-found * 100))


def _contrasts(layers: Layers, shape: Element, box: Box) -> Iterator[tuple[float, float, str]]:
    """What each piece of text has and needs, and its name."""
    slide = layers.slide
    for holder in holders_in(layers, shape, box):
        for run, ink, paper in runs_in(slide, holder):
            words, found = run.findtext("{*}t", ""), contrast_on(colour_of(slide, ink), paper)
            # An ornament may be faint, and an outline or a shadow sets text off from anything.
            is_set_off = any(
                find(run, "rPr", *path) is not None for path in (("ln", "solidFill"), ("effectLst", "*"))
            )
            if found < READABLE and any(map(str.isalnum, words)) and not is_set_off:
                is_minor = placeholder_type(shape) in MARGINS or _is_large(slide, holder.element, run)
                yield found, LARGE if is_minor else READABLE, f"The text {quoted(words)}"
    if chart := chart_in(layers, shape, box):
        for looks, paper in chart_texts(slide, *chart):
            found = contrast_on(colour_of(slide, find(looks, "solidFill", "*")), paper)
            yield found, LARGE if _is_large_type([looks]) else READABLE, "Text in a chart"


def _is_large(slide: Slide, holder: Element, run: Element) -> bool:
    usual = slide.paragraph_properties(holder, next(run.iterancestors()))
    return _is_large_type([find(run, "rPr"), *(find(each, "defRPr") for each in usual)])


def _is_large_type(looks: list[Element | None]) -> bool:
    least = _LARGE_BOLD_SIZE if is_true(first_given(looks, "b", "0")) else _LARGE_SIZE
    return integer(first_given(looks, "sz"), _LARGE_SIZE * 100) >= least * 100


def _marks(layers: Layers, shape: Element, box: Box) -> Iterator[_Mark]:
    if (table := shape.find(".//{*}tbl")) is not None:
        bottom = box.top + sum(row_heights(layers.slide, table, LINE_HEIGHT))
        yield _Mark(shape, "table", Box(box.left, box.top, box.right, bottom))
    elif local(shape) != "sp":
        is_chart = shape.find(".//{*}chart") is not None
        yield _Mark(shape, "picture" if local(shape) == "pic" else "chart" if is_chart else "shape", box)
    else:
        frame = TextFrame(layers.slide, shape)
        turns = (attribute(find(each, "*", "xfrm"), "rot") for each in (shape, *_groups(shape)))
        is_level = frame.setting("vert", "horz") == "horz" and not any(map(integer, turns))
        is_drawn = layers.paint(shape) or find(shape, "spPr", "ln", "solidFill") is not None
        if is_drawn or (frame.text and not is_level) or shape.find(".//{*}oMath") is not None:
            yield _Mark(shape, "shape", box)
        if frame.text and is_level:
            yield _Mark(shape, "text", frame.drawn(box), frame.text)


def _collide(layers: Layers, under: _Mark, above: _Mark) -> bool:
    common = under.box.within(above.box)
    if min(common.width, common.height) < _TOUCH_POINTS * EMU_PER_POINT:
        return False
    share = common.area / min(under.box.area, above.box.area)
    if share < _TOUCH or _groups(under.shape) & _groups(above.shape):
        return False
    if under.kind == "text":
        # The same words twice are a shadow.
        is_seen = above.kind != "picture" or _hides(layers, above, common)
        return is_seen and under.text != above.text
    if under.kind == "picture" and (under.box.area > layers.page.area * 0.6 or above.kind == "picture"):
        return False
    # A label has a fill of its own, or stands wholly on what it is about. A slide's body is no label.
    is_label = share > 1 - _TOUCH and placeholder_type(above.shape) != "obj"
    if above.kind == "text" and (layers.paint(above.shape) or (is_label and under.kind != "table")):
        return False
    if under.kind == "picture":
        return _hides(layers, under, common)
    return above.kind != "picture" or above.box.area > under.box.area * _TOUCH


def _hides(layers: Layers, picture: _Mark, area: Box) -> bool:
    """A picture may be clear just there."""
    paint, box = layers.paint(picture.shape), picture.box
    x = ((area.left + area.right) / 2 - box.left) / box.width
    colour = paint(x, ((area.top + area.bottom) / 2 - box.top) / box.height) if paint else None
    return colour is None or colour[3] > 0.5


def _blank(layers: Layers, marks: list[_Mark], is_last: bool) -> int:
    """In percent, of a slide whose content huddles at the top or the left. Nothing for any other."""
    slide, page = layers.slide, layers.page
    top = next((box.bottom for shape, box in layers.own if placeholder_type(shape) == "title"), page.bottom)
    # A title that stands low is the slide's content.
    if top > page.height * 0.35 or attribute(slide.templates.get(slide.layout), "type") in (
        "title",
        "secHead",
    ):
        return 0
    content = [each for each in marks if placeholder_type(each.shape) not in (*TITLES, *MARGINS)]
    room = Box(page.width * 0.05, top, page.width * 0.95, page.height * 0.92)
    if find(slide.root, "cSld", "bg", "*", "blipFill") is not None or _is_meant_bare(slide, content, is_last):
        return 0
    if not (boxes := [each.box for each in content if each.box.bottom > top]):
        return 100
    lefts, tops, rights, bottoms = zip(*map(astuple, boxes), strict=True)
    used = Box(min(lefts), min(tops), max(rights), max(bottoms)).within(room)
    below, beside = (room.bottom - used.bottom) / room.height, (room.right - used.right) / room.width
    is_centred = used.top - room.top > (room.bottom - used.bottom) / 2
    if (below < _BLANK_BELOW or is_centred) and beside < _BLANK_BESIDE:
        return 0
    return round(20 * (1 - used.area / room.area)) * 5


def _is_meant_bare(slide: Slide, content: list[_Mark], is_last: bool) -> bool:
    """A closing slide, a large quote or a statement."""
    if any(each.kind in ("table", "chart") for each in content):
        return False
    paragraphs = [
        (each.shape, paragraph)
        for each in content
        for paragraph in children(find(each.shape, "txBody"), "p")
        if each.text and paragraph.find(".//{*}t") is not None
    ]
    sizes = (TextFrame(slide, shape).type_size(paragraph) for shape, paragraph in paragraphs)
    if len(paragraphs) <= 2 and max(sizes, default=0) >= _STATEMENT_SIZE:
        return True
    return is_last and not any(_is_listed(slide, *each) for each in paragraphs)


def _is_listed(slide: Slide, shape: Element, paragraph: Element) -> bool:
    sources = slide.paragraph_properties(shape, paragraph)
    marks = (local(each) for source in sources for each in source)
    return (
        next((each for each in marks if each in ("buNone", "buChar", "buAutoNum", "buBlip")), "buNone")
        != "buNone"
    )
