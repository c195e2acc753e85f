"""Finds a file's name in a text, however it is spelled there, and not where it is part of another name."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from urllib.parse import quote

ERASED = "[erased]"

# Of the scripts that put spaces between words. In the others, only a known name shows where one begins.
_LETTER = "[A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0300-\u052f]"
_BEGINS = rf"(?:(?<=%20)|(?<!{_LETTER})(?<!{_LETTER}[_-]))"
# A further extension, as in a.pdf.bak, and not the next sentence, as in a.pdf.Thanks.
_ENDS = r"(?![A-Za-z0-9])(?!\.(?-i:[a-z0-9]|[A-Z]{2}))"


def spellings(name: str) -> set[str]:
    forms = {name, unicodedata.normalize("NFD", name)}
    return forms | {quote(form) for form in forms}


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


class Name:
    """`others` gives the names of other files, of which some may hold this one. It is asked only if needed."""

    def __init__(self, name: str, others: Callable[[], Iterable[str]] = tuple) -> None:
        self.name, self.spellings, self._known = name, spellings(name), others
        begins = _BEGINS if re.match(_LETTER, name) else ""
        self._pattern = re.compile(f"{begins}(?:{_any_of(self.spellings)}){_ENDS}", re.IGNORECASE)

    @cached_property
    def _others(self) -> re.Pattern[str] | None:
        longer = [each for other in self._known() if len(other) > len(self.name) for each in spellings(other)]
        return re.compile(_any_of(longer), re.IGNORECASE) if longer else None

    def strike(self, text: str) -> str:
        spans = [other.span() for other in self._others.finditer(text)] if self._others else []

        def struck(found: re.Match[str]) -> str:
            in_another = any(start <= found.start() and found.end() <= end for start, end in spans)
            return found[0] if in_another else ERASED

        return self._pattern.sub(struck, text)

    def is_in(self, text: str) -> bool:
        return self.strike(text) != text


class ArchiveNames:
    """Each begins with a time, so it means its file wherever it stands."""

    def __init__(self, names: Collection[str]) -> None:
        self.spellings = {spelling for name in names for spelling in spellings(name)}
        self._pattern = re.compile(_any_of(self.spellings), re.IGNORECASE)

    def strike(self, text: str) -> str:
        return self._pattern.sub(ERASED, text)
