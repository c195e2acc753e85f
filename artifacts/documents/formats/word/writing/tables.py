"""A table in a Word document: fitted to the page, with a header that repeats, and no row left alone."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import Align, Merge, Rules, Table
from artifacts.documents.content.spans import restyled
from artifacts.documents.content.text_width import line_count
from artifacts.documents.content.theme import Manner
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.formats.word.tables import MAX_COLUMNS
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.figures import picture_run
from artifacts.documents.formats.word.writing.line_breaks import ems
from artifacts.documents.formats.word.writing.properties import (
    aligned,
    border,
    fill_xml,
    indent,
    spacing,
    twips,
)
from artifacts.documents.formats.word.writing.styles import CELL_PADDING, header_look, total_look
from artifacts.documents.formats.word.writing.table_rows import (
    SUMS,
    Row,
    aligns_for,
    is_bold,
    is_for_seals,
    kinds_of,
    spans_for,
)
from artifacts.documents.formats.word.writing.table_widths import fitted
from artifacts.documents.formats.word.writing.text import Text
from artifacts.documents.formats.word.writing.typography import header_fill

# A table of up to this many lines is not split between pages, and nor is a row of up to this many.
_SHORT_TABLE, _SHORT_ROW = 14, 12
_STYLES = {Rules.THEME: "Ruled Table", Rules.GRID: "Boxed Table", Rules.NONE: "Layout Table"}
# Between the columns of a table without lines, and the height of a row that is left for a seal or a signature.
GUTTER, _BLANK_ROW = 12, 48
_LONGEST_DESCRIPTION = 200
_BRACKETED = re.compile(r"\D{0,4}\(\D{0,4}\d[\d,. ]*[%kmx]?\)")


def cell_xml(width: float, content: str, properties: str = "") -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{twips(width)}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def margins_xml(holder: str, **sides: float) -> str:
    """Give them in the order top, left, bottom, right."""
    given = "".join(f'<w:{side} w:w="{twips(room)}" w:type="dxa"/>' for side, room in sides.items())
    return f"<w:{holder}>{given}</w:{holder}>"


def grid_xml(
    design: Design, style: str, widths: Sequence[float], rows: Iterable[str], more: str = "", place: str = ""
) -> str:
    """`more` are the table's properties from its cells' margins on, and `place` its alignment or borders."""
    grid = "".join(f'<w:gridCol w:w="{twips(width)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{escape(design.style(style))}"/>'
        f'<w:tblW w:w="{sum(map(twips, widths))}" w:type="dxa"/>{place}<w:tblLayout w:type="fixed"/>{more}'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def table_xml(table: Table, text: Text, keep: bool = False) -> str:
    """`keep`: its end stays on the page of what follows."""
    if len(table.column_aligns) > MAX_COLUMNS:
        raise InputError(f"A table has more than the {MAX_COLUMNS} columns that Word allows: make an xlsx.")
    return _Writer(without_empty_header(table), text).xml(keep)


def without_empty_header(table: Table) -> Table:
    """Markdown has no other way to write a table that has none."""
    if any(table.rows[0]) or any(place[0] == 0 for place in (*table.pictures, *table.merges)):
        return table
    if not table.has_header or len(table.rows) == 1:
        return replace(table, has_header=False)
    return replace(
        table,
        rows=table.rows[1:],
        has_header=False,
        merges=tuple(each._replace(row=each.row - 1) for each in table.merges),
        pictures={(row - 1, column): each for (row, column), each in table.pictures.items()},
    )


class _Writer:
    def __init__(self, table: Table, text: Text) -> None:
        self._table, self._text, self._design, self._theme = table, text, text.design, text.design.theme
        self._is_ruled = table.rules is not Rules.NONE
        self._kinds = kinds_of(table)
        merges = [*table.merges, *spans_for(table, self._kinds)]
        # A heading that spans rows makes them all the header.
        for each in (each for each in merges if each.row == 0 and table.has_header):
            self._kinds[: each.rows] = [Row.HEADER] * each.rows
        self._aligns = aligns_for(table, self._kinds)
        self._merges = {
            (row, each.column): each for each in merges for row in range(each.row, each.row + each.rows)
        }
        spanning = {place for place, each in self._merges.items() if each.columns > 1}
        # The amount to be paid stands out from the sums that lead to it.
        self._is_bill = Row.ADJUSTMENT in self._kinds and Row.TOTAL in self._kinds
        self._larger = self._kinds.index(Row.TOTAL) if self._is_bill and not table.widths else -1
        self._fit = fitted(
            replace(table, aligns=self._aligns),
            spanning,
            self._larger,
            self._design,
            CELL_PADDING if self._is_ruled else GUTTER / 2,
        )
        self._size = 0 if self._fit.size == self._design.type["Table Text"].size else self._fit.size
        # With no header, bold words down the first column are the labels of a form.
        self._has_labels = not table.has_header and all(
            is_bold(row[0]) and "\n" not in row[0] for row in table.rows if row[0]
        )
        if not self._fit.fits:
            message = (
                "A table has too many columns for the page: put `<!-- landscape -->` before it, or split it."
            )
            text.findings.append(Finding("table_too_wide", message))

    def xml(self, keep: bool) -> str:
        table, kinds, fit = self._table, self._kinds, self._fit
        lines = [
            max(
                line_count(table.rows[index][merge.column], fit.size, width)
                for merge, width in self._cells(index)
            )
            for index in range(len(kinds))
        ]
        last, is_short, rows = len(kinds) - 1, sum(lines) <= _SHORT_TABLE, []
        for index, kind in enumerate(kinds):
            is_whole = lines[index] <= _SHORT_ROW
            is_near_end = index < table.has_header + 2 or index >= last - 2 or kinds[index + 1] in SUMS
            stays = is_whole and (is_short or is_near_end or kind in (Row.HEADER, Row.GROUP))
            cells = "".join(
                self._cell(index, *each, stays if index < last else keep) for each in self._cells(index)
            )
            is_blank = index == 1 and is_for_seals(table)
            flow = "<w:cantSplit/>" * is_whole + f'<w:trHeight w:val="{twips(_BLANK_ROW)}"/>' * is_blank
            rows.append(
                f"<w:tr><w:trPr>{flow}{'<w:tblHeader/>' * (kind is Row.HEADER)}</w:trPr>{cells}</w:tr>"
            )
        has_header, has_total = table.has_header, kinds[-1] is Row.TOTAL
        is_narrow = self._is_ruled and fit.padding != CELL_PADDING
        more = margins_xml("tblCellMar", left=fit.padding, right=fit.padding) * is_narrow
        more += f'<w:tblLook w:val="{0x600 + 0x20 * has_header + 0x40 * has_total:04X}"'
        more += f' w:firstRow="{has_header:d}" w:lastRow="{has_total:d}"/>'
        words = ", ".join(filter(None, table.rows[0])) * has_header
        # Its alt text names its columns. A template's placeholder would be left unfilled there.
        if words and self._is_ruled and "{" not in words:
            more += f'<w:tblCaption w:val="{escape(" ".join(words[:_LONGEST_DESCRIPTION].split()))}"/>'
        # A narrow table stands where its caption does.
        side = "right" if is_for_seals(table) else "center" * (self._theme.manner is Manner.CLASSIC)
        return grid_xml(
            self._design,
            _STYLES[Rules.GRID if self._is_ruled and is_for_seals(table) else table.rules],
            fit.widths,
            rows,
            more,
            aligned(side) * (sum(fit.widths) < self._design.width - 1),
        )

    def _cells(self, index: int) -> list[tuple[Merge, float]]:
        cells, column, widths = [], 0, self._fit.widths
        while column < len(widths):
            merge = self._merges.get((index, column)) or Merge(index, column, 1, 1)
            cells.append((merge, sum(widths[column : column + merge.columns])))
            column += merge.columns
        return cells

    def _cell(self, index: int, merge: Merge, width: float, keep: bool) -> str:
        kind, column, text = self._kinds[index], merge.column, self._text
        words = self._table.rows[index][column] if merge.row == index else ""
        is_header = kind is Row.HEADER and self._is_ruled
        is_label = (self._has_labels and column == 0) or kind is Row.GROUP
        is_heading = kind is Row.HEADER or (kind is Row.ITEM and is_bold(words) and "\n" not in words)
        is_label = is_label or (is_heading and not self._is_ruled)
        if (kind is Row.SUBTOTAL and not self._is_bill) or (kind is Row.TOTAL and self._is_direct(index)):
            words = restyled(words, bold=True)
        fill = header_fill(self._theme) * is_header
        size = self._fit.size + 1 if index == self._larger else self._size
        runs = text.runs(words, size, "Label" * (is_label and kind is not Row.TOTAL), fill)
        align = self._align(kind, merge)
        # The bracket of a negative figure hangs, so that its digits line up with the others'.
        hangs = align is Align.RIGHT and self._is_ruled and bool(_BRACKETED.fullmatch(words))
        hang = min(ems(")", self._theme.text_font) * self._fit.size, self._fit.padding) if hangs else 0
        layout = indent(self._fit.insets[column] * (align is Align.LEFT), right=-hang) + aligned(align)
        if self._size and self._is_ruled:
            usual = self._design.type["Table Text"]
            layout = spacing(line=usual.line * self._size / usual.size) * (not is_header) + layout
        if is_header and self._is_over_headings(index, merge):
            ink = self._design.type["Table Heading"].colour
            layout = (
                f"<w:pBdr>{border('bottom', 0.5, ink, self._theme, 2)}</w:pBdr>{spacing(after=0)}{layout}"
            )
        style, content = "Table Heading" if is_header else "Table Text", ""
        if not self._is_ruled:
            style, layout = "Labelled Line", spacing(after=3) + layout
        if picture := self._table.pictures.get((index, column)) if merge.row == index else None:
            with self._design.narrowed(max(width - 2 * self._fit.padding, 12)):
                drawing = picture_run(self._design, text.part, picture)
            content = text.paragraph(style, drawing, aligned(picture.align or align), keep)
        if words or not content:
            with self._design.narrowed(width - 2 * self._fit.padding):
                content += text.paragraph(style, runs, layout, keep)
        spans = f'<w:gridSpan w:val="{merge.columns}"/>' * (merge.columns > 1)
        if merge.rows > 1:
            spans += '<w:vMerge w:val="restart"/>' if merge.row == index else "<w:vMerge/>"
        return cell_xml(width, content, spans + self._look(index, merge, is_label))

    def _is_over_headings(self, index: int, merge: Merge) -> bool:
        """Such a one has a rule of its own, which stops short of the next group's."""
        return merge.columns > 1 and self._kinds[index + 1 : index + 2] == [Row.HEADER]

    def _is_direct(self, index: int) -> bool:
        """Whether a total's look must be its own, since the table's style does not give it."""
        return index < len(self._kinds) - 1 or not self._is_ruled

    def _align(self, kind: Row, merge: Merge) -> Align:
        if merge.columns > 1 and kind is Row.HEADER:
            return Align.CENTER
        if merge.columns > 1 and kind in (*SUMS, Row.GROUP):
            # A lone total stays where it was written.
            is_block = merge in self._table.merges or sum(each in SUMS for each in self._kinds[-3:]) > 1
            return Align.RIGHT if is_block and kind is not Row.GROUP else Align.LEFT
        return self._aligns[merge.column]

    def _look(self, index: int, merge: Merge, is_label: bool) -> str:
        """A header's and a total's are stated again, since LibreOffice shows little of a table's style."""
        kind, kinds, theme = self._kinds[index], self._kinds, self._theme
        if not self._is_ruled:
            return margins_xml("tcMar", right=GUTTER) * (merge.column + merge.columns < len(self._aligns))
        if kind is Row.HEADER:
            is_upper = index == merge.row + merge.rows - 1 and kinds[index + 1 : index + 2] == [Row.HEADER]
            sides = {"top": index > 0, "bottom": is_upper}
            return (
                header_look(theme, [side for side in sides if sides[side]])
                + f'<w:vAlign w:val="{"center" if merge.rows > 1 else "bottom"}"/>'
            )
        if kind is Row.TOTAL or (kind is Row.SUBTOTAL and not self._is_bill and merge.rows == 1):
            labels = (next(filter(None, self._table.rows[each]), "") for each in (index, -1))
            is_minor = index + 1 < len(kinds) and kinds[index + 1] in SUMS
            return total_look(theme, is_final=kind is Row.TOTAL or len(set(labels)) == 1, is_minor=is_minor)
        if is_label:
            return fill_xml(theme.wash, theme)
        if kind in SUMS and self._table.rules is Rules.THEME:
            # The sums read as one block, with no lines between them.
            sides = {"top": kind is Row.ADJUSTMENT and kinds[index - 1] in SUMS[:2]}
            sides["bottom"] = kinds[index + 1 : index + 2] == [Row.ADJUSTMENT]
            none = "".join(f'<w:{side} w:val="nil"/>' for side, is_open in sides.items() if is_open)
            return f"<w:tcBorders>{none}</w:tcBorders>" * bool(none)
        return '<w:vAlign w:val="center"/>' * (merge.rows > 1 or is_for_seals(self._table))
