"""Finds the words to redact in a text as a person means them, whatever their case, width and spacing."""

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
    dict.fromkeys("‐‒–—―−", "-") | dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("‧・•", "·") | {"ı": "i"}
)
_SPACING = re.compile(r"[\s\-·]+|(?<=\d)[\s\-,()]+(?=\d)")
_BREAK = re.compile(r"[\s-]+")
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
        parts = [part for part in _SPACING.split(re.sub(r"^\((?=\d+\))", "", fold(text).strip())) if part]
        self.characters = "".join(parts)
        if not self.characters.strip("*") or len(text) > MAX_LENGTH:
            raise InputError(
                f"redact: each text must have a word in it, and at most {MAX_LENGTH:,} characters."
            )
        self._breaks = len(parts) - 1
        self.is_short_number = len(self.characters) < SHORT_NUMBER and self.characters.isdigit()
        # Neither a keyword of PDF nor a part of one.
        self.is_distinctive = bool(
            self._breaks or not self.characters.isascii() or re.search(r"@|\d{6}", self.characters)
        )
        units = [(character, not at) for part in parts for at, character in enumerate(part)]
        pattern = [re.escape(units[0][0])]
        for (last, _), (character, is_apart) in pairwise(units):
            pattern += [self._gap(last + character, is_apart), re.escape(character)]
        # Hebrew and Arabic are stored as they stand on the page.
        backwards = "|" + "".join(reversed(pattern)) if RIGHT_TO_LEFT.search(text) else ""
        self.pattern = re.compile("".join(pattern) + _SYLLABLE_ENDS + backwards)

    def _gap(self, pair: str, is_apart: bool) -> str:
        if pair.isdigit() and self.is_short_number:
            return r"[\s,-]*" if is_apart else r"(?:,(?=\d{3})| )?"
        if pair.isdigit():
            return r"[\s\-,./()]*"
        return r"[\s\-·_.,+]*" if is_apart else r"[\s\-·]*"

    def is_meant(self, text: str, start: int, end: int) -> bool:
        """ "Ann" is not in "Japan now", nor 1250000 in 12,500.00."""
        found = text[start:end]
        if self.characters.isdigit() and re.fullmatch(r"[\d,]+\.\d+", found):
            return False
        breaks = len(_BREAK.findall(found.replace("-\n", "")))
        is_long = len(self.characters) >= _UNMISTAKABLE
        return is_long or breaks <= self._breaks or whole(text, start, end) == (start, end)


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
        self.characters = frozenset("".join(word.characters for word in self.words))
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
