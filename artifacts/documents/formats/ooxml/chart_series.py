"""Adds and removes a chart's series and points, so that each that stays keeps its looks."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import count, pairwise

from artifacts.documents.content.selection import folded
from artifacts.documents.content.theme import Theme, series_shade
from artifacts.documents.formats.ooxml import paint
from artifacts.documents.formats.ooxml.chart_sources import name_of, sources_of
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    local,
    namespace,
    remove,
)

_COLOURS = ("{*}schemeClr", "{*}srgbClr", "{*}sysClr", "{*}prstClr")
# Lines between slices and around bars are in these, and say nothing of which series it is.
_NEUTRAL = ("bg1", "lt1", "FFFFFF", "window", "white")
_SHADES = 3 * len(Theme.accents)


def partners(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """For each new name, the old one that it is: the same, or else one that is gone, as if it were renamed."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, name in enumerate(old):
        places[folded(name)].append(index)
    found = [places[key].popleft() if places[key := folded(name)] else None for name in new]
    free = set(range(len(old))).difference(found)
    following = 0
    for index, partner in enumerate(found):
        if partner is None and following in free:
            found[index] = partner = following
            free.remove(following)
        following = following if partner is None else partner + 1
    return found


class Palette:
    """Hands out the theme's colours that a chart does not use yet. `accents` are the theme's, in hexadecimal."""

    def __init__(self, accents: Sequence[str], painted: Iterable[Element]) -> None:
        names = {value.upper(): f"accent{index}" for index, value in enumerate(accents, 1)}
        self._taken = set()
        for owner in painted:
            if (colour := _colour_of(owner)) is None:
                self._taken.add(series_shade(integer(attribute(find(owner, "idx")))))
            elif (name := names.get(attribute(colour).upper(), attribute(colour)))[:-1] == "accent":
                # One that was only made a little easier to read is still that accent.
                is_shade = 0 < integer(attribute(find(colour, "lumMod"))) <= 75_000
                lap = is_shade * (2 if find(colour, "lumOff") is None else 1)
                self._taken.add(series_shade(integer(name[-1]) - 1 + lap * len(Theme.accents)))
        self._free = (
            index for index in count() if index >= _SHADES or series_shade(index) not in self._taken
        )

    def repaint(self, owner: Element) -> None:
        """One that has no colour of its own gets the next by its `idx`."""
        if (main := _colour_of(owner)) is None:
            return
        (accent, brightness), value = series_shade(next(self._free)), attribute(main)
        for colour in [each for each in owner.iter(*_COLOURS) if attribute(each) == value]:
            # Text in the colour of ink stays so, even beside a black line.
            if value.startswith(("tx", "dk")) and next(colour.iterancestors("{*}txPr"), None) is not None:
                continue
            is_gradient = next(colour.iterancestors("{*}gs"), None) is not None
            colour[:] = [
                each for each in colour if local(each) == "alpha" or (is_gradient and not brightness)
            ]
            colour.tag = namespace(colour) + "schemeClr"
            colour.attrib.clear()
            colour.set("val", f"accent{accent + 1}")
            if brightness:
                child(colour, "lumMod", val=str(round((1 - abs(brightness)) * 100_000)))
            if brightness > 0:
                child(colour, "lumOff", val=str(round(brightness * 100_000)))


def _colour_of(owner: Element) -> Element | None:
    looks = (*children(owner, "spPr"), *children(find(owner, "marker"), "spPr"))
    colours = (colour for each in looks for colour in each.iter(*_COLOURS))
    own = (each for each in colours if next(each.iterancestors("{*}effectLst"), None) is None)
    return next((colour for colour in own if attribute(colour) not in _NEUTRAL), None)


def arrange(root: Element, old: list[Element], names: Sequence[str], accents: Sequence[str]) -> list[Element]:
    """A series for each name. A new one is drawn like the one before it."""
    found = partners(list(map(name_of, old)), names)
    kept = [old[index] for index in found if index is not None]
    palette = Palette(accents, kept)
    # Series that are filtered out of the chart have numbers too.
    taken = {integer(attribute(find(series, "idx"))) for series in root.iter("{*}ser")}
    free = (index for index in count() if index not in taken)
    arranged: list[Element] = []
    for index in found:
        model = arranged[-1] if arranged else (kept or old)[0]
        arranged.append(_like(model, next(free), palette) if index is None else old[index])
    if arranged == old:
        return arranged
    gone = set(old).difference(arranged)
    orders = sorted(integer(attribute(find(series, "order"))) for series in kept)
    last = max(integer(attribute(find(series, "order"))) for series in root.iter("{*}ser"))
    orders += range(last + 1, last + 1 + len(arranged) - len(kept))
    latest: dict[Element | None, Element] = {}
    for series, order in zip(arranged, orders, strict=True):
        for own in children(series, "order"):
            own.set("val", str(order))
        if (before := latest.get(series.getparent())) is not None:
            before.addnext(series)
        latest[series.getparent()] = series
    for series in gone:
        remove(series)
    return arranged


def _like(model: Element, index: int, palette: Palette) -> Element:
    series = deepcopy(model)
    model.addnext(series)
    # The rings of a doughnut share their slices' colours. Elsewhere a point's own look marks that very value.
    own = ("trendline", "errBars", "extLst", *(() if is_round(model) else ("dPt",)))
    for each in (*series.iterchildren(*("{*}" + name for name in own)), *series.findall("{*}dLbls/{*}dLbl")):
        remove(each)
    for shown in series.iter("{*}showDataLabelsRange"):
        shown.set("val", "0")
    for source in sources_of(series):
        for reference in source.iter("{*}f"):
            reference.text = ""
    for each in children(series, "idx"):
        each.set("val", str(index))
    palette.repaint(series)
    return series


def suit_inner_labels(series: Element, palette: paint.Palette, *, is_new: bool) -> None:
    """A new series or slice has another's label, whose colour was chosen for that one's fill."""
    holder = find(series, "dLbls")
    painted: list[tuple[Element, Element | None]] = []
    if is_new and attribute(find(holder, "dLblPos")) in ("ctr", "inEnd", "inBase"):
        painted.append((series, holder))
    labels = {attribute(find(label, "idx")): label for label in children(holder, "dLbl")}
    # Where each slice has a label of its own: on a ring, or to give its share beside its amount.
    is_ring = local(next(series.iterancestors())) == "doughnutChart"
    has_shares = all(attribute(find(label, "showPercent")) == "1" for label in labels.values())
    adds_shares = has_shares and attribute(find(holder, "showPercent")) == "0"
    if holder is not None and len(labels) > 1 and (is_ring or adds_shares):
        model = next(iter(labels.values()))
        for look in children(series, "dPt") if find(model, "tx") is None else ():
            if (index := attribute(find(look, "idx"))) not in labels and find(
                model, "spPr", "noFill"
            ) is not None:
                holder.insert(
                    sum(integer(each) < integer(index) for each in labels), label := deepcopy(model)
                )
                children(label, "idx")[0].set("val", index)
                labels[index] = label
                painted += [(look, label)] * is_ring
    for owner, text in painted:
        if text is not None and (own := palette.of(find(owner, "spPr", "solidFill"))):
            for fill in text.findall("{*}txPr//{*}defRPr/{*}solidFill"):
                palette.on(own).put_in(fill)


def is_round(series: Element) -> bool:
    plot = series.getparent()
    return plot is not None and local(plot) in ("pieChart", "pie3DChart", "doughnutChart", "ofPieChart")


def renumber(entries: Iterable[Element], found: Sequence[int | None]) -> None:
    """Entries that name a point or series by its place follow it, or go with it."""
    places = {old: new for new, old in enumerate(found) if old is not None}
    staying: list[tuple[int, Element]] = []
    for entry in entries:
        index = find(entry, "idx")
        if index is None or (place := places.get(integer(attribute(index)))) is None:
            remove(entry)
        else:
            index.set("val", str(place))
            staying.append((place, entry))
    ordered = [entry for _, entry in sorted(staying, key=lambda pair: pair[0])]
    for before, entry in pairwise(ordered):
        before.addnext(entry)


def move_points(series: Element, found: Sequence[int | None], accents: Sequence[str]) -> None:
    """`found` has the old place of each point. Where each had a colour of its own, so have the new ones."""
    looks = children(series, "dPt")
    is_varied = is_round(series) or len({attribute(_colour_of(each)) for each in looks}) > 2
    model = deepcopy(looks[-1]) if looks and is_varied else None
    anchor = looks[0].getprevious() if looks else None
    renumber(looks, found)
    renumber(children(find(series, "dLbls"), "dLbl"), found)
    if model is None or anchor is None:
        return
    remove(find(model, "explosion"))
    remove(find(model, "extLst"))
    staying = {integer(attribute(find(each, "idx"))): each for each in children(series, "dPt")}
    palette = Palette(accents, staying.values())
    for place, partner in enumerate(found):
        if partner is None:
            staying[place] = look = deepcopy(model)
            for index in children(look, "idx"):
                index.set("val", str(place))
            palette.repaint(look)
        if place in staying:
            anchor.addnext(staying[place])
            anchor = staying[place]


def drop_cell_extras(series: Element) -> Iterator[str]:
    """Takes out what has a value of its own for each of the old points, and names it."""
    for bars in children(series, "errBars"):
        if any(integer(attribute(each)) > 1 for each in bars.iter("{*}ptCount")):
            remove(bars)
            yield "error bars"
    for labels in series.findall("{*}extLst/*/{*}datalabelsRange"):
        remove(labels.getparent())
        for shown in series.iter("{*}showDataLabelsRange"):
            shown.set("val", "0")
        for label in series.findall("{*}dLbls/{*}dLbl"):
            if label.find(".//{*}fld[@type='CELLRANGE']") is not None:
                remove(label)
        yield "labels from cells"
