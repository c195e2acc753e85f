"""Has LibreOffice save a document in another format, and says what that format did not keep."""

import io
import re
from pathlib import Path

from artifacts.documents.content.glyphs import missing_glyphs
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.for_libreoffice import prepared
from artifacts.documents.formats.registry import open_source
from artifacts.documents.office import Office
from artifacts.documents.package import limits
from artifacts.system.file_types import Container, Family, Format, format_of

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
        from artifacts.documents.formats.pdf_origin import finished_from

        pdf = _printed(data, given, office, findings, markup=markup)
        target.write_bytes(finished_from(pdf, data, given, target.stem))
        return findings + _unprinted(target, office)
    target.write_bytes(office.converted(data, given, extension))
    if format_of(source).container is not Container.DELIMITED:
        message = "LibreOffice wrote the file anew, so its layout may differ: `render` it."
        findings.append(Finding("not_kept", message))
    if format_of(source).extension.endswith("m"):
        findings.append(Finding("not_kept", "Macros are not carried over."))
    return findings


class EditedPdf:
    """The PDF of `data`, which an edit made of `source`. LibreOffice's share is done at once, and ours by `finish`."""

    def __init__(self, data: bytes, source: Path, target: Path, office: Office, *, markup: bool) -> None:
        self._source, self._target, self._office = source, target, office
        self._data, self._findings = prepared(data, format_of(source), "pdf", office)
        self._pdf = _printed(self._data, format_of(source), office, self._findings, markup=markup)

    def finish(self, name: str) -> list[Finding]:
        """A character that cannot be printed is an error, unless the source has it too."""
        from artifacts.documents.formats.pdf.pages import text_of
        from artifacts.documents.formats.pdf_origin import finished_from

        self._target.write_bytes(finished_from(self._pdf, self._data, format_of(self._source), name))
        text = text_of(self._pdf)
        # The whole check takes as long as the printing, and the bare text shows whether it can find anything.
        if text.strip() and not missing_glyphs(text) and not _UNKNOWN.search(text):
            return self._findings
        found = _unprinted(self._target, self._office)
        had = "".join(each.message for each in _unprinted(self._source, self._office)) if found else ""
        is_old = had and all(code in had for each in found for code in _CODE_POINT.findall(each.message))
        return [*self._findings, *(each.inherited() if is_old else each for each in found)]


def _unprinted(path: Path, office: Office) -> list[Finding]:
    from artifacts.documents.commands.check import check

    return [each for each in check(path, office) if each.code in ("missing_glyph", "no_text")]


def _is_printed_text(source: Path, target: Path) -> bool:
    return format_of(source).family is Family.DOCUMENT and format_of(target).family is Family.PDF


def _printed(data: bytes, given: Format, office: Office, findings: list[Finding], *, markup: bool) -> bytes:
    if given.family is not Family.DOCUMENT:
        return office.converted(data, given, "pdf")
    from artifacts.documents.formats.printing import printed

    pdf, has_changes = printed(open_source(io.BytesIO(data), given, office)[1], markup=markup)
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
