"""The XML of runs: text that states only how it differs from its style, links, fields, footnotes and pictures."""

from functools import cached_property
from itertools import groupby

from artifacts.documents.content.blocks import Picture
from artifacts.documents.content.language import east_asian_tag, serif_font
from artifacts.documents.formats.ooxml.markup import emu, escape
from artifacts.documents.formats.pdf_to_word.fonts import HEI, KAI, MING
from artifacts.documents.formats.pdf_to_word.lettering import readable, storable
from artifacts.documents.formats.pdf_to_word.model import Figure, Line, Look, Run, text_of
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.fields import field, text_run
from artifacts.documents.formats.word.writing.figures import sized_picture_run
from artifacts.documents.formats.word.writing.notes import Footnotes
from artifacts.documents.formats.word.writing.properties import size_xml

_KAI_FONTS = {"zh-TW": "DFKai-SB", "zh-CN": "KaiTi"}


class Runs:
    """`part` is the one that is being written. `plain` are the fonts that need no naming."""

    def __init__(self, design: Design) -> None:
        self._design, self.part, language = design, design.main, design.details.language
        serif = serif_font(language)
        self._east_asian = {
            HEI: language.font,
            MING: serif,
            KAI: _KAI_FONTS.get(east_asian_tag(language), serif),
        }
        self.plain: tuple[str, ...] = ()

    def xml(self, runs: list[Run], style: Look) -> str:
        xml = ""
        for link, linked in groupby(runs, key=lambda run: run.look.link):
            own = "".join(
                self._run(alike[0]._replace(text=text_of(alike)), style)
                for _, group in groupby(linked, key=lambda run: id(run) if any(run[2:]) else run.look)
                if (alike := list(group))
            )
            key = link and self._design.package.relate(self.part, "hyperlink", link, external=True)
            xml += f'<w:hyperlink r:id="{key}">{own}</w:hyperlink>' if link else own
        return xml

    def look(self, look: Look, style: Look) -> str:
        xml = (
            self.font(look.font)
            if look.font != style.font and (look.font not in self.plain or style.font not in self.plain)
            else ""
        )
        for name, own, usual in (("b", look.bold, style.bold), ("i", look.italic, style.italic)):
            xml += f'<w:{name} w:val="{own:d}"/>' * (own != usual)
        xml += "<w:strike/>" * look.strike + f'<w:color w:val="{look.colour}"/>' * (
            look.colour != style.colour
        )
        xml += size_xml(look.size) * (look.size not in (0, style.size))
        xml += '<w:highlight w:val="yellow"/>' * look.is_doubtful + '<w:u w:val="single"/>' * look.underline
        xml += '<w:shd w:val="clear" w:color="auto" w:fill="404040"/>' * look.is_shaded
        return xml + f'<w:vertAlign w:val="{look.shift}"/>' * bool(look.shift)

    def font(self, font: str) -> str:
        if font in self._east_asian:
            return f'<w:rFonts w:eastAsia="{self._east_asian[font]}"/>' * bool(self._east_asian[font])
        return f'<w:rFonts w:ascii="{escape(font)}" w:hAnsi="{escape(font)}"/>' * bool(font)

    def afloat(self, figure: Figure, line: Line, before: float) -> str:
        """It keeps its place beside the paragraph that begins with `line`."""
        place = "".join(
            f'<wp:position{axis} relativeFrom="{origin}"><wp:posOffset>{emu(offset)}</wp:posOffset></wp:position{axis}>'
            for axis, origin, offset in (
                ("H", "column", figure.box.left - line.left),
                ("V", "page", 0)
                if figure.wrap == "page"
                else ("V", "paragraph", before + line.box.top - figure.box.top),
            )
        )
        is_behind = figure.wrap != "square"
        anchor = f'simplePos="0" relativeHeight="1" behindDoc="{is_behind:d}"'
        anchor += ' locked="0" layoutInCell="1" allowOverlap="1"'
        wrap = "<wp:wrapNone/>" if is_behind else '<wp:wrapSquare wrapText="largest"/>'
        xml = self._picture(figure).replace("wp:inline", "wp:anchor").replace("<wp:docPr", f"{wrap}<wp:docPr")
        xml = xml.replace('distL="0" distR="0"', f'distL="{emu(6)}" distR="{emu(6)}"')
        return xml.replace("><wp:extent", f' {anchor}><wp:simplePos x="0" y="0"/>{place}<wp:extent')

    def _run(self, run: Run, style: Look) -> str:
        if run.figure:
            return self._picture(run.figure)
        if run.note:
            self.part = self._notes.part
            words, self.part = self.xml(readable(run.note, ""), Look()), self._design.main
            return self._notes.add(run.text, "", words) + text_run(" ") * run.text.endswith(" ")
        look = self.look(run.look, style)
        return field(run.code, run.text, look) if run.code else text_run(run.text, look)

    def _picture(self, figure: Figure) -> str:
        picture = Picture(figure.data, figure.box.width, figure.box.height, storable(figure.description))
        return sized_picture_run(self._design, self.part, picture)

    @cached_property
    def _notes(self) -> Footnotes:
        return Footnotes(self._design)
