"""The one place that has formulas calculated, and that decides which of the results may be believed.

LibreOffice calculates a copy, and only values are taken from it: it never writes anyone's file.
"""

import io
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from typing import NamedTuple

from artifacts.documents.content.cell_references import Position, cell_name
from artifacts.documents.content.selection import some
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.sheets.cells import Workbook
from artifacts.documents.formats.sheets.tokens import tokens
from artifacts.documents.office import Office
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import FORMATS, Format

MAX_ERRORS = 20
UNKNOWN_NAME = "#NAME?"


class Result(NamedTuple):
    """`kind` is n, str, b or e, as in a file. `number_format` is the one that the result calls for."""

    kind: str
    value: str
    number_format: str


class Calculator:
    """Calculates the workbook that `draft` gives, when the first result is asked for.

    A failure that is one of `borne` leaves the formulas without values. Any other is raised.
    """

    def __init__(
        self,
        office: Office,
        draft: Callable[[], bytes],
        format: Format = FORMATS["xlsx"],
        borne: Container[Problem] = (Problem.LIBREOFFICE_MISSING,),
    ) -> None:
        self._office, self._draft, self._format = office, draft, format
        self._borne = borne
        self._cause = "LibreOffice cannot calculate them"
        self._advice = ""
        self._errors: list[tuple[str, str, str]] = []
        self.unknown: list[str] = []

    def result(self, sheet: str, at: Position, formula: str, *, is_proven: bool) -> Result | None:
        """None unless it may be believed. A formula `is_proven` if some other program may well calculate it."""
        result = self._results.get((sheet, at))
        where = f"{sheet}!{cell_name(*at)}"
        # It may be only LibreOffice that does not know the name.
        if result is None or (result[:2] == ("e", UNKNOWN_NAME) and (is_proven or "_xlfn." in formula)):
            self.unknown.append(where)
            return None
        if result.kind == "e":
            self._errors.append((where, formula, result.value))
        return result

    def findings(self) -> Iterator[Finding]:
        """What is wrong with the results that were asked for."""
        from artifacts.documents.content.faults import formula_error

        yield from (formula_error(*error) for error in self._errors[:MAX_ERRORS])
        if more := len(self._errors[MAX_ERRORS:]):
            yield Finding("formula_error", f"{more:,} more formulas give errors.", severity=Severity.ERROR)
        if self.unknown:
            lack = f"these formulas have no value until Excel opens the file: {some(self.unknown)}"
            yield Finding("formula_no_value", f"{self._cause}, so {lack}.{self._advice}")

    @cached_property
    def _results(self) -> dict[tuple[str, Position], Result]:
        from artifacts.documents.formats.sheets.dependents import dependents, formulas_of

        try:
            calculated = self._office.converted(self._draft(), self._format, "xlsx")
            workbook = Workbook(Package(io.BytesIO(calculated)))
        except DocumentError as error:
            if error.problem not in self._borne:
                raise
            self._cause = "LibreOffice is missing"
            return {}
        formulas = formulas_of(workbook)
        lacking = {key: names for key, cell in formulas.items() if (names := _lacking(cell.formula))}
        if lacking:
            self._cause = f"This LibreOffice cannot calculate {some(sorted(set().union(*lacking.values())))}"
            self._advice = " It does calculate older functions, such as INDEX, MATCH and SUMIFS."
        # IFERROR or COUNTA would turn such a function's failure into a value that looks right.
        doubted = dependents(workbook, formulas, set(lacking))
        return {
            (sheet.name, at): Result(
                cell.kind if cell.kind in ("n", "b", "e") else "str",
                cell.value,
                workbook.number_format(cell.style),
            )
            for (sheet, at), cell in formulas.items()
            if cell.value is not None and (sheet, at) not in doubted
        }


def _lacking(formula: str) -> set[str]:
    """LibreOffice writes the name of a newer function that it does not know in lower case."""
    found = tokens(formula) if "_xlfn." in formula else ()
    return {t.function for t in found if t.function and t.text.startswith("_xlfn.") and t.text.islower()}
