"""The steps by which entries come and go. Their field begins and ends inside the first and the last of them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.formats.word.editing.properties import ensure, made, place
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.package.elements import Element, attribute, children, find, local, remove

_RANGES = tuple(f"{{*}}{name}{edge}" for name in ("bookmark", "commentRange") for edge in ("Start", "End"))


class Bookmarks:
    """Those by which entries lead to their lines."""

    def __init__(self, versions: Versions) -> None:
        self._versions, package = versions, versions.draft.package
        starts = package.tree(package.main).iter("{*}bookmarkStart")
        taken = {attribute(each, "name")[4:] for each in starts}
        self._numbers = (number for number in map(str, count(900_000_001)) if number not in taken)

    def free_name(self, prefix: str) -> str:
        return prefix + next(self._numbers)

    def of(self, line: Line, wanted: str) -> str:
        survey, paragraph = self._versions.after, line.paragraph
        names = survey.marked.get(line, [])
        if usable := [wanted] if wanted in names else [name for name in names if name.startswith("_toc")]:
            return survey.names[usable[-1]]
        name, key = self.free_name("_Toc"), self._versions.draft.reviser.next_id()
        paragraph.insert(len(children(paragraph, "pPr")), made(paragraph, "bookmarkStart", id=key, name=name))
        paragraph.append(made(paragraph, "bookmarkEnd", id=key))
        self._versions.changed(paragraph)
        return name


def out_of_order(places: Sequence[int]) -> Iterator[int]:
    """The indexes of the fewest that must move for all to ascend."""
    ends: list[int] = []
    depths = []
    for each in places:
        depths.append(depth := bisect_right(ends, each))
        ends[depth : depth + 1] = [each]
    wanted = len(ends) - 1
    for index in reversed(range(len(places))):
        if depths[index] == wanted:
            wanted -= 1
        else:
            yield index


def remove_entry(versions: Versions, line: Line) -> None:
    for paragraph in (*line.joined, line.paragraph):
        if versions.is_tracked:
            marks.mark_deleted(versions.draft.reviser, [paragraph])
            continue
        for edge in list(paragraph.iter(*_RANGES)):
            paragraph.addprevious(edge)
        remove(paragraph)


@contextmanager
def edges_lifted(versions: Versions, contents: PlacedField) -> Iterator[tuple[Element, Element]]:
    """Meanwhile all entries lie between two placeholders. Then the field's edges go to the first and the last."""
    assert contents.separator is not None
    assert contents.end is not None
    reviser = versions.draft.reviser
    first, last = (next(each.iterancestors("{*}p")) for each in (contents.separator, contents.end))
    opening, closing = made(first, "p"), made(first, "p")
    # Word ends the field in a paragraph of its own, which then stays as it is.
    has_tail = contents.span.end.offset > 0
    if has_tail:
        edge = _cut(reviser, contents.end, is_after=False)
        closing.extend([edge, *edge.itersiblings()])
    edge = _cut(reviser, contents.separator, is_after=True)
    head = [
        each for each in (*reversed(list(edge.itersiblings(preceding=True))), edge) if local(each) != "pPr"
    ]
    opening.extend(head)
    section = find(last, "pPr", "sectPr") if has_tail else None
    remove(section)
    first.addprevious(opening)
    (last.addnext if has_tail else last.addprevious)(closing)
    yield opening, closing
    if opening.getnext() is closing and has_tail:
        closing.addprevious(made(first, "p"))
    first = next(each for each in opening.itersiblings("{*}p") if each is not closing)
    first[len(children(first, "pPr")) : len(children(first, "pPr"))] = list(opening)
    remove(opening)
    if has_tail:
        last = next(closing.itersiblings("{*}p", preceding=True))
        last.extend(closing)
    remove(closing)
    if has_tail and versions.is_tracked:
        marks.share_last_mark(reviser, last)
    if section is not None:
        place(ensure(last, "pPr"), section)


def _cut(reviser: Reviser, edge: Element, *, is_after: bool) -> Element:
    """The child of its paragraph that ends or begins with the edge, and has nothing of an entry."""
    top = reviser.alone(edge)
    while local(holder := next(top.iterancestors())) != "p":
        moved = (
            [*reversed(list(top.itersiblings(preceding=True))), top]
            if is_after
            else [top, *top.itersiblings()]
        )
        if len(moved) == len(holder) and local(holder) != "hyperlink":
            top = holder
            continue
        if local(holder) != "hyperlink":
            reviser.give_id(top := holder.makeelement(holder.tag, dict(holder.items())))
            top.extend(moved)
            moved = [top]
        for each in moved if is_after else reversed(moved):
            (holder.addprevious if is_after else holder.addnext)(each)
    return top
