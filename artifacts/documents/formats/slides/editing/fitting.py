"""Makes changed text fit again, as PowerPoint does while one types. What still does not fit is `faults`' to report."""

from functools import cache

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.places import is_seen, set_box
from artifacts.documents.formats.slides.faults import SLACK_POINTS
from artifacts.documents.formats.slides.layouts import BODIES, Slide, drawn_on, identity, placeholder_type
from artifacts.documents.formats.slides.measuring import WHOLE, TextFrame, has_text, row_heights
from artifacts.documents.formats.slides.properties import looks_of, made, put
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local

# PowerPoint's own steps: the scale of the type, and how much closer its lines stand.
_STEPS = ((1, 0), (0.925, 0.1), (0.85, 0.1), (0.85, 0.2), (0.775, 0.2), (0.7, 0.2), (0.625, 0.2), (0.55, 0.2))
_TABLE_STEPS = (1, 0.9, 0.8, 0.7, 0.6)
SMALLEST_POINTS = 10
_SLACK = SLACK_POINTS * EMU_PER_POINT
_GAP = 6 * EMU_PER_POINT


class Fitting:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._shapes: dict[Element, None] = {}
        # Those whose whole text was set.
        self.rewritten: set[Element] = set()
        # Those that were a template's, whose tags say nothing of how full a shape may be.
        self.filled: set[Element] = set()
        self._stored = cache(self._as_stored)
        self._placed = cache(lambda slide: dict(slide.placed()))
        deck.later(Stage.FIT, self._refit)

    def watch(self, inner: Element) -> None:
        """Any element of a shape or table."""
        shape = inner if local(inner) in ("sp", "graphicFrame") else None
        shape = next(inner.iterancestors("{*}sp", "{*}graphicFrame"), None) if shape is None else shape
        if shape is not None:
            self._shapes[shape] = None

    def _refit(self) -> None:
        for shape in self._shapes:
            slide = self._deck.page_of(shape)
            if (
                slide is None
                or not slide.layout
                or slide in self._deck.deleted
                or shape not in self._placed(slide)
            ):
                continue
            if (table := next(shape.iter("{*}tbl"), None)) is not None:
                self._table(slide, shape, table)
            elif has_text(shape):
                self._text(slide, shape)

    def _as_stored(self, part: str) -> Slide | None:
        stored = self._deck.stored
        return Slide(stored, part, self._deck.templates) if part in stored else None

    def _before(self, slide: Slide, shape: Element) -> tuple[Slide, Element] | None:
        old, key = (
            None if shape in self.filled else self._stored(slide.part),
            attribute(identity(shape), "id"),
        )
        found = (
            (each for each in old.root.iter(str(shape.tag)) if attribute(identity(each), "id") == key)
            if old
            else ()
        )
        return next(((old, each) for each in found if old), None)

    def _where(self, slide: Slide, shape: Element) -> str:
        return slide.address_of(shape) or "a new shape"

    def _text(self, slide: Slide, shape: Element) -> None:
        if shape in self.rewritten:
            self._enlarge(slide, shape)
        frame, box = TextFrame(slide, shape), self._placed(slide)[shape]
        if frame.setting("vert", "horz") != "horz" or integer(attribute(find(shape, "spPr", "xfrm"), "rot")):
            return
        self._wrap_if_too_wide(slide, shape, frame, box)
        room, height = frame.inner(box).height, frame.drawn(box).height
        # Nobody sees the edge of a plain text box, and a line more does no harm while it meets nothing.
        is_free = frame.grows or not (frame.shrinks or placeholder_type(shape) or is_seen(shape))
        if height <= room + _SLACK / 2 and frame.scale == 1 and not frame.grows:
            return
        old = self._before(slide, shape)
        # What was too full already is left as full as it was.
        spill = -room
        if old and has_text(old[1]) and (place := self._placed(old[0]).get(old[1])):
            spill = TextFrame(*old).drawn(place).height - TextFrame(*old).inner(place).height
        if abs(height - room - spill) < EMU_PER_POINT:
            return
        had = room + spill
        if is_free and frame.setting("anchor", "t") == "t" and shape.getparent() is slide.tree:
            room = max(room, self._floor(slide, shape, box) - box.top - (box.height - room))
        elif frame.grows and height > room:
            room = max(room, min(height, room + 2 * self._clearance(slide, shape, box)))
        self._shrink(slide, shape, frame, box, max(room, had))
        needed = frame.drawn(box).height + box.height - frame.inner(box).height
        if is_free and shape.getparent() is slide.tree and (frame.grows or needed > box.height):
            more = min(needed, room + box.height - frame.inner(box).height) - box.height
            top = box.top - more * {"ctr": 0.5, "b": 1}.get(frame.setting("anchor", "t"), 0)
            set_box(shape, Box(box.left, top, box.right, top + box.height + more))

    def _enlarge(self, slide: Slide, shape: Element) -> None:
        if placeholder_type(shape) not in BODIES or shape.find(".//{*}rPr[@sz]") is None:
            return
        from artifacts.documents.formats.slides.editing.layout_look import regain_size

        if (old := self._before(slide, shape)) and regain_size(self._deck, slide, shape, old):
            self._deck.say(
                f"The text of {self._where(slide, shape)} has room now, and the size of its layout"
            )

    def _wrap_if_too_wide(self, slide: Slide, shape: Element, frame: TextFrame, box: Box) -> None:
        """A text box that never wraps grows sideways, off the slide if its line is long enough."""
        if frame.setting("wrap", "square") == "none" and (own := find(shape, "txBody", "bodyPr")) is not None:
            drawn, page = frame.drawn(box), self._deck.size
            if drawn.right > page.right or drawn.left < 0:
                own.set("wrap", "square")

    def _shrink(self, slide: Slide, shape: Element, frame: TextFrame, box: Box, room: float) -> None:
        was = frame.scale, frame.tightening
        largest = max(map(frame.type_size, frame.paragraphs)) / frame.scale
        for frame.scale, frame.tightening in (
            step for step in _STEPS if step[0] == 1 or step[0] * largest >= SMALLEST_POINTS
        ):
            if frame.drawn(box).height <= room + _SLACK / 2:
                break
        own = find(shape, "txBody", "bodyPr")
        if (frame.scale, frame.tightening) == was or own is None:
            return
        fit = put(own, made(own, "normAutofit"))
        for name, share in (("fontScale", frame.scale % 1), ("lnSpcReduction", frame.tightening)):
            if share:
                fit.set(name, str(round(share * WHOLE)))
        self._deck.say(
            f"The text of {self._where(slide, shape)} is now at {frame.scale:.0%} of its size, to fit"
        )

    def _others(self, slide: Slide, shape: Element, box: Box) -> list[Box]:
        """What stands above or below it."""
        return [
            other
            for each, other in self._placed(slide).items()
            if each is not shape and min(other.right, box.right) - max(other.left, box.left) > _SLACK
        ]

    def _floor(self, slide: Slide, shape: Element, box: Box) -> float:
        """How far down a shape may grow: to the next one, or to the edge of one that it lies on."""
        others = self._others(slide, shape, box)
        below = [other.top - _GAP for other in others if other.top >= box.bottom - _SLACK]
        around = [other.bottom for other in others if other.top <= box.top and other.bottom >= box.bottom]
        return max(min([self._deck.size.bottom * 0.96, *below, *around]), box.bottom)

    def _ceiling(self, slide: Slide, shape: Element, box: Box) -> float:
        """How far up a shape may go. One that has anything on it or beside it stays level with that."""
        page = self._deck.size
        others = [
            other
            for each, other in self._placed(slide).items()
            if each is not shape and other.area < page.area * 0.9
        ]
        if any(
            other.top < box.bottom - _SLACK
            and other.bottom > box.top + _SLACK
            and other.height < page.height * 0.9
            for other in others
        ):
            return box.top
        layout = list(slide.placed(find(slide.templates.get(slide.layout), "cSld", "spTree")))
        drawn = [
            other for part in slide.backdrops() for _, other in slide.placed(drawn_on(slide.templates[part]))
        ]
        above = [other.bottom + _GAP for other in (*others, *drawn) if other.bottom <= box.top + _SLACK]
        # A band for the title may be part of the background's picture.
        bodies = [
            other.top
            for each, other in layout
            if placeholder_type(each) in BODIES and other.height > page.height * 0.3
        ]
        return float(max([page.height * 0.07, *above, min(bodies, default=0)]))

    def _clearance(self, slide: Slide, shape: Element, box: Box) -> float:
        above = [
            other.bottom for other in self._others(slide, shape, box) if other.bottom <= box.top + _SLACK
        ]
        return max(min(box.top - max([0, *above]), self._floor(slide, shape, box) - box.bottom) / 2, 0)

    def _table(self, slide: Slide, shape: Element, table: Element) -> None:
        box, rows = self._placed(slide)[shape], children(table, "tr")
        room, height = self._floor(slide, shape, box) - box.top, sum(row_heights(slide, table))
        if height > room and (old := self._before(slide, shape)):
            room = max(room, sum(row_heights(old[0], next(old[1].iter("{*}tbl")))))
        rise = (
            min(height - room, box.top - self._ceiling(slide, shape, box))
            if height > room + _SLACK / 2
            else 0
        )
        if rise > _GAP and shape.getparent() is slide.tree:
            box, room = Box(box.left, box.top - rise, box.right, box.bottom - rise), room + rise
            set_box(shape, box)
            self._placed(slide)[shape] = box
            self._deck.say(f"Moved {self._where(slide, shape)} up, to fit")
        if height > room + _SLACK / 2:
            where = self._where(slide, shape)
            height = self._shrink_table(slide, table, rows, room, where)
            if room + _SLACK < height <= self._deck.size.bottom - box.top + _SLACK:
                message = "The table has grown over what stands below it; split it over two slides."
                self._deck.report.warn("table_overlaps", message, where)
        if abs(height - box.height) > _SLACK / 2 and shape.getparent() is slide.tree:
            set_box(shape, Box(box.left, box.top, box.right, box.top + height))

    def _shrink_table(
        self, slide: Slide, table: Element, rows: list[Element], room: float, where: str
    ) -> float:
        """Lower rows first, then smaller type. Returns its height."""
        heights = [integer(row.get("h")) for row in rows]
        sizes = [
            (paragraph, frame.type_size(paragraph))
            for frame in (TextFrame(slide, cell) for cell in table.iter("{*}tc"))
            for paragraph in frame.paragraphs
        ]
        spaces = [
            (each, name, integer(each.get(name)))
            for each in table.iter("{*}tcPr")
            for name in ("marT", "marB")
            if each.get(name)
        ]
        spaces += [(each, "val", integer(each.get("val"))) for each in table.iter("{*}spcPts")]
        for scale in _TABLE_STEPS:
            for row, old in zip(rows, heights, strict=True):
                row.set("h", str(round(old * min(room / max(sum(heights), 1), 1) * scale)))
            for each, name, old in spaces if scale < 1 else ():
                is_leading = local(each.getparent()) == "lnSpc"  # type: ignore[arg-type]
                each.set(
                    name,
                    str(
                        round(
                            max(old * scale, min(old, SMALLEST_POINTS * 120))
                            if is_leading
                            else old * scale**2
                        )
                    ),
                )
            for paragraph, size in sizes if scale < 1 else ():
                set_size(paragraph, max(round(size * scale), min(size, SMALLEST_POINTS)))
            if (height := sum(row_heights(slide, table))) <= room + _SLACK / 2:
                break
        smaller = f" and its type is at about {scale:.0%} of its size" * (scale < 1)
        self._deck.say(f"The rows of {where} are lower{smaller}, to fit")
        return height


def set_size(paragraph: Element, points: float) -> None:
    looks = [looks_of(run) for run in paragraph if local(run) in ("r", "br", "fld")]
    if not looks and find(paragraph, "endParaRPr") is None:
        paragraph.append(made(paragraph, "endParaRPr"))
    for each in (*looks, *children(paragraph, "endParaRPr")):
        each.set("sz", str(round(points * 100)))
