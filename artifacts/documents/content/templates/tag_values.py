"""What each tag comes to in a scope. An error names the tag and its place."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from artifacts.documents.content.templates.blocks import Mark
from artifacts.documents.content.templates.evaluation import Evaluator
from artifacts.documents.content.templates.scope import Data, Missing, Scope, Wanted, key
from artifacts.documents.content.templates.spelled_amounts import IN_FIGURES
from artifacts.documents.content.templates.syntax import Node, Use, assignment, parse, uses
from artifacts.documents.content.templates.tags import Tag
from artifacts.documents.content.templates.units import Part
from artifacts.documents.content.templates.values import (
    Formatted,
    Stored,
    Unclear,
    described,
    is_blank,
    is_error,
    shown,
)
from artifacts.documents.errors import InputError
from artifacts.documents.files import ReadFile

if TYPE_CHECKING:
    from artifacts.documents.content.blocks import Picture
    from artifacts.documents.content.pictures import Pictures

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffc\ufffe\uffff]")
_FRACTION = re.compile(r"\.[0-9]+$")
_OF_PYTHON = re.compile(r"""[.'"\[]\s*__[a-z]+__""")


class Reading:
    """`node` is None for a tag with no expression, and for braces around what is none. `names` are those it sets."""

    def __init__(self, tag: Tag, is_key: Any) -> None:
        self.names: list[str] = []
        self.node: Node | None = None
        self.condition: Node | None = None
        source = tag.source
        if tag.word in ("for", "set"):
            self.names, source = assignment(tag.word, source)
        if tag.word in ("", "if", "elif", "for", "set"):
            self.node = parse(source, is_key)
        if tag.word == "for" and self.node and self.node.kind == "if":
            self.condition, self.node = self.node.operands[:2]
        self.uses = list(uses(self.node, whole=bool(tag.word))) if self.node else []


class TagValues(Evaluator):
    def __init__(self, data: Data, read: ReadFile | None) -> None:
        super().__init__()
        self._data, self._read = data, read
        self._readings: dict[tuple[str, str], Reading] = {}
        self._own_names: set[str] = set()
        self.errors: dict[str, None] = {}

    def _reading(self, mark: Mark) -> Reading:
        tag = mark.tag
        if (known := (tag.word, tag.source)) not in self._readings:
            if _OF_PYTHON.search(tag.source) and not self._is_key(tag.source.rpartition(".")[2]):
                raise mark.error("a template reaches only the data's own names, and nothing of Python's")
            try:
                self._readings[known] = Reading(tag, self._is_key)
            except InputError as error:
                # Braces around a note to the reader are no mistake, unless they hold a value and a filter.
                first = re.match(r"[\s(（]*([^|｜*+/]*).*[|｜]", tag.source)
                names = re.findall(r"\w+", first[1]) if first else []
                if tag.word or (first and any(map(self._is_key, [first[1], *names]))):
                    raise mark.error(error) from error
                self._readings[known] = Reading(tag._replace(word="?"), self._is_key)
            self._own_names.update(map(key, self._readings[known].names))
        return self._readings[known]

    def _is_key(self, name: str) -> bool:
        return key(name) in self._data.keys or key(name) in self._own_names

    def uses(self, mark: Mark) -> list[Use]:
        return self._reading(mark).uses

    def names(self, mark: Mark) -> list[str]:
        return self._reading(mark).names

    def part(self, mark: Mark, text: str, scope: Scope) -> Part:
        """A tag that cannot be filled is kept."""
        tag, reading = mark.tag, self._reading(mark)
        # Braces around a figure, as in {{1}}, name a value.
        node = reading.node
        if node is None or (not tag.word and node.kind == "const" and not isinstance(node.value, str)):
            return Part(tag.start, tag.end, scope=scope)
        try:
            value = self.result(node, scope)
            if tag.word == "set":
                scope.names[key(reading.names[0])] = value
                return Part(tag.start, tag.start, scope=scope)
            if isinstance(value, list):
                raise Wanted(value)
            name = ".".join(reading.uses[0].path) if reading.uses else tag.source
            if isinstance(value, dict) and "picture" in value:
                value = {"image": value["picture"]} | value
            if isinstance(value, dict) and "image" in value:
                if not is_blank(value["image"]):
                    return Part(tag.start, tag.end, "", self.picture(value, name))
                value = None
            if value is None:
                self.blanks[name if len(reading.uses) == 1 else tag.source] = None
            new = (
                value.between(text[: tag.start], text[tag.end :])
                if isinstance(value, Formatted)
                else shown(value)
            )
            if isinstance(value, Decimal) and self._data.has_decimal_comma:
                new = new.replace(".", ",")
            if is_error(new):
                self.errors[f"{name} is {new}"] = None
            if node.kind == "filter" and node.value in IN_FIGURES:
                self.amounts.see(self._filtered_last, value)
            elif isinstance(value, Stored) or (
                _FRACTION.search(new) and not isinstance(value, Formatted | Unclear)
            ):
                self.amounts.see(value, value)
            if found := _UNSTORABLE.search(new):
                raise InputError(f"a document cannot hold the character U+{ord(found[0]):04X}")
            scope.data.spend(len(new) // 200)
            return Part(tag.start, tag.end, new, value)
        except (Missing, Wanted):
            return Part(tag.start, tag.end, scope=scope)
        except InputError as error:
            raise mark.error(error) from error

    def decides(self, mark: Mark, scope: Scope) -> bool:
        """Raises `Missing`."""
        node = self._reading(mark).node
        assert node is not None
        try:
            return self.holds(node, scope)
        except Wanted:
            raise Missing(()) from None
        except InputError as error:
            raise mark.error(error) from error

    def loop(self, mark: Mark, scope: Scope) -> Iterator[Scope]:
        """Raises `Missing`."""
        reading = self._reading(mark)
        assert reading.node is not None
        try:
            items = self._items(reading.node, scope)
            if condition := reading.condition:
                scopes = zip(items, scope.each(items, reading.names), strict=True)
                items = [item for item, inner in scopes if self.holds(condition, inner)]
            yield from scope.each(items, reading.names)
        except Wanted:
            raise Missing(()) from None
        except InputError as error:
            raise mark.error(error) from error

    def _items(self, node: Node, scope: Scope) -> list[Any]:
        try:
            items = self.result(node, scope)
            if node.kind == "path" and not isinstance(items, list) and not is_blank(items):
                lists = scope.lists(node.value)[0]
                # A loop within a loop over the same list.
                items = lists[-1] if lists and scope.items.get(id(lists[-1])) is items else items
        except Wanted:
            return self.gathered(node, scope)
        except Missing as missing:
            if not missing.of_item:
                raise
            self.absent[missing.name], items = None, None
        if not (is_blank(items) or isinstance(items, list | dict)):
            raise InputError(f'{described(items)} is not a list; `| split(",")` makes one of a text')
        return items if isinstance(items, list) else list(items) if isinstance(items, dict) else []

    def picture(self, value: dict[str, Any], name: str) -> "Picture":
        from artifacts.documents.content.templates.images import picture

        return picture(value, self._pictures, name)

    @cached_property
    def _pictures(self) -> "Pictures":
        from artifacts.documents.content.pictures import Pictures

        if self._read is None:
            raise InputError("a picture cannot stand here")
        return Pictures(self._read)
