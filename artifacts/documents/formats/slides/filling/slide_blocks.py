"""Finds the conditions and loops that are meant for whole slides, and puts their tags between the slides.

Those are the ones that begin in a title or in notes and do not end there, the loops that leave their shape, and
whatever leaves its slide. One that never ends is for its own slide.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.content.templates.tags import Tag, tags
from artifacts.documents.content.templates.units import Role, Unit
from artifacts.documents.content.text_map import Edit
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.package.elements import Element, children, remove

# A shape, its address, and whether it is a title or notes.
Shape = tuple[Element, str, bool]


class _Mark(NamedTuple):
    tag: Tag
    slide: int
    shape: Shape
    paragraph: Element


class Blocks:
    """`changed` are the shapes that have lost a tag."""

    def __init__(self) -> None:
        self.changed: set[Element] = set()

    def take_out(self, slides: Sequence[Sequence[Shape]]) -> list[tuple[list[Unit], list[Unit]]]:
        """For each slide, the units that go before it and after it."""
        around: list[tuple[list[Unit], list[Unit]]] = [([], []) for _ in slides]
        edits: dict[Element, list[Edit]] = {}
        for block in filter(_is_for_slides, _blocks(slides)):
            head, last = block[0], block[-1]
            for mark in block:
                unit = Unit(None, Role.PARAGRAPH, mark.tag.typed, at=mark.shape[1])
                # Inner blocks come first.
                around[mark.slide][1].append(unit) if _is_end(mark) else around[mark.slide][0].insert(0, unit)
                edits.setdefault(mark.paragraph, []).append(Edit(mark.tag.start, mark.tag.end, ""))
                self.changed.add(mark.shape[0])
            if not _is_end(last):
                around[last.slide][1].append(Unit(None, Role.PARAGRAPH, f"{{% end{head.tag.word} %}}"))
        for paragraph, own in edits.items():
            mapped = text_map(paragraph)
            mapped.edits = sorted(own)
            mapped.write()
            if not mapped.after(mapped.edits).strip() and children(paragraph.getparent(), "p")[1:]:
                remove(paragraph)
        return around


def _is_end(mark: _Mark) -> bool:
    return mark.tag.word.startswith("end")


def _is_for_slides(block: list[_Mark]) -> bool:
    head, last = block[0], block[-1]
    if not _is_end(last):
        # In a table or a list, it is more likely that the end was forgotten.
        return head.shape[2]
    return head.shape != last.shape and (head.shape[2] or head.tag.word == "for" or head.slide != last.slide)


def _blocks(slides: Sequence[Sequence[Shape]]) -> Iterator[list[_Mark]]:
    """The tags of each, inner ones first. What is wrongly paired is left for the language to report."""
    opened: list[list[_Mark]] = []
    for mark in _marks(slides):
        word = mark.tag.word
        if word in ("if", "for"):
            opened.append([mark])
        elif word in ("else", "elif") and opened:
            opened[-1].append(mark)
        elif _is_end(mark):
            while opened and word != f"end{opened[-1][0].tag.word}":
                yield opened.pop()
            yield from [[*opened.pop(), mark]] if opened else ()
    yield from reversed(opened)


def _marks(slides: Sequence[Sequence[Shape]]) -> Iterator[_Mark]:
    for number, shapes in enumerate(slides):
        for shape in shapes:
            for paragraph in shape[0].iter("{*}p"):
                if any("{" in (each.text or "") for each in paragraph.iter("{*}t")):
                    yield from (
                        _Mark(tag, number, shape, paragraph) for tag in tags(text_map(paragraph).text)
                    )
