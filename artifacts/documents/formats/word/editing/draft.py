"""A docx while an edit is made to it: what its operations share, and the order in which their work is stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from enum import Enum, auto
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar, cast

from artifacts.documents.content.lookup import Lookup
from artifacts.documents.content.selection import folded
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.claims import Claims
from artifacts.documents.formats.source import Source
from artifacts.documents.formats.word.editing import for_libreoffice, marks
from artifacts.documents.formats.word.editing.storing import TextStore
from artifacts.documents.formats.word.editing.targets import BLOCKS, Target, Targets
from artifacts.documents.formats.word.note_order import note_marks, put_notes_in_order
from artifacts.documents.formats.word.review.revision_kinds import named, revisable, revisions_in
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.formats.word.stories import stories, text_boxes
from artifacts.documents.formats.word.view import View
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local, remove

_Shared = TypeVar("_Shared")


if TYPE_CHECKING:
    from artifacts.documents.formats.word.writing.design import Design


class Step(Enum):
    """New blocks, rows and cells are put in when their operation is applied. The rest waits, so that nothing shifts."""

    # What needs to know of all new rows, before columns are added with the text.
    ROWS = auto()
    TEXT = auto()
    # Formatting, comments and notes, which cut runs and so must wait for the staged text.
    WORDS = auto()
    MOVE = auto()
    DELETE = auto()
    SETTLE = auto()


class Draft:
    """`lookup`, `targets` and `revisions` are those of the document as it was read."""

    def __init__(
        self,
        source: Source,
        report: Report,
        view: View,
        lookup: Lookup,
        claims: Claims,
        author: str,
        is_tracked: bool,
    ) -> None:
        self.source, self.package, self.report = source, source.package, report
        self.view, self.lookup, self.claims = view, lookup, claims
        self.author, self.is_tracked = author, is_tracked
        self.targets = Targets(lookup, view.located)
        self.revisions = [each for root in revisable(self.package) for each in revisions_in(root)]
        self._note_marks = note_marks(self.package)
        self._shared: dict[object, Any] = {}
        self._waiting: dict[Step, list[Callable[[], object]]] = defaultdict(list)
        self._stored_twice: dict[Element, None] = {}
        self.touched_boxes: dict[Element, None] = {}
        self._holders: dict[Element, None] = {}
        self._text = TextStore(self.package, report, lambda: self.reviser, is_tracked)

    @property
    def body(self) -> Element:
        return next(self.package.tree(self.package.main).iterchildren("{*}body"))

    @cached_property
    def reviser(self) -> Reviser:
        """It also hands out the ids of bookmarks and comments."""
        return Reviser(self.package, self.author)

    @cached_property
    def drawing_ids(self) -> Iterator[int]:
        taken = {integer(each.get("id")) for root in stories(self.package) for each in root.iter("{*}docPr")}
        return (number for number in count(1000) if number not in taken)

    @cached_property
    def styles(self) -> dict[str, Element]:
        """By their ids and by their names, in small letters and without blanks."""
        styles = children(self.package.related_xml(self.package.main, "styles"), "style")
        names = (
            (name, style) for name_of in (_id_of, _name_of) for style in styles if (name := name_of(style))
        )
        return {folded(name).replace(" ", ""): style for name, style in names}

    @cached_property
    def list_ids(self) -> set[str]:
        numbering = self.package.related_xml(self.package.main, "numbering")
        return {attribute(each, "numId").lstrip("0") for each in children(numbering, "num")} - {""}

    @cached_property
    def design(self) -> "Design":
        """For what the document has no model of."""
        from artifacts.documents.content.details import Details
        from artifacts.documents.content.language import language_of
        from artifacts.documents.content.theme import Theme
        from artifacts.documents.formats.word.writing.design import Design

        sample = "".join(passage.map.text for passage in self.lookup.passages[:200])
        # Our grey for notes and captions would be foreign to the document.
        design = Design(self.package, Details(language_of(sample), theme=Theme(muted="000000")))
        design.drawing_ids = self.drawing_ids
        return design

    def locate(self, at: str) -> Target:
        return self.targets.locate(at)

    def shared(self, kind: Callable[["Draft"], _Shared]) -> _Shared:
        """The one of its kind that all operations of this edit use."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        return cast("_Shared", self._shared[kind])

    def later(self, step: Step, action: Callable[[], object]) -> None:
        self._waiting[step].append(action)

    def store(self, passage: Passage) -> None:
        """Writes its staged edits, tracked if the draft is."""
        changed = [piece.node for piece, _ in passage.map.changed()]
        for node in changed[:1]:
            self.touch(node)
        self._text.store(passage, changed)

    def touch(self, element: Element) -> None:
        """Say so of whatever is changed: if it lies in a text box, the box's second copy follows."""
        self.touched_boxes.update(dict.fromkeys(element.iterancestors("{*}txbxContent")))
        self._stored_twice.update(dict.fromkeys(element.iterancestors(ALTERNATE)))

    def inserted(self, elements: Iterable[Element]) -> None:
        """Say so of new runs, blocks, rows and cells, once they are in the tree."""
        elements = list(elements)
        self.refuse_boxed_notes(elements)
        self.reshaped(elements)
        if self.is_tracked:
            marks.mark_inserted(self.reviser, elements)

    def refuse_boxed_notes(self, elements: Iterable[Element]) -> None:
        """Word allows none, and LibreOffice would not open the file."""
        for element in elements:
            box = next(element.iterancestors("{*}txbxContent"), None)
            if box is not None and named(element, "footnoteReference", "endnoteReference"):
                at = self.targets.address_of(box)
                raise InputError(f"A note cannot stand in a text box, as {at} is: put its words in the text.")

    def reshaped(self, elements: Iterable[Element]) -> None:
        """Say so before marking blocks in any other way."""
        for element in elements:
            self.touch(element)
            # Word would fill a bound content control from its stored data again.
            for control in element.iterancestors("{*}sdt"):
                remove(find(control, "sdtPr", "dataBinding"))
            if local(element) == "p" and (holder := element.getparent()) is not None:
                self._holders[holder] = None

    def changing(self, properties: Element) -> AbstractContextManager[Element]:
        """What is done to an `rPr`, `pPr`, `tcPr`, `trPr` or `tblPr` meanwhile is tracked if the draft is."""
        self.touch(properties)
        holder = next(properties.iterancestors("{*}ins"), None)
        is_marked = self.is_tracked and not (holder is not None and self.reviser.is_own(holder, "ins"))
        return marks.changing(self.reviser if is_marked else None, properties)

    def finish(self, following: Callable[[], object]) -> None:
        for step in Step:
            if step is Step.SETTLE:
                self._share_last_marks()
            for action in self._waiting[step]:
                action()
        following()
        self._share_last_marks()
        for root in stories(self.package) if self.is_tracked else ():
            for_libreoffice.keep_shapes(self.reviser, root)
            for_libreoffice.keep_insertions_apart(self.reviser, root)
            if for_libreoffice.loosen_controls(self.reviser, root):
                self.report.lost(for_libreoffice.LOOSENED)
        self._text.finish()
        if note_marks(self.package) != self._note_marks:
            put_notes_in_order(self.package)
        for alternate in sorted(self._stored_twice, key=lambda each: -len(list(each.iterancestors()))):
            self._copy_to_fallback(alternate)

    def _share_last_marks(self) -> None:
        for holder in self._holders if self.is_tracked else ():
            last = next(holder.iterchildren(*BLOCKS, reversed=True), None)
            if last is not None and local(last) == "p" and local(holder) != "sdtContent":
                marks.share_last_mark(self.reviser, last)
        self._holders.clear()

    def _copy_to_fallback(self, alternate: Element) -> None:
        """Word stores each text box a second time, for old programs, with the same content."""
        branches = (find(alternate, name) for name in ("Choice", "Fallback"))
        choice, fallback = ([] if each is None else text_boxes(each) for each in branches)
        if len(choice) == len(fallback):
            for box, second in zip(choice, fallback, strict=True):
                second[:] = list(map(self.reviser.copy, box))


def _id_of(style: Element) -> str:
    return attribute(style, "styleId")


def _name_of(style: Element) -> str:
    return attribute(find(style, "name"))
