"""Replaces text and fills placeholders in the passages of any format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from heapq import merge
from typing import TYPE_CHECKING

from artifacts.documents.content.change_list import ChangeList
from artifacts.documents.content.match_edges import Edges, Fit
from artifacts.documents.content.placeholders import TAG, mistyped_tags
from artifacts.documents.content.staging import names_comment, stage, warn_of_comment
from artifacts.documents.content.text_map import Edit, Passage
from artifacts.documents.errors import InputError
from artifacts.documents.formats.editor import Editor
from artifacts.documents.operations.quoted_text import as_stored, pattern_of
from artifacts.documents.operations.replacement import Replacement

if TYPE_CHECKING:
    from artifacts.documents.content.templates.filling import Filling


def _has_braces(text: str) -> bool:
    return "{" in text or "｛" in text


def _has_marks(passage: Passage) -> bool:
    pieces = passage.map.pieces if "[^" in passage.map.text else ()
    return any(piece.text.startswith("[^") and not piece.write for piece in pieces)


class Substitution:
    """All replacements and placeholders in one pass, so that new text is never replaced again.

    With no `filling`, placeholders are not looked for.
    """

    def __init__(self, replace: Mapping[str, str], filling: "Filling | None" = None) -> None:
        if "" in replace:
            raise InputError("The text to replace is empty.")
        self._replacements = [Replacement(old, new) for old, new in replace.items()]
        self._longest_first = sorted(self._replacements, key=lambda each: len(each.old), reverse=True)
        self._filling = filling
        self._pattern = self._compiled(across_marks=False)

    def _compiled(self, *, across_marks: bool) -> re.Pattern[str]:
        olds = (pattern_of(each.old, across_marks=across_marks) for each in self._longest_first)
        return re.compile("|".join(f"({old})" for old in olds) or "(?!)")

    @cached_property
    def _pattern_across_marks(self) -> re.Pattern[str]:
        return self._compiled(across_marks=True)

    def apply(self, editor: Editor, at: str | None = None, count: int | None = None) -> None:
        self._look_for_whole_words(editor, at)
        filling = self._filling
        is_filled = bool(filling and filling.data.values)
        if filling and is_filled:
            editor.expand(filling)
            editor.left_by_expanding = list(filling.left)
        elif filling:
            filling.left = dict.fromkeys(editor.left_by_expanding)
        changes, spares_comments = ChangeList(), not names_comment(at)
        for passage in self._passages(editor, at):
            if not (self._replacements or is_filled) and editor.is_deleted(passage):
                continue
            is_spared = spares_comments and passage.is_comment
            is_open = filling and _has_braces(passage.map.text) and not editor.is_expanded(passage)
            fills = list(_fills(filling, passage, is_spared=is_spared)) if filling and is_open else []
            if edits := list(self._edits(passage, fills, is_spared=is_spared)):
                if passage.place:
                    changes.add(passage, edits)
                stage(passage, edits)
                warn_of_comment(passage, editor.report)
        for replacement in self._replacements:
            replacement.account(editor, at, count)
        if filling:
            filling.account(editor.report)
        editor.report.done += changes.lines()

    def _passages(self, editor: Editor, at: str | None) -> Iterable[Passage]:
        def is_wanted(text: str) -> object:
            return (
                "[^" in text
                or self._pattern.search(text)
                or (self._filling and _has_braces(text) and (TAG.search(text) or mistyped_tags(text)))
            )

        return editor.passages(at, is_wanted)

    def _look_for_whole_words(self, editor: Editor, at: str | None) -> None:
        """Before anything is changed, since a workbook stores each change at once."""
        waiting = set(self._replacements)
        for passage in self._passages(editor, at) if waiting else ():
            edges = Edges(passage.map.text)
            for replacement, match in self._matches(passage):
                if edges.fit(*match.span()) is Fit.WHOLE:
                    replacement.stands_whole = True
                    waiting.discard(replacement)
            if not waiting:
                return

    def _matches(self, passage: Passage) -> Iterator[tuple[Replacement, re.Match[str]]]:
        """All of them, overlapping or not: by their start, and the longest first."""
        text, across_marks = passage.map.text, _has_marks(passage)
        pattern = self._pattern_across_marks if across_marks else self._pattern
        position = 0
        while match := pattern.search(text, position):
            position = match.start() + 1
            first, *shorter = self._longest_first[(match.lastindex or 1) - 1 :]
            yield first, match
            for other in (each for each in shorter if each.old[0] == first.old[0]):
                if found := other.pattern(across_marks=across_marks).match(text, match.start()):
                    yield other, found

    def _edits(self, passage: Passage, fills: list[Edit], *, is_spared: bool) -> Iterator[Edit]:
        """Of two that overlap, the first is made; a replacement, if they start together."""
        edges, position = Edges(passage.map.text), 0
        replacing = (
            (Edit(*match.span(), as_stored(match[0], replacement.old, replacement.new)), replacement)
            for replacement, match in self._matches(passage)
        )
        filling: Iterator[tuple[Edit, Replacement | None]] = ((edit, None) for edit in fills)
        for edit, replacement in merge(replacing, filling, key=lambda each: each[0].start):
            if edit.start >= position and (
                replacement is None or replacement.takes(edit, passage, edges, is_spared=is_spared)
            ):
                position = edit.end
                yield edit


def _fills(filling: "Filling", passage: Passage, *, is_spared: bool) -> Iterator[Edit]:
    """Notes the tags that stay."""
    text = passage.map.text
    edits = list(filling.edits(text, passage.at)) if filling.data.values else []
    for edit in edits:
        if obstacle := f"a comment ({passage.at})" if is_spared else passage.map.obstacle(edit):
            filling.obstacles[text[edit.start : edit.end]][obstacle] = None
        else:
            filling.count += passage.counted and text.startswith("{{", edit.start)
            yield edit
    for match in TAG.finditer(text) if passage.counted and not is_spared else ():
        is_edited = any(edit.start <= match.start() < edit.end for edit in edits)
        if not is_edited and not passage.map.overlaps(Edit(*match.span(), "")):
            filling.left[match[0]] = None
    for typed in mistyped_tags(text) if passage.counted and not is_spared else ():
        if not passage.map.overlaps(Edit(start := text.index(typed), start + len(typed), "")):
            filling.left[typed] = None
