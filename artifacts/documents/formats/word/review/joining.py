"""Removes the marks that end paragraphs. A mark holds its paragraph's formatting, so the one that stays decides."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import takewhile

from artifacts.documents.formats.word.review.dropping import drop, loose_edges
from artifacts.documents.formats.word.review.revision_kinds import holder_name, named
from artifacts.documents.package.elements import Element, attribute, find, local, remove

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")
_MARGINS = ("headerReference", "footerReference")


def join_paragraphs(root: Element, unmarked: Mapping[Element, bool]) -> None:
    """What is left of each of these paragraphs begins the next one. `unmarked` says whether it was empty all along."""
    hand_on_margins(root, unmarked)
    # From the end, so that nothing is moved twice.
    for paragraph in reversed([each for each in named(root, "p") if each in unmarked]):
        remove(find(paragraph, "pPr", "sectPr"))
        following = next(_neighbours(paragraph, backwards=False), None)
        is_last = following is None
        if following is not None and local(following) == "p":
            _join(paragraph, following, was_empty=unmarked[paragraph])
        elif is_empty(paragraph) and not (is_last and _is_needed(paragraph)):
            drop(paragraph)


def is_empty(paragraph: Element) -> bool:
    shown = paragraph.iter("{*}r", "{*}fldSimple", "{*}subDoc")
    return all(local(each) == "r" and all(local(one) == "rPr" for one in each) for each in shown)


def _join(paragraph: Element, following: Element, *, was_empty: bool) -> None:
    is_beside = following.getparent() is paragraph.getparent()
    # Bookmarks and controls go with the words that they held.
    if is_empty(paragraph) and not was_empty:
        content = loose_edges(paragraph)
    elif not is_beside and not was_empty and is_empty(following) and holder_name(following) not in _WRAPPERS:
        # The words stay in their content control.
        if find(following, "pPr", "sectPr") is None:
            drop(following)
        return
    else:
        content = [member for member in paragraph if local(member) != "pPr"]
    if content and is_beside:
        content += takewhile(lambda each: each is not following, paragraph.itersiblings())
    properties = find(following, "pPr")
    for member in reversed(content):
        if properties is None:
            following.insert(0, member)
        else:
            properties.addnext(member)
    drop(paragraph)


def _neighbours(block: Element, *, backwards: bool) -> Iterator[Element]:
    """The further blocks of its cell, note or body, into content controls and out of them."""
    for sibling in block.itersiblings(preceding=backwards):
        yield from _blocks(sibling, backwards)
    if (holder := block.getparent()) is not None and local(holder) in _WRAPPERS:
        yield from _neighbours(holder, backwards=backwards)


def _blocks(element: Element, backwards: bool) -> Iterator[Element]:
    if local(element) in ("p", "tbl", "altChunk"):
        yield element
    elif local(element) in _WRAPPERS:
        for member in element.iterchildren(reversed=backwards):
            yield from _blocks(member, backwards)


def _is_needed(last: Element) -> bool:
    """A cell, a note or the body ends in a paragraph, and a section has one."""
    previous = next(_neighbours(last, backwards=True), None)
    return previous is None or local(previous) != "p" or find(previous, "pPr", "sectPr") is not None


def hand_on_margins(root: Element, unmarked: Mapping[Element, bool]) -> None:
    """A section without a header of its own showed that of the section before, whose break now goes."""
    inherited: dict[tuple[str, str], Element] = {}
    for section in named(root, "sectPr"):
        if holder_name(section) == "sectPrChange":
            continue
        own = {(local(each), attribute(each, "type")): each for each in section if local(each) in _MARGINS}
        if next(section.iterancestors("{*}p"), None) in unmarked:
            inherited |= own
        else:
            section[:0] = [deepcopy(each) for key, each in inherited.items() if key not in own]
            inherited = {}
