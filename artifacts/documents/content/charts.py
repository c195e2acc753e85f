"""The kinds of chart, and the rules by which one looks the same in a report, a deck and a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.content.numbers.format_codes import format_for
from artifacts.documents.content.text_width import text_width

# Up to this many bars carry their value; more would run into each other.
MAX_LABELLED = 12
# Between groups of bars, in percent of one bar.
BAR_GAP = 55


class ChartKind(StrEnum):
    COLUMN = "column"
    BAR = "bar"
    LINE = "line"
    AREA = "area"
    PIE = "pie"
    DOUGHNUT = "doughnut"
    SCATTER = "scatter"

    @property
    def is_round(self) -> bool:
        return self in (ChartKind.PIE, ChartKind.DOUGHNUT)


@dataclass(frozen=True)
class ChartStyle:
    kind: ChartKind
    title: str = ""
    stacked: bool = False
    number_format: str = ""
    x_title: str = ""
    y_title: str = ""

    def format_of(self, values: list[float]) -> str:
        return self.number_format or format_for(values)

    def labels(self, series: Sequence[Sequence[object]], shown: str, width_ems: float) -> bool:
        """Whether each bar has room for its value, and so needs no scale and no lines to be read off."""
        values = [value for one in series for value in one]
        if self.kind not in (ChartKind.COLUMN, ChartKind.BAR) or self.stacked or len(values) > MAX_LABELLED:
            return False
        # A label may reach into the gap beside its column, but not over another column.
        widths_in_group = 1 if len(series) == 1 else len(series) + BAR_GAP / 100
        room = width_ems / len(series[0]) / widths_in_group
        texts = (formatter(shown)(str(value)) for value in values if isinstance(value, int | float))
        return self.kind is ChartKind.BAR or all(text_width(text, 1) + 0.5 <= room for text in texts)


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
