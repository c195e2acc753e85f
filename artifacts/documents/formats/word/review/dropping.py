"""Takes content out of a Word story so that what stays is still whole."""

from collections import Counter

from artifacts.documents.formats.word.review.revision_kinds import RUN_MARKS, named
from artifacts.documents.package.elements import Element, attribute, find, local, remove

# Each has its other end elsewhere, which may stay.
EDGES = tuple(
    name + edge
    for name in ("bookmark", "commentRange", "perm", "moveFromRange", "moveToRange")
    for edge in ("Start", "End")
)
# Without content these mean nothing. A content control does: it asks to be filled in.
_SHELLS = ("hyperlink", "fldSimple", "smartTag", "dir", "bdo", "oMath", "oMathPara", *RUN_MARKS)


def loose_edges(element: Element) -> list[Element]:
    """The ends within it of the ranges that reach out of it."""
    edges = named(element, *EDGES)
    ranges = [
        (local(edge).removesuffix("Start").removesuffix("End"), attribute(edge, "id")) for edge in edges
    ]
    ends = Counter(ranges)
    return [edge for edge, key in zip(edges, ranges, strict=True) if ends[key] == 1]


def drop(element: Element) -> None:
    """A range that lies wholly within it goes with it, and so does a link or the like that held nothing else."""
    if (holder := element.getparent()) is None:
        return
    for edge in loose_edges(element):
        element.addprevious(edge)
    remove(element)
    if local(holder) in _SHELLS and not _has_content(holder):
        drop(holder)
    elif local(holder) in ("sdtContent", "customXml") and not _has_content(holder):
        control = next(holder.iterancestors()) if local(holder) == "sdtContent" else holder
        # Google Docs puts one around each suggestion.
        is_wrapper = attribute(find(control, "sdtPr", "tag")).startswith("goog_rdk")
        if is_wrapper or local(element) in ("p", "tbl", "tr", "tc", "sdt", "customXml"):
            drop(control)


def _has_content(holder: Element) -> bool:
    return any(not local(each).endswith(("Pr", "Start", "End", "proofErr")) for each in holder)


def unwrap(element: Element, content: list[Element]) -> None:
    """Puts `content` in its place."""
    if element.getparent() is not None:
        for member in content:
            element.addprevious(member)
        remove(element)


def remove_mark(mark: Element) -> None:
    """With the properties that were there only to hold it."""
    holder = mark.getparent()
    remove(mark)
    is_spare = holder is not None and local(holder) in ("rPr", "pPr", "trPr", "tcPr", "tblPrEx")
    if holder is not None and is_spare and not len(holder):
        remove_mark(holder)
