"""Gives a series or slice the same colour in every chart of a document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from artifacts.documents.content.block_texts import with_inner
from artifacts.documents.content.blocks import Chart, NewBlock
from artifacts.documents.content.selection import folded


def with_shared_colours(blocks: Sequence[NewBlock]) -> list[NewBlock]:
    charts: list[Chart] = []

    def collect(inner: Sequence[NewBlock]) -> list[NewBlock]:
        charts.extend(block for block in inner if isinstance(block, Chart))
        return [with_inner(block, collect) for block in inner]

    def coloured(inner: Sequence[NewBlock]) -> list[NewBlock]:
        return [
            replace(block, style=replace(block.style, colours=places[id(block)]))
            if isinstance(block, Chart)
            else with_inner(block, coloured)
            for block in inner
        ]

    collect(blocks)
    known: dict[str, int] = {}
    # Charts that show all their colours choose first.
    charts.sort(key=lambda chart: (bool(chart.style.emphasize), len(_names(chart)) == 1))
    places = {id(chart): tuple(_places(chart, known)) for chart in charts}
    return coloured(blocks) if charts[1:] else list(blocks)


def _names(chart: Chart) -> Sequence[str]:
    return chart.categories if chart.style.kind.is_round else [one.name for one in chart.series]


def _places(chart: Chart, known: dict[str, int]) -> Iterator[int]:
    """Two names that met the same colour apart cannot both keep it here: the later gives way."""
    names = ["".join(folded(name).split()) for name in _names(chart)]
    emphasized = chart.style.emphasized([one.name for one in chart.series], chart.categories)
    leading = emphasized[chart.style.kind.is_round]
    order = sorted(range(len(names)), key=lambda index: index not in leading)
    keepers = {known[names[index]]: index for index in reversed(order) if names[index] in known}
    own = {index: place for place, index in keepers.items()}
    free = (place for place in count() if place not in keepers)
    for index in order:
        if index not in own:
            own[index] = next(free)
        # What is only ever grey has no colour to keep.
        if names[index] and (index in leading or not leading or len(names) > 2):
            known.setdefault(names[index], own[index])
    return (own[index] for index in range(len(names)))
