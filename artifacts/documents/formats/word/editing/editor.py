"""A docx that is open for change."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import deepcopy
from functools import cached_property

from artifacts.documents.content.blocks import Item
from artifacts.documents.content.selection import Selection, some
from artifacts.documents.content.text_map import Passage, Piece
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.editor import PackageEditor
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word import runs, view
from artifacts.documents.formats.word.contents import Contents
from artifacts.documents.formats.word.cross_references import outdated_quotes, quoted_words
from artifacts.documents.formats.word.field_results import Field, fields_in
from artifacts.documents.formats.word.page_references import references
from artifacts.documents.formats.word.revisions import Reviser, can_be_marked, insertion_around
from artifacts.documents.formats.word.stories import STORIES, stories
from artifacts.documents.package.elements import Element, attribute, find, local, namespace, remove

_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF")
_CLOCK_FIELDS = ("DATE", "TIME")


class WordEditor(PackageEditor):
    linking = STORIES
    kept = (
        *PackageEditor.kept,
        (STORIES, "listItem", "displayText", "a drop-down's choices"),
        (STORIES, "instrText", "", "field codes"),
        (STORIES, "delText", "", "tracked deletions"),
    )

    def __init__(self, source: Source, report: Report) -> None:
        super().__init__(source, report)
        # For each author, the places where their insertion was revised.
        self._tracked: dict[str, list[str]] = defaultdict(list)

    def view(self) -> Iterable[Item]:
        """What Word would write over again, or what would stand under another's name, cannot be written."""
        pages = {text for field in self._fields if field.kind in _PAGE_FIELDS for text in field.texts}
        pages.update(text for reference in references(self._body) for text in reference.page)
        for item in view.read(self.source, Selection()):
            if isinstance(item, Passage) and (pages or self._has_insertions):
                item.map.pieces = [self._guarded(piece, piece.node in pages) for piece in item.map.pieces]
            # Hidden text in a comment has no address to tell it by.
            if not isinstance(item, Passage) or item.at or not _is_in_comment(item):
                yield item

    def _guarded(self, piece: Piece, is_page: bool) -> Piece:
        if is_page:
            return piece._replace(write=None, kind="a page number that fills itself in")
        is_unmarkable = self._has_insertions and piece.write and not can_be_marked(piece)
        if is_unmarkable and (insertion := insertion_around(piece.node)) is not None:
            kind = f"{piece.kind or 'a drawing'} that {_author(insertion)} inserted as a tracked change"
            return piece._replace(write=None, kind=kind)
        return piece

    def store_staged(self) -> None:
        contents = Contents(self._body, self.lookup.passages, self.report)
        contents.follow_headings()
        has_moved = contents.can_have_moved()
        quoted, reformatted = quoted_words(self._body), set(self._format_changes())
        super().store_staged()
        self._follow_quoted(quoted)
        if has_moved:
            self._renumber(contents)
        # A run that was split leaves a copy of its tracked formatting in each part.
        for change in self._format_changes() if reformatted else ():
            if change not in reformatted:
                self._reviser.give_id(change)
        for author, places in self._tracked.items():
            message = (
                f"The words in {some(list(dict.fromkeys(places)), 50)} were a tracked change by {author}, "
                f"so the edit there is a tracked change (a revision) by {self._reviser.author}."
            )
            self.report.warn("tracked", message)

    def store(self, passage: Passage) -> None:
        changed = [piece.node for piece, _ in passage.map.changed()]
        stored_twice = list(changed[0].iterancestors(ALTERNATE)) if changed else []
        self._stop_clocks(changed, passage.at)
        for node in changed:
            _drop_prompt_style(node)
        insertions = [each for each in map(insertion_around, changed) if each is not None]
        for insertion in insertions:
            self._tracked[_author(insertion)].append(passage.place)
        if insertions:
            for loss in self._reviser.write(passage.map):
                self.report.lost(loss, passage.at)
        else:
            super().store(passage)
            if runs.is_on(find(self._settings, "trackRevisions")):
                self.report.warn(
                    "untracked", "The document tracks changes, but these were made without a mark."
                )
        for alternate in stored_twice:
            _copy_to_fallback(alternate, self._reviser.copy)

    def _format_changes(self) -> list[Element]:
        return [change for root in stories(self.package) for change in root.iter("{*}rPrChange")]

    def _follow_quoted(self, before: dict[str, str]) -> None:
        for text in list(outdated_quotes(self._body, before)):
            self.report.done.append(f'A cross-reference follows: "{text.text}" → "{text.after(text.edits)}"')
            self.store(Passage("", text, place="a cross-reference"))

    def _stop_clocks(self, changed: list[Element], at: str) -> None:
        """Word would put today's date back as soon as it opens the file."""
        for field in filter(None, map(self._clocks.get, changed)):
            field.start.set(namespace(field.start) + "fldLock", "1")
            self.report.lost("A date that followed the calendar is now fixed.", at)

    def _renumber(self, contents: Contents) -> None:
        from artifacts.documents.formats.word.writing.layout import pages_of

        self.package.save(edited := io.BytesIO())
        self.source.stream.seek(0)
        try:
            before, after = (
                pages_of(document, contents.bookmarks, self.source.office)
                for document in (self.source.stream.read(), edited.getvalue())
            )
        except DocumentError as error:
            is_missing = error.problem is Problem.LIBREOFFICE_MISSING
            contents.leave_unnumbered(
                "LibreOffice is missing" if is_missing else "LibreOffice could not lay out the pages"
            )
        else:
            contents.renumber(before, after, self.store)

    @property
    def _body(self) -> Element:
        return self.package.tree(self.package.main)

    @cached_property
    def _fields(self) -> list[Field]:
        return [field for root in stories(self.package) for field in fields_in(root)]

    @cached_property
    def _clocks(self) -> dict[Element, Field]:
        running = (field for field in self._fields if field.kind in _CLOCK_FIELDS and not field.is_locked)
        return {text: field for field in running for text in field.texts}

    @cached_property
    def _has_insertions(self) -> bool:
        marks = (
            mark for root in stories(self.package) for mark in root.iter("{*}ins", "{*}moveTo", "{*}cellIns")
        )
        return next(marks, None) is not None

    @cached_property
    def _reviser(self) -> Reviser:
        return Reviser(self.package)

    @cached_property
    def _settings(self) -> Element | None:
        return self.package.related_xml(self.package.main, "settings")


def _author(revision: Element) -> str:
    return attribute(revision, "author", "someone")


def _is_in_comment(passage: Passage) -> bool:
    nodes = (piece.node for piece in passage.map.pieces if piece.node is not None)
    return any(local(holder) == "comment" for node in nodes for holder in node.iterancestors())


def _drop_prompt_style(node: Element) -> None:
    """What takes the place of "Click here to enter text" is not grey like it, but looks as its control says."""
    control = next(node.iterancestors("{*}sdt"), None)
    style = find(node.getparent(), "rPr", "rStyle")
    if style is not None and runs.is_on(find(control, "sdtPr", "showingPlcHdr")):
        looks = next(style.iterancestors())
        if (own := find(control, "sdtPr", "rPr")) is not None:
            looks[:] = list(map(deepcopy, own))
        else:
            remove(style)


def _copy_to_fallback(alternate: Element, copy: Callable[[Element], Element]) -> None:
    """Word stores each text box a second time, for old programs, with the same content."""
    choice, fallback = (_text_boxes(find(alternate, name)) for name in ("Choice", "Fallback"))
    if len(choice) == len(fallback):
        for box, second in zip(choice, fallback, strict=True):
            second[:] = list(map(copy, box))


def _text_boxes(branch: Element | None) -> list[Element]:
    boxes = [] if branch is None else list(branch.iter("{*}txbxContent"))
    return [box for box in boxes if next(box.iterancestors("{*}txbxContent"), None) not in boxes]
