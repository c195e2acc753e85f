"""A slide with what its shapes inherit from its layout and master: position, bullets, type size."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial

from artifacts.documents.content.reading_order import Box
from artifacts.documents.formats.ooxml.alternates import chosen
from artifacts.documents.formats.ooxml.shape_text import Inheritance
from artifacts.documents.formats.ooxml.theme_fonts import theme_fonts
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local
from artifacts.documents.package.parts import Package

SHAPES = frozenset({"sp", "grpSp", "graphicFrame", "pic", "cxnSp"})
TITLES = ("title", "ctrTitle")
MARGINS = ("dt", "ftr", "hdr", "sldNum")
BODIES = ("obj", "body", "subTitle")


def slide_parts(package: Package) -> list[str]:
    """In the order of the show, which need not be that of their names."""
    listed = children(find(package.xml(package.main), "sldIdLst"), "sldId")
    return [package.target(package.main, entry) for entry in listed]


def slide_size(package: Package) -> Box:
    size = find(package.xml(package.main), "sldSz")
    return Box(0, 0, integer(attribute(size, "cx"), 9_144_000), integer(attribute(size, "cy"), 6_858_000))


def identity(shape: Element) -> Element | None:
    """What holds a shape's id, name and description."""
    return find(shape, "*", "cNvPr")


def placeholder_of(shape: Element) -> Element | None:
    return find(shape, "*", "nvPr", "ph")


def placeholder_type(shape: Element) -> str:
    """Empty for a shape that is no placeholder."""
    placeholder = placeholder_of(shape)
    return "" if placeholder is None else placeholder.get("type", "obj")


def family(kind: str) -> str:
    """The kind of the master's placeholder that one of this kind takes after."""
    return "title" if kind in TITLES else kind if kind in MARGINS else "body"


def answered(comment: Element) -> Element | None:
    """The comment that opens the thread in which this one is a reply."""
    if local(comment) == "reply":
        return next(comment.iterancestors("{*}cm"), None)
    parent = next(comment.iter("{*}parentCm"), None)
    key = [attribute(parent, name) for name in ("authorId", "idx")]
    others = () if parent is None else (*comment.itersiblings(preceding=True), *comment.itersiblings())
    return next((each for each in others if [each.get("authorId"), each.get("idx")] == key), None)


@lru_cache(maxsize=64)
def _ancestry(kind: str, index: str, *templates: Element) -> tuple[Element, ...]:
    """The placeholders that one takes after. Every slide of a layout asks the same."""
    found: tuple[Element, ...] = ()
    for depth, template in enumerate(templates):
        found += _counterpart(
            template, family(placeholder_type(found[-1]) if found else kind), None if depth else index
        )
    return found


_fonts_of = lru_cache(maxsize=16)(theme_fonts)


def _counterpart(template: Element, kind: str, index: str | None) -> tuple[Element, ...]:
    """The placeholder of this family, with this index if there is one."""
    shapes = children(find(template, "cSld", "spTree"), "sp")
    alike = [each for each in shapes if placeholder_type(each) and family(placeholder_type(each)) == kind]
    same = [each for each in alike if attribute(placeholder_of(each), "idx", "0") == index]
    return tuple((same or alike)[:1])


@lru_cache(maxsize=16)
def drawn_on(template: Element) -> list[Element]:
    """What a layout or master shows on its slides."""
    return [each for each in chosen(find(template, "cSld", "spTree"), *SHAPES) if not placeholder_type(each)]


class Slide:
    def __init__(self, package: Package, part: str, templates: dict[str, Element]) -> None:
        """`templates` keeps the layouts, masters and themes already parsed, for the next slide."""
        self.package = package
        self.part = part
        self.named: dict[str, Element] = {}
        self._parsed = templates
        self._lineages: dict[Element, list[Element]] = {}
        self._levels: dict[tuple[Element, str], list[Element]] = {}

    @cached_property
    def root(self) -> Element:
        return self.package.tree(self.part)

    @cached_property
    def tree(self) -> Element | None:
        return find(self.root, "cSld", "spTree")

    @cached_property
    def is_template(self) -> bool:
        return local(self.root) in ("sldLayout", "sldMaster")

    @cached_property
    def templates(self) -> dict[str, Element]:
        """Its layout, then its master."""
        part, found = self.part, {}
        for kind in () if self.is_template else ("slideLayout", "slideMaster"):
            if not (part := next(iter(self.package.related(part, kind)), "")):
                break
            if part not in self._parsed:
                self._parsed[part] = self.package.xml(part)
            found[part] = self._parsed[part]
        return found

    @property
    def _master(self) -> Element | None:
        return next(reversed(self.templates.values()), None)

    def refresh(self) -> None:
        """After it was given another layout, or a shape another placeholder or other list styles."""
        self._lineages.clear()
        self._levels.clear()
        for name in ("templates", "theme", "_theme_fonts"):
            self.__dict__.pop(name, None)

    def name(self, element: Element, at: str) -> str:
        """Notes the element that an address stands for."""
        self.named[at] = element
        return at

    def address_of(self, element: Element | None) -> str:
        return next((at for at, each in self.named.items() if each is element), "")

    @property
    def layout(self) -> str:
        return next(iter(self.templates), "")

    def backdrops(self) -> Iterator[str]:
        """The layout and the master, as far as what is drawn on them shows on this slide."""
        for above, part in zip((self.root, *self.templates.values()), self.templates, strict=False):
            if not is_true(above.get("showMasterSp", "1")):
                break
            yield part

    def inheritance(self, shape: Element) -> Inheritance:
        return Inheritance(partial(self.paragraph_properties, shape), self._font)

    def _font(self, name: str) -> str:
        role = {"+mj": "major", "+mn": "minor"}.get(name[:3] or "+mn")
        return self._theme_fonts[role, "ea" if name.endswith("ea") else "latin"] if role else name

    @cached_property
    def _theme_fonts(self) -> dict[tuple[str, str], str]:
        return _fonts_of(self.theme)

    def theme_colour(self, name: str) -> Element | None:
        """None where a slide or its layout maps the colours in its own way."""
        roots = (self.root, *self.templates.values())
        if any(find(root, "clrMapOvr", "overrideClrMapping") is not None for root in roots):
            return None
        name = attribute(find(self._master, "clrMap"), name, name)
        return find(self.theme, "themeElements", "clrScheme", name, "*") if name.isalnum() else None

    def mapped_colour(self, name: str) -> Element | None:
        """By the map of the slide, or else of its layout or master."""
        maps = (
            find(root, "clrMapOvr", "overrideClrMapping") for root in (self.root, *self.templates.values())
        )
        mapping = next((each for each in maps if each is not None), find(self._master, "clrMap"))
        name = attribute(mapping, name, name)
        return find(self.theme, "themeElements", "clrScheme", name, "*") if name.isalnum() else None

    @cached_property
    def theme(self) -> Element | None:
        for part in self.package.related(next(reversed(self.templates), self.part), "theme"):
            if part not in self._parsed:
                self._parsed[part] = self.package.xml(part)
            return self._parsed[part]
        return None

    def lineage(self, shape: Element) -> list[Element]:
        """The shape, then the placeholders that it takes after."""
        if shape not in self._lineages:
            self._lineages[shape] = self._traced(shape)
        return self._lineages[shape]

    def _traced(self, shape: Element) -> list[Element]:
        own = placeholder_of(shape)
        if own is None:
            return [shape]
        return [shape, *_ancestry(own.get("type", "obj"), own.get("idx", "0"), *self.templates.values())]

    def box(self, shape: Element) -> Box | None:
        """In EMU, in the coordinates of the group that holds the shape."""
        for source in self.lineage(shape):
            for holder in source.iterchildren("{*}spPr", "{*}grpSpPr", "{*}xfrm"):
                frame = holder if local(holder) == "xfrm" else find(holder, "xfrm")
                if (offset := find(frame, "off")) is not None and (extent := find(frame, "ext")) is not None:
                    left, top = integer(offset.get("x")), integer(offset.get("y"))
                    return Box(left, top, left + integer(extent.get("cx")), top + integer(extent.get("cy")))
        return None

    def placed(self, group: Iterable[Element] | None = None) -> Iterator[tuple[Element, Box]]:
        """What is shown, from back to front, with the box that each has on the slide once its groups have scaled it."""
        for shape in chosen(self.tree if group is None else group, *SHAPES):
            box = self.box(shape)
            if box is None or is_true(attribute(identity(shape), "hidden")):
                continue
            if local(shape) != "grpSp":
                yield shape, box
                continue
            origin, extent = (find(shape, "grpSpPr", "xfrm", name) for name in ("chOff", "chExt"))
            across = box.width / (integer(attribute(extent, "cx")) or 1)
            down = box.height / (integer(attribute(extent, "cy")) or 1)
            x = box.left - integer(attribute(origin, "x")) * across
            y = box.top - integer(attribute(origin, "y")) * down
            for member, at in self.placed(shape):
                yield (
                    member,
                    Box(x + at.left * across, y + at.top * down, x + at.right * across, y + at.bottom * down),
                )

    def paragraph_properties(self, shape: Element, paragraph: Element) -> Iterator[Element]:
        """Every element that may set a property of the paragraph, the one that wins first."""
        own = find(paragraph, "pPr")
        level = f"lvl{integer(attribute(own, 'lvl')) + 1}pPr"
        if (shape, level) not in self._levels:
            sources = [find(source, "txBody", "lstStyle", level) for source in self.lineage(shape)]
            if kind := placeholder_type(shape):
                style = {"title": "titleStyle", "body": "bodyStyle"}.get(family(kind), "otherStyle")
                sources.append(find(self._master, "txStyles", style, level))
            self._levels[shape, level] = [source for source in sources if source is not None]
        return iter(self._levels[shape, level] if own is None else (own, *self._levels[shape, level]))
