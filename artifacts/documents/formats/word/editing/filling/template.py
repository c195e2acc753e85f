"""One fill of a docx. It is planned at once, so that it can be accounted for, and carried out last of all."""

from collections import Counter
from collections.abc import Container, Iterator

from lxml import etree

from artifacts.documents.content.change_list import MAX_QUOTED, shortened
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.text_map import Passage
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.filling import table_formulas
from artifacts.documents.formats.word.editing.filling.merge_fields import forget_data_source
from artifacts.documents.formats.word.editing.filling.outline import text_of
from artifacts.documents.formats.word.editing.filling.placing import Placing
from artifacts.documents.formats.word.editing.filling.planning import Plan, Planner
from artifacts.documents.package.elements import Element, attribute, local

_KINDS = {"p": "paragraph", "tr": "row", "tbl": "table"}


class Template:
    def __init__(self, draft: Draft, filling: Filling, parts: list[str]) -> None:
        self._draft, self._filling, self._parts = draft, filling, parts
        self._plan = self._planned(filling, ())
        self._as_planned = self._state()
        roots = [draft.package.tree(part) for part in parts]
        tagged = (each for root in roots for each in root.iter("{*}p") if "{" in text_of(each))
        # The pass over the passages fills these, after which their braces are a value's.
        self._settled = {each for each in tagged if not self._is_taken(each)}
        changed = (*self._settled, *(change.old[0] for change in self._plan.changes))
        tables = (table for each in changed for table in each.iterancestors("{*}tbl"))
        self._tables = set(tables)
        draft.later(Step.SETTLE, self._finish)
        filling.done += self._lines()

    def _lines(self) -> Iterator[str]:
        for change in self._plan.changes[:MAX_QUOTED]:
            first, last = (self._draft.targets.address_of(each) for each in (change.old[0], change.old[-1]))
            at = " to ".join(dict.fromkeys(filter(None, (first, last)))) or "a content control"
            if change.former is not None:
                before, after = (shortened(text_of(each[0])) for each in (change.old, change.new))
                yield f'  {at}: "{before}" → "{after}"' if before != after else f"  {at}: its picture or link"
            else:
                kinds = Counter(_KINDS.get(local(each), "content control") for each in change.new)
                made = ", ".join(f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in kinds.items())
                yield f"  {at}: now {made}" if made else f"  {at}: removed"

    @property
    def has_changes(self) -> bool:
        return bool(self._plan.changes)

    def has_taken(self, passage: Passage) -> bool:
        node = next((piece.node for piece in passage.map.pieces if isinstance(piece.node, Element)), None)
        return node is not None and self._is_taken(node)

    def _is_taken(self, node: Element) -> bool:
        return any(each in self._plan.taken for each in (node, *node.iterancestors()))

    def _planned(self, filling: Filling, settled: Container[Element]) -> Plan:
        plan = Plan()
        for part in self._parts:
            planner = Planner(self._draft, part, filling, plan, settled)
            for holder in _holders(self._draft.package.tree(part)):
                if holder not in plan.taken:
                    planner.story(holder)
        return plan

    def _state(self) -> list[object]:
        """It differs once another operation has changed what the plan replaces, or put something among it."""
        old = (each for change in self._plan.changes for each in change.old)
        return [(etree.tostring(each), each.getparent(), each.getnext()) for each in old]

    def _finish(self) -> None:
        draft, plan = self._draft, self._plan
        if self._state() != self._as_planned:
            plan = self._planned(self._filling.anew(), self._settled)
        Placing(draft, plan).place()
        if plan.has_merged:
            forget_data_source(draft.package)
        new = (table for change in plan.changes for each in change.new for table in each.iter("{*}tbl"))
        for table in (*self._tables, *new):
            codes = (
                each.text or attribute(each, "instr") for each in table.iter("{*}instrText", "{*}fldSimple")
            )
            if any("=" in code for code in codes):
                table_formulas.update(draft, table, self._filling.data)


def _holders(root: Element) -> Iterator[Element]:
    if local(root) in ("hdr", "ftr"):
        yield root
    yield from root.iterchildren("{*}body", "{*}footnote", "{*}endnote")
