"""What every format wants to know of a table in order to lay it out."""

from artifacts.documents.content.blocks import Align, Table
from artifacts.documents.content.numbers.parsing import is_total_label


def by_column(table: Table) -> list[tuple[str, ...]]:
    return list(zip(*table.rows, strict=True))


def ends_in_total(table: Table) -> bool:
    return len(table.rows) > 2 and is_total_label(next(filter(None, table.rows[-1]), ""))


def insets_of(table: Table, points: float) -> list[float]:
    """The extra room before each column: words that follow figures would otherwise run into them."""
    pairs = zip((Align.LEFT, *table.column_aligns), table.column_aligns, strict=False)
    return [points * (pair == (Align.RIGHT, Align.LEFT)) for pair in pairs]
