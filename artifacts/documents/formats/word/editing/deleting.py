"""The `delete` operation in a docx."""

from collections.abc import Iterable
from functools import partial

from artifacts.documents.content.addresses import table_column
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.answers import described, warn_of_typed_numbers
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.grid import Grid, grid_of
from artifacts.documents.formats.word.editing.models import ends_section
from artifacts.documents.formats.word.editing.properties import ensure, put
from artifacts.documents.formats.word.editing.removal import Removal
from artifacts.documents.formats.word.editing.sites import Sites
from artifacts.documents.formats.word.editing.targets import BLOCKS, Kind, Target, members
from artifacts.documents.package.elements import Element, attribute, local

_ANCHORED = {
    "footnoteReference": "footnote",
    "endnoteReference": "endnote",
    "commentReference": "comment",
    "docPr": "drawing",
}


def delete(draft: Draft, at: str) -> None:
    target, verb = draft.locate(at), "Deleted"
    draft.targets.refuse_one_line(at, target)
    if target.kind is Kind.COMMENT:
        from artifacts.documents.formats.word.editing import comments

        comments.delete(draft, target)
        return
    if target.kind is Kind.LABEL:
        raise InputError(
            f'{target.at} is {target.kind}: `set` it to "", or delete {target.at.partition(".")[0]}.'
        )
    if target.kind is Kind.ROW:
        delete_row(draft, target.element, target.at)
    elif target.kind is Kind.COLUMN:
        delete_column(draft, target)
    elif target.kind in (Kind.CELL, Kind.MARGIN):
        verb = "Emptied"
        delete_blocks(
            draft, draft.targets.whole(draft.shared(Sites).flow(target.element).elements), target.at
        )
    elif target.is_blocks:
        delete_blocks(draft, target.elements, target.at)
        if target.kind is Kind.PARAGRAPH and ends_section(target.element):
            model = draft.shared(Sites).model(target.element)
            draft.shared(Removal).breaks.update([] if model.text or model.has_drawing else [target.element])
    else:
        _delete_anchored(draft, target)
    draft.report.done.append(
        f"{verb} {described(draft, target)}{_along(target.elements if target.is_blocks else ())}"
    )


def delete_blocks(draft: Draft, blocks: list[Element], at: str) -> None:
    draft.claims.take(blocks, Use.DELETE, at)
    draft.shared(Removal).add(draft.targets.whole(blocks))
    read = [each for each in members(blocks) if draft.targets.address_of(each)]
    sites = draft.shared(Sites)
    for block in read[-1:]:
        warn_of_typed_numbers(draft, sites.at("", block, is_after=True), list(map(sites.model, read)))
    if len(read) == 1 and not sites.model(read[0]).is_blank:
        if local(read[0]) == "p" and not sites.model(read[0]).level:
            draft.shared(Removal).add(
                sites.at("", read[0], is_after=True).flow.habitual_blank(sites.model(read[0]))
            )
        if not sites.model(read[0]).text:
            _warn_of_caption(draft, read[0])


def delete_row(draft: Draft, row: Element, at: str) -> None:
    draft.claims.take([row], Use.DELETE, at)
    draft.shared(Removal).add([row])
    draft.later(Step.MOVE, partial(_hand_down, draft, grid_of(draft, row), row))


def delete_column(draft: Draft, target: Target) -> None:
    grid, column = grid_of(draft, target.element), column_of(target)

    grid.doomed.add(column)

    def cells() -> list[Element]:
        """One that reaches across several columns goes with the last of them."""
        slots = filter(None, (grid.slot_at(row, column) for row in grid.all_rows))
        return [
            each.cell
            for each in slots
            if grid.doomed.issuperset(range(each.start, each.end)) and each.is_as_read
        ]

    own = cells() or [
        slot.cell for row in grid.rows if (slot := grid.slot_at(row, column)) and slot.start == column
    ]
    draft.claims.take(grid.columns[column : column + 1], Use.DELETE, target.at)
    removal = draft.shared(Removal)
    draft.claims.take(own, Use.TRIM, target.at)
    draft.later(Step.MOVE, lambda: removal.add(cells() or own))


def column_of(target: Target) -> int:
    """From 0."""
    return (table_column(target.at) or ("", 1))[1] - 1


def _hand_down(draft: Draft, grid: Grid, row: Element) -> None:
    """The words of a merged cell belong to all of its rows, so they go to the first that stays."""
    removal = draft.shared(Removal)
    for slot in (each for each in grid.slots(row) if each.merge is not None and not each.is_covered):
        for below in row.itersiblings("{*}tr"):
            if not (heir := grid.slot_at(below, slot.start)) or not heir.is_covered:
                break
            if below not in removal:
                blocks, former = list(slot.cell.iterchildren(*BLOCKS)), list(heir.cell.iterchildren(*BLOCKS))
                if draft.is_tracked:
                    from artifacts.documents.formats.word.editing.transfer import Transfers

                    part = draft.targets.located[draft.targets.address_of(row)].part
                    blocks = draft.shared(Transfers).of(draft).copy(blocks, part, part)
                heir.cell.extend(blocks)
                draft.inserted(blocks)
                removal.add(former)
                with draft.changing(ensure(heir.cell, "tcPr")) as properties:
                    put(properties, "vMerge", val="restart")
                break


def _delete_anchored(draft: Draft, target: Target) -> None:
    """A note, a picture, a chart or a text box."""
    draft.claims.take([target.element], Use.DELETE, target.at)
    anchor = target.element
    if target.kind is Kind.NOTE:
        references = draft.package.tree(draft.package.main).iter(f"{{*}}{local(anchor)}Reference")
        anchor = next(
            (each for each in references if attribute(each, "id") == attribute(anchor, "id")), anchor
        )
    run = next(anchor.iterancestors("{*}r"), None)
    if run is None:
        raise InputError(f"{target.at} is anchored nowhere in the body, and cannot be deleted.")
    if target.kind is Kind.TEXT_BOX and any(
        local(each) in ("wgp", "grpSp", "wpc", "group") for each in anchor.iterancestors()
    ):
        raise InputError(
            f'{target.at} is one of a group of shapes: `set` it to "", or delete the paragraph that holds them.'
        )
    draft.claims.take(
        [next(each for each in (anchor, *anchor.iterancestors()) if each.getparent() is run)],
        Use.DELETE,
        target.at,
    )
    paragraph, removal = next(run.iterancestors("{*}p")), draft.shared(Removal)

    def take() -> None:
        removal.add([draft.reviser.alone(anchor)])
        left = (each for run in paragraph.iter("{*}r") if run not in removal for each in run)
        if target.kind is not Kind.NOTE and all(
            local(each) in ("rPr", "lastRenderedPageBreak") for each in left
        ):
            removal.add([paragraph])

    draft.later(Step.MOVE, take)
    if target.kind in (Kind.PICTURE, Kind.CHART):
        _warn_of_caption(draft, paragraph)


def _warn_of_caption(draft: Draft, block: Element) -> None:
    def warn() -> None:
        caption = draft.shared(Sites).caption_of(block)
        if caption and caption.element not in draft.shared(Removal):
            draft.report.warn(
                "caption_left",
                f'The caption "{caption.text[:60]}" stays: delete it if it is to go too.',
                caption.at,
            )

    draft.later(Step.WORDS, warn)


def _along(blocks: Iterable[Element]) -> str:
    names = [
        _ANCHORED[local(each)]
        for block in blocks
        for each in block.iter(*("{*}" + name for name in _ANCHORED))
    ]
    counted = [f"{(count := names.count(name)):,} {name}{'s' * (count > 1)}" for name in dict.fromkeys(names)]
    return f", with {' and '.join(counted)}" if counted else ""
