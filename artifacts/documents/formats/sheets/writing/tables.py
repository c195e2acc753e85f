"""Markdown as sheets: one for each table or chart, with the text around it kept around it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from artifacts.documents.content.details import Details
from artifacts.documents.content.written_blocks import (
    Align,
    Block,
    Chart,
    ChartKind,
    Heading,
    Item,
    Paragraph,
    Picture,
    Span,
    Table,
    Text,
    plain,
)
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.writing.columns import Columns, Decimal
from artifacts.documents.formats.sheets.writing.model import (
    Cell,
    Line,
    Row,
    Sheet,
    SheetChart,
    is_cell_link,
    sheet_name,
)

_GAP = Line(())
_INDENT = "     "


def read_blocks(
    blocks: Sequence[Block], details: Details, decimal: Decimal, findings: list[Finding]
) -> list[Sheet]:
    """`blocks` are without their title. Sections that have no table go together on a last sheet."""
    language = details.language
    opening: list[Row] = [Line((Span(details.title),), 1)] if details.title else []
    opening += [Line((Span(words),)) for words in (details.subtitle, details.byline) if words]
    is_single = sum(isinstance(block, Table) for block in blocks) == 1
    sheets: list[Sheet] = []
    prose: list[Block] = []

    def name(wanted: str) -> str:
        return sheet_name(wanted or f"{language.sheet}{len(sheets) + 1}", [one.name for one in sheets])

    for section in [list(blocks)] if is_single else _sections(blocks):
        at = next((index for index, block in enumerate(section) if isinstance(block, Table)), None)
        if at is None:
            prose += section
            continue
        table, before = section[at], section[:at]
        assert isinstance(table, Table)
        heading = next((plain(block.text) for block in reversed(before) if isinstance(block, Heading)), "")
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


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """Cut at each heading that follows content, and before a second table."""
    sections: list[list[Block]] = [[]]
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


def _lines(blocks: Sequence[Block]) -> Iterator[Row]:
    for index, block in enumerate(blocks):
        match block:
            case Heading(_, text):
                if index and not isinstance(blocks[index - 1], Heading):
                    yield _GAP
                yield Line(_addressed(text), 2)
            case Item(text, level, number):
                mark = "•" if number is None else f"{number}."
                yield Line((Span(f"{_INDENT * level}{mark} "), *_addressed(text)))
            case Paragraph(text):
                yield from map(Line, _split(_addressed(text)))
            case Picture(caption=caption):
                yield block
                if caption:
                    yield Line((Span(caption),))


def _split(text: Text) -> list[Text]:
    lines: list[Text] = [()]
    for span in text:
        first, *others = (replace(span, text=part) for part in span.text.split("\n"))
        lines[-1] += (first,)
        lines += [(other,) for other in others]
    return lines


def _addressed(text: Text) -> Text:
    """A cell can be only one link as a whole, so a link among other words has its address written out."""
    if len(text) == 1 and is_cell_link(text[0].link):
        return text
    return tuple(
        replace(span, text=f"{span.text} ({span.link})", link="")
        if span.link and span.link[0] != "#" and span.link != span.text and span.link != following.link
        else replace(span, link="")
        for span, following in zip(text, (*text[1:], Span("")), strict=False)
    )


def _with_table(sheet: Sheet, table: Table, decimal: Decimal, findings: list[Finding]) -> Sheet:
    header, *rows = ([_addressed(text) for text in row] for row in table.rows)
    names = list(map(plain, header))
    sheet = replace(sheet, header=[Cell(name) for name in names] if any(names) else [])
    columns = Columns(sheet.name, names, (list(map(plain, row)) for row in rows), sheet.first_row)
    columns.settle(decimal, findings)
    body = [
        [
            cell._replace(bold=all(span.bold for span in text), link=text[0].link) if text else cell
            for cell, text in zip(columns.cells(list(map(plain, row))), row, strict=True)
        ]
        for row in rows
    ]
    return replace(sheet, body=body, aligns=table.aligns)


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
    return Sheet(
        name,
        header=[Cell(chart.style.x_title), *(Cell(one.name) for one in chart.series)],
        body=body,
        aligns=[Align.LEFT, *[Align.RIGHT] * len(chart.series)],
        charts=[SheetChart(chart.style, 0, tuple(range(1, len(chart.series) + 1)), range(1, len(body) + 1))],
        filter=False,
    )
