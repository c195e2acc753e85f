"""pandoc's grid tables, which are drawn with `+`, `-` and `|`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from textwrap import dedent
from unicodedata import east_asian_width

_RULE = re.compile(r" ?:?[-=]{2,}:? ?")
_ALIGNS = {(True, True): "center", (False, True): "right", (True, False): "left"}


@dataclass
class _Cell:
    row: int
    columns: int
    rows: int = 1
    lines: list[str] = field(default_factory=list)


def grid_rows(lines: list[str]) -> Iterator[tuple[int, list[tuple[str, str, str]]]]:
    """Each row's line, and its cells' tags, HTML attributes and Markdown."""
    fullest = max((line for line in lines if not line.strip("+-=:")), key=lambda line: line.count("+"))
    edges = [index for index, each in enumerate(fullest) if each == "+"]
    column_at = {edge: column for column, edge in enumerate(edges)}
    rows: list[tuple[int, list[tuple[int, _Cell]]]] = [(1, [])]
    unfinished: dict[int, _Cell] = {}
    headers, aligns = 0, {}
    for number, line in enumerate(lines):
        is_rule = bool(re.search(r"\+:?[-=]+:?\+", line))
        for column, columns, text in _parts(line, "+|" if is_rule else "|", column_at):
            if is_rule and (_RULE.fullmatch(text) or text in ("-", "=")):
                for each in range(column, column + columns):
                    unfinished.pop(each, None)
                if align := _ALIGNS.get((text[0] == ":", text[-1] == ":")):
                    aligns[column] = f"align={align}"
                continue
            if column not in unfinished:
                unfinished[column] = _Cell(len(rows), columns)
                rows[-1][1].append((column, unfinished[column]))
            unfinished[column].lines.append(text.rstrip())
            unfinished[column].rows = len(rows) - unfinished[column].row + 1
        if is_rule and number:
            headers = headers or (len(rows) if "==" in line else 0)
            rows.append((number + 1, []))
    for index, (number, cells) in enumerate(rows):
        name = "th" if index < headers else "td"
        spans = (f"colspan={cell.columns} rowspan={cell.rows} {aligns.get(at, '')}" for at, cell in cells)
        texts = (dedent("\n".join(cell.lines)).strip() for _, cell in cells)
        if cells:
            yield number, [(name, span, text) for span, text in zip(spans, texts, strict=True)]


def _parts(line: str, bars: str, column_at: dict[int, int]) -> Iterator[tuple[int, int, str]]:
    """Column, columns and text. Models seldom line the bars up, so places count only where some are missing."""
    found = [index for index, each in enumerate(line) if each in bars and line[index - 1 : index] != "\\"]
    places = [0, *accumulate(1 + (east_asian_width(each) in "WF") for each in line)]
    columns = [column_at.get(places[index], -1) for index in found]
    if -1 in columns:
        columns = list(range(len(found)))
    for (start, end), (first, last) in zip(pairwise(found), pairwise(columns), strict=True):
        yield first, last - first, line[start + 1 : end]
