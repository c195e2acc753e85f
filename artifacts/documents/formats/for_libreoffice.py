"""An Office file as LibreOffice must be given it, for it to show the values and numbers that Office shows."""

from artifacts.documents.findings import Finding
from artifacts.documents.office import Office
from artifacts.system.file_types import Container, Family, Format


def prepared(data: bytes, format: Format, extension: str, office: Office) -> tuple[bytes, list[Finding]]:
    """`data` has passed the limits, and is to become a file of this `extension`."""
    if (format.container, format.family) == (Container.OOXML, Family.SHEET):
        from artifacts.documents.formats.sheets.fixed_values import with_fixed_values
        from artifacts.documents.formats.sheets.printed_pivots import with_pivots_as_cells

        data, findings = with_fixed_values(data, extension, office)
        return with_pivots_as_cells(data) if extension in ("pdf", "csv", "tsv") else data, findings
    if (format.container, format.family) == (Container.OOXML, Family.DOCUMENT):
        from artifacts.documents.formats.word.spelling_out import spelled_out

        data, has_fixed_numbers, has_inserted_files = spelled_out(data, office, is_printed=extension == "pdf")
        numbers = "Clause numbers that run on through chapters, or are in legal style, are now fixed text."
        files = "Inserted files became plain text and tables, without pictures or what `extract` cannot read."
        losses = [numbers] * (has_fixed_numbers and extension != "pdf") + [files] * has_inserted_files
        return data, [Finding("not_kept", message) for message in losses]
    return data, []
