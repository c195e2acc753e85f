"""Formatted text as the paragraphs and runs of a Word document, with its links, references, footnotes and equations."""

import re
from functools import cached_property
from itertools import groupby

from artifacts.documents.content.colours import readable
from artifacts.documents.content.spans import Span, spans_of
from artifacts.documents.content.text_width import WIDE
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml.markup import escape
from artifacts.documents.formats.word.writing.design import Design
from artifacts.documents.formats.word.writing.fields import text_run
from artifacts.documents.formats.word.writing.notes import Footnotes
from artifacts.documents.formats.word.writing.properties import KEEP, colour_xml, size_xml, tab_stop
from artifacts.documents.formats.word.writing.references import References, reference_runs

EAST_ASIAN = re.compile(f"[{WIDE}]")
# Unlike any other tab of ours, so that its paragraph can tell that it needs a stop.
_FILL = "<w:r><w:rPr/><w:tab/></w:r>"


class Text:
    """`part` is the one that is being written."""

    def __init__(self, design: Design, findings: list[Finding]) -> None:
        self.design, self.findings = design, findings
        self.part, self.references = design.main, References(design)
        # The least height of each drawing that may be resized to fit a page, by its id.
        self.elastic: dict[str, float] = {}

    def runs(self, text: str, size: float = 0, style: str = "", fill: str = "") -> str:
        """In a character `style`, if they need none of their own. On a `fill`, they keep their paragraph's colour."""
        xml = ""
        for (link, is_reference), group in groupby(spans_of(text), lambda span: (span.link, span.reference)):
            spans = list(group)
            if link and is_reference and (found := self.references.target(link)):
                looks = [self._look(span, size, style, fill) for span in spans]
                fields = [
                    reference_runs(span.text, found, look) for span, look in zip(spans, looks, strict=True)
                ]
                if all(fields):
                    xml += "".join(fields)
                    continue
            target = self._target(link) if link else ""
            own = "Hyperlink" if target and not is_reference else style
            runs = "".join(self._run(span, size, own, fill) for span in spans)
            xml += f"<w:hyperlink {target}>{runs}</w:hyperlink>" if target else runs
        return xml

    def paragraph(self, style: str, runs: str, layout: str = "", keep: bool = False) -> str:
        """`layout` are its properties from the numbering on. `keep`: it stays on the page of what follows."""
        named = f'<w:pStyle w:val="{escape(self.design.style(style))}"/>' if style else ""
        if _FILL in runs and "<w:tabs>" not in layout:
            stop = f"<w:tabs>{tab_stop(self.design.width, 'right')}</w:tabs>"
            layout = re.sub("(?=<w:(spacing|ind|contextualSpacing|jc) )|$", stop, layout, count=1)
        return f"<w:p><w:pPr>{named}{KEEP * keep}{layout}</w:pPr>{runs}</w:p>"

    def style(self, name: str) -> str:
        return f'<w:rStyle w:val="{escape(self.design.style(name))}"/>' if name else ""

    def _target(self, link: str) -> str:
        if not link.startswith("#"):
            key = self.design.package.relate(self.part, "hyperlink", link, external=True)
            return f'r:id="{key}"'
        if found := self.references.target(link):
            return f'w:anchor="{found.bookmark}"'
        message = f"No heading is called {link!r}; the link's text was kept."
        self.findings.append(Finding("link_dropped", message))
        return ""

    def _run(self, span: Span, size: float, style: str, fill: str) -> str:
        if span.note:
            return self._note(span)
        if span.fills:
            return _FILL
        if span.math:
            from artifacts.documents.formats.ooxml.math_writer import math_xml

            return math_xml(span.text)
        return text_run(span.text, self._look(span, size, style, fill))

    def _look(self, span: Span, size: float, style: str, fill: str) -> str:
        # East Asian type has no italics, and Word would slant it.
        is_upright = span.italic and EAST_ASIAN.search(span.text)
        if style != "Hyperlink":
            style = "Inline Code" if span.code else style or ("Upright Emphasis" if is_upright else "")
        look = self.style("" if fill else style) + "<w:b/>" * span.bold
        look += "<w:i/>" * (span.italic and not is_upright) + "<w:strike/>" * span.strike
        theme = self.design.theme
        if span.color or (span.highlight and fill):
            ground = "FFFF00" if span.highlight else fill or theme.paper
            look += colour_xml(readable(span.color or theme.ink, ground), theme)
        look += (size_xml(size) if size else "") + '<w:highlight w:val="yellow"/>' * span.highlight
        look += '<w:u w:val="single"/>' * (span.underline or bool(fill and style == "Hyperlink"))
        if span.superscript or span.subscript:
            look += f'<w:vertAlign w:val="{"superscript" if span.superscript else "subscript"}"/>'
        return look

    @cached_property
    def _notes(self) -> Footnotes:
        return Footnotes(self.design)

    def _note(self, span: Span) -> str:
        """Word has footnotes only in the body: anywhere else, one stands in brackets."""
        if self.part != self.design.main:
            return text_run(" (") + self.runs(span.note) + text_run(")")
        if mark := self._notes.again(span.text, span.note):
            return mark
        self.part = self._notes.part
        runs, self.part = self.runs(span.note), self.design.main
        return self._notes.add(span.text, span.note, runs)
