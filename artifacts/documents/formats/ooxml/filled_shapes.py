"""What the templates of decks and workbooks share: the paragraphs, pictures and links of DrawingML shapes."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.templates import links
from artifacts.documents.content.templates.filling import Filling, edits_of
from artifacts.documents.content.templates.scope import Scope
from artifacts.documents.content.templates.tags import has_tags, tags
from artifacts.documents.content.templates.units import Filled, Role, Unit
from artifacts.documents.content.text_map import Passage
from artifacts.documents.formats.ooxml.shape_text import text_map
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    children,
    local,
    relationship_id,
    remove,
)
from artifacts.documents.package.parts import Package

_PICTURE_FILE = re.compile(r"(?i)\.(png|jpe?g|gif|bmp|tiff?|webp|svg)\s*$|^data:image/")


def tags_in(holder: Element) -> str:
    """Those of its paragraphs and descriptions."""
    texts = ["".join(each.text or "" for each in paragraph.iter("{*}t")) for paragraph in holder.iter("{*}p")]
    texts += (own.get("descr", "") for own in holder.iter("{*}cNvPr"))
    return "".join(tag.typed for text in texts for tag in tags(text))


def paragraph_unit(paragraph: Element, role: Role, at: str) -> Unit:
    return Unit(paragraph, role, text_map(paragraph).text, at=at)


def write_paragraphs(body: Element, paragraphs: Sequence[Filled], written: set[Element]) -> list[Element]:
    """In place of those that it has. Those that are no longer a template's are added to `written`."""
    old, new = children(body, "p"), []
    for filled in paragraphs:
        new.append(paragraph := deepcopy(filled.unit.node))
        if filled.parts is not None and not filled.is_plain:
            mapped = text_map(paragraph)
            mapped.edits = list(edits_of(mapped.text, filled.parts))
            mapped.write()
            written.add(paragraph)
    if not new and old:
        # A body must have one, and an empty one is as high as its last run would be.
        kept = deepcopy(old[0])
        looks = kept.find("{*}r/{*}rPr")
        kept[:] = [each for each in kept if local(each) in ("pPr", "endParaRPr")]
        if looks is not None and not children(kept, "endParaRPr"):
            looks.tag = str(looks.tag).replace("}rPr", "}endParaRPr")
            kept.append(looks)
        body.append(kept)
    for each in old:
        remove(each)
    body.extend(new)
    return new


def is_written(passage: Passage, written: set[Element]) -> bool:
    nodes = (piece.node for piece in passage.map.pieces if isinstance(piece.node, Element))
    return any(each in written for node in nodes for each in (node, *node.iterancestors()))


def fill_passage(passage: Passage, filling: Filling, scope: Scope) -> None:
    """For text of a copy that stays where it is, such as a chart's title."""
    if has_tags(text := passage.map.text):
        (filled,) = filling.fill([Unit(None, Role.CELL, text, at=passage.at)], scope)
        passage.map.edits = list(edits_of(text, filled.parts or ()))
        passage.write()


def pictures_in(filled: Filled) -> Iterator[Picture]:
    yield from filter(None, (part.picture for part in filled.parts or ()))
    for each in filled.children:
        yield from pictures_in(each)


def is_dropped(shape: Filled) -> bool:
    """Whether a condition or a loop has taken all the text of a shape."""
    has_text = any(each.text.strip() for each in shape.children)
    return not has_text and len(shape.children) < len(shape.unit.children)


def described_picture(filling: Filling, filled: Filled) -> Picture | None:
    """That which a picture's alt text names. There a plain path means one too, and any other text is only alt text."""
    if picture := next(pictures_in(filled), None):
        return picture
    if (only := filled.only) is None or not _PICTURE_FILE.search(only.text or ""):
        return None
    filling.take(filled)
    count, picture = filling.count, filling.picture(filled.unit.text[only.start : only.end], filled.scope)
    filling.count = count
    return picture


def has_tagged_links(package: Package, part: str) -> bool:
    return any(
        link.external and has_tags(links.as_typed(link.target))
        for link in package.relationships(part).values()
    )


def fill_link(package: Package, part: str, link: Element, filling: Filling, scope: Scope) -> bool:
    """Whether it still leads anywhere."""
    old = package.relationships(part).get(relationship_id(link))
    if old is None or not old.external or not has_tags(links.as_typed(old.target)):
        return True
    if target := links.filled_address(old.target, filling, scope):
        key = package.relate(part, "hyperlink", target, external=True)
        link.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
    return bool(target)
