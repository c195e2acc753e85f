"""The small pieces of a chart's XML: type, lines, labels and copies of cells."""

from typing import NamedTuple

from lxml import etree

from artifacts.documents.formats.ooxml.chart_plan import Area, Cells
from artifacts.documents.formats.ooxml.chart_sources import store
from artifacts.documents.formats.ooxml.markup import DRAWINGS, emu, escape
from artifacts.documents.formats.ooxml.paint import Paint, Palette

CHART = f"{DRAWINGS}/chart"
NO_LINE = "<a:ln><a:noFill/></a:ln>"
CLEAR = f"<c:spPr><a:noFill/>{NO_LINE}</c:spPr>"
LABEL_PARTS = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


def settings(**values: object) -> str:
    """Elements that have only a value, in this order."""
    return "".join(f'<c:{name} val="{value}"/>' for name, value in values.items() if value is not None)


def number_format(code: str) -> str:
    return f'<c:numFmt formatCode="{escape(code)}" sourceLinked="0"/>'


def line(paint: Paint, width: float) -> str:
    return f'<a:ln w="{emu(width)}" cap="rnd">{paint.fill}<a:round/></a:ln>'


def showing(*names: str) -> str:
    return settings(**{f"show{name}": int(name in names) for name in LABEL_PARTS})


def source(tag: str, cells: Cells) -> str:
    holder = etree.Element(f"{{{CHART}}}{tag}", nsmap={"c": CHART})
    store(holder, cells.stored, cells.reference)
    return etree.tostring(holder, encoding="unicode")


class Pen(NamedTuple):
    """`size` is in points. A font that is empty is the theme's. `width` and `height` are the chart's, in ems."""

    palette: Palette
    size: float
    width: float
    height: float
    language: str = ""
    font: str = ""
    east_asian_font: str = ""

    def _run(self, tag: str, paint: Paint, scale: float, is_bold: bool) -> str:
        fonts = {"latin": self.font, "ea": self.east_asian_font}
        named = "".join(f'<a:{script} typeface="{escape(name)}"/>' for script, name in fonts.items() if name)
        language = self.language and f' lang="{self.language}"'
        size = round(self.size * scale * 2) * 50
        return f'<a:{tag}{language} sz="{size}" b="{is_bold:d}">{paint.fill}{named}</a:{tag}>'

    def text(self, paint: Paint, is_bold: bool = False, body: str = "") -> str:
        looks = self._run("defRPr", paint, 1, is_bold)
        return (
            f"<c:txPr><a:bodyPr{body}/><a:lstStyle/><a:p><a:pPr>{looks}</a:pPr><a:endParaRPr/></a:p></c:txPr>"
        )

    def title(
        self,
        text: str,
        paint: Paint,
        scale: float = 1,
        at: tuple[float, float] | None = None,
        body: str = "",
        is_over: bool = False,
    ) -> str:
        """One in larger type is bold. `at` is its top left corner."""
        if not text:
            return ""
        default, own = (self._run(tag, paint, scale, scale > 1) for tag in ("defRPr", "rPr"))
        align = ' algn="l"' * bool(at)
        lines = "".join(
            f"<a:p><a:pPr{align}>{default}</a:pPr><a:r>{own}<a:t>{escape(each)}</a:t></a:r></a:p>"
            for each in text.splitlines()
        )
        rich = f"<c:rich><a:bodyPr{body}/><a:lstStyle/>{lines}</c:rich>"
        place = self.layout(at and Area(*at, 0, 0)) + settings(overlay=int(is_over))
        return f"<c:title><c:tx>{rich}</c:tx>{place}</c:title>"

    def layout(self, area: Area | None, target: str | None = None) -> str:
        if area is None:
            return "<c:layout/>"
        x, y, w, h = (
            round(each / whole, 4) for each, whole in zip(area, (self.width, self.height) * 2, strict=True)
        )
        placed = settings(layoutTarget=target, xMode="edge", yMode="edge", x=x, y=y, w=w or None, h=h or None)
        return f"<c:layout><c:manualLayout>{placed}</c:manualLayout></c:layout>"

    def label(
        self,
        code: str,
        paint: Paint,
        place: str | None,
        *shown: str,
        is_bold: bool = False,
        plate: str = CLEAR,
    ) -> str:
        """What one point's label has, and likewise a series' labels."""
        looks = self.text(paint, is_bold, ' wrap="none"')
        between = "\n" if "Percent" in shown else " " if place == "r" else ": "
        separator = shown[1:] and f"<c:separator>{between}</c:separator>"
        return (
            f"{number_format(code)}{plate}{looks}{settings(dLblPos=place)}{showing(*shown)}{separator or ''}"
        )
