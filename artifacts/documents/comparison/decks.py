"""Compares two decks slide by slide, wherever each slide now stands."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from artifacts.documents.comparison.changes import Change, Kind
from artifacts.documents.comparison.moves import Alignment, aligned
from artifacts.documents.comparison.parts import Part, Reading
from artifacts.documents.comparison.texts import text_changes
from artifacts.documents.content.alignment import Traits
from artifacts.documents.package.elements import children, find
from artifacts.documents.package.parts import Package

_MARK = re.compile(rb'creationId [^>]*\bval="(\d+)"')


class _Slide(NamedTuple):
    at: str
    is_hidden: bool
    parts: list[Part]

    @property
    def title(self) -> str:
        return next((part.text for part in self.parts if part.what == "title"), "")

    @property
    def name(self) -> str:
        return self.title or next((part.text for part in self.parts if part.text), "")

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (part.shown for part in self.parts)))

    def key(self) -> Hashable:
        return ("slide", *(part.key for part in self.parts))

    def traits(self) -> Traits:
        """The title counts as much as all else, so either may be rewritten. Footers are on every slide."""
        own = [part for part in self.parts if part.what not in ("title", "header", "footer")]
        words = {*Traits.of(" ".join(part.all_words for part in own)).words, *(part.what for part in own[:1])}
        title = Traits.of(self.title).words if self.title else set()
        weight = max(round(len(words) / (len(title) or 1)), 1)
        return Traits({*words, *((word, step) for word in title for step in range(weight))})


class Identity(NamedTuple):
    """What a slide keeps through an edit. `mark` is PowerPoint's random number for it, which few others write."""

    id: str
    part: str
    mark: str


def identities(package: Package | None) -> list[Identity]:
    if package is None:
        return []
    entries = children(find(package.xml(package.main), "sldIdLst"), "sldId")
    parts = [(entry.get("id", ""), package.target(package.main, entry)) for entry in entries]
    marks = (_MARK.search(package.read(part)) for _, part in parts)
    return [
        Identity(*pair, mark[1].decode() if mark else "") for pair, mark in zip(parts, marks, strict=True)
    ]


def _same_slides(old: Sequence[Identity], new: Sequence[Identity], alike: dict[int, int]) -> dict[int, int]:
    """Every deck counts its ids from 256, so they are believed only where the slides that are `alike` bear them out."""
    places = {each.id: at for at, each in enumerate(new)}
    shared = {at: places[each.id] for at, each in enumerate(old) if each.id in places}
    marked = {
        one: other for one, other in shared.items() if old[one].mark and old[one].mark == new[other].mark
    }
    unmarked = {one: other for one, other in shared.items() if old[one] == new[other] and one not in marked}
    if len(alike) * 3 < len(unmarked) or any(shared.get(one) != other for one, other in alike.items()):
        return marked
    return marked | unmarked


def _aligned(
    ones: list[_Slide], others: list[_Slide], old: Sequence[Identity], new: Sequence[Identity]
) -> Alignment:
    by_words = aligned(ones, others, _Slide.key, _Slide.traits)
    same = _same_slides(old, new, by_words.partners)
    if same.items() <= by_words.partners.items():
        return by_words
    keys: dict[int, Hashable] = {
        id(each): one for one, other in same.items() for each in (ones[one], others[other])
    }
    return aligned(
        ones, others, lambda each: ("same", keys[id(each)]) if id(each) in keys else each.key(), _Slide.traits
    )


def deck_changes(
    old: Reading, new: Reading, packages: tuple[Package | None, Package | None]
) -> Iterator[Change]:
    (ones, old_shared), (others, new_shared) = _slides(old), _slides(new)
    alignment = _aligned(ones, others, identities(packages[0]), identities(packages[1]))
    origins = {other: one for one, other in alignment.moves.items()}
    for one, other in alignment.pairs:
        if other is None:
            if one is not None and one not in alignment.moves:
                yield Change(Kind.DELETED, "slide", old_at=ones[one].at, old=ones[one].text)
        elif (one := origins.get(other, one)) is None:
            yield Change(Kind.INSERTED, "slide", new_at=others[other].at, new=others[other].text)
        else:
            yield from _edited(ones[one], others[other], is_moved=other in origins)
    yield from text_changes(old_shared, new_shared)


def _slides(reading: Reading) -> tuple[list[_Slide], list[Part]]:
    """And the text of layouts and masters, which a view tells with the first slide that shows it."""
    slides: list[_Slide] = []
    shared: list[Part] = []
    for division in reading.divisions:
        at = division.section.at if division.section else ""
        shared += (part for part in division.parts if not part.at.startswith(f"{at}."))
        if division.section:
            own = [part for part in division.parts if part.at.startswith(f"{at}.")]
            slides.append(_Slide(at, division.section.hidden, own))
    return slides, sorted(shared, key=lambda part: part.text)


def _edited(old: _Slide, new: _Slide, *, is_moved: bool) -> Iterator[Change]:
    if is_moved:
        yield Change(Kind.MOVED, "slide", old.at, new.at, old.name, new.name)
    if old.is_hidden != new.is_hidden:
        states = ("hidden", "shown") if old.is_hidden else ("shown", "hidden")
        yield Change(Kind.CHANGED, "slide", old.at, new.at, *states)
    # A title, which is read first, stands for the other however little they share.
    count = int(bool(old.title and new.title) and old.parts[0].what == new.parts[0].what == "title")
    yield from text_changes(old.parts[:count], new.parts[:count])
    yield from text_changes(old.parts[count:], new.parts[count:])
