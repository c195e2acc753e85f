"""Paragraphs and tables as a slide's XML. Whatever the layout already says is left for it to say."""

from collections.abc import Sequence

from artifacts.documents.content.blocks import Align, Heading, ListItem, Paragraph, Role
from artifacts.documents.content.language import east_asian_tag
from artifacts.documents.content.spans import Span, restyled, spans_of
from artifacts.documents.content.theme import Theme
from artifacts.documents.formats.ooxml.markup import emu, escape
from artifacts.documents.formats.slides.contrast import NO_STYLE
from artifacts.documents.formats.slides.writing.design import LINE_HEIGHT, Design, Frame
from artifacts.documents.formats.slides.writing.markup import fill
from artifacts.documents.formats.slides.writing.pieces import (
    CELL_PADDING,
    INDENT,
    NUMBER_ROOM,
    Grid,
    Passage,
    Row,
)

_ALIGNS = {Align.LEFT: "l", Align.CENTER: "ctr", Align.RIGHT: "r"}
_ROLE_COLOURS = {Role.QUOTE: "accent1"}
_HIGHEST_START = 32_767
# It suits a dark design as well as a light one.
_WASH = '<a:solidFill><a:schemeClr val="accent1"><a:alpha val="10000"/></a:schemeClr></a:solidFill>'


class Typesetter:
    """For one slide, whose part holds its links."""

    def __init__(self, design: Design, part: str) -> None:
        self._design = design
        self._part = part

    def runs(self, text: str, size: float | None = None, colour: str = "") -> str:
        xml = ""
        for span in spans_of(text):
            look = self._look(span, size, colour)
            lines = (
                f"<a:r>{look}<a:t>{escape(line)}</a:t></a:r>" * bool(line) for line in span.text.split("\n")
            )
            xml += f"<a:br>{look}</a:br>".join(lines)
        return xml or self._look(Span(""), size, "").replace("a:rPr", "a:endParaRPr")

    def _look(self, span: Span, size: float | None, colour: str) -> str:
        language = self._design.details.language
        tag = language.tag if span.text.isascii() else east_asian_tag(language) or language.tag
        marks = f' lang="{tag}" altLang="{language.latin_tag}"' + (
            f' sz="{round(size * 100)}"' if size else ""
        )
        marks += ' b="1"' * span.bold + ' i="1"' * span.italic + ' u="sng"' * span.underline
        marks += ' strike="sngStrike"' * span.strike
        marks += ' baseline="30000"' if span.superscript else ' baseline="-25000"' * span.subscript
        inner = fill(colour) if colour else ""
        inner += f'<a:latin typeface="{escape(self._design.details.theme.code_font)}"/>' if span.code else ""
        inner += f'<a:ea typeface="{self._design.font}"/>' if self._design.font else ""
        if span.link and not span.link.startswith("#"):
            key = self._design.package.relate(self._part, "hyperlink", span.link, external=True)
            inner += f'<a:hlinkClick r:id="{key}"/>'
        return f"<a:rPr{marks}>{inner}</a:rPr>"

    def paragraphs(self, passages: Sequence[Passage], frame: Frame) -> str:
        xml = ""
        # For each level, the number at which its list began on this slide, and the one that would come next.
        counting: dict[int, tuple[int, int]] = {}
        for passage in passages:
            block, level = passage.block, passage.level
            style = frame.levels[min(level, len(frame.levels) - 1)]
            start, expected = counting.get(level, (0, None))
            counting = {above: state for above, state in counting.items() if above < level}
            place, mark = f' marL="{emu(passage.indent)}" indent="0"', "<a:buNone/>"
            if isinstance(block, ListItem) and not passage.is_rest:
                hanging = f' marL="{emu(passage.indent)}" indent="{emu(-INDENT - NUMBER_ROOM)}"'
                if block.number is not None:
                    start = start if block.number == expected else block.number
                    counting[level] = start, block.number + 1
                    first = f' startAt="{min(max(start, 1), _HIGHEST_START)}"' * (start != 1)
                    place = hanging
                    mark = f'<a:buFont typeface="+mj-lt"/><a:buAutoNum type="arabicPeriod"{first}/>'
                elif style.has_bullet:
                    place = mark = ""
                else:
                    place = f' marL="{emu(passage.indent)}" indent="{emu(-INDENT)}"'
                    mark = '<a:buFont typeface="Arial"/><a:buChar char="•"/>'
            text, colour = block.text, ""
            if isinstance(block, Heading):
                text, colour = restyled(text, bold=True), "accent1"
                above = 0 if passage is passages[0] else round(passage.gap * 100)
                mark = f'<a:spcBef><a:spcPts val="{above}"/></a:spcBef>{mark}' if above else mark
            elif isinstance(block, Paragraph):
                text = restyled(text, code=True) if block.role is Role.CODE else text
                colour = _ROLE_COLOURS.get(block.role, "")
            runs = self.runs(text, None if passage.size == style.size else passage.size, colour)
            xml += f'<a:p><a:pPr lvl="{level}"{place}>{mark}</a:pPr>{runs}</a:p>'
        return xml

    def table(self, rows: Sequence[Row]) -> str:
        grid = rows[0].grid
        has_header = bool(grid.header_height)
        header = Row(grid, grid.table.rows[0], grid.header_height)
        xml = self._row(header, fill("accent1"), "bg1") * has_header
        xml += "".join(self._row(row, _WASH if row.is_total else "", "") for row in rows)
        columns = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in grid.widths)
        return (
            f'<a:tbl><a:tblPr firstRow="{has_header:d}" lastRow="{rows[-1].is_total:d}">'
            f"<a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr><a:tblGrid>{columns}</a:tblGrid>{xml}</a:tbl>"
        )

    def _row(self, row: Row, background: str, colour: str) -> str:
        cells = ""
        # In points: with an East Asian font's own line height, the table would grow over what lies below it.
        leading = f'<a:lnSpc><a:spcPts val="{round(row.grid.size * LINE_HEIGHT * 100)}"/></a:lnSpc>'
        for text, align, inset in zip(row.cells, row.grid.table.column_aligns, row.grid.insets, strict=True):
            runs = self.runs(
                restyled(text, bold=True) if background else text, row.grid.size, colour or "tx1"
            )
            cells += (
                f'<a:tc><a:txBody><a:bodyPr/><a:p><a:pPr algn="{_ALIGNS[align]}">{leading}</a:pPr>{runs}</a:p>'
                f"</a:txBody>{_cell_look(row.grid, inset, background, self._design.details.theme)}</a:tc>"
            )
        return f'<a:tr h="{emu(row.height)}">{cells}</a:tr>'


def _cell_look(grid: Grid, inset: float, background: str, theme: Theme) -> str:
    rule = f'<a:solidFill><a:srgbClr val="{theme.line}"/></a:solidFill>'
    across, down = emu(CELL_PADDING[0]), emu(grid.padding)
    sides = "".join(f'<a:ln{side} w="0"><a:noFill/></a:ln{side}>' for side in "LR")
    sides += "".join(f'<a:ln{side} w="9525">{rule}</a:ln{side}>' for side in "TB")
    return (
        f'<a:tcPr marL="{across + emu(inset)}" marR="{across}" marT="{down}" marB="{down}" anchor="ctr">'
        f"{sides}{background or '<a:noFill/>'}</a:tcPr>"
    )
