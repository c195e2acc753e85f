"""Replaces text and fills placeholders in the passages of any format."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from artifacts.documents.content.change_list import ChangeList
from artifacts.documents.content.match_edges import Edges, Fit
from artifacts.documents.content.placeholders import PLACEHOLDER
from artifacts.documents.content.selection import quoted, some
from artifacts.documents.content.staging import names_comment, stage, warn_of_comment
from artifacts.documents.content.text_map import Edit, Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.operations.quoted_text import as_stored, pattern_of
from artifacts.documents.operations.replacement import Replacement, places


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip("{} ").casefold()


def _has_marks(passage: Passage) -> bool:
    pieces = passage.map.pieces if "[^" in passage.map.text else ()
    return any(piece.text.startswith("[^") and not piece.write for piece in pieces)


class Substitution:
    """All replacements and placeholders in one pass, so that new text is never replaced again.

    With no `fill` at all, placeholders are not looked for.
    """

    def __init__(self, replace: Mapping[str, str], fill: Mapping[str, str] | None = None) -> None:
        if "" in replace:
            raise InputError("The text to replace is empty.")
        self._replacements = [Replacement(old, new) for old, new in replace.items()]
        self._longest_first = sorted(self._replacements, key=lambda each: len(each.old), reverse=True)
        self._fill = fill or {}
        self._placeholders = [] if fill is None else [PLACEHOLDER.pattern]
        self._names = {_key(name): name for name in self._fill}
        self._pattern = self._compiled(across_marks=False)
        self._filled: Counter[str] = Counter()
        self._unfilled: dict[str, None] = {}
        self._unfillable: dict[str, dict[str, None]] = defaultdict(dict)

    def _compiled(self, *, across_marks: bool) -> re.Pattern[str]:
        olds = (pattern_of(each.old, across_marks=across_marks) for each in self._longest_first)
        return re.compile("|".join([*(f"({old})" for old in olds), *self._placeholders]))

    @cached_property
    def _pattern_across_marks(self) -> re.Pattern[str]:
        return self._compiled(across_marks=True)

    def apply(self, editor: Editor, at: str | None = None, count: int | None = None) -> None:
        self._look_for_whole_words(editor, at)
        changes, spares_comments = ChangeList(), not names_comment(at)
        for passage in self._passages(editor, at):
            if not (self._replacements or self._fill) and editor.is_deleted(passage):
                continue
            if edits := list(self._edits(passage, is_spared=spares_comments and passage.is_comment)):
                if passage.place:
                    changes.add(passage, edits)
                stage(passage, edits)
                warn_of_comment(passage, editor.report)
        for replacement in self._replacements:
            replacement.account(editor, at, count)
        if self._placeholders:
            self._account_for_filling(editor.report)
        editor.report.done += changes.lines()

    def _passages(self, editor: Editor, at: str | None) -> Iterable[Passage]:
        return editor.passages(at, lambda text: "[^" in text or self._pattern.search(text))

    def _look_for_whole_words(self, editor: Editor, at: str | None) -> None:
        """Before anything is changed, since a workbook stores each change at once."""
        waiting = set(self._replacements)
        for passage in self._passages(editor, at) if waiting else ():
            edges = Edges(passage.map.text)
            for replacement, match in self._matches(passage):
                if replacement and edges.fit(*match.span()) is Fit.WHOLE:
                    replacement.stands_whole = True
                    waiting.discard(replacement)
            if not waiting:
                return

    def _matches(self, passage: Passage) -> Iterator[tuple[Replacement | None, re.Match[str]]]:
        """All of them, overlapping or not: by their start, and the longest first. A placeholder's come with None."""
        text, across_marks = passage.map.text, _has_marks(passage)
        pattern = self._pattern_across_marks if across_marks else self._pattern
        position = 0
        while match := pattern.search(text, position):
            position = match.start() + 1
            if match.lastgroup:
                yield None, match
                continue
            first, *shorter = self._longest_first[(match.lastindex or 1) - 1 :]
            yield first, match
            for other in (each for each in shorter if each.old[0] == first.old[0]):
                if found := other.pattern(across_marks=across_marks).match(text, match.start()):
                    yield other, found

    def _edits(self, passage: Passage, *, is_spared: bool) -> Iterator[Edit]:
        edges, position = Edges(passage.map.text), 0
        for replacement, match in self._matches(passage):
            if match.start() < position:
                continue
            if replacement:
                edit = Edit(*match.span(), as_stored(match[0], replacement.old, replacement.new))
                if replacement.takes(edit, passage, edges, is_spared=is_spared):
                    position = match.end()
                    yield edit
            elif filling := self._filling(match, passage, is_spared=is_spared):
                position = match.end()
                yield filling

    def _filling(self, match: re.Match[str], passage: Passage, *, is_spared: bool) -> Edit | None:
        name = match["name"] if match["name"] in self._fill else self._names.get(_key(match["name"]))
        if name is None:
            if passage.counted and not is_spared and not passage.map.overlaps(Edit(*match.span(), "")):
                self._unfilled[match[0]] = None
            return None
        edit = Edit(*match.span(), self._fill[name])
        if obstacle := f"a comment ({passage.at})" if is_spared else passage.map.obstacle(edit):
            self._unfillable[match[0]][obstacle] = None
            return None
        self._filled[name] += passage.counted
        return edit

    def _account_for_filling(self, report: Report) -> None:
        unused = [name for name in self._fill if not self._filled[name]]
        left = some(list(self._unfilled), 20)
        spared = [
            f"{placeholder} stands in {some(list(obstacles))}, where it was left."
            for placeholder, obstacles in self._unfillable.items()
        ]
        if unused and len(unused) == len(self._fill):
            cause = f"There is no placeholder for {quoted(unused)}; the document has {left or 'none'}."
            raise InputError(" ".join([cause, *spared]))
        for message in spared:
            report.warn("not_replaced", message)
        if self._fill:
            report.done.append(f"Filled placeholders in {places(self._filled.total())}.")
        if unused:
            report.warn("unused_value", f"There is no placeholder for {quoted(unused)}.")
        # What an earlier operation left unfilled may be filled by now.
        report.findings = [finding for finding in report.findings if finding.code != "leftover_placeholder"]
        if left:
            report.warn("leftover_placeholder", f"Not filled in: {left}.")
