"""Turns blocks into the paragraphs and tables of any open Word document.

They are written as XML text: a library's objects would take seconds over a long table.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from artifacts.documents.content.blocks import (
    BULLET,
    Break,
    Callout,
    Chart,
    Columns,
    Diagram,
    Equation,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Table,
    every_block,
)
from artifacts.documents.content.spans import anchor_of
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element_for
from artifacts.documents.formats.word.writing.boxes import (
    callout_xml,
    columns_xml,
    has_key_figures,
    key_figures_xml,
)
from artifacts.documents.formats.word.writing.captioned import caption_xml, equation_xml, figure_xml
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.fields import bookmarked, text_run
from artifacts.documents.formats.word.writing.heading_numbers import Number, heading_numbers, level_of
from artifacts.documents.formats.word.writing.labels import Labelled, labelled_xml, with_labels
from artifacts.documents.formats.word.writing.lists import Lists
from artifacts.documents.formats.word.writing.properties import KEEP, aligned, gap, spacing
from artifacts.documents.formats.word.writing.prose import (
    RAGGED,
    as_customary,
    is_short,
    paragraph_xml,
    side_of,
)
from artifacts.documents.formats.word.writing.signatures import signature_grid, signatures_xml
from artifacts.documents.formats.word.writing.tables import table_xml
from artifacts.documents.formats.word.writing.text import Text
from artifacts.documents.package.elements import Element

_NEW_PAGE = "<w:pageBreakBefore/>"
_FLOW = re.compile(f"<w:p><w:pPr>(<w:pStyle [^>]*>)?({KEEP})?")
_LAST_LINES = 200

_Block = NewBlock | Labelled


class Bookmarked(NamedTuple):
    heading: Heading
    id: int
    name: str
    number: Number


class Builder:
    """Keep one for a package: it knows which ids it has given to fragments that are not yet placed."""

    def __init__(self, design: Design, findings: list[Finding]) -> None:
        self._design, self.text = design, Text(design, findings)
        # Those of the latest fragment.
        self.headings: list[Bookmarked] = []
        self._unwritten = iter(self.headings)
        self._lists, self._list_inset = Lists(design), 0.0
        self._clause_marks: dict[str, tuple[int, str]] = {}

    def fragment(self, blocks: Sequence[NewBlock], part: str = "") -> list[Element]:
        """Elements for the caller to place in `part`, which is the body unless it is named.

        The package gains the styles, numbering, links, pictures and charts that they need, and nothing else.
        """
        self.text.part = part or self._design.main
        self.survey(blocks)
        return self.elements(blocks)

    def survey(self, blocks: Sequence[NewBlock]) -> None:
        """Notes all that may be referred to. The same blocks then go through `elements`, in any number of parts."""
        every, references = list(every_block(blocks)), self.text.references
        headings = [each for each in every if isinstance(each, Heading)]
        clauses = [each for each in every if isinstance(each, ListItem) and each.anchor]
        numbers = heading_numbers(headings, self._design, has_clauses=bool(clauses))
        self.headings = [
            Bookmarked(heading, *next(self._design.bookmarks), number)
            for heading, number in zip(headings, numbers, strict=True)
        ]
        self._unwritten = iter(self.headings)
        for heading, _, name, number in self.headings:
            anchors = [heading.anchor, anchor_of(f"{heading.number} {heading.text}".strip())]
            references.add_heading(
                [*anchors, anchor_of(heading.text)], name, heading.number * (not number.typed)
            )
        for block in every:
            if caption := getattr(block, "caption", None):
                references.add_caption(caption._replace(word="") if isinstance(block, Equation) else caption)
        for clause in clauses:
            key, name = next(self._design.bookmarks)
            mark = self._clause_marks.setdefault(clause.anchor, (key, name.replace("_Toc", "_Ref")))
            references.add_heading([clause.anchor], mark[1], clause.marker)
        self._lists.close()

    def elements(self, blocks: Sequence[NewBlock]) -> list[Element]:
        root = self._design.package.tree(self.text.part)
        return [element_for(root, xml) for xml in self._blocks(blocks, "")]

    def _within(self, blocks: Sequence[NewBlock], style: str) -> str:
        return "".join(self._blocks([each for each in blocks if each is not Break.PAGE], style))

    def _blocks(self, blocks: Sequence[NewBlock], style: str) -> Iterator[str]:
        shown = list(with_labels(as_customary(_shown(blocks))))
        below_table, starts_page = 14 * self._design.scale.spaces, False
        is_below_table = False
        for index, block in enumerate(shown):
            starts_page = starts_page or block is Break.PAGE
            previous, following = shown[index - 1] if index else None, shown[index + 1 : index + 4]
            # A table has no space of its own below it.
            before = below_table * (is_below_table and not isinstance(previous, Equation))
            for xml in self._block(block, previous, following, style, before):
                is_table = xml.startswith("<w:tbl>")
                if is_table and (is_below_table or starts_page):
                    is_tied = _is_signed(block) and not starts_page
                    yield gap(
                        1 if starts_page else below_table * (1 + is_tied / 2),
                        KEEP * is_tied + _NEW_PAGE * starts_page,
                    )
                elif starts_page:
                    xml = _FLOW.sub(rf"\g<0>{_NEW_PAGE}", xml, count=1)
                yield xml
                starts_page, is_below_table = False, is_table
        if starts_page:
            yield '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
        elif is_below_table:
            yield gap()

    def _block(
        self, block: _Block, previous: _Block | None, later: Sequence[_Block], style: str, before: float
    ) -> Iterator[str]:
        text, following = self.text, next(iter(later), None)
        # A signature never stands alone on a page, and nor does a last line, such as the date below it.
        is_tied = any(map(_is_signed, later[: 1 + len(list(takewhile(is_short, later)))])) or (
            len(later) == 1
            and isinstance(following, Paragraph)
            and is_short(following, _LAST_LINES)
            and not style
        )
        # Nor does the resolution below an item of the minutes, or the table below a clause.
        is_tied = is_tied or (
            isinstance(following, Callout) and isinstance(block, Paragraph) and not self._design.scale.is_long
        )
        is_tied = is_tied or (isinstance(following, Table) and isinstance(block, ListItem))
        is_sealed = self._design.details.language.tag == "ja-JP"
        match block:
            case Heading():
                yield self._heading(next(self._unwritten)._replace(heading=block))
            case ListItem():
                yield self._item(block, following, style, before, is_tied)
            case Paragraph():
                room = (before, self._after(following, style), self._lists.edge(block.depth))
                yield paragraph_xml(block, following, text, style, room, is_tied)
            case Labelled():
                yield from labelled_xml(block, text, before)
            case Picture() | Chart() | Diagram():
                yield from figure_xml(block, text, side_of(previous, block), before or 3 * (previous is None))
            case Equation():
                yield equation_xml(block, text)
            case Table() | Columns() if grid := signature_grid(block, is_sealed=is_sealed):
                yield signatures_xml(grid, block.widths, text, is_tied)
            case Table() if has_key_figures(block):
                yield key_figures_xml(block, text)
            case Table(caption=caption):
                if caption:
                    yield caption_xml(caption, text, "Table Caption")
                yield table_xml(block, text, is_tied)
            case Callout():
                yield callout_xml(block, text, self._within)
            case Columns():
                yield columns_xml(block, text, self._within)
            case Break.RULE:
                yield text.paragraph("Rule", "", spacing(before or None))

    def _item(self, item: ListItem, following: _Block | None, style: str, before: float, keep: bool) -> str:
        design, is_plain = self._design, item.marker == f"{item.number}."
        # A sub-clause is as far from the next as a paragraph is.
        is_apart = not isinstance(following, ListItem) or bool(following.anchor)
        after = self._after(following, style) or design.body.after * (0.5 if style else 1)
        layout = self._lists.properties(item, self._list_inset * (is_plain and not style))
        # A template's list style may count on the contextual spacing that is turned off here.
        near = None if design.is_own else design.type["List Number"].after
        layout += spacing(before or None, after if is_apart else near) + '<w:contextualSpacing w:val="0"/>'
        is_justified = design.is_own and design.body.align == "both" and not RAGGED.search(item.text)
        layout += aligned("both") * is_justified
        runs = self.text.runs(item.text, design.type[style].size if style else 0)
        if mark := self._clause_marks.pop(item.anchor, None):
            runs = bookmarked(*mark, runs)
        keep = keep or (item.text.endswith((":", "：")) and not isinstance(following, Heading | None))
        return self.text.paragraph(
            "List Bullet" if item.marker == BULLET else "List Number", runs, layout, keep
        )

    def _after(self, following: _Block | None, style: str) -> float:
        """The space below a text, where it needs more than its own: a table has none above it."""
        if _is_signed(following):
            return 22 * self._design.scale.spaces
        return 11 * self._design.scale.spaces * (isinstance(following, Callout | Table) and not style)

    def _heading(self, one: Bookmarked) -> str:
        heading, key, name, number = one
        self._lists.below(number.stem)
        self._list_inset = number.list_inset
        typed = text_run(number.typed + number.gap) if number.typed else ""
        runs = bookmarked(key, name, typed + self.text.runs(heading.text))
        layout = number.numbering + number.inset + aligned(heading.align)
        return self.text.paragraph(f"heading {level_of(heading)}", runs, layout)


def _shown(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    """A heading or a table is set off by itself, and needs no rule above it."""
    pairs = pairwise([*(block for block in blocks if not isinstance(block, Note)), Break.PAGE])
    return [
        block for block, below in pairs if not (block is Break.RULE and isinstance(below, Heading | Table))
    ]


def _is_signed(block: _Block | None) -> bool:
    return isinstance(block, Table | Columns) and signature_grid(block) is not None
