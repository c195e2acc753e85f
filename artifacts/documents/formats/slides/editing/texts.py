"""Sets, inserts, deletes, moves and copies the paragraphs at an address."""

from functools import partial

from artifacts.documents.content.blocks import Heading
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import element, insert_before, require_transitional
from artifacts.documents.formats.slides.editing import prose, runs, tables
from artifacts.documents.formats.slides.editing.body import Body
from artifacts.documents.formats.slides.editing.deck import Deck, Stage, counted
from artifacts.documents.formats.slides.editing.grid import COLUMNS, ROWS
from artifacts.documents.formats.slides.editing.paragraphs import depth_of
from artifacts.documents.formats.slides.editing.places import is_seen
from artifacts.documents.formats.slides.editing.prose import DEEPEST, Marker, Wanted
from artifacts.documents.formats.slides.editing.shapes import take_out, words_of
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.layouts import Slide
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.package.elements import Element, find, local

TEXTS = (Kind.TITLE, Kind.SHAPE, Kind.NOTES, Kind.CELL, Kind.PARAGRAPH)


def body_of(deck: Deck, target: Target) -> Body:
    """A title or notes that the slide lacks are added."""
    if target.holder is Kind.TABLE:
        grid = tables.grid_of(deck, target)
        return tables.cell_body(grid, grid.line(ROWS, target.row), grid.line(COLUMNS, target.column))
    shape = target.element
    if shape is None:
        from artifacts.documents.formats.slides.editing import additions

        add = additions.new_title if target.kind is Kind.TITLE else additions.new_notes
        shape = deck.one(add, target.slide, target.whole)
    if target.kind is Kind.TITLE and not has_text(shape):
        from artifacts.documents.formats.slides.editing.imitation import prepare_title

        deck.one(prepare_title, target.slide, shape)
    return body_in(deck, target.slide, shape, target.whole)


def body_in(deck: Deck, slide: Slide, shape: Element, at: str) -> Body:
    if local(shape) != "sp":
        raise InputError(f"{at} holds no text of its own that can be rewritten so: use `replace`.")
    if find(shape, "txBody", "p") is None:
        require_transitional(deck.package)
        if (body := find(shape, "txBody")) is None:
            body = insert_before(shape, element('<p:txBody><a:bodyPr anchor="ctr"/></p:txBody>'), "extLst")
        body.append(element("<a:p/>"))
    is_notes = at.partition(".")[2].startswith("notes")
    page = deck.page(deck.package.related(slide.part, "notesSlide")[0]) if is_notes else slide
    return deck.one(Body, slide, page, shape, at)


def index_in(deck: Deck, body: Body, target: Target) -> int:
    if target.paragraph > len(body.paragraphs):
        deck.reading.whole.locate(target.at)
    return target.paragraph - 1


def _wanted(content: Fragment, target: Target, body: Body, olds: list[int]) -> list[Wanted]:
    """One line is first of all text: "1. Results" is no list in a title, nor is "- 5%" in a cell."""
    is_list = any(body.models.marker(body.paragraphs[index]) is not Marker.NONE for index in olds)
    takes_lists = target.holder is Kind.SHAPE or is_list
    lines = [line for line in content.markdown.split("\n") if line.strip()]
    if len(lines) == 1 and content.is_one_paragraph:
        first = lines[0].lstrip()
        if (
            first.startswith("#")
            and target.holder is not Kind.TABLE
            and isinstance(block := content.blocks[0], Heading)
        ):
            return (
                [Wanted(block.text)] if target.holder is Kind.TITLE else prose.wanted_in([block], target.at)
            )
        is_numbered = first[0].isdigit() and not (
            olds and body.models.marker(body.paragraphs[olds[0]]) is Marker.BULLET
        )
        if not (prose.is_item(content) and takes_lists) or (is_numbered and len(olds) == 1):
            return [Wanted(content.text)] if content.text else []
    wanted = prose.wanted_in(prose.blocks_of(content), target.at)
    if target.holder is Kind.TITLE:
        return [Wanted(each.text) for each in wanted if each.text]
    if target.holder is Kind.NOTES:
        wanted = wanted if is_list else [each.as_typed._replace(marker=None) for each in wanted]
    has_breaks = any("\n" in body.texts[index] for index in olds)
    if target.holder is Kind.NOTES or (len(olds) > 1 and not has_breaks):
        plain = (None, Marker.NONE)
        wanted = [line for each in wanted for line in (each.lines() if each.marker in plain else [each])]
    return wanted


def _beside(wanted: list[Wanted], content: Fragment, body: Body, index: int) -> list[Wanted]:
    """A list's first level is that of the item that it is written for, unless it is indented as `extract` shows."""
    paragraph = body.paragraphs[index]
    if prose.is_indented(content) or body.models.marker(paragraph) is Marker.NONE:
        return wanted
    if all(each.marker is Marker.NONE for each in wanted) and "#" not in content.markdown:
        # As when one presses Enter in a list.
        return [line for each in wanted for line in Wanted(each.text).lines()]
    shifted = (each._replace(depth=min(each.depth + depth_of(paragraph), DEEPEST)) for each in wanted)
    return [new if new.marker is not Marker.NONE else old for old, new in zip(wanted, shifted, strict=True)]


def set_text(deck: Deck, target: Target, content: Fragment) -> None:
    if target.element is None and not content.markdown.strip():
        return
    body = body_of(deck, target)
    if target.holder is Kind.TABLE and content.markdown.strip() and not prose.is_item(content):
        tables.drop_stray_marker(tables.grid_of(deck, target), body)
    if target.kind is Kind.PARAGRAPH:
        index = index_in(deck, body, target)
        wanted = _beside(_wanted(content, target, body, [index]), content, body, index)
        told = body.set(wanted or [Wanted("")], [index])
    else:
        wanted = _wanted(content, target, body, body.written)
        if target.kind is Kind.CELL and len(body.written) > 1 and len(wanted) == 1:
            wanted = list(wanted[0].lines())
        told = body.set(wanted)
    if told and target.holder is Kind.TABLE:
        deck.claims.take([tables.grid_of(deck, target).line(COLUMNS, target.column)], Use.CHANGE, target.at)
    deck.report.done += [f"Set {target.at}.", *told] if told else []


def anchor_in(deck: Deck, body: Body, target: Target, is_after: bool) -> int:
    """Beside a whole shape is at the start or the end of its text."""
    if target.kind is Kind.PARAGRAPH:
        return index_in(deck, body, target)
    return (body.written or [0])[-1 if is_after else 0]


def insert_text(deck: Deck, target: Target, is_after: bool, content: Fragment, where: str) -> None:
    body = body_of(deck, target)
    index = anchor_in(deck, body, target, is_after)
    wanted = _wanted(content, target, body, [index] * 2 if prose.is_item(content) else [index])
    if target.kind is Kind.PARAGRAPH:
        wanted = _beside(wanted, content, body, index)
    elif len(wanted) == 1 and wanted[0].marker is None and body.written:
        top = min(body.written, key=lambda at: (depth_of(body.paragraphs[at]), abs(at - index)))
        wanted = [
            wanted[0]._replace(
                marker=body.models.marker(body.paragraphs[top]), depth=depth_of(body.paragraphs[top])
            )
        ]
    if not wanted:
        raise InputError("`markdown` has no text to insert.")
    put_text(body, index, is_after, wanted, target.at)
    deck.say(f"Inserted {counted(len(wanted), 'paragraph')} {where}", *(each.text for each in wanted))


def put_text(body: Body, index: int, is_after: bool, wanted: list[Wanted], at: str) -> None:
    body.touch(at)
    new = [body.new(each, index) for each in body.in_its_manner(wanted)]
    body.put(new, body.past_sub_items(index, depth_of(new[0])) if is_after else index, is_after)


def delete_paragraph(deck: Deck, target: Target) -> None:
    body = body_of(deck, target)
    body.delete(index := index_in(deck, body, target))
    drop_if_emptied(body)
    deck.say(f"Deleted {target.at}", body.texts[index])


def drop_if_emptied(body: Body) -> None:
    """A placeholder would ask for text, and a text box could not even be seen. A drawn shape stays."""

    def drop() -> None:
        if body.is_emptied and body.shape not in body.deck.gone:
            take_out(body.deck, body.page, body.shape)

    if local(body.shape) == "sp" and body.page is body.slide and not is_seen(body.shape):
        body.deck.later(Stage.TABLES, drop)


def delete_notes(deck: Deck, target: Target) -> None:
    slide, package = target.slide, deck.package
    page = deck.page(next(iter(package.related(slide.part, "notesSlide")), slide.part))
    deck.claim(slide, [target.shape], Use.DELETE, target.at)
    if sum(".notes" in at for at in slide.named) > 1:
        take_out(deck, page, target.shape)
    else:
        deck.later(Stage.LINKS, partial(package.drop, slide.part, "notesSlide"))
    deck.say(f"Deleted {target.at}", *words_of(deck, target))


def transfer_text(deck: Deck, origin: Deck | None, target: Target, place: Target, beside: Beside) -> None:
    """Copies from `origin`, or without one moves. In another shape a paragraph looks as those of that shape do."""
    source, body = body_of(origin or deck, target._replace(element=target.shape)), body_of(deck, place)
    index = anchor_in(deck, body, place, beside.is_after)
    indexes = [index_in(origin or deck, source, target)] if target.kind is Kind.PARAGRAPH else source.written
    if not indexes:
        raise InputError(f"{target.at} has no text.")
    paragraphs = [source.paragraphs[each] for each in indexes]
    body.touch(place.at)
    if source is body:
        if origin is None:
            body.touch(target.at, *paragraphs, use=Use.MOVE)
        last = body.past_sub_items(index, depth_of(paragraphs[0])) if beside.is_after else index
        if origin is not None or not {index, last} & set(indexes):
            body.put(
                paragraphs if origin is None else [body.twin(each) for each in indexes], last, beside.is_after
            )
    else:
        wanted = [
            Wanted(runs.marked_text(source.page, each), source.models.marker(each), depth_of(each))
            for each in paragraphs
        ]
        is_like_its_place = place.kind is Kind.PARAGRAPH and len(wanted) == 1
        put_text(
            body, index, beside.is_after, [Wanted(wanted[0].text)] if is_like_its_place else wanted, place.at
        )
        if any(piece.kind == "an equation" for each in indexes for piece in source.passage(each).map.pieces):
            deck.report.lost("Its equation has become plain text.", target.at)
        for each in indexes if origin is None else ():
            source.delete(each)
        if origin is None:
            drop_if_emptied(source)
    verb = "Moved" if origin is None else "Copied"
    deck.say(f"{verb} {target.at} {beside.named(place.at)}", *(source.texts[each] for each in indexes))
