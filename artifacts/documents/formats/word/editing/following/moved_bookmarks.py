"""Keeps the bookmarks of a moved paragraph whichever way its tracked move is settled. They go to the new place."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

from artifacts.documents.content.alignment import paired
from artifacts.documents.formats.word.editing.following.entries import entries_of
from artifacts.documents.formats.word.editing.following.former_contents import tables_in
from artifacts.documents.formats.word.editing.following.rearranging import Bookmarks
from artifacts.documents.formats.word.editing.following.survey import Line, PlacedField
from artifacts.documents.formats.word.editing.following.versions import Versions
from artifacts.documents.formats.word.editing.marks import find_marks
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.package.elements import Element, attribute, local, remove

_EDGES = ("{*}bookmarkStart", "{*}bookmarkEnd")
_RUNS = ("{*}r", "{*}fldSimple")


def leave_bookmarks(versions: Versions) -> None:
    """Hidden bookmarks stay in the struck copy, and references are led to new ones in the moved paragraph."""
    before, after, reviser = versions.before, versions.after, versions.draft.reviser
    moved = [
        (line, now)
        for line in before.marked
        if (now := after.by_key.get(line.key)) and not line.is_gone and not line.joined
        if any(reviser.is_new(each) for each in now.paragraph.iterchildren("{*}ins", "{*}moveTo"))
        or any(map(reviser.is_new, find_marks(now.paragraph)))
    ]
    struck = defaultdict(list)
    for line in reversed(after.lines) if moved else ():
        for paragraph in (line.paragraph, *reversed(line.joined)):
            is_struck = any(map(reviser.is_new, paragraph.iterchildren("{*}del", "{*}moveFrom")))
            if is_struck and not versions.draft.targets.address_of(paragraph):
                struck[_stored_words(paragraph)].append(paragraph)
    if not struck:
        return
    fields: dict[str, list[PlacedField]] = defaultdict(list)
    for field in after.fields:
        if field.kind in ("REF", "NOTEREF", "PAGEREF") and not field.is_in_contents:
            fields[field.bookmark].append(field)
    # Word has no mark for a link that leads elsewhere.
    linked, bookmarks = {name for _, name in after.links}, Bookmarks(versions)
    for line, now in moved:
        copies = struck[_stored_words(line.paragraph)]
        names = {name for name in before.marked[line] if name.startswith("_") and name not in linked}
        own = _whole_bookmarks(now.paragraph)
        keys = {key for key, (start, _) in own.items() if attribute(start, "name").casefold() in names}
        if not copies or not keys:
            continue
        _carry(line.paragraph, copies.pop(), keys, is_struck=True)
        for start, end in map(own.__getitem__, sorted(keys)):
            old, key = attribute(start, "name"), reviser.next_id()
            set_value(start, "name", name := bookmarks.free_name(old[:4]))
            set_value(start, "id", key)
            set_value(end, "id", key)
            versions.former_names[name.casefold()] = old.casefold()
            for field in fields[old.casefold()]:
                versions.redirect(field, field.code.replace(field.code.split()[1], name, 1))
        versions.changed(now.paragraph)
    versions.look_again()


def restore_bookmarks(versions: Versions) -> None:
    """After a move was rejected, those that went with the copy that is now gone."""
    before, after = versions.before, versions.after
    lost = [line for line in before.marked if not line.is_gone and line.text and line.key not in after.by_key]
    as_read = versions.paragraphs_as_read.difference(before.by_key)
    back = [line for line in after.by_key.values() if line.key in as_read and line.text]
    if not lost or not back:
        return
    # Several moves may have changed the order, which the same words need not keep.
    lost, back = (sorted(lines, key=_words) for lines in (lost, back))
    wanted = {name for name in before.bookmarks if not name.startswith("_")}
    wanted.update(name for _, name in after.links)
    wanted.update(field.bookmark for field in after.fields)
    wanted.update(entry.bookmark for contents in tables_in(after) for entry in entries_of(after, contents))
    remains = defaultdict(list)
    for edge in after.package.tree(after.package.main).iter(*_EDGES):
        remains[attribute(edge, "id")].append(edge)
    for one, other in paired(list(map(_words, lost)), list(map(_words, back))):
        if one is not None and other is not None:
            own = _whole_bookmarks(lost[one].paragraph)
            keys = {key for key, (start, _) in own.items() if attribute(start, "name").casefold() in wanted}
            for edge in (edge for key in keys for edge in remains[key]):
                remove(edge)
            _carry(lost[one].paragraph, back[other].paragraph, keys, is_struck=False)
            versions.changed(back[other].paragraph)
    versions.look_again()


def _words(line: Line) -> str:
    return "".join(each for each in line.text if not each.isdecimal())


def _stored_words(paragraph: Element) -> str:
    return "".join(each.text or "" for each in paragraph.iter("{*}t", "{*}delText"))


def _whole_bookmarks(paragraph: Element) -> dict[str, tuple[Element, Element]]:
    starts, ends = ({attribute(each, "id"): each for each in paragraph.iter(tag)} for tag in _EDGES)
    return {key: (start, ends[key]) for key, start in starts.items() if key in ends}


def _places(paragraph: Element, *, with_deleted: bool) -> Iterator[tuple[int, Element]]:
    """Each run and edge, after how much that is the same in both copies: a field counts as one, whatever it shows."""
    place = depth = 0
    holders = ("{*}fldSimple", *(() if with_deleted else ("{*}del", "{*}moveFrom")))
    for each in paragraph.iter(*_RUNS, *_EDGES):
        if next(each.iterancestors(*holders), None) is not None:
            continue
        if not depth:
            yield place, each
        for node in each if local(each) != "fldSimple" else [each]:
            depth += {"begin": 1, "end": -1}.get(attribute(node, "fldCharType"), 0)
            place += 0 if depth or local(node) == "rPr" else len(node.text or "") or 1


def _carry(old: Element, new: Element, keys: set[str], *, is_struck: bool) -> None:
    """Copies the bookmarks with these ids to the same places in another copy of their paragraph."""
    runs = [
        pair for pair in _places(new, with_deleted=is_struck) if not local(pair[1]).startswith("bookmark")
    ]
    for place, edge in _places(old, with_deleted=is_struck):
        if local(edge).startswith("bookmark") and attribute(edge, "id") in keys:
            run = next((each for at, each in runs if at >= place), None)
            (new.append if run is None else run.addprevious)(deepcopy(edge))
