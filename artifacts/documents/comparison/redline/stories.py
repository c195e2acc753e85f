"""One part of a Word file, such as the body or a header, as the redline reads it."""

from collections.abc import Hashable, Iterator

from artifacts.documents.comparison.attached import digest
from artifacts.documents.comparison.redline.strands import Strand, open_fields, plain_identity
from artifacts.documents.formats.ooxml.alternates import descendants
from artifacts.documents.formats.ooxml.chart_data import chart_rows
from artifacts.documents.formats.word.stories import text_boxes
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    local,
)
from artifacts.documents.package.parts import Package

NOTE_REFERENCES = ("{*}footnoteReference", "{*}endnoteReference")
_DRAWN = ("drawing", "pict", "object", "AlternateContent", "contentPart")


class Story:
    def __init__(self, package: Package, part: str) -> None:
        self.package, self.part = package, part
        self.root = package.tree(part)
        self.codes = open_fields(self.root)
        self._sides: dict[str, Story] = {}
        self._notes: dict[str, Element] = {}

    def strand(self, paragraph: Element) -> Strand:
        return Strand(paragraph, self.identity)

    def note(self, reference: Element) -> "tuple[Story, Element] | None":
        kind = local(reference).removesuffix("Reference")
        if kind not in self._sides and (parts := self.package.related(self.package.main, f"{kind}s")):
            self._sides[kind] = Story(self.package, parts[0])
        if (story := self._sides.get(kind)) is None:
            return None
        # Deleted notes are added as the work goes on.
        for note in story.root.iterchildren("{*}" + kind, reversed=True):
            if attribute(note, "id") in story._notes:
                break
            story._notes[attribute(note, "id")] = note
        found = story._notes.get(attribute(reference, "id"))
        return None if found is None else (story, found)

    def identity(self, node: Element) -> Hashable:
        """What an object shows. The text of a text box or a note is compared within it, and is no part of that."""
        if (name := local(node)) == "hyperlink":
            return self.package.target(self.part, node)
        if name not in _DRAWN:
            return plain_identity(node)
        boxes = text_boxes(node)
        inner = {each for box in boxes for each in box.iter()}
        shown = [each for each in descendants(node, "*") if each not in inner]
        return len(boxes), *(fact for each in shown for fact in self._facts(each, has_text=bool(boxes)))

    def _facts(self, element: Element, *, has_text: bool) -> Iterator[Hashable]:
        name = local(element)
        if name in ("t", "textpath", "docPr", "symEx"):
            yield element.text, element.get("string"), element.get("descr") or "", attribute(element, "char")
        elif name in ("extent", "srcRect") and not has_text:
            # Other programs round a size in their own way.
            yield tuple(round(int(value), -4) for value in element.values() if value.isdecimal())
        for key, value in element.items():
            if str(key).startswith(RELATIONSHIP_NAMESPACES) and not str(key).endswith(("}lo", "}qs", "}cs")):
                link = self.package.relationships(self.part).get(value)
                yield link and self._content(link.kind, link.target)

    def _content(self, kind: str, part: str) -> Hashable:
        if part not in self.package:
            return part
        if kind not in ("chart", "chartEx", "diagramData"):
            return digest(self.package.read(part))
        root = self.package.parse(part)
        return str(chart_rows(root)), *(each.text for each in root.iter("{*}t", "{*}v"))


def text_in(element: Element) -> str:
    """By which a paragraph, row or table is recognised after an edit."""
    nodes = descendants(element, "t", "p", "tab")
    return "".join((each.text or "") if local(each) == "t" else " " for each in nodes).strip()
