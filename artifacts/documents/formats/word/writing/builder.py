"""Turns blocks into the paragraphs and tables of any open Word document.

They are written as XML text: a library's objects would take seconds over a long table.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from artifacts.documents.content.blocks import (
    Break,
    Chart,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Role,
    Table,
)
from artifacts.documents.content.spans import Span, anchor_of, spans_of
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import element_for, escape
from artifacts.documents.formats.word.writing import styles
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.figures import chart_run, picture_run
from artifacts.documents.formats.word.writing.lists import Lists
from artifacts.documents.formats.word.writing.styles import twips
from artifacts.documents.formats.word.writing.tables import table_xml
from artifacts.documents.package.elements import Element

_ROLE_STYLES = {Role.QUOTE: "Quote", Role.CODE: "Code", Role.FOOTNOTE: "footnote text"}
_KEEP = "<w:keepNext/>"


class Bookmarked(NamedTuple):
    heading: Heading
    id: int
    name: str


class Builder:
    """Keep one for a package: it knows which ids it has given to fragments that are not yet placed."""

    def __init__(self, design: Design, findings: list[Finding]) -> None:
        self._design = design
        self._findings = findings
        self._part = design.main
        self._anchors: dict[str, str] = {}
        self._starts_page = False
        # Those of the latest fragment.
        self.headings: list[Bookmarked] = []

    def fragment(self, blocks: Sequence[NewBlock], part: str = "") -> list[Element]:
        """Elements for the caller to place in `part`, which is the body unless it is named.

        The package gains the styles, numbering, links, pictures and charts that they need, and nothing else.
        """
        shown = [block for block in blocks if not isinstance(block, Note)]
        self._part = part or self._design.main
        self.headings = [
            Bookmarked(block, *next(self._design.bookmarks)) for block in shown if isinstance(block, Heading)
        ]
        for heading, _, name in self.headings:
            self._anchors.setdefault(anchor_of(heading.text), name)
        if any(isinstance(block, ListItem) for block in shown):
            self._lists.close()
        root = self._design.package.tree(self._part)
        return [element_for(root, xml) for xml in self._blocks(shown)]

    @cached_property
    def _lists(self) -> Lists:
        return Lists(self._design)

    def _blocks(self, blocks: Sequence[NewBlock]) -> Iterator[str]:
        marks = iter(self.headings)
        for index, block in enumerate(blocks):
            previous = blocks[index - 1] if index else None
            following = blocks[index + 1] if index + 1 < len(blocks) else None
            # A table has no space of its own below it, and a list has little.
            before = 12 if isinstance(previous, Table) else 0
            match block:
                case Heading(level, text):
                    _, number, name = next(marks)
                    start = f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>'
                    runs = f'{start}{self.runs(text)}<w:bookmarkEnd w:id="{number}"/>'
                    yield self.paragraph(f"heading {min(level, 6)}", runs)
                case ListItem(text=text):
                    after = 0 if isinstance(following, ListItem) else 8
                    layout = self._lists.properties(block) + _space(before, after)
                    layout += '<w:contextualSpacing w:val="0"/>'
                    style = "List Bullet" if block.number is None else "List Number"
                    yield self.paragraph(style, self.runs(text), layout)
                case Paragraph(text, role, depth):
                    indent = f'<w:ind w:left="{twips(styles.INDENT * depth)}"/>' if depth else ""
                    introduces = isinstance(following, ListItem | Table) and text.endswith((":", "："))
                    style = _ROLE_STYLES.get(role, "List Paragraph" if depth else "")
                    yield self.paragraph(style, self.runs(text), _space(before) + indent, keep=introduces)
                case Picture(caption=caption):
                    yield self.paragraph(
                        "Figure", picture_run(self._design, self._part, block), keep=bool(caption)
                    )
                    if caption:
                        yield self.paragraph("caption", self.runs(caption.text))
                case Chart():
                    yield self.paragraph("Figure", chart_run(self._design, self._part, block), _space(before))
                case Table():
                    # Word joins tables that touch, and wants a paragraph at the end of a document.
                    if isinstance(previous, Table) or self._starts_page:
                        yield self.paragraph("Table Text", "")
                    yield table_xml(block, self._design, self._cell, self._findings)
                    if following is None:
                        yield '<w:p><w:pPr><w:spacing w:after="0" w:line="20" w:lineRule="exact"/></w:pPr></w:p>'
                case Break.PAGE:
                    self._starts_page = True
                case Break.RULE if not isinstance(following, Heading):
                    yield self.paragraph("Rule", "", _space(before))
        if self._starts_page:
            self._starts_page = False
            yield '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'

    def paragraph(self, style: str, runs: str, layout: str = "", keep: bool = False) -> str:
        named = f'<w:pStyle w:val="{escape(self._design.style(style))}"/>' if style else ""
        flow = _KEEP * keep + "<w:pageBreakBefore/>" * self._starts_page
        self._starts_page = False
        return f"<w:p><w:pPr>{named}{flow}{layout}</w:pPr>{runs}</w:p>"

    def _cell(self, style: str, text: str, size: str, layout: str, keep: bool) -> str:
        return self.paragraph(style, self.runs(text, size), layout, keep)

    def runs(self, text: str, size: str = "") -> str:
        xml = ""
        for link, spans in groupby(spans_of(text), lambda span: span.link):
            target = self._target(link) if link else ""
            runs = "".join(self._run(span, size, linked=bool(target)) for span in spans)
            xml += f"<w:hyperlink {target}>{runs}</w:hyperlink>" if target else runs
        return xml

    def _target(self, link: str) -> str:
        if not link.startswith("#"):
            key = self._design.package.relate(self._part, "hyperlink", link, external=True)
            return f'r:id="{key}"'
        if mark := self._anchors.get(link[1:].casefold()):
            return f'w:anchor="{mark}"'
        self._findings.append(
            Finding("link_dropped", f"No heading is called {link!r}; the link's text was kept.")
        )
        return ""

    def _run(self, span: Span, size: str = "", linked: bool = False) -> str:
        style = "Hyperlink" if linked else "Inline Code" if span.code else ""
        look = f'<w:rStyle w:val="{escape(self._design.style(style))}"/>' if style else ""
        look += "<w:b/>" * span.bold + "<w:i/>" * span.italic + "<w:strike/>" * span.strike + size
        look += '<w:u w:val="single"/>' * span.underline
        if span.superscript or span.subscript:
            look += f'<w:vertAlign w:val="{"superscript" if span.superscript else "subscript"}"/>'
        opening = '<w:t xml:space="preserve">'
        text = (
            escape(span.text)
            .replace("\n", f"</w:t><w:br/>{opening}")
            .replace("\t", f"</w:t><w:tab/>{opening}")
        )
        return f"<w:r><w:rPr>{look}</w:rPr>{opening}{text}</w:t></w:r>"


def _space(before: float, after: float = 0) -> str:
    sides = "".join(
        f' w:{side}="{twips(gap)}"' for side, gap in (("before", before), ("after", after)) if gap
    )
    return f"<w:spacing{sides}/>" if sides else ""
