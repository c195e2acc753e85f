"""Pictures and charts in a Word document."""

import io
from itertools import count
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.part import Part

from artifacts.documents.content.written_blocks import Chart, Picture
from artifacts.documents.formats.ooxml.new_package import DRAWING, emu, escape
from artifacts.documents.formats.word.writing.page_setup import Stationery

_DRAWINGS = "http://schemas.openxmlformats.org/drawingml/2006"
_CHART_HEIGHT = 210


class Figures:
    """Each method returns the run that shows the figure."""

    def __init__(self, stationery: Stationery) -> None:
        self._stationery = stationery
        self._part: Any = stationery.document.part
        # Above the ids of a template's logos.
        self._ids = count(1000)

    def picture(self, picture: Picture) -> str:
        # Room is left for the heading and the caption that have to stay with it.
        scale = min(1, self._stationery.width / picture.width, self._stationery.height * 0.8 / picture.height)
        width, height = picture.width * scale, picture.height * scale
        link, _ = self._part.get_or_add_image(io.BytesIO(picture.data))
        content = (
            f'<pic:pic xmlns:pic="{_DRAWINGS}/picture"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/>'
            f'<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/>'
            '</a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
            f'<a:ext cx="{emu(width)}" cy="{emu(height)}"/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
        )
        return self._inline("picture", content, width, height, picture.description)

    def chart(self, chart: Chart) -> str:
        # Imported late: it brings in the libraries for slides and for workbooks.
        from artifacts.documents.formats.ooxml import chart_writer

        language, width = self._stationery.details.language, self._stationery.width
        space, workbook = chart_writer.detached(chart, language, size=9, width=width)
        package = self._part.package
        data = Part(package.next_partname("/word/embeddings/data%d.xlsx"), CONTENT_TYPE.SML_SHEET, workbook)
        part = Part(package.next_partname("/word/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART)
        space.get_or_add_externalData().rId = part.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)
        part._blob = serialize_part_xml(space)
        link = self._part.relate_to(part, RELATIONSHIP_TYPE.CHART)
        content = f'<c:chart xmlns:c="{_DRAWINGS}/chart" r:id="{link}"/>'
        return self._inline("chart", content, width, _CHART_HEIGHT, chart.description)

    def _inline(self, kind: str, content: str, width: float, height: float, description: str) -> str:
        number = next(self._ids)
        return (
            f'<w:r><w:drawing><wp:inline xmlns:wp="{_DRAWINGS}/wordprocessingDrawing"'
            ' distT="0" distB="0" distL="0" distR="0">'
            f'<wp:extent cx="{emu(width)}" cy="{emu(height)}"/>'
            f'<wp:docPr id="{number}" name="{kind.title()} {number}" descr="{escape(description)}"/>'
            f'<a:graphic xmlns:a="{DRAWING}"><a:graphicData uri="{_DRAWINGS}/{kind}">{content}'
            "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
        )
