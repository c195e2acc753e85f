"""Labels at the ends of lines: whether they have room, and keeping them at the ends when the data changes."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import combinations
from math import ceil, floor, log10

from artifacts.documents.content.numbers.display import formatter
from artifacts.documents.content.text_width import text_width
from artifacts.documents.formats.ooxml.chart_sources import name_of, stored_in, values_of
from artifacts.documents.formats.ooxml.chart_title import add_legend, resize_plot
from artifacts.documents.formats.ooxml.paint import Palette
from artifacts.documents.package.elements import Element, attribute, children, find, integer, remove

# The height of a line of text, in ems.
LINE = 1.3
# A chart's part does not say how large it is shown. It is taken to be the least that its labels fitted, in ems.
_SIZES = ((52, 13), (56, 17), (60, 21), (70, 26), (1000, 1000))
_SERIES = "{*}chart/{*}plotArea/*/{*}ser"

Numbers = Sequence[float | None]


def last_point(values: Numbers) -> int | None:
    return next((index for index in reversed(range(len(values))) if values[index] is not None), None)


def reach_of(series: Sequence[Numbers]) -> float:
    """The length of the scale that Office chooses: from zero, unless all lie within a sixth of the greatest."""
    values = [value for one in series for value in one if value is not None] or [0]
    low, high = min(values), max(values)
    largest = max(abs(low), abs(high))
    is_narrow = low * high > 0 and 0 < high - low < largest / 6
    reach = ((high - low) * 1.5 if is_narrow else max(high, 0) - min(low, 0)) * 1.05 or 1
    unit = 10.0 ** floor(log10(reach / 10))
    step = next(unit * each for each in (1, 2, 5, 10, 20) if reach <= unit * each * 10) or reach
    return (ceil(reach / step) + (is_narrow or low < 0 < high)) * step


def end_labels_fit(
    series: Sequence[Numbers], widths: Sequence[float], reach: float, width: float, height: float
) -> bool:
    """Whether each is clear of the others, and of lines that go on further. Lengths are in ems."""
    lasts = [last_point(one) for one in series]
    if None in lasts or max(widths) > width * 0.5 or len(series) > 8 or height < 4:
        return False
    em, step = reach / height, width / max(map(len, series))
    ends = sorted((last or 0, index) for index, last in enumerate(lasts))
    for (last, index), (other_last, other) in combinations(ends, 2):
        value = series[index][last] or 0
        beside = [
            each for each in series[other][last : last + ceil(widths[index] / step) + 1] if each is not None
        ]
        clear = em * (1.15 if other_last - last <= widths[index] / step else 0.7)
        if beside and min(beside) - clear < value < max(beside) + clear:
            return False
    return True


class Ends:
    """Made before a change of data. It does nothing unless each line then has one label, beside its last point."""

    def __init__(self, root: Element) -> None:
        self._root, series = root, root.findall(_SERIES)
        lines = root.findall("{*}chart/{*}plotArea/{*}lineChart/{*}ser")
        labels = {one: deepcopy(label) for one in lines if (label := _end_label(one)) is not None}
        self._labels = labels if len(labels) == len(series) and find(root, "chart", "legend") is None else {}
        if self._labels:
            self._before, self._room = self._state(series), max(self._widths(series))
            self._size = next((size for size in _SIZES if self._fits(series, *size)), None)

    def _fits(self, series: list[Element], width: float, height: float) -> bool:
        numbers, widths = list(map(_numbers, series)), list(self._widths(series))
        return end_labels_fit(numbers, widths, reach_of(numbers), width - max(widths) - 3, height)

    def __bool__(self) -> bool:
        return bool(self._labels)

    def _state(self, series: list[Element]) -> list[tuple[str, Numbers]]:
        return [(name_of(one), _numbers(one)) for one in series]

    def _widths(self, series: list[Element]) -> Iterator[float]:
        for one in series:
            values, code = _numbers(one), attribute(find(one, "dLbls", "numFmt"), "formatCode", "General")
            value = formatter(code)(repr(values[last_point(values) or 0] or 0)) if values else ""
            yield text_width(f"{name_of(one) if series[1:] else ''} {value}", 1.08) + 1

    def follow(self, palette: Palette | None = None) -> Iterator[str]:
        """Says what else had to change. The `palette` is for the label of a new line."""
        series = self._root.findall(_SERIES)
        if not self._labels or not series or self._state(series) == self._before:
            return
        # Labels that were close to begin with are as their author wanted them.
        fits = not self._size or self._fits(series, *self._size)
        for one in series:
            for old in one.findall("{*}dLbls/{*}dLbl"):
                remove(old)
            last, holder = last_point(_numbers(one)), find(one, "dLbls")
            if fits and last is not None and holder is not None:
                holder.insert(0, label := deepcopy(self._labels.get(one, next(iter(self._labels.values())))))
                children(label, "idx")[0].set("val", str(last))
                for shown in children(label, "showSerName") if series[1:] else ():
                    shown.set("val", "1")
                for code, general in zip(children(label, "numFmt"), children(holder, "numFmt"), strict=False):
                    code.set("formatCode", general.get("formatCode", ""))
                if palette and one not in self._labels:
                    own = palette.of(find(one, "spPr", "ln", "solidFill"))
                    for fill in label.findall("{*}txPr//{*}defRPr/{*}solidFill"):
                        (own.against(palette.theme.paper) if own else palette.quiet).put_in(fill)
        chart = children(self._root, "chart")[0]
        resize_plot(chart, right=(max(self._widths(series)) - self._room) / 50 if fits else -self._room / 80)
        if not fits and series[1:]:
            add_legend(chart)
            yield "A legend has taken the place of the labels at the ends of its lines, which had no room."


def _numbers(series: Element) -> Numbers:
    return stored_in(values_of(series)).numbers


def _end_label(series: Element) -> Element | None:
    match series.findall("{*}dLbls/{*}dLbl"):
        case [label] if attribute(find(label, "dLblPos")) == "r" and find(label, "tx") is None:
            return label if integer(attribute(find(label, "idx"))) == last_point(_numbers(series)) else None
    return None
