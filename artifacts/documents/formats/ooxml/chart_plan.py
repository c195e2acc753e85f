"""What a new chart shows, in any of the three formats, and the choices that make it easy to read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from artifacts.documents.content.charts import BAR_GAP, MAX_LABELLED, ChartKind, ChartStyle
from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.content.text_width import line_count, text_width
from artifacts.documents.formats.ooxml.chart_ends import LINE, end_labels_fit, last_point, reach_of
from artifacts.documents.formats.ooxml.chart_sources import Stored

TITLE = 1.2
# With more, or with two thin ones side by side, the names around a pie run into each other.
_MAX_NAMED_SLICES, _THIN = 9, 0.09
# LibreOffice wraps the level title of an upright scale at this share of the chart's width.
_UNIT_WIDTH = 0.19


class Cells(NamedTuple):
    reference: str
    stored: Stored


class Plotted(NamedTuple):
    """`heading` is the cell of its name, if there is one, and `shown` the format of its numbers."""

    name: str
    heading: str
    values: Cells
    kind: ChartKind
    shown: str
    is_right: bool = False
    colour: str = ""

    def text(self, value: float | None) -> str:
        return "" if value is None else formatter(self.shown)(repr(value))


class Area(NamedTuple):
    """In ems of the chart's type."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class ChartPlan:
    """`labels` are the categories as they are shown. `width` and `height` are in ems of the chart's type."""

    style: ChartStyle
    categories: Cells | None
    labels: Sequence[str]
    series: Sequence[Plotted]
    width: float
    height: float
    y2_title: str = ""
    shows_hidden: bool = False
    is_captioned: bool = False
    totals: Plotted | None = None

    @cached_property
    def numbers(self) -> list[list[float | None]]:
        return [one.values.stored.numbers for one in self.series]

    @property
    def count(self) -> int:
        return len(self.numbers[0])

    @property
    def title(self) -> str:
        name = self.series[0].name
        is_said = self.is_captioned or self.hole_title or name.casefold() in self.style.y_title.casefold()
        return self.style.title or name * (len(self.series) == 1 and not is_said)

    @property
    def hole_title(self) -> str:
        """What a ring shows, unless its caption says that."""
        name = self.series[0].name
        fits = text_width(name, 1) < min(self.height - 1.5, self.width - self._longest_label - 6) * 0.42
        is_ring = self.style.kind is ChartKind.DOUGHNUT
        return name * (
            is_ring and fits and not self.style.title and (self.has_amounts or not self.is_captioned)
        )

    @cached_property
    def has_amounts(self) -> bool:
        """Whether its slices are more than shares, and have values short enough to stand beside those."""
        code, values = self.series[0].values.stored.code, [each or 0 for each in self.numbers[0]]
        widest = max((text_width(formatter(code or "General")(repr(each)), 1) for each in values), default=0)
        room = self.height / 5 if self.style.kind is ChartKind.DOUGHNUT else self.width / 6
        are_shares = round(sum(values), 3) in (1, 100) or "%" in self.series[0].shown + code
        return not are_shares and widest < room and not self._is_crowded

    def signed(self, code: str) -> str:
        """With a true minus sign, where a number format would have a hyphen."""
        is_simple = "0" in code and not re.search(r";|\[[<>=]", code)
        return f"{code};\\−{code}" if is_simple and self._has_negatives else code

    @cached_property
    def _has_negatives(self) -> bool:
        return any(each and each < 0 for own in self.numbers for each in own)

    @property
    def label_room(self) -> int:
        """How many of its categories can be named side by side."""
        return max(int((self._field.width - 3 - self.end_room) / (self._longest_label + 1)), 1)

    @cached_property
    def emphasized(self) -> tuple[set[int], set[int]]:
        return self.style.emphasized([one.name for one in self.series], self.labels)

    @cached_property
    def is_plain(self) -> bool:
        """Whether all its series are drawn in one way, on one scale."""
        return len({(one.kind, one.is_right) for one in self.series}) == 1

    @property
    def units(self) -> tuple[str, str]:
        """The titles of upright scales. They stand level above them, where nobody has to turn their head."""
        if self.style.kind.is_round or self._is_sideways:
            return "", ""
        left, right = (
            text * (text_width(text, 1) < self.width * _UNIT_WIDTH or not (self.title or is_right))
            for is_right, text in enumerate((self.style.y_title, self.y2_title))
        )
        return left, right

    @property
    def long_unit(self) -> str:
        """One that stays on its line only as the chart's own title."""
        return self.units[0] * (text_width(self.units[0], 1) >= self.width * _UNIT_WIDTH)

    @property
    def _is_sideways(self) -> bool:
        return self.style.kind is ChartKind.BAR

    @property
    def under_title(self) -> float:
        return (
            line_count(self.title, TITLE * 1.05, self.width * 0.8) * TITLE * LINE + 1.1 if self.title else 0.3
        )

    @cached_property
    def _field(self) -> Area:
        """For the plot with the labels of its axes, before a legend or labels beside it have had their room."""
        top = self.under_title + 2 * any(self.units)
        beside, below = self.style.x_title, self.style.y_title
        left, bottom = (2.4 * bool(beside), below) if self._is_sideways else (0, beside)
        # The title of a scale that could not stand above it stands upright beside it.
        left += 2.4 * (not self._is_sideways and below != self.units[0])
        right = 2.4 * (self.y2_title != self.units[1])
        return Area(
            left + 0.3, top, self.width - left - right - 1, self.height - top - 0.4 - 2.2 * bool(bottom)
        )

    @cached_property
    def has_values(self) -> bool:
        """Whether each bar has room for its value, and so needs no scale and no lines to be read off."""
        bars = self.count * (1 if self.style.stacked else len(self.series))
        if (
            self.style.kind not in (ChartKind.COLUMN, ChartKind.BAR)
            or not self.is_plain
            or bars > MAX_LABELLED
        ):
            return False
        pairs = zip(self.series, self.numbers, strict=True)
        labels = [(abs(each or 0), text_width(one.text(each), 1) + 0.4) for one, own in pairs for each in own]
        across, up = self._field.width - 1, self._field.height - 2.2 - 2 * (len(self.series) > 1)
        # A label may reach into the gap beside its bar, but not over another bar.
        group = (
            1 if len(self.series) == 1 else (1 if self.style.stacked else len(self.series)) + self.gap / 100
        )
        room = (up + 2 if self._is_sideways else across) / self.count / group
        if any(room < (1.05 if self._is_sideways else width) for _, width in labels):
            return False
        if not self.style.stacked or len(self.series) == 1:
            return True
        tallest = max(sum(abs(each or 0) for each in pile) for pile in zip(*self.numbers, strict=True)) * 1.2
        length = across * 0.75 if self._is_sideways else up
        return all(
            value * length >= tallest * (width if self._is_sideways else 1.1)
            for value, width in labels
            if value
        )

    @property
    def gap(self) -> int:
        """A few columns are not let grow into slabs."""
        bars = 1 if self.style.stacked or not self.is_plain else len(self.series)
        room, widest = (self._field.height, 2.6) if self._is_sideways else (self.width, 6.5)
        return round(min(max((room / self.count / widest - bars) * 100, BAR_GAP), 250))

    @cached_property
    def end_room(self) -> float:
        """What the labels at the ends of its lines need, or 0 if it has none."""
        if self.style.kind is not ChartKind.LINE or not self.is_plain or self.style.stacked:
            return 0
        widths = [
            text_width(f"{one.name if self.series[1:] else ''} {one.text(own[last_point(own) or 0])}", 1.08)
            + 1
            for one, own in zip(self.series, self.numbers, strict=True)
        ]
        width = self._field.width - max(widths) - 3
        fits = end_labels_fit(self.numbers, widths, reach_of(self.numbers), width, self._field.height - 2.5)
        is_named = len(self.series) == 1 or all(one.name for one in self.series)
        return max(widths) if fits and is_named else 0

    @cached_property
    def shares(self) -> list[float]:
        total = sum(abs(each or 0) for each in self.numbers[0]) or 1
        return [abs(each or 0) / total for each in self.numbers[0]]

    @cached_property
    def names_slices(self) -> bool:
        if self.style.kind is not ChartKind.PIE or not 0 < len(self.labels) <= _MAX_NAMED_SLICES:
            return False
        return not self._is_crowded and self._longest_label < min(self.width * 0.2, (self.width - 10) / 2)

    @property
    def _is_crowded(self) -> bool:
        return any(one + other < _THIN for one, other in pairwise([*self.shares, *self.shares[:1]]))

    @property
    def _longest_label(self) -> float:
        return max((text_width(label, 1) for label in self.labels), default=2)

    @cached_property
    def name_room(self) -> float:
        """For the names on the first group of level bars, or 0. LibreOffice's legend would list them backwards."""
        if not (self._is_sideways and not self.style.stacked and self.series[1:] and self.has_values):
            return 0
        is_named = all(
            one.name and own[0] is not None and own[0] >= 0
            for one, own in zip(self.series, self.numbers, strict=True)
        )
        widest = max(text_width(one.name, 1.08) + 1 for one in self.series)
        return widest if is_named and widest < self.width / 4 else 0

    @property
    def has_legend(self) -> bool:
        return (
            not self.names_slices
            if self.style.kind.is_round
            else len(self.series) > 1 and not (self.end_room or self.name_room)
        )

    @cached_property
    def areas(self) -> tuple[Area | None, Area | None]:
        """Of the plot and the legend, where Office's own choice will not do."""
        if self.style.kind.is_round:
            return self._round_areas()
        if not (room := self.end_room or self.name_room) and not any(self.units):
            return None, None
        left, top, width, height = self._field
        keys = sum(text_width(one.name, 1) + 4 for one in self.series)
        legend = (keys // (self.width * 0.85) + 1) * 1.5 + 0.8 if self.has_legend else 0
        return (Area(left, top, width - room, height - legend), None) if legend < height / 2 else (None, None)

    def _round_areas(self) -> tuple[Area | None, Area | None]:
        top, margin = (
            self.under_title + 0.7 * bool(self.title),
            0.4 if self.style.kind is ChartKind.DOUGHNUT else 1.6 + self.names_slices + self.has_amounts,
        )
        height = self.height - top - 0.3
        keys, tall = self._longest_label + 3.5, self.count * 1.75
        beside = keys + 1 + 2 * margin if self.has_legend else 2 * self._longest_label + 3
        diameter = min(height - 2 * margin, self.width - beside)
        if diameter < height * 0.45 or (self.has_legend and tall > height):
            return None, None
        left = min((self.width - diameter) / 2, self.width - diameter - (keys + 1 + margin) * self.has_legend)
        # Given a size, it would drop the names that do not fit once the chart is made smaller.
        legend = Area(left + diameter + margin + 1, top + (height - self.count * 1.5) / 2, 0, 0)
        return Area(
            left, top + (height - diameter) / 2, diameter, diameter
        ), legend if self.has_legend else None
