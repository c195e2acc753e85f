"""New paragraphs that look like those which a shape has."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from functools import cache, cached_property

from artifacts.documents.formats.slides.editing.prose import Marker, Wanted
from artifacts.documents.formats.slides.editing.runs import Linker, signature, usual_look, write_like
from artifacts.documents.formats.slides.layouts import Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import first_given, has_text
from artifacts.documents.formats.slides.properties import made, put
from artifacts.documents.package.elements import Element, attribute, child, find, integer, local, remove

# In EMU, as PowerPoint sets them in a text box.
_LEVEL, _HANGING = 457_200, {Marker.BULLET: 285_750, Marker.NUMBER: 457_200}
_MARKERS = {
    "buNone": Marker.NONE,
    "buChar": Marker.BULLET,
    "buBlip": Marker.BULLET,
    "buAutoNum": Marker.NUMBER,
}
_REACH = 40


def depth_of(paragraph: Element) -> int:
    return integer(attribute(find(paragraph, "pPr"), "lvl"))


class Models:
    """The `paragraphs` of a shape or cell, as patterns for others."""

    def __init__(self, page: Slide, shape: Element, paragraphs: Sequence[Element]) -> None:
        self._page, self._shape, self._paragraphs = page, shape, paragraphs
        self.marker = cache(self._marker)

    def _marker(self, paragraph: Element) -> Marker:
        settings = (
            each for source in self._page.paragraph_properties(self._shape, paragraph) for each in source
        )
        return next(filter(None, (_MARKERS.get(local(each)) for each in settings)), Marker.NONE)

    @cached_property
    def one_offs(self) -> dict[Element, Element]:
        """List items that look like no other of their level, each with one that looks as most do."""
        levels: dict[tuple[Marker, int], dict[Element, object]] = {}
        for each in self._paragraphs:
            if has_text(each) and (marker := self.marker(each)) is not Marker.NONE:
                levels.setdefault((marker, depth_of(each)), {})[each] = signature(usual_look(each))
        found: dict[Element, Element] = {}
        for looks in levels.values():
            counts = Counter(looks.values())
            usual = max(looks, key=lambda each: counts[looks[each]])
            if counts[looks[usual]] > len(looks) / 2:
                found |= {each: usual for each, look in looks.items() if counts[look] == 1 < len(looks)}
        return found

    def has_form(self, paragraph: Element, wanted: Wanted) -> bool:
        return wanted.marker is None or (self.marker(paragraph), depth_of(paragraph)) == wanted[1:3]

    def nearest(self, wanted: Wanted, index: int) -> Element:
        """The best pattern, looking out from the paragraph at `index`."""
        if wanted.marker is None and has_text(self._paragraphs[index]):
            return self._paragraphs[index]

        def rank(at: int) -> tuple[int, ...]:
            each = self._paragraphs[at]
            depth = abs(depth_of(each) - wanted.depth)
            return not has_text(each), self.marker(each) is not wanted.marker, depth, abs(at - index)

        near = range(max(index - _REACH, 0), min(index + _REACH, len(self._paragraphs)))
        return self._paragraphs[min(near, key=rank)]

    def new(self, wanted: Wanted, index: int, link: Linker) -> Element:
        model = self.nearest(wanted, index)
        model = self.one_offs.get(model, model)
        paragraph = self.shaped(model, wanted)
        write_like(paragraph, wanted.text, model, link)
        if depth_of(paragraph) != depth_of(model):
            self._resize(paragraph, model)
        return paragraph

    def shaped(self, model: Element, wanted: Wanted) -> Element:
        """A paragraph with no runs yet."""
        paragraph, own = made(model, "p"), find(model, "pPr")
        if own is not None:
            paragraph.append(own := deepcopy(own))
        if wanted.marker is None or self.has_form(model, wanted):
            return paragraph
        own = child(paragraph, "pPr") if own is None else own
        own.set("lvl", str(wanted.depth))
        if self.marker(model) is wanted.marker and own.get("marL") and wanted.marker is not Marker.NONE:
            steps = wanted.depth - depth_of(model)
            own.set(
                "marL", str(max(integer(own.get("marL")) + steps * _LEVEL, -integer(own.get("indent")), 0))
            )
            return paragraph
        for name in ("marL", "indent"):
            own.attrib.pop(name, None)
        for setting in [each for each in own if local(each).startswith("bu")]:
            remove(setting)
        if self._marker(paragraph) is not wanted.marker:
            self._give_marker(paragraph, own, wanted)
        return paragraph

    def _give_marker(self, paragraph: Element, own: Element, wanted: Wanted) -> None:
        inherited = list(self._page.paragraph_properties(self._shape, paragraph))
        margin, hanging = (integer(first_given(inherited, name)) for name in ("marL", "indent"))
        start = max(margin + hanging if hanging or margin else wanted.depth * _LEVEL, 0)
        room = max(_HANGING[wanted.marker], -hanging) if wanted.marker in _HANGING else 0
        own.attrib.update({"marL": str(start + room), "indent": str(-room)})
        if wanted.marker is Marker.BULLET:
            put(own, made(own, "buFont", typeface="Arial"))
            put(own, made(own, "buChar", char="•"))
        elif wanted.marker is Marker.NUMBER:
            put(own, made(own, "buFont", typeface="+mj-lt"))
            numbering = put(own, made(own, "buAutoNum", type="arabicPeriod"))
            if wanted.number > 1:
                numbering.set("startAt", str(min(wanted.number, 32_767)))
        else:
            put(own, made(own, "buNone"))

    def _resize(self, paragraph: Element, model: Element) -> None:
        """A size that the author set for one level stands to that of another as the layout's sizes do."""
        if not placeholder_type(self._shape):
            return
        new, old = (
            integer(
                first_given(
                    (find(one, "defRPr") for one in self._page.paragraph_properties(self._shape, each)), "sz"
                )
            )
            for each in (paragraph, model)
        )
        for looks in paragraph.iter("{*}rPr") if new and old else ():
            if size := integer(looks.get("sz")):
                looks.set(
                    "sz", str(min(max(round(size * new / old, -2), 100.0), 400_000.0)).removesuffix(".0")
                )


def with_starts(wanted: Sequence[Wanted]) -> list[Wanted]:
    """Every item of a numbered list names the number at which the list begins, or it would begin another."""
    starts: dict[int, int] = {}
    found = []
    for each in wanted:
        starts = {
            depth: at for depth, at in starts.items() if depth < each.depth + (each.marker is Marker.NUMBER)
        }
        is_numbered = each.marker is Marker.NUMBER
        found.append(
            each._replace(number=starts.setdefault(each.depth, each.number)) if is_numbered else each
        )
    return found
