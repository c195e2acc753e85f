"""The shapes of a slide: text, tables, pictures and charts, each in the place that was found for it."""

from itertools import count

from artifacts.documents.content.blocks import Chart, Picture
from artifacts.documents.content.text_width import line_count
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.markup import DRAWINGS, emu, escape
from artifacts.documents.formats.ooxml.media import add_picture
from artifacts.documents.formats.slides.writing.design import LINE_HEIGHT, Design, Frame
from artifacts.documents.formats.slides.writing.markup import (
    Box,
)
from artifacts.documents.formats.slides.writing.pages import Placed
from artifacts.documents.formats.slides.writing.pieces import Figures, Passage, Row
from artifacts.documents.formats.slides.writing.text import Typesetter

_CHART_SIZE, _CAPTION_SIZE = 14, 14
_GUTTER = 24
# A small picture is enlarged, but not until it blurs.
_MAX_ENLARGEMENT = 2


class Shapes:
    """`xml` has those that were drawn for the slide `part`, with ids from `first_id` on."""

    def __init__(self, design: Design, part: str, first_id: int, where: str, findings: list[Finding]) -> None:
        self.part = part
        self.xml: list[str] = []
        self._design = design
        self._findings = findings
        self._where = where
        self._type = Typesetter(design, part)
        self._ids = count(first_id)
        self._taken: set[str] = set()

    def draw(self, placed: Placed) -> None:
        first = placed.pieces[0]
        if isinstance(first, Figures):
            self._figures(first, placed)
        elif isinstance(first, Row):
            self._table([row for row in placed.pieces if isinstance(row, Row)], placed)
        else:
            passages = [piece for piece in placed.pieces if isinstance(piece, Passage)]
            is_inherited = placed.frame.reference and placed.box.xml == placed.frame.box.xml
            moved = None if is_inherited else placed.box
            self._text("Text", placed.frame, self._type.paragraphs(passages, placed.frame), moved)

    def _overflow(self, message: str) -> None:
        self._findings.append(Finding("text_overflow", message, self._where, Severity.ERROR))

    def _identity(self, name: str, description: str = "") -> str:
        number = next(self._ids)
        return f'<p:cNvPr id="{number}" name="{name} {number - 1}" descr="{escape(description)}"/>'

    def _claim(self, placed: Placed) -> str:
        """A table or a figure takes the placeholder if no text will."""
        is_alone = placed.box == placed.frame.box and placed.frame.reference not in self._taken
        self._taken.add(placed.frame.reference)
        return placed.frame.reference if is_alone and placed.frame.kind == "obj" else ""

    def _text(self, name: str, frame: Frame, paragraphs: str, box: Box | None = None) -> None:
        place = f'<a:xfrm>{box.xml}</a:xfrm><a:prstGeom prst="rect"/>' if box else ""
        nature = (
            '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>' if frame.reference else '<p:cNvSpPr txBox="1"/>'
        )
        self.xml.append(
            f"<p:sp><p:nvSpPr>{self._identity(name)}{nature}"
            f"<p:nvPr>{frame.reference}</p:nvPr></p:nvSpPr><p:spPr>{place}</p:spPr>"
            f"<p:txBody><a:bodyPr/><a:lstStyle/>{paragraphs}</p:txBody></p:sp>"
        )

    def _table(self, rows: list[Row], placed: Placed) -> None:
        grid = rows[0].grid
        height = grid.header_height + sum(row.height for row in rows)
        if not grid.fits or height > placed.frame.box.height + 1:
            self._overflow("The table has too many columns for a slide: split it, or make an xlsx.")
        head = f"{self._identity('Table')}<p:cNvGraphicFramePr/><p:nvPr>{self._claim(placed)}</p:nvPr>"
        self._graphic("table", head, placed.box._replace(height=height), self._type.table(rows))

    def _graphic(self, kind: str, head: str, box: Box, content: str) -> None:
        self.xml.append(
            f"<p:graphicFrame><p:nvGraphicFramePr>{head}</p:nvGraphicFramePr><p:xfrm>{box.xml}</p:xfrm>"
            f'<a:graphic><a:graphicData uri="{DRAWINGS}/{kind}">{content}</a:graphicData></a:graphic>'
            "</p:graphicFrame>"
        )

    def _figures(self, piece: Figures, placed: Placed) -> None:
        width = (placed.box.width - _GUTTER * (len(piece.figures) - 1)) / len(piece.figures)
        for index, figure in enumerate(piece.figures):
            box = placed.box._replace(left=placed.box.left + index * (width + _GUTTER), width=width)
            if isinstance(figure, Chart):
                self._chart(figure, box, self._claim(placed))
            else:
                self._picture(figure, box, self._claim(placed))

    def _chart(self, chart: Chart, box: Box, reference: str) -> None:
        # Imported late: it brings in the libraries for slides and for workbooks.
        from artifacts.documents.formats.ooxml.chart_writer import add_chart

        content = add_chart(
            self._design.package, self.part, chart, self._design.details, _CHART_SIZE, box.width
        )
        locks = '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>'
        head = f"{self._identity('Chart', chart.description)}{locks}<p:nvPr>{reference}</p:nvPr>"
        self._graphic("chart", head, box, content)

    def _picture(self, picture: Picture, box: Box, reference: str) -> None:
        lines = line_count(picture.caption.text, _CAPTION_SIZE, box.width) if picture.caption else 0
        caption = min(lines * _CAPTION_SIZE * LINE_HEIGHT + 8 * bool(lines), box.height / 2)
        scale = min(box.width / picture.width, (box.height - caption) / picture.height, _MAX_ENLARGEMENT)
        width, height = picture.width * scale, picture.height * scale
        place = Box(box.left + (box.width - width) / 2, box.top, width, height)
        key = add_picture(self._design.package, self.part, picture)
        self.xml.append(
            f"<p:pic><p:nvPicPr>{self._identity('Picture', picture.description)}<p:cNvPicPr>"
            f'<a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr>{reference}</p:nvPr></p:nvPicPr>'
            f'<p:blipFill><a:blip r:embed="{key}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>'
            f'<p:spPr><a:xfrm>{place.xml}</a:xfrm><a:prstGeom prst="rect"/></p:spPr></p:pic>'
        )
        if picture.caption:
            below = box._replace(top=box.top + height, height=caption)
            runs = self._type.runs(picture.caption.text, _CAPTION_SIZE, "tx1")
            self.xml.append(
                f'<p:sp><p:nvSpPr>{self._identity("Caption")}<p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr>'
                f'<p:spPr><a:xfrm>{below.xml}</a:xfrm><a:prstGeom prst="rect"/></p:spPr><p:txBody>'
                f'<a:bodyPr wrap="square" lIns="0" tIns="{emu(8)}" rIns="0" bIns="0"/>'
                f'<a:p><a:pPr algn="ctr"/>{runs}</a:p></p:txBody></p:sp>'
            )
