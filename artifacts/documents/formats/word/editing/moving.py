"""The `move` and `copy` operations in a docx."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from lxml import etree

from artifacts.documents.content.blocks import BULLET
from artifacts.documents.content.requests import Beside
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.answers import described, warn_of_typed_numbers
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.models import Model, ends_section, holder_of
from artifacts.documents.formats.word.editing.properties import made
from artifacts.documents.formats.word.editing.relocation import left_behind, put_in_place
from artifacts.documents.formats.word.editing.removal import Removal, has_loose_field
from artifacts.documents.formats.word.editing.sites import Site, Sites, keep_apart
from artifacts.documents.formats.word.editing.table_moves import copy_line, move_line
from artifacts.documents.formats.word.editing.targets import Kind, Target, members
from artifacts.documents.formats.word.editing.transfer import Transfers
from artifacts.documents.package.elements import Element, local


def copy(draft: Draft, at: str, beside: Beside, origin: Draft) -> None:
    target, neighbour = origin.locate(at), None if beside.edge else draft.locate(beside.at)
    if target.kind in (Kind.ROW, Kind.COLUMN):
        copy_line(draft, origin, target, _line_beside(target, neighbour), beside.is_after)
    else:
        blocks, site = _blocks(origin, target), _site(draft, beside, neighbour)
        lists = {} if origin is draft else _joined_lists(origin, blocks, site)
        sites = draft.shared(Sites)
        sites.insert(
            site, draft.shared(Transfers).of(origin).copy(blocks, target.part, site.part, lists=lists)
        )
    where = beside.named(neighbour.at if neighbour else "")
    draft.report.done.append(
        f"Copied {described(origin, target)}{' from the other file' * (origin is not draft)} {where}."
    )


def move(draft: Draft, at: str, beside: Beside) -> None:
    target, neighbour = draft.locate(at), None if beside.edge else draft.locate(beside.at)
    if target.kind in (Kind.ROW, Kind.COLUMN):
        move_line(draft, target, _line_beside(target, neighbour), beside.is_after)
    else:
        _move_blocks(draft, target, _site(draft, beside, neighbour))
    draft.report.done.append(
        f"Moved {described(draft, target)} {beside.named(neighbour.at if neighbour else '')}."
    )


def _line_beside(target: Target, neighbour: Target | None) -> Target:
    if neighbour is None or neighbour.kind is not target.kind:
        like = "t1.r3" if target.kind is Kind.ROW else "t1.c3"
        raise InputError(
            f"{target.at} is {target.kind}, and goes only before or after another, such as {like}."
        )
    return neighbour


def _site(draft: Draft, beside: Beside, neighbour: Target | None) -> Site:
    if neighbour and neighbour.kind in (Kind.ROW, Kind.COLUMN, Kind.LABEL):
        holder = neighbour.at.rpartition(".")[0]
        raise InputError(
            f"{neighbour.at} is {neighbour.kind}, beside which only its like can stand: name {holder}."
        )
    return draft.shared(Sites).of(beside, neighbour, passes_blanks=False)


def _blocks(draft: Draft, target: Target) -> list[Element]:
    """A figure goes with its paragraph and caption. The break that ends a section of pages stays."""
    sites = draft.shared(Sites)
    if target.is_figure:
        paragraph = next(target.element.iterancestors("{*}p"))
        if sites.model(paragraph).text:
            raise InputError(
                f"{target.at} stands among the words of {sites.model(paragraph).at}: name that paragraph."
            )
        return sites.with_caption(paragraph)
    if not target.is_blocks:
        raise InputError(
            f"{target.at} is {target.kind}. Name a paragraph, section, table, row, column, picture or chart."
        )
    blocks = draft.targets.whole(target.elements)
    while len(blocks) > 1 and ends_section(blocks[-1]) and not sites.model(blocks[-1]).text:
        blocks.pop()
    if has_loose_field(blocks):
        raise InputError(
            f"{target.at} is only part of a field, such as a table of contents: name all its paragraphs, as in p3-p9."
        )
    return blocks


def _joined_lists(origin: Draft, blocks: list[Element], site: Site) -> dict[str, str]:
    """Another document's clauses go on from this one's."""
    lists: dict[str, str] = {}
    for model in map(origin.shared(Sites).model, members(blocks)):
        if model.marker and model.list_id not in lists and (own := _counterpart(model, site)):
            lists[model.list_id] = own.list_id
    return lists


def _counterpart(model: Model, site: Site) -> Model | None:
    def is_like(own: Model) -> bool:
        kinds = [(each.level, each.marker == BULLET, each.depth) for each in (own, model)]
        return bool(own.marker) and kinds[0] == kinds[1]

    if model.level:
        return site.flow.nearest(site.gap, ("numbered", model.level, model.depth), is_like)
    return next(filter(is_like, site.neighbours), None)


def _move_blocks(draft: Draft, target: Target, site: Site) -> None:
    blocks, sites = _blocks(draft, target), draft.shared(Sites)
    if site.part != target.part:
        raise InputError(
            f"{target.at} cannot be moved between the body, a header and a note: `copy` and `delete` it."
        )
    if blanks := _blanks_after(sites, blocks):
        blocks = [*blocks, *blanks]
        while (
            site.is_after
            and (near := site.flow.get(site.gap))
            and near.is_blank
            and near.element not in blanks
        ):
            site = site._replace(anchor=near.element, gap=site.gap + 1)
    own = set(blocks)
    if not own.isdisjoint((site.anchor, *site.anchor.iterancestors())):
        raise InputError(
            f"{target.at} cannot be moved {site.name}, which is part of it: name a place outside."
        )
    draft.claims.take(blocks, Use.MOVE, target.at)
    models = [sites.model(each) for each in members(blocks) if draft.targets.address_of(each)]
    for place in (site, sites.at(site.part, models[-1].element, is_after=True)):
        warn_of_typed_numbers(draft, place, models)
    sites.put(site, [marker := etree.Comment()])
    draft.shared(Removal)
    former = left_behind(draft, blocks, target.part) or [made(blocks[0], "p")]
    draft.later(Step.MOVE, partial(_carry, draft, target.at, blocks, former, marker))


def _blanks_after(sites: Sites, blocks: list[Element]) -> list[Element]:
    """What is set apart by empty paragraphs on both sides takes those below it along."""
    flow = sites.flow(holder_of(blocks[0]))
    if (
        not all(each in flow.positions for each in (blocks[0], blocks[-1]))
        or sites.model(blocks[-1]).is_blank
    ):
        return []
    above, index = flow.get(flow.positions[blocks[0]] - 1), flow.positions[blocks[-1]]
    blanks = [each.element for each in takewhile(lambda each: each.is_blank, flow.beyond(index, 1))]
    is_parted = above and above.is_blank and flow.get(index + len(blanks) + 1)
    return blanks if is_parted and all(each.getparent() is blocks[-1].getparent() for each in blanks) else []


def _carry(draft: Draft, at: str, blocks: list[Element], former: list[Element], marker: Element) -> None:
    sites = draft.shared(Sites)
    group = list(dict.fromkeys(_with_attached(sites, blocks)))
    if not set(group).isdisjoint((marker, *marker.iterancestors())):
        raise InputError(f"{at} is moved into something that is moved into it: leave out one of the moves.")
    for element in former:
        blocks[0].addprevious(element)
    arrived = put_in_place(draft, at, group, former, marker)
    sites.arrived[marker] = [*arrived, *(spacers := keep_apart(arrived))]
    draft.inserted(spacers)
    if not draft.is_tracked:
        draft.shared(Removal).add(former)


def _with_attached(sites: Sites, blocks: list[Element]) -> Iterator[Element]:
    """With what was inserted beside them. What is moved to either end of them stays where they were."""
    for block in blocks:
        starts = takewhile(lambda each: local(each).endswith("Start"), block.itersiblings(preceding=True))
        ends = takewhile(lambda each: local(each).endswith("End"), block.itersiblings())
        before, after = (
            [
                element
                for each in sites.put_beside.get((block, is_after), ())
                if local(each) or block is not blocks[-is_after]
                for element in sites.arrived.get(each, [each])
            ]
            for is_after in (False, True)
        )
        yield from (*reversed(list(starts)), *before, block, *ends, *after)
