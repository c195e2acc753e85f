"""A story's paragraphs, rows and cells as the units of a template."""

import re
from collections.abc import Container, Iterator

from artifacts.documents.content.templates import links
from artifacts.documents.content.templates.filling import Filling
from artifacts.documents.content.templates.scope import CURRENT, key
from artifacts.documents.content.templates.units import OBJECT, Role, Unit
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.filling import controls
from artifacts.documents.formats.word.editing.filling.fields import depth_after, fields_of
from artifacts.documents.formats.word.editing.filling.merge_fields import known
from artifacts.documents.formats.word.editing.filling.paragraphs import Paragraph, own
from artifacts.documents.package.elements import Element, find, local

# What may ask for a value without a brace in the text.
SPECIAL = ("{*}sdt", "{*}fldSimple", "{*}instrText", "{*}docPr", "{*}hyperlink", "{*}txbxContent")
_BLOCKS = ("{*}p", "{*}tbl", "{*}tr", "{*}tc", "{*}sdt", "{*}customXml", "{*}altChunk")
_SEEN = ("{*}drawing", "{*}pict", "{*}object", "{*}sym", "{*}oMath", "{*}sectPr", "{*}br", "{*}altChunk")
_ROLES = {"tr": Role.ROW, "tc": Role.CELL, "p": Role.PARAGRAPH}
_MOST_PARAGRAPHS_OF_FIELD = 50


def text_of(element: Element) -> str:
    return "".join([each.text or "" for each in element.iter("{*}t")])


def content_of(element: Element) -> Element:
    content = find(element, "sdtContent")
    return element if content is None else content


def elements_of(unit: Unit) -> list[Element]:
    return (
        list(unit.node.elements)
        if isinstance(unit.node, Paragraph)
        else []
        if unit.node is None
        else [unit.node]
    )


class Outline:
    """A unit's node is a `Paragraph`, an element, or None for a tag that stands for a repeating section.

    Paragraphs that are `settled` have been filled, and what they hold is no tag.
    """

    def __init__(self, draft: Draft, part: str, filling: Filling, settled: Container[Element]) -> None:
        self._draft, self._part, self._filling, self._settled = draft, part, filling, settled

    def units(self, holder: Element) -> list[Unit]:
        blocks = [each for each in holder.iterchildren(*_BLOCKS) if find(each, "trPr", "del") is None]
        units, index = [], 0
        while index < len(blocks):
            together = self._of_one_field(blocks, index) or [blocks[index]]
            units.append(self._unit(together))
            index += len(together)
        return units

    def _of_one_field(self, blocks: list[Element], start: int) -> list[Element]:
        """The paragraphs through which an IF field runs, if it can be filled."""
        depth = 0
        for end, block in enumerate(blocks[start : start + _MOST_PARAGRAPHS_OF_FIELD], start + 1):
            if local(block) != "p" or (end == start + 1 and next(block.iter("{*}fldChar"), None) is None):
                break
            if (depth := depth + depth_after(block)) <= 0:
                fields = list(fields_of(together := blocks[start:end]))
                across = [
                    each for each in fields if len({next(n.iterancestors("{*}p")) for n in each.nodes}) > 1
                ]
                is_known = all(
                    each.kind == "IF"
                    and each.names
                    and all(known(name, self._filling) for name in each.names)
                    for each in across
                )
                return together if across and is_known else []
        return []

    def _unit(self, elements: list[Element]) -> Unit:
        element = elements[0]
        name, text = local(element), text_of(element)
        role = _ROLES.get(name, Role.GROUP)
        if name in ("sdt", "customXml") and local(next(element.iterancestors(), element)) == "tr":
            role = Role.CELL
        if element in self._settled or ("{" not in text and next(element.iter(*SPECIAL), None) is None):
            is_seen = next(element.iter(*_SEEN), None) is not None or role is Role.GROUP
            return Unit(element, role, "text" if text.strip() else OBJECT * is_seen)
        if name == "p":
            return self._paragraph(elements)
        if name == "sdt" and controls.kind_of(element) == "repeatingSection":
            return Unit(element, role, children=self._repeating(element))
        if name == "sdt" and role is Role.GROUP and next(element.iterancestors("{*}tc"), None) is not None:
            role = Role.PARAGRAPH if find(content_of(element), "p") is not None else role
        inner = next(content_of(element).iter("{*}sdt", "{*}tbl"), None)
        names = controls.names_of(element) if name == "sdt" else []
        if self._is_named(names) and "{" not in text and inner is None:
            return Unit(
                element, Role.PARAGRAPH if role is Role.GROUP else role, OBJECT, also=self._tags(names)
            )
        return Unit(element, role, children=self.units(content_of(element)))

    def _is_named(self, names: list[str]) -> bool:
        return any(key(name.rpartition(".")[2]) in self._filling.data.keys for name in names)

    def _paragraph(self, elements: list[Element]) -> Unit:
        paragraph, first = Paragraph(elements), elements[0]
        at = self._draft.targets.address_of(first)
        role = Role.ITEM if self._is_item(first) else Role.PARAGRAPH
        return Unit(paragraph, role, paragraph.text, also=list(self._also(elements)), at=at)

    def _is_item(self, paragraph: Element) -> bool:
        properties = find(paragraph, "pPr")
        return properties is not None and self._draft.view.styles.inherited(
            properties, "numPr", "numId"
        ) not in ("", "0", None)

    def _also(self, elements: list[Element]) -> Iterator[str]:
        for field in fields_of(elements):
            yield from self._tags([known(name, self._filling) or name for name in field.names])
            if field.kind == "HYPERLINK" and "{" in (address := links.as_typed(field.typed)):
                yield address
        for each in (each for element in elements for each in own(element, "sdt", "docPr", "hyperlink")):
            if local(each) == "sdt":
                yield from self._tags(controls.names_of(each))
            elif "{" in (
                text := each.get("descr")
                or each.get("title")
                or links.as_typed(self._draft.package.target(self._part, each))
            ):
                yield text

    @staticmethod
    def _tags(names: list[str]) -> list[str]:
        return [f"{{{{{re.sub('[{}|｜]', '', name)}}}}}" for name in names]

    def _repeating(self, section: Element) -> list[Unit]:
        """Its first item is repeated, and the others go."""
        items = self.units(content_of(section))
        inner = {key(name) for each in content_of(section).iter("{*}sdt") for name in controls.names_of(each)}
        fitting = [
            name
            for name, value in self._filling.data.values.items()
            if isinstance(value, list)
            and value
            and isinstance(value[0], dict)
            and any(key(field) in inner or key(f"{name}.{field}") in inner for field in value[0])
        ]
        names = [name for name in controls.names_of(section) if self._is_named([name])]
        if not items or not (names := names or fitting * (len(fitting) == 1)):
            return items

        def tag(words: str) -> Unit:
            return Unit(None, Role.PARAGRAPH, f"{{% {words} %}}")

        others = [tag("if false"), *items[1:], tag("endif")]
        return [tag(f"for {CURRENT} in {names[0]}"), items[0], tag("endfor"), *others]
