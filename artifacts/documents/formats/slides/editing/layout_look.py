"""Lets a placeholder look as its layout says. What sets some of its words apart from the rest stays."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy

from artifacts.documents.content.symbol_fonts import is_symbol_font
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.habits import Habits, usual
from artifacts.documents.formats.slides.editing.paragraphs import depth_of
from artifacts.documents.formats.slides.editing.prose import Marker
from artifacts.documents.formats.slides.editing.runs import signature, usual_look
from artifacts.documents.formats.slides.editing.text_boxes import keep_markers, markers_of
from artifacts.documents.formats.slides.layouts import Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import TextFrame, first_given, has_text
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local, remove

_FONTS = ("latin", "ea", "cs")
# LibreOffice and Google Slides write these on every run.
_IDLE = {"b": "0", "i": "0", "spc": "-1"}
_SPACING = ("lnSpc", "spcBef", "spcAft")


def take_look(slide: Slide, shape: Element, *, keeps_colour: bool = False) -> None:
    """Its size stays where the text would not fit in the layout's."""
    markers = markers_of(slide, shape)
    levels: dict[int, list[Element]] = defaultdict(list)
    for paragraph in filter(has_text, markers):
        levels[depth_of(paragraph)].append(paragraph)
    if not levels:
        return
    for styles in children(find(shape, "txBody"), "lstStyle"):
        del styles[:]
    slide.refresh()
    for paragraphs in levels.values():
        for name in (*_FONTS, *["solidFill"] * (not keeps_colour)):
            _drop_usual(paragraphs, name)
        for marker in (Marker.NONE, Marker.BULLET):
            _drop_form([each for each in paragraphs if markers[each] is marker])
    for looks in _looks([shape]):
        for name in [name for name, value in _IDLE.items() if looks.get(name) == value]:
            del looks.attrib[name]
    keep_markers(slide, shape, markers)
    _take_size(slide, shape)


def _take_size(slide: Slide, shape: Element) -> bool:
    """Takes away the size that most of each level has, unless the text then overflows. Returns whether it did."""
    paragraphs = list(filter(has_text, children(find(shape, "txBody"), "p")))
    sizes: dict[Element, str] = {}
    for depth in set(map(depth_of, paragraphs)):
        level = [each for each in paragraphs if depth_of(each) == depth]
        # LibreOffice writes masters that name no size, and programs then differ in what they show.
        if not first_given(
            (find(each, "defRPr") for each in slide.paragraph_properties(shape, level[0])), "sz"
        ):
            continue
        size = _most(level, lambda each: usual_look(each).get("sz"))
        sizes |= {each: str(size) for each in _looks(level) if size and each.get("sz") == size}
    for looks in sizes:
        del looks.attrib["sz"]
    if _fits(slide, shape):
        return bool(sizes)
    for looks, size in sizes.items():
        looks.set("sz", size)
    return False


def regain_size(deck: Deck, slide: Slide, shape: Element, old: tuple[Slide, Element]) -> bool:
    """For a much shorter text in place of one that was made small by hand only to fit. Returns whether it grew."""

    def largest(holder: Element | None) -> int:
        return max(
            (integer(each.get("sz")) for each in _looks([] if holder is None else [holder])), default=0
        )

    size, bare = largest(shape), deepcopy(old[1])
    if size != largest(bare) or len(TextFrame(slide, shape).text) > len(TextFrame(*old).text) * 0.6:
        return False
    for looks in _looks([bare]):
        looks.attrib.pop("sz", None)
    frame = TextFrame(old[0], bare)
    if _fits(old[0], bare) or frame.type_size(frame.paragraphs[0]) / frame.scale * 100 <= size:
        return False
    near = (
        each for each in deck.one(Habits, deck.slides.index(slide)).plain if each.slide.part != slide.part
    )
    is_habit = any(
        each.body is not None and placeholder_type(each.body) and largest(each.body) == size for each in near
    )
    return not is_habit and _take_size(slide, shape)


def _fits(slide: Slide, shape: Element) -> bool:
    """Without being shrunk."""
    frame, box = TextFrame(slide, shape), slide.box(shape)
    frame.scale, frame.tightening = 1, 0
    return box is not None and frame.drawn(box).height <= frame.inner(box).height


def take_place(shape: Element) -> None:
    remove(find(shape, "spPr", "xfrm"))
    for settings in children(find(shape, "txBody"), "bodyPr"):
        kept = {name: value for name, value in settings.items() if name in ("numCol", "spcCol")}
        settings.clear()
        settings.attrib.update(kept)


def _looks(holders: Sequence[Element]) -> list[Element]:
    return [each for holder in holders for each in holder.iter("{*}rPr", "{*}endParaRPr")]


def _most(paragraphs: Sequence[Element], key: Callable[[Element], Hashable]) -> Hashable:
    model = usual(paragraphs, key, least=0)
    return None if model is None else key(model)


def _drop_usual(paragraphs: Sequence[Element], name: str) -> None:
    common = _most(paragraphs, lambda each: signature(find(usual_look(each), name)))
    for own in [each for looks in _looks(paragraphs) for each in children(looks, name)]:
        # The letters of a symbol font are other signs in any other.
        if signature(own) == common and not is_symbol_font(own.get("typeface", "")):
            remove(own)


def _drop_form(paragraphs: Sequence[Element]) -> None:
    """Bullets, indents, alignment and spacing. An item that was indented further by hand stays so."""

    def form(paragraph: Element) -> Hashable:
        own = find(paragraph, "pPr")
        return *(attribute(own, name) for name in ("marL", "algn")), attribute(find(own, "buChar"), "char")

    common = _most(paragraphs, form)
    for own in [own for each in paragraphs if form(each) == common for own in children(each, "pPr")]:
        for name in ("marL", "indent", "algn"):
            own.attrib.pop(name, None)
        own[:] = [each for each in own if local(each) not in _SPACING and not local(each).startswith("bu")]
