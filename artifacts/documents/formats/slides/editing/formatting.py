"""The `format` operation: type, colours and alignment, a table's style and a slide's layout."""

from dataclasses import replace
from functools import partial
from itertools import zip_longest

from artifacts.documents.content.requests import Formatting
from artifacts.documents.content.selection import folded, quoted
from artifacts.documents.content.text_map import TextMap
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.markup import element, insert_before, require_transitional
from artifacts.documents.formats.slides.contrast import LARGE, NO_STYLE, bullet_colour, make_readable
from artifacts.documents.formats.slides.editing import runs, tables
from artifacts.documents.formats.slides.editing.deck import Deck, Stage, counted
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.grid import COLUMNS, ROWS, cell_properties
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.places import is_seen
from artifacts.documents.formats.slides.editing.relayout import Layouts
from artifacts.documents.formats.slides.editing.targets import Kind, Target
from artifacts.documents.formats.slides.editing.words import Stretch, found_in, passages_of
from artifacts.documents.formats.slides.properties import (
    colour_bullet_as_text,
    coloured,
    looks_of,
    made,
    put,
    show_own_colour,
    solid,
)
from artifacts.documents.package.elements import Element, attribute, child, children, find, local, remove

_ALIGNS = {"left": "l", "center": "ctr", "right": "r", "justify": "just"}
_EAST_ASIAN_FONTS = (
    "Hei",
    "Ming",
    "Song",
    "Sun",
    "Kai",
    "Gothic",
    "Mincho",
    "Meiryo",
    "CJK",
    "PingFang",
    " TC",
    " SC",
    " JP",
)
_CELLS = (Kind.TABLE, Kind.ROW, Kind.COLUMN, Kind.CELL)
_FILLED = (Kind.SLIDE, Kind.TITLE, Kind.SHAPE, *_CELLS)


def format_part(deck: Deck, target: Target, words: str | None, formatting: Formatting) -> None:
    if target.kind in (Kind.PICTURE, Kind.COMMENT):
        raise target.refusal()
    if target.kind in _CELLS:
        # A damaged table is refused now, while the operation can be named.
        _cells(deck, target)
    if formatting.style is not None:
        _restyle(deck, target, formatting.style, words)
    of_text = replace(formatting, style=None)
    passages = [each for each in passages_of(deck, target) if _paragraph(each.map) is not None]
    if formatting.fill is not None and words is None and target.kind in _FILLED:
        _fill(deck, target, formatting.fill)
        of_text = replace(of_text, fill=None)
    if formatting.fill and formatting.color is None:
        deck.later(Stage.FIT, partial(_keep_readable, deck, target, formatting.fill, bool(of_text.fill)))
    stretches = found_in(passages, words, target.at) if words else []
    if of_text != Formatting():
        if not passages:
            raise InputError(f"{target.at} has no text to format.")
        for passage, stretch in [(each.passage, each) for each in stretches] or zip_longest(passages, ()):
            for text in (passage.map, *passage.copies):
                _stage(deck, target, text, stretch, of_text)
        if not words and target.kind is not Kind.PARAGRAPH:
            old = {each for passage in passages if (each := _paragraph(passage.map)) is not None}
            deck.later(Stage.FORMAT, partial(_apply_to_new, deck, target, old, of_text))
    what = f'"{words}" ({counted(len(stretches), "place")}) in ' if words else ""
    deck.say(f"Formatted {what}{target.at}: {formatting}")


def _paragraph(text: TextMap) -> Element | None:
    node = next((piece.node for piece in text.pieces if piece.node is not None), None)
    return node if node is None or local(node) == "p" else next(node.iterancestors("{*}p"), None)


def _stage(
    deck: Deck,
    target: Target,
    text: TextMap,
    stretch: Stretch | None,
    formatting: Formatting,
) -> None:
    if (paragraph := _paragraph(text)) is None:
        return
    # Of a whole slide, shape or table, whatever another operation deletes is simply not there to be formatted.
    deck.claim(
        target.slide,
        [paragraph if stretch or target.kind is Kind.PARAGRAPH else target.element],
        Use.CHANGE,
        target.at,
    )
    deck.one(Fitting).watch(paragraph)
    # After other operations have given their words the looks of the old ones.
    deck.later(Stage.FORMAT, partial(_apply, deck, paragraph, stretch, formatting))


def _apply_to_new(deck: Deck, target: Target, old: set[Element], formatting: Formatting) -> None:
    """To the paragraphs and cells that other operations have added to a place that is formatted whole."""
    holders = _cells(deck, target) if target.kind in _CELLS else {each.getparent() for each in old}
    for paragraph in [each for holder in holders if holder is not None for each in holder.iter("{*}p")]:
        if paragraph not in old:
            _apply(deck, paragraph, None, formatting)


def _apply(deck: Deck, paragraph: Element, stretch: Stretch | None, formatting: Formatting) -> None:
    if stretch is None:
        found = [looks_of(each) for each in paragraph if local(each) in ("r", "br", "fld")]
        found += children(paragraph, "endParaRPr") or ([] if found else [child(paragraph, "endParaRPr")])
    else:
        found = [looks_of(each) for each in runs.runs_between(paragraph, *stretch.from_the_end())]
    for looks in found:
        _set_looks(looks, formatting)
    if formatting.color:
        deck.coloured.update(found)
        page, holder = deck.page_of(paragraph), next(paragraph.iterancestors("{*}sp", "{*}tc"), None)
        if not stretch and page and holder is not None and bullet_colour(page, holder, paragraph) is not None:
            colour_bullet_as_text(paragraph)
    if formatting.align:
        own = find(paragraph, "pPr")
        (child(paragraph, "pPr", 0) if own is None else own).set("algn", _ALIGNS[formatting.align])


def _set_looks(looks: Element, formatting: Formatting) -> None:
    for name, is_on, values in (
        ("b", formatting.bold, "01"),
        ("i", formatting.italic, "01"),
        ("u", formatting.underline, ("none", "sng")),
        ("strike", formatting.strike, ("noStrike", "sngStrike")),
    ):
        if is_on is not None:
            looks.set(name, values[is_on])
    if formatting.size:
        looks.set("sz", str(round(formatting.size * 100)))
    for name, colour in (("solidFill", formatting.color), ("highlight", formatting.fill)):
        if colour is not None:
            new = put(looks, coloured(made(looks, name), colour))
            remove(None if colour else new)
    for link in children(looks, "hlinkClick") if formatting.color else ():
        show_own_colour(link)
    if formatting.font:
        # A Latin font has no East Asian letters, which keep their own.
        is_wide = not formatting.font.isascii() or any(each in formatting.font for each in _EAST_ASIAN_FONTS)
        for script in ("latin", "ea")[: 1 + is_wide]:
            put(looks, made(looks, script, typeface=formatting.font))


def _fill(deck: Deck, target: Target, colour: str) -> None:
    require_transitional(deck.package)
    deck.claim(target.slide, [target.shape], Use.CHANGE, target.at)
    deck.one(Links).watch(target.slide)
    like = element("<a:p/>")
    if target.kind is Kind.SLIDE:
        page = children(target.slide.root, "cSld")[0]
        remove(find(page, "bg"))
        if colour:
            child(child(page, "bg", 0), "bgPr").extend([solid(like, colour), made(like, "effectLst")])
        return

    def fill() -> None:
        cells = _cells(deck, target) if target.kind in _CELLS else []
        for holder in list(map(cell_properties, cells)) or children(target.shape, "spPr"):
            put(holder, solid(like, colour))
        if cells:
            tables.grid_of(deck, target).filled.update(cells)

    deck.later(Stage.FORMAT, fill)


def _keep_readable(deck: Deck, target: Target, colour: str, is_highlight: bool) -> None:
    """But for words that another operation has given a colour."""
    holders = _cells(deck, target) if target.kind in _CELLS else [target.shape]
    if target.kind is Kind.SLIDE:
        holders = [shape for shape, _ in target.slide.placed() if is_highlight or not is_seen(shape)]
    found = [run for each in holders for run in each.iter("{*}r")]
    wanted = [run for run in found if find(run, "rPr") not in deck.coloured]
    if is_highlight:
        wanted = [run for run in wanted if attribute(find(run, "rPr", "highlight", "*")) == colour]
    elif target.kind is Kind.SLIDE:
        wanted = [run for run in wanted if not _has_own_ground(run)]
    is_whole = len(wanted) == len(found) and not is_highlight
    if make_readable(target.slide, holders if is_whole else wanted, least=LARGE):
        deck.say(
            f"Text in {target.at} could not be read on that fill, and has another colour; `color` chooses one"
        )


def _has_own_ground(run: Element) -> bool:
    """Whether it is in a cell that a slide's background does not show through."""
    cell, table = (next(run.iterancestors(name), None) for name in ("{*}tc", "{*}tbl"))
    is_styled = table is not None and table.findtext("{*}tblPr/{*}tableStyleId", NO_STYLE) != NO_STYLE
    return is_styled or find(cell, "tcPr", "solidFill") is not None


def _cells(deck: Deck, target: Target) -> list[Element]:
    grid = tables.grid_of(deck, target)
    rows = [grid.line(ROWS, target.row)] if target.row else grid.lines[ROWS]
    columns = [grid.line(COLUMNS, target.column)] if target.column else grid.lines[COLUMNS]
    return list(dict.fromkeys(grid.owners[row, column] for row in rows for column in columns))


def _restyle(deck: Deck, target: Target, style: str, words: str | None) -> None:
    if target.kind is Kind.SLIDE and not words:
        layouts = deck.one(Layouts)
        part = layouts.named(style, target.slide)
        deck.claim(target.slide, [], Use.CHANGE, target.at)
        deck.later(Stage.SHAPES, partial(layouts.change, target.slide, part))
        return
    if target.kind is not Kind.TABLE or words:
        raise InputError(
            f"In a deck `style` names a slide's layout or a table's style, and {target.at} is {target.kind}. "
            "To make or unmake a list, `set` the shape."
        )
    styles = {
        each.get("styleName", ""): each.get("styleId")
        for each in children(deck.package.related_xml(deck.package.main, "tableStyles"), "tblStyle")
    }
    key = next((key for name, key in styles.items() if folded(name) == folded(style)), None)
    if key is None:
        raise InputError(
            f'The deck has no table style "{style[:60]}"; it has {quoted(list(styles)) or "none"}.'
        )
    deck.claim(target.slide, [target.shape], Use.CHANGE, target.at)
    table = next(target.shape.iter("{*}tbl"))
    own = child(table, "tblPr", 0) if (found := find(table, "tblPr")) is None else found
    for old in [each for each in own if local(each).startswith("tableStyle")]:
        remove(old)
    insert_before(own, made(own, "tableStyleId"), "extLst").text = key
