"""Finds the words to redact in a text as a person means them, whatever their case, width, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from artifacts.documents.errors import InputError
from artifacts.documents.formats.pdf.characters import as_meant
from artifacts.documents.formats.pdf.right_to_left import RIGHT_TO_LEFT

MAX_LENGTH = 1000
# Fewer digits than these are not looked for across cells and lines, where they would meet by chance.
SHORT_NUMBER = 6
# So many characters do not meet by chance at all.
_UNMISTAKABLE = 9
_DROPPED = re.compile(
    "[\0\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]"
)
_PLAIN = str.maketrans(
    dict.fromkeys("‐‒–—―−⁃─━⸺", "-")
    | dict.fromkeys("‘’ʼ`′", "'")
    | dict.fromkeys("‧・•∙⋅", "·")
    | {"ı": "i", "〜": "~", "゠": "=", "“": '"', "”": '"', "、": ","}
    # One person's name is written either way.
    | dict(zip("髙﨑𠮷", "高崎吉", strict=True))
)
# What writers put in or leave out as they please.
PUNCTUATION = ".,'\"()=_"
# Between digits these are dashes too: a Japanese keyboard gives the first, and OCR the second.
DASHES = "ー一~"
_IN_NUMBER = rf"[\s\-·,./()_{DASHES}]"
_SEPARATORS = re.compile(rf"(?<=\d){_IN_NUMBER}+(?=\d)|(?<=[a-z0-9])ー(?=[a-z0-9])|[\s\-·{PUNCTUATION}]+")
# An amount's point and a fraction's stroke are part of it, unlike those of 0912.345.678 and 2026/3/8.
_VALUE = re.compile(
    r"(?<![\w./])(?:(?:[1-9][\d,]*|0)?\.\d+|\d\d?/\d\d?)(?![./]?\d)|(?<=[a-z])[1-9][\d,]*\.\d+"
)
_BREAK = re.compile(r"[\s\-.'=]+")
# The voicing marks of kana and the last letter of a Korean syllable, which folding sets apart.
_SYLLABLE_ENDS = "(?![\u3099\u309a\u11a8-\u11ff])"
# Of the scripts that put spaces between words.
_LETTER = re.compile(r"(?=[^\W\d_])[\0-\u06ff]")


class Match(NamedTuple):
    """`word` counts the texts from 0. `is_longer` if it was inside a longer word or number, all of which this is."""

    word: int
    start: int
    end: int
    is_longer: bool = False


@cache
def folded(character: str) -> str:
    return _DROPPED.sub("", unicodedata.normalize("NFKD", as_meant(character)).casefold()).translate(_PLAIN)


def fold(text: str) -> str:
    return text.lower().replace("\0", "") if text.isascii() else "".join(map(folded, text))


class Word:
    def __init__(self, text: str) -> None:
        plain = fold(text).strip()
        parts = _parts(plain)
        self.characters = "".join(parts)
        if not self.characters.strip("*") or len(text) > MAX_LENGTH:
            raise InputError(
                f"redact: each text must have a word in it, and at most {MAX_LENGTH:,} characters."
            )
        self.breaks, self._signs = max(len(parts) - 1, len(_BREAK.findall(plain))), _signs(plain)
        self._last_part = parts[-1]
        self.is_short_number = len(self.characters) < SHORT_NUMBER and self.characters.isdigit()
        # Neither a keyword of PDF nor a part of one.
        self.is_distinctive = not self.characters.isascii() or bool(re.search(r"[\s\-·@]|\d{6}|\d,\d", plain))
        units = [(character, not at) for part in parts for at, character in enumerate(part)]
        # A telephone number's first 0 gives way to a country's code.
        is_telephone = re.fullmatch(r"0\d{8,10}", self.characters)
        pattern = [r"(?:0|\+\d{1,3})" if is_telephone else re.escape(units[0][0])]
        for (last, _), (character, is_apart) in pairwise(units):
            own = "[ー一-]" if character == "ー" else re.escape(character)
            pattern += [self._gap(last + character, is_apart), own]
        # Hebrew and Arabic are stored as they stand on the page.
        backwards = "|" + "".join(reversed(pattern)) if RIGHT_TO_LEFT.search(text) else ""
        first, last = (f"{re.escape(edge)}?" if edge in PUNCTUATION else "" for edge in (plain[0], plain[-1]))
        self.pattern = re.compile(first + "".join(pattern) + _SYLLABLE_ENDS + last + backwards)

    def _gap(self, pair: str, is_apart: bool) -> str:
        if pair.isdigit() and self.is_short_number:
            return rf"[\s,\-·(){DASHES}]*" if is_apart else r"(?:,(?=\d{3})| )?"
        if pair.isdigit():
            return f"{_IN_NUMBER}*"
        dash = "ー" * pair.isascii()
        return rf"[\s\-·+/{PUNCTUATION}{dash}]*" if is_apart else rf"[\s\-·.'={dash}]*"

    def is_meant(self, text: str, start: int, end: int) -> bool:
        """ "Ann" is not in "Japan now", nor "U.S." in "bus", nor 1250000 in 12,500.00."""
        found = text[start:end]
        if self.characters.isdigit() and (amount := re.fullmatch(r"(?:[1-9][\d,]*|0)\.(\d+)", found)):
            return amount[1] == self._last_part
        is_as_given = (
            len(_BREAK.findall(found.replace("-\n", ""))) <= self.breaks and _signs(found) >= self._signs
        )
        return len(self.characters) >= _UNMISTAKABLE or is_as_given or whole(text, start, end) == (start, end)


def _parts(text: str) -> list[str]:
    kept = _VALUE.sub(lambda value: value[0].replace(".", "\0").replace("/", "\1"), text)
    return [part.replace("\0", ".").replace("\1", "/") for part in _SEPARATORS.split(kept) if part]


def _signs(text: str) -> int:
    return len(re.findall(r"(?<=[a-z])[.']|[.'](?=[a-z])", text))


def whole(text: str, start: int, end: int) -> tuple[int, int]:
    """With the rest of a word or number that it cuts: what was left would give it away, or be another number."""
    while start and (step := _continues(text[start], text[max(start - 2, 0) : start][::-1])):
        start -= step
    while step := _continues(text[end - 1], text[end : end + 2]):
        end += step
    return start, end


def _continues(edge: str, beyond: str) -> int:
    if edge.isdigit():
        return 1 if beyond[:1].isdigit() else 2 if beyond[:1] in ",." and beyond[1:].isdigit() else 0
    return int(bool(_LETTER.match(edge) and _LETTER.match(beyond)))


class Wanted:
    """`seen` has the numbers of the words that have been removed from somewhere."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.words = [Word(text) for text in self.texts]
        self.characters = frozenset("".join(word.characters for word in self.words) + DASHES + "-")
        self.longest = max(len(word.characters) for word in self.words)
        self.seen: set[int] = set()

    def matches(self, text: str) -> Iterator[Match]:
        """In a text that is folded."""
        for number, word in enumerate(self.words):
            at = 0
            while found := word.pattern.search(text, at):
                at = found.start() + 1
                if word.is_meant(text, *found.span()):
                    start, end = whole(text, *found.span())
                    at = max(at, end - len(word.characters) + 1)
                    yield Match(number, start, end, (start, end) != found.span())

    def replaced(self, text: str, mark: str) -> str:
        places = [at for at, character in enumerate(text) for _ in folded(character)]
        kept, done = "", 0
        for match in sorted(self.matches("".join(map(folded, text))), key=lambda match: match.start):
            if places[match.start] >= done:
                kept += text[done : places[match.start]] + mark
            done = max(done, places[match.end - 1] + 1)
        return kept + text[done:]
