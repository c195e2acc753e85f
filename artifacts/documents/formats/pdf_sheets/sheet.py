"""One table as a sheet: its header, typed cells, the lines around it, and a mark on each doubtful figure."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from artifacts.documents.content.cell_references import cell_name
from artifacts.documents.content.language import JAPANESE, Language
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.numbers.parsing import read_number, tidy
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Finding
from artifacts.documents.formats.pdf import placed
from artifacts.documents.formats.pdf.figure_tables.levels import is_amount, is_total
from artifacts.documents.formats.pdf.wrapping import rejoined
from artifacts.documents.formats.pdf_sheets import spellings
from artifacts.documents.formats.pdf_sheets.arithmetic import Place, checks
from artifacts.documents.formats.pdf_sheets.kept_texts import texts_among_numbers
from artifacts.documents.formats.pdf_sheets.reading import FoundTable, Words, is_doubtful
from artifacts.documents.formats.pdf_sheets.table_ends import carried_rows, closing_rows, split_header
from artifacts.documents.formats.pdf_sheets.wording import ENGLISH, wording_of
from artifacts.documents.formats.sheets.writing.column import Column
from artifacts.documents.formats.sheets.writing.columns import Columns, Decimal
from artifacts.documents.formats.sheets.writing.model import Cell, Line, Row, Sheet
from artifacts.documents.formats.text.delimited import MarkedText

_GAP = Line("")
_DOUBTS_NAMED = 100
# Advice to the writer of a source, and the first of the texts that are all named here.
_TOLD_OTHERWISE = re.compile("JSON spec|is not a plain number")
_ROUNDED = re.compile(
    r"(?i)[千仟萬万億亿][円元]|['’$£€]000|\b000s|thousand|[mb]illion|[$£€](?:[km]|bn)\b|rounded|四捨五入|切り?捨"
)


class SheetMaker:
    def __init__(self, name: str, language: Language, decimal: Decimal, findings: list[Finding]) -> None:
        self._name, self._language, self._decimal, self._findings = name, language, decimal, findings
        self._notes: dict[Place, str] = {}
        self._doubts: dict[Place, str] = {}
        # Where the amounts of each column end on the page.
        self._rights: dict[int, float] = {}
        # The numbers of the sheet's rows that close its table, or carry a sum from page to page.
        self.no_items: set[int] = set()

    def table(self, found: FoundTable, notices: list[str], *, is_bare: bool) -> Sheet:
        """`is_bare` leaves out the lines around it, and the `notices` under those."""
        above = [] if is_bare else self._lines(found.above, 0, found.title)
        above += [_GAP] * bool(above)
        names, rows = split_header(found.table)
        first = len(above) + bool(names)
        names, texts, doubted = self._columns(names, rows, is_ocr=found.is_ocr)
        columns = Columns(self._name, names, zip(*texts, strict=True), first)
        columns.settle(self._decimal, told := list[Finding]())
        self._findings += (one for one in told if not _TOLD_OTHERWISE.search(one.message))
        body = list(columns.typed_rows(zip(*texts, strict=True)))
        self._findings += texts_among_numbers(self._name, names, texts, body, first)
        totals = [index for index, row in enumerate(rows) if any(is_total(cell.text) for cell in row)]
        below = [] if is_bare else self._lines(found.below, first + len(body) + 1)
        if found.is_ocr:
            if any(is_doubtful(cell) for row in found.table.cells[: -len(rows)] for cell in row):
                self._doubt(first - 1, 0, " ".join(names))
            around = [*names, *(words.text for words in found.above + found.below)]
            confirmed = self._confirmed(
                body, totals, below, first, is_rounded=any(map(_ROUNDED.search, around))
            )
            for row, column in sorted(doubted - confirmed):
                self._doubt(first + row, column, texts[column][row])
            notices = [wording_of(self._language).from_ocr, *notices]
        if notices and not is_bare:
            below += [_GAP] * bool(below) + list(map(Line, notices))
        self._tell_doubts()
        header, below = list(map(Cell, names)), [_GAP, *below] if below else []
        sheet = Sheet(self._name, above, header, body, below, columns.aligns, notes=self._notes)
        closing = closing_rows(rows, totals, lambda row: _figures(body[row]))
        self.no_items = {
            first + row + 1 for row in (*carried_rows(rows), *range(len(rows))[len(rows) - closing :])
        }
        return replace(sheet, closing=closing)

    def _confirmed(
        self,
        body: Sequence[Sequence[Cell]],
        totals: list[int],
        below: list[Row],
        first: int,
        *,
        is_rounded: bool,
    ) -> set[Place]:
        """The cells that the table's own sums bear out. Those that break one are marked."""
        rows = list(map(_figures, body))
        last = max((column for row in rows for column in row), default=0)
        # A total may stand on a line of its own, under the table.
        if below and isinstance(pair := below[0], Sequence) and is_total(str(pair[0].value)):
            totals = [*totals, len(rows) + 1]
            at = len(pair) - 1
            rows += [
                {},
                dict(zip([at if at in self._rights else last], _figures(pair).values(), strict=False)),
            ]
        found = checks(rows, totals, is_rounded=is_rounded)
        for kind, (row, column), _, made, _ in (one for one in found if not one.holds):
            place = first + row, column if row < len(body) else at
            self._note(place, getattr(wording_of(self._language), kind).format(_shown(made)))
            message = (
                f"It was read as {_shown(rows[row][column])}. {getattr(ENGLISH, kind).format(_shown(made))}"
            )
            self._findings.append(Finding("does_not_add_up", message, f"{self._name}!{_name(place)}"))
        return {place for one in found if one.holds for place in (one.place, *one.parts)}

    def other_text(self, lines: list[Words]) -> Sheet:
        wording = wording_of(self._language)
        for row, words in enumerate(lines, 1):
            if any(map(is_doubtful, words.cells)):
                self._doubt(row, 1, words.text)
        self._tell_doubts()
        body = [[Cell(words.page), Cell(storable(words.text))] for words in lines]
        header = [Cell(wording.page), Cell(wording.other_text)]
        return Sheet(self._name, header=header, body=body, widths={1: 90}, filter=False, notes=self._notes)

    def _columns(
        self, names: list[str], rows: list[list[placed.Cell]], *, is_ocr: bool
    ) -> tuple[list[str], list[list[str]], set[Place]]:
        """The names and texts of the sheet's columns, and the doubtful cells. Marks get a column of their own."""
        own_names: list[str] = []
        columns: list[list[str]] = []
        doubted = set()
        for index, cells in enumerate(zip(*rows, strict=True)):
            name = names[index] if names else ""
            whole = rejoined([cell.text for cell in cells], [cell.pieces for cell in cells])
            texts, marks = spellings.split_marks(
                [spellings.with_signs_closed_up(storable(one)) for one in whole]
            )
            place = f"{self._name}, column {cell_name(1, len(columns) + 1)[:-1]}"
            if spellings.triangles_are_minus(texts, is_japanese=self._language == JAPANESE):
                texts = spellings.with_minus(texts)
                if self._language != JAPANESE:
                    self._findings.append(Finding("guessed_sign", "△ or ▲ was read as a minus sign.", place))
            texts = spellings.with_codes(name, texts)
            texts = [self._signed(row[:index], text, place) for row, text in zip(rows, texts, strict=True)]
            for row in _misread(texts) if is_ocr else ():
                if not _is_in_product(texts[row], rows[row]):
                    texts[row] = MarkedText(texts[row])
                    doubted.add((row, len(columns)))
            if rights := [cell.pieces[-1].right for cell in cells if cell.pieces and is_amount(cell.text)]:
                self._rights[len(columns)] = max(rights)
            doubted |= {(row, len(columns)) for row, cell in enumerate(cells) if is_doubtful(cell)}
            if any(mark.upper() in ("CR", "DR") for mark in marks):
                message = (
                    "CR and DR stand in the next column, and the amounts have no sign: a sum must heed them."
                )
                self._findings.append(Finding("unsigned_amounts", message, place))
            columns += [texts, marks] if marks else [texts]
            own_names += [name, ""] if marks else [name]
        return own_names * bool(names), columns, doubted

    def _signed(self, labels: list[placed.Cell], text: str, place: str) -> str:
        if text[-1:].isdigit() or isinstance(text, MarkedText):
            return text
        if not text.endswith((")", "）")):
            new = spellings.without_closing_dash(text, is_cjk=self._language.tag[:2] in ("ja", "zh"))
            if isinstance(new, MarkedText):
                message = f"{text} is kept as text: its dash may only close the amount, or be a minus."
                self._findings.append(Finding("unclear_sign", message, place))
            return new
        label = " ".join(cell.text for cell in labels)
        new = spellings.with_brackets(label, text, is_japanese=self._language == JAPANESE)
        if isinstance(new, MarkedText):
            message = (
                f'{text} beside "{label[:40]}" is kept as text: its brackets may mean "of which", or a minus.'
            )
            self._findings.append(Finding("unclear_sign", message, place))
        return new

    def _column_over(self, amount: placed.Cell) -> int:
        """That of the table's amounts under which it was printed, or else the second."""
        near = (
            at
            for at, right in self._rights.items()
            for one in amount.pieces[-1:]
            if abs(one.right - right) < 2.5 * one.height
        )
        return max([1, *near])

    def _lines(self, lines: list[Words], first: int, title: Words | None = None) -> list[Row]:
        """A label with an amount is two cells, so that the amount is a number."""
        rows: list[Row] = []
        for row, words in enumerate(lines, first):
            texts = [storable(cell.text) for cell in words.cells]
            if (
                (total := re.fullmatch(r"(\D+?[:： ]) ?(\S+)", texts[0]))
                and len(texts) == 1
                and is_total(total[1])
            ):
                texts = [total[1].strip(), total[2]]
            is_pair = len(texts) == 2 and is_amount(texts[1]) and len(texts[0]) < 30
            at = self._column_over(words.cells[-1]) if is_pair else 0
            if is_pair:
                column = Column(texts[0].rstrip(":： "))
                column.decimal_comma = self._decimal is Decimal.COMMA
                amount = spellings.with_codes(texts[0].rstrip(":： "), texts[1:])[0]
                amount = self._signed([placed.Cell(texts[0])], amount, self._name)
                column.see(row, [amount])
                rows.append([Cell(texts[0]), *[Cell(None)] * (at - 1), column.cell(amount)])
            else:
                rows.append(Line(storable(words.text), int(words is title)))
            if any(map(is_doubtful, words.cells)):
                self._doubt(row, at, words.text)
        return rows

    def _doubt(self, row: int, column: int, text: str) -> None:
        self._note((row, column), wording_of(self._language).doubtful)
        self._doubts[row, column] = text[:40]

    def _note(self, place: Place, note: str) -> None:
        self._notes[place] = "\n".join(filter(None, (self._notes.get(place), note)))

    def _tell_doubts(self) -> None:
        if cells := [f'{_name(place)} "{text}"' for place, text in sorted(self._doubts.items())]:
            message = (
                f"OCR may have misread these, which are yellow in a workbook: {some(cells, _DOUBTS_NAMED)}."
            )
            self._findings.append(Finding("doubtful_number", message, self._name))


def _name(place: Place) -> str:
    return cell_name(place[0] + 1, place[1] + 1)


def _figures(row: Sequence[Cell]) -> dict[int, float]:
    return {at: float(cell.value) for at, cell in enumerate(row) if isinstance(cell.value, int | float)}


def _shown(figure: float) -> str:
    return f"{figure:,.2f}".removesuffix(".00")


def _misread(texts: list[str]) -> list[int]:
    """Among amounts: such as 1O5, or 1.200 beside 1,350."""
    filled = [index for index, text in enumerate(texts) if any(map(str.isdigit, text))]
    odd = [index for index in filled if not is_amount(texts[index])]
    if 3 * len(odd) > len(filled):
        return []
    return spellings.odd_points(texts) + [
        at for at in odd if 2 * sum(map(str.isdigit, texts[at])) >= len(texts[at])
    ]


def _is_in_product(text: str, row: list[placed.Cell]) -> bool:
    """Whether the row bears it out as it was read, as a price and an amount do a weight of 1.250."""
    own, *others = (
        read_number(tidy(one)) for one in (text, *(cell.text for cell in row if cell.text != text))
    )
    values = [one.value for one in others if one and one.value]
    return own is not None and any(
        abs(own.value * a - b) < (0.011 if b % 1 else 1) for a, b in permutations(values, 2) if a > 1
    )
