"""A docx that is open for change."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property

from artifacts.documents.content.blocks import Item
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage
from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.editor import PackageEditor
from artifacts.documents.formats.word import runs, view
from artifacts.documents.package.elements import Element, find

_STORIES = ("officeDocument", "header", "footer", "footnotes", "endnotes", "comments")


class WordEditor(PackageEditor):
    linking = _STORIES
    kept = (
        *PackageEditor.kept,
        (_STORIES, "listItem", "displayText", "a drop-down's choices"),
        (_STORIES, "instrText", "", "field codes"),
        (_STORIES, "delText", "", "tracked deletions"),
    )

    def view(self) -> Iterable[Item]:
        return view.read(self.source, Selection())

    def store(self, passage: Passage) -> None:
        nodes = [piece.node for piece in passage.map.pieces if piece.node is not None]
        stored_twice = list(nodes[0].iterancestors(ALTERNATE)) if nodes else []
        super().store(passage)
        for alternate in stored_twice:
            _copy_to_fallback(alternate)
        if runs.is_on(find(self._settings, "trackRevisions")):
            self.report.warn("untracked", "The document tracks changes, but these were made without a mark.")

    @cached_property
    def _settings(self) -> Element | None:
        return self.package.related_xml(self.package.main, "settings")


def _copy_to_fallback(alternate: Element) -> None:
    """Word stores each text box a second time, for old programs, with the same content."""
    choice, fallback = (_text_boxes(find(alternate, name)) for name in ("Choice", "Fallback"))
    if len(choice) == len(fallback):
        for box, copy in zip(choice, fallback, strict=True):
            copy[:] = list(map(deepcopy, box))


def _text_boxes(branch: Element | None) -> list[Element]:
    boxes = [] if branch is None else list(branch.iter("{*}txbxContent"))
    return [box for box in boxes if next(box.iterancestors("{*}txbxContent"), None) not in boxes]
