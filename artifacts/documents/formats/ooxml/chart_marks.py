"""The bars, lines and slices of a new chart, with their colours and labels."""

import colorsys

from artifacts.documents.content.charts import ChartKind
from artifacts.documents.content.theme import series_shade
from artifacts.documents.formats.ooxml.chart_ends import last_point
from artifacts.documents.formats.ooxml.chart_pen import NO_LINE, Pen, line, settings, source
from artifacts.documents.formats.ooxml.chart_plan import Cells, ChartPlan, Plotted
from artifacts.documents.formats.ooxml.chart_sources import Stored
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.formats.ooxml.paint import Paint

# With more points than this, their markers hide the line.
_MAX_MARKED = 16
# How far each of what is not emphasized is from the background. They differ, for the sake of a legend.
_GREYS = (0.25, 0.5, 0.12, 0.65, 0.37)
# A label for less of a ring than this is wider than its slice.
_SLIVER = 0.035


class Marks:
    def __init__(self, plan: ChartPlan, pen: Pen) -> None:
        self._plan, self._pen, self._palette = plan, pen, pen.palette
        self._series, self._points = plan.emphasized

    def series(self, index: int) -> str:
        plan, one = self._plan, self._plan.series[index]
        if one.kind.is_round:
            looks = self._slices()
        elif one.kind in (ChartKind.LINE, ChartKind.SCATTER):
            looks = self._line(index)
        elif one.kind is ChartKind.AREA:
            is_veiled = len(plan.series) > 1 and not plan.style.stacked
            looks = _filled(self._paint(index)._replace(opacity=0.6 if is_veiled else 1))
        else:
            looks = self._bars(index)
        return self._written(index, one, looks)

    def totals(self, one: Plotted) -> str:
        """A line that is not drawn, for its labels above the piles."""
        label = self._pen.label(one.shown, self._palette.ink, "t", "Val", is_bold=True)
        looks = f"<c:spPr>{NO_LINE}</c:spPr><c:marker>{settings(symbol='none')}</c:marker>"
        return self._written(len(self._plan.series), one, looks + _labels({}, label))

    def _written(self, index: int, one: Plotted, looks: str) -> str:
        name = f"<c:tx><c:v>{escape(one.name)}</c:v></c:tx>" * bool(one.name)
        name = source("tx", Cells(one.heading, Stored(((one.name,),)))) if one.heading else name
        across, up = ("xVal", "yVal") if one.kind is ChartKind.SCATTER else ("cat", "val")
        data = (source(across, self._plan.categories) if self._plan.categories else "") + source(
            up, one.values
        )
        data += settings(smooth=0) * (one.kind in (ChartKind.LINE, ChartKind.SCATTER))
        return f"<c:ser>{settings(idx=index, order=index)}{name}{looks}{data}</c:ser>"

    def _nth(self, index: int, emphasized: set[int]) -> Paint:
        """What is emphasized takes the leading colours."""
        plan, palette, ahead = self._plan, self._palette, sum(each < index for each in emphasized)
        is_muted, places = bool(emphasized) and index not in emphasized, plan.style.colours
        # Thin lines in several greys cannot be told apart.
        if is_muted and (plan.style.kind is not ChartKind.LINE or len(plan.series) - len(emphasized) == 1):
            # A line needs a darker one than a bar.
            return palette.grey(_GREYS[(index - ahead + (plan.style.kind is ChartKind.LINE)) % len(_GREYS)])
        # Nothing stands out in a theme's grey.
        if index >= len(places) or any(_is_grey(self._shade(places[each])) for each in emphasized):
            paint = self._shade(ahead if index in emphasized else index - ahead + len(emphasized))
        else:
            paint = self._shade(places[index])
        if is_muted:
            return paint.against(palette.theme.paper, 2.5)._replace(opacity=0.55)
        return paint.against(palette.theme.paper, 2.5 if emphasized else 1.3)

    def _shade(self, place: int) -> Paint:
        accent, brightness = series_shade(place)
        return self._palette.accent(accent)._replace(brightness=brightness)

    def _paint(self, index: int) -> Paint:
        own = self._plan.series[index].colour
        return Paint("", own) if own else self._nth(index, self._series)

    def _slices(self) -> str:
        plan, pen, palette = self._plan, self._pen, self._palette
        paints = [self._nth(point, self._points) for point in range(plan.count)]
        paints = paints if plan.style.kind is ChartKind.PIE else list(map(palette.for_text, paints))
        edge = line(palette.paper, pen.size / 7)
        slices = "".join(
            f"<c:dPt>{settings(idx=point, bubble3D=0)}{_filled(paint, edge)}</c:dPt>"
            for point, paint in enumerate(paints)
        )
        # Shares that were given as 42.5 and 57.5 are not rounded to 43 and 58.
        total = sum(each or 0 for each in plan.numbers[0])
        are_given = round(total, 3) in (1, 100) and any(round(share * 1000) % 10 for share in plan.shares)
        code = "0.0%" if are_given or any(0 < share < 0.005 for share in plan.shares) else "0%"
        names = ("CatName",) * plan.names_slices
        place = "outEnd" if plan.style.kind is ChartKind.PIE else None
        others = pen.label(code, palette.ink, place, "Percent", *names)
        if has_amounts := code == "0%" and plan.has_amounts:
            # One format cannot serve an amount and a share. LibreOffice takes the amount's from the series.
            others = pen.label(plan.series[0].shown, palette.ink, place, "Val", *names)
            code, names = "General", ("Val", *names)
        if place:
            own = {
                point: pen.label(code, palette.ink, place, "Percent", *names, is_bold=point in self._points)
                for point in (range(plan.count) if has_amounts else self._points)
            }
            return slices + _labels(own, others + settings(showLeaderLines=1))
        # A ring's labels can only lie on it. A sliver's reaches over its neighbours, and so has a plate under it.
        plated = pen.label(code, palette.ink, None, "Percent", *names, plate=_filled(palette.paper))
        own = {
            point: plated
            if 0 < share < _SLIVER
            else pen.label(code, palette.on(paint), None, "Percent", *names, is_bold=True)
            for point, (paint, share) in enumerate(zip(paints, plan.shares, strict=True))
        }
        return slices + _labels(own, others)

    def _line(self, index: int) -> str:
        plan, pen, one, paint = self._plan, self._pen, self._plan.series[index], self._paint(index)
        is_muted, is_scatter = bool(self._series) and index not in self._series, one.kind is ChartKind.SCATTER
        weight = (pen.size / 9) ** 0.5
        paint = paint if one.colour else paint.against(self._palette.theme.paper, 1.8)
        stroke = (
            NO_LINE
            if is_scatter
            else line(paint, weight * (1.5 if is_muted else 2.75 if self._series else 2))
        )
        # A point between two gaps has no line to show it.
        values = [None, *plan.numbers[index], None]
        is_broken = any(
            a is c is None and b is not None for a, b, c in zip(values, values[1:], values[2:], strict=False)
        )
        marker = settings(symbol="none")
        if is_scatter or is_broken or (plan.count <= _MAX_MARKED and not is_muted):
            marker = settings(symbol="circle", size=round(weight * (7 if is_scatter else 5))) + _filled(
                paint, line(paint, 0.5)
            )
        looks = f"<c:spPr>{stroke}</c:spPr><c:marker>{marker}</c:marker>"
        if not plan.end_room:
            return looks
        ink, code = paint._replace(opacity=1).against(self._palette.theme.paper), plan.signed(one.shown)
        shown = ("Val", "SerName") if plan.series[1:] else ("Val", "")
        label = pen.label(code, ink, "r", *shown, is_bold=not is_muted)
        return looks + _labels(
            {last_point(plan.numbers[index]) or 0: label}, pen.label(code, self._palette.ink, "r")
        )

    def _bars(self, index: int) -> str:
        plan, pen, palette, one = self._plan, self._pen, self._palette, self._plan.series[index]
        strong = paint = self._paint(index)
        if plan.style.stacked and plan.has_values and not one.colour:
            strong = paint = palette.for_text(paint)
        if self._points:
            paint = palette.faint(strong, 0.6) if plan.series[1:] else palette.grey(_GREYS[0])
        is_piled = plan.style.stacked and len(plan.series) > 1
        edge = line(palette.paper, 0.5) if is_piled else NO_LINE
        upright = settings(invertIfNegative=0)
        looks = _filled(paint, edge) + upright
        for point in sorted(self._points):
            looks += (
                f"<c:dPt>{settings(idx=point)}{upright}{settings(bubble3D=0)}{_filled(strong, edge)}</c:dPt>"
            )
        if not plan.has_values:
            return looks

        def label(fill: Paint, is_bold: bool, *more: str) -> str:
            if plan.style.stacked:
                # Nothing is written on a part that has no height.
                code = (
                    plan.signed(one.shown)
                    if ";" in one.shown or 0 not in plan.numbers[index]
                    else f"{one.shown};\\−{one.shown};"
                )
                return pen.label(code, palette.on(fill), "ctr", "Val", is_bold=is_bold)
            return pen.label(plan.signed(one.shown), palette.ink, "outEnd", "Val", *more, is_bold=is_bold)

        own = dict.fromkeys(self._points, label(strong, True))
        if plan.name_room:
            own[0] = label(paint, 0 in own or index in self._series, "SerName")
        return looks + _labels(own, label(paint, index in self._series))


def _is_grey(paint: Paint) -> bool:
    _, light, saturation = colorsys.rgb_to_hls(*(byte / 255 for byte in bytes.fromhex(paint.value)))
    return saturation < 0.2 and light > 0.4


def _filled(paint: Paint, edge: str = NO_LINE) -> str:
    return f"<c:spPr>{paint.fill}{edge}</c:spPr>"


def _labels(own: dict[int, str], others: str) -> str:
    points = "".join(f"<c:dLbl>{settings(idx=point)}{label}</c:dLbl>" for point, label in sorted(own.items()))
    return f"<c:dLbls>{points}{others}</c:dLbls>"
