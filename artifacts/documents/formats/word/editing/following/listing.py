"""Which paragraphs a table of contents or of figures lists, by its own switches."""

import re
from typing import NamedTuple

from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Survey, text_of
from artifacts.documents.formats.word.editing.following.switches import Code, parsed
from artifacts.documents.formats.word.editing.following.values import style_named
from artifacts.documents.formats.word.styles import LEVELS
from artifacts.documents.package.elements import integer


class Item(NamedTuple):
    """What an entry says. `gap` stands between its number and its words."""

    level: int
    number: str
    words: str
    gap: str = "\t"

    @property
    def label(self) -> str:
        return f"{self.number}{self.gap}{self.words}" if self.number else self.words


def levels_in(switch: str) -> range:
    found = [int(each) for each in re.findall("[1-9]", switch)] or [1, LEVELS]
    return range(found[0], found[-1] + 1)


def item_of(survey: Survey, line: Line, level: int, words: str | None = None) -> Item:
    """An entry keeps one tab, as after a number that was typed."""
    first, tab, rest = (line.text if words is None else words).strip().replace("\n", " ").partition("\t")
    words = first + tab + rest.replace("\t", " ").lstrip()
    number = survey.numbers.get(line)
    return Item(level, number.marker, words, number.gap) if number else Item(level, "", words)


def listed(survey: Survey, contents: PlacedField, also: dict[str, int]) -> dict[Line, Item]:
    """In order. `also` has the levels of further styles."""
    code = parsed(contents.code)
    found = _captions(survey, code) | _headings(survey, code, also)
    own = range(contents.span.start.line.index, contents.span.end.line.index + (contents.span.end.offset > 0))
    scope = survey.bookmarks.get(code.switches.get("b", "").casefold())
    return {
        line: item
        for line, item in sorted(found.items(), key=lambda pair: pair[0].index)
        if item.words and line.index not in own
        if scope is None or scope.start.line.index <= line.index <= scope.end.line.index
    }


def _headings(survey: Survey, code: Code, also: dict[str, int]) -> dict[Line, Item]:
    switches = code.switches
    if not switches.keys() & set("acfltou"):
        switches = {"o": ""}
    levels = levels_in(switches.get("o", ""))
    styles = also | {f"heading {level}": level for level in levels if "o" in switches}
    for name, level in re.findall(r"([^,;，]+)(?:[,;，]\s*(\d)(?=\s*(?:[,;，]|$)))?", switches.get("t", "")):
        styles[style_named(name)] = integer(level, 1)
    found = {}
    for line, name in survey.style_names.items() if styles or "u" in switches else ():
        level = styles.get(name)
        if level is None and "u" in switches:
            outline = integer(survey.styles.inherited(line.properties, "outlineLvl"), LEVELS) + 1
            level = outline if outline in levels else None
        if level:
            found[line] = item_of(survey, line, level)
    return found


def _captions(survey: Survey, code: Code) -> dict[Line, Item]:
    """With \\a they are listed without their label and number."""
    label = (code.switches.get("c") or code.switches.get("a", "")).casefold()
    found = {}
    for field in survey.fields if label else ():
        if (
            field.kind == "SEQ"
            and parsed(field.code).subject == label
            and field.line.part == survey.package.main
        ):
            rest = text_of(field.line.nodes[field.span.end.offset :]).lstrip(" \t\u3000:：.．、-–—")
            found[field.line] = item_of(survey, field.line, 1, None if "c" in code.switches else rest)
    return found
