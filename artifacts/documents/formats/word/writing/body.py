"""Writes blocks into a Word document, as XML: the library's objects would take seconds over a long table."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from docx.opc.constants import RELATIONSHIP_TYPE

from artifacts.documents.content.written_blocks import (
    Block,
    Break,
    Chart,
    Comment,
    Heading,
    Item,
    Paragraph,
    Picture,
    Role,
    Span,
    Table,
    Text,
    plain,
)
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.new_package import escape
from artifacts.documents.formats.word.writing import styles
from artifacts.documents.formats.word.writing.figures import Figures
from artifacts.documents.formats.word.writing.lists import Lists
from artifacts.documents.formats.word.writing.page_setup import Stationery, field, field_mark, field_start
from artifacts.documents.formats.word.writing.styles import element, twips
from artifacts.documents.formats.word.writing.tables import table_xml

CONTENTS_LEVELS = 3
_ROLE_STYLES = {Role.QUOTE: "Quote", Role.CODE: "Code", Role.FOOTNOTE: "footnote text"}
_KEEP = "<w:keepNext/>"


class Body:
    def __init__(self, stationery: Stationery, findings: list[Finding]) -> None:
        self._stationery = stationery
        self._findings = findings
        self._lists = Lists(stationery.numbering)
        self._figures = Figures(stationery)
        self._headings: list[Heading] = []
        self._bookmarks: dict[str, str] = {}
        self._links: dict[str, str] = {}
        self._starts_page = False

    @property
    def has_contents(self) -> bool:
        return self._stationery.details.toc and bool(self._headings)

    def write(self, blocks: Sequence[Block]) -> None:
        shown = [block for block in blocks if not isinstance(block, Comment)]
        self._headings = [block for block in shown if isinstance(block, Heading)]
        for number, heading in enumerate(self._headings):
            self._bookmarks.setdefault(heading.anchor, _bookmark(number))
        pieces = [*self._opening(), *self._blocks(shown)]
        end = self._stationery.document.element.body.sectPr
        for piece in pieces:
            end.addprevious(element(piece))

    def set_pages(self, pages: Sequence[int]) -> None:
        """Fill the contents in, given the page of each heading."""
        if len(pages) != len(self._headings):
            self._findings.append(Finding("contents_unnumbered", "The pages of the headings were not found."))
            return
        listed = [
            page for page, one in zip(pages, self._headings, strict=True) if one.level <= CONTENTS_LEVELS
        ]
        slots = self._stationery.document.element.xpath("w:body/w:sdt//w:hyperlink/w:r[last() - 1]/w:t")
        for slot, page in zip(slots, listed, strict=True):
            slot.text = str(page)

    def _opening(self) -> Iterator[str]:
        details = self._stationery.details
        for style, words in (
            ("Title", details.title),
            ("Subtitle", details.subtitle),
            ("Byline", details.byline),
        ):
            if words:
                yield self._paragraph(style, self._run(Span(words)))
        if self.has_contents:
            gallery = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
            yield f"<w:sdt><w:sdtPr>{gallery}</w:sdtPr><w:sdtContent>{self._contents()}</w:sdtContent></w:sdt>"
            self._starts_page = True

    def _contents(self) -> str:
        listed = [
            (n, heading) for n, heading in enumerate(self._headings) if heading.level <= CONTENTS_LEVELS
        ]
        xml = self._paragraph("TOC Heading", self._run(Span(self._stationery.details.language.contents)))
        for number, heading in listed:
            mark = _bookmark(number)
            words = self._run(Span(" ".join(plain(heading.text).splitlines()) + "\t"))
            page = field(rf"PAGEREF {mark} \h", "")
            entry = f'<w:hyperlink w:anchor="{mark}">{words}{page}</w:hyperlink>'
            if number == listed[0][0]:
                entry = field_start(rf'TOC \o "1-{CONTENTS_LEVELS}" \h \z \u') + entry
            if number == listed[-1][0]:
                entry += field_mark("end")
            xml += self._paragraph(f"toc {heading.level}", entry)
        return xml

    def _blocks(self, blocks: Sequence[Block]) -> Iterator[str]:
        headings = 0
        for index, block in enumerate(blocks):
            previous = blocks[index - 1] if index else None
            following = blocks[index + 1] if index + 1 < len(blocks) else None
            # A table has no space of its own below it, and a list has little.
            before = 12 if isinstance(previous, Table) else 0
            match block:
                case Heading(level, text):
                    start = f'<w:bookmarkStart w:id="{headings}" w:name="{_bookmark(headings)}"/>'
                    runs = f'{start}{self._runs(text)}<w:bookmarkEnd w:id="{headings}"/>'
                    yield self._paragraph(f"heading {level}", runs)
                    headings += 1
                case Item(text, _, number):
                    after = 0 if isinstance(following, Item) else 8
                    layout = self._lists.properties(block) + _space(before, after)
                    layout += '<w:contextualSpacing w:val="0"/>'
                    yield self._paragraph(
                        "List Bullet" if number is None else "List Number", self._runs(text), layout
                    )
                case Paragraph(text, role, depth):
                    indent = f'<w:ind w:left="{twips(styles.INDENT * depth)}"/>' if depth else ""
                    introduces = isinstance(following, Item | Table) and plain(text).endswith((":", "："))
                    style = _ROLE_STYLES.get(role, "List Paragraph" if depth else "")
                    yield self._paragraph(style, self._runs(text), _space(before) + indent, keep=introduces)
                case Picture(caption=caption):
                    yield self._paragraph("Figure", self._figures.picture(block), keep=bool(caption))
                    if caption:
                        yield self._paragraph("caption", self._run(Span(caption)))
                case Chart():
                    yield self._paragraph("Figure", self._figures.chart(block), _space(before))
                case Table():
                    # Word joins tables that touch, and wants a paragraph at the end of a document.
                    if isinstance(previous, Table) or self._starts_page:
                        yield self._paragraph("Table Text", "")
                    yield table_xml(block, self._stationery, self._cell, self._findings)
                    if following is None:
                        yield '<w:p><w:pPr><w:spacing w:after="0" w:line="20" w:lineRule="exact"/></w:pPr></w:p>'
                case Break.PAGE:
                    self._starts_page = True
                case Break.RULE if not isinstance(following, Heading):
                    yield self._paragraph("Rule", "", _space(before))

    def _paragraph(self, style: str, runs: str, layout: str = "", keep: bool = False) -> str:
        named = f'<w:pStyle w:val="{self._stationery.styles[style]}"/>' if style else ""
        flow = _KEEP * keep + "<w:pageBreakBefore/>" * self._starts_page
        self._starts_page = False
        return f"<w:p><w:pPr>{named}{flow}{layout}</w:pPr>{runs}</w:p>"

    def _cell(self, style: str, text: Text, size: str, layout: str, keep: bool) -> str:
        return self._paragraph(style, self._runs(text, size), layout, keep)

    def _runs(self, text: Text, size: str = "") -> str:
        xml = ""
        for link, spans in groupby(text, lambda span: span.link):
            target = self._target(link) if link else ""
            runs = "".join(self._run(span, size, linked=bool(target)) for span in spans)
            xml += f"<w:hyperlink {target}>{runs}</w:hyperlink>" if target else runs
        return xml

    def _target(self, link: str) -> str:
        if not link.startswith("#"):
            if link not in self._links:
                self._links[link] = key = f"link{len(self._links)}"
                self._stationery.document.part.load_rel(
                    RELATIONSHIP_TYPE.HYPERLINK, link, key, is_external=True
                )
            return f'r:id="{self._links[link]}"'
        if mark := self._bookmarks.get(link[1:].casefold()):
            return f'w:anchor="{mark}"'
        self._findings.append(
            Finding("link_dropped", f"No heading is called {link!r}; the link's text was kept.")
        )
        return ""

    def _run(self, span: Span, size: str = "", linked: bool = False) -> str:
        style = "Hyperlink" if linked else "Inline Code" if span.code else ""
        look = f'<w:rStyle w:val="{self._stationery.styles[style]}"/>' if style else ""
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


def _bookmark(number: int) -> str:
    return f"_Toc{number + 1:09}"


def _space(before: float, after: float = 0) -> str:
    sides = "".join(
        f' w:{side}="{twips(gap)}"' for side, gap in (("before", before), ("after", after)) if gap
    )
    return f"<w:spacing{sides}/>" if sides else ""
