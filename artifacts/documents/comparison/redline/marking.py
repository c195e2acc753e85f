"""Marks what came, went or looks otherwise in one part of the new file, such as its body or a header."""

from collections.abc import Callable, Iterable, Sequence

from artifacts.documents.comparison.redline.former import Former
from artifacts.documents.comparison.redline.stories import NOTE_REFERENCES, Story
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, made, place
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.package.elements import Element, children, find, local, remove

_Mark = Callable[[Reviser, Iterable[Element]], None]
_MARGINS = ("{*}headerReference", "{*}footerReference")
_NOT_RECORDED = ("rPr", "headerReference", "footerReference")


class Marking:
    def __init__(self, former: Former, old: Story, new: Story) -> None:
        self.reviser, self.former, self.old, self.new = former.reviser, former, old, new

    def of(self, old: Story, new: Story) -> "Marking":
        return Marking(self.former, old, new)

    def bring(self, elements: Sequence[Element]) -> list[Element]:
        """Copies of the old file's elements that can stand in this part."""
        return self.former.bring(elements, self.old.part, self.new.part)

    def inserted(self, elements: Sequence[Element]) -> None:
        self._with_asides(marks.mark_inserted, elements)

    def deleted(self, elements: Sequence[Element]) -> None:
        """A deleted section came with headers and footers of its own, which go too."""
        self._with_asides(marks.mark_deleted, elements)
        package = self.new.package
        for reference in (each for element in elements for each in element.iter(*_MARGINS)):
            if (part := package.target(self.new.part, reference)) in package:
                marks.mark_deleted(self.reviser, list(package.tree(part)))

    def moved(self, former: list[Element], present: list[Element]) -> None:
        self._asides(marks.mark_deleted, former)
        self._asides(marks.mark_inserted, present)
        marks.mark_moved(self.reviser, former, present)

    def _with_asides(self, mark: _Mark, elements: Sequence[Element]) -> None:
        self._asides(mark, elements)
        mark(self.reviser, elements)

    def _asides(self, mark: _Mark, elements: Sequence[Element]) -> None:
        """The text of their text boxes and notes comes and goes with them."""
        for box in [each for element in elements for each in element.iter("{*}txbxContent")]:
            mark(self.reviser, list(box))
        for reference in (each for element in elements for each in element.iter(*NOTE_REFERENCES)):
            if found := self.new.note(reference):
                mark(self.reviser, list(found[1]))

    def differ(self, old: Element | None, new: Element | None) -> bool:
        return self.former.looks(old, is_old=True) != self.former.looks(new, is_old=False)

    def restyle(self, holder: Element, name: str, old: Element) -> None:
        """Records the properties that `old` has under this name as the former ones of `holder`, if they differ."""
        if self.differ(theirs := find(old, name), find(holder, name)):
            self.record(ensure(holder, name), theirs)

    def record(self, properties: Element, old: Element | None) -> None:
        name = local(properties)
        former = made(properties, name) if old is None else looks_of(old)
        for each in [each for unrecorded in _NOT_RECORDED for each in children(former, unrecorded)]:
            remove(each)
        change = place(properties, self.reviser.new_mark(properties, f"{name}Change"))
        change.extend(self.bring([former]))
