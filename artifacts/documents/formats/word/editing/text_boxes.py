"""The shape around a Word text box: its colour, and whether its text still fits."""

from lxml import etree

from artifacts.documents.content.text_width import line_count
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.alternates import ALTERNATE
from artifacts.documents.formats.ooxml.markup import DRAWING, EMU_PER_POINT, insert_before
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.targets import Target
from artifacts.documents.package.elements import Element, attribute, children, find, integer, local, remove

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_INSETS, _SIZE, _LEADING = (14.4, 7.2), 11, 1.25


def fill_box(draft: Draft, target: Target, colour: str) -> None:
    if draft.is_tracked:
        raise InputError(
            f"Word cannot track the colour of {target.at}: use --no-track, or name its paragraphs."
        )
    shape = next(
        target.element.iterancestors("{*}wsp", "{*}shape", "{*}rect", "{*}roundrect", "{*}oval"),
        target.element,
    )
    shapes = [shape]
    if (properties := find(shape, "spPr")) is not None:
        for name in _FILLS:
            remove(find(properties, name))
        fill = etree.Element(f"{{{DRAWING}}}{'solidFill' if colour else 'noFill'}")
        if colour:
            etree.SubElement(fill, f"{{{DRAWING}}}srgbClr", val=colour)
        insert_before(properties, fill, "ln", "effectLst", "effectDag", "scene3d", "sp3d", "extLst")
        shapes = _twins(target.element)
    for each in shapes:
        remove(find(each, "fill"))
        each.set("filled", "t" if colour else "f")
        each.set("fillcolor", f"#{colour or 'FFFFFF'}")


def warn_of_overflow(draft: Draft, box: Element) -> None:
    """A box of fixed size hides what it has no room for. The room is an estimate, so only growth is told of."""
    shape, at = next(box.iterancestors("{*}wsp"), None), draft.targets.address_of(box)
    if not at or shape is None or find(shape, "bodyPr", "spAutoFit") is not None:
        return
    extent = find(shape, "spPr", "xfrm", "ext")
    width, height = (
        integer(attribute(extent, side)) / EMU_PER_POINT - inset
        for side, inset in zip(("cx", "cy"), _INSETS, strict=True)
    )
    size = integer(attribute(box.find(".//{*}r/{*}rPr/{*}sz")), 2 * _SIZE) / 2
    former = [each.map.text for each in draft.lookup.passages_at(draft.lookup.locate(at))]
    present = [
        "".join(_shown(each) for each in paragraph.iter("{*}t", "{*}br")) for paragraph in children(box, "p")
    ]
    before, after = (
        sum(line_count(text, size, max(width, size)) for text in texts) for texts in (former, present)
    )
    if after > before and after * size * _LEADING > height:
        message = "Its text has grown, and may be cut off, since the box does not grow: look at the page."
        draft.report.warn("text_box_full", message, at)


def _shown(node: Element) -> str:
    return "\n" if local(node) == "br" else node.text or ""


def _twins(box: Element) -> list[Element]:
    """The shape that stands for the same box in the copy for old programs."""
    alternate = next(box.iterancestors(ALTERNATE), None)
    own, others = (
        [] if side is None else list(side.iter("{*}txbxContent"))
        for side in (find(alternate, "Choice"), find(alternate, "Fallback"))
    )
    return list(others[own.index(box)].iterancestors())[1:2] if box in own and len(own) == len(others) else []
