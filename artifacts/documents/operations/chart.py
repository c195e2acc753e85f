"""The `chart` operation."""

from typing import Any

from artifacts.documents.content.requests import ChartChange
from artifacts.documents.errors import InputError
from artifacts.documents.operations.operation import Address, BaseOperation, Context


class Chart(BaseOperation, frozen=True):
    """Give a chart new data or a new title, and keep its looks. `series` is like [{"name": "Q3", "values": [1, 2]}]."""

    at: Address
    categories: list[str | int | float] | None = None
    series: list[dict[str, Any]] | dict[str, Any] | None = None
    title: str | None = None

    def apply(self, context: Context) -> None:
        from artifacts.documents.content.markdown.charts import MAX_POINTS, MAX_SERIES, read_series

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
        context.editor.change_chart(self.at, ChartChange(categories, series, self.title))
