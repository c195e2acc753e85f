"""The `set` operation in a docx: what stays is rewritten in place, and only the rest is inserted or deleted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING

from artifacts.documents.content.alignment import paired
from artifacts.documents.content.blocks import (
    BULLET,
    Heading,
    ListItem,
    NewBlock,
    Paragraph,
    Table,
    plain,
    shown_text,
)
from artifacts.documents.content.change_list import ChangeList, shortened
from artifacts.documents.content.clause_numbers import number_before, shape_of
from artifacts.documents.content.markdown.fragment import Fragment
from artifacts.documents.content.spans import cut, joined, lines_of
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.new_text import Writer
from artifacts.documents.formats.word.editing.one_text import is_text, text_of
from artifacts.documents.formats.word.editing.properties import ensure, put
from artifacts.documents.formats.word.editing.rewriting import rewrite_paragraph
from artifacts.documents.formats.word.editing.sites import Sites
from artifacts.documents.formats.word.editing.targets import Kind, Target, members
from artifacts.documents.package.elements import Element, local

if TYPE_CHECKING:
    from artifacts.documents.formats.word.editing.new_blocks import Composer

_TEXTS = (Heading, ListItem, Paragraph)


def set_content(draft: Draft, target: Target, content: Fragment) -> None:
    setter = Setter(draft, target)
    with draft.shared(Writer).noting(content):
        if target.kind in (Kind.ROW, Kind.COLUMN, Kind.TABLE):
            from artifacts.documents.formats.word.editing.table_setting import set_in_table

            set_in_table(setter, target, content)
        elif target.is_holder:
            setter.set_holder(target.element, content)
        else:
            setter.set_blocks(setter.models(target.elements), content)
    if lines := [*setter.changes.lines(), *setter.lines]:
        draft.report.done += [f"Set {target.at}.", *lines]
    elif content.notes or content.markdown != content.markdown.translate(dict.fromkeys(map(ord, "*_[<~`"))):
        draft.report.done.append(
            f"Set {target.at}: its words stay, with the formatting or notes that were given."
        )


class Setter:
    """One `set`, and the lines of its answer."""

    def __init__(self, draft: Draft, target: Target) -> None:
        self.draft, self.target, self._sites = draft, target, draft.shared(Sites)
        self.changes = ChangeList()
        self.lines: list[str] = []

    @cached_property
    def _composer(self) -> "Composer":
        from artifacts.documents.formats.word.editing.new_blocks import Composer

        return self.draft.shared(Composer)

    def models(self, blocks: "list[Element] | Element") -> list[Model]:
        """A paragraph that runs on from another is part of that one."""
        read = {at: each for each in members(blocks) if (at := self.draft.targets.address_of(each))}
        return list(map(self._sites.model, read.values()))

    def set_holder(self, holder: Element, content: Fragment) -> None:
        if is_text(content) and not (content.markdown.lstrip().startswith("- ") and local(holder) != "tc"):
            self.set_text(holder, text_of(content))
        else:
            self.set_blocks(self.models(holder), content)

    def set_text(self, holder: Element, text: str) -> None:
        """A cell or the like, whose paragraphs `extract` shows as lines."""
        models = self.models(holder)
        worded = [each for each in models if each.text]
        if not models:
            raise InputError(f"{self.target.at} holds no paragraph.")
        if len(worded) > 1:
            self._align(models, [Paragraph(line) for line in lines_of(text) if line.strip()])
        elif not any(each.is_table for each in models) or worded:
            self._rewrite((worded or models)[0], text)
        elif text:
            raise InputError(
                f"{self.draft.targets.address_of(holder)} holds a table: `set` the cells of that."
            )

    def set_blocks(self, models: list[Model], content: Fragment) -> None:
        from artifacts.documents.formats.word.editing.inserting import blocks_of

        first = models[0]
        if self.target.kind is Kind.PARAGRAPH and is_text(content):
            self._set_paragraph(first, content)
            return
        blocks = blocks_of(content)
        if self.target.at.startswith("section:"):
            if (
                blocks
                and isinstance(heading := blocks[0], Heading)
                and (heading.level <= first.level or _is_same(heading, first))
            ):
                shift = first.level - heading.level
                blocks = [
                    replace(each, level=max(each.level + shift, 1)) if isinstance(each, Heading) else each
                    for each in blocks[1:]
                ]
                self._rewrite(first, self._text_for(first, heading))
            self._align(models[1:], blocks, first)
        else:
            self._align(models, blocks)

    def _set_paragraph(self, model: Model, content: Fragment) -> None:
        block = content.blocks[0] if content.blocks else None
        is_marked = isinstance(block, Heading) or (isinstance(block, ListItem) and block.marker == BULLET)
        if block and is_marked and plain(block) and not model.text.startswith(content.markdown.strip()[:2]):
            if _kind_of(block) != _kind_of(model):
                self._restyle(model, block)
            self._rewrite(model, self._text_for(model, block))
        elif isinstance(block, ListItem) and block.number == 1 and model.marker not in ("", BULLET):
            self._rewrite(model, self._text_for(model, block))
        else:
            self._rewrite(model, text_of(content))
        self._set_alignment(model, block)

    def _set_alignment(self, model: Model, block: NewBlock | None) -> None:
        def align(side: str) -> None:
            with self.draft.changing(ensure(model.element, "pPr")) as properties:
                put(properties, "jc", val=side)

        if isinstance(block, Heading | Paragraph) and block.align:
            self.draft.later(Step.WORDS, partial(align, block.align.value))

    def _restyle(self, model: Model, block: NewBlock) -> None:
        from artifacts.documents.formats.word.editing.formatting import restyle

        site = self._sites.at(self.target.part, model.element, is_after=False)
        choice = self._composer.chooser(site).choose(block)
        like = self._composer.paragraph(choice._replace(text=""), site.part)
        looks = choice.model.looks if choice.model else None
        self.draft.later(
            Step.WORDS, partial(restyle, self.draft, model.element, next(iter(like), None), looks)
        )
        now = f"a heading of level {block.level}" if isinstance(block, Heading) else "a list item"
        self.lines.append(f"  {model.at} is now {now}")

    def _rewrite(self, model: Model, text: str) -> None:
        passage = self.draft.targets.passage_of(model.element)
        assert passage is not None
        if model.style == "labelled line" and "\t" in model.text:
            from artifacts.documents.content.label_lines import with_label_tab

            text = with_label_tab(text)
        rewrite_paragraph(self.draft, passage, text, self.changes)

    def _text_for(self, model: Model, block: NewBlock) -> str:
        """An automatic number stays, whichever was typed."""
        assert isinstance(block, _TEXTS)
        text, is_numbered = block.text, model.marker not in ("", BULLET)
        number, gap = number_before(text)
        if isinstance(block, ListItem) and block.number and not is_numbered:
            return joined(block.marker, model.typed_number[1] or " ", text)
        if is_numbered and number and not isinstance(block, ListItem) and shape_of(number) == model.shape:
            text = cut(text, len(number + gap), len(text))
        return joined(model.marker, " ", text) if is_numbered and text else text

    def _align(self, models: list[Model], blocks: Sequence[NewBlock], above: Model | None = None) -> None:
        """Pictures and their captions cannot be given as `extract` shows them, so they stay."""
        from artifacts.documents.formats.word.editing.deleting import delete_blocks
        from artifacts.documents.formats.word.editing.table_setting import set_table, words_of

        old = [each for each in models if each.text or each.is_table]
        texts = [words_of(self.draft, each.element) if each.is_table else each.text for each in old]
        pairs = paired(texts, [block.text if isinstance(block, _TEXTS) else plain(block) for block in blocks])
        steps = _matched(
            [
                (None if one is None else old[one], None if other is None else blocks[other])
                for one, other in pairs
            ]
        )
        if (
            not old
            and above is None
            and isinstance(steps[0][1] if steps else None, Paragraph)
            and not models[0].has_drawing
        ):
            steps[0] = models[0], steps[0][1]
        elif not old and above is None and models[0].is_blank and blocks:
            steps.append((models[0], None))
        anchor, is_after = (above, True) if above else (models[0], False)
        for is_new, group in groupby(steps, lambda step: step[0] is None):
            own = list(group)
            if is_new:
                new = [block for _, block in own if block is not None]
                self._composer.insert(self._sites.at(self.target.part, anchor.element, is_after), new)
                self.lines.append(
                    f'  new {"after" if is_after else "before"} {anchor.at}: "{shortened(shown_text(new))}"'
                )
                continue
            for model, block in own:
                assert model is not None
                if block is None and model.is_caption and self._has_figure(model):
                    self.lines.append(f"  {model.at} stays with its figure")
                elif block is None:
                    delete_blocks(self.draft, self.draft.targets.located[model.at].elements, model.at)
                    self.lines += (
                        [f'  {model.at} is deleted: "{shortened(texts[old.index(model)])}"']
                        if model in old
                        else []
                    )
                elif isinstance(block, Table):
                    set_table(self, model.element, block.rows)
                else:
                    self._rewrite(model, self._text_for(model, block))
                    self._set_alignment(model, block)
                anchor, is_after = model, True
        self.lines += [
            f"  {each.at} holds a figure, and stays" for each in models if each.has_drawing and not each.text
        ]

    def _has_figure(self, caption: Model) -> bool:
        flow = self._sites.at("", caption.element, is_after=True).flow
        return any(each and each.has_drawing for each in (flow.beside(caption, -1), flow.beside(caption, 1)))


_Step = tuple[Model | None, NewBlock | None]


def _matched(steps: list[_Step]) -> list[_Step]:
    """Only like is rewritten as like. Where as many go as come, or only one goes, old become new in place."""
    parted: list[_Step] = []
    for model, block in steps:
        is_unlike = model and block and not _can_become(model, block)
        parted += [(model, None), (None, block)] if is_unlike else [(model, block)]
    result: list[_Step] = []
    for is_pair, group in groupby(parted, all):
        own = list(group)
        gone, new = [model for model, _ in own if model], [block for _, block in own if block]
        if (
            not is_pair
            and len(gone) == len(new)
            and all(_can_become(*each) and not each[0].is_caption for each in zip(gone, new, strict=True))
        ):
            own = list(zip(gone, new, strict=True))
        elif not is_pair and len(gone) == 1 and not gone[0].is_caption:
            index = next((at for at, block in enumerate(new) if _can_become(gone[0], block)), None)
            own = (
                own
                if index is None
                else [(gone[0] if at == index else None, block) for at, block in enumerate(new)]
            )
        result += own
    return result


def _can_become(model: Model, block: NewBlock) -> bool:
    if model.is_table or not isinstance(block, _TEXTS):
        # Its rows alone would lose its merged cells, its pictures or its caption.
        is_rows = isinstance(block, Table) and not (block.merges or block.pictures or block.caption)
        return model.is_table and is_rows
    if isinstance(block, Heading) or model.level:
        return _kind_of(block) == _kind_of(model) or (isinstance(block, Heading) and model.is_bold_line)
    return isinstance(block, Paragraph) or bool(
        model.marker == BULLET if block.number is None else model.number
    )


def _kind_of(one: Model | NewBlock) -> object:
    if isinstance(one, Model):
        return one.level or (one.marker == BULLET and BULLET)
    return (
        one.level
        if isinstance(one, Heading)
        else isinstance(one, ListItem) and one.marker == BULLET and BULLET
    )


def _is_same(heading: Heading, model: Model) -> bool:
    return heading.text.endswith(model.text)
