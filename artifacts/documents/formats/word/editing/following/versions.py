"""The document as it was read beside the document as it now stands, and the one way in which fields are rewritten."""

from copy import deepcopy
from functools import cached_property
from itertools import pairwise, takewhile

from artifacts.documents.content.text_map import Edit, Passage, TextMap
from artifacts.documents.content.word_changes import edits_towards
from artifacts.documents.formats.word import runs
from artifacts.documents.formats.word.accepting import has_changes, reject_all
from artifacts.documents.formats.word.editing import marks
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.following.identity import KEYS, heirs, runs_by_paragraph
from artifacts.documents.formats.word.editing.following.survey import (
    Line,
    PlacedField,
    Survey,
    story_parts,
    text_of,
)
from artifacts.documents.formats.word.editing.properties import looks_of, made, set_value
from artifacts.documents.package.elements import XML_SPACE, Element, children, local
from artifacts.documents.package.parts import Package

_EDGES = ("begin", "separate", "end")


class Versions:
    """`as_read` has each story's `KEYS` before the edit. It `has_settled` if it accepted or rejected changes."""

    def __init__(
        self,
        draft: Draft,
        as_read: dict[str, list[Element]],
        joined: dict[Element, Element],
        *,
        has_settled: bool,
    ) -> None:
        self.draft, self.report = draft, draft.report
        self._as_read, self._has_settled = as_read, has_settled
        self._keys, self._is_outdated = joined, False
        # For each bookmark that was renamed, its name in the document as it was read.
        self.former_names: dict[str, str] = {}

    @cached_property
    def before(self) -> Survey:
        return Survey(*self._reopened())

    @cached_property
    def earlier(self) -> list[Survey]:
        """Fields may still be as they were before the changes that are settled now were made."""
        if not self._has_settled:
            return [self.before]
        package, keys = self._reopened()
        former = runs_by_paragraph(map(package.tree, story_parts(package)))
        reject_all(package)
        keys |= {heir: keys[paragraph] for heir, paragraph in heirs(former).items()}
        return [self.before, Survey(package, keys)]

    @cached_property
    def after(self) -> Survey:
        return Survey(self.draft.package, self._keys)

    @property
    def paragraphs_as_read(self) -> set[Element]:
        return {each for keys in self._as_read.values() for each in keys if local(each) == "p"}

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
        self.changed(nodes[0])
        if self.is_tracked == self.draft.is_tracked:
            self.draft.store(Passage("", _towards(nodes, text), place="a field"))
        else:
            _towards(nodes, text).write()

    def write_result(self, field: PlacedField, text: str) -> None:
        if not (self.is_tracked and not field.is_in_contents and self._replace(field, field.code, text)):
            self.write(field.texts or [self._room_in(field)], text)

    def redirect(self, field: PlacedField, code: str) -> None:
        """Gives it another code. That of a field which cannot be replaced, such as a new one, changes unmarked."""
        if not self._replace(field, code, text_of(field.texts)):
            for node in field.instructions:
                node.text, code = code, ""
            if local(field.start) == "fldSimple":
                set_value(field.start, "instr", code)

    def _replace(self, field: PlacedField, code: str, text: str) -> bool:
        """With a whole new field. LibreOffice reads a deletion and an insertion within one as a single result."""
        reviser, start, end = self.draft.reviser, field.start, field.end
        old = [start]
        if end is not None and end is not start:
            first, last = reviser.alone(start), reviser.alone(end)
            if first.getparent() is not last.getparent():
                return False
            old = [first, *takewhile(lambda each: each is not last, first.itersiblings()), last]
        if (
            reviser.is_own(old[0].getparent(), "ins")
            or sum(len(list(each.iter("{*}fldChar"))) for each in old) > 3
        ):
            return False
        like = next(iter(field.texts), start)
        (instruction := made(start, "instrText")).text = code
        instruction.set(XML_SPACE, "preserve")
        begin, separate, close = (made(start, "fldChar", fldCharType=edge) for edge in _EDGES)
        shown = [deepcopy(node) for node in field.texts] or [made(start, "t")]
        new = [_run(node, like) for node in (begin, instruction, separate)]
        new += [*map(_run, shown, field.texts or [like]), _run(close, like)]
        _towards(shown, text).write()
        new = [run for run in new if any(local(each) != "rPr" for each in run)]
        reviser.put_after(old[-1], new[0])
        for previous, run in pairwise(new):
            previous.addnext(run)
        marks.mark_inserted(reviser, new)
        marks.mark_deleted(reviser, old)
        self._keys[begin] = field.key
        self.changed(begin)
        return True

    def _room_in(self, field: PlacedField) -> Element:
        """For the first result of a field that has none."""
        end, node = field.start if field.end is None else field.end, made(field.start, "t")
        if local(end) == "fldSimple":
            end.append(_run(node, end))
            return node
        last = self.draft.reviser.alone(end)
        if field.separator is None:
            last.addprevious(_run(made(end, "fldChar", fldCharType="separate"), end))
        last.addprevious(_run(node, end))
        return node


def _run(node: Element, like: Element) -> Element:
    """A new one that holds the node, and looks like the run of `like`."""
    run = made(node, "r")
    run.extend([*map(looks_of, children(like.getparent(), "rPr")), node])
    return run


def _towards(nodes: list[Element], text: str) -> TextMap:
    mapped = TextMap(runs.text(node, local(node)) for node in nodes)
    for edit in list(edits_towards(mapped, text)) if mapped.text else [Edit(0, 0, text)]:
        mapped.stage(edit)
    return mapped
