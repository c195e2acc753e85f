"""Writes the tables of a PDF or a picture as a workbook, and says what became of everything else."""

from pathlib import Path
from typing import BinaryIO

from artifacts.documents.content.details import Details
from artifacts.documents.content.language import language_of
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.selection import quoted, sheet_index
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf_sheets.reading import Contents, read_contents
from artifacts.documents.formats.pdf_sheets.sheet import SheetMaker
from artifacts.documents.formats.pdf_sheets.wording import wording_of
from artifacts.documents.formats.sheets.writing import STREAMED_ABOVE_CELLS, decimal_of
from artifacts.documents.formats.sheets.writing.model import MAX_SHEETS, sheet_name
from artifacts.documents.formats.sheets.writing.writer import write_workbook
from artifacts.system.file_types import Format

_SAMPLE_ROWS = 100
_NO_TABLE = (
    "No table was found{}. Read its text with `extract`, or look at it with `render`, and give the rows that you"
    " want to `create`; or convert it to a docx."
)


class Tables:
    """`names` are those of their sheets. Once written, `no_items` has the rows of each that a sum must leave out."""

    def __init__(self, stream: BinaryIO, format: Format, pages: str | None, decimal: str | None) -> None:
        self._contents = contents = read_contents(stream, format, pages)
        if not contents.tables:
            told = " ".join(finding.message for finding in contents.findings[:3])
            raise InputError(
                f"{_NO_TABLE.format(f' on page {pages}' * bool(pages))} {told}".strip(), "no_table"
            )
        if len(contents.tables) >= MAX_SHEETS:
            last = contents.tables[MAX_SHEETS - 1].table.page - 1
            message = f"It has {len(contents.tables):,} tables, too many for one workbook"
            raise InputError(
                f"{message}: ask for `pages` up to {last}, and then for the next ones.", "too_large"
            )
        self._details = Details(language_of(_sample(contents)), decimal=decimal or "")
        self.names: list[str] = []
        self.no_items: list[set[int]] = []
        for number, found in enumerate(contents.tables, 1):
            wanted = found.title.text if found.title else f"{self._details.language.table} {number}"
            self.names.append(sheet_name(storable(wanted), self.names))

    def write(self, target: Path, *, is_bare: bool = False, only: str | None = None) -> list[Finding]:
        """`is_bare` leaves out all but the tables, of which `only` names or numbers one."""
        contents, details = self._contents, self._details
        findings = list(contents.findings)

        def maker(name: str) -> SheetMaker:
            return SheetMaker(name, details.language, decimal_of(details), findings)

        chosen = range(len(self.names)) if only is None else [sheet_index(only, self.names)]
        notices = contents.warnings.notices(details.language)
        makers = {at: maker(self.names[at]) for at in chosen}
        sheets = [one.table(contents.tables[at], notices, is_bare=is_bare) for at, one in makers.items()]
        self.no_items = [one.no_items for one in makers.values()]
        for at in chosen:
            if (table := contents.tables[at].table).last_page > table.page:
                message = f"The table was joined from pages {table.page} to {table.last_page}."
                findings.append(Finding("joined", message, self.names[at]))
        around = [words for found in contents.tables for words in found.above + found.below] + contents.rest
        if is_bare and around:
            some = quoted([one.text[:60] for one in around[:3]])
            message = f"Text outside the tables is left out, such as {some}; an xlsx keeps it."
            findings.append(Finding("not_kept", message))
        elif contents.rest:
            name = sheet_name(wording_of(details.language).other_text, self.names)
            sheets.append(maker(name).other_text(contents.rest))
            findings.append(
                Finding("outside_tables", "Text that stands near no table is on this sheet.", name)
            )
        if contents.has_repeats and not is_bare:
            findings.append(
                Finding("not_kept", "Page numbers are left out, and running heads are kept once.")
            )
        cells = sum(len(found.table.cells) * len(found.table.cells[0]) for found in contents.tables)
        is_long = cells > STREAMED_ABOVE_CELLS and not any(sheet.notes for sheet in sheets)
        write_workbook(sheets, target, details, streamed=is_long)
        return findings


def _sample(contents: Contents) -> str:
    rows = (row for found in contents.tables for row in found.table.cells[:_SAMPLE_ROWS])
    lines = (words.text for found in contents.tables for words in found.above + found.below)
    return "\n".join([*lines, *(cell.text for row in rows for cell in row)])
