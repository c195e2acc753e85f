"""The shapes of a slide: text, tables, pictures and charts, each in the place that was found for it."""

from dataclasses import replace
from itertools import count

from artifacts.documents.content.blocks import Align, Chart, Diagram, Paragraph, Picture
from artifacts.documents.findings import Finding, Severity
from artifacts.documents.formats.ooxml.markup import DRAWINGS, emu, escape
from artifacts.documents.formats.ooxml.media import add_picture
from artifacts.documents.formats.slides.writing.design import Design
from artifacts.documents.formats.slides.writing.frames import Frame
from artifacts.documents.formats.slides.writing.markup import RECTANGLE, Box, fill, outline, picture_xml
from artifacts.documents.formats.slides.writing.pages import Placed, Shape
from artifacts.documents.formats.slides.writing.panels import Panel, callout_panels, height_of, set_text
from artifacts.documents.formats.slides.writing.photos import kept_of, whole_in
from artifacts.documents.formats.slides.writing.pieces import Boxed, Figures, Passage, Row
from artifacts.documents.formats.slides.writing.tables import pictures_in, table_xml
from artifacts.documents.formats.slides.writing.text import Typesetter
from artifacts.documents.formats.slides.writing.topics import caption_text

_CHART_SIZE, _CAPTION_SIZE = 16, 14
_DIAGRAM_SIZE, _LEAST_DIAGRAM_SIZE = 26, 8
_GUTTER = 24
_IN_PLACEHOLDER = '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
_DECORATIVE = (
    '<a:extLst><a:ext uri="{C183D7F6-B498-43B3-948B-1728B52AA6E4}"><adec:decorative val="1"'
    ' xmlns:adec="http://schemas.microsoft.com/office/drawing/2017/decorative"/></a:ext></a:extLst>'
)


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
        # Describes a picture that has no words of its own.
        self._subject = ""

    def draw(self, placed: Shape) -> None:
        if isinstance(placed, Panel):
            self._panel(placed)
        elif isinstance(first := placed.pieces[0], Boxed):
            box = placed.box._replace(height=first.height)
            for panel in callout_panels(first.passages, box, self._design, first.callout.kind):
                self._panel(panel)
        elif isinstance(first, Figures):
            self._figures(first, placed)
        elif isinstance(first, Row):
            self._table([row for row in placed.pieces if isinstance(row, Row)], placed)
        else:
            passages = [piece for piece in placed.pieces if isinstance(piece, Passage)]
            frame = placed.frame
            is_inherited = frame.reference and not frame.is_moved and placed.box.xml == frame.box.xml
            self._text(
                "Text", frame, self._type.paragraphs(passages, frame), None if is_inherited else placed.box
            )

    def _overflow(self, message: str) -> None:
        self._findings.append(Finding("text_overflow", message, self._where, Severity.ERROR))

    def _identity(self, name: str, description: str = "", more: str = "") -> str:
        number = next(self._ids)
        return f'<p:cNvPr id="{number}" name="{name} {number - 1}" descr="{escape(description)}">{more}</p:cNvPr>'

    def _claim(self, placed: Placed) -> str:
        """A table or a figure takes the placeholder if no text will."""
        is_alone = placed.box == placed.frame.box and placed.frame.reference not in self._taken
        self._taken.add(placed.frame.reference)
        return placed.frame.reference if is_alone and placed.frame.kind in ("obj", "pic") else ""

    def _text(
        self, name: str, frame: Frame, paragraphs: str, box: Box | None = None, insets: str = ""
    ) -> None:
        place = f"<a:xfrm>{box.xml}</a:xfrm>{RECTANGLE}" if box else ""
        nature = _IN_PLACEHOLDER if frame.reference else '<p:cNvSpPr txBox="1"/>'
        self.xml.append(
            f"<p:sp><p:nvSpPr>{self._identity(name)}{nature}"
            f"<p:nvPr>{frame.reference}</p:nvPr></p:nvSpPr><p:spPr>{place}</p:spPr>"
            f"<p:txBody><a:bodyPr{insets}/><a:lstStyle/>{paragraphs}</p:txBody></p:sp>"
        )

    def _panel(self, panel: Panel) -> None:
        nature, text = "<p:cNvSpPr/>", ""
        if panel.passages:
            is_bare = not (panel.fill or panel.outline)
            nature = _IN_PLACEHOLDER if panel.reference else f'<p:cNvSpPr txBox="{is_bare:d}"/>'
            sides = zip("ltrb", panel.insets, strict=True)
            insets = " ".join(f'{side}Ins="{emu(inset)}"' for side, inset in sides)
            text = (
                f'<p:txBody><a:bodyPr wrap="square" {insets} anchor="{panel.anchor}"><a:normAutofit/></a:bodyPr>'
                f"<a:lstStyle/>{self._type.paragraphs(panel.passages, None)}</p:txBody>"
            )
        self.xml.append(
            f"<p:sp><p:nvSpPr>{self._identity(panel.name, more=_DECORATIVE * (not text))}{nature}"
            f"<p:nvPr>{panel.reference}</p:nvPr></p:nvSpPr><p:spPr><a:xfrm>{panel.box.xml}</a:xfrm>"
            f"{panel.geometry}{fill(panel.fill)}{outline(panel.outline)}</p:spPr>{text}</p:sp>"
        )

    def _table(self, rows: list[Row], placed: Placed) -> None:
        grid = rows[0].grid
        height = grid.header_height + sum(row.height for row in rows)
        if not grid.fits or height > placed.frame.box.height + 1:
            self._overflow("The table has too many columns for a slide: split it, or make an xlsx.")
        about = ", ".join(filter(None, grid.table.rows[0]))
        head = f"{self._identity('Table', about)}<p:cNvGraphicFramePr/><p:nvPr>{self._claim(placed)}</p:nvPr>"
        self._graphic(
            "table", head, placed.box._replace(height=height), table_xml(rows, self._type, self._design)
        )
        for picture, box in pictures_in(rows, placed.box):
            self._picture(picture, box)

    def _graphic(self, kind: str, head: str, box: Box, content: str) -> None:
        self.xml.append(
            f"<p:graphicFrame><p:nvGraphicFramePr>{head}</p:nvGraphicFramePr><p:xfrm>{box.xml}</p:xfrm>"
            f'<a:graphic><a:graphicData uri="{DRAWINGS}/{kind}">{content}</a:graphicData></a:graphic>'
            "</p:graphicFrame>"
        )

    def _figures(self, piece: Figures, placed: Placed) -> None:
        for figure, box in zip(
            piece.figures, placed.box.across([1] * len(piece.figures), _GUTTER), strict=True
        ):
            words = caption_text(figure.caption)
            size = round(_CAPTION_SIZE * self._design.unit)
            ink, align = self._design.palette.muted, getattr(figure, "align", None) or Align.CENTER
            caption = set_text([Paragraph(words)] * bool(words), box.width, size, ink, align=align)
            below = min(height_of(caption) + 8, box.height / 2) if caption else 0
            place = box.less(bottom=below)
            if isinstance(figure, Chart):
                self._chart(figure, place, self._claim(placed))
            elif isinstance(figure, Diagram):
                self._diagram(figure, place)
            elif piece.is_cropped:
                self._picture(figure, place, self._claim(placed))
            else:
                self._picture(figure, place := whole_in(figure, place), self._claim(placed))
            if caption:
                self._panel(
                    Panel("Caption", box._replace(top=place.bottom, height=below), caption, (0, 8, 0, 0))
                )

    def _chart(self, chart: Chart, box: Box, reference: str) -> None:
        # Imported late: it brings in the library for workbooks.
        from artifacts.documents.formats.ooxml.chart_writer import add_chart

        design = self._design
        details = replace(design.details, theme=design.theme)
        content = add_chart(
            design.package, self.part, chart, details, round(_CHART_SIZE * design.unit), box.width, box.height
        )
        locks = '<p:cNvGraphicFramePr><a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr>'
        head = f"{self._identity('Chart', chart.description)}{locks}<p:nvPr>{reference}</p:nvPr>"
        self._graphic("chart", head, box, content)

    def _diagram(self, diagram: Diagram, box: Box) -> None:
        from artifacts.documents.formats.ooxml.flow_writer import slide_flowchart
        from artifacts.documents.formats.ooxml.paint import theme_in

        design, language = self._design, self._design.details.language
        theme, size = design.theme, round(_DIAGRAM_SIZE * design.unit)
        own = theme_in(design.package, self.part, theme)
        drawn = slide_flowchart(diagram.flowchart, theme, box, next(self._ids), size, language.tag, own)
        self._ids = count(drawn.next_id)
        self.xml.append(drawn.xml)
        if drawn.size < _LEAST_DIAGRAM_SIZE * design.unit:
            self._overflow("The diagram has too many boxes to be read on a slide: split it.")

    def _picture(self, picture: Picture, box: Box, reference: str = "") -> None:
        key = add_picture(self._design.package, self.part, picture)
        identity = self._identity("Picture", picture.description or self._subject)
        across, down = (round((1 - share) * 50_000) for share in kept_of(picture, box))
        crop = f'<a:srcRect l="{across}" t="{down}" r="{across}" b="{down}"/>' * bool(across or down)
        self.xml.append(picture_xml(identity, key, box, reference, crop))
