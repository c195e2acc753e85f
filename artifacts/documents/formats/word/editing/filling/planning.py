"""Works out what is to change in a story, and makes the new content, without touching the document yet."""

from collections import Counter
from collections.abc import Container, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.units import Filled, Part, Unit
from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.filling import controls
from artifacts.documents.formats.word.editing.filling.insets import Insets
from artifacts.documents.formats.word.editing.filling.outline import Outline, content_of, elements_of, text_of
from artifacts.documents.formats.word.editing.filling.paragraphs import Paragraph, shell
from artifacts.documents.formats.word.editing.filling.spacers import end_in_paragraph, spaced
from artifacts.documents.formats.word.editing.properties import made, set_value
from artifacts.documents.formats.word.review.threads import side_entries
from artifacts.documents.formats.word.stories import text_boxes
from artifacts.documents.package.elements import Element, attribute, find, local

NOTES = ("footnoteReference", "endnoteReference")
# A copy of so many elements counts as one step of the fill, which bounds the memory that a loop can take.
_ELEMENTS_PER_STEP = 4


class Change(NamedTuple):
    """`new` takes the place of the siblings `old`.

    A paragraph that stays itself has a `former`: its content as it was, in runs that are cut as the new ones are.
    """

    part: str
    old: list[Element]
    new: list[Element]
    former: Element | None = None


@dataclass
class Plan:
    """`taken` is all that the changes replace, and `notes` the new content of a note, by its new reference."""

    changes: list[Change] = field(default_factory=list)
    taken: set[Element] = field(default_factory=set)
    notes: dict[Element, Element] = field(default_factory=dict)
    has_merged: bool = False
    # The new paragraphs that may be numbered.
    list_items: list[tuple[Element, Scope]] = field(default_factory=list)
    # The template's own notes, by the kind and id of their references.
    originals: dict[str, dict[str, Element]] = field(default_factory=dict)


class Planner:
    def __init__(
        self, draft: Draft, part: str, filling: Filling, plan: Plan, settled: Container[Element]
    ) -> None:
        self._draft, self._part, self._filling, self._plan, self._settled = (
            draft,
            part,
            filling,
            plan,
            settled,
        )
        self._outline = Outline(draft, part, filling, settled)
        self._insets = Insets(draft, part, filling)
        self._sizes: dict[Unit, int] = {}

    def story(self, holder: Element) -> None:
        units = self._outline.units(holder)
        self._in_place(units, self._filling.fill(units))
        self._plan.has_merged |= self._insets.has_merged

    def _in_place(self, units: Sequence[Unit], found: Sequence[Filled]) -> None:
        """What comes back once stays where it is. Between two such, all is replaced."""
        times, waiting = Counter(each.unit for each in found), iter(units)
        new: list[Element] = []
        for filled in (*found, None):
            if filled and (filled.is_repeated or times[filled.unit] > 1):
                new += self._made(filled)
                continue
            old = []
            for unit in waiting:
                if filled and unit is filled.unit:
                    break
                old += elements_of(unit)
            if old:
                self._change(old, spaced(new, old))
            new = []
            if filled:
                self._staying(filled)

    def _staying(self, filled: Filled) -> None:
        unit, node = filled.unit, filled.unit.node
        if unit.children:
            self._in_place(unit.children, filled.children)
        elif filled.parts is None or (filled.is_plain and not self._has_insets(filled)):
            for box in text_boxes(node.elements[0]) if isinstance(node, Paragraph) else ():
                self._box(box, filled.scope)
        else:
            self._filling.take(filled)
            new = self._made(filled)
            is_same = isinstance(node, Paragraph) and len(node.elements) == 1 and new
            self._change(elements_of(unit), new, self._as_it_was(filled) if is_same else None)

    def _box(self, box: Element, scope: Scope) -> None:
        if not is_fallback(box):
            units = self._outline.units(box)
            self._in_place(units, self._filling.fill(units, None if scope is self._filling.scope else scope))

    def _has_insets(self, filled: Filled) -> bool:
        """That have a value. Those of a paragraph that is left alone are noted as unfilled."""
        if any(self._filling.mentions(text) for text in filled.unit.also):
            return True
        if filled.unit.also and isinstance(filled.unit.node, Paragraph):
            self._insets.fill(deepcopy(first := filled.unit.node.elements[0]), first, filled.scope, {})
        return False

    def _change(self, old: list[Element], new: list[Element], former: Element | None = None) -> None:
        self._plan.changes.append(Change(self._part, old, new, former))
        self._plan.taken.update(old)
        references = (each for element in old for each in element.iter(*("{*}" + name for name in NOTES)))
        self._plan.taken.update(note for each in references if (note := self._note_of(each)) is not None)

    def _as_it_was(self, filled: Filled) -> Element:
        edges = sorted(
            {0, len(filled.unit.text), *(edge for part in filled.parts or () for edge in part[:2])}
        )
        paragraph: Paragraph = filled.unit.node
        return paragraph.made_of(
            list(map(Part, edges, edges[1:])), partial(self._insets.drawing, place=paragraph.elements[0]), {}
        )

    def _made(self, filled: Filled) -> list[Element]:
        unit, node = filled.unit, filled.unit.node
        if not unit.children:
            if unit not in self._sizes:
                self._sizes[unit] = sum(1 for each in elements_of(unit) for _ in each.iter())
            self._filling.data.spend(self._sizes[unit] // _ELEMENTS_PER_STEP)
        if isinstance(node, Paragraph):
            return self._listed(self._paragraph(filled, node), filled.scope)
        if node is None:
            return []
        if not unit.children and filled.parts != []:
            (holder := made(node, "body")).append(copy := deepcopy(node))
            if unit.also:
                self._insets.control(copy, node, filled.scope)
            self._fill_notes(holder, filled.scope)
            return self._listed(list(holder), filled.scope)
        content = copy = shell(node)
        if local(node) == "sdt":
            copy.append(content := made(node, "sdtContent"))
            controls.release(copy)
        content.extend(spaced([each for child in filled.children for each in self._made(child)]))
        if not filled.children and (cell := find(content_of(node), "tc")) is not None:
            content.append(content := shell(cell))
        end_in_paragraph(content, node)
        return [copy]

    def _listed(self, new: list[Element], scope: Scope) -> list[Element]:
        self._plan.list_items += [
            (each, scope) for each in new if local(each) == "p" and find(each, "pPr") is not None
        ]
        return new

    def _paragraph(self, filled: Filled, paragraph: Paragraph) -> list[Element]:
        place = paragraph.elements[0]
        scopes: dict[Element, Scope] = {}
        parts = [Part(0, len(paragraph.text))] if filled.parts is None else filled.parts
        new = paragraph.made_of(parts, partial(self._insets.drawing, place=place), scopes)
        if (
            any(part.picture for part in parts)
            and attribute(spacing := find(new, "pPr", "spacing"), "lineRule") == "exact"
        ):
            assert spacing is not None
            # Only a strip of the picture would show.
            set_value(spacing, "lineRule", "atLeast")
        for box in text_boxes(new):
            count = self._filling.count
            self._refill(box, filled.scope)
            self._filling.count = count if is_fallback(box) else self._filling.count
        self._fill_notes(new, filled.scope)
        has_merged = bool(filled.unit.also) and self._insets.fill(new, place, filled.scope, scopes)
        # As in Word's own merge, a line of empty fields is left out.
        is_empty = has_merged and not Paragraph([new]).text.strip()
        return [] if is_empty else [new]

    def _refill(self, holder: Element, scope: Scope) -> None:
        """A text box or note that is itself new."""
        units = self._outline.units(holder)
        new = [each for filled in self._filling.fill(units, scope) for each in self._made(filled)]
        model = shell(holder)
        model.extend(list(holder))
        holder.extend(spaced(new))
        end_in_paragraph(holder, model)

    def _fill_notes(self, element: Element, scope: Scope) -> None:
        for reference in element.iter("{*}footnoteReference", "{*}endnoteReference"):
            if (note := self._note_of(reference)) is not None and "{" in text_of(note):
                part = self._draft.package.related(self._draft.package.main, f"{local(note)}s")[0]
                planner = Planner(self._draft, part, self._filling, self._plan, self._settled)
                planner._refill(copy := deepcopy(note), scope)
                self._plan.notes[reference] = copy

    def _note_of(self, reference: Element) -> Element | None:
        if local(reference) not in self._plan.originals:
            notes = side_entries(self._draft.package, local(reference).replace("Reference", "s"))
            self._plan.originals[local(reference)] = {attribute(each, "id"): each for each in notes}
        is_in_body = self._part == self._draft.package.main
        return self._plan.originals[local(reference)].get(attribute(reference, "id")) if is_in_body else None
