"""Swaps a docx's pictures and changes its charts. Tracked, the old drawing is deleted and a changed copy inserted."""

import re
from collections.abc import Callable, Iterable
from copy import deepcopy

from artifacts.documents.content.blocks import Aside, Note, Picture
from artifacts.documents.content.requests import ChartChange
from artifacts.documents.content.selection import some
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.alternates import is_fallback
from artifacts.documents.formats.ooxml.claims import Use
from artifacts.documents.formats.ooxml.media import references, release
from artifacts.documents.formats.word.editing import frames, marks
from artifacts.documents.formats.word.editing.draft import Draft, Step
from artifacts.documents.formats.word.editing.targets import Kind
from artifacts.documents.package.copying import relink
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    find,
    local,
    relationship_id,
    remove,
)


def swap_picture(draft: Draft, at: str, picture: Picture) -> None:
    at, part, old = _only(draft, at, Aside.PICTURE, frames.pictures_in)
    draft.claims.take([old], Use.REPLACE, at)
    described = f' It is described as "{picture.description}".' if picture.description else ""
    draft.report.done.append(f"Swapped the picture at {at}, in the same frame.{described}")

    def swap() -> None:
        used = references(next(old.iterancestors("{*}r")))
        shown = _changeable(draft, old)
        # The second copy of a text box must follow at once, or it would hold on to the old picture's file.
        within = next(shown.iterancestors("{*}r")) if draft.is_tracked else draft.package.tree(part)
        if frames.show(draft.package, part, shown, list(frames.twins_of(shown, within)), picture):
            draft.report.lost(
                "The old picture's description went with it: give `description` for the new.", at
            )
        release(draft.package, part, used)

    draft.later(Step.WORDS, swap)


def change_chart(draft: Draft, at: str, change: ChartChange) -> None:
    from artifacts.documents.formats.ooxml import chart_change

    package = draft.package
    at, owner, old = _only(draft, at, Aside.CHART, lambda element: element.iter("{*}chart"))
    draft.claims.take([old], Use.REPLACE, at)
    part, key = package.target(owner, old), relationship_id(old)
    if part not in package:
        raise InputError(f"The chart at {at} is missing from the file: delete it, and insert a new one.")
    charts = (each for each in package.tree(owner).iter("{*}chart") if not is_fallback(each))
    is_shared = any(each is not old and package.target(owner, each) == part for each in charts)
    names = _names(package.tree(part))
    if draft.is_tracked or is_shared:
        relink(copy := deepcopy(old), package, owner, package, owner)
        part, key = package.target(owner, copy), relationship_id(copy)
    # Data that does not fit is refused now. The title waits for what other operations staged on its words.
    said = chart_change.change_chart(package, part, change._replace(title=None))
    line = len(draft.report.done)
    draft.report.done.append("")

    def finish() -> None:
        titled = chart_change.change_chart(package, part, ChartChange(None, None, change.title))
        draft.report.done[line] = " ".join(filter(None, (f"Changed the chart at {at}.", titled, said)))
        former, shown = relationship_id(old), _changeable(draft, old)
        shown.set(RELATIONSHIP_NAMESPACES[package.is_strict] + "id", key)
        release(package, owner, [former])
        properties = find(next(shown.iterancestors("{*}inline", "{*}anchor"), None), "docPr")
        renamed = dict(zip(names, _names(package.tree(part)), strict=True))
        if properties is not None and (description := properties.get("descr")):
            if description in renamed:
                properties.set("descr", renamed[description])
            elif said:
                message = f'The description of the chart may tell of its old data: "{description[:200]}"'
                draft.report.warn("description_stale", message, at)

    draft.later(Step.WORDS, finish)


def _names(chart: Element) -> tuple[str, str]:
    """What a chart is described by when nobody has described it: its series, or its title."""
    from artifacts.documents.formats.ooxml.chart_sources import name_of
    from artifacts.documents.formats.ooxml.chart_title import title_of

    series = ", ".join(map(name_of, chart.iter("{*}ser")))
    return series, next(map(title_of, chart.iterchildren("{*}chart")), "") or series


def _only(
    draft: Draft, at: str, kind: Aside, within: Callable[[Element], Iterable[Element]]
) -> tuple[str, str, Element]:
    """Its address, part and element. Those of a group or in VML have no address, and go by their holder's."""
    name, number = "picture" if kind is Aside.PICTURE else "chart", 0
    try:
        target = draft.locate(at)
    except InputError:
        if not (counted := re.fullmatch(rf"(.+)\.{name}([1-9]\d*)", at.strip())):
            raise
        target, number = draft.locate(counted[1]), int(counted[2])
    holders = target.elements
    if local(target.element) == "docPr":
        holders = [next(target.element.iterancestors())]
    found = [each for holder in holders for each in within(holder) if _is_shown(each)]
    if target.kind is Kind.COLUMN:
        found = []
    if 0 < number <= len(found):
        return f"{target.at}.{name}{number}", target.part, found[number - 1]
    if len(found) == 1 and not number:
        return target.at, target.part, found[0]
    if found:
        own = [_address(draft, each) or f"{target.at}.{name}{index}" for index, each in enumerate(found, 1)]
        raise InputError(f"{target.at} holds {len(found)} {name}s; name one of {some(own)}.")
    others = [block.at for block in draft.lookup.blocks if isinstance(block, Note) and block.kind is kind]
    hint = f"name one of {some(others)}, or" if others else "name"
    raise InputError(f"{target.at} holds no {name}; {hint} the paragraph or cell that holds one.")


def _address(draft: Draft, element: Element) -> str:
    drawing = find(next(element.iterancestors("{*}inline", "{*}anchor"), None), "docPr")
    at = draft.targets.address_of(element) or ("" if drawing is None else draft.targets.address_of(drawing))
    return "" if "drawing" in at else at


def _is_shown(element: Element) -> bool:
    holders = list(element.iterancestors("{*}del", "{*}moveFrom", "{*}r"))
    return bool(holders) and all(local(each) == "r" for each in holders) and not is_fallback(element)


def _changeable(draft: Draft, element: Element) -> Element:
    """The element itself, or its like in a copy of its drawing."""
    draft.touch(element)
    if not draft.is_tracked:
        _leave_insertion(draft, element)
        return element
    reviser, run = draft.reviser, next(element.iterancestors("{*}r"))
    holder = next(run.iterancestors())
    if local(holder) == "del" and reviser.is_new(holder):
        # Another picture of its group was swapped already.
        later = (each for outer in (holder, *holder.iterancestors("{*}ins")) for each in outer.itersiblings())
        return _like(element, run, next(each for each in later if reviser.is_new(each))[0])
    if reviser.is_own(holder, "ins"):
        return element
    run = reviser.alone(element)
    copy = reviser.copy(run)
    ids: dict[str | None, str] = {}
    for properties in copy.iter("{*}docPr"):
        properties.set("id", ids.setdefault(properties.get("id"), str(next(draft.drawing_ids))))
    shown = _like(element, run, copy)
    for edge in list(copy.iter("{*}bookmarkStart", "{*}bookmarkEnd")):
        next(edge.iterancestors()).remove(edge)
    marks.mark_inserted(reviser, [reviser.put_after(run, copy)])
    marks.mark_deleted(reviser, [run])
    return shown


def _leave_insertion(draft: Draft, element: Element) -> None:
    """No change of ours goes under another's name."""
    if local(next(next(element.iterancestors("{*}r")).iterancestors())) in ("ins", "moveTo"):
        run = draft.reviser.alone(element)
        holder, place = next(run.iterancestors()), draft.reviser.put_after(run, run.makeelement(run.tag))
        place.addnext(run)
        remove(place)
        remove(None if len(holder) else holder)


def _like(element: Element, run: Element, copy: Element) -> Element:
    return list(copy.iter(str(element.tag)))[list(run.iter(str(element.tag))).index(element)]
