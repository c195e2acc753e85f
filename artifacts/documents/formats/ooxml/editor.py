"""What the editors of docx, pptx and xlsx share: text that is not shown, text that must stay, and saving."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path

from artifacts.documents.content.blocks import Item
from artifacts.documents.content.lookup import Lookup
from artifacts.documents.content.match_edges import stands_whole
from artifacts.documents.content.text_map import Passage
from artifacts.documents.formats.editor import Editor
from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.ooxml.claims import Claims, Use
from artifacts.documents.formats.ooxml.drawing import in_element, is_typed_title
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.formats.ooxml.totals import warn_of_totals
from artifacts.documents.package.elements import Element, attribute, local, namespace
from artifacts.documents.package.parts import Package

_DRAWN = (
    "slide",
    "notesSlide",
    "slideLayout",
    "slideMaster",
    "drawing",
    "chart",
    "chartEx",
    "diagramData",
    "diagramDrawing",
)


def is_left(text: str, old: str, new: str) -> bool:
    """Whether `old` stands whole in the text, other than as part of `new`."""
    return stands_whole(old, text) and not (old in new and new in text)


class PackageEditor(Editor):
    """Every address means the document as it was read: edits are staged, and stored when it is saved."""

    # Where other things depend on the exact text: the kinds of part, an element, its attribute if any, and
    # what a person calls it.
    kept: tuple[tuple[tuple[str, ...], str, str, str], ...] = (
        (("chart", "chartEx"), "v", "", "a chart's data"),
    )
    # The kinds of part whose links lead out of the document.
    linking: tuple[str, ...] = ()

    @property
    def package(self) -> Package:
        return self.source.package

    @abstractmethod
    def view(self) -> Iterable[Item]:
        """What `extract` reads, over this editor's package."""

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.view())

    @cached_property
    def everywhere(self) -> list[Passage]:
        return [*self.lookup.passages, *self.unshown(self.lookup.passages)]

    def passages(self, at: str | None, wanted: Callable[[str], object]) -> Iterable[Passage]:
        """A change that is asked for everywhere does not mind what another operation deletes."""
        for passage in self.everywhere if at is None else self.passages_at(at):
            if wanted(passage.map.text):
                staged = len(passage.map.edits)
                yield passage
                if at is not None and len(passage.map.edits) > staged:
                    self.claim_text(passage)

    def passages_at(self, at: str) -> list[Passage]:
        return self.lookup.passages_at(self.lookup.locate(at))

    def claim_text(self, passage: Passage) -> None:
        nodes = (piece.node for piece in passage.map.pieces if piece.node is not None)
        self.claims.take(islice(nodes, 1), Use.CHANGE, passage.at)

    def is_deleted(self, passage: Passage) -> bool:
        nodes = (piece.node for piece in passage.map.pieces if piece.node is not None)
        return any(
            self.claims.has(node, Use.DELETE) for node in islice(nodes, 1) if isinstance(node, Element)
        )

    def begin(self, operation: int) -> None:
        self.claims.operation = operation

    @cached_property
    def claims(self) -> Claims:
        return Claims()

    def unshown(self, shown: Iterable[Passage]) -> Iterator[Passage]:
        """An old name must not linger in a hidden shape, a slide master, a chart's label or the file's title."""
        maps = (text for passage in shown for text in (passage.map, *passage.copies))
        seen = {piece.node for text in maps for piece in text.pieces}
        for kind, part in self.package.parts("core-properties", *_DRAWN):
            root = self.package.tree(part)
            for element in root.iter("{*}title", "{*}subject") if kind == "core-properties" else ():
                yield Passage("", in_element(element), counted=False, place=f"the file's {local(element)}")
            for paragraph in root.iter("{*}p"):
                if "drawingml" in namespace(paragraph) and self.is_text(paragraph, kind):
                    text = text_map(paragraph)
                    if text.text and text.pieces[-1].node not in seen:
                        counted = kind != "diagramDrawing" and not is_fallback(paragraph)
                        yield Passage("", text, counted, f"unshown text of {Path(part).stem}" * counted)

    def is_text(self, paragraph: Element, kind: str) -> bool:
        """Whether a drawn paragraph, in a part of this kind, is the document's own text."""
        return True

    def left_alone(self, old: str, new: str) -> Iterable[str]:
        return (place for text, place in self._kept_texts if is_left(text, old, new))

    @cached_property
    def _kept_texts(self) -> list[tuple[str, str]]:
        texts = []
        for _, part in self.package.parts(*self.linking):
            links = self.package.relationships(part).values()
            texts += [(link.target, "a link's address") for link in links if link.external]
        for kinds, name, key, place in self.kept:
            for _, part in self.package.parts(*kinds):
                elements = filterfalse(is_typed_title, self.package.tree(part).iter("{*}" + name))
                texts += [((attribute(each, key) if key else each.text) or "", place) for each in elements]
        return texts

    def store(self, passage: Passage) -> None:
        for loss in passage.write():
            self.report.lost(loss, passage.at)

    def store_staged(self) -> None:
        for passage in self.__dict__.get("everywhere") or self.lookup.passages:
            if passage.map.edits:
                self.store(passage)

    def save(self, target: Path) -> None:
        self.store_staged()
        warn_of_totals(self.package, self.report)
        if any(self.package.parts("signature")):
            self.report.lost("The document's digital signature is no longer valid.")
        self.package.save(target)
