"""Word documents, and the PDFs that LibreOffice prints from them."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from artifacts.documents.content.blocks import Break, Heading, NewBlock, Note, shown_text
from artifacts.documents.content.details import Details
from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.content.title import split_title
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.markup import element, select
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.word.writing.builder import Builder
from artifacts.documents.formats.word.writing.contents import Contents
from artifacts.documents.formats.word.writing.page_setup import empty_document
from artifacts.documents.office import Office
from artifacts.system.file_types import FORMATS

_LISTED_GLYPHS = 20


class _Document:
    def __init__(
        self, blocks: Sequence[NewBlock], details: Details, template: Template | None, findings: list[Finding]
    ) -> None:
        title, content = split_title(blocks, details.title)
        design = empty_document(replace(details, title=title), template, findings)
        self.package, self._findings = design.package, findings
        builder = Builder(design, findings)
        lines = (("Title", title), ("Subtitle", details.subtitle), ("Byline", details.byline))
        opening = [element(builder.paragraph(style, builder.runs(words))) for style, words in lines if words]
        # A page break at the very end would leave an empty page.
        while content and (content[-1] is Break.PAGE or isinstance(content[-1], Note)):
            content.pop()
        has_contents = details.toc and any(isinstance(block, Heading) for block in content)
        body = builder.fragment([Break.PAGE, *content] if has_contents else content)
        self._contents = Contents(builder, details.language.contents) if has_contents else None
        opening += [self._contents.element] if self._contents else []
        (end,) = select(self.package.tree(design.main), "w:body/w:sectPr")
        for piece in (*opening, *body):
            end.addprevious(piece)

    def saved(self) -> bytes:
        self.package.save(draft := io.BytesIO())
        return draft.getvalue()

    def number_contents(self, office: Office) -> None:
        if self._contents:
            from artifacts.documents.formats.word.writing.layout import pages_of

            self._contents.set_pages(pages_of(self.saved(), self._contents.bookmarks, office), self._findings)


def write_docx(
    blocks: Sequence[NewBlock],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    document = _Document(blocks, details, template, findings)
    try:
        document.number_contents(office)
    except DocumentError as error:
        if error.problem is not Problem.LIBREOFFICE_MISSING:
            raise
        message = "Without LibreOffice the contents have no page numbers until they are updated in Word."
        findings.append(Finding("contents_unnumbered", message))
    document.package.save(target)


def write_pdf(
    blocks: Sequence[NewBlock],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    from artifacts.documents.formats.pdf_origin import finished_from

    document = _Document(blocks, details, template, findings)
    document.number_contents(office)
    data, docx = document.saved(), FORMATS["docx"]
    target.write_bytes(finished_from(office.converted(data, docx, "pdf"), data, docx, target.stem))
    words = (details.title, details.subtitle, details.byline, details.footer, shown_text(blocks))
    if missing := missing_glyphs("".join(words)):
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:_LISTED_GLYPHS])
        message = f"No installed font can print {listed}: replace them, or install a font that has them."
        findings.append(Finding("missing_glyph", message, severity=Severity.ERROR))
