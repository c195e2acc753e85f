"""The part of a new chart, the same in a report, a deck and a workbook: its title, plots, axes and legend."""

import math
from itertools import groupby

from artifacts.documents.content.charts import ChartKind
from artifacts.documents.content.numbers.display import is_date
from artifacts.documents.content.numbers.format_codes import scale_format
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.chart_dates import base_unit, label_step
from artifacts.documents.formats.ooxml.chart_marks import Marks
from artifacts.documents.formats.ooxml.chart_pen import (
    CHART,
    CLEAR,
    NO_LINE,
    Pen,
    line,
    number_format,
    settings,
)
from artifacts.documents.formats.ooxml.chart_plan import TITLE, ChartPlan
from artifacts.documents.formats.ooxml.markup import declared

_BARS = (ChartKind.COLUMN, ChartKind.BAR)
_LEVEL, _UPRIGHT = ' rot="0" vert="horz"', ' rot="-5400000" vert="horz"'


def chart_space(
    plan: ChartPlan, pen: Pen, *, is_opaque: bool = False, is_1904: bool = False, ending: str = ""
) -> str:
    """Every setting is stated, since the programs differ in their defaults. `ending` names the chart's workbook."""
    palette, marks, (plot_area, legend_area) = pen.palette, Marks(plan, pen), plan.areas
    groups = groupby(
        range(len(plan.series)), lambda index: (plan.series[index].kind, plan.series[index].is_right)
    )
    plots = "".join(_plot(plan, marks, list(group)) for _, group in groups)
    hidden = ""
    if plan.totals:
        inner = settings(grouping="standard", varyColors=0) + marks.totals(plan.totals) + settings(marker=1)
        plots += f"<c:lineChart>{inner}{_axis_ids(False)}</c:lineChart>"
        hidden = f"<c:legendEntry>{settings(idx=len(plan.series), delete=1)}</c:legendEntry>"
    if not plan.style.kind.is_round:
        sides = dict.fromkeys(one.is_right for one in plan.series)
        plots += "".join(
            _category_axis(plan, pen, is_right) + _scale(plan, pen, is_right) for is_right in sides
        )
    title = _title(plan, pen)
    legend = (
        settings(legendPos="r" if legend_area else "b")
        + hidden
        + pen.layout(legend_area)
        + settings(overlay=0)
    )
    legend = f"<c:legend>{legend}{pen.text(palette.ink)}</c:legend>" * plan.has_legend
    ground = f"<c:spPr>{palette.paper.fill}{NO_LINE}</c:spPr>" if is_opaque else CLEAR
    return (
        f'<c:chartSpace xmlns:c="{CHART}" {declared("ar")}>{settings(date1904=int(is_1904), roundedCorners=0)}'
        f"<c:chart>{title}{settings(autoTitleDeleted=int(not title))}"
        f"<c:plotArea>{pen.layout(plot_area, 'inner' if plan.style.kind.is_round else None)}{plots}{CLEAR}</c:plotArea>"
        f"{legend}{settings(plotVisOnly=int(not plan.shows_hidden), dispBlanksAs='gap')}</c:chart>"
        f"{ground}{pen.text(palette.ink)}{ending}</c:chartSpace>"
    )


def _title(plan: ChartPlan, pen: Pen) -> str:
    palette, ring = pen.palette, plan.areas[0]
    if plan.long_unit:
        return pen.title(plan.long_unit, palette.quiet, at=(0.2, 0))
    if name := plan.hole_title:
        # Widths are estimated on the wide side.
        half = text_width(name, 0.92 if name.isascii() else 1) / 2 + 0.2
        at = ring and (ring.left + ring.width / 2 - half, ring.top + ring.height / 2 - 0.85)
        return pen.title(name, palette.ink, at=at, is_over=bool(at))
    corner = None if palette.theme.manner is Manner.CLASSIC else (0.2, 0.2)
    return pen.title(plan.title, palette.ink, TITLE, corner)


def _axis_ids(is_right: bool) -> str:
    return "".join(settings(axId=each) for each in _ids(is_right))


def _ids(is_right: bool) -> tuple[int, int]:
    return (50030, 50040) if is_right else (50010, 50020)


def _plot(plan: ChartPlan, marks: Marks, group: list[int]) -> str:
    first = plan.series[group[0]]
    kind, stacks = first.kind, plan.style.stacked and not group[0]
    series = settings(varyColors=int(kind.is_round)) + "".join(map(marks.series, group))
    axes = _axis_ids(first.is_right)
    if kind.is_round:
        inner = series + settings(firstSliceAng=0, holeSize=55 if kind is ChartKind.DOUGHNUT else None)
    elif kind is ChartKind.SCATTER:
        inner = settings(scatterStyle="lineMarker") + series + axes
    elif kind in _BARS:
        way = settings(
            barDir="bar" if kind is ChartKind.BAR else "col", grouping="stacked" if stacks else "clustered"
        )
        inner = way + series + settings(gapWidth=plan.gap, overlap=100 if stacks else -5) + axes
    else:
        grouping = settings(grouping="stacked" if stacks else "standard")
        inner = grouping + series + settings(marker=1 if kind is ChartKind.LINE else None) + axes
    tag = f"c:{'bar' if kind in _BARS else kind}Chart"
    return f"<{tag}>{inner}</{tag}>"


def _ticks(place: str) -> str:
    return settings(majorTickMark="none", minorTickMark="none", tickLblPos=place)


def _category_axis(plan: ChartPlan, pen: Pen, is_right: bool) -> str:
    kind, palette, (own, other) = plan.style.kind, pen.palette, _ids(is_right)
    code = plan.categories.stored.code if plan.categories else ""
    # Bars then read from the top, in the order given.
    is_sideways = kind is ChartKind.BAR
    order = settings(orientation="maxMin" if is_sideways else "minMax")
    title = pen.title(plan.style.x_title * (not is_right), palette.quiet, body=_UPRIGHT * is_sideways)
    rule = line(palette.ink._replace(opacity=0.4), 0.75)
    numbers = plan.categories.stored.numbers if plan.categories and code and is_date(code) else []
    days = [each for each in numbers if each is not None and kind is not ChartKind.SCATTER]
    is_crowded, has_bars = len(days) > plan.label_room, any(one.kind in _BARS for one in plan.series)
    # On a scale of days, weekly columns would be as thin as lines.
    base = base_unit(days) if has_bars and is_crowded and not is_sideways else None
    is_dated = code and is_date(code) and (base or not has_bars)
    step, unit = label_step(days, plan.label_room) if is_dated and is_crowded else (None, None)
    inner = (
        f"{settings(axId=own)}<c:scaling>{order}</c:scaling>"
        f"{settings(delete=int(is_right), axPos='l' if is_sideways else 'b')}{title}"
        f"{number_format(code or 'General')}{_ticks('low')}<c:spPr>{rule}</c:spPr>"
        f"{pen.text(palette.ink, body=_LEVEL * bool(step))}"
        f"{settings(crossAx=other, crosses='autoZero')}"
    )
    if kind is ChartKind.SCATTER:
        return f"<c:valAx>{inner}{settings(crossBetween='midCat')}</c:valAx>"
    if is_dated:
        units = settings(baseTimeUnit=base, majorUnit=step, majorTimeUnit=unit)
        return f"<c:dateAx>{inner}{settings(auto=1, lblOffset=100)}{units}</c:dateAx>"
    return f"<c:catAx>{inner}{settings(auto=0, lblAlgn='ctr', lblOffset=100, noMultiLvlLbl=0)}</c:catAx>"


def _scale(plan: ChartPlan, pen: Pen, is_right: bool) -> str:
    palette, (other, own), is_sideways = pen.palette, _ids(is_right), plan.style.kind is ChartKind.BAR
    group = [
        (one, values)
        for one, values in zip(plan.series, plan.numbers, strict=True)
        if one.is_right == is_right
    ]
    first, numbers = group[0][0], [value for _, values in group for value in values if value is not None]
    bounds = {}
    if first.kind in (*_BARS, ChartKind.AREA) and numbers and (min(numbers) >= 0 or max(numbers) <= 0):
        # Office would start near the smallest value, and a bar twice as long would not mean twice as much.
        bounds["min" if min(numbers) >= 0 else "max"] = 0
    elif numbers and math.isclose(min(numbers), max(numbers), rel_tol=1e-6) and numbers[0]:
        # A scale that fitted itself would blow the last binary digits of equal values up to a zigzag.
        bounds["min" if numbers[0] > 0 else "max"] = 0
    text = plan.y2_title if is_right else plan.style.y_title
    if plan.long_unit and not is_right:
        title = ""
    elif not plan.units[is_right] or not plan.areas[0]:
        title = pen.title(text, palette.quiet, body=_UPRIGHT * (not is_sideways))
    else:
        left = max(plan.width - text_width(text, 1) - 1.2, 0) if is_right else 0.2
        title = pen.title(text, palette.quiet, at=(left, max(plan.under_title - 0.4, 0)), body=_LEVEL)
    grid = f"<c:majorGridlines><c:spPr>{line(palette.ink._replace(opacity=0.14), 0.5)}</c:spPr></c:majorGridlines>"
    # The parts of a pile do not say how high it is.
    is_bare = plan.has_values and (plan.totals or not (plan.style.stacked and plan.series[1:]))
    # The grid then ends where the lines do, short of their labels.
    is_flush = plan.end_room or all(one.kind in (ChartKind.AREA, ChartKind.SCATTER) for one in plan.series)
    # A bar chart's scale would have gone to the top with the first bar.
    crosses = "max" if is_right or is_sideways else "autoZero"
    return (
        f"<c:valAx>{settings(axId=own)}<c:scaling>{settings(orientation='minMax', **bounds)}</c:scaling>"
        f"{settings(delete=0, axPos='r' if is_right else 'b' if is_sideways else 'l')}"
        f"{grid * (not is_right and not is_bare)}{title}"
        f"{number_format(plan.signed(scale_format(first.shown, numbers)))}"
        f"{_ticks('none' if is_bare else 'nextTo' if crosses == 'max' else 'low')}"
        f"<c:spPr>{NO_LINE}</c:spPr>{pen.text(palette.quiet)}"
        f"{settings(crossAx=other, crosses=crosses, crossBetween='midCat' if is_flush else 'between')}</c:valAx>"
    )
