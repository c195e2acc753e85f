"""Has LibreOffice save a document in another format, and says what that format did not keep."""

import io
import re
from pathlib import Path

from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.for_libreoffice import prepared
from artifacts.documents.formats.registry import open_source
from artifacts.documents.formats.source import Source
from artifacts.documents.office import Office
from artifacts.documents.package import limits
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family, format_of

_UNKNOWN = re.compile("[\x00\ufffd-\uffff]")
_CODE_POINT = re.compile(r"U\+[0-9A-F]+")


def require_markup_applies(source: Path, target: Path) -> None:
    if not _is_printed_text(source, target):
        raise InputError("`markup` shows tracked changes only when a docx, odt, doc or rtf becomes a PDF.")


def export(source: Path, target: Path, office: Office, *, markup: bool) -> list[Finding]:
    if markup:
        require_markup_applies(source, target)
    given, extension = format_of(source), format_of(target).extension
    limits.check(io.BytesIO(data := source.read_bytes()), given)
    data, findings = prepared(data, given, extension, office)
    if extension == "pdf":
        from artifacts.documents.formats.pdf.origins import finished_from

        if given.family is Family.DOCUMENT:
            pdf = _printed(open_source(io.BytesIO(data), given, office)[1], findings, markup=markup)
        else:
            pdf = office.converted(data, given, extension)
        target.write_bytes(finished_from(pdf, data, given, target.stem))
        return findings + _unprinted(target, office)
    target.write_bytes(office.converted(data, given, extension))
    if format_of(source).container is not Container.DELIMITED:
        message = "LibreOffice wrote the file anew, so its layout may differ: `render` it."
        findings.append(Finding("not_kept", message))
    if format_of(source).extension.endswith("m"):
        findings.append(Finding("not_kept", "Macros are not carried over."))
    return findings


def print_edited(
    data: bytes, source: Path, target: Path, office: Office, *, markup: bool, name: str
) -> list[Finding]:
    """`data` is what an edit made of `source`. A character that cannot be printed is an error, unless that has it too.

    `name` is the title of last resort.
    """
    from artifacts.documents.formats.pdf.origins import finished_from
    from artifacts.documents.formats.pdf.pages import text_of

    given = format_of(source)
    data, findings = prepared(data, given, "pdf", office)
    opened = Source(io.BytesIO(data), given, office, Package(io.BytesIO(data)), given.family)
    pdf = _printed(opened, findings, markup=markup)
    target.write_bytes(finished_from(pdf, data, given, name))
    # The whole check takes as long as the printing, and the bare text shows whether it can find anything.
    if (text := text_of(pdf)).strip() and not missing_glyphs(text) and not _UNKNOWN.search(text):
        return findings
    found = _unprinted(target, office)
    had = "".join(each.message for each in _unprinted(source, office)) if found else ""
    is_old = had and all(code in had for each in found for code in _CODE_POINT.findall(each.message))
    return [*findings, *(each.inherited() if is_old else each for each in found)]


def _unprinted(path: Path, office: Office) -> list[Finding]:
    from artifacts.documents.commands.check import check

    return [each for each in check(path, office) if each.code in ("missing_glyph", "no_text")]


def _is_printed_text(source: Path, target: Path) -> bool:
    return format_of(source).family is Family.DOCUMENT and format_of(target).family is Family.PDF


def _printed(source: Source, findings: list[Finding], *, markup: bool) -> bytes:
    from artifacts.documents.formats.printing import printed

    pdf, has_changes = printed(source, markup=markup)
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
        return pdf
    findings.append(Finding("tracked_changes", message))
    return pdf
