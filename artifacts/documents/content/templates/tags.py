"""Finds the tags in a text, as a word processor and an input method leave them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from artifacts.documents.content.placeholders import TAG

_STATEMENT = re.compile(r"(?:(?P<unit>tr|tc|p|r)\s+)?(?P<word>end ?\w+|else ?if\b|\w+)\s*(?P<rest>.*)", re.I)
_SPELLINGS = {"elseif": "elif", "elsif": "elif"}
_KNOWN = ("if", "elif", "else", "endif", "for", "endfor", "set")
_UNSEEN = re.compile("[\u200b-\u200f\u2060\ufeff\xad]")


class Tag(NamedTuple):
    """`word` is "" for `{{…}}`, the keyword of a statement, or "?" for one that is not of this language.

    `unit` is docxtpl's prefix, such as the "tr" of `{%tr if … %}`.
    """

    start: int
    end: int
    typed: str
    word: str
    source: str
    unit: str = ""


def has_tags(text: str) -> bool:
    return "{" in text and TAG.search(text) is not None


def tags(text: str) -> tuple[Tag, ...]:
    return _tags(text) if "{" in text else ()


@lru_cache(4096)
def _tags(text: str) -> tuple[Tag, ...]:
    return tuple(map(_tag, TAG.finditer(text)))


def _tag(match: re.Match[str]) -> Tag:
    if name := match["name"]:
        source = re.sub(r"^-\s+|\s+-$", "", _UNSEEN.sub("", name))
        return Tag(*match.span(), match[0], "", source)
    parts = _STATEMENT.match(_UNSEEN.sub("", match["statement"]).strip())
    assert parts is not None
    word = unicodedata.normalize("NFKC", parts["word"]).lower().replace(" ", "")
    word = _SPELLINGS.get(word, word)
    known = word if word in _KNOWN else "?"
    return Tag(*match.span(), match[0], known, parts["rest"], (parts["unit"] or "").lower())
