"""A pptx: each slide's title, then its shapes from top to bottom, then notes and comments."""

import re
from collections.abc import Iterable, Iterator

from artifacts.documents.content.addresses import Numbering
from artifacts.documents.content.blocks import (
    Aside,
    Block,
    Caveat,
    Comment,
    Heading,
    Item,
    ListItem,
    Note,
    Paragraph,
    Section,
    Unit,
    plain,
)
from artifacts.documents.content.reading_order import Box, in_reading_order
from artifacts.documents.content.selection import Selection
from artifacts.documents.content.text_map import Passage
from artifacts.documents.content.unseen import only_pictures, unseen_text, with_unknown_named
from artifacts.documents.formats.ooxml import drawing, unread
from artifacts.documents.formats.ooxml.alternates import chosen, descendants
from artifacts.documents.formats.ooxml.shape_text import body_text, lines, passages, shown, struck
from artifacts.documents.formats.slides.layouts import (
    SHAPES,
    TITLES,
    Slide,
    answered,
    identity,
    placeholder_type,
    slide_parts,
    slide_size,
)
from artifacts.documents.formats.slides.visibility import is_hidden, is_off_slide, is_unseen_white
from artifacts.documents.formats.source import Source
from artifacts.documents.package.elements import Element, attribute, children, find, local
from artifacts.documents.package.parts import Package

_MARGINS = {"hdr": Aside.HEADER, "ftr": Aside.FOOTER, "dt": Aside.FOOTER}
_CARD = re.compile(r"(Card|Step|Milestone) heading \d+/\1 text \d+")
_TILES = re.compile(r"Key figure \d+/Key figure \d+")


def read(source: Source, selection: Selection) -> Iterator[Item]:
    return with_unknown_named(_slides(source.package, selection))


def _slides(package: Package, selection: Selection) -> Iterator[Item]:
    parts, page = slide_parts(package), slide_size(package)
    authors = comment_authors(package)
    templates: dict[str, Element] = {}
    numbers = selection.numbers(len(parts), Unit.SLIDE)
    yield from only_pictures([number for number in numbers if _is_only_pictures(package, parts[number - 1])])
    # A reading that goes on from a cut has had the text of the earlier slides' layouts.
    skipped = set(selection._replace(start="").numbers(len(parts), Unit.SLIDE)) - set(numbers)
    backdrops = {part for each in skipped for part in Slide(package, parts[each - 1], templates).backdrops()}
    for number in numbers:
        slide, at = Slide(package, parts[number - 1], templates), f"{Unit.SLIDE}{number}"
        yield Section(Unit.SLIDE, number, len(parts), hidden=slide.root.get("show") in ("0", "false"), at=at)
        yield from _caveats(slide, number, page)
        yield from on_slide(slide, at, authors, page)
        for part in slide.backdrops():
            if part not in backdrops:
                backdrops.add(part)
                yield from backdrop(Slide(package, part, templates), page)


def comment_authors(package: Package) -> dict[str, str]:
    lists = map(package.xml, package.related(package.main, "commentAuthors", "authors"))
    return {author.get("id", ""): author.get("name", "") for authors in lists for author in authors}


def on_slide(slide: Slide, at: str, authors: dict[str, str], page: Box) -> Iterator[Item]:
    """Afterwards the slide knows the element behind each address."""
    numbering = Numbering(at)
    yield from _shapes(slide, slide.tree, numbering, page)
    yield from _speaker_notes(slide, numbering)
    yield from _comments(slide, authors, numbering)


def _is_only_pictures(package: Package, part: str) -> bool:
    # Every slide is asked before the first is read, and most can be ruled out without parsing them.
    if not any(each.kind == "image" for each in package.relationships(part).values()):
        return False
    root = package.tree(part)
    if next(descendants(root, "blip"), None) is None:
        return False
    shapes = (each for each in descendants(root, "sp", "graphicFrame") if not is_hidden(each))
    return not any(
        placeholder_type(shape) not in (*_MARGINS, "sldNum") and _has_content(shape) for shape in shapes
    )


def _has_content(shape: Element) -> bool:
    return any(
        local(each) != "t" or (each.text or "").strip() for each in descendants(shape, "t", "chart", "relIds")
    )


def _caveats(slide: Slide, number: int, page: Box) -> Iterator[Caveat]:
    for what in dict.fromkeys(map(unread.unread, descendants(slide.root, *unread.NAMES))):
        yield Caveat(f"Slide {number} has {what}, which is not read.")
    if any(is_hidden(shape) and _has_content(shape) for shape in descendants(slide.root, *SHAPES)):
        yield unseen_text(number, "in a hidden shape")
    if any(is_off_slide(slide, shape, page) and _has_content(shape) for shape in chosen(slide.tree, *SHAPES)):
        yield unseen_text(number, "outside its edges")
    if is_unseen_white(slide):
        yield Caveat(f"Slide {number} has white text with no colour behind it, which a reader may not see.")


def _shapes(slide: Slide, tree: Element | None, numbering: Numbering, page: Box | None) -> Iterator[Item]:
    """They are numbered from back to front, and read by their places. Those of a group are on no `page`."""
    placed: list[tuple[Box, list[Item]]] = []
    silent: list[Item] = []
    last = ""
    for shape in chosen(tree, *SHAPES):
        role = placeholder_type(shape)
        if (slide.is_template and role) or is_hidden(shape) or (page and is_off_slide(slide, shape, page)):
            continue
        items = list(_shape(slide, shape, numbering))
        if role in TITLES:
            yield from items
        elif any(not isinstance(item, Passage | Caveat) and plain(item) for item in items):
            box, name = slide.box(shape) or Box(0, 0, 0, 0), attribute(identity(shape), "name")
            if placed and _belongs_to(placed[-1][0], box, f"{last}/{name}"):
                other, before = placed.pop()
                right, bottom = max(box.right, other.right), max(box.bottom, other.bottom)
                box, items = Box(min(box.left, other.left), other.top, right, bottom), before + items
            placed.append((box, items))
            last = name
        else:
            silent += items
    for items in in_reading_order(placed):
        yield from items
    yield from silent


def _belongs_to(first: Box, second: Box, names: str) -> bool:
    """Of the shapes that `create` names, a card's text is read with its heading, and a row of tiles as one."""
    if _CARD.fullmatch(names):
        return second.top >= first.top and second.left < first.right and first.left < second.right
    return bool(_TILES.fullmatch(names)) and second.top == first.top and second.left >= first.right


def _shape(slide: Slide, shape: Element, numbering: Numbering) -> Iterator[Item]:
    role = placeholder_type(shape)
    if local(shape) == "grpSp":
        yield from _shapes(slide, shape, numbering, None)
    elif local(shape) == "pic" and not slide.is_template:
        yield from drawing.description(
            find(shape, "nvPicPr", "cNvPr"), slide.name(shape, numbering.next("picture"))
        )
    elif local(shape) == "graphicFrame":
        for content in descendants(shape, "tbl", "chart", "relIds"):
            if local(content) == "tbl":
                yield from drawing.table(content, at := slide.name(shape, numbering.next("t")))
                yield from _links(slide, content, at)
            else:
                yield from (items := list(drawing.graphic(slide.package, slide.part, content, numbering)))
                if items and not isinstance(items[0], Caveat):
                    slide.name(shape, ".".join(items[0].at.split(".")[:2]))
    elif local(shape) == "sp" and role != "sldNum":
        yield from _text(
            slide, shape, slide.name(shape, numbering.next("title" if role in TITLES else "shape"))
        )


def _text(slide: Slide, shape: Element, whole: str) -> Iterator[Item]:
    role = placeholder_type(shape)
    own = list(lines(find(shape, "txBody"), whole, slide.inheritance(shape)))
    paragraphs = [line.passage for line in own]
    if (text := shown(paragraphs)) and role in TITLES:
        yield Heading(3, text, at=whole)
    elif text and role in _MARGINS:
        yield Note(_MARGINS[role], text, at=whole)
    else:
        for line in filter(lambda line: line.text, own):
            at = line.passage.at if len(own) > 1 else whole
            yield (
                ListItem(line.depth, line.marker, line.text, at=at)
                if line.marker
                else Paragraph(line.text, at=at)
            )
    if text:
        yield from _links(slide, shape, whole)
    yield from struck(paragraphs)
    yield from paragraphs


def _links(slide: Slide, holder: Element, at: str) -> Iterator[Note]:
    links = Numbering(at)
    for run in descendants(holder, "r"):
        target = slide.package.target(slide.part, find(run, "rPr", "hlinkClick"))
        yield from links.give(drawing.link(run.findtext("{*}t") or "", target))


def _as_note(items: Iterable[Item], kind: Aside, at: str, label: str = "") -> Iterator[Item]:
    """All the text of `items` as one note."""
    blocks: list[Block] = []
    beside: list[Item] = []
    for item in items:
        if isinstance(item, Passage | Caveat):
            beside.append(item)
        elif not isinstance(item, Note):
            blocks.append(item)
    if text := "\n".join(filter(None, map(plain, blocks))):
        yield Note(kind, text, label, at=at)
        yield from beside


def backdrop(template: Slide, page: Box) -> Iterator[Item]:
    """The text that a layout or master puts on its slides, told once. Its address is its part's name."""
    name = re.search(r"(?:slide)?([a-z]+\d{0,9})\.xml$", template.part.lower())
    at = name[1] if name else "layout"
    items = _shapes(template, template.tree, Numbering(at), page)
    kind = "layout" if local(template.root) == "sldLayout" else "master"
    for item in _as_note(items, Aside.TEXT_BOX, at, f"on every slide with this {kind}"):
        # A slide number in a plain shape is stored as ‹#›.
        if not isinstance(item, Note) or item.text.strip("‹#›<>Nr.°º /\n"):
            yield item


def _speaker_notes(slide: Slide, numbering: Numbering) -> Iterator[Item]:
    for part in slide.package.related(slide.part, "notesSlide")[:1]:
        for shape in descendants(slide.package.tree(part), "sp", "tbl"):
            if local(shape) == "tbl":
                at = slide.name(shape, numbering.next(Aside.SPEAKER_NOTES))
                yield from _as_note(drawing.table(shape, at), Aside.SPEAKER_NOTES, at)
                continue
            # LibreOffice writes the page number of an old file's notes as a plain shape.
            is_field = shape.find(".//{*}fld") is not None and shape.find(".//{*}r") is None
            body = find(shape, "txBody")
            if not is_field and placeholder_type(shape) in ("body", "") and (text := body_text(body)):
                at = slide.name(shape, numbering.next(Aside.SPEAKER_NOTES))
                yield Note(Aside.SPEAKER_NOTES, text, at=at)
                yield from passages(body, at)


def _comments(slide: Slide, authors: dict[str, str], numbering: Numbering) -> Iterator[Item]:
    for part in slide.package.related(slide.part, "comments"):
        for comment in descendants(slide.package.tree(part), "cm", "reply"):
            at = slide.name(comment, numbering.next(Aside.COMMENT))
            paragraphs = [Passage(at, drawing.in_element(text)) for text in children(comment, "text")]
            paragraphs += passages(find(comment, "txBody"), at)
            if text := shown(paragraphs):
                author, parent = authors.get(comment.get("authorId", ""), ""), answered(comment)
                thread = "" if parent is None else slide.address_of(parent)
                is_resolved = comment.get("status") in ("resolved", "closed")
                yield Comment(Aside.COMMENT, text, author, reply_to=thread, resolved=is_resolved, at=at)
            yield from paragraphs
