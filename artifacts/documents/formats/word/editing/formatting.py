"""The `format` operation in a docx."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from artifacts.documents.content.requests import Formatting
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.word.editing.answers import described
from artifacts.documents.formats.word.editing.deleting import column_of
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.grid import grid_of
from artifacts.documents.formats.word.editing.looks import apply_to_run, named_style, shade
from artifacts.documents.formats.word.editing.models import Model
from artifacts.documents.formats.word.editing.properties import drop, ensure, looks_of, place, put
from artifacts.documents.formats.word.editing.sites import Sites
from artifacts.documents.formats.word.editing.targets import Kind, Target
from artifacts.documents.formats.word.editing.words import Stretch, find_words, runs_of
from artifacts.documents.package.elements import Element, attribute, find, local, remove

_IN_TABLES = (Kind.TABLE, Kind.ROW, Kind.COLUMN, Kind.CELL)
# What a paragraph keeps when it is given another style, and what the style then decides for its text.
_BEYOND_STYLE = ("rPr", "sectPr", "pPrChange", "pageBreakBefore", "bidi", "cnfStyle", "framePr")
_OF_THE_STYLE = ("rFonts", "b", "bCs", "i", "iCs", "color", "sz", "szCs", "u")


def format(draft: Draft, at: str, words: str | None, formatting: Formatting) -> None:
    target = draft.locate(at)
    if target.kind is Kind.LABEL or (target.is_figure and replace(formatting, align=None) != Formatting()):
        raise InputError(
            f"{target.at} is {target.kind}, and takes {'only `align`' if target.is_figure else 'no format'}."
        )
    style, kind = named_style(draft, formatting.style) if formatting.style is not None else ("", "")
    if kind == "table" and (target.kind is not Kind.TABLE or words):
        raise InputError(f'"{formatting.style}" is a style for a whole table, such as t1.')
    stretches = find_words(draft, target, words) if words else []
    holders = _holders(draft, target, stretches)
    draft.claims.take(
        holders if words or target.kind is Kind.COLUMN else target.elements[:1], Use.CHANGE, target.at
    )
    asked = formatting
    if target.kind is Kind.TEXT_BOX and formatting.fill is not None and not words:
        from artifacts.documents.formats.word.editing.text_boxes import fill_box

        fill_box(draft, target, formatting.fill)
        formatting = replace(formatting, fill=None)
    of_text = replace(formatting, style=style if kind == "character" else None, align=None)

    def apply() -> None:
        """Rows and columns that this edit adds are formatted with their table."""
        holders = _holders(draft, target, stretches)
        paragraphs = [each for holder in holders for each in _own(holder, "p")]
        if kind == "table":
            _set(draft, target.element, "tblStyle", style)
        for paragraph in paragraphs:
            if kind == "paragraph":
                _set_style(draft, paragraph, style)
            if formatting.align:
                _set(draft, paragraph, "jc", formatting.align.replace("justify", "both"))
        if not words and formatting.fill is not None:
            cells = [each for holder in holders for each in _own(holder, "tc")]
            for shaded in cells if target.kind in _IN_TABLES else paragraphs:
                _fill(draft, shaded, formatting.fill)
        if (own := of_text if words else replace(of_text, fill=None)) != Formatting():
            _format_text(draft, stretches, paragraphs, own)

    draft.later(Step.WORDS, apply)
    times = f" ({len(stretches):,} times)" * (len(stretches) > 1)
    what = f'"{words}" in {target.at}{times}' if words else described(draft, target)
    draft.report.done.append(f"Formatted {what}: {asked}.")


def restyle(draft: Draft, paragraph: Element, properties: Element | None, looks: Element | None) -> None:
    """Gives it these paragraph properties in place of its own, and these in place of those that all its text has."""
    with draft.changing(ensure(paragraph, "pPr")) as own:
        for each in [each for each in own if local(each) not in _BEYOND_STYLE]:
            remove(each)
        for each in [] if properties is None else list(looks_of(properties)):
            if local(each) not in _BEYOND_STYLE:
                place(own, each)
    runs = [
        run for run in _own(paragraph, "r") if "".join(each.text or "" for each in run.iter("{*}t")).strip()
    ]
    shared = [name for name in _OF_THE_STYLE if all(find(run, "rPr", name) is not None for run in runs)]
    wanted = [] if looks is None else [local(each) for each in looks if local(each) in _OF_THE_STYLE]
    for run in runs if shared or wanted else ():
        with draft.changing(ensure(run, "rPr")) as own:
            drop(own, *shared, *wanted)
            for each in [] if looks is None else list(looks_of(looks)):
                if local(each) in wanted:
                    place(own, each)


def _holders(draft: Draft, target: Target, stretches: list[Stretch]) -> list[Element]:
    if stretches:
        return [
            each
            for at in dict.fromkeys(one.at for one in stretches)
            for each in draft.view.located[at].elements
        ]
    if target.is_figure:
        return [next(target.element.iterancestors("{*}p"))]
    if target.kind is not Kind.COLUMN:
        return target.elements
    grid, column = grid_of(draft, target.element), column_of(target)
    slots = (grid.slot_at(row, column) for row in grid.all_rows)
    return [
        slot.cell
        for slot in slots
        if slot and slot.start == column and slot.end - slot.start < max(grid.width, 2)
    ]


def _own(holder: Element, name: str) -> Iterator[Element]:
    """Not those that were deleted, or that lie in a text box within it."""
    for each in holder.iter("{*}" + name):
        for outer in each.iterancestors() if each is not holder else ():
            if outer is holder or local(outer) in ("txbxContent", "del", "moveFrom", "oMath"):
                break
        else:
            outer = holder
        if outer is holder:
            yield each


def _set_style(draft: Draft, paragraph: Element, style: str) -> None:
    """Like the nearest paragraph of that style, which may have more to it, such as its numbering."""
    flow = draft.shared(Sites).flow(draft.body)
    model = flow.nearest(flow.positions.get(paragraph, 0), ("style", style), partial(_has_style, style))
    if model and model.element is not paragraph:
        restyle(draft, paragraph, model.properties, model.looks)
    else:
        put(properties := ensure(draft.body.makeelement(paragraph.tag), "pPr"), "pStyle", val=style)
        restyle(draft, paragraph, properties, None)


def _has_style(style: str, model: Model) -> bool:
    return bool(model.text) and attribute(find(model.properties, "pStyle")) == style


def _set(draft: Draft, element: Element, name: str, value: str) -> None:
    with draft.changing(ensure(element, f"{local(element)}Pr")) as properties:
        put(properties, name, val=value)


def _fill(draft: Draft, element: Element, colour: str) -> None:
    with draft.changing(ensure(element, f"{local(element)}Pr")) as properties:
        shade(properties, colour)


def _format_text(
    draft: Draft, stretches: list[Stretch], paragraphs: list[Element], formatting: Formatting
) -> None:
    """A whole paragraph's mark is formatted too, which its number and later words follow."""
    if stretches:
        holders = (run for stretch in stretches for run in runs_of(draft, stretch))
    else:
        holders = (
            each for paragraph in paragraphs for each in (ensure(paragraph, "pPr"), *_own(paragraph, "r"))
        )
    for holder in holders:
        with draft.changing(ensure(holder, "rPr")) as properties:
            apply_to_run(properties, formatting)
            if formatting.style:
                put(properties, "rStyle", val=formatting.style)
