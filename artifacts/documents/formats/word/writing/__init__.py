"""Word documents, and the PDFs that LibreOffice prints from them."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from artifacts.documents.content.details import Details
from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.content.title import split_title
from artifacts.documents.content.written_blocks import Block, text_of
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.word.writing.body import Body
from artifacts.documents.formats.word.writing.page_setup import Stationery
from artifacts.documents.office import Office
from artifacts.system.file_types import FORMATS

_LISTED_GLYPHS = 20


class _Document:
    def __init__(
        self, blocks: Sequence[Block], details: Details, template: Template | None, findings: list[Finding]
    ) -> None:
        title, content = split_title(blocks, details.title)
        self._stationery = Stationery(replace(details, title=title), template, findings)
        self.body = Body(self._stationery, findings)
        self.body.write(content)

    def save(self, target: Path) -> None:
        self._stationery.document.save(str(target))

    def printed(self, office: Office) -> bytes:
        draft = io.BytesIO()
        self._stationery.document.save(draft)
        return office.converted(draft.getvalue(), FORMATS["docx"], "pdf")

    def number_contents(self, office: Office) -> None:
        """Only laying the pages out tells where each heading falls. A PDF's bookmarks record it."""
        from artifacts.documents.formats.pdf.pages import open_pdf

        with open_pdf(self.printed(office)) as pdf:
            self.body.set_pages([mark.get_dest().get_index() + 1 for mark in pdf.get_toc()])


def write_docx(
    blocks: Sequence[Block],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    document = _Document(blocks, details, template, findings)
    if document.body.has_contents:
        try:
            document.number_contents(office)
        except DocumentError as error:
            if error.problem is not Problem.LIBREOFFICE_MISSING:
                raise
            message = "Without LibreOffice the contents have no page numbers until they are updated in Word."
            findings.append(Finding("contents_unnumbered", message))
    document.save(target)


def write_pdf(
    blocks: Sequence[Block],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    document = _Document(blocks, details, template, findings)
    if document.body.has_contents:
        document.number_contents(office)
    target.write_bytes(document.printed(office))
    words = (details.title, details.subtitle, details.byline, details.footer, *map(text_of, blocks))
    if missing := missing_glyphs("".join(words)):
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:_LISTED_GLYPHS])
        message = f"No installed font can print {listed}: replace them, or install a font that has them."
        findings.append(Finding("missing_glyph", message, severity=Severity.ERROR))
