"""Turns Markdown's blocks into paragraphs and tables that look as if the document's author had made them."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from artifacts.documents.content.blocks import (
    Break,
    Caption,
    Chart,
    Diagram,
    Equation,
    Heading,
    ListItem,
    NewBlock,
    Note,
    Paragraph,
    Picture,
    Rules,
    Table,
    plain,
)
from artifacts.documents.content.label_lines import split_label, with_label_tab
from artifacts.documents.content.spans import cut, lines_of
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.captions import Captions
from artifacts.documents.formats.word.editing.choosing import Choice, Chooser
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.looks import style_id
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.properties import drop, ensure, made, put
from artifacts.documents.formats.word.editing.sites import Site, Sites
from artifacts.documents.formats.word.vocabulary import ROLE_STYLES
from artifacts.documents.package.elements import Element, attribute, find, integer, local

if TYPE_CHECKING:
    from artifacts.documents.formats.word.editing.new_lists import NewLists


# It is filled in with the other fields that follow the edit.
_CONTENTS = r'TOC \o "1-3" \h \z \u'
_CELL_MARGINS = 11
_BELOW_TABLE = 200


class Composer:
    """Keep one for a draft."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.sites, self.writer = draft, draft.shared(Sites), draft.shared(Writer)
        self._captions = Captions(draft)

    def chooser(self, site: Site) -> Chooser:
        return Chooser(site, self.sites.flow(self.draft.body))

    def insert(self, site: Site, blocks: Sequence[NewBlock], table: Model | None = None) -> list[Model]:
        """Returns the models that were used. `table` is the one for any new tables."""
        chooser, models = self.chooser(site), []
        elements: list[Element] = []
        if "lists" in self.__dict__:
            self.lists.close()
        for block in (block for block in blocks if not isinstance(block, Note)):
            model, own = self._block(block, chooser, site, table)
            is_after_blank = (
                not elements and (near := site.flow.get(site.gap - 1)) is not None and near.is_blank
            )
            if elements or (site.is_after and not is_after_blank):
                elements += self._space(site, model, elements)
            elements += own
            models += (
                [model]
                if model and not (isinstance(block, ListItem) and self._is_apart(own[0], model))
                else []
            )
        if elements and (following := site.flow.get(site.gap)) and not following.is_blank:
            elements += self._space(site, following, elements)
        if elements:
            self.sites.insert(site, elements)
        return models

    def paragraph(self, choice: Choice, part: str) -> Element:
        paragraph = self.writer.paragraph(choice.model, choice.text, part)
        if choice.style:
            put(ensure(paragraph, "pPr"), "pStyle", val=style_id(self.draft, choice.style))
        if choice.depth is not None or choice.item:
            self.lists.number(ensure(paragraph, "pPr"), choice)
        return paragraph

    @cached_property
    def lists(self) -> "NewLists":
        from artifacts.documents.formats.word.editing.new_lists import NewLists

        return NewLists(self.draft)

    def _is_apart(self, item: Element, model: Model) -> bool:
        return attribute(find(item, "pPr", "numPr", "numId"), default=model.list_id) != model.list_id

    def _space(self, site: Site, model: Model | None, above: list[Element]) -> list[Element]:
        """The empty paragraphs before one like the model. A table has no space of its own below it."""
        blanks = []
        for own in site.flow.blanks_before(model) if model and model.element in site.flow.positions else ():
            blanks.append(blank := self.writer.paragraph(self.sites.model(own), "", site.part))
            for each in own.iter("{*}br"):
                ensure(blank, "r").append(deepcopy(each))
        if not blanks and above and local(above[-1]) == "tbl" and not (model and model.level):
            blanks.append(blank := made(site.anchor, "p"))
            put(ensure(blank, "pPr"), "spacing", before=0, after=0, line=_BELOW_TABLE, lineRule="exact")
        return blanks

    def _block(
        self, block: NewBlock, chooser: Chooser, site: Site, table: Model | None
    ) -> tuple[Model | None, list[Element]]:
        if block is Break.CONTENTS:
            if local(site.holder) != "body":
                raise InputError("A table of contents can stand only in the body.")
            paragraph = self.writer.paragraph(None, "", site.part)
            paragraph.extend([*self.writer.field_start(_CONTENTS, None), self.writer.field_edge("end", None)])
            return None, [paragraph]
        if isinstance(block, Paragraph) and (found := self._captions.for_text(block.text, site)):
            return found[0], [found[1]]
        choice = chooser.choose(block)
        if isinstance(block, Paragraph) and (near := _labelled_beside(block, site)):
            return near, [self._labelled(near, line, site.part) for line in lines_of(block.text)]
        match block:
            case Paragraph(text, role) if role in ROLE_STYLES:
                name = ROLE_STYLES[role]
                model = site.flow.nearest(
                    site.gap, name, lambda each: each.text and each.style == name.lower()
                )
                return model, [self.paragraph(Choice(model, text, "" if model else name), site.part)]
            case ListItem():
                return choice.model, [self.paragraph(choice, site.part)]
            case Heading(align=align) | Paragraph(align=align):
                paragraph = self.paragraph(choice, site.part)
                if align:
                    put(ensure(paragraph, "pPr"), "jc", val=align.value)
                return choice.model, [paragraph]
            case Table(caption=caption):
                above = [self._captions.for_table(caption.text, site)] if caption and caption.text else []
                model, new = self._table(replace(block, caption=None), site, table)
                return model, [*above, new]
            case Picture() | Chart() | Diagram():
                return choice.model, list(self._figure(block, choice.model, site))
            case Equation(tex, caption) if caption:
                # It is counted with the other fields that follow the edit.
                block = Equation(tex, Caption("", number=1))
            case Break.PAGE:
                ensure(paragraph := made(site.anchor, "p"), "r").append(made(paragraph, "br", type="page"))
                return None, [paragraph]
        return None, [self._built(block, site)]

    def _labelled(self, model: Model, line: str, part: str) -> Element:
        paragraph, text = self.writer.paragraph(model, "", part), with_label_tab(line)
        end = text.find("\t")
        paragraph.extend(self.writer.runs(cut(text, 0, end), find(model.element, "r", "rPr"), part))
        paragraph.extend(self.writer.runs(cut(text, end, len(text)), None, part))
        return paragraph

    def _table(self, block: Table, site: Site, model: Model | None) -> tuple[Model | None, Element]:
        """One that has a shape of its own is not made like any other."""
        from artifacts.documents.formats.word.editing.new_tables import is_grid, like

        if is_plain(block):
            model = model or site.flow.nearest(
                site.gap, "table", lambda each: each.is_table and is_grid(each.element)
            )
            if model:
                return model, like(self.draft, model.element, block, site.part, self._width(site))
        return None, self._built(block, site)

    def _built(self, block: NewBlock, site: Site) -> Element:
        from artifacts.documents.formats.word.editing.new_boxes import Boxes

        return self.draft.shared(Boxes).built(block, site.part, self._width(site))

    def _width(self, site: Site) -> float:
        """Of the text there, in points."""
        stated = find(site.holder, "tcPr", "tcW")
        if attribute(stated, "type", "dxa") == "dxa" and (twips := integer(attribute(stated, "w"))):
            return max(twips / 20 - _CELL_MARGINS, _CELL_MARGINS)
        from artifacts.documents.formats.word.writing.design import text_area

        later = site.flow.elements[site.gap - site.is_after :] if local(site.holder) == "body" else []
        sections = (find(each, "pPr", "sectPr") for each in later)
        section = next((each for each in sections if each is not None), find(self.draft.body, "sectPr"))
        return text_area(section)[0] / max(integer(attribute(find(section, "cols"), "num")), 1)

    def _figure(
        self, block: Picture | Chart | Diagram, ordinary: Model | None, site: Site
    ) -> Iterator[Element]:
        from artifacts.documents.formats.ooxml.markup import element
        from artifacts.documents.formats.word.writing.figures import drawing_run, shown_caption

        design, flow = self.draft.design, site.flow
        design.width = self._width(site)
        model = flow.nearest(
            site.gap,
            "figure",
            lambda each: not each.text and find(each.element, "r", "drawing", "inline") is not None,
        )
        paragraph = self.writer.paragraph(model or ordinary, "", site.part)
        properties = ensure(paragraph, "pPr")
        if model is None:
            drop(properties, "ind", "numPr")
            put(properties, "spacing", line=240, lineRule="auto")
            if local(site.holder) == "body":
                put(properties, "jc", val="center")
        if isinstance(block, Picture) and block.align:
            put(properties, "jc", val=block.align.value)
        paragraph.append(element(drawing_run(design, site.part, block)))
        yield paragraph
        if (caption := shown_caption(block)) and caption.text and local(site.holder) == "body":
            put(properties, "keepNext")
            yield self._captions.for_picture(caption.text, site)


def _labelled_beside(block: Paragraph, site: Site) -> Model | None:
    """`**Label:** value` joins a block of such lines that it is put beside."""
    near = next((each for each in site.neighbours if each.style == "labelled line"), None)
    return near if near and all(map(split_label, lines_of(block.text))) else None


def is_plain(table: Table) -> bool:
    """Whether its rows of texts are all that there is to it."""
    if table.merges or table.widths or table.pictures or table.rules is Rules.NONE or not table.has_header:
        return False
    if "___" not in plain(table):
        return True
    from artifacts.documents.formats.word.writing.signatures import signature_grid

    return signature_grid(table) is None
