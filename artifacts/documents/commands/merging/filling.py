"""Fills the template for one row. A value that it needs and does not get is an error, which names the nearest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from artifacts.documents.commands.merging.rows import MISSING, Row, Rows
from artifacts.documents.commands.merging.template import Template
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.content.templates.needs import Need
from artifacts.documents.content.templates.scope import key
from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.findings import Report
from artifacts.documents.package.opening import damage_reported
from artifacts.system.file_types import Family


@contextmanager
def about(row: Row) -> Iterator[None]:
    """Says of which row an error is."""
    try:
        with damage_reported():
            yield
    except (InputError, DocumentError) as error:
        code = error.code if isinstance(error, InputError) else error.problem
        raise InputError(f"{row}: {error} Nothing was written.", code) from error


def fill_row(template: Template, row: Row, rows: Rows, target: Path) -> Report:
    """What stays unfilled decides, since an operation or a condition may take out what the template asks for."""
    if template.format.family is Family.PDF:
        return _fill_form(template, row, rows, target)
    if template.needs and not any(map(template.names, row.values)):
        raise _lacking(template, [need.name for need in template.needs], rows)
    try:
        with about(row):
            report = template.fill(row.values, target)
    except InputError as error:
        # None of the values had a place.
        if "There is no placeholder" in error.message and (
            missing := list(_missing(template.needs, row.values))
        ):
            raise _lacking(template, missing, rows) from error
        raise
    if left := " ".join(each.message for each in report.findings if each.code == "leftover_placeholder"):
        missing = list(_missing(template.needs, row.values))
        # The message names only the first twenty.
        if missing := [
            path for path in missing if key(path.rpartition(".")[2]) in key(left) or " more." in left
        ]:
            raise _lacking(template, missing, rows)
        raise InputError(f"{row}: {left} Nothing was written.", MISSING)
    return report


def _missing(needs: list[Need], values: Mapping[str, object], above: str = "") -> Iterator[str]:
    given = {key(name): value for name, value in values.items()}
    for need in needs:
        value, fields = given.get(key(need.name)), list(need.fields.values())
        if key(need.name) not in given and not fields:
            yield above + need.name
        elif key(need.name) not in given or (value and isinstance(value, list | dict)):
            items = value if isinstance(value, list) else [value]
            inner = {name: each for item in items if isinstance(item, dict) for name, each in item.items()}
            paths = _missing(fields, inner, f"{above}{need.name}.")
            yield from (path for path in paths if key(path) not in given)


def _lacking(template: Template, names: list[str], rows: Rows) -> InputError:
    has_lists = any(
        need.kind.startswith("list") and need.name in {name.partition(".")[0] for name in names}
        for need in template.needs
    )
    advice = " For a list, `group` the rows by a column." * (has_lists and not rows.is_grouped)
    return rows.lacking(names, template.path.name, advice)


def _fill_form(template: Template, row: Row, rows: Rows, target: Path) -> Report:
    """A form has many fields that are meant to stay empty, so only having none of them is an error."""
    if not template.form_fields:
        raise InputError(
            f"{template.path.name}: it has no form fields; merge into the document it was made from."
        )
    if not any(map(template.names, rows.columns)):
        raise rows.lacking(template.form_fields, template.path.name)
    by_key = {key(name): value for name, value in row.values.items()}
    fields = {
        name: row.values.get(name, by_key[key(name)]) for name in template.form_fields if key(name) in by_key
    }
    with about(row):
        report = template.fill(fields, target, row.values)
    if blank := [name for name, value in fields.items() if value is None]:
        report.warn("empty_value", f"Left empty for want of a value: {some(blank, 20)}.")
    if unused := [name for name in rows.columns if not template.names(name)]:
        report.warn("unused_column", f"There is no form field for {quoted(unused)}.")
    report.warn("unused_value", quoted([name for name in row.values if not template.names(name)]))
    return report
