"""The presentation that is written into, ours or a template's, and how much text its placeholders hold."""

from dataclasses import dataclass, replace
from typing import Any

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE

from artifacts.documents.content.details import Details
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml import new_package
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.slides.writing.blank import blank
from artifacts.documents.formats.slides.writing.markup import Box

LINE_HEIGHT = 1.2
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

    @property
    def width(self) -> float:
        return self.box.width - self.padding[0]

    @property
    def height(self) -> float:
        return self.box.height - self.padding[1]


@dataclass(frozen=True)
class Layout:
    source: Any
    kind: str
    title: Frame
    bodies: tuple[Frame, ...]
    margins: tuple[Frame, ...]
    other_placeholders: int

    def has_bodies(self, count: int) -> bool:
        return len(self.bodies) == count and all(min(one.box[2:]) >= _LEAST_BODY for one in self.bodies)


class Design:
    """`font` is the East Asian font that text has to name, where the theme names none."""

    def __init__(self, details: Details, template: Template | None, findings: list[Finding]) -> None:
        self.details = details
        self.font = ""
        self.presentation: Any
        if template is None:
            self.presentation = pptx.Presentation(blank(details.language))
            self._choose_layouts()
        else:
            with template.opened() as stream:
                self.presentation = pptx.Presentation(stream)
                self._empty(findings)
                self._choose_layouts()
                theme = self.content.source.slide_master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
                if not new_package.names_east_asian_font(theme.blob, details.language):
                    self.font = details.language.font
        new_package.describe(self.presentation.core_properties, details)

    def _empty(self, findings: list[Finding]) -> None:
        root, part = self.presentation.element, self.presentation.part
        if any(slide.element.xpath(".//a:t") for slide in self.presentation.slides):
            message = "The template's own slides were left out; to fill them in instead, use `edit`."
            findings.append(Finding("template_text_dropped", message))
        for listing in root.xpath("p:sldIdLst/* | p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"):
            listing.getparent().remove(listing)
        for key, link in list(part.rels.items()):
            if link.reltype.endswith(("/slide", "/commentAuthors", "/authors", "/viewProps", "/changesInfo")):
                part.rels.pop(key)
        new_package.drop_old_summary(part.package._rels)

    def _choose_layouts(self) -> None:
        masters = self.presentation.slide_masters
        layouts = [found for one in masters for source in one.slide_layouts if (found := _layout(source))]

        def best(kind: str, candidates: list[Layout]) -> Layout | None:
            return min(candidates, key=lambda one: (one.kind != kind, one.other_placeholders), default=None)

        plain = [
            one for one in layouts if one.title.kind != "ctrTitle" and one.kind not in ("title", "secHead")
        ]
        content = best("obj", [one for one in plain if one.has_bodies(1)])
        if content is None:
            boxed = (self._with_text_box(one) for one in plain if not one.bodies)
            content = best("titleOnly", [one for one in boxed if one.has_bodies(1)])
        if content is None:
            raise InputError("The template has no layout with a title and room for content below it.")
        self.content = content
        beside = [
            one for one in plain if one.has_bodies(2) and one.bodies[0].box.top == one.bodies[1].box.top
        ]
        self.columns = best("twoObj", beside)
        self.cover = best("title", [one for one in layouts if one not in plain]) or content
        self.section = next((one for one in layouts if one.kind == "secHead"), self.cover)

    def _with_text_box(self, layout: Layout) -> Layout:
        """For a design whose slides have only a title: content goes where a person would draw it."""
        title, foot = layout.title.box, self.presentation.slide_height.pt * 0.88
        top = title.top + title.height + 10
        box = title._replace(top=top, height=foot - top)
        level = Level(_DEFAULT_SIZE, 0, 0, LINE_HEIGHT, has_bullet=False)
        padding = (2 * _INSETS["lIns"], 2 * _INSETS["tIns"])
        return replace(layout, bodies=(Frame("", "", "", box, padding, (level,)),))


def _layout(source: Any) -> Layout | None:
    frames = [_frame(shape, source.slide_master) for shape in source.placeholders if shape.width]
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
    return Layout(source, source.element.get("type", ""), title, tuple(bodies), tuple(margins), others)


def _frame(shape: Any, master: Any) -> Frame:
    placeholder = shape.element.ph
    kind, index = placeholder.get("type", "obj"), int(placeholder.get("idx", 0))
    family = "title" if kind in _TITLES else "body" if kind in _BODIES else "other"
    lineage = [shape.element, *master.element.xpath(f".//p:sp[.//p:ph[@type='{family}']]")[:1]]
    styles = [style for one in lineage for style in one.xpath("p:txBody/a:lstStyle")]
    styles += master.element.xpath(f"p:txStyles/p:{family}Style")
    left, top, right, bottom = (
        next(
            (
                int(v) / new_package.EMU_PER_POINT
                for one in lineage
                for v in one.xpath(f".//a:bodyPr/@{side}")
            ),
            inset,
        )
        for side, inset in _INSETS.items()
    )
    lengths = (shape.left, shape.top, shape.width, shape.height)
    identity = f' type="{new_package.escape(kind)}"' * (kind != "obj") + f' idx="{index}"' * bool(index)
    return Frame(
        kind,
        f"<p:ph{identity}/>",
        "".join(shape.element.xpath(".//a:t/text()")),
        Box(*((length or 0) / new_package.EMU_PER_POINT for length in lengths)),
        (left + right, top + bottom),
        tuple(_level(styles, number) for number in range(1, 10 if family == "body" else 2)),
    )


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
        0 if indented is None else int(indented.get("marL")) / new_package.EMU_PER_POINT,
        spacing("spcBef", 0) + spacing("spcAft", 0),
        spacing("lnSpc", size * LINE_HEIGHT) / size,
        not next(marks, "buNone").endswith("buNone"),
    )
