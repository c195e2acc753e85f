"""Takes runs, blocks, rows and cells out of a docx, or marks them as deleted, and leaves the rest whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from artifacts.documents.formats.ooxml.markup import insert_before
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.models import ends_section
from artifacts.documents.formats.word.editing.properties import drop as drop_properties
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.editing.targets import BLOCKS
from artifacts.documents.formats.word.review.dropping import drop
from artifacts.documents.formats.word.review.table_changes import drop_from_table
from artifacts.documents.formats.word.review.table_changes import members as within
from artifacts.documents.formats.word.unreferenced import drop_unreferenced, references, refers
from artifacts.documents.formats.word.vocabulary import ENDING_IN_PARAGRAPH
from artifacts.documents.package.elements import Element, attribute, children, find, local


class Removal:
    """All that one edit deletes is deleted together, since what must stay depends on what else goes."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._doomed: dict[Element, None] = {}
        # The section breaks that are themselves to go.
        self.breaks: set[Element] = set()
        draft.later(Step.DELETE, self._finish)

    def add(self, elements: Iterable[Element]) -> None:
        self._doomed.update(dict.fromkeys(elements))

    def __contains__(self, element: Element) -> bool:
        return any(each in self._doomed for each in (element, *element.iterancestors()))

    def _finish(self) -> None:
        draft = self._draft
        doomed = [
            each for each in self._doomed if (holder := each.getparent()) is not None and holder not in self
        ]
        before = references(draft.package) if any(map(refers, doomed)) else set()
        draft.reshaped(doomed)
        self._keep_fields_whole(doomed)
        tables = defaultdict(set)
        # Paragraphs come last, when it is known whether one is needed between tables.
        for element in sorted(doomed, key=lambda each: local(each) == "p"):
            if local(element) == "p" and self._is_needed(element):
                del self._doomed[element]
                self._empty(element)
            elif local(element) in ("tr", "tc"):
                tables[next(element.iterancestors("{*}tbl"))].add(element)
            else:
                self._take(element)
        for table, parts in tables.items():
            if not draft.is_tracked:
                drop_from_table(table, parts)
            elif all(row in parts or parts.issuperset(within(row, "tc")) for row in within(table, "tr")):
                self._take(table)
            else:
                for part in filter(parts.__contains__, table.iter("{*}tr", "{*}tc")):
                    self._take(part)
        if before:
            drop_unreferenced(draft.package, before)

    def _take(self, element: Element) -> None:
        if self._draft.is_tracked:
            marks.mark_deleted(self._draft.reviser, [element])
            return
        holder = element.getparent()
        drop(element)
        # A cell or note may have held nothing but a content control.
        if local(element) == "sdt" and holder is not None and local(holder) in ENDING_IN_PARAGRAPH:
            last = next(holder.iterchildren(*BLOCKS, reversed=True), None)
            if last is None or local(last) == "tbl":
                insert_before(holder, made(holder, "p"), "sectPr")

    def _is_needed(self, paragraph: Element) -> bool:
        """It ends a section, keeps two tables apart, or would leave its cell or body with no paragraph at the end."""
        if ends_section(paragraph):
            return paragraph not in self.breaks
        following = next(
            (
                each
                for each in paragraph.itersiblings(*BLOCKS)
                if local(each) == "p" or each not in self._doomed
            ),
            None,
        )
        if following is not None and local(following) != "tbl":
            return False
        previous = next(
            (each for each in paragraph.itersiblings(*BLOCKS, preceding=True) if each not in self._doomed),
            None,
        )
        if previous is None:
            return following is None
        return local(previous) == "tbl" or (following is None and ends_section(previous))

    def _empty(self, paragraph: Element) -> None:
        for member in [each for each in paragraph if local(each) != "pPr"]:
            if local(member) not in ("bookmarkStart", "bookmarkEnd") or not self._draft.is_tracked:
                self._take(member)
        styles, properties = self._draft.view.styles, find(paragraph, "pPr")
        if properties is not None and (
            styles.heading_level(properties) or styles.inherited(properties, "numPr", "numId")
        ):
            with self._draft.changing(properties):
                drop_properties(properties, "pStyle", "numPr", "outlineLvl")

    def _keep_fields_whole(self, doomed: list[Element]) -> None:
        """Where a field such as the contents only begins or ends in what goes, that end joins what stays."""
        edges = (next(each.iter("{*}fldChar"), None) for each in doomed)
        for root in {edge.getroottree().getroot() for edge in edges if edge is not None}:
            for runs in list(_fields(root)):
                gone = [run for run in runs if run in self]
                if not gone or len(gone) == len(runs):
                    continue
                paragraphs = list(root.iter("{*}p"))
                for run in gone[::-1] if runs[0] in gone else gone:
                    index = paragraphs.index(next(run.iterancestors("{*}p")))
                    side = paragraphs[index:] if runs[0] in gone else paragraphs[index::-1]
                    heir = next(each for each in side if each not in self)
                    heir.insert(len(children(heir, "pPr")) if runs[0] in gone else len(heir), run)


def _fields(root: Element) -> Iterator[list[Element]]:
    """The runs of each field's marks and code."""
    opened: list[list[Element]] = []
    for node in root.iter("{*}fldChar", "{*}instrText"):
        if attribute(node, "fldCharType") == "begin":
            opened.append([])
        if opened and (run := next(node.iterancestors())) not in opened[-1]:
            opened[-1].append(run)
        if opened and attribute(node, "fldCharType") == "end":
            yield opened.pop()


def has_loose_field(elements: Iterable[Element]) -> bool:
    depth = 0
    for edge in (each for element in elements for each in element.iter("{*}fldChar")):
        kind = attribute(edge, "fldCharType")
        if kind != "begin" and not depth:
            return True
        depth += {"begin": 1, "end": -1}.get(kind, 0)
    return bool(depth)
