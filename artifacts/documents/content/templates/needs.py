"""What a template asks for, read from its texts alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from artifacts.documents.content.templates.scope import Path, key
from artifacts.documents.content.templates.syntax import Node, uses
from artifacts.documents.content.templates.tag_values import Reading
from artifacts.documents.content.templates.tags import Tag, tags
from artifacts.documents.errors import InputError

_KINDS = {"image": "picture", **dict.fromkeys(("date", "roc", "wareki"), "date")}
_NUMERIC = (
    "money",
    "number",
    "percent",
    "大寫",
    "大写",
    "大字",
    "words",
    "round",
    "usd",
    "twd",
    "jpy",
    "eur",
)


@dataclass
class Need:
    """`kind` is value, number, date, picture, condition or list, or for `{{a.b}}` alone "list or object".

    It `is_optional` if the template says what to do without it.
    """

    name: str
    kind: str = "condition"
    is_optional: bool = True
    fields: dict[str, "Need"] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        fields = {"fields": [each.as_json() for each in self.fields.values()]} if self.fields else {}
        return {"name": self.name, "kind": self.kind, "optional": self.is_optional, **fields}

    def __str__(self) -> str:
        remarks = [*[self.kind] * (self.kind != "value"), *["optional"] * self.is_optional]
        fields = ": " + ", ".join(map(str, self.fields.values())) if self.fields else ""
        return self.name + (f" ({', '.join(remarks)}{fields})" if remarks else "")


def needs(texts: Iterable[str]) -> list[Need]:
    """`texts` are in the document's order, so that a loop's own name is known within it."""
    survey = _Survey()
    for text in texts:
        for tag in tags(text):
            survey.read(tag)
    return list(survey.root.fields.values())


class _Survey:
    def __init__(self) -> None:
        self.root = Need("")
        # The list for which each of the template's own names stands, if any.
        self._own: dict[str, Path | None] = {"loop": None}
        # For each open block, the names that it brought in, and those that it asked after.
        self._open: list[tuple[Sequence[str], set[Path]]] = []

    def read(self, tag: Tag) -> None:
        if tag.word in ("endif", "endfor") and self._open:
            for name in self._open.pop()[0]:
                self._own.pop(key(name), None)
        try:
            reading = Reading(tag, lambda name: key(name) in self._own)
        except InputError:
            if not tag.word:
                self._add((re.split("[|｜]", tag.source)[0].strip(),), "value", False)
            return
        if (node := reading.node) is None:
            return
        if node.kind == "const" and not tag.word:
            self._add((tag.source,), "value", False)
        kinds = dict(_kinds(node, "condition" if tag.word in ("if", "elif") else "value"))
        for use in reading.uses:
            is_looped = tag.word == "for" and use is reading.uses[0]
            self._add(use.path, "list" if is_looped else kinds.get(use.path, "value"), use.is_optional)
            if use.is_total and not is_looped:
                self._add(use.path[: max(len(use.path) - 1, 1)], "list", use.is_optional)
        for path in kinds.keys() - {use.path for use in reading.uses}:
            self._add(path, kinds[path], False)
        source = self._full(reading.uses[0].path) if tag.word == "for" and reading.uses else None
        self._own.update((key(name), source if len(reading.names) == 1 else None) for name in reading.names)
        for use in uses(reading.condition) if reading.condition else ():
            self._add(use.path, "condition", use.is_optional)
        if tag.word in ("if", "for"):
            self._open.append((reading.names, {use.path for use in reading.uses if use.is_optional}))

    def _full(self, path: Path) -> Path | None:
        if key(path[0]) not in self._own:
            return path
        return (*source, *path[1:]) if (source := self._own[key(path[0])]) else None

    def _add(self, path: Path, kind: str, is_optional: bool) -> None:
        is_optional = is_optional or any(
            path[: len(each)] == each for _, asked in self._open for each in asked
        )
        is_item = len(path) == 1 and key(path[0]) in self._own
        need = self.root
        for name in self._full(path) or ():
            if need is not self.root and need.kind != "list":
                need.kind = "list or object"
            if need is not self.root and (name.lstrip("-").isdecimal() or name == "length"):
                need.kind, is_item = "list", True
                continue
            need = need.fields.setdefault(key(name), Need(name))
            need.is_optional = need.is_optional and is_optional
        if kind == "list" or (need.kind in ("condition", "value") and kind != "condition" and not is_item):
            need.kind = kind


def _kinds(node: Node, kind: str) -> Iterator[tuple[Path, str]]:
    if node.kind == "path":
        yield node.value, kind
        return
    if node.kind == "filter":
        kind = "number" if node.value in (*_NUMERIC, "sum") else _KINDS.get(node.value, "value")
        field = next((each.value for word, each in node.named if word == "attribute"), None)
        if field and node.operands and node.operands[0].kind == "path":
            yield (*node.operands[0].value, str(field)), kind
    elif node.kind not in ("and", "or", "not"):
        kind = "number" if node.kind in ("*", "/", "//", "**") else "value"
    for index, child in enumerate(node.children):
        is_argument = node.kind == "filter" and index
        yield from _kinds(
            child, "condition" if node.kind == "if" and not index else "value" if is_argument else kind
        )
