"""The presentation that is written into: which of its layouts serves what, and its room and colours."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import count

from artifacts.documents.content.details import Details
from artifacts.documents.content.theme import Manner, Theme
from artifacts.documents.errors import InputError
from artifacts.documents.formats.ooxml.markup import require_transitional, select
from artifacts.documents.formats.ooxml.theme_part import names_east_asian_font
from artifacts.documents.formats.slides.writing.blank import master_name
from artifacts.documents.formats.slides.writing.frames import (
    DEFAULT_SIZE,
    INSETS,
    LINE_HEIGHT,
    Frame,
    Layout,
    Level,
    points_in,
    read_layout,
)
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.formats.slides.writing.own_layouts import HEIGHT, Own
from artifacts.documents.formats.slides.writing.palette import Palette, palette_on
from artifacts.documents.package.parts import Package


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

    @property
    def is_revised(self) -> bool:
        """Whether the presentation had slides, which new ones are to resemble."""
        return bool(self._favour)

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
            if (found := read_layout(self.package, part, master))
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

    @property
    def text_sizes(self) -> tuple[tuple[int, int], ...]:
        """Of a heading and the text under it, largest first. All text that has the room gets the first."""
        is_large = self.content.bodies[0].levels[0].size >= 28 * self.unit
        return ((28, 26),) * is_large + ((24, 22), (22, 20), (20, 18), (20, 16), (18, 14))

    @property
    def mark(self) -> str:
        """The colour of small ornaments. A template's second accent may be any colour at all."""
        return (
            self.palette.second if self.is_own and self.manner is not Manner.MINIMAL else self.palette.accent
        )

    @cached_property
    def theme(self) -> Theme:
        """The design's own, for charts and diagrams."""
        given = self.details.theme
        return (
            given
            if self.is_own and not self.is_revised
            else replace(self.palette.theme(given), manner=self.manner)
        )

    @cached_property
    def page(self) -> Box:
        width, height = (points_in([self.root], f"p:sldSz/@{side}", HEIGHT) for side in ("cx", "cy"))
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
        level = Level(DEFAULT_SIZE, 0, 0, LINE_HEIGHT, has_bullet=False)
        padding = (2 * INSETS["lIns"], 2 * INSETS["tIns"])
        return replace(layout, bodies=(Frame("", "", "", box, padding, (level,)),))
