"""A layout as the builder sees it: its placeholders, and how much text they hold."""

from dataclasses import dataclass, replace
from typing import Any

from artifacts.documents.formats.ooxml.markup import EMU_PER_POINT, escape, select
from artifacts.documents.formats.slides.writing.markup import Box
from artifacts.documents.package.elements import Element
from artifacts.documents.package.parts import Package

LINE_HEIGHT = 1.2
PLACEHOLDERS = "p:cSld/p:spTree/*/*/p:nvPr/p:ph"
_TITLES, _BODIES, _MARGINS = ("title", "ctrTitle"), ("obj", "body", "subTitle"), ("ftr", "sldNum")
INSETS = {"lIns": 7.2, "tIns": 3.6, "rIns": 7.2, "bIns": 3.6}
# In points. A smaller placeholder is for a label, not for a slide's content.
_LEAST_BODY = 140
DEFAULT_SIZE = 18


@dataclass(frozen=True)
class Level:
    """One level of a placeholder's text. `size`, `indent` and `gap` are points; `leading` is in ems."""

    size: float
    indent: float
    gap: float
    leading: float
    has_bullet: bool
    # Or else text has to state its size, even where it is this one.
    is_inherited: bool = True

    def stated(self, size: float) -> float | None:
        return None if self.is_inherited and size == self.size else size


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


def read_layout(package: Package, part: str, master: str) -> Layout | None:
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
    samples = [line for one in lineage for line in select(one, "p:txBody/a:p")]
    left, top, right, bottom = (
        points_in(lineage, f".//a:bodyPr/@{side}", inset) for side, inset in INSETS.items()
    )
    # The master's placeholder from which it takes its place, where it states none.
    model = kind if kind in (*_MARGINS, "dt") else "title" if kind in _TITLES else "body"
    places = [shape, *select(master, f"{PLACEHOLDERS}[@type='{model}']/../../..")[:1]]
    identity = f' type="{escape(kind)}"' * (kind != "obj") + f' idx="{index}"' * bool(index)
    return Frame(
        kind,
        f"<p:ph{identity}/>",
        "".join(select(shape, ".//a:t/text()")),
        Box(
            *(points_in(places, f"(p:spPr/a:xfrm | p:xfrm)/*/@{name}", 0) for name in ("x", "y", "cx", "cy"))
        ),
        (left + right, top + bottom),
        tuple(_level(styles, samples, number) for number in range(1, 10 if family == "body" else 2)),
        next((each for style in styles for each in select(style, "a:lvl1pPr/@algn")), "") == "ctr",
    )


def points_in(sources: list[Element], path: str, default: float) -> float:
    """The length in the first of the sources that gives one."""
    return next((int(value) / EMU_PER_POINT for one in sources for value in select(one, path)), default)


def _level(styles: list[Any], samples: list[Any], number: int) -> Level:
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
    size = DEFAULT_SIZE if sized is None else max(int(sized.get("sz")) / 100, 1)
    # LibreOffice writes no styles, and takes its sizes and spacing from the sample text.
    is_inherited, depth, styled = True, str(number - 1), found
    for line in samples if sized is None else ():
        if (own := select(line, "a:r/a:rPr/@sz")) and (select(line, "string(a:pPr/@lvl)") or "0") == depth:
            size, is_inherited, found = max(int(own[0]) / 100, 1), False, [*found, *select(line, "a:pPr")]
            break
    marks = (
        child.tag for one in styled for child in one if child.tag.endswith(("buNone", "buChar", "buBlip"))
    )
    return Level(
        size,
        0 if indented is None else int(indented.get("marL")) / EMU_PER_POINT,
        spacing("spcBef", 0) + spacing("spcAft", 0),
        spacing("lnSpc", size * LINE_HEIGHT) / size,
        not next(marks, "buNone").endswith("buNone"),
        is_inherited,
    )
