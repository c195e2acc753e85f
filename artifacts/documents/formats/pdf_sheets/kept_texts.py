"""Names what a sum of a sheet's column would miss: amounts that stayed text, and dashes that may be their signs."""

import re
from collections.abc import Iterator, Sequence

from artifacts.documents.content.cell_references import cell_name
from artifacts.documents.content.numbers.parsing import tidy
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf.figure_tables.levels import is_amount
from artifacts.documents.formats.sheets.writing.model import Cell
from artifacts.documents.formats.text.delimited import MarkedText

_MOST_NAMED = 100
# No cell is too narrow for so many characters and a sign.
_SHORT = 7
_UNLIKE_A_CODE = re.compile(r"[^\w. ]")
_ENDS_IN_SIGN = re.compile(r"\d [-▲△]$")
_DASH = re.compile(r"\W? ?[-–] ?\W?")


def texts_among_numbers(
    sheet: str, names: list[str], columns: list[list[str]], body: Sequence[Sequence[Cell]], first: int
) -> Iterator[Finding]:
    """`columns` are the texts that `body` was typed from. Marked ones are codes, or were told of already."""
    for at, texts in enumerate(columns):
        values = [row[at].value for row in body]
        numbers = sum(isinstance(value, int | float) for value in values)
        kept = {
            row: " ".join(text.split())
            for row, (text, value) in enumerate(zip(texts, values, strict=True))
            if isinstance(value, str) and not isinstance(text, MarkedText) and _is_figure(text)
        }
        amounts = sum(
            bool(_UNLIKE_A_CODE.search(texts[row])) and is_amount("".join(texts[row].split())) for row in kept
        )
        if kept and 4 * (numbers + amounts) >= sum(map(bool, texts)):
            cells = [f'{cell_name(first + row + 1, at + 1)} "{text[:40]}"' for row, text in kept.items()]
            message = (
                f"Kept as text, which a sum leaves out, being no plain number: {some(cells, _MOST_NAMED)}."
            )
            yield Finding("kept_as_text", message, sheet)
        before = [tidy(text) for text in columns[at - 1] if text] if at > 1 and numbers else []
        is_named = names and all(names[at - 1 : at + 1])
        if any(map(_ENDS_IN_SIGN.search, before)) or (
            before and all(map(_DASH.fullmatch, before)) and not is_named
        ):
            message = "The dashes or triangles to the left of these amounts may be their minus signs."
            yield Finding("unclear_sign", message, f"{sheet}, column {cell_name(1, at + 1)[:-1]}")
        longest = max(map(len, texts))
        for row in range(1, len(texts)):
            # Such a row may be no more than the second line of the one above.
            is_under_dash = texts[row - 1] == "-" and len(texts[row]) == longest > _SHORT
            if is_under_dash and [n for n, one in enumerate(columns) if is_amount(one[row])] == [at]:
                message = "The dash above this amount may mean nil, or be its minus sign."
                yield Finding("unclear_sign", message, f"{sheet}!{cell_name(first + row + 1, at + 1)}")


def _is_figure(text: str) -> bool:
    is_mostly_digits = 2 * sum(map(str.isalpha, text)) < len(text) and ":" not in text
    return any(map(str.isdigit, text)) and (is_amount(text) or is_mostly_digits)
