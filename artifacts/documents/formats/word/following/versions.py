"""The document as it was read beside the document as it now stands, and the one way in which fields are rewritten."""

from functools import cached_property

from artifacts.documents.content.text_map import Edit, Passage, TextMap
from artifacts.documents.content.word_changes import edits_towards
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.accepting import has_changes, reject_all
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.following import KEYS
from artifacts.documents.formats.word.editing.properties import looks_of, made
from artifacts.documents.formats.word.following.survey import Line, PlacedField, Survey, story_parts
from artifacts.documents.package.elements import Element, children, local
from artifacts.documents.package.parts import Package


class Versions:
    """`as_read` has each story's `KEYS` before the edit. It `has_settled` if it accepted or rejected changes."""

    def __init__(self, draft: Draft, as_read: dict[str, list[Element]], *, has_settled: bool) -> None:
        self.draft, self.report = draft, draft.report
        self._as_read, self._has_settled = as_read, has_settled
        self._is_outdated = False

    @cached_property
    def before(self) -> Survey:
        return Survey(*self._reopened())

    @cached_property
    def earlier(self) -> list[Survey]:
        """Fields may still be as they were before the changes that are settled now were made."""
        if not self._has_settled:
            return [self.before]
        package, keys = self._reopened()
        reject_all(package)
        return [self.before, Survey(package, keys)]

    @cached_property
    def after(self) -> Survey:
        return Survey(self.draft.package, {})

    def look_again(self) -> None:
        if self._is_outdated:
            del self.after
        self._is_outdated = False

    def _reopened(self) -> tuple[Package, dict[Element, Element]]:
        package = Package(self.draft.source.stream, editable=True)
        keys: dict[Element, Element] = {}
        for part in story_parts(package):
            keys.update(zip(package.tree(part).iter(*KEYS), self._as_read[part], strict=True))
        return package, keys

    @cached_property
    def is_tracked(self) -> bool:
        """Whoever settles all changes wants none left."""
        return self.draft.is_tracked and (not self._has_settled or has_changes(self.draft.package))

    def successor(self, line: Line, earlier: Survey) -> Line | None:
        """A move that is tracked makes a new paragraph, which the bookmarks or the words tell."""
        if (same := self.after.by_key.get(line.key)) is not None and (same.text or not line.text):
            return same
        marked = (self.after.target(name) for name in earlier.marked.get(line, ()))
        return next((each for each in marked if each and each.key not in earlier.by_key), None)

    def address(self, line: Line) -> str:
        """As the document was read. A new paragraph has none, and goes by its words."""
        return self.draft.targets.address_of(line.key) or f"text:{line.text.strip()[:40]}"

    def changed(self, element: Element) -> None:
        self.draft.touch(element)
        self._is_outdated = True

    def write(self, nodes: list[Element], text: str) -> None:
        mapped = TextMap(runs.text(node, local(node)) for node in nodes)
        for edit in list(edits_towards(mapped, text)) if mapped.text else [Edit(0, 0, text)]:
            mapped.stage(edit)
        self.changed(nodes[0])
        if self.is_tracked == self.draft.is_tracked:
            self.draft.store(Passage("", mapped, place="a field"))
        else:
            mapped.write()

    def write_result(self, field: PlacedField, text: str) -> None:
        if field.texts or field.end is None:
            self.write(field.texts, text)
            return
        run, node = made(field.end, "r"), made(field.end, "t")
        run.append(node)
        if local(field.end) == "fldSimple":
            field.end.append(run)
        else:
            last = self.draft.reviser.alone(field.end)
            run[:0] = map(looks_of, children(last, "rPr"))
            if field.separator is None:
                last.addprevious(edge := made(last, "r"))
                edge.append(made(last, "fldChar", fldCharType="separate"))
            last.addprevious(run)
        self.write([node], text)
