"""The `chart` operation."""

from typing import Any

from msgspec.structs import asdict

from artifacts.documents.content.requests import ChartChange
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Address, BaseOperation, Context

Names = str | int | list[str | int] | None


class Chart(BaseOperation, frozen=True):
    """Give a chart new data or a new title, and keep its looks. `series` is like [{"name": "Q3", "values": [1, 2]}].

    In a workbook, `at` a cell or a sheet adds a chart. There `categories` and `series` are headers, row labels or
    ranges, of the table at `source`; a series may be like {"values": "Margin", "type": "line", "axis": "right"}.
    """

    at: Address
    categories: str | list[str | int | float] | None = None
    series: str | list[str | int | dict[str, Any]] | dict[str, Any] | None = None
    title: str | None = None
    type: str | None = None
    source: str | None = None
    stacked: bool | None = None
    format: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    y2_title: str | None = None
    emphasize: Names = None
    # As models also spell it.
    emphasis: Names = None
    emphasise: Names = None
    highlight: Names = None
    focus: Names = None

    def apply(self, context: Context) -> None:
        given = {key: value for key, value in asdict(self).items() if value is not None and key != "at"}
        if context.is_workbook:
            self._in_workbook(context, given)
        elif others := [f"`{key}`" for key in given if key not in ("categories", "series", "title")]:
            raise InputError(
                f"Only a workbook's chart takes {some(others)}. Here give `categories`, `series` or `title`,"
                " or delete the chart and `insert` a new one."
            )
        else:
            context.editor.change_chart(self.at, self._change())

    def _in_workbook(self, context: Context, given: dict[str, Any]) -> None:
        from artifacts.documents.formats.sheets.editing.charts import adding, changing
        from artifacts.documents.formats.sheets.editing.missing_values import ask_for_values
        from artifacts.documents.formats.sheets.editing.occupied import sheet_and_rest

        editor = context.workbook
        editor.bring_up_to_date()
        if given.keys() != {"title"} or "chart" not in self.at.rpartition("!")[2].lower():
            ask_for_values(editor.workbook)
            editor.bring_up_to_date()
        sheet, rest = sheet_and_rest(editor.workbook, self.at)
        if rest.startswith("chart"):
            changing.change(
                editor.sheet_at(sheet) if isinstance(sheet, str) else sheet, rest, given, editor.report
            )
        else:
            adding.add_chart(editor.workbook, sheet, rest, given, editor.report)

    def _change(self) -> ChartChange:
        from artifacts.documents.content.markdown.charts import MAX_POINTS, MAX_SERIES, read_series

        if isinstance(self.categories, str):
            raise InputError('Here `categories` lists the labels themselves, like ["Q1", "Q2"].')
        if self.categories is None and self.series is None and self.title is None:
            raise InputError("Give `categories`, `series` or `title`.")
        categories = None if self.categories is None else tuple(map(str, self.categories))
        series = None if self.series is None else read_series(self.series, "The chart")
        if categories == ():
            raise InputError("`categories` is empty; leave it out to keep those that the chart has.")
        if series and (len(series) > MAX_SERIES or sum(len(one.values) for one in series) > MAX_POINTS):
            raise InputError(
                f"A chart takes at most {MAX_SERIES} series and {MAX_POINTS:,} points.", "too_large"
            )
        return ChartChange(categories, series, self.title)
