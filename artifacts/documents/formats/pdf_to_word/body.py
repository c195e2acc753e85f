"""The XML of paragraphs, with the styles, numbering, indents and spaces that give them their places."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from artifacts.documents.content.blocks import BULLET, Heading, ListItem
from artifacts.documents.content.clause_counts import readings
from artifacts.documents.content.clause_numbers import number_before
from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.pdf_to_word.model import (
    BULLETS,
    LABEL,
    Item,
    Line,
    Look,
    Paragraph,
    Stop,
    Table,
    commonest,
    cut,
)
from artifacts.documents.formats.pdf_to_word.paragraphs import Prose
from artifacts.documents.formats.pdf_to_word.runs import Runs
from artifacts.documents.formats.pdf_to_word.table_xml import PADDING, table_xml
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.heading_numbers import heading_numbers
from artifacts.documents.formats.word.writing.lists import Lists
from artifacts.documents.formats.word.writing.properties import (
    KEEP,
    aligned,
    border,
    gap,
    spacing,
    tab_stop,
    twips,
)

NEW_PAGE = "<w:pageBreakBefore/>"
# A line's box, in ems.
_LINE = 1.15


class _Style(NamedTuple):
    look: Look
    before: float = 0
    line: float = 0
    align: str = "left"


class Body:
    def __init__(self, design: Design, prose: Prose) -> None:
        self._design, self._prose, self.runs = design, prose, Runs(design)
        self._styles: dict[str, _Style] = {}
        self._lists = Lists(design)
        self._insets: list[float] = []
        self._numbering: dict[int, str] = {}

    def prepare(self, blocks: list[Paragraph | Table], cell_look: Look) -> None:
        """Each style takes the look of most of its paragraphs. Headings get Word's numbers if those are theirs."""
        found: dict[str, list[_Style]] = {"Table Text": [_Style(cell_look)]}
        # One dash by itself is no list, and may be a sign that a note explains.
        is_item = [isinstance(one, Paragraph) and bool(LABEL.match(one.text)) for one in blocks]
        for at, (above, block) in enumerate(pairwise([None, *blocks])):
            if isinstance(above, Paragraph) and block:
                # A caption stays with its table or picture.
                is_picture = not above.look.size and isinstance(block, Paragraph) and block.style == "caption"
                above.is_kept = is_picture or (above.style == "caption" and isinstance(block, Table))
            if isinstance(block, Paragraph) and block.look.size:
                if block.text[:2] not in ("- ", "– ") or sum(is_item[max(at - 3, 0) : at + 4]) > 1:
                    _label(block)
                found.setdefault(block.style, []).append(self._measured(block, above))
        for name, own in found.items():
            self._define(
                name, _Style._make(commonest(values, values[0]) for values in zip(*own, strict=True))
            )
        headings = [one for one in blocks if isinstance(one, Paragraph) and one.style.startswith("heading")]
        labels = [
            (label, blanks) if _is_plain(one, label) else ("", "")
            for one in headings
            for label, blanks in [number_before(one.text)]
        ]
        numbers = heading_numbers(
            [
                Heading(int(one.style[-1]), one.text, number=label)
                for one, (label, _) in zip(headings, labels, strict=True)
            ],
            self._design,
            has_clauses=False,
        )
        for heading, (label, blanks), number in zip(headings, labels, numbers, strict=True):
            self._numbering[id(heading)] = number.numbering
            if label and not number.typed:
                _take_label(heading, label, blanks)

    def _define(self, name: str, style: _Style) -> None:
        self._styles[name] = style
        defined = self._design.defined(name)
        for old in select(defined, "w:pPr | w:rPr"):
            defined.remove(old)
        is_heading = name.startswith("heading")
        layout = KEEP * is_heading + spacing(style.before, 0, style.line) + aligned(style.align)
        layout += f'<w:outlineLvl w:val="{int(name[-1]) - 1}"/>' if is_heading else ""
        look = self.runs.look(style.look, Look(size=self._prose.body.size))
        defined.extend([element(f"<w:pPr>{layout}</w:pPr>"), element(f"<w:rPr>{look}</w:rPr>")])

    def xml(self, block: Paragraph | Table, above: Paragraph | Table | None, flow: str = "") -> Iterator[str]:
        if isinstance(block, Paragraph):
            yield self._paragraph(block, above, flow)
            return
        # A table has no space of its own above it, and Word joins two that touch.
        if (room := _room(block, above) or 0) > 3 or flow or isinstance(above, Table):
            yield gap(max(room, 1), KEEP + flow)
        yield table_xml(block, self._design, self.within)

    def within(self, lines: list[Line], style: str) -> str:
        """The paragraphs of a cell, a header or a footer."""
        paragraphs = [
            one for one in self._prose.paragraphs(lines, in_cell=True) if isinstance(one, Paragraph)
        ]
        for one in paragraphs:
            one.style = style
            if style not in self._styles:
                self._define(style, _Style(one.look))
            if one.text[:1] in BULLETS:
                _label(one)
                one.style = style
        return "".join(self._paragraph(one, above) for above, one in pairwise([None, *paragraphs]) if one)

    def _measured(self, paragraph: Paragraph, above: Paragraph | Table | None) -> _Style:
        look, lines = paragraph.look, paragraph.lines
        room = _room(lines[0], above)
        steps = [
            step for a, b in pairwise(lines) if a.page == b.page and (step := a.box.bottom - b.box.bottom) > 0
        ]
        natural = _LINE * look.size
        line = (
            median(steps)
            if steps
            else min(min(self._prose.leading * look.size, natural + 8), natural + (room or 0))
        )
        if room is None:
            room = (
                line - natural + (self._styles.get(paragraph.style, _Style(look, 6)).before if above else 0)
            )
        return _Style(look, max(round(room - (line - natural)), 0), round(2 * line) / 2, _alignment(lines))

    def _paragraph(self, paragraph: Paragraph, above: Paragraph | Table | None, flow: str = "") -> str:
        own, first, last = self._measured(paragraph, above), paragraph.lines[0], paragraph.lines[-1]
        if paragraph.style not in self._styles:
            self._define(paragraph.style, _Style(self._prose.body))
        style, pad = self._styles[paragraph.style], PADDING * (paragraph.style == "Table Text")
        if len(paragraph.lines) == 1 and own.align == "left" and style.align == "both":
            own = own._replace(align="both")
        origin, is_kept = first.left + pad, paragraph.is_kept
        start = first.box.left - origin
        left = (
            last.box.left - last.left - pad
            if last is not first
            else first.words_left - origin
            if paragraph.label
            else start
        )
        left, start = (0 if abs(x) < 2 or own.align in ("center", "right") else x for x in (left, start))
        layout = KEEP * is_kept + flow + self._numbered(paragraph, start)
        if first.rule:
            rule = f"<w:pBdr>{border('bottom', 0.5, first.rule, self._design.theme)}</w:pBdr>"
            rule += f'<w:spacing w:before="{twips(own.before)}" w:line="30" w:lineRule="exact"/>'
            rule += _indent(first.box.left - origin, 0, first.right - first.box.right)
            return f"<w:p><w:pPr>{flow}{rule}</w:pPr></w:p>"
        layout += f'<w:shd w:val="clear" w:color="auto" w:fill="{first.fill}"/>' * bool(first.fill)
        if paragraph.label and not first.stops and left < first.words_left - origin - 1 and last is not first:
            first.stops.append(Stop(first.words_left, first.words_left))
        layout += _stops(first, origin)
        if abs(own.before - style.before) > 1 or abs(own.line - style.line) > 1:
            layout += spacing(own.before, None, own.line)
        right = first.right - pad - first.box.right
        # Another font may be wider, and a line that nearly fills its room must not break.
        right = (
            max(right, 0)
            if own.align == "right"
            else min(right - 6, 0) * (last is first and own.align != "center" and not first.fill)
        )
        spare = min(line.right - line.box.right for line in paragraph.lines) - own.look.size / 2
        if (
            left > 12
            and not paragraph.label
            and last is not first
            and spare > left / 2
            and first.obstacle > first.right
        ):
            right = min(spare, left)
        if left or start or paragraph.label or abs(right) > 1:
            layout += _indent(left, start - left, right)
        layout += aligned(own.align) * (own.align != style.align)
        floats = "".join(
            self.runs.afloat(figure, first, own.before) for line in paragraph.lines for figure in line.floats
        )
        named = f'<w:pStyle w:val="{self._design.style(paragraph.style)}"/>'
        return f"<w:p><w:pPr>{named}{layout}</w:pPr>{floats}{self.runs.xml(paragraph.runs, style.look)}</w:p>"

    def _numbered(self, paragraph: Paragraph, inset: float) -> str:
        if paragraph.style.startswith("heading"):
            self._insets = []
            return self._numbering[id(paragraph)]
        # Its depth is the count of the items above that stand further out.
        self._insets = [x for x in self._insets if x < inset - 6][:8]
        if not paragraph.label:
            return ""
        self._insets.append(inset)
        marker = paragraph.label if readings(paragraph.label) else BULLET
        return self._lists.properties(ListItem(len(self._insets) - 1, marker, ""))


def _label(paragraph: Paragraph) -> None:
    """Makes it an item of a list, if Word can show just what it begins with."""
    label = LABEL.match(paragraph.text)
    if any(stop.leader == "dot" for stop in paragraph.lines[0].stops):
        return
    if not label or paragraph.style not in ("Body Text", "Table Text") or not _is_plain(paragraph, label[1]):
        return
    is_bullet = label[1] in BULLETS + "-–o"
    # A single "A. Smith" has an initial, which no other item would follow.
    if is_bullet or (readings(label[1]) and not re.fullmatch(r"[A-Z]\. ", label[0])):
        paragraph.style = "List Bullet" if is_bullet else "List Number"
        _take_label(paragraph, label[1], label[2])


def _is_plain(paragraph: Paragraph, label: str) -> bool:
    """Word's number could not show that it is doubtful, struck out or raised."""
    looks = [run.look for run in cut(paragraph.runs, 0, len(label))]
    return label != paragraph.text and not any(
        look.is_doubtful or look.strike or look.shift for look in looks
    )


def _take_label(paragraph: Paragraph, label: str, blanks: str) -> None:
    first = paragraph.lines[0]
    paragraph.label, paragraph.runs = label, cut(paragraph.runs, len(label + blanks))
    if "\t" in blanks:
        first.words_left = first.stops.pop(0).left


def _room(item: Item, above: Paragraph | Table | None) -> float | None:
    """Between the two, if one is below the other on a page."""
    last = above.lines[-1] if isinstance(above, Paragraph) else above
    page = item.page - item.more_pages if isinstance(item, Table) else item.page
    if last is None or last.page != page or last.box.bottom < item.box.top - 8:
        return None
    room = max(last.box.bottom - item.box.top, 0)
    # A wide gap gives way, so that what stands at the foot of a page stays on it.
    return room if isinstance(above, Paragraph) and not above.runs else min(room, 0.85 * room + 9)


def _alignment(lines: list[Line]) -> str:
    lefts = [line.box.left - line.left for line in lines]
    rights = [line.right - line.box.right for line in lines]
    width = lines[0].right - lines[0].left
    slack = 2 + width * (0.006 if lines[0].look.font else 0.025)
    if lines[0].stops and not LABEL.match(lines[0].text):
        return "left"
    if lines[0].align:
        return lines[0].align
    is_even = len(lines) > 1 and max(lefts) - min(lefts) < 1
    if (
        all(abs(a - b) < 2 * slack for a, b in zip(lefts, rights, strict=True))
        and max(lefts) > max(8, width / 25)
        and not is_even
        and not LABEL.match(lines[0].text)
    ):
        return "center"
    if max(rights) < 7 + slack and max(lefts) > max(width / 4, max(rights) + 2) and not is_even:
        return "right"
    return "both" if len(lines) > 2 and max(rights[:-1]) - min(rights[:-1]) < 1.5 else "left"


def _indent(left: float, first: float, right: float) -> str:
    kind = "hanging" if first < 0 else "firstLine"
    return f'<w:ind w:left="{twips(left)}" w:right="{twips(right)}" w:{kind}="{twips(abs(first))}"/>'


def _stops(line: Line, origin: float) -> str:
    stops = "".join(
        tab_stop(min(right, line.right) - origin, "right", leader)
        if leader != "none" or (right > line.right - 4 and right - left < (line.right - line.left) / 2)
        else tab_stop((left + right) / 2 - origin, "center")
        if abs(left + right - line.left - line.right) < 4
        else tab_stop(left - origin)
        for left, right, leader in line.stops
    )
    return f"<w:tabs>{stops}</w:tabs>" * bool(stops)
