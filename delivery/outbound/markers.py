"""Finds the `📎DELIVER:` markers in a reply and takes them out of the text.

Whether a marker counts depends on where it stands: at the start of a line always, in a block quote or in inline
code never, and in mid-sentence only if it names a file. One pass, linear in the length of the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from delivery.outbound.marker_paths import CLOSERS, OPENERS, Exists, find_path, paths_in

MARKER = re.compile(r"📎[\ufe0e\ufe0f]?[ \t\u3000*_]{0,8}DELIVER[ \t\u3000*_]{0,8}[:：]")
MAX_MARKERS = 50
_MAX_CANDIDATES = 10 * MAX_MARKERS  # Each costs look-ups on the disk, whether or not it then counts.

_LINE = re.compile(r"[^\n\r]*(?:\r\n|\n|\r)|[^\n\r]+")
_DECORATION = OPENERS + "-+•·・●▪–—#~|\ufeff\u200b"
_ITEM = re.compile(r"(?:\d{1,3}[.)、．]|[xX]?\])?")
_QUOTE = re.compile(r"[\s*+-]*+(?:\d{1,3}[.)]\s*+)?>")
_FENCE = re.compile(r"\s*+(?:`{3,}+[^`]*+|~{3,}+.*+)\s*+")
_BACKTICKS = re.compile(r"`+")


class TooManyMarkers(ValueError):
    def __str__(self) -> str:
        return f"A reply may hold at most {MAX_MARKERS} markers."


@dataclass(frozen=True)
class Parsed:
    text: str
    paths: tuple[str, ...]
    own_words: str
    """`text` without the lines that only quote a marker."""


def parse(text: str, exists: Exists) -> Parsed:
    if not MARKER.search(text):
        return Parsed(text, (), text)
    paths: list[str] = []
    kept: list[str | None] = []
    own_words = []
    candidates = 0
    for line in _LINE.findall(text):
        markers = list(MARKER.finditer(line))
        leading = bool(markers) and _is_decoration(line[: markers[0].start()])
        meant = markers if leading else [] if _QUOTE.match(line) else _outside_code(line, markers)
        if meant or not markers:
            own_words.append(line)
        if (candidates := candidates + len(meant)) > _MAX_CANDIDATES:
            raise TooManyMarkers
        if leading:
            paths.extend(path for _, rest in _with_rest(line, meant) for path in paths_in(rest, exists))
            kept.append(None)
        else:
            kept.append(_take_from_sentence(line, meant, exists, paths))
        if len(paths) > MAX_MARKERS:
            raise TooManyMarkers
    if not paths:
        return Parsed(text, (), "".join(own_words))
    visible = "".join(_without_emptied_fences(kept)).rstrip()
    return Parsed(visible, tuple(paths), visible)


def _is_decoration(before: str) -> bool:
    return _ITEM.fullmatch(before.strip(_DECORATION)) is not None


def _outside_code(line: str, markers: list[re.Match[str]]) -> list[re.Match[str]]:
    if not markers:
        return []
    in_code = bytearray(len(line))
    opening = None
    for run in _BACKTICKS.finditer(line):
        if opening is None:
            opening = run
        elif run[0] == opening[0]:
            in_code[opening.start() : run.end()] = b"\1" * (run.end() - opening.start())
            opening = None
    return [marker for marker in markers if not in_code[marker.start()]]


def _with_rest(line: str, markers: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], str]]:
    """Each marker with what follows it, up to the next."""
    ends = [*(marker.start() for marker in markers[1:]), len(line)]
    for marker, end in zip(markers, ends, strict=False):
        yield marker, line[marker.end() : end]


def _take_from_sentence(line: str, markers: list[re.Match[str]], exists: Exists, paths: list[str]) -> str:
    pieces, position = [], 0
    for marker, rest in _with_rest(line, markers):
        if found := find_path(rest, exists):
            paths.append(found.path)
            start, end = marker.start(), marker.end() + found.end
            while start > position and end < len(line) and CLOSERS.get(line[start - 1]) == line[end]:
                start, end = start - 1, end + 1
            pieces.append(line[position:start])
            position = end
    return "".join([*pieces, line[position:]])


def _without_emptied_fences(lines: list[str | None]) -> Iterator[str]:
    """`None` stands where a marker line was."""
    block: list[str | None] = []
    for line in lines:
        is_fence = line is not None and _FENCE.fullmatch(line) is not None
        if block and is_fence:
            yield from _unless_emptied(block, line)
            block = []
        elif block or is_fence:
            block.append(line)
        elif line is not None:
            yield line
    yield from _unless_emptied(block, None)


def _unless_emptied(block: list[str | None], closing: str | None) -> Iterator[str]:
    if None not in block or any(line and line.strip() for line in block[1:]):
        yield from filter(None, [*block, closing])
