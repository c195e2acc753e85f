"""Has LibreOffice save a document in another format, and says what that format did not keep."""

import io
from pathlib import Path

from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.for_libreoffice import prepared
from artifacts.documents.formats.registry import open_source
from artifacts.documents.office import Office
from artifacts.documents.package import limits
from artifacts.system.file_types import Container, Family, Format, format_of


def require_markup_applies(source: Path, target: Path) -> None:
    if not _is_printed_text(source, target):
        raise InputError("`markup` shows tracked changes only when a docx, odt, doc or rtf becomes a PDF.")


def export(source: Path, target: Path, office: Office, *, markup: bool) -> list[Finding]:
    if markup:
        require_markup_applies(source, target)
    given, extension = format_of(source), format_of(target).extension
    limits.check(io.BytesIO(data := source.read_bytes()), given)
    data, findings = prepared(data, given, extension, office)
    if _is_printed_text(source, target):
        findings += _print_text(data, given, target, office, markup=markup)
    else:
        target.write_bytes(office.converted(data, given, extension))
    if format_of(target).family is Family.PDF:
        from artifacts.documents.commands.check import check
        from artifacts.documents.formats.pdf_origin import finished_from

        target.write_bytes(finished_from(target.read_bytes(), data, given, target.stem))
        return findings + [
            each for each in check(target, office) if each.code in ("missing_glyph", "no_text")
        ]
    if format_of(source).container is not Container.DELIMITED:
        message = "LibreOffice wrote the file anew, so its layout may differ: `render` it."
        findings.append(Finding("not_kept", message))
    if format_of(source).extension.endswith("m"):
        findings.append(Finding("not_kept", "Macros are not carried over."))
    return findings


def _is_printed_text(source: Path, target: Path) -> bool:
    return format_of(source).family is Family.DOCUMENT and format_of(target).family is Family.PDF


def _print_text(data: bytes, given: Format, target: Path, office: Office, *, markup: bool) -> list[Finding]:
    from artifacts.documents.formats.printing import printed

    pdf, has_changes = printed(open_source(io.BytesIO(data), given, office)[1], markup=markup)
    target.write_bytes(pdf)
    if has_changes and markup:
        message = "The PDF shows the tracked changes, deleted text included, but no comments."
    elif has_changes:
        message = (
            "The document has tracked changes; the PDF shows it as if they were all accepted, without comments. "
            "`markup` shows the changes."
        )
    elif markup:
        message = "The document has no tracked changes to show."
    else:
        return []
    return [Finding("tracked_changes", message)]
