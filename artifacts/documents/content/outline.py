"""A document at a glance: its headings, slides, sheets or pages, each with its size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from artifacts.documents.content.blocks import (
    BULLET,
    Block,
    Caveat,
    Heading,
    Item,
    ListItem,
    Section,
    Table,
    Unit,
    flatten,
)
from artifacts.documents.content.lookup import under_heading
from artifacts.documents.content.text_map import Passage

_OPENING = 40


@dataclass(frozen=True)
class Entry(ListItem):
    """`characters` counts all that lies under it, and `cells` is the range that a sheet uses."""

    title: str = ""
    characters: int = 0
    cells: str = ""


def entries(items: Iterable[Item]) -> Iterator[Item]:
    """One page, slide or sheet is held at a time."""
    blocks: list[Block] = []
    for item in items:
        if isinstance(item, Caveat):
            yield item
        elif not isinstance(item, Passage):
            if isinstance(item, Section):
                yield from _entries(blocks)
                blocks = []
            blocks.append(item)
    yield from _entries(blocks)


def _entries(blocks: list[Block]) -> Iterator[Entry]:
    if blocks and isinstance(section := blocks[0], Section):
        yield _section(section, blocks[1:])
        return
    headings = {index: block for index, block in enumerate(blocks) if isinstance(block, Heading)}
    if opening := blocks[: min(headings, default=len(blocks))]:
        yield _entry(0, "Before the first heading" if headings else "No headings", opening, opening[0].at)
    top = min((heading.level for heading in headings.values()), default=1)
    for index, heading in headings.items():
        yield _entry(heading.level - top, heading.text, list(under_heading(blocks, index)), heading.at)


def _section(section: Section, blocks: list[Block]) -> Entry:
    name = section.name or next((block.text for block in blocks if isinstance(block, Heading)), "")
    if not name and len(name := flatten(blocks[:1])) > _OPENING:
        name = name[:_OPENING] + "…"
    title = f"{section.unit.capitalize()} {section.number}" + (f": {name}" if name else "")
    grid = next((block for block in blocks if isinstance(block, Table) and block.columns), None)
    return _entry(
        0,
        title + " (hidden)" * section.hidden,
        blocks,
        section.at,
        grid if section.unit is Unit.SHEET else None,
    )


def _entry(depth: int, title: str, blocks: list[Block], at: str, grid: Table | None = None) -> Entry:
    title, characters = " ".join(title.split()), len(flatten(blocks))
    cells = grid.at.rpartition("!")[2] if grid else ""
    sizes = {"row": len(grid.rows), "column": len(grid.columns)} if grid else {}
    counted = (
        f"{size:,} {unit}{'s' * (size != 1)}" for unit, size in (sizes | {"character": characters}).items()
    )
    text = f"{title} ({', '.join(filter(None, (cells, *counted)))})"
    return Entry(depth, BULLET, text, title=title, characters=characters, cells=cells, at=at)
