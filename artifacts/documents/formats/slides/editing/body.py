"""The text of one shape, cell or page of notes: rewritten, added to and taken from."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, partial

from artifacts.documents.content.alignment import ALIKE, likeness
from artifacts.documents.content.change_list import ChangeList
from artifacts.documents.content.spans import Span, cut, spans_of
from artifacts.documents.content.staging import rewrite
from artifacts.documents.content.text_map import Passage
from artifacts.documents.content.text_width import WIDE
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.formats.slides.editing import animations, runs
from artifacts.documents.formats.slides.editing.deck import Deck, Stage
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.paragraphs import Models, depth_of, with_starts
from artifacts.documents.formats.slides.editing.prose import Marker, Wanted, aligned
from artifacts.documents.formats.slides.editing.typed_numbers import renumber
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import Element, children, find, local, remove

_TYPED = {Marker.BULLET: re.compile(r"\s*[-*+] "), Marker.NUMBER: re.compile(r"\s*\d+[.)] ")}
# East Asian text has no blanks, so any two characters in a row count as a word.
_WORD = re.compile(rf"([^\W{WIDE}]+)|(?=([{WIDE}]{{2}}))")


class Body:
    """`paragraphs` are those that were read. `slide` is the one that `page`, if it is a page of notes, belongs to."""

    def __init__(self, deck: Deck, slide: Slide, page: Slide, shape: Element, at: str) -> None:
        self.deck, self.slide, self.page, self.shape, self.at = deck, slide, page, shape, at
        self.paragraphs = children(find(shape, "txBody"), "p")
        self.models = Models(page, shape, self.paragraphs)
        self._is_touched = self._is_set = False
        # For each new paragraph, the old one beside which it was written.
        self._patterns: dict[Element, Element] = {}

    def passage(self, index: int) -> Passage:
        """A shape that is new, or held nothing, was not read, and gets passages of its own."""
        at = f"{self.at}.p{index + 1}"
        return self.deck.reading.passages.get(at) or Passage(at, text_map(self.paragraphs[index]))

    @cached_property
    def texts(self) -> list[str]:
        """Without their list numbers."""
        maps = (self.passage(index).map for index in range(len(self.paragraphs)))
        return [
            each.text.removeprefix(_number(each.pieces[0].text, each.pieces[0].kind)).strip() for each in maps
        ]

    @cached_property
    def written(self) -> list[int]:
        return [index for index, text in enumerate(self.texts) if text]

    def touch(self, at: str, *paragraphs: Element, use: Use = Use.CHANGE) -> None:
        self.deck.claim(self.slide, [self.shape], Use.CHANGE, at)
        self.deck.claims.take(paragraphs, use, at)
        if not self._is_touched:
            self._is_touched = True
            self.deck.one(Links).watch(self.page)
            self.deck.one(Fitting).watch(self.shape)
            self.deck.later(Stage.TEXT, self._finish)

    def set(self, wanted: Sequence[Wanted], indexes: Sequence[int] | None = None) -> list[str]:
        """All paragraphs, or those at `indexes`. Returns the lines that say what changed."""
        if indexes is None and self._is_set:
            raise InputError(f"An earlier operation already changes {self.at}.")
        if indexes is None:
            self._is_set = True
            self.deck.one(Fitting).rewritten.add(self.shape)
        # An empty paragraph that was read is written into, since another operation may format it.
        empty = [0] if wanted and f"{self.at}.p1" in self.deck.reading.passages else []
        olds = list(self.written or empty if indexes is None else indexes)
        wanted, changes, told = self.in_its_manner(wanted), ChangeList(), []
        self.touch(self.at)
        pairs = aligned([self.texts[index] for index in olds], [each.text for each in wanted])
        index, is_after = (olds or [0])[0], False
        for old, new in pairs:
            if old is not None:
                index, is_after = olds[old], True
            if new is None:
                told.append(f'  {self.at}.p{index + 1}: "{self.texts[index][:200]}" → ""')
                self.delete(index)
            elif old is None:
                told.append(f'  {self.at}: "" → "{" ".join(wanted[new].text[:200].splitlines())}"')
                self.put([self.new(wanted[new], index)], index, is_after)
            else:
                told += self._rewrite(index, wanted[new], changes)
        return [*changes.lines(), *told]

    def in_its_manner(self, wanted: Sequence[Wanted]) -> list[Wanted]:
        """A list goes on with typed marks where its author typed them."""
        kinds = {each.marker for each in wanted}
        typed = {kind for kind, mark in _TYPED.items() if kind in kinds and any(map(mark.match, self.texts))}
        return with_starts([each.as_typed if each.marker in typed else each for each in wanted])

    def _rewrite(self, index: int, wanted: Wanted, changes: ChangeList) -> list[str]:
        passage, paragraph = self.passage(index), self.paragraphs[index]
        first, text = passage.map.pieces[0], wanted.text
        number = _number(first.text, first.kind)
        # A number that was typed as `extract` shows it is checked against the paragraph's own.
        is_repeated = bool(number and wanted.marker is None and first.in_any_number.match(text))
        edits = rewrite(passage, text if is_repeated or not text else number + text)
        if edits:
            changes.add(passage, edits)
        spans = [] if all(span == Span(span.text) for span in spans_of(text)) else spans_of(text)
        is_reshaped = not self.models.has_form(paragraph, wanted)
        if edits or spans or is_reshaped:
            self.touch(passage.at, paragraph)
        if (
            edits
            and text
            and paragraph in self.models.one_offs
            and _keeps_no_word(passage, self.texts[index], text)
        ):
            shaped = self.new(wanted._replace(text=cut(text, len(number) * is_repeated, len(text))), index)
            self.deck.later(Stage.LOOKS, partial(_take_all, paragraph, shaped))
            return [f"  {passage.at} now looks like the other items of its list"]
        if is_reshaped:
            shaped = self.new(wanted, index)
            self.deck.later(Stage.LOOKS, partial(_take_form, paragraph, shaped))
        if edits and text and _is_all_new(passage, self.texts[index], text):
            model = deepcopy(paragraph)
            self.deck.later(
                Stage.LOOKS, partial(self._write_anew, paragraph, model, text, len(number) * is_repeated)
            )
        elif spans or (edits and not text.isascii()):
            blanks = len(passage.map.text) - len(passage.map.text.rstrip()) if passage.map.text.strip() else 0
            self.deck.later(Stage.LOOKS, partial(self._mark, paragraph, text, blanks))
        what = "its level or marker" if is_reshaped else "its formatting"
        is_untold = (is_reshaped or spans) and not edits
        return [f"  {passage.at}: {what} as in the Markdown"] if is_untold else []

    def _write_anew(self, paragraph: Element, model: Element, text: str, skipped: int) -> None:
        runs.clear(paragraph)
        runs.write_like(paragraph, cut(text, skipped, len(text)), model, self._linker(paragraph))

    def _mark(self, paragraph: Element, text: str, blanks: int) -> None:
        left = len(text) + blanks
        for span in spans_of(text):
            if span != Span(span.text):
                for run in runs.runs_between(paragraph, left, left - len(span.text)):
                    runs.mark(run, span, self._linker(paragraph))
            left -= len(span.text)
        for run in children(paragraph, "r"):
            runs.name_language(run, text)

    def _linker(self, paragraph: Element) -> runs.Linker:
        part = (self.deck.page_of(paragraph) or self.page).part
        return partial(self.deck.package.relate, part, "hyperlink", external=True)

    def new(self, wanted: Wanted, index: int) -> Element:
        paragraph = self.models.new(wanted, index, self._linker(self.shape))
        self._patterns[paragraph] = self.paragraphs[index]
        return paragraph

    def past_sub_items(self, index: int, depth: int) -> int:
        """What comes after an item must not come between it and its sub-items, unless it is one of them."""
        own, last = depth_of(self.paragraphs[index]), index
        while depth <= own and last + 1 < len(self.texts) and self.texts[last + 1]:
            if depth_of(self.paragraphs[last + 1]) <= own:
                break
            last += 1
        return last

    def put(self, paragraphs: Sequence[Element], index: int, is_after: bool) -> None:
        anchor = self.paragraphs[index]
        if self._is_spaced:
            self.deck.gone.update(
                self._blank_of(self.paragraphs.index(each)) for each in paragraphs if each in self.paragraphs
            )
            blank = self.paragraphs[self.written[0] + 1]
            twos = ((deepcopy(blank), each) if is_after else (each, deepcopy(blank)) for each in paragraphs)
            paragraphs = [each for two in twos for each in two]
        self.deck.place(paragraphs, anchor, is_after)
        if not self.written:
            self.deck.gone.update(
                each for at, each in enumerate(self.paragraphs) if not self.passage(at).map.edits
            )

    def twin(self, index: int) -> Element:
        paragraph = deepcopy(self.paragraphs[index])
        self._patterns[paragraph] = self.paragraphs[index]
        return paragraph

    @cached_property
    def _is_spaced(self) -> bool:
        """Whether its author parts all paragraphs by empty ones."""
        written = self.written
        return len(written) > 1 and written == list(range(written[0], written[-1] + 1, 2))

    def delete(self, index: int) -> None:
        self.touch(f"{self.at}.p{index + 1}", self.paragraphs[index], use=Use.DELETE)
        self.deck.gone.add(self.paragraphs[index])
        if self._is_spaced and self.texts[index]:
            self.deck.gone.add(self._blank_of(index))

    def _blank_of(self, index: int) -> Element:
        return self.paragraphs[index + (1 if index == self.written[0] else -1)]

    def _finish(self) -> None:
        now = children(find(self.shape, "txBody"), "p")
        kept = [each for each in now if each not in self.deck.gone]
        if not kept:
            # A body must have a paragraph, and this one says how later text will look.
            model = deepcopy(now[0])
            runs.clear(now[0])
            runs.write_like(now[0], "", model, str)
        for paragraph in now[not kept :]:
            if paragraph in self.deck.gone:
                remove(paragraph)
        if kept != self.paragraphs:
            animations.follow_paragraphs(self.page.root, self.shape, self.paragraphs, kept, self._patterns)
            if not self._is_set and renumber(self.texts, kept):
                self.deck.say(f"The typed numbers of {self.at} were counted anew")

    @property
    def is_emptied(self) -> bool:
        """Once it is finished."""
        return bool(self.written) and not has_text(self.shape)


def _number(text: str, kind: str) -> str:
    return text if kind == "automatic numbering" else ""


def _is_all_new(passage: Passage, old: str, new: str) -> bool:
    """Whether nothing is left of the old words, whose links and emphasis would fall on others by chance."""
    pieces = [piece for piece in passage.map.pieces if piece.node is not None]
    if any(piece.kind or local(piece.node) not in ("r", "br") for piece in pieces):
        return False
    if len(pieces) < 2 or any(len(words := piece.text.strip()) > 1 and words in new for piece in pieces):
        return False
    return len({runs.signature(find(each.node, "rPr")) for each in pieces}) > 1 and likeness(old, new) < ALIKE


def _keeps_no_word(passage: Passage, old: str, new: str) -> bool:
    pieces = passage.map.pieces
    is_plain = all(
        local(piece.node) in ("r", "br")
        for piece in pieces
        if piece.node is not None and not _number(piece.text, piece.kind)
    )
    return is_plain and not set(_WORD.findall(old.casefold())) & set(_WORD.findall(new.casefold()))


def _take_all(paragraph: Element, shaped: Element) -> None:
    paragraph[:] = list(shaped)


def _take_form(paragraph: Element, shaped: Element) -> None:
    remove(find(paragraph, "pPr"))
    if (own := find(shaped, "pPr")) is not None:
        paragraph.insert(0, own)
    size = runs.usual_look(shaped).get("sz")
    for looks in paragraph.iter("{*}rPr"):
        if size:
            looks.set("sz", size)
        else:
            looks.attrib.pop("sz", None)
