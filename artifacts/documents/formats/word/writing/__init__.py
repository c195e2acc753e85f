"""Word documents, and the PDFs that LibreOffice prints from them."""

from collections.abc import Sequence
from pathlib import Path

from artifacts.documents.content.blocks import NewBlock, shown_text
from artifacts.documents.content.details import Details
from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.office import Office
from artifacts.system.file_types import FORMATS

_LISTED_GLYPHS = 20


def write_docx(
    blocks: Sequence[NewBlock],
    target: Path,
    details: Details,
    template: Template | None,
    office: Office,
    findings: list[Finding],
) -> None:
    # Imported late: `edit` uses single modules of this folder, and loads this one with each.
    from artifacts.documents.formats.word.writing.document import laid_out

    document = laid_out(blocks, details, template, findings)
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
    from artifacts.documents.formats.pdf.origins import finished_from
    from artifacts.documents.formats.word.writing.document import laid_out

    document = laid_out(blocks, details, template, findings)
    document.number_contents(office)
    data, docx = document.saved(), FORMATS["docx"]
    target.write_bytes(finished_from(office.converted(data, docx, "pdf"), data, docx, target.stem))
    if missing := missing_glyphs(document.words() + shown_text(blocks)):
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:_LISTED_GLYPHS])
        message = f"No installed font can print {listed}: replace them, or install a font that has them."
        findings.append(Finding("missing_glyph", message, severity=Severity.ERROR))
