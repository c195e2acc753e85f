"""Keeps a slide's animations true to its shapes and paragraphs. PowerPoint repairs a file in which they are not."""

from collections.abc import Container, Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import count

from artifacts.documents.formats.slides.layouts import identity
from artifacts.documents.package.elements import Element, attribute, find, integer, local, remove

_NODES = ("{*}par", "{*}seq", "{*}video", "{*}audio")


def forget_shapes(root: Element, ids: Container[str]) -> bool:
    """Whether any of them was animated."""
    found = [each for timing in root.iter("{*}timing") for each in timing.iter() if each.get("spid") in ids]
    for each in found:
        _remove(each if local(each).startswith("bld") else next(each.iterancestors(*_NODES), None))
    _tidy(root)
    return bool(found)


def follow_paragraphs(
    root: Element,
    shape: Element,
    old: Sequence[Element],
    new: Sequence[Element],
    patterns: Mapping[Element, Element],
) -> None:
    """Effects name paragraphs by their numbers. A new paragraph comes in as its pattern does."""
    own = attribute(identity(shape), "id")
    ranges = [one for each in root.iter("{*}spTgt") if each.get("spid") == own for one in each.iter("{*}pRg")]
    if not ranges:
        return
    places = {paragraph: index for index, paragraph in enumerate(new)}
    steps: dict[Element, Element] = {}
    lost = []
    for each in ranges:
        covered = old[integer(each.get("st")) : integer(each.get("end")) + 1]
        effect = next(each.iterancestors(*_NODES))
        if left := [places[paragraph] for paragraph in covered if paragraph in places]:
            each.attrib.update({"st": str(min(left)), "end": str(max(left))})
        else:
            lost.append(effect)
        if len(covered) == 1:
            steps.setdefault(covered[0], effect)
    steps = {paragraph: _whole_click(effect) for paragraph, effect in steps.items()}
    if (order := [places[each] for each in old if each in places]) != sorted(order):
        _put_in_order({step: places[paragraph] for paragraph, step in steps.items() if paragraph in places})
    ids, before = count(max(integer(each.get("id")) for each in root.iter("{*}cTn")) + 1), None
    for index, paragraph in enumerate(new):
        if patterns.get(paragraph) in steps:
            steps[paragraph] = _repeated(steps[patterns[paragraph]], before, index, ids)
        before = steps.get(paragraph, before)
    for effect in lost:
        _remove(effect)
    _tidy(root)


def _whole_click(effect: Element) -> Element:
    """The largest step of the sequence that holds this effect alone."""
    for step in effect.iterancestors(*_NODES):
        if local(step) != "par" or len(step.findall("{*}cTn/{*}childTnLst/*")) > 1:
            break
        effect = step
    return effect


def _put_in_order(steps: dict[Element, int]) -> None:
    """Paragraphs that were moved come in from top to bottom, in the turns that they had between them."""
    parents = {step.getparent() for step in steps}
    if len(parents) == 1 and (parent := parents.pop()) is not None:
        ordered = iter(sorted(steps, key=steps.__getitem__))
        parent[:] = [next(ordered) if each in steps else each for each in parent]


def _repeated(pattern: Element, before: Element | None, index: int, ids: Iterator[int]) -> Element:
    step = deepcopy(pattern)
    for node in step.iter("{*}cTn"):
        node.set("id", str(next(ids)))
    for each in step.iter("{*}pRg"):
        each.attrib.update({"st": str(index), "end": str(index)})
    if before is None:
        pattern.addprevious(step)
    else:
        (before if before.getparent() is pattern.getparent() else pattern).addnext(step)
    return step


def _remove(node: Element | None) -> None:
    """With the steps that held nothing else."""
    while node is not None and (listing := node.getparent()) is not None:
        remove(node)
        if len(listing):
            return
        node = (
            listing if local(listing) in ("bldLst", "tnLst") else next(listing.iterancestors(*_NODES), None)
        )


def _tidy(root: Element) -> None:
    for timing in list(root.iter("{*}timing")):
        ids = {each.get("id") for each in timing.iter("{*}cTn")}
        for each in [each for each in timing.iter("{*}tn") if each.get("val") not in ids]:
            remove(each)
        animated = {each.get("spid") for each in timing.iter("{*}spTgt")}
        for build in timing.findall("{*}bldLst/*"):
            if build.get("spid") not in animated:
                _remove(build)
        if find(timing, "tnLst") is None:
            remove(timing)
