"""A comment or bookmark stands in only one half of a move. If that goes, it passes to the same words in the other."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from artifacts.documents.formats.word.review.dropping import EDGES
from artifacts.documents.formats.word.review.revision_kinds import holder_name, is_visible, moved, named
from artifacts.documents.package.elements import Element, attribute, find, local

_RANGES = tuple(name for name in EDGES if not name.startswith("move"))


def carry_anchors(root: Element, chosen: set[Element], going: set[Element]) -> None:
    halves: dict[str, dict[bool, list[Element]]] = defaultdict(lambda: {True: [], False: []})
    for name, revision in moved(root):
        if revision in chosen and local(revision) in ("moveFrom", "moveTo"):
            halves[name][revision in going].append(revision)
    for half in halves.values():
        _carry(list(_members(half[True])), list(_members(half[False])))


def _members(revisions: list[Element]) -> Iterator[tuple[int, Element]]:
    """The runs and range marks of one half, each with the number of characters before it."""
    whole = {next(each.iterancestors("{*}p")) for each in revisions if holder_name(each) == "rPr"}
    holders = (next((one for one in each.iterancestors("{*}p") if one in whole), each) for each in revisions)
    offset = 0
    for holder in dict.fromkeys(holders):
        for each in named(holder, "r", *_RANGES):
            if next(each.iterancestors("{*}txbxContent"), None) is next(
                holder.iterancestors("{*}txbxContent"), None
            ):
                yield offset, each
                if local(each) == "r" and is_visible(each):
                    offset += (
                        sum(len(text.text or "") for text in each.iterchildren("{*}t", "{*}delText")) or 1
                    )


def _carry(gone: list[tuple[int, Element]], staying: list[tuple[int, Element]]) -> None:
    runs = [(offset, each) for offset, each in staying if local(each) == "r" and is_visible(each)]
    offsets = [offset for offset, _ in runs]
    # Word gives each half a copy of a comment.
    has_comments = any(find(each, "commentReference") is not None for _, each in staying)
    present = {(local(each), attribute(each, "id")) for _, each in gone}
    tails: dict[Element, Element] = {}
    for offset, each in gone if runs else ():
        name = local(each)
        if name == "r":
            is_carried = find(each, "commentReference") is not None and not is_visible(each)
        else:
            other = name.replace("Start", "End") if name.endswith("Start") else name.replace("End", "Start")
            is_carried = (other, attribute(each, "id")) in present
        if not is_carried or (has_comments and name.startswith(("r", "comment"))):
            continue
        if name.endswith("Start"):
            runs[max(bisect_right(offsets, offset) - 1, 0)][1].addprevious(each)
        else:
            run = runs[min(max(bisect_left(offsets, offset) - 1, 0), len(runs) - 1)][1]
            tails.get(run, run).addnext(each)
            tails[run] = each
