"""The places between a document's blocks where new ones go."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from lxml import etree

from artifacts.documents.content.requests import START, Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.models import Flow, Model, ends_section, holder_of
from artifacts.documents.formats.word.editing.properties import ensure, made, place
from artifacts.documents.formats.word.editing.targets import BLOCKS, Kind, Target, members
from artifacts.documents.package.elements import Element, attribute, find, local, remove


class Site(NamedTuple):
    """Beside the block `anchor`, in the gap before the paragraph or table whose index in `flow` is `gap`."""

    part: str
    anchor: Element
    is_after: bool
    flow: Flow
    gap: int
    name: str
    # Beside a whole section, and so beyond what is put beside its first or last paragraph.
    is_outer: bool = False

    @property
    def neighbours(self) -> list[Model]:
        """The nearest on each side that is not blank, that on the anchor's side first."""
        sides = [self.flow.beyond(self.gap, -1), self.flow.beyond(self.gap - 1, 1)]
        found = (next((each for each in side if not each.is_blank), None) for side in sides)
        return list(filter(None, found))[:: 1 if self.is_after else -1]

    @property
    def holder(self) -> Element:
        return holder_of(self.anchor)


class Sites:
    """What is put at one place stands in the order of its operations."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._flows: dict[Element, Flow] = {}
        # What was put before and after each block.
        self.put_beside: dict[tuple[Element, bool], list[Element]] = defaultdict(list)
        self._outer: set[Element] = set()
        # For the marker of each move that was carried out, what took its place.
        self.arrived: dict[Element, list[Element]] = {}

    def flow(self, holder: Element) -> Flow:
        if holder not in self._flows:
            self._flows[holder] = Flow(self._draft, holder)
        return self._flows[holder]

    def model(self, block: Element) -> Model:
        flow = self.flow(holder_of(block))
        return flow[flow.positions[block]]

    def of(self, beside: Beside, target: Target | None, *, passes_blanks: bool = True) -> Site:
        """`target` is None at the document's start or end. The blanks that end a section stay at its end."""
        draft, is_after = self._draft, beside.is_after
        if target is None:
            blocks, part, is_after = self._ends(draft.body), draft.package.main, beside.edge != START
        elif target.is_holder:
            blocks, part = self._ends(target.element), target.part
        elif target.is_blocks:
            blocks, part = (
                [each for each in members(target.elements) if draft.targets.address_of(each)],
                target.part,
            )
        else:
            blocks, part = self.with_caption(next(target.element.iterancestors("{*}p"))), target.part
        if target and target.kind is Kind.TABLE and (caption := self.caption_of(target.element)):
            blocks = sorted(
                [*blocks, caption.element], key=self.flow(holder_of(blocks[0])).positions.__getitem__
            )
        while (
            is_after
            and len(blocks) > 1
            and not self.model(blocks[-1]).text
            and _is_passed(self.model(blocks[-1]), passes_blanks)
        ):
            blocks.pop()
        site = self.at(part, blocks[-is_after], is_after, beside.named(target.at if target else ""))
        draft.claims.take([site.holder], Use.CHANGE, target.at if target else "the document")
        return site._replace(is_outer=target is None or target.kind is Kind.SECTION)

    def at(self, part: str, block: Element, is_after: bool, name: str = "") -> Site:
        flow = self.flow(holder_of(block))
        index = flow.positions.get(block, -1)
        # Word would write over whatever stands within a table of contents.
        while (
            is_after and index >= 0 and flow[index].style.startswith("toc ") and _goes_on(flow.get(index + 1))
        ):
            block = flow.elements[index := index + 1]
        return Site(part, _outermost(block, is_after), is_after, flow, index + is_after, name)

    def caption_of(self, block: Element) -> Model | None:
        """As a rule it stands above a table and below a picture."""
        flow = self.flow(holder_of(block))
        index, step = flow.positions[block], -1 if local(block) == "tbl" else 1
        for side in (step, -step):
            near, far = flow.get(index + side), flow.get(index + 2 * side)
            is_others = side != step and far and (far.is_table or far.has_drawing)
            if near and near.is_caption and not is_others:
                return near
        return None

    def put(self, site: Site, elements: Sequence[Element]) -> None:
        earlier = self.put_beside[site.anchor, site.is_after]
        if (
            site.is_after
            and not earlier
            and ends_section(site.anchor)
            and not self.model(site.anchor).is_blank
        ):
            self._draft.later(Step.WORDS, partial(self._hand_on_break, site.anchor))
        outer = [each for each in earlier if each in self._outer]
        index = len(outer) if site.is_outer and not site.is_after else len(earlier)
        index -= len(outer) if site.is_after and not site.is_outer else 0
        if index < len(earlier):
            successor = earlier[index]
        elif site.is_after:
            (earlier[-1] if earlier else _past_ends(site.anchor)).addnext(successor := etree.Comment())
        else:
            successor = site.anchor
        for element in elements:
            successor.addprevious(element)
        if site.is_after and index == len(earlier):
            remove(successor)
        earlier[index:index] = elements
        self._outer.update(elements if site.is_outer else ())

    def insert(self, site: Site, elements: Sequence[Element]) -> None:
        """Puts new blocks there, tracked if the draft is."""
        self.put(site, elements)
        spacers, beside = keep_apart(elements), self.put_beside[site.anchor, site.is_after]
        for spacer in (each for each in spacers if each.getprevious() is elements[-1]):
            beside.insert(beside.index(elements[-1]) + 1, spacer)
            self._outer.update([spacer] if site.is_outer else ())
        self._draft.inserted([*elements, *spacers])

    def _ends(self, holder: Element) -> list[Element]:
        if not (blocks := self.flow(holder).elements):
            raise InputError("It holds no paragraph beside which anything could stand: `create` it anew.")
        return list(blocks)

    def with_caption(self, paragraph: Element) -> list[Element]:
        caption = self.caption_of(paragraph)
        blocks = [paragraph, *([caption.element] if caption else [])]
        return sorted(blocks, key=self.flow(holder_of(paragraph)).positions.__getitem__)

    def _hand_on_break(self, paragraph: Element) -> None:
        """What follows a paragraph's text belongs to its section, whose end that paragraph holds."""
        last, section = self.put_beside[paragraph, True][-1], find(paragraph, "pPr", "sectPr")
        if local(last) == "p" and section is not None and self.model(paragraph).text:
            place(ensure(last, "pPr"), section)
            if self._draft.is_tracked:
                marks.share_last_mark(self._draft.reviser, last)


def keep_apart(elements: Sequence[Element]) -> list[Element]:
    """Word joins tables that touch, and wants a paragraph after the last. Returns the empty ones that this took."""
    spacers = []
    for table in (each for each in elements if local(each) == "tbl"):
        previous, following = (
            next(table.itersiblings(*BLOCKS, preceding=side), None) for side in (True, False)
        )
        if previous is not None and local(previous) == "tbl":
            table.addprevious(spacer := made(table, "p"))
            spacers.append(spacer)
        if following is None or local(following) == "tbl":
            table.addnext(spacer := made(table, "p"))
            spacers.append(spacer)
    return spacers


def _is_passed(model: Model, passes_blanks: bool) -> bool:
    return (
        model.is_blank if not ends_section(model.element) and passes_blanks else ends_section(model.element)
    )


def _goes_on(model: Model | None) -> bool:
    if model is None:
        return False
    edge = next(model.element.iter("{*}fldChar"), None)
    return model.style.startswith("toc ") or (not model.text and attribute(edge, "fldCharType") == "end")


def _outermost(block: Element, is_after: bool) -> Element:
    """What is put at the edge of a content control stands outside it."""
    for holder in block.iterancestors():
        if (
            local(holder) == "sdtContent"
            and next(block.itersiblings(*BLOCKS, preceding=not is_after), None) is None
        ):
            continue
        if local(holder) != "sdt":
            break
        block = holder
    return block


def _past_ends(block: Element) -> Element:
    """A bookmark or comment that ends with a block does not take in what follows."""
    while (following := block.getnext()) is not None and local(following).endswith("End"):
        block = following
    return block
