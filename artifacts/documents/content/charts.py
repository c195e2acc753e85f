"""The kinds of chart, and the rules by which one looks the same in a report, a deck and a workbook."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from artifacts.documents.content.numbers.format_codes import format_for
from artifacts.documents.content.selection import folded, some
from artifacts.documents.errors import InputError

# Up to this many bars carry their value; more would run into each other.
MAX_LABELLED = 24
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
    emphasize: tuple[str, ...] = ()
    # The place among the theme's colours of each series or slice, where the document has settled that.
    colours: tuple[int, ...] = ()

    def format_of(self, values: list[float]) -> str:
        return self.number_format or format_for(values)

    def emphasized(
        self, names: Sequence[str], categories: Sequence[str], what: str = "The chart"
    ) -> tuple[set[int], set[int]]:
        """The series that stand out, and the bars or slices. Raises an InputError for a name that is neither."""
        has_parts = self.kind.is_round or self.kind in (ChartKind.COLUMN, ChartKind.BAR)
        categories = categories if has_parts else ()
        series, points = set[int](), set[int]()
        for wanted in self.emphasize:
            own, parts = (
                {index for index, name in enumerate(each) if folded(name) == folded(wanted)}
                for each in (names, categories)
            )
            if not own and not parts:
                known = some([f'"{name}"' for name in (*names, *categories) if name], 30)
                raise InputError(f'{what} cannot emphasize "{wanted[:60]}"; it has {known}.')
            series |= own
            points |= set() if own else parts
        return series if names[1:] else set(), points


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
