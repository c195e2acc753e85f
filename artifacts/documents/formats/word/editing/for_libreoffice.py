"""Spells tracked changes, without altering what they mean to Word, so that LibreOffice settles them alike."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from artifacts.documents.formats.word.editing.marks import find_marks, share_last_mark
from artifacts.documents.formats.word.editing.properties import drop, set_value
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.package.elements import Element, attribute, find, local

LOOSENED = "Content controls with tracked changes in them now take any text, and are tied to no stored data."
_INSERTIONS = ("ins", "moveTo")


def keep_insertions_apart(reviser: Reviser, root: Element) -> None:
    """It takes two of one author and minute, on either side of a paragraph's mark, for one that holds the mark."""
    earlier = (datetime.fromisoformat(reviser.date) - timedelta(minutes=2)).strftime("%Y-%m-%dT%H:%M:%SZ")
    for paragraph in _with_new(reviser, root, *_INSERTIONS):
        above = next(paragraph.itersiblings("{*}p", preceding=True), None)
        if above is None or any(local(each) in _INSERTIONS for each in find_marks(above)):
            continue
        last, first = _insertion(above, at_end=True), _insertion(paragraph, at_end=False)
        if last is not None and first is not None and reviser.is_new(first):
            date = attribute(last, "date")
            if attribute(first, "date") == date:
                set_value(first, "date", earlier if date == reviser.date else reviser.date)


def keep_shapes(reviser: Reviser, root: Element) -> None:
    """It drops a floating shape along with the mark just before its paragraph, so the mark above is marked instead."""
    for paragraph in _with_new(reviser, root, *_INSERTIONS, "del", "moveFrom"):
        below = next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt", "{*}altChunk"), None)
        if below is not None and local(below) == "p" and below.find(".//{*}anchor") is not None:
            earlier = paragraph.itersiblings("{*}p", preceding=True)
            if find(paragraph, "pPr", "sectPr") is None and any(not find_marks(each) for each in earlier):
                share_last_mark(reviser, paragraph)


def loosen_controls(reviser: Reviser, root: Element) -> bool:
    """It sees no change in a plain-text control, and Word would fill a bound one anew. True if there was one."""
    has_any = False
    for control in root.iter("{*}sdt"):
        if any(map(reviser.is_new, control.iter("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo"))):
            settings = find(control, "sdtPr")
            has_any |= any(find(settings, name) is not None for name in ("dataBinding", "text"))
            drop(settings, "dataBinding", "text", "showingPlcHdr")
    return has_any


def _with_new(reviser: Reviser, root: Element, *names: str) -> Iterator[Element]:
    marks = filter(reviser.is_new, root.iter(*("{*}" + name for name in names)))
    holders = (next(mark.iterancestors("{*}p", "{*}tr"), mark) for mark in marks)
    return iter(dict.fromkeys(each for each in holders if local(each) == "p"))


def _insertion(paragraph: Element, *, at_end: bool) -> Element | None:
    """The one at this end of it. An empty paragraph begins with its mark."""
    runs = [run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph]
    found = [runs[-at_end].getparent()] if runs else [] if at_end else find_marks(paragraph)
    return next((each for each in found if each is not None and local(each) in _INSERTIONS), None)
