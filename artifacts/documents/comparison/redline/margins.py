"""Marks the differences between the sections of two Word files: page setup, headers and footers."""

from collections.abc import Iterator

from lxml import etree

from artifacts.documents.comparison.redline.blocks import mark_blocks
from artifacts.documents.comparison.redline.marking import Marking
from artifacts.documents.comparison.redline.stories import Story
from artifacts.documents.formats.ooxml.markup import CONTENT
from artifacts.documents.formats.word.editing.properties import made, place
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    attribute,
    children,
    find,
)

# Header or footer, and the pages that it is for.
Slot = tuple[str, str]
_ROOTS = {"header": "hdr", "footer": "ftr"}


def margins_of(story: Story) -> dict[Element, dict[Slot, str]]:
    """The parts of each section. One that has none of its own takes that of the section before."""
    found: dict[Element, dict[Slot, str]] = {}
    current: dict[Slot, str] = {}
    for section in story.root.iter("{*}sectPr"):
        found[section] = current = current | dict(_own(story, section))
    return found


def _own(story: Story, section: Element) -> Iterator[tuple[Slot, str]]:
    for kind in _ROOTS:
        for reference in children(section, f"{kind}Reference"):
            if (part := story.package.target(story.part, reference)) in story.package:
                yield (kind, attribute(reference, "type", "default")), part


def mark_sections(
    body: Marking,
    pairs: list[tuple[Element, Element]],
    old: dict[Element, dict[Slot, str]],
    new: dict[Element, dict[Slot, str]],
) -> None:
    """`pairs` are the body's paragraphs that both have, and `old` and `new` what `margins_of` gave before any mark."""
    sections = [(find(one, "pPr", "sectPr"), find(other, "pPr", "sectPr")) for one, other in pairs]
    sections.append((find(body.old.root, "body", "sectPr"), find(body.new.root, "body", "sectPr")))
    done: set[str] = set()
    for before, after in sections:
        if before is None or after is None:
            continue
        if body.differ(before, after):
            body.record(after, before)
        for slot in old[before] | new[after]:
            if (part := new[after].get(slot) or _added(body.new, after, slot)) in done:
                continue
            done.add(part)
            present = Story(body.new.package, part)
            if slot in old[before]:
                former = Story(body.old.package, old[before][slot])
                mark_blocks(body.of(former, present), former.root, present.root)
            else:
                mark_blocks(body.of(body.old, present), _empty(present.root, slot), present.root)
    shown = {part for parts in new.values() for part in parts.values()}
    for part in sorted(shown - done):
        present = Story(body.new.package, part)
        mark_blocks(body.of(body.old, present), _empty(present.root, ("header", "")), present.root)


def _empty(like: Element, slot: Slot) -> Element:
    root = like.makeelement(made(like, _ROOTS[slot[0]]).tag, nsmap={"w": like.nsmap[like.prefix]})
    root.append(made(like, "p"))
    return root


def _added(story: Story, section: Element, slot: Slot) -> str:
    """An empty one, to hold what was deleted."""
    (kind, pages), package = slot, story.package
    content = etree.tostring(_empty(section, slot), encoding="unicode")
    part, key = package.add(
        story.part, kind, f"word/{kind}1.xml", f"{CONTENT}.wordprocessingml.{kind}+xml", content
    )
    reference = place(section, made(section, f"{kind}Reference", type=pages))
    reference.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
    return part
