"""Whether an edit can have moved anything to another page. Laying the pages out takes seconds, and this does not."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby, zip_longest
from unicodedata import east_asian_width

from lxml import etree

from artifacts.documents.formats.word.editing.following.survey import Survey, story_parts
from artifacts.documents.formats.word.editing.properties import signature
from artifacts.documents.package.elements import Element, find, local

# A heading keeps with what follows it.
_KEPT_TOGETHER = 3
_WEIGHTLESS = frozenset(
    (
        *(
            name + edge
            for name in ("bookmark", "commentRange", "moveFromRange", "moveToRange")
            for edge in ("Start", "End")
        ),
        *("del", "moveFrom", "Fallback", "commentReference", "proofErr", "lastRenderedPageBreak"),
        *("docPr", "cNvPr", "blip", "chart", "fldChar", "instrText", "sdtPr", "sdtEndPr"),
    )
)
_COLOURS = ("color", "highlight", "shd", "u", "strike", "lang", "noProof")


def can_have_moved(before: Survey, after: Survey, bookmarks: Collection[str]) -> bool:
    """Not by words as wide as the old ones, nor by any that come well after the last bookmark."""
    main = after.package.main
    for part in story_parts(after.package):
        if part in after.package.related(main, "comments"):
            continue
        if part not in before.package:
            return True
        old, new = (_blocks(survey, part, bookmarks) for survey in (before, after))
        common = {digest for digest, _ in Counter(old.values()).items() & Counter(new.values()).items()}
        if any(one != other for one, other in zip_longest(_room(old, common), _room(new, common))):
            return True
    return False


def _blocks(survey: Survey, part: str, bookmarks: Collection[str]) -> dict[Element, int]:
    root = survey.package.tree(part)
    blocks = list(root if (body := find(root, "body")) is None else body)
    lines = [line for name in bookmarks if (line := survey.target(name))]
    if body is not None and lines and all(line.part == part for line in lines):
        last = max(lines, key=lambda line: line.index).paragraph
        top = next(each for each in (last, *last.iterancestors()) if each.getparent() is body)
        end = blocks.index(top) + 1 + _KEPT_TOGETHER
        # A section's page setup is stored at its end.
        sections = [section for block in blocks[end:] for section in block.iter("{*}sectPr")]
        blocks = [*blocks[:end], *sections[:1]]
    return {block: hash(etree.tostring(block, with_tail=False)) for block in blocks}


def _room(blocks: dict[Element, int], common: set[int]) -> Iterator[object]:
    for block, digest in blocks.items():
        if digest in common:
            yield digest
            continue
        # Runs that were only cut in two take the room that they took.
        for looks, pieces in groupby(_pieces(block, ()), key=lambda piece: piece[0]):
            yield looks, "".join(text for _, text in pieces)


def _pieces(element: Element, looks: object) -> Iterator[tuple[object, str]]:
    name = local(element)
    if name == "t":
        yield looks, _shape(element.text or "")
    elif name.endswith("Pr") and name not in _WEIGHTLESS:
        is_gone = next(element.iter("{*}del", "{*}moveFrom", "{*}cellDel"), None) is not None
        own = () if name == "rPr" else signature(element, "rPr", "shd")
        if own or is_gone:
            yield (own, is_gone), ""
    elif name not in _WEIGHTLESS:
        if name == "r":
            looks = signature(find(element, "rPr"), *_COLOURS)
        elif name in ("p", "tr", "tc") or not len(element):
            yield (name, *(element.values() if name not in ("p", "tr", "ins") else ())), "\n"
        for each in element:
            yield from _pieces(each, looks)


def _shape(text: str) -> str:
    """All digits are as wide as each other, and so are all Chinese characters."""
    return "".join(
        "字" if each.isalnum() and east_asian_width(each) in "WF" else "0" if each.isdecimal() else each
        for each in text
    )
