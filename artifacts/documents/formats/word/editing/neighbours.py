"""Keeps apart two tracked insertions that have nothing but a paragraph's mark between them.

LibreOffice takes those of one author and minute for one, and rejects the mark along with them.
"""

from datetime import datetime, timedelta
from itertools import pairwise

from artifacts.documents.formats.word.editing.marks import find_marks
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.package.elements import Element, attribute, local

_INSERTIONS = ("ins", "moveTo")


def keep_insertions_apart(reviser: Reviser, root: Element) -> None:
    """The second is dated a little earlier."""
    earlier = (datetime.fromisoformat(reviser.date) - timedelta(minutes=2)).strftime("%Y-%m-%dT%H:%M:%SZ")
    for holder in dict.fromkeys(paragraph.getparent() for paragraph in root.iter("{*}p")):
        for one, other in pairwise(() if holder is None else holder.iterchildren("{*}p")):
            if (last := _insertion(one, at_end=True)) is None or any(
                local(each) in _INSERTIONS for each in find_marks(one)
            ):
                continue
            first = _insertion(other, at_end=False)
            if (
                first is not None
                and reviser.is_new(first)
                and attribute(first, "date") == attribute(last, "date")
            ):
                set_value(first, "date", earlier if attribute(last, "date") == reviser.date else reviser.date)


def _insertion(paragraph: Element, *, at_end: bool) -> Element | None:
    """The one at this end of it. An empty paragraph begins with its mark."""
    runs = [run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph]
    found = [runs[-at_end].getparent()] if runs else [] if at_end else find_marks(paragraph)
    return next((each for each in found if each is not None and local(each) in _INSERTIONS), None)
