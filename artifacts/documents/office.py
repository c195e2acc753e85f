"""What the engine needs of LibreOffice. Whoever calls the engine owns one, and hands it in."""

from dataclasses import dataclass
from typing import Protocol

from artifacts.system.file_types import Family, Format

# What LibreOffice can save each family as.
CONVERSIONS = {
    Family.DOCUMENT: ("pdf", "docx", "odt", "doc", "rtf", "txt"),
    Family.SHEET: ("pdf", "xlsx", "ods", "xls", "csv", "tsv"),
    Family.SLIDES: ("pdf", "pptx", "odp", "ppt"),
}


@dataclass(frozen=True)
class Abridged:
    """Asks for a preview: sheets under their names and whatever their print areas, long ones cut short."""

    rows_note: str = "This preview shows the first {shown} of {total} rows."
    columns_note: str = "This preview shows the first {shown} of {total} columns."

    def wording(self, rows: int, all_rows: int, columns: int, all_columns: int) -> str:
        """What to print above a sheet of which only a part is shown; empty when all of it is."""
        cuts = ((self.rows_note, rows, all_rows), (self.columns_note, columns, all_columns))
        return " ".join(
            note.format(shown=f"{shown:,}", total=f"{total:,}")
            for note, shown, total in cuts
            if shown < total
        )


class Office(Protocol):
    def converted(
        self, data: bytes, format: Format, extension: str, *, abridged: Abridged | None = None
    ) -> bytes:
        """`data` in the format of `extension`. Raises `DocumentError`, also where there is no LibreOffice.

        Several threads may ask at once. A PDF is tagged unless it is `abridged`.
        """
