"""Brings the stored values of a workbook's formulas up to date. A value is right, or there is none."""

from collections.abc import Callable
from functools import cached_property

from artifacts.documents.content.cell_references import Position, area_text
from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.findings import Finding
from artifacts.documents.formats.sheets.calculation import reports
from artifacts.documents.formats.sheets.calculation.calculator import calculated
from artifacts.documents.formats.sheets.calculation.dependents import FormulaGraph
from artifacts.documents.formats.sheets.calculation.exam import Before
from artifacts.documents.formats.sheets.calculation.formula_cells import (
    Error,
    Formula,
    Mode,
    Value,
    Values,
    error_in,
    in_a_file,
    positions,
)
from artifacts.documents.formats.sheets.calculation.rounds import IS_CIRCULAR
from artifacts.documents.formats.sheets.grammar.names import Home
from artifacts.documents.formats.sheets.open_workbook import OpenSheet, OpenWorkbook
from artifacts.documents.formats.sheets.strings import escaped
from artifacts.documents.formats.sheets.tokens import Kind, tokens
from artifacts.documents.office import Office
from artifacts.documents.package.elements import child, children, find, is_true, local, remove

# What comes before calcPr in a workbook, whose elements have a fixed order.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class Recalculation:
    """Of the formulas that the changed cells lead to, and of those that have no value.

    `original` opens the workbook as it was before the changes. Without it, all formulas count as just typed.
    """

    def __init__(
        self,
        workbook: OpenWorkbook,
        office: Office,
        original: Callable[[], OpenWorkbook] | None = None,
        *,
        everything: bool = False,
    ) -> None:
        self._workbook, self._office, self._original = workbook, office, original
        self.graph = graph = FormulaGraph(workbook)
        changed = {Home(sheet.name, at) for sheet, at in workbook.changed}
        self.typed = [formula for formula in graph.formulas if formula.home in changed or not original]
        self._affected = set(self.typed)
        rewritten = {Home(sheet.name, at) for sheet in workbook.sheets for at in sheet.rewritten}
        if (changed or rewritten) and graph.formulas:
            sheets = {home.sheet for home in changed}
            # What stood in the way of a spill may be gone.
            renewed = [
                f
                for f in graph.formulas
                if f.home in rewritten or (f.home.sheet in sheets and _is_blocked(f))
            ]
            self._affected |= {*renewed, *graph.readers.after(renewed, changed)}
        stale = {f for f in graph.formulas if everything or f in self._affected or not f.has_values}
        standing = {formula for formula in stale if formula not in self._affected and formula.has_values}
        is_exam_possible = (
            not everything and self._is_trusted and any(formula.has_values for formula in stale)
        )
        self.outcome = calculated(graph, stale, office, standing, self._before if is_exam_possible else None)
        self._affected |= self.outcome.values.keys() - stale
        self._mistakes = self._misspelled()

    @property
    def _is_trusted(self) -> bool:
        """Whether the program that saved it held its values to be up to date."""
        setting = self.graph.setting
        return setting("calcMode") != "manual" and not is_true(setting("fullCalcOnLoad"))

    @cached_property
    def _before(self) -> Before | None:
        return Before(self._original(), self._workbook) if self._original else None

    def _misspelled(self) -> dict[Formula, str]:
        """A workbook's macros may define any function."""
        package = self._workbook.package
        if package.related(package.main, "vbaProject"):
            return {}
        faulty = {Home(sheet.name, at) for sheet in self._workbook.sheets for at in sheet.faulty}
        earlier = [formula for formula in self.graph.formulas if formula.home in faulty] if faulty else []
        found = {
            formula: cause
            for formula in (*self.typed, *earlier)
            if (cause := reports.misspelled(formula, self.graph.names))
        }
        for formula in found.keys() & self.outcome.lacks.keys():
            # With no other function, nothing can catch the error.
            if sum(token.kind is Kind.FUNCTION for token in tokens(formula.text)) == 1:
                self.outcome.values[formula] = ((Error("#NAME?"),),)
                del self.outcome.lacks[formula]
        return found

    @property
    def faulty(self) -> list[Formula]:
        """Those that findings call errors."""
        circular = (formula for formula, cause in self.outcome.lacks.items() if cause == IS_CIRCULAR)
        return [
            *self._mistakes,
            *circular,
            *(f for f, values in self.outcome.values.items() if error_in(values)),
        ]

    def findings(self) -> list[Finding]:
        iterates = is_true(self.graph.setting("iterate"))
        typed = set(self.typed)

        def is_new(formula: Formula) -> bool:
            if formula in typed or formula not in self._affected:
                return formula in typed
            if self._before and self._before.at_home_of(formula) in self._were_waiting:
                return formula not in self._still_waiting
            if (stored := formula.stored) and self.outcome.lacks.get(formula) != IS_CIRCULAR:
                # An error that is stored may be an earlier operation's.
                old = self._before.at_home_of(formula) if error_in(stored) and self._before else formula
                if old is None or old.stored:
                    return old is None or not error_in(old.stored or stored)
            return not self._before or self._before.at_home_of(formula) not in self._old_errors

        return list(
            reports.findings(self.outcome, self._mistakes, is_new, self._waiting(), iterates=iterates)
        )

    def _waiting(self) -> set[Formula]:
        """Those that fail only because a cell still holds a template's tag, where a number is to be."""
        failed = {f for f, values in self.outcome.values.items() if error_in(values) == Error("#VALUE!")}
        return failed & self._still_waiting if failed else set()

    @cached_property
    def _still_waiting(self) -> set[Formula]:
        return _after_tags(self.graph)

    @cached_property
    def _were_waiting(self) -> set[Formula]:
        """Their errors in a template excuse none that its values cause."""
        return _after_tags(self._before) if self._before else set()

    @cached_property
    def _old_errors(self) -> set[Formula]:
        """Where the source stored no value that would tell."""
        if not (graph := self._before):
            return set()
        stale = set(filter(None, map(graph.at_home_of, (*self.outcome.values, *self.outcome.lacks))))
        old = calculated(graph, stale, self._office)
        circular = {formula for formula, cause in old.lacks.items() if cause == IS_CIRCULAR}
        return circular | {formula for formula, values in old.values.items() if error_in(values)}

    def store(self) -> None:
        sheets = {sheet.name: sheet for sheet in self._workbook.sheets}
        for formula in self.graph.formulas:
            if formula in self.outcome.values or formula in self.outcome.lacks:
                _store(sheets[formula.home.sheet], formula, self.outcome.values.get(formula))
        if self.outcome.lacks:
            root = self._workbook.root
            after = max(i for i, element in enumerate(root) if local(element) in _BEFORE_CALCULATION)
            settings = find(root, "calcPr")
            (child(root, "calcPr", after + 1) if settings is None else settings).set("fullCalcOnLoad", "1")


def _after_tags(graph: FormulaGraph) -> set[Formula]:
    tagged = [
        (sheet.name, cell.at)
        for sheet in graph.workbook.sheets
        for cell in sheet.cells()
        if "{{" in (cell.value or "") and PLACEHOLDER.search(cell.value or "")
    ]
    return set(graph.readers.after(cells=tagged)) if tagged else set()


def _is_blocked(formula: Formula) -> bool:
    return formula.mode is Mode.SPILL and formula.cells.get(formula.home.at) in (
        Error("#VALUE!"),
        Error("#SPILL!"),
    )


def _store(sheet: OpenSheet, formula: Formula, values: Values | None) -> None:
    new: dict[Position, Value | None] = dict.fromkeys(positions(formula.area))
    new.update(formula.placed(values) if values else ())
    for at, value in new.items():
        old = formula.cells.get(at)
        if value is not None and type(old) is type(value) and old == value:
            continue
        cell = sheet.change(at) if at == formula.home.at else sheet.clear(at)
        for stored in cell.iterchildren("{*}v", "{*}is"):
            remove(stored)
        for name in ("t", "vm"):
            cell.attrib.pop(name, "")
        if value is not None:
            kind, text = in_a_file(value)
            cell.attrib.update({} if kind == "n" else {"t": kind})
            child(cell, "v", len(children(cell, "f"))).text = escaped(text)
            sheet.new_numbers.add(at)
    if values and (area := formula.area_of(values)) != formula.area:
        children(sheet.change(formula.home.at), "f")[0].set("ref", area_text(area))
        sheet.arrays = [*(other for other in sheet.arrays if other != formula.area), area]
