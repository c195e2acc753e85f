"""A CSV file as one sheet. It is read twice and never held, so that its size costs no memory."""

from collections.abc import Iterator
from itertools import islice

from delivery.skills.create.blocks import Span
from delivery.skills.create.sheets.columns import Columns, Decimal, is_header
from delivery.skills.create.sheets.model import Cell, Line, Sheet
from delivery.skills.errors import SkillError
from delivery.skills.findings import Finding
from previews.delimited import read_table


def read_csv(text: str, name: str, decimal: Decimal, findings: list[Finding]) -> tuple[Sheet, int]:
    """The sheet, and how many cells it has."""
    table = read_table(text)
    first = next(table.rows(), None)
    if first is None:
        raise SkillError("The source has no row with anything in it.")
    header = first if is_header(first) else []
    above = [Line((Span(line.strip()),), level=int(not index)) for index, line in enumerate(table.title)]
    start = len(above) + bool(header)

    def rows() -> Iterator[list[str]]:
        return islice(table.rows(), bool(header), None)

    named = max((index for index, words in enumerate(header, 1) if words), default=0)
    for number, row in enumerate(rows() if header else (), start + 1):
        if any(row[named:]):
            message = (
                f"The row has more cells than the header's {named}; quote a cell that holds the separator."
            )
            findings.append(Finding("ragged_row", message, f"{name}, row {number}"))
            break
    # Semicolons are what Excel writes where the comma is the decimal mark.
    if decimal is Decimal.LIKELY_POINT and table.separator == ";":
        decimal = Decimal.UNKNOWN
    columns = Columns(name, header, rows(), start)
    columns.settle(decimal, findings)
    heads = [Cell(words.strip()) for words in header + [""] * (len(columns) - len(header))] if header else []
    return Sheet(name, above, heads, map(columns.cells, rows()), aligns=columns.aligns), columns.cell_count
