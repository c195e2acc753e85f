"""Markdown as sheets: one for each table or chart, with the text around it kept around it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from artifacts.documents.content.blocks import (
    BULLET,
    Align,
    Chart,
    Heading,
    ListItem,
    NewBlock,
    Paragraph,
    Picture,
    Table,
)
from artifacts.documents.content.cell_references import column_letters
from artifacts.documents.content.charts import ChartKind
from artifacts.documents.content.details import Details
from artifacts.documents.content.scripts import Shift, shifted
from artifacts.documents.content.spans import Span, cut, joined, spans_of
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.charting.request import ChartRequest, SeriesRequest
from artifacts.documents.formats.sheets.writing.columns import Columns, Decimal
from artifacts.documents.formats.sheets.writing.model import (
    Cell,
    Line,
    Row,
    Sheet,
    is_cell_link,
    sheet_name,
)

_GAP = Line("")
_INDENT = "     "


def read_blocks(
    blocks: Sequence[NewBlock], details: Details, decimal: Decimal, findings: list[Finding]
) -> list[Sheet]:
    """`blocks` are without their title. Sections that have no table go together on a last sheet."""
    language = details.language
    opening: list[Row] = [Line(details.title, 1)] if details.title else []
    opening += [Line(words) for words in (details.subtitle, details.byline) if words]
    is_single = sum(isinstance(block, Table) for block in blocks) == 1
    sheets: list[Sheet] = []
    prose: list[NewBlock] = []

    def name(wanted: str) -> str:
        return sheet_name(wanted or f"{language.sheet}{len(sheets) + 1}", [one.name for one in sheets])

    for section in [list(blocks)] if is_single else _sections(blocks):
        at = next((index for index, block in enumerate(section) if isinstance(block, Table)), None)
        if at is None:
            prose += section
            continue
        table, before = section[at], section[:at]
        assert isinstance(table, Table)
        heading = next((block.text for block in reversed(before) if isinstance(block, Heading)), "")
        called = name((details.title or heading) if is_single else heading)
        above = [*opening * (not sheets), *_lines(before)]
        if above and not (isinstance(above[-1], Line) and above[-1].level > 1):
            above.append(_GAP)
        below = list(_lines(section[at + 1 :]))
        sheet = Sheet(called, above, below=[_GAP, *below] if below and below[0] != _GAP else below)
        sheets.append(_with_table(sheet, table, decimal, findings))
    notes = [*opening * (not sheets), *_lines(prose)]
    for chart in (block for block in blocks if isinstance(block, Chart)):
        sheets.append(_with_chart(name(chart.description), chart))
    if notes:
        sheets.append(Sheet(name(language.notes), notes))
    return sheets


def _sections(blocks: Sequence[NewBlock]) -> list[list[NewBlock]]:
    """Cut at each heading that follows content, and before a second table."""
    sections: list[list[NewBlock]] = [[]]
    has_table = False
    for block in blocks:
        current = sections[-1]
        if isinstance(block, Heading) and current and not isinstance(current[-1], Heading):
            sections.append([])
            has_table = False
        elif isinstance(block, Table) and has_table:
            sections.append([current.pop()] if isinstance(current[-1], Paragraph) else [])
        sections[-1].append(block)
        has_table |= isinstance(block, Table)
    return sections


def _lines(blocks: Sequence[NewBlock]) -> Iterator[Row]:
    for index, block in enumerate(blocks):
        match block:
            case Heading(_, text):
                if index and not isinstance(blocks[index - 1], Heading):
                    yield _GAP
                yield Line(_addressed(text), 2)
            case ListItem(depth, marker, text):
                mark = "•" if marker == BULLET else marker
                yield Line(joined(f"{_INDENT * depth}{mark} ", _addressed(text)))
            case Paragraph(text):
                yield from map(Line, _split(_addressed(text)))
            case Picture(caption=caption):
                yield block
                if caption:
                    yield Line(caption.text)


def _split(text: str) -> Iterator[str]:
    start = 0
    for line in text.split("\n"):
        yield cut(text, start, start + len(line))
        start += len(line) + 1


def _addressed(text: str) -> str:
    """A cell can be only one link as a whole, so a link among other words has its address written out."""
    spans = spans_of(text)
    if len(spans) == 1 and is_cell_link(spans[0].link):
        return text
    written = (
        replace(span, text=f"{span.text} ({span.link})", link="")
        if span.link and span.link[0] != "#" and span.link != span.text and span.link != following.link
        else replace(span, link="")
        for span, following in zip(spans, (*spans[1:], Span("")), strict=False)
    )
    return joined(*written)


def _with_scripts(text: str) -> str:
    """A cell has one style, in which 10<sup>2</sup> would be 102, and a footnote's mark one more digit."""
    spans = spans_of(text)
    if not any(span.superscript or span.subscript for span in spans):
        return text
    shifts = (Shift.UP if span.superscript else Shift.DOWN if span.subscript else None for span in spans)
    shown = shifted([(span.text, shift) for span, shift in zip(spans, shifts, strict=True)])
    return joined(*(replace(span, text=words) for span, words in zip(spans, shown, strict=True)))


def _with_table(sheet: Sheet, table: Table, decimal: Decimal, findings: list[Finding]) -> Sheet:
    names, *rows = ([_addressed(_with_scripts(text)) for text in row] for row in table.rows)
    sheet = replace(sheet, header=[Cell(name) for name in names] if any(names) else [])
    columns = Columns(sheet.name, names, rows, sheet.first_row)
    columns.settle(decimal, findings)
    body = [
        [
            cell._replace(bold=all(span.bold for span in spans), link=spans[0].link) if spans else cell
            for cell, spans in zip(columns.cells(row), map(spans_of, row), strict=True)
        ]
        for row in rows
    ]
    return replace(sheet, body=body, aligns=table.column_aligns)


def _with_chart(name: str, chart: Chart) -> Sheet:
    """A workbook's chart draws from cells."""
    is_scatter = chart.style.kind is ChartKind.SCATTER
    body = [
        [
            Cell(float(category) if is_scatter else category),
            *(Cell(one.values[row], chart.number_format) for one in chart.series),
        ]
        for row, category in enumerate(chart.categories)
    ]
    letters = map(column_letters, range(1, len(chart.series) + 2))
    labels, *series = (f"{letter}2:{letter}{len(body) + 1}" for letter in letters)
    return Sheet(
        name,
        header=[Cell(chart.style.x_title), *(Cell(one.name) for one in chart.series)],
        body=body,
        aligns=[Align.LEFT, *[Align.RIGHT] * len(chart.series)],
        charts=[ChartRequest(chart.style, (labels,), tuple(map(SeriesRequest, series)))],
        below=[Line(chart.caption.text)] if chart.caption else [],
        filter=False,
    )
