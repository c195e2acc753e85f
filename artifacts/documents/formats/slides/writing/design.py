"""The layouts of the presentation that is written into, and how much text their placeholders hold."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

from artifacts.documents.content.details import Details
from artifacts.documents.content.theme import Manner
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT, escape, require_transitional, select
from artifacts.documents.formats.ooxml.theme_part import names_east_asian_font
from artifacts.documents.formats.slides.writing.blank import master_name
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.own_layouts import HEIGHT, Own
from artifacts.documents.formats.slides.writing.palette import Palette, palette_on
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

LINE_HEIGHT = 1.2
PLACEHOLDERS = "p:cSld/p:spTree/*/*/p:nvPr/p:ph"
_TITLES, _BODIES, _MARGINS = ("title", "ctrTitle"), ("obj", "body", "subTitle"), ("ftr", "sldNum")
_INSETS = {"lIns": 7.2, "tIns": 3.6, "rIns": 7.2, "bIns": 3.6}
# In points. A smaller placeholder is for a label, not for a slide's content.
_LEAST_BODY = 140
_DEFAULT_SIZE = 18


@dataclass(frozen=True)
class Level:
    """One level of a placeholder's text. `size`, `indent` and `gap` are points; `leading` is in ems."""

    size: float
    indent: float
    gap: float
    leading: float
    has_bullet: bool


@dataclass(frozen=True)
class Frame:
    """A layout's placeholder. `reference` is the XML by which a shape takes its place; a text box has none."""

    kind: str
    reference: str
    text: str
    box: Box
    padding: tuple[float, float]
    levels: tuple[Level, ...]
    is_centred: bool = False
    is_moved: bool = False

    def at(self, box: Box) -> "Frame":
        return self if box == self.box else replace(self, box=box, is_moved=True)

    @property
    def width(self) -> float:
        return self.box.width - self.padding[0]

    @property
    def height(self) -> float:
        return self.box.height - self.padding[1]


@dataclass(frozen=True)
class Layout:
    part: str
    master: str
    kind: str
    title: Frame
    bodies: tuple[Frame, ...]
    margins: tuple[Frame, ...]
    other_placeholders: int
    name: str = ""
    pictures: tuple[Frame, ...] = ()

    @property
    def is_plain(self) -> bool:
        """Neither a cover nor the opening of a section."""
        return self.title.kind != "ctrTitle" and self.kind not in ("title", "secHead")

    def has_bodies(self, count: int) -> bool:
        return len(self.bodies) == count and all(min(one.box[2:]) >= _LEAST_BODY for one in self.bodies)


class Design:
    """`font` is the East Asian font that text has to name, where the theme names none."""

    def __init__(self, package: Package, details: Details) -> None:
        require_transitional(package)
        self.package, self.details = package, details
        self.main = package.main
        self.root = package.tree(self.main)
        # Looking for a free name from the first number each time would take quadratic time.
        self._numbers = count(len(package.related(self.main, "slide")) + 1)
        self._favour: Mapping[str, float] = {}

    def favouring(self, favour: Mapping[str, float], content: Layout | None = None) -> "Design":
        """For a design that has chosen nothing yet: one that prefers the layouts and masters with most favour.

        With `content`, that is its layout for content.
        """
        design = copy(self)
        design.layouts, design.font, design._favour = self.layouts, self.font, favour
        if content:
            design.content = content
        return design

    @cached_property
    def font(self) -> str:
        master = next(iter(self.package.related(self.main, "slideMaster")), "")
        is_named = names_east_asian_font(self.package.related_xml(master, "theme"), self.details.language)
        return "" if is_named else self.details.language.font

    def slide_name(self) -> str:
        return next(name for at in self._numbers if (name := f"ppt/slides/slide{at}.xml") not in self.package)

    def _listed(self, part: str, path: str) -> list[str]:
        return [self.package.target(part, entry) for entry in select(self.package.tree(part), path)]

    @cached_property
    def layouts(self) -> list[Layout]:
        return [
            found
            for master in self._listed(self.main, "p:sldMasterIdLst/p:sldMasterId")
            for part in self._listed(master, "p:sldLayoutIdLst/p:sldLayoutId")
            if (found := _layout(self.package, part, master))
        ]

    def _best(self, kind: str, candidates: list[Layout]) -> Layout | None:
        def rank(one: Layout) -> tuple[float, ...]:
            favour = -self._favour.get(one.part, 0), -self._favour.get(one.master, 0)
            return (
                bool(self._favour and one.other_placeholders),
                *favour,
                one.kind != kind,
                one.other_placeholders,
            )

        return min(candidates, key=rank, default=None)

    @cached_property
    def _own_manner(self) -> Manner | None:
        """Where we made the first master."""
        return next((self._manner_of(one.master) for one in self.layouts), None)

    def _manner_of(self, master: str) -> Manner | None:
        name = select(self.package.tree(master), "string(p:cSld/@name)")
        return next((manner for manner in Manner if master_name(manner) == name), None)

    @property
    def is_own(self) -> bool:
        return self._own_manner is not None

    @property
    def manner(self) -> Manner:
        return self._own_manner or self.details.theme.manner

    def own(self, name: Own) -> Layout | None:
        """One of our layouts, if the presentation is ours and still has it."""
        found = (one for one in self.layouts if one.name == name and one.master == self.content.master)
        return next(found, None) if self.is_own else None

    @cached_property
    def palette(self) -> Palette:
        layout, body = self.content, self.content.bodies[0]
        return palette_on(self.package, (layout.part, layout.master), body.reference, body.box, self.is_own)

    @cached_property
    def page(self) -> Box:
        width, height = (_points([self.root], f"p:sldSz/@{side}", HEIGHT) for side in ("cx", "cy"))
        return Box(0, 0, width, height)

    @cached_property
    def area(self) -> Box:
        """Where content goes."""
        body = self.content.bodies[0]
        return body.box.less(left=body.padding[0] / 2, right=body.padding[0] / 2)

    @cached_property
    def unit(self) -> float:
        """What a point of our own slides is on these."""
        return min(self.page.height / HEIGHT, self.page.width / 800)

    def like_content(self, layout: Layout | None) -> Layout | None:
        """The layout, if its title and artwork leave the same room as those of the one for content."""

        def looks(one: Layout) -> object:
            root = self.package.tree(one.part)
            drawn = select(root, "p:cSld/p:spTree/*[not(*/p:nvPr/p:ph)]/p:spPr/a:xfrm//@*")
            ground = select(root, "p:cSld/p:bg//@* | p:clrMapOvr//@* | @showMasterSp")
            return one.master, [round(each / 4) for each in one.title.box], drawn, ground

        return layout if layout and looks(layout) == looks(self.content) else None

    @cached_property
    def title_only(self) -> Layout:
        bare = (one for one in self.layouts if one.is_plain and not one.bodies and not one.other_placeholders)
        return next(filter(self.like_content, bare), self.content)

    @cached_property
    def _general(self) -> list[Layout]:
        """Without those of ours that serve one kind of content, however often a deck has used them."""
        special = set(Own) - {Own.COVER, Own.CONTENT, Own.SECTION, Own.TWO, Own.TITLE}
        return [one for one in self.layouts if one.name not in special or not self._manner_of(one.master)]

    @cached_property
    def content(self) -> Layout:
        plain = [one for one in self._general if one.is_plain]
        content = self._best("obj", [one for one in plain if one.has_bodies(1)])
        if content is None:
            boxed = (self._with_text_box(one) for one in plain if not one.bodies)
            content = self._best("titleOnly", [one for one in boxed if one.has_bodies(1)])
        if content is None:
            raise InputError("The presentation has no layout with a title and room for content below it.")
        return content

    @cached_property
    def columns(self) -> Layout | None:
        pairs = (one for one in self._of_the_content_master if one.is_plain and one.has_bodies(2))
        return self._best("twoObj", [one for one in pairs if one.bodies[0].box.top == one.bodies[1].box.top])

    @cached_property
    def cover(self) -> Layout:
        return self._best("title", [one for one in self._general if not one.is_plain]) or self.content

    @cached_property
    def section(self) -> Layout:
        return self._best("secHead", [one for one in self._general if one.kind == "secHead"]) or self.cover

    @property
    def _of_the_content_master(self) -> list[Layout]:
        """A slide that is added to a deck must not bring in a design which its neighbours do not have."""
        return [one for one in self._general if not self._favour or one.master == self.content.master]

    def _with_text_box(self, layout: Layout) -> Layout:
        """For a design whose slides have only a title: content goes where a person would draw it."""
        title, foot = layout.title.box, self.page.height * 0.88
        top = title.top + title.height + 10
        box = title._replace(top=top, height=foot - top)
        level = Level(_DEFAULT_SIZE, 0, 0, LINE_HEIGHT, has_bullet=False)
        padding = (2 * _INSETS["lIns"], 2 * _INSETS["tIns"])
        return replace(layout, bodies=(Frame("", "", "", box, padding, (level,)),))


def _layout(package: Package, part: str, master: str) -> Layout | None:
    root = package.tree(part)
    found = (_frame(shape, package.tree(master)) for shape in select(root, f"{PLACEHOLDERS}/../../.."))
    frames = [frame for frame in found if frame.box.width]
    bodies = sorted((frame for frame in frames if frame.kind in _BODIES), key=lambda frame: frame.box.left)
    title = next((frame for frame in frames if frame.kind in _TITLES), None)
    # Many a house design has a plain text placeholder where the title goes.
    if (
        not title
        and bodies
        and (top := min(bodies, key=lambda frame: frame.box.top)).box.height < _LEAST_BODY
    ):
        bodies.remove(title := top)
    if title is None:
        return None
    margins = [frame for frame in frames if frame.kind in _MARGINS]
    others = sum(frame.kind not in (*_TITLES, *_BODIES, *_MARGINS, "dt") for frame in frames)
    name, pictures = select(root, "string(p:cSld/@name)"), tuple(one for one in frames if one.kind == "pic")
    kind = root.get("type", "")
    return Layout(part, master, kind, title, tuple(bodies), tuple(margins), others, name, pictures)


def _frame(shape: Element, master: Element) -> Frame:
    (placeholder,) = select(shape, "*/p:nvPr/p:ph")
    kind, index = placeholder.get("type", "obj"), int(placeholder.get("idx", 0))
    family = "title" if kind in _TITLES else "body" if kind in _BODIES else "other"
    lineage = [shape, *select(master, f".//p:sp[.//p:ph[@type='{family}']]")[:1]]
    styles = [style for one in lineage for style in select(one, "p:txBody/a:lstStyle")]
    styles += select(master, f"p:txStyles/p:{family}Style")
    left, top, right, bottom = (
        _points(lineage, f".//a:bodyPr/@{side}", inset) for side, inset in _INSETS.items()
    )
    # The master's placeholder from which it takes its place, where it states none.
    model = kind if kind in (*_MARGINS, "dt") else "title" if kind in _TITLES else "body"
    places = [shape, *select(master, f"{PLACEHOLDERS}[@type='{model}']/../../..")[:1]]
    identity = f' type="{escape(kind)}"' * (kind != "obj") + f' idx="{index}"' * bool(index)
    return Frame(
        kind,
        f"<p:ph{identity}/>",
        "".join(select(shape, ".//a:t/text()")),
        Box(*(_points(places, f"(p:spPr/a:xfrm | p:xfrm)/*/@{name}", 0) for name in ("x", "y", "cx", "cy"))),
        (left + right, top + bottom),
        tuple(_level(styles, number) for number in range(1, 10 if family == "body" else 2)),
        next((each for style in styles for each in select(style, "a:lvl1pPr/@algn")), "") == "ctr",
    )


def _points(sources: list[Element], path: str, default: float) -> float:
    """The length in the first of the sources that gives one."""
    return next((int(value) / EMU_PER_POINT for one in sources for value in select(one, path)), default)


def _level(styles: list[Any], number: int) -> Level:
    found = [one for style in styles for one in style.iterchildren(f"{{*}}lvl{number}pPr")]

    def first(path: str) -> Any:
        return next((match for one in found for match in one.iterfind(path)), None)

    def spacing(name: str, default: float) -> float:
        """In points. It is given either in points or as a share of the line."""
        given = first(f"{{*}}{name}/*")
        if given is None:
            return default
        value = given.get("val")
        share = float(value[:-1]) / 100 if value.endswith("%") else float(value) / 100_000
        return float(value) / 100 if given.tag.endswith("spcPts") else share * size * LINE_HEIGHT

    sized, indented = first("{*}defRPr[@sz]"), next((one for one in found if one.get("marL")), None)
    size = _DEFAULT_SIZE if sized is None else max(int(sized.get("sz")) / 100, 1)
    marks = (
        child.tag for one in found for child in one if child.tag.endswith(("buNone", "buChar", "buBlip"))
    )
    return Level(
        size,
        0 if indented is None else int(indented.get("marL")) / EMU_PER_POINT,
        spacing("spcBef", 0) + spacing("spcAft", 0),
        spacing("lnSpc", size * LINE_HEIGHT) / size,
        not next(marks, "buNone").endswith("buNone"),
    )
