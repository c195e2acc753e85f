"""Word's own numbering for headings, wherever it would show exactly the numbers that were given."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.content.blocks import Heading
from artifacts.documents.content.clause_numbers import shape_of
from artifacts.documents.content.numerals import numeral
from artifacts.documents.content.text_width import text_width
from artifacts.documents.content.theme import Manner
from artifacts.documents.formats.ooxml.markup import element, escape, insert_before
from artifacts.documents.formats.word.lists import Lists as ReadLists
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.lists import (
    CLAUSE_HANGS,
    Numbering,
    Stem,
    clause_levels,
    format_in,
    numbered,
)
from artifacts.documents.formats.word.writing.properties import colour_xml, indent
from artifacts.documents.package.elements import Element, attribute, children, find, remove

DEEPEST = 6
_COUNTS = re.compile(
    r"\d+|[一二三四五六七八九十百]+|[甲乙丙丁戊己庚辛壬癸①-⑳]|\b(?:[IVX]+|[ivx]+|[A-Za-z])\b"
)
# Those that Word and LibreOffice spell alike, as they do not 參.
_FORMATS = (
    *("decimal", "decimalZero", "decimalFullWidth", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter"),
    *(
        "taiwaneseCountingThousand",
        "ideographTraditional",
        "decimalEnclosedCircle",
    ),
)
_LATEST_START = 200


class Number(NamedTuple):
    """What a heading's paragraph needs: its `numbering`, and the `gap` before its words. One may be `typed`."""

    numbering: str = ""
    gap: str = ""
    typed: str = ""
    inset: str = ""
    stem: Stem | None = None
    # For a list below it whose numbers would look like the next heading's.
    list_inset: float = 0


class _Level(NamedTuple):
    """`pattern` is Word's, such as `%1.%2`. `level` is that of its headings."""

    level: int
    pattern: str
    format: str
    start: int


def heading_numbers(headings: Sequence[Heading], design: Design, *, has_clauses: bool) -> list[Number]:
    """`has_clauses`: paragraphs such as 2.1, which count on from their headings."""
    levels = sorted({level_of(each) for each in headings})
    theirs = _shown_by_styles(headings, design)
    if any(theirs) and all(
        each.number.rstrip(".") in ("", shown.rstrip("."))
        for each, shown in zip(headings, theirs, strict=True)
    ):
        return [Number(numbered(0) * each.is_unnumbered, "\t" * bool(each.number)) for each in headings]
    usual = {level: _usual_shape(headings, level) for level in levels}
    counted = [bool(each.number) and shape_of(each.number) == usual[level_of(each)] for each in headings]
    own = [each for each, is_counted in zip(headings, counted, strict=True) if is_counted]
    places: dict[int, str] = {}
    stems: dict[int, tuple[int, int]] = {}
    hang = max(_hang(headings, design), CLAUSE_HANGS[0] * has_clauses)
    for scheme in _schemes(own):
        goes_on = has_clauses and all(each.format == "decimal" for each in scheme)
        instance = _defined(
            scheme, hang, design, clause_levels(len(scheme)) * goes_on, is_linked=not any(theirs)
        )
        stems |= {scheme[-1].level: (instance, len(scheme))} if goes_on else {}
        places |= {each.level: numbered(instance, depth) for depth, each in enumerate(scheme)}
    numbers = []
    for heading, is_counted in zip(headings, counted, strict=True):
        gap, place = _gap(heading.number), places.get(level_of(heading))
        list_inset = hang * heading.number.rstrip(".").isdecimal()
        if is_counted and place:
            instance, depth = stems.get(level_of(heading), (0, -1))
            counts = tuple(map(int, re.findall(r"\d+", heading.number)))
            stem = Stem(instance, counts) if len(counts) == depth else None
            numbers.append(Number(place if any(theirs) else "", gap, stem=stem, list_inset=list_inset))
        else:
            inset = indent(hang, hang) if gap == "\t" else '<w:ind w:left="0" w:firstLine="0"/>'
            is_off = bool(place or any(theirs))
            numbers.append(Number(numbered(0) * is_off, gap, heading.number, inset * (is_off or gap == "\t")))
    return numbers


def level_of(heading: Heading) -> int:
    return min(heading.level, DEEPEST)


def _shown_by_styles(headings: Sequence[Heading], design: Design) -> list[str]:
    """The numbers that a template's own styles would give them."""
    if design.is_own:
        return []
    keys = {level: escape(design.style(f"heading {level}")) for level in set(map(level_of, headings))}
    lists, shown = ReadLists(design.package, Styles(design.package), lambda _: None), []
    for heading in headings:
        properties = element(f'<w:pPr><w:pStyle w:val="{keys[level_of(heading)]}"/></w:pPr>')
        marker = None if heading.is_unnumbered else lists.marker(properties, design.main)
        shown.append(marker[1] if marker else "")
    return shown


def _usual_shape(headings: Sequence[Heading], level: int) -> str:
    """An appendix may have a number of another kind."""
    shapes = Counter(shape_of(each.number) for each in headings if each.number and level_of(each) == level)
    return max(shapes, key=shapes.__getitem__, default="")


def _schemes(headings: list[Heading]) -> list[list[_Level]]:
    """A level counts within the one above, or else on its own, as articles do through chapters."""
    schemes: list[list[_Level]] = []
    for level in sorted(set(map(level_of, headings))):
        first = next(each.number for each in headings if level_of(each) == level)
        trials = (
            [*above, own] for above in (*schemes[-1:], []) for own in _readings(first, level, len(above))
        )
        if scheme := next((each for each in trials if _shows(each, headings)), None):
            schemes[len(schemes) - (len(scheme) > 1) :] = [scheme]
    return schemes


def _readings(number: str, level: int, depth: int) -> Iterator[_Level]:
    """The ways in which Word could come to show this as the first number of its level."""
    counts = _COUNTS.findall(number)
    if not 0 < len(counts) <= depth + 1 or "%" in number:
        return
    places = iter(range(depth + 2 - len(counts), depth + 2))
    pattern = _COUNTS.sub(lambda _: f"%{next(places)}", number)
    for format in _FORMATS:
        starts = (1,) if depth else range(format != "decimal", _LATEST_START)
        if (
            start := next((each for each in starts if numeral(each, format) == counts[-1]), None)
        ) is not None:
            yield _Level(level, pattern, format, start)


def _shows(scheme: list[_Level], headings: list[Heading]) -> bool:
    depths = {each.level: depth for depth, each in enumerate(scheme)}
    counts: list[int] = []
    for heading in (each for each in headings if level_of(each) in depths):
        depth = depths[level_of(heading)]
        if depth > len(counts):
            return False
        counts[depth:] = [counts[depth] + 1 if depth < len(counts) else scheme[depth].start]
        shown = scheme[depth].pattern
        for place, (count, level) in enumerate(zip(counts, scheme, strict=False), 1):
            shown = shown.replace(f"%{place}", numeral(count, level.format))
        if shown != heading.number:
            return False
    return True


def _gap(number: str) -> str:
    """Most hang in a column of their own. "Article 1" and 第1条 run in, and 一、 has its own space."""
    if not number or number.endswith(("、", "）", "．", "：")):
        return ""
    runs_in = re.search(r"\d" if number[0] == "第" else r"[^\W\dIVXivx]{2}", number)
    return " " if runs_in else "\t"


def _hang(headings: Sequence[Heading], design: Design) -> float:
    """One for all levels, so that their words line up."""
    hanging = [each for each in headings if _gap(each.number) == "\t"]
    widths = (text_width(each.number, design.type[f"heading {level_of(each)}"].size) for each in hanging)
    widening = 1 if any(each.number[0] == "第" for each in hanging) else design.widening
    return max(max(widths, default=0) * widening + 8, 21)


def _defined(scheme: list[_Level], hang: float, design: Design, deeper: str, *, is_linked: bool) -> int:
    levels, theme = "", design.theme
    is_marked = design.is_own and theme.manner is Manner.MINIMAL
    for depth, (level, pattern, format, start) in enumerate(scheme):
        gap = _gap(re.sub(r"%\d", numeral(start, format), pattern))
        levels += (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{format_in(design, format)}"/>'
            + f'<w:pStyle w:val="{escape(design.style(f"heading {level}"))}"/>' * is_linked
            + f'<w:suff w:val="{"space" if gap else "nothing"}"/>' * (gap != "\t")
            + f'<w:lvlText w:val="{escape(pattern)}"/><w:lvlJc w:val="left"/>'
            + f"<w:pPr>{indent(hang, hang)}</w:pPr>" * (gap == "\t")
            + f"<w:rPr>{colour_xml(theme.strong, theme)}</w:rPr>" * is_marked
            + "</w:lvl>"
        )
    numbering = Numbering(design)
    instance = numbering.instance(numbering.define(levels + deeper))
    for depth, each in enumerate(scheme if is_linked else ()):
        style = design.defined(f"heading {each.level}")
        _number(style, numbered(instance, depth))
        # A style that builds on it, as that of the contents' title often does, would be counted too.
        for other in children(design.styles, "style"):
            if (
                attribute(find(other, "basedOn")) == attribute(style, "styleId")
                and find(other, "pPr", "numPr") is None
            ):
                _number(other, numbered(0))
    return instance


def _number(style: Element, numbering: str) -> None:
    if (properties := find(style, "pPr")) is None:
        properties = insert_before(style, element("<w:pPr/>"), "rPr")
    remove(find(properties, "numPr"))
    earlier = ("keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl")
    properties.insert(sum(find(properties, name) is not None for name in earlier), element(numbering))
