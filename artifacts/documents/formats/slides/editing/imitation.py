"""Gives what the slide builder drew the looks that the deck's author gave to the like by hand."""

from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, partial

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.slides.editing import runs
from artifacts.documents.formats.slides.editing.carrying import Carrier
from artifacts.documents.formats.slides.editing.columns import align, set_width, share_width
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.designs import text_model
from artifacts.documents.formats.slides.editing.fitting import set_size
from artifacts.documents.formats.slides.editing.habits import Habits, Sample, usual
from artifacts.documents.formats.slides.editing.paragraphs import Models, with_starts
from artifacts.documents.formats.slides.editing.places import GAP, set_box
from artifacts.documents.formats.slides.editing.prose import Marker, Wanted, wanted_in
from artifacts.documents.formats.slides.layouts import TITLES, Slide, placeholder_type
from artifacts.documents.formats.slides.measuring import TextFrame, has_text, row_heights
from artifacts.documents.formats.slides.properties import looks_of, made, put
from artifacts.documents.formats.slides.writing.pieces import Passage
from artifacts.documents.package.elements import (
    Element,
    attribute,
    child,
    children,
    find,
    integer,
    is_true,
    remove,
)


def wanted_of(passages: Sequence[Passage]) -> list[Wanted]:
    blocks = (each.block for each in passages)
    pairs = zip(wanted_in(blocks, ""), passages, strict=True)
    return with_starts([one._replace(marker=Marker.NONE) if each.is_rest else one for one, each in pairs])


def retype(
    deck: Deck,
    slide: Slide,
    shape: Element,
    model: tuple[Sample, Element],
    wanted: Sequence[Wanted],
    scale: float,
) -> None:
    """Writes a shape's text anew as the model's is formatted, at this scale of its size."""
    sample, pattern = model
    old, body = find(pattern, "txBody"), children(shape, "txBody")[0]
    paragraphs = children(old, "p")
    models = Models(sample.slide, pattern, paragraphs)
    link = partial(deck.package.relate, slide.part, "hyperlink", external=True)
    first = next(index for index, each in enumerate(paragraphs) if has_text(each))
    body[:] = [deepcopy(each) for name in ("bodyPr", "lstStyle") for each in children(old, name)]
    deck.one(Carrier, deck.stored).relink(body, sample.slide.part, slide.part)
    if not placeholder_type(shape):
        body[0].set("wrap", "square")
    for fit in body[0].iterchildren("{*}normAutofit"):
        fit.attrib.clear()
    for each in wanted:
        paragraph = models.new(each, first, str)
        if next(paragraph.iter("{*}blip"), None) is not None:
            deck.one(Carrier, deck.stored).relink(
                children(paragraph, "pPr")[0], sample.slide.part, slide.part
            )
        for found in paragraph.iter("{*}hlinkClick"):
            found.attrib.update({name: link(address) for name, address in found.items()})
        body.append(paragraph)
    slide.refresh()
    if scale < 1:
        frame = TextFrame(slide, shape)
        for paragraph in frame.paragraphs:
            set_size(paragraph, max(round(frame.type_size(paragraph) * scale), 1))


def take_font(slide: Slide, shape: Element, samples: Sequence[Sample]) -> None:
    """The one that most titles or bodies name by hand, for a placeholder of a layout that no slide uses yet."""
    for font in _usual_font(slide, shape, samples):
        for run in [each for each in shape.iter("{*}r") if find(each, "rPr", "latin") is None]:
            put(looks_of(run), deepcopy(font))


def _usual_font(slide: Slide, shape: Element, samples: Sequence[Sample]) -> list[Element]:
    is_title = placeholder_type(shape) in TITLES
    master = list(slide.templates)[-1:]
    near = [each for each in samples if list(each.slide.templates)[-1:] == master] or samples
    models = [one for each in near if (one := each.title if is_title else each.body) is not None]
    firsts = (next(filter(has_text, each.iter("{*}p"))) for each in models if placeholder_type(each))
    looks = usual(list(map(runs.usual_look, firsts)), lambda each: attribute(find(each, "latin"), "typeface"))
    return children(looks, "latin") if placeholder_type(shape) else []


def prepare_title(deck: Deck, slide: Slide, shape: Element) -> None:
    """Words put in an empty title will look as most titles on its layout do, or else have the font of most."""
    if (paragraph := find(shape, "txBody", "p")) is None:
        return
    habits = deck.one(Habits, deck.slides.index(slide))
    like = [each for each in habits.like(slide.layout) if each.has_real_title and each.is_plain]
    look = runs.usual_look(paragraph)
    if (title := text_model(like, is_title=True)) and title[1].find(".//{*}blip") is None:
        model = next(filter(has_text, title[1].iter("{*}p")))
        look = runs.usual_look(model)
        paragraph[: len(children(paragraph, "pPr"))] = deepcopy(children(model, "pPr"))
    else:
        for font in _usual_font(slide, shape, habits.plain):
            put(look, deepcopy(font))
    if len(look) or look.attrib:
        remove(find(paragraph, "endParaRPr"))
        child(paragraph, "endParaRPr", None, **dict(look.items())).extend(look)


def reframe(deck: Deck, slide: Slide, shape: Element, model: tuple[Sample, Element]) -> None:
    """With the model's fill and outline, and its place unless the shape was given one."""
    sample, pattern = model
    old, new = children(shape, "spPr")[0], deepcopy(children(pattern, "spPr")[0])
    if (place := find(old, "xfrm")) is not None:
        remove(find(new, "xfrm"))
        new.insert(0, place)
    shape.replace(old, new)
    deck.one(Carrier, deck.stored).relink(new, sample.slide.part, slide.part)
    for style in children(pattern, "style"):
        new.addnext(deepcopy(style))


class Tables:
    """The deck's own tables, as patterns for new ones."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck

    @cached_property
    def _found(self) -> list[int]:
        stored = (self._deck.stored.read(slide.part) for slide in self._deck.slides)
        return [index for index, xml in enumerate(stored) if b"tblGrid>" in xml]

    def imitate(self, slide: Slide, table: Element, index: int) -> None:
        nearest = min(self._found, key=lambda at: abs(at - index), default=None)
        model = (
            None if nearest is None else next(self._deck.one(Sample, nearest).slide.root.iter("{*}tbl"), None)
        )
        rows = children(model, "tr")
        if len(rows) < 2 or model is None or next(model.iter("{*}blip"), None) is not None:
            return
        has_header, has_total = (
            is_true(attribute(find(table, "tblPr"), name)) for name in ("firstRow", "lastRow")
        )
        style = find(model, "tblPr")
        table[0] = style = made(table, "tblPr") if style is None else deepcopy(style)
        style.attrib.update(
            {"lastRow": f"{has_total:d}", "lastCol": "0"} | ({} if has_header else {"firstRow": "0"})
        )
        plain = [row for row in rows[1:] if not any(cell.get("hMerge") for cell in row)] or rows[1:]
        stripes = plain[:2] if len(plain) > 2 else plain[:1]
        for number, row in enumerate(children(table, "tr"), not has_header):
            like = stripes[(number - 1) % len(stripes)] if number else rows[0]
            row.set("h", str(min(integer(row.get("h")), integer(like.get("h")))))
            patterns = children(like, "tc")
            patterns = [each for each in patterns if has_text(each)] or patterns
            for column, cell in enumerate(children(row, "tc")):
                _imitate_cell(cell, patterns[min(column, 1, len(patterns) - 1)], is_header=not number)
        assert nearest is not None
        self._take_width(slide, table, self._deck.one(Sample, nearest), model)

    def _take_width(self, slide: Slide, table: Element, sample: Sample, model: Element) -> None:
        """That of a table which has its slide's width to itself, if no more text wraps in it."""
        frame, pattern = (next(each.iterancestors("{*}graphicFrame")) for each in (table, model))
        box, like, page = slide.box(frame), sample.shapes.get(pattern), self._deck.size
        if (
            not box
            or not like
            or like.width < page.width / 2
            or not box.left - GAP <= like.left < like.right <= box.right + GAP
        ):
            return
        if any(
            each is not pattern
            and other.top < like.bottom
            and other.bottom > like.top
            and page.area / 25 < other.area < page.area * 0.9
            for each, other in sample.shapes.items()
        ):
            return
        height, columns = sum(row_heights(slide, table)), deepcopy(table[1])
        set_width(table, like.width)
        share_width(slide, table)
        if sum(row_heights(slide, table)) > height:
            table[1] = columns
        else:
            set_box(frame, Box(like.left, box.top, like.right, box.bottom))


def _imitate_cell(cell: Element, pattern: Element, *, is_header: bool) -> None:
    """It keeps its size if that is the smaller, and its alignment unless it has none and the pattern is centred."""
    remove(find(cell, "tcPr"))
    cell.extend(map(deepcopy, children(pattern, "tcPr")))
    model = find(pattern, "txBody", "p")
    if (
        attribute(find(model, "pPr"), "algn") == "ctr"
        and attribute(find(cell, "txBody", "p", "pPr"), "algn", "l") == "l"
    ):
        align([cell], "ctr")
    for old in list(cell.iter("{*}rPr")) if model is not None else ():
        assert model is not None
        look = runs.usual_look(model)
        size = min(integer(old.get("sz"), 1800), integer(look.get("sz"), 1800))
        kept = {name: value for name, value in old.items() if not (is_header and name == "b")}
        look.attrib.update(kept | {"sz": str(size)})
        for link in children(old, "hlinkClick"):
            put(look, link)
        old.addprevious(look)
        remove(old)
    for spacing in list(cell.iter("{*}lnSpc")):
        remove(spacing)
