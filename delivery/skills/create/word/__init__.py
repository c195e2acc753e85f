"""Word documents, and the PDFs that LibreOffice prints from them."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from delivery.skills.create.blocks import Block, text_of
from delivery.skills.create.details import Details
from delivery.skills.create.outline import split_title
from delivery.skills.create.template import Template
from delivery.skills.create.word.body import Body
from delivery.skills.create.word.stationery import Stationery
from delivery.skills.findings import Finding, Severity
from delivery.skills.glyphs import missing_glyphs
from previews.errors import DocumentError, Problem

if TYPE_CHECKING:
    from previews.office import Office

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

    def print(self, target: Path, office: "Office") -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.save(draft := Path(folder, "draft.docx"))
            office.convert(draft, target)

    def number_contents(self, office: "Office") -> None:
        """Only laying the pages out tells where each heading falls. A PDF's bookmarks record it."""
        from previews.pages import open_pdf

        with tempfile.TemporaryDirectory() as folder:
            self.print(proof := Path(folder, "proof.pdf"), office)
            with open_pdf(proof) as pdf:
                self.body.set_pages([mark.get_dest().get_index() + 1 for mark in pdf.get_toc()])


def write_docx(
    blocks: Sequence[Block],
    target: Path,
    details: Details,
    template: Template | None,
    findings: list[Finding],
) -> None:
    document = _Document(blocks, details, template, findings)
    if document.body.has_contents:
        from previews.office import Office

        try:
            with Office() as office:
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
    findings: list[Finding],
) -> None:
    from previews.office import Office

    document = _Document(blocks, details, template, findings)
    with Office() as office:
        if document.body.has_contents:
            document.number_contents(office)
        document.print(target, office)
    words = (details.title, details.subtitle, details.byline, details.footer, *map(text_of, blocks))
    if missing := missing_glyphs("".join(words)):
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:_LISTED_GLYPHS])
        message = f"No installed font can print {listed}: replace them, or install a font that has them."
        findings.append(Finding("missing_glyph", message, severity=Severity.ERROR))
