"""Replaces text and fills placeholders in the passages of any format."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.content.text_map import NOTE_MARK, Edit, Passage, common_ends
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.operations.staging import before_and_after, stage

MAX_LISTED = 50
_ADVICE = "it must match exactly, within one paragraph or one cell"
# These look like any other space to whoever read the text.
_SPACE = "[ \u00a0\n]"
# A note's mark stands in the text, but people leave it out when they quote.
_MARKS = f"(?:{NOTE_MARK})*"
# How a table's Markdown shows these.
_ESCAPED = {"\\|": "|", "<br>": "\n"}


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip("{} ").casefold()


def _places(count: int) -> str:
    return "1 place" if count == 1 else f"{count:,} places"


def _units(old: str) -> Iterator[str]:
    """A pattern for each character."""
    for unit in re.findall(r"(?s)\\\||<br>|.", old):
        if unit in _ESCAPED:
            yield f"(?:{re.escape(unit)}|{re.escape(_ESCAPED[unit])})"
        else:
            yield _SPACE if unit == " " else re.escape(unit)


class Substitution:
    """All replacements and placeholders in one pass, so that new text is never replaced again.

    With no `fill` at all, placeholders are not looked for.
    """

    def __init__(self, replace: Mapping[str, str], fill: Mapping[str, str] | None = None) -> None:
        if "" in replace:
            raise InputError("The text to replace is empty.")
        self._replace, self._fill = replace, fill or {}
        self._placeholders = [] if fill is None else [PLACEHOLDER.pattern]
        self._names = {_key(name): name for name in self._fill}
        self._olds = sorted(replace, key=len, reverse=True)
        self._pattern = self._compiled(between="")
        self._replaced: Counter[str] = Counter()
        self._filled: Counter[str] = Counter()
        self._unfilled: dict[str, None] = {}
        self._obstacles: dict[str, list[str]] = defaultdict(list)

    def _compiled(self, between: str) -> re.Pattern[str]:
        olds = (between.join(_units(old)) for old in self._olds)
        return re.compile("|".join([*(f"({old})" for old in olds), *self._placeholders]))

    @cached_property
    def _pattern_across_marks(self) -> re.Pattern[str]:
        return self._compiled(between=_MARKS)

    def apply(self, editor: Editor, at: str | None = None, count: int | None = None) -> None:
        changes: list[str] = []
        for passage in editor.passages(at, lambda text: "[^" in text or self._pattern.search(text)):
            if edits := list(self._edits(passage)):
                if passage.counted:
                    changes.append(before_and_after(passage, edits) if len(changes) < MAX_LISTED else "")
                stage(passage, edits)
        self._account_for_replacing(editor, at, count)
        if self._placeholders:
            self._account_for_filling(editor.report)
        editor.report.done += changes[:MAX_LISTED]
        if len(changes) > MAX_LISTED:
            editor.report.done.append(f"  and {len(changes) - MAX_LISTED:,} more")

    def _edits(self, passage: Passage) -> Iterator[Edit]:
        text = passage.map.text
        has_marks = "[^" in text and any(
            piece.text.startswith("[^") and not piece.write for piece in passage.map.pieces
        )
        pattern = self._pattern_across_marks if has_marks else self._pattern
        position = 0
        while match := pattern.search(text, position):
            edit = (self._filling if match.lastgroup else self._replacement)(match, passage)
            position = match.end() if edit else match.start() + 1
            if edit:
                yield edit

    def _replacement(self, match: re.Match[str], passage: Passage) -> Edit | None:
        old = self._olds[(match.lastindex or 1) - 1]
        meant, new = old, self._replace[old]
        for shown, character in _ESCAPED.items():
            if shown in old and shown not in match[0]:
                meant, new = meant.replace(shown, character), new.replace(shown, character)
        edit = Edit(*match.span(), _as_found(match[0], meant, new))
        if obstacle := passage.map.obstacle(edit):
            self._obstacles[old].append(obstacle)
            return None
        self._replaced[old] += passage.counted
        return edit

    def _filling(self, match: re.Match[str], passage: Passage) -> Edit | None:
        name = match["name"] if match["name"] in self._fill else self._names.get(_key(match["name"]))
        if name is None:
            if passage.counted and not passage.map.overlaps(Edit(*match.span(), "")):
                self._unfilled[match[0]] = None
            return None
        self._filled[name] += passage.counted
        return Edit(*match.span(), self._fill[name])

    def _account_for_replacing(self, editor: Editor, at: str | None, count: int | None) -> None:
        """An edit that found nothing to change must not pass for done."""
        for old, new in self._replace.items():
            found = self._replaced[old]
            left = dict.fromkeys([*self._obstacles[old], *(() if at else editor.left_alone(old, new))])
            if not found:
                cause = f"was not found{f' in {at}' if at else ''}; {_ADVICE}"
                if not left and at and (elsewhere := dict.fromkeys(editor.left_alone(old, new))):
                    cause += f". It stands in {' and '.join(elsewhere)}, which a replacement leaves alone"
                elif left:
                    cause = f"stands only in {' and '.join(left)}, which a replacement leaves alone"
                raise InputError(f'"{old}" {cause}. Nothing was written.')
            if count not in (None, found):
                raise InputError(f'"{old}" stands in {_places(found)}, not {count:,}. Nothing was written.')
            for place in left:
                editor.report.warn("not_replaced", f'"{old}" also stands in {place}, where it was left.')
            done = f'Replaced "{old}" with "{new}" in {_places(found)}.'
            editor.report.done.append(" ".join(done.splitlines()))

    def _account_for_filling(self, report: Report) -> None:
        unused = [name for name in self._fill if not self._filled[name]]
        left = some(list(self._unfilled), 20)
        if unused and len(unused) == len(self._fill):
            raise InputError(
                f"There is no placeholder for {quoted(unused)}; the document has {left or 'none'}."
            )
        if self._fill:
            report.done.append(f"Filled placeholders in {_places(self._filled.total())}.")
        if unused:
            report.warn("unused_value", f"There is no placeholder for {quoted(unused)}.")
        # What an earlier operation left unfilled may be filled by now.
        report.findings = [finding for finding in report.findings if finding.code != "leftover_placeholder"]
        if left:
            report.warn("leftover_placeholder", f"Not filled in: {left}.")


def _as_found(found: str, old: str, new: str) -> str:
    """`new`, with the marks and special spaces that the document has in the words that stay."""
    if found == old:
        return new
    head, tail = common_ends(old, new)
    units = re.findall(f"(?s).{_MARKS}", found) if len(found) != len(old) else list(found)
    if len(units) != len(old):
        return new
    return "".join([*units[:head], new[head : len(new) - tail], *units[len(units) - tail :]])
