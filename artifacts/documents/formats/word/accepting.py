"""Accepts and rejects the tracked changes of a docx as Word does: all of them, or some while the rest stay pending."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile

from artifacts.documents.formats.word.note_order import note_marks, put_notes_in_order
from artifacts.documents.formats.word.review.dropping import drop, remove_mark, unwrap
from artifacts.documents.formats.word.review.joining import is_empty, join_paragraphs
from artifacts.documents.formats.word.review.move_anchors import carry_anchors
from artifacts.documents.formats.word.review.revision_kinds import (
    CONTROL_STARTS,
    FORMER_LOOKS,
    MOVE_STARTS,
    NEW,
    OLD,
    RANGE_ENDS,
    REVISIONS,
    RUN_MARKS,
    Companions,
    control_at,
    holder_name,
    marks_of,
    named,
    revisable,
    revisions_in,
)
from artifacts.documents.formats.word.review.table_changes import (
    columns_left,
    drop_from_table,
    members,
    settle_merge,
)
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references
from artifacts.documents.package.elements import Element, attribute, children, find, local, namespace, remove
from artifacts.documents.package.parts import Package

# True accepts a revision, and False rejects it.
Verdicts = Mapping[Element, bool]

# What former formatting does not record, and so leaves as it is: before the other properties, and after them.
_LEADING = {"rPr": RUN_MARKS, "sectPr": ("headerReference", "footerReference")}
_TRAILING = {"pPr": ("rPr", "sectPr"), "trPr": ("ins", "del"), "tcPr": ("cellIns", "cellDel", "cellMerge")}
_UNDELETED = {"delText": "t", "delInstrText": "instrText"}


def has_changes(package: Package) -> bool:
    return any(named(root, *REVISIONS) for root in revisable(package))


def accept_all(package: Package) -> None:
    _decide_all(package, accept=True)


def reject_all(package: Package) -> None:
    _decide_all(package, accept=False)


def decide(package: Package, verdicts: Verdicts) -> None:
    """Settles these revisions, each with its `Companions`, such as the other half of a move. Others stay pending."""
    if not verdicts:
        return
    roots, before = revisable(package), references(package)
    companions = Companions(roots)
    whole: dict[Element, bool] = {}
    for accept in (True, False):
        chosen = (revision for revision, verdict in verdicts.items() if verdict is accept)
        whole |= dict.fromkeys(companions.of(chosen), accept)
    for root in roots:
        decide_within(root, whole)
    drop_unreferenced(package, before)


def decide_within(root: Element, verdicts: Verdicts) -> None:
    """Only the XML below `root`, and only these very revisions."""
    chosen = {each: verdicts[each] for each in revisions_in(root) if each in verdicts}
    if not chosen:
        return
    going = {each for each, accept in chosen.items() if local(each) in (OLD if accept else NEW)}
    # A grid comes last, since it has to suit the cells.
    for revision, accept in sorted(chosen.items(), key=lambda pair: local(pair[0]) == "tblGridChange"):
        if local(revision) in FORMER_LOOKS and not accept:
            _restore(revision, going)
        elif local(revision) == "cellMerge":
            settle_merge(revision, accept=accept)
    carry_anchors(root, set(chosen), going)
    marks = (each for each in going if holder_name(each) == "rPr" and local(each) in RUN_MARKS)
    unmarked = {each: is_empty(each) for mark in marks if (each := _paragraph_ended_by(mark)) is not None}
    _settle_ranges(root, chosen, going)
    _settle_tables(root, going)
    # Inner ones first, so that each sees what is left in it.
    for revision in reversed(chosen):
        _settle_in_text(revision, is_going=revision in going)
    for structure in [each for each in reversed(chosen) if holder_name(each) == "ctrlPr"]:
        _dissolve(structure)
    join_paragraphs(root, unmarked)


def show_changes(package: Package) -> None:
    """Whoever saved the document may have hidden them."""
    for part in package.related(package.main, "settings"):
        remove(find(package.tree(part), "revisionView"))


def _decide_all(package: Package, *, accept: bool) -> None:
    marks = note_marks(package)
    decide(package, {each: accept for root in revisable(package) for each in revisions_in(root)})
    if note_marks(package) != marks:
        put_notes_in_order(package)


def _paragraph_ended_by(mark: Element) -> Element | None:
    holder = next(mark.iterancestors("{*}pPr", "{*}r"), None)
    return holder.getparent() if holder is not None and local(holder) == "pPr" else None


def _restore(change: Element, going: set[Element]) -> None:
    properties = next(change.iterancestors())
    name = local(properties)
    former = find(change, name)
    # No page is without a size, so here an empty record says nothing.
    if local(change) == "numberingChange" or (name == "sectPr" and find(former, "*") is None):
        return
    if name == "tblGrid" and len(children(former, "gridCol")) != columns_left(properties, going):
        return
    leading, trailing = _LEADING.get(name, ()), _TRAILING.get(name, ())
    properties[:] = [
        *(each for each in properties if local(each) in leading),
        *(each for each in ([] if former is None else former) if local(each) not in (*leading, *trailing)),
        *(each for each in properties if local(each) in trailing),
        change,
    ]


def _settle_ranges(root: Element, chosen: Verdicts, going: set[Element]) -> None:
    starts = [each for each in chosen if local(each) in (*MOVE_STARTS, *CONTROL_STARTS)]
    controls = {control_at(start): None for start in starts if start in going}
    ends = {(local(start).replace("Start", "End"), attribute(start, "id")) for start in starts}
    for edge in (
        *starts,
        *(end for end in named(root, *RANGE_ENDS) if (local(end), attribute(end, "id")) in ends),
    ):
        remove(edge)
    for control in (each for each in controls if each is not None):
        content = find(control, "sdtContent") if local(control) == "sdt" else control
        unwrap(control, [] if content is None else [each for each in content if local(each) != "customXmlPr"])


def _settle_tables(root: Element, going: set[Element]) -> None:
    tables = defaultdict(set)
    for row in named(root, "tr"):
        gone = [
            each for each in members(row, "tc") if going.intersection(marks_of(each, "cellIns", "cellDel"))
        ]
        # A moved row has no mark of its own.
        moved = [going.intersection(marks_of(each, "moveFrom", "moveTo")) for each in named(row, "p")]
        if (moved and all(moved)) or going.intersection(marks_of(row, "ins", "del")):
            gone.append(row)
        if gone:
            tables[next(row.iterancestors("{*}tbl"))].update(gone)
    for table, parts in reversed(tables.items()):
        drop_from_table(table, parts)


def _settle_in_text(revision: Element, *, is_going: bool) -> None:
    if (holder := revision.getparent()) is None:
        return
    name, within = local(revision), local(holder)
    if name not in RUN_MARKS or within in ("rPr", "trPr", "numPr"):
        for repeated in holder.findall(f"{{*}}{within}Change/{{*}}{within}/{{*}}{name}"):
            remove(repeated)
        remove_mark(holder if is_going and within == "numPr" else revision)
    elif not is_going:
        texts = named(revision, *_UNDELETED) if name in OLD else []
        unwrap(revision, list(revision))
        for text in texts:
            if all(
                local(each) != "del" for each in takewhile(lambda e: local(e) != "p", text.iterancestors())
            ):
                text.tag = namespace(text) + _UNDELETED[local(text)]
    elif within != "ctrlPr":
        # In an equation the mark lies inside the run.
        drop(holder if within == "r" else revision)


def _dissolve(mark: Element) -> None:
    """A fraction or the like goes, and leaves what is still in it."""
    _, properties, structure, *_ = *mark.iterancestors(), None, None
    remove(mark)
    if properties is None or structure is None or not local(properties).endswith("Pr"):
        return
    if content := [each for part in structure if part is not properties for each in _terms(part)]:
        unwrap(structure, content)
    else:
        drop(structure)


def _terms(argument: Element) -> list[Element]:
    if local(argument) == "mr":
        return [each for cell in argument for each in _terms(cell)]
    return [each for each in argument if not local(each).endswith("Pr")]
