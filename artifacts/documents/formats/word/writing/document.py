"""A whole new Word document: its opening, contents and sections, on no more pages than it needs."""

import io
import math
from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from artifacts.documents.content.blocks import (
    Align,
    Break,
    Chart,
    Diagram,
    Heading,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Table,
    every_block,
    plain,
)
from artifacts.documents.content.details import Details
from artifacts.documents.content.title import split_title, title_index
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import WORD, element, insert_before, select
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.formats.word.writing.builder import Builder
from artifacts.documents.formats.word.writing.contents import Contents
from artifacts.documents.formats.word.writing.design import PAPER_SIZES, text_area
from artifacts.documents.formats.word.writing.fitting import Fitting
from artifacts.documents.formats.word.writing.margins import Margins
from artifacts.documents.formats.word.writing.opening import cover, cover_border, cover_picture, title_block
from artifacts.documents.formats.word.writing.page_setup import empty_document
from artifacts.documents.formats.word.writing.properties import gap, twips
from artifacts.documents.formats.word.writing.typography import Scale
from artifacts.documents.office import Office
from artifacts.documents.package.elements import Element, find, local, remove

_TURNS = (Break.LANDSCAPE, Break.PORTRAIT)
_CONTENTS_TITLES = ("contents", "table of contents", "目錄", "目录", "目次", "목차")
# In pages, and in the bytes of text that fill one in any language.
_LONG, _PAGE_BYTES = 5, 3000
_MANY_ROWS = 200
# A last page with less than this on it is worth saving, and so much is left free for what the estimate missed.
_NEARLY_EMPTY, _SLACK = 0.45, 0.025
_AFTER_BORDERS = (
    "lnNumType",
    "pgNumType",
    "cols",
    "formProt",
    "vAlign",
    "titlePg",
    "textDirection",
    "docGrid",
)


class Opening(NamedTuple):
    """What stands `above` the title, such as a file number, its own alignment, and the cover's picture."""

    above: list[NewBlock]
    align: Align | None
    picture: Picture | None = None


def laid_out(
    blocks: Sequence[NewBlock], details: Details, template: Template | None, findings: list[Finding]
) -> "Document":
    opening = _opening(blocks, details)
    title, content = split_title(blocks[len(opening.above) :], details.title)
    content = [each for each in content if not isinstance(each, Note)]
    # A break at the very end would leave an empty page.
    while content and content[-1] in (Break.PAGE, *_TURNS):
        content.pop()
    if title and content[:1] == [Break.RULE]:
        # The title is set off already.
        del content[0]
    for index in range(1, len(content)):
        # A heading goes with what it introduces, even if the page is turned only below it.
        while index and content[index] in _TURNS and isinstance(content[index - 1], Heading):
            content[index - 1 : index + 1], index = [content[index], content[index - 1]], index - 1
    is_long = _rough_pages(content) >= _LONG
    has_headings = any(isinstance(each, Heading) for each in content)
    has_contents = has_headings and (details.toc or Break.CONTENTS in content)
    has_cover = is_long and has_contents and template is None if details.cover is None else details.cover
    details = replace(details, title=title, toc=has_contents, cover=has_cover and bool(title and content))
    is_pictured = details.cover and template is None and not details.landscape and len(content) > 1
    if is_pictured and (picture := cover_picture(content[0])):
        opening, content = opening._replace(picture=picture), content[1:]

    def built(tightness: int) -> Document:
        return Document(content, opening, details, Scale(is_long, tightness), template)

    best = built(0)
    rows = sum(len(each.rows) for each in content if isinstance(each, Table))
    is_plain = not (template or is_long or details.cover or has_contents or rows > _MANY_ROWS)
    if is_plain and not any(each in (Break.PAGE, *_TURNS) for each in content):
        pages = best.pages + _SLACK
        if pages > 1 and pages % 1 < _NEARLY_EMPTY:
            tighter = map(built, (1, 2, 3))
            best = next((each for each in tighter if each.pages + _SLACK <= math.floor(pages)), best)
        if 0 < best.pages <= 1:
            best.margins.leave_first_page_unnumbered()
    findings += best.findings
    best.findings = findings
    return best


def _opening(blocks: Sequence[NewBlock], details: Details) -> Opening:
    def is_aside(block: NewBlock) -> bool:
        return isinstance(block, Paragraph | Picture) and block.align is Align.RIGHT

    above = list(takewhile(is_aside, blocks[:3]))
    at = title_index(rest := blocks[len(above) :], details.title)
    if at is None or not isinstance(title := rest[at], Heading):
        return Opening([], None)
    return Opening(above, title.align)


def _rough_pages(blocks: Sequence[NewBlock]) -> float:
    """Of a document that is read like a report. A long list of items does not make one of an invoice."""
    pages = 0.0
    for block in every_block(blocks):
        if isinstance(block, Table):
            pages += min(len(block.rows) / 30, 1)
        elif isinstance(block, Picture | Chart | Diagram):
            pages += min(block.height / 700, 0.4) if isinstance(block, Picture) else 0.4
        elif hasattr(block, "text"):
            pages += len(plain(block).encode()) / _PAGE_BYTES + (0.05 if isinstance(block, Heading) else 0.02)
    return pages


class Document:
    """`details` say whether it has contents and a cover. `pages` is an estimate, for its last section."""

    def __init__(
        self,
        blocks: list[NewBlock],
        opening: Opening,
        details: Details,
        scale: Scale,
        template: Template | None,
    ) -> None:
        self.findings: list[Finding] = []
        self._design = design = empty_document(details, scale, template, self.findings)
        self.package, self._builder = design.package, Builder(design, self.findings)
        self._contents: Contents | None = None
        (self._end,) = select(self.package.tree(design.main), "w:body/w:sectPr")
        blocks, contents_title = _with_contents(blocks, details, scale)
        text = self._builder.text
        self._builder.survey([*opening.above, *blocks])
        if details.cover:
            self._add([element(each) for each in cover(text, opening.picture)])
            self._end_cover(cover_border(text))
        elif blocks and blocks[0] in _TURNS:
            self._turn(to_landscape=blocks[0] is Break.LANDSCAPE)
        self.margins = Margins(text, self._end)
        self.margins.write(is_turned=any(each in _TURNS for each in blocks))
        self._add(self._builder.elements(opening.above))
        if not details.cover:
            self._add([element(each) for each in title_block(text, opening.align)])
        start = 0
        for index, block in enumerate(blocks):
            if block is Break.CONTENTS or block in _TURNS:
                part, start = blocks[start:index], index + 1
                starts_page = (
                    block is Break.CONTENTS and bool(part) and (scale.is_long or part[-1] is Break.PAGE)
                )
                self._add(self._builder.elements(part[: len(part) - (part[-1:] == [Break.PAGE])]))
                if block is Break.CONTENTS:
                    self._contents = Contents(self._builder, contents_title, starts_page=starts_page)
                    self._add([self._contents.element])
                else:
                    self._turn(to_landscape=block is Break.LANDSCAPE)
                    start += blocks[start : start + 1] == [Break.PAGE]
        self._add(self._builder.elements(blocks[start:]))
        body = next(self._end.iterancestors())
        self._fitting = (
            Fitting(design, body, text.elastic, self.margins.letterhead) if design.is_own else None
        )
        self.pages = self._fitting.pages if self._fitting else 0

    def _add(self, elements: list[Element]) -> None:
        for each in elements:
            self._end.addprevious(each)

    def _end_section(self) -> Element:
        """Returns the properties of the section that ends here. The next starts on a new page."""
        last = self._end.getprevious()
        if last is None or local(last) != "p" or find(last, "pPr") is None:
            self._add([last := element(gap())])
        ended: Element = deepcopy(self._end)
        last[0].append(ended)
        for each in select(self._end, "w:type | w:titlePg"):
            remove(each)
        return ended

    def _end_cover(self, border: str) -> None:
        """It has no header or footer, but for those that a template has for a first page."""
        ended = self._end_section()
        for each in select(ended, "(w:headerReference | w:footerReference)[@w:type != 'first']"):
            remove(each)
        if border:
            insert_before(ended, element(border), *_AFTER_BORDERS)

    def _turn(self, *, to_landscape: bool) -> None:
        if (size := find(self._end, "pgSz")) is None:
            size = insert_before(self._end, element("<w:pgSz/>"), "pgMar", "pgBorders", *_AFTER_BORDERS)
        names, paper = [f"{{{WORD}}}{side}" for side in "wh"], PAPER_SIZES[self._design.details.paper]
        lengths = [size.get(name) or str(twips(usual)) for name, usual in zip(names, paper, strict=True)]
        across, down = (float(each.rstrip("cimnpt")) for each in lengths)
        if (across > down) == to_landscape:
            return
        last = self._end.getprevious()
        if last is not None and find(last, "pPr", "sectPr") is None:
            self._end_section()
            # The same ones serve every later section.
            for each in select(self._end, "w:headerReference | w:footerReference"):
                remove(each)
        size.attrib.update(dict(zip(names, reversed(lengths), strict=True)))
        size.set(f"{{{WORD}}}orient", "landscape" if to_landscape else "portrait")
        self._design.width, self._design.height = text_area(self._end)

    def words(self) -> str:
        """Of its notes, captions and letterhead too."""
        return "".join(
            each.text or "" for root in stories(self.package) for each in root.iter(f"{{{WORD}}}t")
        )

    def saved(self) -> bytes:
        self.package.save(draft := io.BytesIO())
        return draft.getvalue()

    def number_contents(self, office: Office) -> None:
        if self._contents:
            from artifacts.documents.formats.word.writing.layout import pages_of

            def lay_out(bookmarks: Collection[str]) -> dict[str, int]:
                return pages_of(self.saved(), bookmarks, office)

            names = self._contents.bookmarks
            pages = self._fitting.checked(names, lay_out) if self._fitting else lay_out(names)
            self._contents.set_pages(self.package.tree(self._design.main), pages, self.findings)


def _with_contents(blocks: list[NewBlock], details: Details, scale: Scale) -> tuple[list[NewBlock], str]:
    """The blocks with one mark where the contents stand, if there are any, and the title of those."""
    title = details.language.contents
    others: list[NewBlock] = [each for each in blocks if each is not Break.CONTENTS]
    if not details.toc:
        return others, title
    if Break.CONTENTS not in blocks:
        return [Break.CONTENTS, Break.PAGE, *others], title
    start = end = blocks.index(Break.CONTENTS)
    above = blocks[start - 1] if start else None
    is_titled = isinstance(above, Heading) and above.text.casefold() in _CONTENTS_TITLES
    if is_titled and isinstance(above, Heading) and sum(isinstance(each, Heading) for each in blocks) > 1:
        title, start = above.text, start - 1
    is_page = (scale.is_long or bool(details.cover)) and bool(others[end:])
    return [*others[:start], Break.CONTENTS, *[Break.PAGE] * is_page, *others[end:]], title
