"""Adds footnotes and endnotes to a docx."""

from functools import cached_property
from itertools import count

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, made, put
from artifacts.documents.package.elements import Element, attribute, find, local


class Notes:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._looks: dict[str, Element | None] = {}
        self._parts: dict[str, tuple[str, count[int]]] = {}

    def new_note(self, kind: str) -> tuple[str, Element]:
        """An empty footnote or endnote, and its part."""
        # Imported late: most edits add no note.
        from artifacts.documents.formats.word.writing.notes import free_ids

        package = self._draft.package
        if kind not in self._parts:
            ids = free_ids(self._root(kind))
            self._parts[kind] = package.related(package.main, f"{kind}s")[0], ids
        part, ids = self._parts[kind]
        root = package.tree(part)
        root.append(note := made(root, kind, id=next(ids)))
        return part, note

    def _root(self, kind: str) -> Element:
        from artifacts.documents.formats.word.writing.notes import blank_notes

        draft = self._draft
        if found := draft.package.related(draft.package.main, f"{kind}s"):
            return draft.package.tree(found[0])
        return draft.design.part(f"{kind}s", blank_notes(kind))

    def mark(self, name: str, **values: str) -> Element:
        run = made(self._draft.body, "r")
        if name not in self._looks:
            story = self._draft.body if values or not self.model else self.model.element
            self._looks[name] = find(
                next((each.getparent() for each in story.iter("{*}" + name)), None), "rPr"
            )
        if (looks := self._looks[name]) is not None:
            run.append(looks_of(looks))
        elif (style := self._draft.styles.get("footnotereference")) is not None:
            put(ensure(run, "rPr"), "rStyle", val=attribute(style, "styleId"))
        else:
            put(ensure(run, "rPr"), "vertAlign", val="superscript")
        run.append(made(run, name, **values))
        return run

    @cached_property
    def model(self) -> Model | None:
        first = self._draft.targets.located.get("footnote1.p1")
        return Model(self._draft, first.elements[0]) if first and local(first.elements[0]) == "p" else None
