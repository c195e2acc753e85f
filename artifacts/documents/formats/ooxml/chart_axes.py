"""Keeps a chart's axes and number formats from hiding or misstating values that they were not set for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from artifacts.documents.content.numbers.dates import epoch
from artifacts.documents.content.numbers.display import general, is_date
from artifacts.documents.formats.ooxml.chart_sources import categories_of, stored_in, values_of
from artifacts.documents.package.elements import Element, attribute, children, find, local, remove

_AXES = ("{*}catAx", "{*}dateAx", "{*}valAx", "{*}serAx")
_TIME_UNITS = ("baseTimeUnit", "majorUnit", "majorTimeUnit", "minorUnit", "minorTimeUnit")
_MOST_TICKS = 40
# Values that fill less than this of a fixed scale cannot be told apart.
_LEAST_FILLED = 0.1
_MOST_DECIMALS = 4
_DIGITS = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|(?P<whole>[#,0]*0)(?:\.(?P<decimals>[0#]+))?(?P<scaled>,|[Ee])?'
)

Spans = dict[Element, tuple[float, float]]


def plots_of(area: Element) -> list[Element]:
    return [plot for plot in area if local(plot).endswith("Chart")]


def axes_of(area: Element, plot: Element) -> list[Element]:
    """The one along which its categories lie, and that of its values."""
    known = {attribute(find(axis, "axId")): axis for axis in area.iterchildren(*_AXES)}
    axes = [known[key] for key in map(attribute, children(plot, "axId")) if key in known]
    return sorted(
        axes, key=lambda axis: ("valAx", "serAx").index(local(axis)) if local(axis)[0] in "vs" else -1
    )


def spans(area: Element) -> Spans:
    """The least and the greatest value that is drawn along each axis."""
    drawn: defaultdict[Element, list[float]] = defaultdict(list)
    for plot in plots_of(area):
        if len(axes := axes_of(area, plot)) < 2:
            continue
        grouping = attribute(find(plot, "grouping"))
        piles: defaultdict[tuple[int, bool], float] = defaultdict(float)
        for series in children(plot, "ser"):
            if local(axes[0]) != "catAx":
                drawn[axes[0]] += (x for x in stored_in(categories_of(series)).numbers if x is not None)
            for index, value in enumerate(stored_in(values_of(series)).numbers):
                if value is not None and grouping != "percentStacked":
                    piles[index, value < 0] += value
                    drawn[axes[1]].append(piles[index, value < 0] if grouping == "stacked" else value)
    return {axis: (min(values), max(values)) for axis, values in drawn.items() if values}


def _setting(element: Element | None) -> float | None:
    try:
        return float(attribute(element))
    except ValueError:
        return None


def free_bounds(area: Element, before: Spans) -> Iterator[str]:
    for axis, (least, greatest) in spans(area).items():
        if before.get(axis) == (least, greatest):
            continue
        bounds = [find(axis, "scaling", name) for name in ("min", "max")]
        low, high = map(_setting, bounds)
        is_dwarfed = high is not None and greatest - (low or 0) < (high - (low or 0)) * _LEAST_FILLED
        unfit = (low is not None and least < low, high is not None and (greatest > high or is_dwarfed))
        for bound, end, is_unfit in zip(bounds, ("start", "end"), unfit, strict=True):
            if is_unfit:
                value = "" if local(axis) == "dateAx" else f" at {general(_setting(bound) or 0)}"
                yield f"An axis had its {end} fixed{value}, which does not suit the new values; it now follows them."
                remove(bound)
        unit = _setting(find(axis, "majorUnit"))
        reach = max(greatest, 0) - min(least, 0) if low is None or unfit[0] else greatest - low
        if local(axis) == "valAx" and unit and (any(unfit) or not 1 <= reach / unit <= _MOST_TICKS):
            remove(find(axis, "majorUnit"))
            remove(find(axis, "minorUnit"))
        former = before.get(axis, (least, greatest))
        # Its step would leave a much shorter run of dates with hardly a label.
        if local(axis) == "dateAx" and greatest - least < (former[1] - former[0]) / 2:
            remove(find(axis, "majorUnit"))
            remove(find(axis, "majorTimeUnit"))
        if least <= 0 and find(axis, "scaling", "logBase") is not None:
            yield "Its scale is logarithmic, and cannot show values of 0 or less."


def suit_categories(area: Element, is_1904: bool) -> None:
    """An axis of dates would show texts as days of 1900, and pile up dates that are closer than its unit."""
    for plot in plots_of(area):
        axes, series = axes_of(area, plot), find(plot, "ser")
        if not axes or series is None or local(axis := axes[0]) != "dateAx":
            continue
        stored = stored_in(categories_of(series))
        serials = {int(each) for each in stored.numbers if stored.code and each and 0 < each < 2_900_000}
        days = [epoch(is_1904) + timedelta(serial) for serial in serials]
        size = {"years": 1, "months": 2}.get(attribute(find(axis, "baseTimeUnit")), 3)
        if not stored.code or len({(day.year, day.month, day.day)[:size] for day in days}) < len(days):
            for name in _TIME_UNITS:
                remove(find(axis, name))
        if not stored.code:
            axis.tag = str(axis.tag).replace("dateAx", "catAx")
            for name in ("min", "max"):
                remove(find(axis, "scaling", name))


def drop_empty_plots(area: Element) -> None:
    """With the axes that only they used. The categories' labels pass to an axis that had left them to these."""
    for plot in plots_of(area):
        if find(plot, "ser") is not None:
            continue
        own = axes_of(area, plot)
        remove(plot)
        others = [axes for other in plots_of(area) if (axes := axes_of(area, other))]
        unused = [axis for axis in own if not any(axis in axes for axes in others)]
        for axis in unused:
            remove(axis)
        if own and own[0] in unused and others and attribute(find(hidden := others[0][0], "delete")) == "1":
            for name in ("axId", "crossAx"):
                for each in children(own[0], name):
                    each.set("val", attribute(find(hidden, name)))
            area.replace(hidden, own[0])


def _decimals(values: Sequence[float | None], scale: int) -> int:
    texts = (f"{value * scale:.9f}".rstrip("0") for value in values if value is not None)
    return max((len(text.partition(".")[2]) for text in texts), default=0)


def unrounding(code: str, old: Sequence[float | None], new: Sequence[float | None]) -> str:
    """The format with more decimals, if it showed the old values exactly and would round the new."""
    if is_date(code):
        return code
    had, needed = (_decimals(values, 100 if "%" in code else 1) for values in (old, new))

    def widened(match: re.Match[str]) -> str:
        is_short = had <= len(match["decimals"] or "") < needed <= _MOST_DECIMALS
        return (
            f"{match['whole']}.{'0' * needed}"
            if match["whole"] and not match["scaled"] and is_short
            else match[0]
        )

    return _DIGITS.sub(widened, code)
