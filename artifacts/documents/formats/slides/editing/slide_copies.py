"""A copy of a slide, from this deck as it was read or from another."""

from copy import deepcopy
from functools import cache

from artifacts.documents.content.reading_order import Box
from artifacts.documents.content.requests import Beside
from artifacts.documents.formats.ooxml.markup import require_transitional
from artifacts.documents.formats.slides.contrast import LOST, background_of, make_readable
from artifacts.documents.formats.slides.editing import surroundings, traces
from artifacts.documents.formats.slides.editing.carrying import Carrier
from artifacts.documents.formats.slides.editing.comments import Comments
from artifacts.documents.formats.slides.editing.deck import Deck
from artifacts.documents.formats.slides.editing.designs import Designs
from artifacts.documents.formats.slides.editing.fitting import Fitting
from artifacts.documents.formats.slides.editing.habits import Habits
from artifacts.documents.formats.slides.editing.links import Links
from artifacts.documents.formats.slides.editing.new_slides import index_of
from artifacts.documents.formats.slides.editing.places import content_area, is_vacant
from artifacts.documents.formats.slides.editing.relayout import (
    Layouts,
    matched,
    name_of,
    placeholders,
    take_slot,
)
from artifacts.documents.formats.slides.editing.restyling import take_design, take_text_boxes
from artifacts.documents.formats.slides.editing.slide_list import SlideList
from artifacts.documents.formats.slides.editing.targets import Target
from artifacts.documents.formats.slides.editing.text_boxes import (
    keep_markers,
    markers_of,
)
from artifacts.documents.formats.slides.layouts import Slide, placeholder_type, slide_size
from artifacts.documents.formats.slides.measuring import has_text
from artifacts.documents.formats.slides.writing.notes import notes_master
from artifacts.documents.package.elements import (
    RELATIONSHIP_NAMESPACES,
    Element,
    child,
    children,
    find,
    integer,
    local,
    remove,
)
from artifacts.documents.package.parts import Package, Relationship


def copy_slide(
    deck: Deck, origin: Package, target: Target, beside: Beside, neighbour: Slide | None, where: str
) -> Slide:
    carrier, package, source = deck.one(Carrier, origin), deck.package, target.slide
    index = index_of(deck, beside, neighbour)
    layout, is_brought, takes_boxes = source.layout, False, False
    if not carrier.is_own:
        require_transitional(origin)
        require_transitional(package)
        near = deck.slides[max(index - 1, 0)] if deck.slides else None
        # Asked of a copy, since the other deck may be read again.
        trial = Slide(origin, source.part, {})
        trial.root, trial.templates = deepcopy(source.root), source.templates
        take_text_boxes(trial, slide_size(origin))
        takes_boxes = bool(layout := deck.one(Layouts).standing_in(trial, near))
        layout = layout or deck.one(Layouts).standing_in(source, near)
        if is_brought := not layout:
            layout = deck.one(_Masters, origin).layout(source.layout)
    part = carrier.copies[source.part] = carrier.reserve(source.part)

    def redirect(link: Relationship) -> str | None:
        if link.kind == "notesSlide" and link.target in origin:
            return carrier.part(link.target, redirect)
        if link.kind == "notesMaster":
            return link.target if carrier.is_own else notes_master(deck.one(Designs).plain(""))
        return part if link.target == source.part else {"slideLayout": layout, "comments": ""}.get(link.kind)

    slide = deck.page(carrier.part(source.part, redirect, part))
    # PowerPoint tells slides apart by this mark, and gives one that has none a new one.
    for mark in slide.root.findall("{*}cSld/{*}extLst/*/{*}creationId"):
        remove(mark.getparent())
    for extension in [each for each in slide.root.findall("{*}extLst/*") if not len(each)]:
        remove(extension)
    deck.one(SlideList).add(slide, beside, neighbour)
    deck.one(Links).watch(slide)
    has_comments = bool(origin.related(source.part, "comments"))
    if has_comments and carrier.is_own:
        deck.one(Comments).copy(origin, source.part, slide)
    how = ""
    if not carrier.is_own:
        _settle_in(deck, origin, source, slide, None if is_brought else deck.one(Habits, index), takes_boxes)
        name = name_of(slide.templates.get(layout))
        how = (
            f', with its own layout "{name}", since none here fits'
            if is_brought
            else f', on the layout "{name}"'
        ) + ", without its comments" * has_comments
    deck.say(
        f"Copied {target.at} {'' if carrier.is_own else 'of the other deck '}{where}{how}",
        traces.title_of(source.root),
    )
    return slide


def _settle_in(
    deck: Deck, origin: Package, source: Slide, slide: Slide, habits: Habits | None, takes_boxes: bool
) -> None:
    """With `habits` it takes this deck's design."""
    zooms = {each.get("sldId", each.get("sectionId", "")) for each in slide.root.iter(*traces.ZOOMS)}
    if traces.drop_links(slide.root, (), zooms):
        deck.report.warn("link_removed", "A zoom to a slide of the other deck was removed.")
    taken = {
        new: dict(zip(children(find(new, "txBody"), "p"), markers_of(source, old).values(), strict=True))
        for old, new in zip(placeholders(source.root), placeholders(slide.root), strict=False)
        if has_text(old) and local(old) == "sp"
    }
    taken |= take_text_boxes(slide, slide_size(origin)) if takes_boxes else {}
    rescale(slide.root, slide_size(origin), deck.size)
    bring_table_styles(deck.package, origin, slide.root)
    if habits:
        # LibreOffice writes the usual white onto each slide.
        if background_of(source) == (1, 1, 1):
            remove(find(slide.root, "cSld", "bg"))
        for shape in filter(is_vacant, placeholders(slide.root)):
            remove(shape)
        for shape, slot in matched(placeholders(slide.root), slide.templates[slide.layout]).items():
            take_slot(shape, slot)
        slide.refresh()
        for shape, markers in taken.items():
            keep_markers(slide, shape, markers)
        take_design(deck, slide, abs(slide_size(origin).width / max(deck.size.width, 1) - 1) > 0.05)
        is_plain = all(placeholder_type(each) != "ctrTitle" for each in placeholders(slide.root))
        content = list(slide.root.iter("{*}sp", "{*}graphicFrame"))
        if find(slide.root, "cSld", "bg") is None:
            like = habits.like(slide.layout) or (habits.plain if is_plain else [])
            surroundings.take_backdrop(deck, slide, habits, like, content_area(slide, deck.size))
        surroundings.take_margins(deck, slide, habits, is_plain=is_plain)
        if make_readable(slide, content, background_of(source), LOST):
            message = (
                "Text of a copied slide could not be read on this deck's background, and has another colour."
            )
            deck.report.warn("recoloured", message)
    for shape in placeholders(slide.root):
        deck.one(Fitting).watch(shape)


def rescale(root: Element, old: Box, new: Box) -> None:
    """For slides of another size: all is scaled alike, and centred."""
    if old == new:
        return
    scale = min(new.width / old.width, new.height / old.height)
    shifts = {"x": (new.width - old.width * scale) / 2, "y": (new.height - old.height * scale) / 2}
    for each in root.iter("{*}off", "{*}chOff", "{*}ext", "{*}chExt", "{*}gridCol", "{*}tr"):
        for name in ("x", "y", "cx", "cy", "w", "h"):
            if each.get(name):
                each.set(name, str(round(integer(each.get(name)) * scale + shifts.get(name, 0))))
    for each in root.iter("{*}rPr", "{*}defRPr", "{*}endParaRPr"):
        if each.get("sz"):
            each.set("sz", str(min(max(round(integer(each.get("sz")) * scale / 50) * 50, 100), 400_000)))


def bring_table_styles(package: Package, origin: Package, holder: Element) -> None:
    wanted = {each.text for each in holder.iter("{*}tableStyleId")}
    styles = origin.related_xml(origin.main, "tableStyles") if wanted else None
    if styles is None:
        return
    if not package.related(package.main, "tableStyles"):
        (part,) = origin.related(origin.main, "tableStyles")[:1]
        package.add(
            package.main, "tableStyles", "ppt/tableStyles.xml", origin.content_type(part), origin.read(part)
        )
    own = package.tree(package.related(package.main, "tableStyles")[0])
    wanted -= {each.get("styleId") for each in own}
    own.extend(deepcopy(each) for each in styles if each.get("styleId") in wanted)


class _Masters:
    """Those of another deck, each brought once and with only the layouts that are needed."""

    def __init__(self, deck: Deck, origin: Package) -> None:
        self._deck, self._origin, self._package = deck, origin, deck.package
        self._carrier = deck.one(Carrier, origin)
        self.layout, self._master = cache(self._bring_layout), cache(self._bring_master)

    def _bring_layout(self, part: str) -> str:
        master = self._master(self._origin.related(part, "slideMaster")[0])
        new = self._carrier.part(part, lambda link: {"slideMaster": master, "slide": ""}.get(link.kind))
        self._list(master, "sldLayout", "slideLayout", new)
        return new

    def _bring_master(self, part: str) -> str:
        new = self._carrier.part(part, lambda link: "" if link.kind in ("slideLayout", "slide") else None)
        self._list(self._package.main, "sldMaster", "slideMaster", new)
        return new

    def _list(self, owner: str, name: str, kind: str, part: str) -> None:
        """Masters and layouts share one range of ids."""
        package = self._package
        rescale(package.tree(part), slide_size(self._origin), self._deck.size)
        roots = map(package.tree, (package.main, *package.related(package.main, "slideMaster")))
        taken = (
            integer(each.get("id"))
            for root in roots
            for each in root.iter("{*}sldMasterId", "{*}sldLayoutId")
        )
        entry = child(
            children(package.tree(owner), f"{name}IdLst")[0], f"{name}Id", id=str(max([2**31, *taken]) + 1)
        )
        entry.set(f"{RELATIONSHIP_NAMESPACES[0]}id", package.relate(owner, kind, part))
