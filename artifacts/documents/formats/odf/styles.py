"""What OpenDocument keeps in styles and a reader still needs: list numbers, struck and raised text."""

from collections.abc import Iterator
from functools import cached_property

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.content.numerals import numeral
from artifacts.documents.package.elements import Element, children, find, integer, local
from artifacts.documents.package.parts import Package

_NUMBER_STYLES = {
    "": "none",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "一": "chineseCounting",
    "壹": "ideographLegalTraditional",
    "甲": "ideographTraditional",
    "①": "decimalEnclosedCircle",
    "ア": "aiueoFullWidth",
}


def value(element: Element | None, name: str) -> str:
    """An attribute by its local name: each of OpenDocument's many namespaces has its own."""
    attributes = () if element is None else element.attrib.items()
    return next((text for key, text in attributes if key.endswith("}" + name)), "")


class Styles:
    """Numbers are counted as list items are asked about, so ask once for each, in reading order."""

    def __init__(self, package: Package, content: Element | None) -> None:
        self._package = package
        self._content = content
        self._counts: dict[str, list[int]] = {}

    @cached_property
    def _roots(self) -> list[Element]:
        named = [self._package.xml("styles.xml")] if "styles.xml" in self._package else []
        return [*named, *children(self._content, "automatic-styles")]

    def all(self, kind: str) -> Iterator[Element]:
        return (element for root in self._roots for element in root.iter("{*}" + kind))

    def _looks(self, name: str) -> dict[str, str]:
        """One text property of each style."""
        return {
            value(style, "name"): value(find(style, "text-properties"), name) for style in self.all("style")
        }

    @cached_property
    def struck(self) -> set[str]:
        return {
            name for name, line in self._looks("text-line-through-style").items() if line not in ("", "none")
        }

    @cached_property
    def raised(self) -> set[str]:
        positions = self._looks("text-position")
        return {name for name, at in positions.items() if at and not at.startswith(("sub", "-", "0"))}

    @cached_property
    def _list_styles(self) -> dict[str, dict[int, Element]]:
        return {
            value(style, "name"): {integer(value(level, "level")) - 1: level for level in style}
            for style in self.all("list-style")
        }

    def restart(self, style: str) -> None:
        self._counts[style] = []

    def marker(self, style: str, depth: int, restart: str) -> str:
        levels = self._list_styles.get(style, {})
        level = levels.get(depth)
        if level is None or local(level) != "list-level-style-number":
            return BULLET
        counts = self._counts.setdefault(style, [])
        del counts[depth + 1 :]
        if len(counts) > depth:
            counts[depth] += 1
        while len(counts) <= depth:
            counts.append(integer(value(levels.get(len(counts)), "start-value"), 1))
        counts[depth] = integer(restart, counts[depth])
        shown = range(max(0, depth + 1 - integer(value(level, "display-levels"), 1)), depth + 1)
        numbers = (
            numeral(counts[index], _NUMBER_STYLES.get(value(levels.get(index), "num-format")[:1], "decimal"))
            for index in shown
        )
        return (value(level, "num-prefix") + ".".join(numbers) + value(level, "num-suffix")).strip()
