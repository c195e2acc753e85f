"""The rows to merge, each with all its values: its own, those of its group, and those common to all."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from artifacts.documents.commands.arguments import INVALID, Json
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.merging.patterns import TAG
from artifacts.documents.commands.merging.request import Request
from artifacts.documents.commands.merging.template import Template
from artifacts.documents.commands.naming_errors import named
from artifacts.documents.content.selection import some
from artifacts.documents.content.templates.scope import key
from artifacts.documents.content.templates.values import Unclear, as_number, is_blank
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.text.decoding import decode
from artifacts.system.file_types import format_of
from artifacts.system.names import showable

MAX_DOCUMENTS = 1000
ROW_NUMBER, MISSING = "row_number", "missing_value"
_MAX_LABEL = 80

Records = dict[int, dict[str, object]]


@dataclass
class Row:
    """`line` is its row in the sheet, or its place in a JSON list. `label` is what a person knows it by."""

    line: int
    values: dict[str, object]
    label: str

    def __str__(self) -> str:
        return f'Row {self.line} ("{self.label}")'


@dataclass
class Rows:
    origin: str
    is_grouped: bool
    columns: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def lacking(self, names: list[str], asker: str, advice: str = "") -> InputError:
        """For values that no row has."""
        by_key = {key(column): column for column in self.columns}
        nearest = (
            get_close_matches(key(name.rstrip(".").rpartition(".")[2]), by_key, 1, 0.5) for name in names
        )
        listed = [
            f'"{name}"' + "".join(f' (nearest: "{by_key[each]}")' for each in near)
            for name, near in zip(names, nearest, strict=True)
        ]
        columns = some([f'"{showable(column)[:60]}"' for column in self.columns], 40)
        remedy = "Mend" if asker == "`group`" else "Give a value for all rows with `fill`, or mend"
        return InputError(
            f"{asker} needs {some(listed, 20)}, which {self.origin} lacks; its columns are {columns}. {remedy}"
            f" the name.{advice} Nothing was written.",
            MISSING,
        )


def read_rows(request: Request, template: Template, call: Call) -> Rows:
    rows = Rows(
        "the list" if isinstance(request.each, list) else request.each.rpartition("/")[2], bool(request.group)
    )
    records = _records(request, template, call, rows)
    if not records:
        raise InputError(f"There are no rows in {rows.origin}.")
    rows.columns = list(dict.fromkeys(name for record in records.values() for name in record))
    if request.group:
        records = _grouped(records, request.group, template, rows)
    if len(records) > MAX_DOCUMENTS:
        raise InputError(
            f"There are {len(records):,} rows in {rows.origin}, and one merge makes {MAX_DOCUMENTS:,} documents:"
            " split them with `query --out`.",
            "too_large",
        )
    naming = _naming_column(records, [name for name in rows.columns if template.names(name)] or rows.columns)
    blanks = dict.fromkeys(name for record in records.values() for name in record)
    for number, (line, record) in enumerate(records.items(), 1):
        own = blanks | {name: None if is_blank(value) else value for name, value in record.items()}
        label = " ".join(str(own.get(naming) or number).split())
        values = _over(own, {ROW_NUMBER: number, **request.common})
        rows.rows.append(Row(line, values, showable(label).replace("📎", "")[:_MAX_LABEL]))
    return rows


def _records(request: Request, template: Template, call: Call, rows: Rows) -> Records:
    if isinstance(items := request.each, str):
        path = call.take(items)
        if format_of(path).extension != "json":
            from artifacts.documents.commands.merging.tables import read_lines

            in_name = key(" ".join([*TAG.findall(request.out or ""), request.group or ""]))
            lines = read_lines(
                path,
                call.office,
                lambda name: (
                    template.names(name) or key(name) in in_name.replace("{", " ").replace("}", " ").split()
                ),
                sheet=request.sheet,
                encoding=request.encoding,
                decimal=request.decimal,
            )
            rows.origin += f' (sheet "{lines.sheet}")' * bool(lines.sheet)
            rows.findings += lines.findings
            return lines.records
        with named(path):
            decoded = decode(path.read_bytes(), request.encoding)
        rows.findings += (Finding("guessed_encoding", doubt, path.name) for doubt in decoded.doubts)
        try:
            content = Json("").checked(decoded.text)
        except ValueError as error:
            raise InputError(f"{path.name}: {error}.", INVALID) from error
        # Such as {"customers": […]}.
        is_wrapped = isinstance(content, dict) and len(content) == 1
        items = next(iter(content.values())) if isinstance(content, dict) and is_wrapped else content  # type: ignore[assignment]
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError('each: JSON must be a list of objects, such as [{"name": "Ann"}].', INVALID)
    return dict(enumerate(items, 1))  # type: ignore[arg-type]


def _over(own: Mapping[str, object], common: Mapping[str, object]) -> dict[str, object]:
    """A row's own value comes first, and a common one stands in for a blank."""
    shared = {key(name): value for name, value in common.items()}
    values = {name: shared.get(key(name)) if value is None else value for name, value in own.items()}
    taken = set(map(key, own))
    return values | {name: value for name, value in common.items() if key(name) not in taken}


def _naming_column(records: Records, columns: list[str]) -> str:
    """The first of those that tell the most rows apart, and words before figures."""

    def merit(column: str) -> tuple[bool, bool]:
        texts = {value for record in records.values() if isinstance(value := record.get(column), str)}
        return len(texts) * 5 >= len(records) * 4, any(
            type(text) is str and not text.isdecimal() for text in texts
        )

    return max(columns, key=merit, default="")


def _grouped(records: Records, by: str, template: Template, rows: Rows) -> Records:
    """Each list that the template has gets the rows of the group."""
    if (column := next((name for name in rows.columns if key(name) == key(by)), None)) is None:
        raise rows.lacking([by], "`group`")
    lists = [need for need in template.needs if need.kind.startswith("list")]
    given = {key(name) for name in rows.columns}
    fields = {
        need.name: {
            name: name.partition(".")[2] if key(name).startswith(f"{key(need.name)}.") else name
            for name in rows.columns
        }
        for need in lists
        if key(need.name) not in given
    }
    fields = {
        need.name: own
        for need in lists
        if (own := fields.get(need.name))
        and (not need.fields or need.fields.keys() & set(map(key, own.values())))
    }
    if not fields:
        raise InputError(
            "group: the template has no list for a group's rows, such as a table row with {{items."
            + rows.columns[-1]
            + "}}."
        )
    groups: dict[str, list[int]] = {}
    name, unnamed = "", []
    for line, record in records.items():
        if not is_blank(record.get(column)):
            name = str(record[column]).strip()
        elif name:
            unnamed.append(line)
        else:
            raise InputError(f'Row {line} has no "{column}" to be grouped by.')
        groups.setdefault(name, []).append(line)
    if unnamed:
        message = f'Taken into the group above, since "{column}" is blank: row {some(unnamed)}.'
        rows.findings.append(Finding("empty_value", message, rows.origin))
    single = {key(need.name) for need in template.needs if not need.fields}
    return {
        lines[0]: {
            name: _shared(records, lines, name, key(name) in single)
            for name in rows.columns
            if name.partition(".")[0] not in fields
        }
        | {
            listed: [{short: records[line].get(name) for name, short in own.items()} for line in lines]
            for listed, own in fields.items()
        }
        for lines in groups.values()
    }


def _shared(records: Records, lines: list[int], column: str, is_shown_once: bool) -> object:
    given = [line for line in lines if not is_blank(records[line].get(column))]
    for line in given if is_shown_once else ():
        if records[line][column] != records[given[0]][column]:
            is_figure = (
                isinstance(records[line][column], Unclear) or as_number(records[line][column]) is not None
            )
            remedy = "add it up there with {{items.%s | sum}}" if is_figure else "list it with {{items.%s}}"
            raise InputError(
                f'Rows {given[0]} and {line} are of one group but differ in "{column}", which the template shows'
                f" once: mend the data, or {remedy % column}."
            )
    return records[given[0]][column] if given else None
