"""`query`: SQL over the tables of workbooks and CSV files, or with no SQL what those tables hold."""

from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

from artifacts.documents.commands.arguments import Choice, Count, FileList, Flag, Output, Script
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.commands.output import Written
from artifacts.documents.commands.text_options import DecimalMark, Encoding
from artifacts.documents.content.cell_references import MAX_ROW
from artifacts.documents.content.selection import quoted
from artifacts.documents.errors import InputError, Problem
from artifacts.documents.findings import Finding
from artifacts.documents.querying import results
from artifacts.documents.querying.asking import Asked, ask
from artifacts.documents.querying.catalog import Catalog
from artifacts.documents.querying.cells import counted
from artifacts.documents.querying.database import Database
from artifacts.documents.querying.description import TableFacts, described, facts_of, worded
from artifacts.documents.querying.reading.files import DataFile
from artifacts.documents.querying.table import Reading
from artifacts.system.file_types import format_of

MAX_FILES = 100
# Beside a file that has them all.
_ROWS_WITH_A_FILE = 10


class _Files(FileList):
    def checked(self, value: object) -> list[str]:
        is_one = isinstance(value, str) and not value.startswith('["')
        names = super().checked([value] if is_one else value)
        if not 0 < len(names) <= MAX_FILES or not all(name and "\0" not in name for name in names):
            raise ValueError(f"it must name from 1 to {MAX_FILES} files")
        return list(dict.fromkeys(names))


class _RowCount(Count):
    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": 0}

    def checked(self, value: object) -> int:
        return 0 if str(value) == "0" else super().checked(value)


@dataclass(kw_only=True)
class Arguments:
    files: Annotated[
        list[str],
        _Files("Workbooks (xlsx, xlsm, xls, ods), CSV or TSV files, and PDFs or pictures with tables"),
    ]
    sql: Annotated[
        str | None,
        Script(
            "One SELECT in DuckDB's SQL. A sheet is a table under its name, a CSV under its file's stem, and"
            ' "Sheet!A3:F90" is a range. The column _row is the row\'s number in the sheet',
            metavar="SQL",
        ),
    ] = None
    out: Annotated[str | None, Output("An xlsx, csv or tsv to write, with all the rows of the result")] = None
    max_rows: Annotated[int, Count("Show at most so many rows")] = 200
    max_chars: Annotated[int, Count("Show rows or tables until their text is this long")] = 100_000
    header_rows: Annotated[
        int | None, _RowCount("How many rows each table's header has, 0 for none; default: guessed")
    ] = None
    all_rows: Annotated[bool, Flag("Keep totals, headings and notes as rows, and fill in no blank label")] = (
        False
    )
    encoding: Encoding = None
    decimal: DecimalMark = None
    format: Annotated[
        str, Choice("How the answer is shown; REST always answers with JSON", "md", "csv", "json")
    ] = "md"


@dataclass(frozen=True)
class Queried(Written):
    """`tables` are those that the SQL used, or with no SQL all of them, described. `path` is that of `out`.

    `total` counts the result's rows, of which a `truncated` answer has the first.
    """

    tables: list[TableFacts]
    columns: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    rows: list[list[str | int | float | bool | None]] = field(default_factory=list)
    total: int = 0
    truncated: bool = False

    @property
    def is_faulty(self) -> bool:
        return bool(self.path) and not self.marker

    def shown_as(self, format: object) -> str:
        if str(format).lower() != "csv" or not self.columns:
            return super().shown_as(format)
        return "\n\n".join(filter(None, (results.as_csv(self.columns, self.rows), self._remarks())))

    def __str__(self) -> str:
        if not self.columns:
            return self._description()
        sources = "; ".join(table.heading for table in self.tables)
        count = f"{counted(self.total, 'row')}." + f" Read {sources}." * bool(sources)
        return "\n".join(
            filter(None, (results.as_markdown(self.columns, self.rows) + "\n", count, self._remarks()))
        )

    def _remarks(self) -> str:
        more = (
            "the file has them all"
            if self.path
            else "narrow the SQL, raise --max-rows or --max-chars, or give --out"
        )
        cut = [
            f"Cut: only the first {len(self.rows):,} of {self.total:,} rows are shown; {more}."
        ] * self.truncated
        return "\n".join([*cut, *([super().__str__()] if self.path else map(str, self.findings))])

    def _description(self) -> str:
        parts, rest = [], self.findings
        for table in self.tables:
            places = {table.name, *(f"{table.name}.{column.name}" for column in table.columns)}
            parts.append(worded(table, [finding for finding in rest if finding.where in places]))
            rest = [finding for finding in rest if finding.where not in places]
        return "\n\n".join(filter(None, (*parts, "\n".join(map(str, rest)))))


def run(arguments: Arguments, call: Call) -> Queried:
    """Answer a question about workbooks and CSV files with SQL, however long they are. Leave out `sql` first, to see
    their tables and columns. Totals are left out of a table. `out` saves the result as a workbook or CSV."""
    paths = list(map(call.take, arguments.files))
    sql = (arguments.sql or "").strip()
    target = call.draft(arguments.out) if arguments.out else None
    if target and not sql:
        raise InputError('`out` saves the result of `sql`: give one, such as SELECT * FROM "Sheet1".')
    if target and format_of(target).extension not in ("xlsx", "csv", "tsv"):
        raise InputError(
            f"{target.name}: the name must end in .xlsx, .csv or .tsv.", Problem.UNSUPPORTED_TYPE
        )
    database = call.enter_context(Database()) if sql else None
    files = [
        DataFile(path, call.office, arguments.encoding, named, arguments.decimal, reads_pages=True)
        for path in paths
    ]
    catalog = Catalog(files, Reading(arguments.header_rows, arguments.all_rows, arguments.decimal))
    if database is None:
        return _description(catalog, files, arguments.max_chars)
    asked = ask(
        sql, catalog, database, MAX_ROW - 1 if target else min(arguments.max_rows, arguments.max_chars)
    )
    used = [file for file in files if any(one.sheet.file is file for one in asked.tables)]
    findings = [*(finding for file in used for finding in file.findings), *asked.findings]
    fields = _shown(
        asked, min(arguments.max_rows, _ROWS_WITH_A_FILE) if target else arguments.max_rows, arguments
    )
    if target is None:
        return Queried("", "", findings, **fields)
    return Queried.kept(call, target, findings + _write(asked, target), False, **fields)


def _shown(asked: Asked, most_rows: int, arguments: Arguments) -> dict[str, Any]:
    columns, types, rows, total = asked.answer
    sizes = accumulate(sum(len(text or "") + 3 for text in row) for row in rows[:most_rows])
    shown = sum(size <= arguments.max_chars for size in sizes)
    return {
        "tables": list(map(facts_of, asked.tables)),
        "columns": columns,
        "types": list(map(results.shown_type, types)),
        "rows": list(results.plain_rows(types, rows[:shown])),
        "total": total,
        "truncated": shown < total,
    }


def _write(asked: Asked, target: Path) -> list[Finding]:
    columns, types, rows, total = asked.answer
    if total > len(rows):
        raise InputError(
            f"The result has {total:,} rows, more than a sheet holds: narrow the SQL.", "too_large"
        )
    if format_of(target).extension == "xlsx":
        from artifacts.documents.querying.result_workbook import write_answer

        write_answer(asked, target)
        return []
    from artifacts.documents.commands.csv_export import write_rows

    texts = (list(map(results.text_of, row)) for row in results.plain_rows(types, rows))
    return write_rows([columns, *texts], target)


def _description(catalog: Catalog, files: list[DataFile], room: int) -> Queried:
    tables: list[TableFacts] = []
    findings: list[Finding] = []
    left_out: dict[str, list[str]] = {"hidden": [], "no_table": [], "cut": []}
    for sheet in catalog.sheets:
        if sheet.tab.is_hidden or room <= 0 or not sheet.tables:
            left_out["hidden" if sheet.tab.is_hidden else "cut" if room <= 0 else "no_table"].append(
                sheet.name
            )
            continue
        for one in sheet.tables:
            if room <= 0:
                left_out["cut"].append(one.name)
                continue
            facts, own = described(one)
            tables.append(facts)
            findings += own
            room -= len(worded(facts, own))
    words = {
        "hidden": "Hidden sheets are read only when the SQL names them",
        "no_table": "These sheets have no table; `extract` reads whatever else they hold",
        "cut": "Not described, for want of room; raise --max-chars, or give DESCRIBE and a name as the SQL",
    }
    findings += (finding for file in files for finding in file.findings)
    findings += (
        Finding(code, f"{words[code]}: {quoted(names[:100])}.") for code, names in left_out.items() if names
    )
    return Queried("", "", findings, tables, truncated=bool(left_out["cut"]))
