"""Reads the path that follows a marker, through whatever a model dressed it in. The literal reading goes first."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from artifacts.system.fence import MAX_PATH_BYTES
from artifacts.system.file_types import FORMATS, format_of

Exists = Callable[[str], bool]

CLOSERS = dict(zip("*_`\"'“‘「『《<([（【", "*_`\"'”’」』》>)]）】", strict=True))
_SPACE = " \t\r\n\u00a0\u3000"
OPENERS = "".join(CLOSERS) + _SPACE
_TRAILING = "".join(CLOSERS.values()) + _SPACE + ".,;:!?|~。，、；：！？"

_LINK_LABEL = re.compile(r"[\s*_]*+\[[^\]]{0,500}\]\(<?(?=/|file:)")
_FILE_URL = re.compile(r"file:(?://(?:localhost)?)?(?=/)", re.IGNORECASE)
# An extension that ends a name: `a.docx.bak` and `a.docx/b` are other files, and not `a.docx` with a remark.
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}+(?![A-Za-z0-9/]|[._-][A-Za-z0-9])")
_WORD = re.compile(r"[^\s，。、（]+")
_MARKDOWN_ESCAPE = re.compile(r"\\([_*()\[\] ])")
_ANOTHER_PATH = re.compile(r"(?:[\s,;，、；&]|and\b)++(?=[`\"']?/)")
_MAX_CUTS = 8


@dataclass(frozen=True)
class Reading:
    path: str
    end: int
    """Where the path and its own quotes end in the text."""


def find_path(text: str, exists: Exists) -> Reading | None:
    """The first reading of `text` that names a file."""
    return next((reading for reading in dict.fromkeys(_readings(text)) if exists(reading.path)), None)


def paths_in(text: str, exists: Exists) -> Iterator[str]:
    """The path that `text` begins with, or else the likeliest, for the note. Then any listed after it."""
    reading = find_path(text, exists) or _likeliest(text)
    yield reading.path
    if separator := _ANOTHER_PATH.match(text, reading.end, MAX_PATH_BYTES):
        yield from paths_in(text[separator.end() : MAX_PATH_BYTES], exists)


def _likeliest(text: str) -> Reading:
    literal, *undressed = _readings(text)
    known = (reading for reading in undressed if format_of(reading.path).extension in FORMATS)
    return next(known, undressed[0] if undressed else literal)


def _readings(text: str) -> Iterator[Reading]:
    text = text[: 2 * MAX_PATH_BYTES]
    yield Reading(text.strip(_SPACE), len(text.rstrip(_SPACE)))
    if "\0" in text:
        return
    link = _LINK_LABEL.match(text)
    start = link.end() if link else len(text) - len(text.lstrip(OPENERS))
    for end in _ends(text, start):
        for path in _spellings(text[start:end], encoded=link is not None):
            yield Reading(path, _past_quotes(text, start, end))


def _ends(text: str, start: int) -> list[int]:
    """Where the path may end, the longest first."""
    cuts = list(islice(_EXTENSION.finditer(text, start), _MAX_CUTS))
    cuts = cuts or list(islice(_WORD.finditer(text, start), _MAX_CUTS))
    ends = {len(text[:end].rstrip(_TRAILING)) for end in (len(text), *(cut.end() for cut in cuts))}
    return sorted((end for end in ends if end > start), reverse=True)


def _spellings(path: str, *, encoded: bool) -> Iterator[str]:
    if scheme := _FILE_URL.match(path):
        path = path[scheme.end() :]
    if scheme or encoded:
        yield unquote(path)
    yield path
    yield _MARKDOWN_ESCAPE.sub(r"\1", path)


def _past_quotes(text: str, start: int, end: int) -> int:
    for opener in reversed(text[:start]):
        if text[end : end + 1] == CLOSERS.get(opener):
            end += 1
    return end
