"""A docx that is open for change. Each operation's code is loaded only when it is asked for."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Item, Picture
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside, ChartChange, Formatting, Remark
from artifacts.documents.content.selection import folded
from artifacts.documents.content.text_map import Passage, Piece
from artifacts.documents.errors import InputError
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.ooxml.editor import PackageEditor
from artifacts.documents.formats.word.accepting import has_changes
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.following import Following
from artifacts.documents.formats.word.editing.targets import Kind
from artifacts.documents.formats.word.page_references import PAGE_KIND, page_numbers
from artifacts.documents.formats.word.revisions import can_be_marked, insertion_around
from artifacts.documents.formats.word.runs import is_on
from artifacts.documents.formats.word.stories import STORIES, stories
from artifacts.documents.formats.word.view import View
from artifacts.documents.package.elements import attribute, find, local

if TYPE_CHECKING:
    from artifacts.documents.content.templates.filling import Filling
    from artifacts.documents.formats.word.editing.filling.template import Template

_FIRST_MARGIN = re.compile("(header|footer)1?")


class WordEditor(PackageEditor):
    linking = STORIES
    kept = (
        *PackageEditor.kept,
        (STORIES, "listItem", "displayText", "a drop-down's choices"),
        (STORIES, "instrText", "", "field codes"),
        (STORIES, "delText", "", "tracked deletions"),
    )
    _asked_to_track: bool | None = None
    _template: "Template | None" = None

    def track(self, is_on: bool | None) -> None:
        self._asked_to_track = is_on
        self._following = Following(self.draft)

    @cached_property
    def draft(self) -> Draft:
        return Draft(
            self.source, self.report, self._view, self.lookup, self.claims, self.author, self._is_tracked
        )

    @cached_property
    def _view(self) -> View:
        return View(self.source)

    @cached_property
    def _has_changes(self) -> bool:
        return has_changes(self.package)

    @cached_property
    def _is_tracked(self) -> bool:
        if self._asked_to_track is not None:
            return self._asked_to_track
        settings = self.package.related_xml(self.package.main, "settings")
        return is_on(find(settings, "trackRevisions")) or self._has_changes

    def view(self) -> Iterable[Item]:
        """What Word would write over again, or would change unmarked or under another's name, cannot be written."""
        pages = {text for root in stories(self.package) for text in page_numbers(root)}
        is_guarded = pages or self._is_tracked or self._has_changes
        for item in self._view.items():
            if isinstance(item, Passage) and is_guarded and not item.is_comment:
                item.map.pieces = [self._guarded(piece, piece.node in pages) for piece in item.map.pieces]
            # Hidden text in a comment has no address to tell it by.
            if not isinstance(item, Passage) or item.at or not _is_in_comment(item):
                yield item

    def unshown(self, shown: Iterable[Passage]) -> Iterator[Passage]:
        for passage in super().unshown(shown):
            named = (piece._replace(kind=passage.place) for piece in passage.map.pieces)
            passage.map.pieces = list(map(self._guarded, named)) if self._is_tracked else passage.map.pieces
            yield passage

    def _guarded(self, piece: Piece, is_page: bool = False) -> Piece:
        if is_page:
            return piece._replace(write=None, kind=PAGE_KIND)
        if not piece.write or can_be_marked(piece):
            return piece
        what = piece.kind or "a drawing"
        if (insertion := insertion_around(piece.node)) is not None:
            author = attribute(insertion, "author", "someone")
            return piece._replace(write=None, kind=f"{what} that {author} inserted as a tracked change")
        if self._is_tracked:
            return piece._replace(write=None, kind=f"{what} (no change to it can be tracked: use --no-track)")
        return piece

    def expand(self, filling: "Filling") -> None:
        from artifacts.documents.formats.word.editing.filling.parts import parts_to_expand

        if self._template and self._template.has_changes:
            raise InputError(
                "An earlier operation already fills this template: give all values in one `fill`."
            )
        if parts := parts_to_expand(self.package, filling):
            from artifacts.documents.formats.word.editing.filling.template import Template

            self._template = Template(self.draft, filling, parts)

    def is_expanded(self, passage: Passage) -> bool:
        return self._template is not None and self._template.has_taken(passage)

    def set_content(self, at: str, content: Fragment) -> None:
        from artifacts.documents.formats.word.editing.setting import set_content

        if (margin := _FIRST_MARGIN.fullmatch(folded(at))) and f"{margin[1]}1" not in self._view.located:
            from artifacts.documents.formats.word.editing.margins import add_margin

            add_margin(self.draft, margin[1], content)
        elif (target := self.draft.locate(at)).is_figure or target.kind is Kind.LABEL:
            super().set_content(at, content)
        else:
            if "\n" not in content.markdown.strip() and "<br" not in content.markdown:
                self.draft.targets.refuse_one_line(at, target)
            set_content(self.draft, target, content)

    def insert(self, beside: Beside, content: Fragment) -> None:
        from artifacts.documents.formats.word.editing.inserting import insert

        insert(self.draft, beside, content)

    def delete(self, at: str) -> None:
        from artifacts.documents.formats.word.editing.deleting import delete

        delete(self.draft, at)

    def move(self, at: str, beside: Beside) -> None:
        from artifacts.documents.formats.word.editing.moving import move

        move(self.draft, at, beside)

    def copy(self, at: str, beside: Beside, origin: Editor | None) -> None:
        from artifacts.documents.formats.word.editing.moving import copy

        copy(self.draft, at, beside, origin.draft if isinstance(origin, WordEditor) else self.draft)

    def format(self, at: str, words: str | None, formatting: Formatting) -> None:
        from artifacts.documents.formats.word.editing.formatting import format

        format(self.draft, at, words, formatting)

    def swap_picture(self, at: str, picture: Picture) -> None:
        from artifacts.documents.formats.word.editing.figures import swap_picture

        swap_picture(self.draft, at, picture)

    def change_chart(self, at: str, change: ChartChange) -> None:
        from artifacts.documents.formats.word.editing.figures import change_chart

        change_chart(self.draft, at, change)

    def comment(self, at: str | None, remark: Remark) -> None:
        from artifacts.documents.formats.word.editing.comments import comment

        comment(self.draft, at, remark)

    def settle(self, at: str | None, author: str | None, *, accept: bool) -> None:
        from artifacts.documents.formats.word.editing.settling import settle

        settle(self.draft, at, author, accept=accept)

    def store(self, passage: Passage) -> None:
        self.draft.store(passage)

    def store_staged(self) -> None:
        draft = self.draft
        draft.later(Step.TEXT, partial(PackageEditor.store_staged, self))
        draft.finish(self._following.finish)
        for box in draft.touched_boxes:
            from artifacts.documents.formats.word.editing.text_boxes import warn_of_overflow

            warn_of_overflow(draft, box)
        if draft.is_tracked and draft.reviser.has_marked:
            why = "" if self._asked_to_track else ", since the document tracks changes or has some pending"
            self.report.done.append(f"The changes are tracked under the name {self.author}{why}.")


def _is_in_comment(passage: Passage) -> bool:
    nodes = (piece.node for piece in passage.map.pieces if piece.node is not None)
    return any(local(holder) == "comment" for node in nodes for holder in node.iterancestors())
