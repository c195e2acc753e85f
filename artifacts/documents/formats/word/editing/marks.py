"""Marks whole runs, paragraphs, rows, cells and tables as tracked changes, and changes to their properties."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from artifacts.documents.formats.word.editing.properties import (
    MARKS,
    ensure,
    looks_of,
    made,
    place,
    signature,
)
from artifacts.documents.formats.word.revisions import Reviser
from artifacts.documents.package.elements import Element, attribute, children, find, local, namespace, remove

_CONTENT = ("r", "oMath", "oMathPara")
_GONE = ("del", "moveFrom")
_WHEN_DELETED = {"t": "delText", "instrText": "delInstrText"}
_CONTROL_RANGES = {"ins": "Ins", "del": "Del", "moveTo": "MoveTo", "moveFrom": "MoveFrom"}


def mark_inserted(reviser: Reviser, elements: Iterable[Element]) -> None:
    """They are in the tree already, and hold no revisions."""
    for element in elements:
        _mark(reviser, element, "ins")


def mark_deleted(reviser: Reviser, elements: Iterable[Element]) -> None:
    """What was deleted already stays its author's. The reviser's own inserted runs go at once, as in Word."""
    for element in elements:
        _mark(reviser, element, "del")


def can_be_moved(blocks: list[Element]) -> bool:
    """Word moves only paragraphs. Of a field, LibreOffice would keep and count the copy that was moved away."""
    has_field = any(next(each.iter("{*}fldChar", "{*}fldSimple"), None) is not None for each in blocks)
    kinds = set(map(local, blocks))
    return "p" in kinds and not has_field and kinds.isdisjoint(("tbl", "tr", "sdt"))


def mark_moved(reviser: Reviser, former: list[Element], present: list[Element]) -> None:
    """Or else as a deletion and an insertion. In a move, the reviser's changes to the moved words stay its own."""
    if not (can_be_moved(former) and can_be_moved(present)):
        mark_deleted(reviser, former)
        mark_inserted(reviser, present)
        return
    paragraphs = [[each for each in side if local(each) == "p"] for side in (former, present)]
    name = f"move{reviser.next_id()}"
    for kind, side in zip(("moveFrom", "moveTo"), paragraphs, strict=True):
        for paragraph in side:
            _mark(reviser, paragraph, kind)
        start = reviser.new_mark(side[0], f"{kind}RangeStart")
        start.set(namespace(start) + "name", name)
        side[0].insert(len(children(side[0], "pPr")), start)
        side[-1].addnext(made(start, f"{kind}RangeEnd", id=attribute(start, "id")))


def _mark(reviser: Reviser, element: Element, kind: str) -> None:
    name = local(element)
    if name in _CONTENT or (name, kind) == ("del", "moveTo"):
        _mark_run(reviser, element, kind)
        return
    if kind == "moveTo" and "ins" in (name, *map(local, find_marks(element))):
        return
    if name in _GONE or name.endswith(("Pr", "PrEx")) or name == "tblGrid":
        return
    for member in spelled_out(element) if name == "fldSimple" else list(element):
        if name == "tr" and local(member) == "tc":
            for each in list(member):
                _mark(reviser, each, kind)
        else:
            _mark(reviser, member, kind)
    if name == "p":
        _mark_in(reviser, ensure(element, "pPr", "rPr"), kind)
    elif name == "tr":
        _mark_in(reviser, ensure(element, "trPr"), kind)
    elif name == "tc" and next(element.iterancestors("{*}tr", "{*}sdt")) is element.getparent():
        _mark_cell(reviser, element, kind)
    elif name == "sdt":
        _mark_control(reviser, element, kind)
    elif name in ("ins", "moveTo", "hyperlink") and not len(element):
        remove(element)


def _mark_in(reviser: Reviser, properties: Element, kind: str) -> None:
    if not any(find(properties, each) is not None for each in (_GONE if kind in _GONE else (kind,))):
        place(properties, reviser.new_mark(properties, kind))


def _mark_cell(reviser: Reviser, cell: Element, kind: str) -> None:
    """A cell has room for one mark only."""
    properties = ensure(cell, "tcPr")
    if find(properties, "cellDel") is None:
        for each in MARKS:
            remove(find(properties, each))
        place(properties, reviser.new_mark(cell, "cellDel" if kind in _GONE else "cellIns"))


def _mark_run(reviser: Reviser, run: Element, kind: str) -> None:
    holder, previous = run.getparent(), run.getprevious()
    if kind in _GONE and reviser.is_own(holder, "ins"):
        remove(run)
        return
    for text in run if kind == "del" and local(run) == "r" else ():
        if local(text) in _WHEN_DELETED:
            text.tag = namespace(text) + _WHEN_DELETED[local(text)]
    if previous is None or local(previous) != kind or not reviser.is_new(previous):
        run.addprevious(previous := reviser.new_mark(next(run.iterancestors("{*}p"), run), kind))
    previous.append(run)


def _mark_control(reviser: Reviser, control: Element, kind: str) -> None:
    """Each of its two tags lies in a range of its own."""
    if (content := find(control, "sdtContent")) is None:
        return
    name = f"customXml{_CONTROL_RANGES[kind]}Range"
    opening, closing = (reviser.new_mark(control, f"{name}Start") for _ in range(2))
    control.addprevious(opening)
    content.insert(0, made(control, f"{name}End", id=attribute(opening, "id")))
    content.append(closing)
    control.addnext(made(control, f"{name}End", id=attribute(closing, "id")))


def spelled_out(field: Element) -> list[Element]:
    """A simple field cannot be marked, so the runs of the same field take its place."""
    code = made(field, "instrText")
    code.text = attribute(field, "instr")
    parts = [made(field, "fldChar", fldCharType=edge) for edge in ("begin", "separate", "end")]
    if lock := attribute(field, "fldLock"):
        parts[0].set(namespace(field) + "fldLock", lock)
    runs = [made(field, "r") for _ in range(4)]
    for run, part in zip(runs, (parts[0], code, *parts[1:]), strict=True):
        run.append(part)
    members = [*runs[:3], *(each for each in field if local(each) != "fldData"), runs[3]]
    for member in members:
        field.addprevious(member)
    remove(field)
    return members


@contextmanager
def changing(reviser: Reviser | None, properties: Element) -> Iterator[Element]:
    """What is changed in these properties meanwhile is a tracked change, if there is a `reviser`.

    There is room for one such change only: a later one takes it over, and goes back to the same former looks.
    """
    former = looks_of(properties) if reviser else None
    yield properties
    if (
        reviser is None
        or former is None
        or signature(former, "rPr") == signature(properties, "rPr", "sectPr")
    ):
        return
    name = f"{local(properties)}Change"
    remove(find(former, "rPr"))
    if (earlier := find(properties, name)) is not None:
        former = next(iter(earlier), former)
        remove(earlier)
    place(properties, change := reviser.new_mark(properties, name))
    change.append(former)


def share_last_mark(reviser: Reviser, last: Element) -> None:
    """The last paragraph of a body, cell or note cannot lose its mark, so Word marks the one before instead."""
    own = [each for each in find_marks(last) if reviser.is_new(each)]
    for mark in own:
        is_gone = local(mark) in _GONE
        heir = _last_staying(last, _GONE if is_gone else ("ins", "moveTo"))
        if heir is None:
            continue
        if local(heir) == "p":
            _mark_in(reviser, ensure(heir, "pPr", "rPr"), "del" if is_gone else "ins")
            _inherit(reviser, last, heir, is_gone)
        remove(mark)


def find_marks(paragraph: Element) -> list[Element]:
    looks = find(paragraph, "pPr", "rPr")
    return [] if looks is None else [each for each in looks if local(each) in MARKS]


def _last_staying(last: Element, kinds: tuple[str, ...]) -> Element | None:
    """The paragraph that would be the last without those of these kinds; their holder if there is none at all.

    None where a table or a control comes between, which Word cannot join a paragraph across.
    """
    for each in last.itersiblings("{*}p", "{*}tbl", "{*}sdt", "{*}altChunk", preceding=True):
        if local(each) != "p":
            return None
        if not any(local(mark) in kinds for mark in find_marks(each)):
            return None if find(each, "pPr", "sectPr") is not None else each
    return last.getparent()


def _inherit(reviser: Reviser, last: Element, heir: Element, is_gone: bool) -> None:
    """Joined paragraphs have the properties of the last mark, which must then be the heir's."""
    properties, theirs = ensure(last, "pPr"), ensure(heir, "pPr")
    if is_gone:
        with changing(reviser, properties):
            for each in [each for each in properties if local(each) not in ("rPr", "pPrChange")]:
                remove(each)
            properties[:0] = [each for each in looks_of(theirs) if local(each) != "rPr"]
        return
    earlier = find(theirs, "pPrChange", "pPr")
    former = looks_of(theirs) if earlier is None else deepcopy(earlier)
    remove(find(former, "rPr"))
    remove(find(properties, "pPrChange"))
    if signature(former) != signature(properties, "rPr"):
        place(properties, reviser.new_mark(last, "pPrChange")).append(former)
