"""Keeps true what a workbook stores a second time: formulas' values and charts' data."""

import re
from typing import TYPE_CHECKING

from artifacts.documents.content.cell_references import Area, Position, area_text
from artifacts.documents.content.numbers.format_codes import GENERAL
from artifacts.documents.content.selection import some
from artifacts.documents.findings import Report
from artifacts.documents.formats.sheets.cell_input import give_format
from artifacts.documents.formats.sheets.grammar.names import Home, Names
from artifacts.documents.formats.sheets.grammar.syntax import Form, FormulaError, parse
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.strings import escaped
from artifacts.documents.formats.sheets.tokens import moved, without_prefixes
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, child, children, local, remove

if TYPE_CHECKING:
    from artifacts.documents.formats.sheets.recalculation import Recalculation


def recalculate(workbook: OpenWorkbook, source: Source, report: Report, *, everything: bool) -> None:
    """Unless `everything` is asked for, a value that no change has made untrue stays as it is."""
    is_due = everything or any(sheet.changed or sheet.rewritten for sheet in workbook.sheets)
    if not is_due or not any(sheet.has_formulas for sheet in workbook.sheets):
        return
    from artifacts.documents.formats.sheets.calculation.dates import date_formats
    from artifacts.documents.formats.sheets.fixed_values import opened
    from artifacts.documents.formats.sheets.recalculation import Recalculation

    # The errors that an earlier operation met are judged anew.
    report.findings[:] = [each for each in report.findings if each not in workbook.formula_errors]
    for sheet in workbook.sheets:
        sheet.rewritten |= sheet.faulty
    recalculation = Recalculation(
        workbook, source.office, lambda: opened(source.stream), everything=everything
    )
    recalculation.store()
    # A zero that is left has been calculated.
    workbook.zeros_are_stand_ins = False
    values, sheets = recalculation.outcome.values, {sheet.name: sheet for sheet in workbook.sheets}
    typed = [(formula, values.get(formula)) for formula in recalculation.typed]

    def format_at(home: tuple[str, Position]) -> str:
        return workbook.number_format(sheets[home[0]].style(home[1])) if home[0] in sheets else GENERAL

    for (name, at), code in date_formats(typed, recalculation.graph.names, format_at).items():
        give_format(sheets[name], at, code)
    for formula, found in values.items():
        if (area := formula.area_of(found)) != formula.area and area.first != area.last:
            report.done.append(f"{formula} now fills {area_text(area)}.")
    if values:
        report.done.append(f"Recalculated {len(values):,} of the workbook's formulas.")
    _warn_of_references(workbook, recalculation, report)
    report.findings += (findings := recalculation.findings())
    workbook.formula_errors = {each for each in findings if each.code == "formula_error"}
    for sheet in workbook.sheets:
        sheet.faulty.clear()
    for formula in recalculation.faulty:
        sheets[formula.home.sheet].faulty.add(formula.home.at)
    if everything and not recalculation.outcome.lacks:
        for settings in children(workbook.root, "calcPr"):
            settings.attrib.pop("fullCalcOnLoad", "")


def _warn_of_references(workbook: OpenWorkbook, recalculation: "Recalculation", report: Report) -> None:
    """An IFERROR may hide that a cell is gone, and a VLOOKUP that reads another column gives no error at all."""
    sheets, values = {sheet.name: sheet for sheet in workbook.sheets}, recalculation.outcome.values
    broken, unfollowed = [], []
    for formula in recalculation.graph.formulas:
        sheet, at = sheets[formula.home.sheet], formula.home.at
        if at in sheet.broken and "#REF!" in formula.text:
            broken.append(formula)
        elif (
            at in sheet.unfollowed
            and formula.stored
            and values.get(formula, formula.stored) != formula.stored
        ):
            unfollowed.append(formula)
    if broken:
        report.warn(
            "broken_reference",
            f"What was deleted was needed by the formulas in {some(broken)}; the first is now {broken[0].as_typed}."
            + _like_the_next(sheets[broken[0].home.sheet], broken[0].home.at),
        )
    if unfollowed:
        report.warn(
            "not_followed",
            f"The values of {some(unfollowed)} changed, perhaps wrongly: as in Excel, a count of columns or rows, an"
            " address in quotes and a range of sheets do not follow their cells."
            f" The first is {unfollowed[0].as_typed}.",
        )


def _like_the_next(sheet: OpenSheet, at: Position) -> str:
    """Advice for a formula that read the row before, as the one under it still does."""
    own, below = sheet.cell(at), sheet.cell((at[0] + 1, at[1]))
    like = moved(below.formula, -1, 0) if below else ""
    if (
        own is None
        or "#REF!" in like
        or not re.fullmatch(re.escape(own.formula).replace(r"\#REF!", r"[$\w]+"), like)
    ):
        return ""
    return f" To go on from the row before, add a `set` of {sheet.place(at)} to {without_prefixes(like)}."


def refresh_charts(workbook: OpenWorkbook) -> None:
    """A chart keeps a copy of its cells, which viewers that cannot calculate draw from."""
    if not workbook.stale_series and not any(sheet.changed for sheet in workbook.sheets):
        return
    sheets = {sheet.name.casefold(): sheet for sheet in workbook.sheets}
    for _, part in workbook.package.parts("chart"):
        from artifacts.documents.formats.ooxml.chart_ends import Ends

        names, ends = Names.of(workbook, with_links=False), Ends(workbook.package.tree(part))
        for copy in list(
            workbook.package.tree(part).iter("{*}numCache", "{*}strCache", "{*}multiLvlStrCache")
        ):
            stored = children(copy.getparent(), "f")
            formula = next((f.text or "" for f in stored), "")
            ranges = [(sheets[name.casefold()], area) for name, area in _charted(formula, names)]
            is_stale = not workbook.stale_series.isdisjoint(stored) and (ranges or "#REF!" in formula)
            if is_stale or any(area.covers(at) for sheet, area in ranges for at in sheet.changed):
                _fill(copy, ranges)
        list(ends.follow())


def _charted(formula: str, names: Names) -> list[tuple[str, Area]]:
    """Nothing where it takes a calculation to know the cells."""
    try:
        node = names.resolved(parse(formula), Home("", (1, 1)))
    except FormulaError:
        return []
    if any(each.form is Form.CALL or ":" in each.marks for each in node.walk()):
        return []
    return [
        (each.token.sheet, area) for each in node.walk() if (area := each.token.area) and each.token.prefix
    ]


def _fill(copy: Element, ranges: list[tuple[OpenSheet, Area]]) -> None:
    """Categories of several levels have the innermost first, which is the last column or row."""
    levels = children(copy, "lvl") or [copy]
    for point in (point for level in levels for point in children(level, "pt")):
        remove(point)
    count = 0
    for sheet, area in ranges:
        rows, columns = area.bottom - area.top + 1, area.right - area.left + 1
        runs_down = columns == len(levels)
        for cell in sheet.cells(area):
            index, level = (cell.row - area.top, area.right - cell.column)
            if not runs_down:
                index, level = (cell.column - area.left, area.bottom - cell.row)
            if cell.value and level < len(levels) and (local(copy) != "numCache" or cell.kind == "n"):
                text = cell.value if local(copy) == "numCache" else sheet.workbook.shown(cell)
                child(child(levels[level], "pt", idx=str(count + index)), "v").text = escaped(text)
        count += rows if runs_down else columns
    for stated in children(copy, "ptCount"):
        stated.set("val", str(count))
    copy.extend(children(copy, "extLst"))
