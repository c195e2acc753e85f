"""What a Word paragraph is (heading, list item, body text) once styles and numbering are resolved."""

import re
from collections.abc import Iterator

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.content.numerals import numeral
from artifacts.documents.package.elements import Element, attribute, children, find, integer
from artifacts.documents.package.parts import Package

_LEVELS = 9


class Styles:
    """Numbers are counted as paragraphs are asked about, so ask once for each, in reading order."""

    def __init__(self, package: Package) -> None:
        styles = package.related_xml(package.main, "styles")
        numbering = package.related_xml(package.main, "numbering")
        self._styles = {attribute(style, "styleId"): style for style in children(styles, "style")}
        self._lists = {attribute(entry, "numId"): entry for entry in children(numbering, "num")}
        self._schemes = {
            attribute(entry, "abstractNumId"): entry for entry in children(numbering, "abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._started: set[tuple[str, int]] = set()

    def _lineage(self, properties: Element | None) -> Iterator[Element]:
        seen: set[str] = set()
        name = attribute(find(properties, "pStyle"))
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = attribute(find(self._styles[name], "basedOn"))

    def _inherited(self, properties: Element | None, *path: str) -> str:
        sources = [properties, *(find(style, "pPr") for style in self._lineage(properties))]
        return next(filter(None, (attribute(find(source, *path)) for source in sources)), "")

    def name(self, properties: Element | None) -> str:
        """Built-in styles keep their English name in every language; only their ids are translated."""
        return attribute(find(next(self._lineage(properties), None), "name")).lower()

    def heading_level(self, properties: Element | None) -> int:
        """From 1, or 0 for any other paragraph."""
        name = self.name(properties)
        if match := re.fullmatch(r"heading ([1-9])|title", name):
            return int(match[1] or 1)
        level = integer(self._inherited(properties, "outlineLvl"), _LEVELS)
        return level + 1 if 0 <= level < _LEVELS else 0

    def list_marker(self, properties: Element | None) -> tuple[int, str] | None:
        """The depth and the bullet or number of a list item."""
        list_id = self._inherited(properties, "numPr", "numId")
        entry = self._lists.get(list_id)
        if entry is None:
            return None
        scheme_id, levels = self._levels(entry)
        depth = integer(self._inherited(properties, "numPr", "ilvl"))
        if depth not in levels:
            return None
        if attribute(find(levels[depth], "numFmt")) == "bullet":
            # "List Bullet 2" is often a list of its own, nested only by its indent.
            nested = re.fullmatch(r"list bullet ([2-5])", self.name(properties))
            return (int(nested[1]) - 1 if nested and not depth else depth), BULLET

        def start(level: int) -> int:
            return integer(attribute(find(levels.get(level), "start")))

        counts = self._counts.setdefault(scheme_id, {})
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        if (list_id, depth) not in self._started:
            self._started.add((list_id, depth))
            for override in children(entry, "lvlOverride"):
                if integer(attribute(override, "ilvl")) == depth:
                    counts[depth] = integer(attribute(find(override, "startOverride")), counts[depth])
        for deeper in range(depth + 1, _LEVELS):
            counts.pop(deeper, None)

        def spell(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            legal = find(levels[depth], "isLgl") is not None
            style = "decimal" if legal else attribute(find(levels.get(level), "numFmt"))
            return numeral(counts.setdefault(level, start(level)), style)

        marker = re.sub("%([1-9])", spell, attribute(find(levels[depth], "lvlText"))).strip()
        return (depth, marker) if marker else None

    def _levels(self, entry: Element) -> tuple[str, dict[int, Element]]:
        scheme_id = attribute(find(entry, "abstractNumId"))
        if link := attribute(find(self._schemes.get(scheme_id), "numStyleLink")):
            linked = self._lists.get(attribute(find(self._styles.get(link), "pPr", "numPr", "numId")))
            scheme_id = attribute(find(linked, "abstractNumId"), default=scheme_id)
        levels = children(self._schemes.get(scheme_id), "lvl")
        levels += [
            level for override in children(entry, "lvlOverride") for level in children(override, "lvl")
        ]
        numbered = {integer(attribute(level, "ilvl")): level for level in levels}
        return scheme_id, {depth: level for depth, level in numbered.items() if 0 <= depth < _LEVELS}
