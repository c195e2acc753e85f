"""Where deleted content goes among the new, with regard to the links and content controls around either."""

from collections.abc import Callable, Iterable, Sequence

from artifacts.documents.package.elements import Element, local

# The paragraphs and tables, the rows, the cells or the runs that an element holds.
Members = Callable[[Element], Iterable[Element]]


def whole(elements: Sequence[Element], within: Element, members: Members) -> list[Element]:
    """A link or a control that holds nothing else comes or goes with them."""
    chosen, verdicts = set(elements), {}
    found: dict[Element, None] = {}
    for element in elements:
        outermost = element
        for holder in element.iterancestors():
            if holder is within:
                break
            if holder not in verdicts:
                verdicts[holder] = chosen.issuperset(members(holder))
            if verdicts[holder] and local(holder) in ("sdt", "hyperlink", "smartTag"):
                outermost = holder
        found[outermost] = None
    return list(found)


def put(
    copies: Sequence[Element],
    within: Element,
    before: Element | None,
    after: Element | None,
    *,
    was_held: bool,
) -> None:
    """Between two members of `within`. What `was_held` by a link or a control goes into the one beside it."""
    is_held = [each is not None and each.getparent() is not within for each in (before, after)]
    if before is not None and not (was_held and is_held == [False, True]):
        anchor = before if was_held else _outside(before, within, after)
        for copy in reversed(copies):
            anchor.addnext(copy)
    elif after is not None:
        anchor = after if was_held else _outside(after, within, before)
        for copy in copies:
            anchor.addprevious(copy)
    else:
        at = len(within) - (len(within) > 0 and local(within[-1]) == "sectPr")
        within[at:at] = list(copies)


def _outside(member: Element, within: Element, other: Element | None) -> Element:
    """The outermost element that holds `member` and not `other`."""
    shared = {within, *(() if other is None else other.iterancestors())}
    while (holder := member.getparent()) is not None and holder not in shared:
        member = holder
    return member


class Sequel:
    """Walks along the members of a new body, table or row, and puts copies of deleted ones between them."""

    def __init__(
        self,
        bring: Callable[[Sequence[Element]], list[Element]],
        old: Element,
        new: Element,
        present: list[Element],
        members: Members,
    ) -> None:
        self._bring, self._old, self._new, self._members = bring, old, new, members
        self._coming = present[::-1]
        self._last: Element | None = None

    def step(self) -> None:
        self._last = self._coming.pop()

    def put_back(self, originals: list[Element], *, alone: bool = False) -> list[Element]:
        """Returns the copies. `alone` leaves out any control around them."""
        originals = originals if alone else whole(originals, self._old, self._members)
        copies = self._bring(originals)
        was_held = all(each.getparent() is not self._old for each in originals)
        put(copies, self._new, self._last, self._coming[-1] if self._coming else None, was_held=was_held)
        self._last = copies[-1]
        return copies
