"""A pptx that is open for change. Each operation finds its target here, and is carried out in `editing`."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import Item, Picture
from artifacts.documents.content.lookup import Lookup
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside, ChartChange, Formatting, Remark
from artifacts.documents.content.text_map import Passage
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.editor import PackageEditor
from artifacts.documents.formats.ooxml.totals import warn_of_totals
from artifacts.documents.formats.slides.editing import inserting, moving, shapes, tables, texts, traces
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.grid import COLUMNS
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.editing.targets import FRAMES, Kind, Target, each_slide, target_of
from artifacts.documents.formats.slides.layouts import placeholder_type
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

if TYPE_CHECKING:
    from artifacts.documents.content.templates.filling import Filling
    from artifacts.documents.formats.slides.editing.comments import Comments

_TEMPLATES = ("slideLayout", "slideMaster")


class SlidesEditor(PackageEditor):
    """What few calls need is imported by the operation that does."""

    linking = ("slide", "notesSlide", *_TEMPLATES)

    def __init__(self, source: Source, report: Report) -> None:
        super().__init__(source, report)
        self._begun = 0
        # What the last fill has written, if it did more than replace words.
        self._written: set[Element] | None = None

    def begin(self, operation: int) -> None:
        """After a fill that may have repeated slides, an address means the deck as that left it."""
        if self._written is not None:
            self._reopen()
        self._begun += 1
        super().begin(operation)

    def _reopen(self) -> None:
        self.store_staged()
        warn_of_totals(self.package, self.report)
        self.package.save(stream := BytesIO())
        self.source = self.source._replace(stream=stream, opened=Package(stream, editable=True))
        self._written = None
        self._forget_reading()

    def _forget_reading(self) -> None:
        for name in ("deck", "lookup", "everywhere", "claims", "_kept_texts"):
            vars(self).pop(name, None)

    def expand(self, filling: "Filling") -> None:
        from artifacts.documents.formats.slides.filling.needs import needs_expanding

        if not needs_expanding(self.package, filling):
            return
        from artifacts.documents.formats.slides.filling.deck import fill_deck

        if self._begun > 1:
            self._reopen()
        work = fill_deck(self.deck, filling)
        self._written = work.written
        self._forget_reading()
        fitting = self.deck.one(Fitting)
        fitting.filled.update(work.changed)
        for shape in work.changed:
            fitting.watch(shape)

    def is_expanded(self, passage: Passage) -> bool:
        from artifacts.documents.formats.ooxml.filled_shapes import is_written

        return self._written is not None and is_written(passage, self._written)

    @cached_property
    def deck(self) -> Deck:
        return Deck(self.package, self.report, self.claims)

    def view(self) -> Iterable[Item]:
        return self.deck.reading.items

    @cached_property
    def lookup(self) -> Lookup:
        return self.deck.reading.whole

    def passages_at(self, at: str) -> list[Passage]:
        places = map(self.deck.reading.locate, each_slide(at))
        return [passage for lookup, place in places for passage in lookup.passages_at(place)]

    def is_text(self, paragraph: Element, kind: str) -> bool:
        """A layout's "Click to add title" is only a prompt, which no slide shows."""
        holders = paragraph.iterancestors("{*}sp") if kind in _TEMPLATES else ()
        return self.deck.reading.is_unshown(paragraph) and all(
            placeholder_type(shape) in ("", "ftr") for shape in holders
        )

    def unshown(self, shown: Iterable[Passage]) -> Iterator[Passage]:
        """Not what an earlier operation has added, which is not part of the deck as it was read."""
        package, stored = self.package, self.deck.stored
        self.deck.replaces_everywhere = True
        added = {package.tree(part) for part in package if part.endswith(".xml") and part not in stored}
        for passage in super().unshown(shown):
            if passage.map.pieces[-1].node.getroottree().getroot() not in added:
                yield passage

    def claim_text(self, passage: Passage) -> None:
        super().claim_text(passage)
        target = target_of(self.deck, passage.at)
        column = (
            [tables.grid_of(self.deck, target).line(COLUMNS, target.column)]
            if target.holder is Kind.TABLE
            else []
        )
        if target.element is not None:
            self.deck.claim(target.slide, [target.element, *column], Use.CHANGE, passage.at)

    def set_content(self, at: str, content: Fragment) -> None:
        deck, target = self.deck, target_of(self.deck, at)
        if target.kind in texts.TEXTS:
            texts.set_text(deck, target, content)
        elif target.kind is Kind.TABLE:
            from artifacts.documents.formats.slides.editing.columns import aligns_in
            from artifacts.documents.formats.slides.editing.whole_table import set_table

            set_table(deck, target, tables.rows_in(content, target.at), [*aligns_in(content.markdown), []][0])
        elif target.kind in (Kind.ROW, Kind.COLUMN):
            tables.set_line(deck, target, tables.rows_in(content, target.at))
        elif target.kind is Kind.SLIDE:
            from artifacts.documents.formats.slides.editing.whole_slide import set_slide

            set_slide(deck, target, content)
        elif target.holder is Kind.CHART and ".data" in target.at:
            raise InputError(
                f"A chart's data is changed by `chart`, with `categories` and `series`, at {target.whole}."
            )
        else:
            super().set_content(at, content)

    def insert(self, beside: Beside, content: Fragment) -> None:
        inserting.insert(self.deck, beside, content)

    def delete(self, at: str) -> None:
        for each in each_slide(at):
            self._delete(self.deck, target_of(self.deck, each))

    def _delete(self, deck: Deck, target: Target) -> None:
        if target.kind is Kind.SLIDE:
            deck.one(SlideList).delete(target)
            if self.package.related(target.slide.part, "comments"):
                self._comments.forget_slide()
            deck.say(f"Deleted {target.at}", traces.title_of(target.slide.root))
        elif target.kind in FRAMES:
            shapes.delete_shape(deck, target)
        elif target.kind is Kind.PARAGRAPH:
            texts.delete_paragraph(deck, target)
        elif target.kind is Kind.NOTES:
            texts.delete_notes(deck, target)
        elif target.kind in (Kind.ROW, Kind.COLUMN):
            tables.delete_line(deck, target)
        elif target.kind is Kind.COMMENT:
            self._comments.delete(target)
        else:
            raise target.refusal('to empty it, `set` it to ""')

    def move(self, at: str, beside: Beside) -> None:
        for each in each_slide(at):
            moving.transfer(self.deck, None, each, beside)

    def copy(self, at: str, beside: Beside, origin: Editor | None) -> None:
        for each in each_slide(at):
            moving.transfer(
                self.deck, origin.deck if isinstance(origin, SlidesEditor) else self.deck, each, beside
            )

    def format(self, at: str, words: str | None, formatting: Formatting) -> None:
        from artifacts.documents.formats.slides.editing.formatting import format_part

        for each in each_slide(at):
            format_part(self.deck, target_of(self.deck, each), words, formatting)

    def swap_picture(self, at: str, picture: Picture) -> None:
        from artifacts.documents.formats.slides.editing.figures import swap_picture

        swap_picture(self.deck, target_of(self.deck, at), picture)

    def change_chart(self, at: str, change: ChartChange) -> None:
        from artifacts.documents.formats.slides.editing.figures import change_chart

        change_chart(self.deck, target_of(self.deck, at), change)

    def comment(self, at: str | None, remark: Remark) -> None:
        from artifacts.documents.formats.slides.editing.words import found_in, passages_of

        target = target_of(self.deck, remark.reply_to or at or "")
        if target.kind is Kind.COMMENT:
            self._comments.answer(target, remark, self.author)
        elif remark.reply_to:
            raise InputError(
                f"`reply_to` takes a comment, such as {target.slide_at}.comment1; {target.at} is {target.kind}."
            )
        elif target.element is None:
            raise InputError(
                f"{target.at} is not on a slide, or not there at all: comment on a slide or its shapes."
            )
        else:
            passages = passages_of(self.deck, target)
            if remark.words:
                found_in(passages, remark.words, target.at)
            self._comments.add(target, remark, self.author)

    @property
    def _comments(self) -> "Comments":
        from artifacts.documents.formats.slides.editing.comments import Comments

        return self.deck.one(Comments)

    def store(self, passage: Passage) -> None:
        for node in [piece.node for piece in passage.map.pieces if piece.node is not None][:1]:
            self.deck.one(Fitting).watch(node)
        super().store(passage)

    def store_staged(self) -> None:
        for passage in self.__dict__.get("everywhere") or self.deck.reading.every_passage:
            if passage.map.edits:
                self.store(passage)
        self.deck.finish()
