"""Adds footnotes and endnotes to a docx."""

from functools import cached_property
from itertools import count

from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.properties import ensure, looks_of, made, put
from artifacts.documents.package.elements import Element, attribute, find, integer, local, namespace


class Notes:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._looks: dict[str, Element | None] = {}
        self._parts: dict[str, tuple[str, count[int]]] = {}

    def new_note(self, kind: str) -> tuple[str, Element]:
        """An empty footnote or endnote, and its part."""
        package = self._draft.package
        if kind not in self._parts:
            root = self._root(kind)
            last = max((integer(attribute(each, "id")) for each in root), default=0)
            self._parts[kind] = package.related(package.main, f"{kind}s")[0], count(last + 1)
        part, ids = self._parts[kind]
        root = package.tree(part)
        root.append(note := made(root, kind, id=next(ids)))
        return part, note

    def _root(self, kind: str) -> Element:
        draft = self._draft
        if found := draft.package.related(draft.package.main, f"{kind}s"):
            return draft.package.tree(found[0])
        root = draft.design.part(f"{kind}s", f'<w:{kind}s xmlns:w="{namespace(draft.body)[1:-1]}"/>')
        for key, rule in enumerate(("separator", "continuationSeparator"), -1):
            root.append(note := made(root, kind, type=rule, id=key))
            note.append(paragraph := made(root, "p"))
            ensure(paragraph, "r").append(made(root, rule))
        return root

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
