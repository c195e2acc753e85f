"""What caption numbers and cross-references come to.

Programs and their languages spell some of them differently, so each has several spellings, the usual one first.
The result that is stored tells which of them a document uses.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from artifacts.documents.content.numerals import numeral
from artifacts.documents.formats.word.editing.following.numbering import without_words
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField, Span, Survey
from artifacts.documents.formats.word.editing.following.switches import Code, parsed
from artifacts.documents.formats.word.styles import LEVELS
from artifacts.documents.package.elements import Element, attribute, find, integer, is_true, local

# Empty where it cannot be worked out.
Spellings = tuple[str, ...]

_NUMERALS = {
    "ARABIC": "decimal",
    "ORDINAL": "ordinal",
    "CARDTEXT": "cardinalText",
    "ORDTEXT": "ordinalText",
    "CHINESENUM1": "taiwaneseCounting chineseCounting",
    "CHINESENUM2": "ideographLegalTraditional chineseLegalSimplified",
    "CHINESENUM3": "taiwaneseCountingThousand chineseCountingThousand",
    "DBNUM1": "ideographDigital taiwaneseCounting koreanDigital",
    "DBNUM2": "japaneseCounting ideographLegalTraditional koreanCounting",
    "DBNUM3": "japaneseLegal japaneseCounting decimalFullWidth",
    "DBCHAR": "decimalFullWidth",
    "SBCHAR": "decimal",
    "AIUEO": "aiueoFullWidth aiueo",
    "IROHA": "irohaFullWidth iroha",
    "CIRCLENUM": "decimalEnclosedCircle",
    "GANADA": "ganada",
    "CHOSUNG": "chosung",
    "GB1": "decimalEnclosedFullstop",
    "GB2": "decimalEnclosedParen",
    "GB3": "decimalEnclosedCircleChinese",
    "GB4": "ideographEnclosedCircle",
    "ZODIAC1": "ideographTraditional",
    "ZODIAC2": "ideographZodiac",
}
_CASES = {
    "UPPER": str.upper,
    "LOWER": str.lower,
    "CAPS": str.title,
    "FIRSTCAP": lambda s: s[:1].upper() + s[1:],
}
_POSITIONS = (
    ("above", "below"),
    ("上方", "下方"),
    ("上面", "下面"),
    ("上述", "下述"),
    ("上記", "下記"),
    ("上", "下"),
    ("위", "아래"),
    ("oben", "unten"),
    ("ci-dessus", "ci-dessous"),
)
_HEADING = re.compile(r"(?:heading|標題|标题|見出し|제목|überschrift|titre|título|titolo|kop)? ?([1-9])")


def style_named(name: str) -> str:
    """A field names a built-in heading by its level, or in the language of the Word that made it."""
    found = _HEADING.fullmatch(name := name.strip().lower())
    return f"heading {found[1]}" if found else name


def code_of(field: PlacedField, survey: Survey) -> Code:
    """A bookmark's name alone is a reference to it."""
    code = parsed(field.code)
    is_bare = code.kind.casefold() in survey.bookmarks and not code.words and code.kind not in ("TOC", "PAGE")
    return parsed(f"REF {field.code}") if is_bare else code


class Values:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def of(self, field: PlacedField) -> Spellings:
        code, survey = code_of(field, self._survey), self._survey
        if code.kind == "SEQ":
            return _counted(self.counts[field], code) if field in self.counts else ()
        if code.kind == "STYLEREF":
            line = self._nearest(style_named(code.subject), field.line)
            return self.of_line(line, code, field.line) if line else ()
        span = survey.bookmarks.get(code.subject)
        if span is None or span.start.line.is_gone:
            return ()
        if code.kind == "NOTEREF":
            own = self._note_in(span)
        elif code.switches.keys() & set("nrw"):
            own = self.of_line(span.start.line, code, field.line)
        elif span.start.order <= field.span.start.order < span.end.order:
            # It would quote itself.
            own = ()
        else:
            own = ("",) if "p" in code.switches else _dressed((survey.text(span).strip("\n"),), code)
        if "p" in code.switches and field.line.part == span.start.line.part:
            is_below = span.start.order > field.span.start.order
            return tuple(f"{text} {words[is_below]}".strip() for text in own for words in _POSITIONS)
        return own

    def of_line(self, line: Line, code: Code, origin: Line) -> Spellings:
        """Its words, or its number if the code asks for that."""
        if not (asked := code.switches.keys() & set("nrws")):
            return _dressed((line.text.strip(),), code)
        if (number := self._survey.numbers.get(line)) is None:
            return ()
        relative = number.shared_with(self._survey.numbers.get(origin))
        first = 0 if "w" in asked else relative if "r" in asked else LEVELS
        starts = (first, relative, 0, LEVELS)
        texts = [number.spelled(start, with_stops=stops) for start in starts for stops in (False, True)]
        whole, bare = (*texts, number.marker), tuple(map(without_words, texts))
        return _dressed((*bare, *whole) if code.switches.keys() & set("st") else (*whole, *bare), code)

    @cached_property
    def counts(self) -> dict[PlacedField, int]:
        counts: dict[PlacedField, int] = {}
        latest: dict[str, tuple[int, int]] = {}
        main = self._survey.package.main
        for field in self._survey.fields:
            code = parsed(field.code)
            if code.kind != "SEQ" or field.line.part != main or len(code.words) != 1 or field.is_in_contents:
                continue
            count, index = latest.get(code.subject, (0, -1))
            if (level := integer(code.switches.get("s"))) and self._has_heading(
                level, index, field.line.index
            ):
                count = 0
            count = integer(code.switches.get("r"), count + ("c" not in code.switches))
            counts[field], latest[code.subject] = count, (count, field.line.index)
        return counts

    @cached_property
    def _styled(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for line, name in self._survey.style_names.items():
            found[name].append(line.index)
        return found

    def _has_heading(self, level: int, after: int, until: int) -> bool:
        places = (self._styled.get(f"heading {each}", []) for each in range(1, min(level, LEVELS) + 1))
        return any(bisect_right(each, after) < bisect_right(each, until) for each in places)

    def _nearest(self, style: str, origin: Line) -> Line | None:
        """The last of this style before the field, or else the first after it."""
        if not (places := self._styled.get(style)) or origin.part != self._survey.package.main:
            return None
        return self._survey.lines[places[max(bisect_right(places, origin.index) - 1, 0)]]

    def _note_in(self, span: Span) -> Spellings:
        lines = range(span.start.line.index, span.end.line.index + 1)
        notes = (each for index in lines for each in self._notes.get(index, ()))
        return next((own for order, own in notes if span.start.order <= order <= span.end.order), ())

    @cached_property
    def _notes(self) -> dict[int, list[tuple[tuple[int, int], Spellings]]]:
        """By line. Numbers that begin anew on each page cannot be told."""
        survey = self._survey
        found: dict[int, list[tuple[tuple[int, int], Spellings]]] = defaultdict(list)
        settings = survey.package.related_xml(survey.package.main, "settings")
        counts: dict[str, tuple[Element | None, int]] = {}
        for spot, reference in survey.notes:
            if is_true(attribute(reference, "customMarkFollows")):
                continue
            kind, section = local(reference).removesuffix("Reference"), survey.sections.get(spot.line)
            restart, start, style = (
                attribute(find(section, f"{kind}Pr", name)) or attribute(find(settings, f"{kind}Pr", name))
                for name in ("numRestart", "numStart", "numFmt")
            )
            last, count = counts.get(kind, (section, 0))
            count = 0 if last is not section and restart == "eachSect" else count
            counts[kind] = section, count + 1
            shown = numeral(
                integer(start, 1) + count, style or ("lowerRoman" if kind == "endnote" else "decimal")
            )
            found[spot.line.index].append((spot.order, () if restart == "eachPage" else (shown,)))
        return found


def _counted(count: int, code: Code) -> Spellings:
    if "h" in code.switches and not code.formats:
        return ("",)
    texts: Spellings = (str(count).zfill(code.switches.get("#", "").count("0")),)
    if re.search("[^0#]", code.switches.get("#", "")):
        return ()
    for name in code.formats:
        if name.upper() in ("ROMAN", "ALPHABETIC"):
            kind = "Roman" if name.upper() == "ROMAN" else "Letter"
            texts = (numeral(count, ("upper" if name[0].isupper() else "lower") + kind),)
        elif name.upper() in _CASES:
            texts = tuple(map(_CASES[name.upper()], texts))
        elif name.upper() != "ARABIC":
            texts = tuple(numeral(count, style) for style in _NUMERALS.get(name.upper(), "").split())
    return texts


def _dressed(texts: Spellings, code: Code) -> Spellings:
    """With a format for numbers, a reference to "Figure 3" gives the 3 alone."""
    if "#" in code.switches or any(name.upper() not in _CASES for name in code.formats):
        numbers = [re.findall(r"\d+", text) for text in texts]
        if any(len(each) != 1 for each in numbers):
            return ()
        return tuple(
            text
            for each in numbers
            for text in _counted(int(each[0]), code._replace(switches={"#": code.switches.get("#", "")}))
        )
    for name in code.formats:
        texts = tuple(map(_CASES[name.upper()], texts))
    return texts
