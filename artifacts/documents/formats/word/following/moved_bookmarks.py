"""Brings bookmarks back with their paragraph when its move is rejected, since they went along to the new place."""

from collections.abc import Iterator
from copy import deepcopy

from artifacts.documents.content.alignment import paired
from artifacts.documents.formats.word.following.survey import Line
from artifacts.documents.formats.word.following.versions import Versions
from artifacts.documents.package.elements import Element, attribute, local, remove

_EDGES = ("{*}bookmarkStart", "{*}bookmarkEnd")


def restore_bookmarks(versions: Versions) -> None:
    before, after = versions.before, versions.after
    lost = [line for line in before.marked if not line.is_gone and line.text and line.key not in after.by_key]
    back = [line for line in after.by_key.values() if line.key not in before.by_key and line.text]
    if not lost or not back:
        return
    # Several moves may have changed the order, which the same words need not keep.
    lost, back = (sorted(lines, key=_words) for lines in (lost, back))
    left: dict[str, list[Element]] = {}
    for edge in after.package.tree(after.package.main).iter(*_EDGES):
        left.setdefault(attribute(edge, "id"), []).append(edge)
    for one, other in paired(list(map(_words, lost)), list(map(_words, back))):
        if one is not None and other is not None:
            _carry(lost[one].paragraph, back[other].paragraph, left)
            versions.changed(back[other].paragraph)
    versions.look_again()


def _words(line: Line) -> str:
    return "".join(each for each in line.text if not each.isdecimal())


def _places(paragraph: Element) -> Iterator[tuple[int, Element]]:
    """Each run and edge, after how much that is the same in both copies: a field counts as one, whatever it shows."""
    place = depth = 0
    for each in paragraph.iter("{*}r", *_EDGES):
        if next(each.iterancestors("{*}del", "{*}moveFrom"), None) is not None:
            continue
        if not depth:
            yield place, each
        for node in each:
            depth += {"begin": 1, "end": -1}.get(attribute(node, "fldCharType"), 0)
            place += 0 if depth or local(node) == "rPr" else len(node.text or "") or 1


def _carry(old: Element, new: Element, left: dict[str, list[Element]]) -> None:
    """`left` has what is still there of each bookmark."""
    own, runs = list(_places(old)), [pair for pair in _places(new) if local(pair[1]) == "r"]
    edges = [(place, each) for place, each in own if local(each) != "r"]
    starts, ends = ({attribute(e, "id") for _, e in edges if local(e) == name[3:]} for name in _EDGES)
    last = max((place for place, each in own if local(each) == "r"), default=0)
    for place, edge in edges:
        if (key := attribute(edge, "id")) not in starts & ends:
            continue
        for remains in left.pop(key, ()):
            remove(remains)
        run = next((each for at, each in runs if at >= place and place <= last), None)
        (new.append if run is None else run.addprevious)(deepcopy(edge))
