"""Marks the differences between two bodies, cells, headers, notes or text boxes."""

from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from artifacts.documents.comparison.moves import Alignment, aligned
from artifacts.documents.comparison.redline.marking import Marking
from artifacts.documents.comparison.redline.paragraphs import kept_objects, mark_paragraph, stretches
from artifacts.documents.comparison.redline.placing import Sequel, whole
from artifacts.documents.comparison.redline.stories import Story, text_in
from artifacts.documents.comparison.redline.strands import Strand
from artifacts.documents.comparison.redline.tables import mark_table
from artifacts.documents.content.alignment import Traits
from artifacts.documents.content.equal_items import Match
from artifacts.documents.formats.word.editing.marks import share_last_mark
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.editing.targets import BLOCKS
from artifacts.documents.formats.word.stories import text_boxes
from artifacts.documents.formats.word.tables import unwrapped
from artifacts.documents.package.elements import Element, attribute, find, local, remove


class _Block(NamedTuple):
    """A paragraph, or a table, which has no `strand`. Only blocks of one `kind` are versions of each other."""

    element: Element
    strand: Strand | None
    kind: tuple[str, ...]

    @classmethod
    def of(cls, element: Element, story: Story) -> "_Block":
        """A paragraph that ends a section, or begins or ends a table of contents, is a kind of its own."""
        if local(element) == "tbl":
            return cls(element, None, ("table",))
        edges = element.iter("{*}fldChar") if story.codes else ()
        kind = [attribute(edge, "fldCharType") + story.codes[edge] for edge in edges if edge in story.codes]
        kind += ["section"] * (find(element, "pPr", "sectPr") is not None)
        return cls(element, story.strand(element), tuple(kind))

    def key(self) -> Hashable:
        if self.strand and self.kind:
            return self.kind, text_in(self.element) if "section" in self.kind else ""
        if self.strand and self.element.find(".//{*}txbxContent") is None:
            return self.strand.key
        return self.kind, text_in(self.element)

    def traits(self) -> Traits:
        if self.strand and self.kind:
            return Traits({""}, kind=self.kind)
        return Traits.of(text_in(self.element) or (self.strand.text if self.strand else ""), self.kind)


def _members(holder: Element) -> Iterator[Element]:
    return unwrapped(holder, "p", "tbl")


def mark_blocks(marking: Marking, old: Element, new: Element) -> list[tuple[Element, Element]]:
    """Returns the paragraphs and tables that were taken for versions of each other."""
    ones = [_Block.of(each, marking.old) for each in _members(old)]
    others = [_Block.of(each, marking.new) for each in _members(new)]
    alignment = aligned(ones, others, _Block.key, _Block.traits, replaced=1)
    moves = list(_moves(alignment, ones, others))
    left, arrived = ({move[side] for run in moves for move in run} for side in (0, 1))
    sequel = Sequel(marking.bring, old, new, [each.element for each in others], _members)
    copies: dict[int, Element] = {}
    went, came, pairs = [], [], []
    for (is_gone, is_moved), group in groupby(
        alignment.pairs, lambda pair: (pair[1] is None, pair[0] in left)
    ):
        steps = list(group)
        if is_gone:
            indexes = [one for one, _ in steps if one is not None]
            brought = sequel.put_back([ones[at].element for at in indexes], alone=is_moved)
            copies.update(zip(indexes, brought, strict=True) if is_moved else ())
            went += [] if is_moved else brought
            continue
        for one, other in steps:
            assert other is not None
            sequel.step()
            if one is not None:
                pairs.append((ones[one], others[other]))
            elif other not in arrived:
                came.append(others[other].element)
    came = whole(came, new, _members)
    for before, after in pairs:
        _mark_pair(marking, before, after)
    marking.deleted(went)
    marking.inserted(came)
    for run in moves:
        _mark_move(marking, [(ones[one], copies[one], others[other]) for one, other in run])
    if went or came or moves:
        _share_last_mark(marking, new)
    return [(before.element, after.element) for before, after in pairs]


def _share_last_mark(marking: Marking, holder: Element) -> None:
    last = next(holder.iterchildren(*BLOCKS, reversed=True), None)
    if last is not None and local(last) == "p":
        share_last_mark(marking.reviser, last)


def _moves(alignment: Alignment, ones: list[_Block], others: list[_Block]) -> Iterator[list[Match]]:
    """Word moves only plain paragraphs. Anything else is deleted and inserted."""
    for run in alignment.moved_runs():
        for is_plain, moves in groupby(run, lambda move: not (ones[move[0]].kind or others[move[1]].kind)):
            if is_plain:
                yield list(moves)


def _mark_pair(marking: Marking, old: _Block, new: _Block) -> None:
    if old.strand is None or new.strand is None:
        mark_table(marking, old.element, new.element, mark_blocks)
        return
    found = stretches(marking, old.strand, new.strand)
    objects = list(kept_objects(old.strand, new.strand, found))
    mark_paragraph(marking, old.strand, new.strand, found)
    for one, other in objects:
        for boxes in zip(text_boxes(one), text_boxes(other), strict=True):
            mark_blocks(marking, *boxes)
        if local(one).endswith("noteReference"):
            former, present = marking.old.note(one), marking.new.note(other)
            if former and present:
                mark_blocks(marking.of(former[0], present[0]), former[1], present[1])


def _mark_move(marking: Marking, paragraphs: list[tuple[_Block, Element, _Block]]) -> None:
    """The words that were edited on the way are deleted in the former place, and inserted in the present one."""
    stand_ins = []
    for old, copy, new in paragraphs:
        assert old.strand
        assert new.strand
        different, former = stretches(marking, old.strand, new.strand).different, marking.new.strand(copy)
        for strand, changed in (
            (former, [each.old for each in different]),
            (new.strand, [each.new for each in different]),
        ):
            strand.cut(edge for stretch in changed for edge in (stretch.start, stretch.stop))
            for run in (run for stretch in changed for run in strand.runs(stretch)):
                run.addprevious(stand_in := made(copy, "proofErr"))
                stand_ins.append((stand_in, run, marking.deleted if strand is former else marking.inserted))
                remove(run)
    marking.moved([copy for _, copy, _ in paragraphs], [new.element for *_, new in paragraphs])
    for stand_in, run, mark in stand_ins:
        stand_in.addprevious(run)
        remove(stand_in)
        mark([run])
