"""Puts a plan's new content into the document, with ids of its own, and takes out what it replaces."""

from copy import deepcopy
from itertools import count, takewhile

from lxml import etree

from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.filling import controls
from artifacts.documents.formats.word.editing.filling.cut_fields import mend_fields
from artifacts.documents.formats.word.editing.filling.inner_lists import restart_lists
from artifacts.documents.formats.word.editing.filling.paragraphs import is_property
from artifacts.documents.formats.word.editing.filling.planning import NOTES, Change, Plan
from artifacts.documents.formats.word.editing.filling.spacers import end_in_paragraph
from artifacts.documents.formats.word.editing.notes import Notes
from artifacts.documents.formats.word.editing.properties import set_value
from artifacts.documents.formats.word.review.dropping import EDGES, drop
from artifacts.documents.formats.word.review.joining import hand_on_margins
from artifacts.documents.formats.word.review.revision_kinds import REVISIONS, revisions_in
from artifacts.documents.formats.word.stories import stories
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references, refers
from artifacts.documents.formats.word.vocabulary import UNIQUE_ATTRIBUTES
from artifacts.documents.package.copying import relink
from artifacts.documents.package.elements import Element, attribute, find, local, namespace, remove

# There is only one of each, so a second copy goes without.
_MARKS = (*EDGES, "commentReference")
_WITH_PARTS = ("chart", "relIds", "OLEObject")
_WITH_IDS = tuple("{*}" + name for name in (*_MARKS, *NOTES, *REVISIONS, *_WITH_PARTS, "docPr", "sdtPr"))


class Placing:
    """The first copy of a thing inherits its ids, unless the thing itself stays, as a tracked deletion."""

    def __init__(self, draft: Draft, plan: Plan) -> None:
        self._draft, self._plan = draft, plan
        self._seen: set[tuple[str, str]] = set()
        taken = {
            attribute(find(each, "id")) for root in stories(draft.package) for each in root.iter("{*}sdtPr")
        }
        self._control_ids = (each for each in map(str, count(1)) if each not in taken)

    def place(self) -> None:
        draft, changes = self._draft, self._plan.changes
        before = (
            references(draft.package)
            if any(refers(each) for change in changes for each in change.old)
            else set()
        )
        cut = {
            each.part
            for each in changes
            for old in each.old
            if next(old.iter("{*}fldChar"), None) is not None
        }
        if not draft.is_tracked:
            self._keep_margins()
        restart_lists(draft, self._plan.list_items, self._plan.taken)
        for change in changes:
            draft.reshaped(change.old)
            for control in change.old[0].iterancestors("{*}sdt"):
                controls.release(control)
            self._replace(change) if change.former is None else self._rewrite(change, change.former)
        for part in cut:
            mend_fields(draft, draft.package.tree(part))
        if before:
            drop_unreferenced(draft.package, before)

    def _keep_margins(self) -> None:
        """A section that goes may hold the headers that the next one shows."""
        replaced = (old for change in self._plan.changes if change.former is None for old in change.old)
        ends = (next(each.iterancestors("{*}p")) for old in replaced for each in old.iter("{*}sectPr"))
        if going := dict.fromkeys(ends, False):
            hand_on_margins(self._draft.package.tree(self._draft.package.main), going)

    def _replace(self, change: Change) -> None:
        last = change.old[-1]
        holders = [next(last.iterancestors()), *list(last.iterancestors("{*}tc", "{*}body"))[:1]]
        self._insert(change.new, last, change.part)
        if self._draft.is_tracked:
            marks.mark_deleted(self._draft.reviser, change.old)
            return
        for element in change.old:
            for edge in list(element.iter(*("{*}" + name for name in EDGES))):
                remove(edge if (local(edge), attribute(edge, "id")) in self._seen else None)
            drop(element)
        for holder in holders:
            end_in_paragraph(holder, change.old[0])

    def _insert(self, new: list[Element], after: Element, part: str) -> None:
        """Tracked, a copy of someone's pending change is ours, as it would be once accepted."""
        end, last = after.getnext(), after
        for element in new:
            last.addnext(element)
            last = element
        for element in new:
            self._own_ids(element, part)
        if self._draft.is_tracked and (
            found := [revision for each in new for revision in revisions_in(each)]
        ):
            from artifacts.documents.formats.word.accepting import decide_within

            decide_within(after.getroottree().getroot(), dict.fromkeys(found, True))
        placed = list(takewhile(lambda each: each is not end, after.itersiblings()))
        self._draft.inserted(placed)

    def _rewrite(self, change: Change, former: Element) -> None:
        """Tracked, the runs that are the same before and after are left unmarked."""
        from difflib import SequenceMatcher

        paragraph, new = change.old[0], change.new[0]
        if not self._draft.is_tracked:
            paragraph[:] = list(new)
            for each in list(paragraph):
                self._own_ids(each, change.part)
            return
        old_runs, new_runs = ([each for each in side if not is_property(each)] for side in (former, new))
        is_note_new = [any(each in self._plan.notes for each in run.iter()) for run in new_runs]
        texts = [
            [etree.tostring(each, method="c14n", exclusive=True) for each in side]
            for side in (old_runs, new_runs)
        ]
        texts[1] = [b"" if is_new else text for text, is_new in zip(texts[1], is_note_new, strict=True)]
        paragraph[:] = list(former)
        # A run that was cut has its tracked formatting in each part.
        for each in paragraph.iter("{*}rPrChange"):
            self._draft.reviser.give_id(each)
        for kind, start, end, first, last in SequenceMatcher(
            None, texts[0], texts[1], autojunk=False
        ).get_opcodes():
            if kind != "equal":
                place = paragraph.makeelement(paragraph.tag)
                old_runs[end].addprevious(place) if end < len(old_runs) else paragraph.append(place)
                marks.mark_deleted(self._draft.reviser, old_runs[start:end])
                self._insert(new_runs[first:last], place, change.part)
                remove(place)

    def _is_first(self, kind: str, key: str) -> bool:
        is_first = (kind, key) not in self._seen and not self._draft.is_tracked
        self._seen.add((kind, key))
        return is_first

    def _own_ids(self, element: Element, part: str) -> None:
        draft = self._draft
        for each in element.iter("{*}p", "{*}tr", "{*}inline", "{*}anchor"):
            for key in [key for key in each.keys() if str(key).endswith(UNIQUE_ATTRIBUTES)]:  # noqa: SIM118
                del each.attrib[key]
        for each in list(element.iter(*_WITH_IDS)):
            name = local(each)
            key = (
                attribute(find(each, "id"))
                if name == "sdtPr"
                else attribute(each, "id") or str(each.values())
            )
            if self._is_first(name, key) and each not in self._plan.notes:
                continue
            if name in _MARKS:
                remove(each)
            elif name in NOTES:
                self._copy_note(each)
            elif name == "docPr":
                each.set("id", str(next(draft.drawing_ids)))
            elif name == "sdtPr" and (own := find(each, "id")) is not None:
                set_value(own, "val", next(self._control_ids))
            elif name in _WITH_PARTS:
                relink(each, draft.package, part, draft.package, part)
            elif name in REVISIONS and namespace(each) == namespace(element):
                draft.reviser.give_id(each)

    def _copy_note(self, reference: Element) -> None:
        content = self._plan.notes.get(reference)
        if content is None:
            content = self._plan.originals.get(local(reference), {}).get(attribute(reference, "id"))
        if content is not None:
            part, note = self._draft.shared(Notes).new_note(local(reference).removesuffix("Reference"))
            note.extend(map(deepcopy, content))
            self._own_ids(note, part)
            self._draft.inserted(note)
            set_value(reference, "id", attribute(note, "id"))
