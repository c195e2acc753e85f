"""Stores the labels that were asked for as the kind of categories that a chart has: texts, numbers, dates or groups."""

from collections.abc import Sequence

from artifacts.documents.content.numbers.dates import serial_of
from artifacts.documents.content.numbers.display import formatter, is_date
from artifacts.documents.content.numbers.parsing import read_date, read_number, tidy
from artifacts.documents.formats.ooxml.chart_sources import GENERAL, Stored, number

# Between a group and its member, as in "2025 / Q1".
LEVEL_MARK = " / "
# How many days from a chart's old dates a label such as "Jan-26" is looked for.
_REACH = 3660


def labels_of(stored: Stored, is_1904: bool) -> list[str]:
    """As `extract` prints them."""
    if stored.code:
        return [point and formatter(stored.code, is_1904)(point) for point in stored.points]
    return [" ".join(filter(None, reversed(levels))) for levels in zip(*stored.levels, strict=True)]


def categories_like(old: Stored, labels: Sequence[str], is_1904: bool) -> Stored:
    """Texts, if the labels cannot all be what the old ones were."""
    shown = labels_of(old, is_1904)
    if shown == list(labels):
        return old
    if len(old.levels) > 1:
        return _grouped(old, labels)
    if old.code:
        points = _dates(old, labels, is_1904) if is_date(old.code) else _numbers(old, shown, labels)
        if points is not None:
            return Stored((tuple(points),), old.code)
    return Stored((tuple(labels),))


def as_number(label: str) -> str | None:
    read = read_number(tidy(label))
    value = read.value if read else number(label)
    return None if value is None else spelled(value)


def spelled(value: float | None) -> str:
    return "" if value is None else repr(float(value)).removesuffix(".0")


def _numbers(old: Stored, shown: list[str], labels: Sequence[str]) -> list[str] | None:
    known, points = dict(zip(shown, old.points, strict=True)), []
    for label in labels:
        point = known.get(label) or as_number(label)
        # As a number, "007" or "10%" would be shown as something else.
        if point is None or (old.code == GENERAL and formatter(GENERAL)(point) != label):
            return None
        points.append(point)
    return points


def _dates(old: Stored, labels: Sequence[str], is_1904: bool) -> list[str] | None:
    show = formatter(old.code, is_1904)
    known = [value for value in old.numbers if value is not None]
    unique = {show(point): number(point) for point in old.points if point}
    days: dict[str, list[int]] = {}
    found: list[float] = []
    for label in labels:
        serial = unique.get(label) if len(unique) == len(known) else None
        if found and serial is not None and serial <= found[-1] and known == sorted(known):
            # "Jan" after "Dec" is the next year's.
            serial = None
        moment = read_date(tidy(label))
        stated = serial_of(moment.value.isoformat(), is_1904) if moment else None
        if serial is None and (stated is None or show(spelled(stated)) != label) and known:
            days = days or _first_days(old.code, int(known[0]), is_1904)
            if fitting := days.get(label):
                later = (day for day in fitting if found and day > found[-1])
                serial = next(later, min(fitting, key=lambda day: abs(day - known[0])))
        if serial is None and (serial := stated) is None:
            return None
        found.append(serial)
    return list(map(spelled, found))


def _first_days(code: str, near: int, is_1904: bool) -> dict[str, list[int]]:
    """For each label that the format makes, the first day of each stretch that has it."""
    show, last = formatter(code, is_1904), ""
    days: dict[str, list[int]] = {}
    for day in range(max(near - _REACH, 1), near + 2 * _REACH):
        if (label := show(str(day))) != last:
            days.setdefault(label, []).append(day)
        last = label
    return days


def _grouped(old: Stored, labels: Sequence[str]) -> Stored:
    """A group is named at its first member, as `extract` prints it, or at each."""
    rows = [_parted(label, old) for label in labels]
    depth = max(map(len, rows))
    current, levels = [""] * depth, []
    for row in rows:
        row = [""] * (depth - len(row)) + row
        first = next((at for at in range(depth - 1) if row[at] and row[at] != current[at]), depth - 1)
        current[first:] = row[first:]
        levels.append([""] * first + row[first:])
    return Stored(tuple(zip(*levels, strict=True))[::-1])


def _parted(label: str, old: Stored) -> list[str]:
    """The outermost first. Where no mark parts them, the names that the chart already has do."""
    if LEVEL_MARK in label:
        return label.split(LEVEL_MARK)
    if label in old.points:
        return [label]
    groups: list[str] = []
    for level in old.levels[:0:-1]:
        if group := max(
            (name for name in level if name and label.startswith(f"{name} ")), key=len, default=""
        ):
            groups.append(group)
            label = label[len(group) + 1 :]
    member = max((name for name in old.points if name and label.endswith(f" {name}")), key=len, default="")
    if member and len(groups) < len(old.levels) - 1:
        return [*groups, label[: -len(member) - 1], member]
    return [*groups, label]
