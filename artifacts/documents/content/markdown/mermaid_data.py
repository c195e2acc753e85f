"""Mermaid that holds data: a pie or xychart is a chart, and a gantt or sequence a table."""

import re
from collections.abc import Callable

from artifacts.documents.content.blocks import Caption, Chart, Table
from artifacts.documents.content.charts import ChartKind, ChartStyle, Series
from artifacts.documents.errors import InputError

Label = Callable[[str], str]
_NUMBER = r"\d{1,15}(?:\.\d+)?"
_SETTING = re.compile(
    r"(showData|autonumber|(de)?activate|dateFormat|axisFormat|tickInterval|todayMarker|acc(Title|Descr))\b"
)
_STATES = ("done", "active", "crit", "milestone")


def read_data(title: str, body: str, label: Label) -> Chart | Table | None:
    """None for another kind. `label` reads a text as Mermaid spells it."""
    opening = re.match(r"(pie|xychart|gantt|sequenceDiagram)(?:-beta)?\b(?: +showData)?( horizontal)?", body)
    if not opening:
        return None
    lines = [
        line
        for each in body[opening.end() :].splitlines()
        if (line := each.strip()) and not _SETTING.match(line)
    ]
    title = next((label(line[6:]) for line in lines if line.startswith("title ")), title)
    lines = [line for line in lines if not line.startswith("title ")]
    if not lines:
        raise InputError(f"The Mermaid {opening[1]} has no slices, values or steps.")
    if opening[1] == "pie":
        return _pie(title, lines, label)
    if opening[1] == "xychart":
        return _xy(title, lines, label, is_across=bool(opening[2]))
    rows = (_tasks if opening[1] == "gantt" else _messages)(lines, label)
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    if not columns:
        raise InputError(f"The Mermaid {opening[1]} has no steps.")
    cells = [list(row) for row in zip(*columns, strict=True)]
    return Table(cells, has_header=False, caption=Caption(title) if title else None)


def _unread(line: str, advice: str) -> InputError:
    return InputError(f"The Mermaid has “{line[:60]}”: {advice}.")


def _pie(title: str, lines: list[str], label: Label) -> Chart:
    slices = []
    for line in lines:
        if not (found := re.fullmatch(rf'"(.*)"\s*:\s*({_NUMBER});?', line)):
            raise _unread(line, 'write each slice as "Name" : 42')
        slices.append((label(found[1]), float(found[2])))
    names, values = zip(*slices, strict=True)
    return Chart(ChartStyle(ChartKind.PIE, title), names, (Series(title, values),))


def _xy(title: str, lines: list[str], label: Label, *, is_across: bool) -> Chart:
    names: dict[str, str] = {}
    categories: tuple[str, ...] = ()
    series: dict[str, list[Series]] = {}
    for line in lines:
        found = re.fullmatch(
            r'([xy]-axis|bar|line)\s*("[^"]*"|[^\s\d\[-]*)\s*(?:\[(.*)\]|[-\d. ]+>[-\d. ]+)?', line
        )
        items = [label(item) for item in re.findall(r'\s*("[^"]*"|[^,]+)', found[3] or "")] if found else []
        if found and found[1].endswith("axis"):
            names[found[1]], categories = label(found[2]), tuple(items) or categories
        elif found and all(re.fullmatch(f"-?{_NUMBER}", item) for item in items):
            series.setdefault(found[1], []).append(Series(label(found[2]), tuple(map(float, items))))
        else:
            raise _unread(line, "write a `chart` block")
    drawn = series.get("bar") or series.get("line") or []
    # A line over bars of the same values only repeats them.
    others = {one.values for one in series.get("line", ())} - {one.values for one in drawn}
    is_named = len(drawn) == 1 or all(one.name for one in drawn)
    if not drawn or others or not is_named or {len(one.values) for one in drawn} != {len(categories) or -1}:
        raise InputError(
            "An xychart needs named bars or lines, with a value for each label: write a `chart` block."
        )
    kind = ChartKind.LINE if "bar" not in series else ChartKind.BAR if is_across else ChartKind.COLUMN
    style = ChartStyle(kind, title, x_title=names.get("x-axis", ""), y_title=names.get("y-axis", ""))
    return Chart(
        style, categories, tuple(Series(one.name or style.y_title or title, one.values) for one in drawn)
    )


def _tasks(lines: list[str], label: Label) -> list[list[str]]:
    """Dates stay as they are typed: working them out would take the firm's calendar."""
    rows, names, section = [], {}, ""
    for line in lines:
        name, colon, given = line.partition(":")
        if line.startswith("section "):
            section = label(line[8:])
        elif not colon:
            raise _unread(line, "write a table")
        else:
            parts = [part for each in given.split(",") if (part := each.strip()) not in _STATES]
            key, start, end = ["", "", "", *parts][-3:]
            names[key] = label(name)
            if start.startswith("after "):
                start = ", ".join(names.get(each, each) for each in start.split()[1:]) + " →"
            rows.append([section, names[key], start, "◆" if end == "0d" else end])
            section = ""
    return rows


def _messages(lines: list[str], label: Label) -> list[list[str]]:
    rows: list[list[str]] = []
    names: dict[str, str] = {}
    for line in lines:
        if party := re.fullmatch(r"(?:participant|actor) +(.+?)(?: as (.+))?", line):
            names[party[1]] = label(party[2] or party[1])
        elif sent := re.fullmatch(r"([^:>]+?) *--?(?:>>?|[x)])[+-]? *([^:]+?) *:(.*)", line):
            ends = (names.get(each, each) for each in sent.group(1, 2))
            rows.append([f"{len(rows) + 1}.", " → ".join(ends), label(sent[3])])
        else:
            raise _unread(line, "write a flowchart or a numbered list")
    return rows
