"""Has the lists and numbered headings of each added document count from their start."""

from copy import deepcopy
from itertools import count

from lxml import etree

from artifacts.documents.formats.word.combining.markup import ensured, put
from artifacts.documents.formats.word.styles import Styles
from artifacts.documents.package.elements import Element, attribute, child, children, find, integer, remove


class Lists:
    """`numbering` is the root of the combined document's part."""

    def __init__(self, numbering: Element) -> None:
        self._root = numbering
        taken = (integer(attribute(each, name)) for each in numbering for name in ("numId", "abstractNumId"))
        self._free = count(max(taken, default=0) + 1)
        self._known = {
            etree.tostring(each): attribute(each, "abstractNumId")
            for each in children(numbering, "abstractNum")
        }
        self._last = next(reversed(children(numbering, "num")), None)

    def restart(self, holder: Element, numbering: Element, styles: Styles) -> None:
        """`numbering` and `styles` are those of the document that the paragraphs in `holder` come from."""
        entries = {attribute(each, "numId"): each for each in children(numbering, "num")}
        definitions = {attribute(each, "abstractNumId"): each for each in children(numbering, "abstractNum")}
        copies: dict[str, str] = {}
        begun: set[Element] = set()
        for properties in list(holder.iterfind(".//{*}p/{*}pPr")):
            key = styles.inherited(properties, "numPr", "numId")
            if (definition := definitions.get(attribute(find(entries.get(key), "abstractNumId")))) is None:
                continue
            if key not in copies:
                linked = attribute(find(definition, "numStyleLink"))
                same = (each for each in definitions.values() if attribute(find(each, "styleLink")) == linked)
                levels = next(same, definition) if linked else definition
                copies[key] = self._copy(entries[key], definition, None if levels in begun else levels)
                begun.add(levels)
            if find(properties, "numPr", "numId") is None:
                _state_what_the_style_gave(properties, definition, styles)
            ensured(ensured(properties, "numPr"), "numId", val=copies[key])

    def _copy(self, entry: Element, definition: Element, restarted: Element | None) -> str:
        """Lists of one definition count on from each other, unless one overrides the start."""
        copy = put(deepcopy(entry), numId=(key := str(next(self._free))))
        for name in [name for name in copy.attrib if str(name).endswith("durableId")]:
            del copy.attrib[name]
        ensured(copy, "abstractNumId", val=self._definition(definition))
        overrides = {attribute(each, "ilvl"): each for each in children(copy, "lvlOverride")}
        for level in children(restarted, "lvl"):
            if (override := overrides.get(depth := attribute(level, "ilvl"))) is None:
                override = put(child(copy, "lvlOverride"), ilvl=depth)
            if find(override, "startOverride") is None:
                start = attribute(find(override, "lvl", "start")) or attribute(
                    find(level, "start"), default="0"
                )
                put(child(override, "startOverride", 0), val=start)
        if self._last is None:
            self._root.append(copy)
        else:
            self._last.addnext(copy)
        self._last = copy
        return key

    def _definition(self, definition: Element) -> str:
        if (stored := etree.tostring(definition)) not in self._known:
            self._known[stored] = str(next(self._free))
            copy = put(deepcopy(definition), abstractNumId=self._known[stored])
            for tie in list(copy.iter("{*}nsid", "{*}pStyle", "{*}styleLink")):
                remove(tie)
            self._root.insert(len(children(self._root, "numPicBullet")), copy)
        return self._known[stored]


def _state_what_the_style_gave(properties: Element, definition: Element, styles: Styles) -> None:
    """A list that the paragraph names itself no longer tells its level by the style, and overrules its indent."""
    lineage = styles.of(properties)
    names = {attribute(style, "styleId") for style in lineage}
    tied = (each for each in children(definition, "lvl") if attribute(find(each, "pStyle")) in names)
    depth = styles.inherited(properties, "numPr", "ilvl") or attribute(next(tied, None), "ilvl", "0")
    ensured(ensured(properties, "numPr"), "ilvl", val=depth)
    for style in lineage:
        if (indent := find(style, "pPr", "ind")) is not None:
            own = ensured(properties, "ind")
            own.attrib.update(dict(indent.items()) | dict(own.items()))
        if find(style, "pPr", "numPr", "numId") is not None:
            break
