"""The empty document that is written into: our own, or a template without its text."""

import io
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.parts.numbering import NumberingPart

from artifacts.documents.content.details import Details, Paper
from artifacts.documents.content.language import east_asian_tag
from artifacts.documents.content.text_width import wrap
from artifacts.documents.findings import Finding
from artifacts.documents.formats.ooxml import new_package
from artifacts.documents.formats.ooxml.template import Template
from artifacts.documents.formats.word.writing import styles
from artifacts.documents.formats.word.writing.styles import WORD, element, twips

_PAPER = {Paper.A4: (595.3, 841.9), Paper.LETTER: (612, 792)}
_MARGIN = 68
# What a template's design consists of. Its other parts belong to its old text, and must not travel on.
_DESIGN = ("styles", "numbering", "settings", "theme", "fontTable", "header", "footer", "stylesWithEffects")


class Stationery:
    """`width` and `height` are those of the text area, in points. `is_own`: we know its fonts."""

    def __init__(self, details: Details, template: Template | None, findings: list[Finding]) -> None:
        self.details = details
        self.is_own = template is None
        self.document: Any
        if template is None:
            self.document = docx.Document(_blank(details))
            self._prepare(keep_font=False)
            return
        with template.opened() as stream:
            self.document = docx.Document(stream)
            if any(text.strip() for text in self.document.element.xpath("w:body//w:t/text()")):
                message = "The template's own text was left out; to fill it in instead, use `edit`."
                findings.append(Finding("template_text_dropped", message))
            self._empty()
            self._prepare(keep_font=self._has_east_asian_font())

    def _prepare(self, keep_font: bool) -> None:
        section = self.document.sections[0]
        across, down = _PAPER[self.details.paper]
        self.width = _points(section.page_width, across) - _points(section.left_margin, _MARGIN)
        self.width -= _points(section.right_margin, _MARGIN)
        self.height = _points(section.page_height, down) - _points(section.top_margin, _MARGIN)
        self.height -= _points(section.bottom_margin, _MARGIN)
        self.accent = new_package.accent_of(self._theme())
        self.styles = styles.complete(
            self.document.styles.element, self.details.language, self.width, self.accent
        )
        styles.set_language(self.document.styles.element, self.details.language, keep_font=keep_font)
        self.numbering = self._numbering()
        has_even = self.document.settings.odd_and_even_pages_header_footer
        self._write_footers([section.footer, *[section.even_page_footer] * has_even])
        new_package.describe(self.document.core_properties, self.details)

    def _empty(self) -> None:
        body = self.document.element.body
        last = body.get_or_add_sectPr()
        # A section shows the headers of those before it, where it has none of its own.
        for reference in reversed(body.xpath("w:p//w:headerReference | w:p//w:footerReference")):
            if not any(own.tag == reference.tag and own.type_ == reference.type_ for own in last):
                last.insert(0, reference)
        body.clear_content()
        for numbering in last.xpath("w:pgNumType"):
            numbering.attrib.pop(f"{{{WORD}}}start", None)
        used = set(self.document.element.xpath("//@r:id"))
        for key, link in list(self.document.part.rels.items()):
            kind = link.reltype.rpartition("/")[2]
            if key not in used and (kind not in _DESIGN or kind in ("header", "footer")):
                del self.document.part.rels[key]
        settings = self.document.settings.element
        for note in settings.xpath("w:footnotePr | w:endnotePr | w:trackRevisions | w:docVars"):
            settings.remove(note)
        new_package.drop_old_summary(self.document.part.package.rels)

    def _has_east_asian_font(self) -> bool:
        chosen = self.document.styles.element.xpath("w:docDefaults//w:rFonts/@w:eastAsia")
        return bool(chosen) or new_package.names_east_asian_font(self._theme(), self.details.language)

    def _theme(self) -> bytes:
        links = self.document.part.rels.values()
        return next((link.target_part.blob for link in links if link.reltype == RELATIONSHIP_TYPE.THEME), b"")

    def _numbering(self) -> Any:
        part = self.document.part
        if not any(link.reltype == RELATIONSHIP_TYPE.NUMBERING for link in part.rels.values()):
            name, root = (
                PackURI("/word/numbering.xml"),
                docx.oxml.parse_xml(f'<w:numbering xmlns:w="{WORD}"/>'),
            )
            added = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, root, part.package)
            part.relate_to(added, RELATIONSHIP_TYPE.NUMBERING)
        return part.numbering_part.element

    def _write_footers(self, footers: list[Any]) -> None:
        """Page numbers, unless the template has its own."""
        part = self.document.part
        margins = [
            part.related_parts[key].element for key in self.document.element.xpath("//w:sectPr/*/@r:id")
        ]
        fields = "//w:instrText[contains(., 'PAGE')] | //w:fldSimple[contains(@w:instr, 'PAGE')]"
        is_numbered = any(margin.xpath(fields) for margin in margins)
        if self.details.footer or not is_numbered:
            for footer in footers:
                self._write_footer(footer, is_numbered)

    def _write_footer(self, footer: Any, is_numbered: bool) -> None:
        words = self.details.footer
        if footer.is_linked_to_previous:
            footer.is_linked_to_previous = False
            footer._element.clear()
            first, *more = wrap(" ".join(self.details.title.split()), 8.5, self.width - 70)
            words = words or first + "…" * bool(more)
        numbers = "" if is_numbered else f"{field('PAGE', '1')}{_text(' / ')}{field('NUMPAGES', '1')}"
        tabs = "".join(f'<w:tab w:val="clear" w:pos="{at}"/>' for at in self._footer_tabs())
        footer._element.append(
            element(
                f'<w:p><w:pPr><w:pStyle w:val="{self.styles["footer"]}"/><w:tabs>{tabs}'
                f'<w:tab w:val="right" w:pos="{twips(self.width)}"/></w:tabs></w:pPr>'
                f"{_text(words)}<w:r><w:tab/></w:r>{numbers}</w:p>"
            )
        )

    def _footer_tabs(self) -> list[str]:
        style = self.document.styles.element.get_by_id(self.styles["footer"])
        return [at for at in style.xpath(".//w:tab/@w:pos") if at != str(twips(self.width))]


def _points(length: Any, default: float) -> float:
    return float(default if length is None else abs(length.pt))


def _text(text: str) -> str:
    return f'<w:r><w:t xml:space="preserve">{new_package.escape(text)}</w:t></w:r>'


def field_mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field_start(code: str) -> str:
    instruction = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return field_mark("begin") + instruction + field_mark("separate")


def field(code: str, shown: str) -> str:
    return field_start(code) + _text(shown) + field_mark("end")


def _blank(details: Details) -> io.BytesIO:
    width, height = sorted(map(twips, _PAPER[details.paper]), reverse=details.landscape)
    margins = " ".join(f'w:{side}="{twips(_MARGIN)}"' for side in ("top", "right", "bottom", "left"))
    orientation = "landscape" if details.landscape else "portrait"
    document = (
        f'<w:document xmlns:w="{WORD}" xmlns:r="{new_package.RELATED}"><w:body><w:sectPr>'
        f'<w:pgSz w:w="{width}" w:h="{height}" w:orient="{orientation}"/>'
        f'<w:pgMar {margins} w:header="680" w:footer="680" w:gutter="0"/></w:sectPr></w:body></w:document>'
    )
    east_asian = f' w:eastAsia="{east_asian_tag(details.language)}"' if details.language.font else ""
    settings = (
        f'<w:settings xmlns:w="{WORD}"><w:compat><w:compatSetting w:name="compatibilityMode"'
        ' w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
        f'<w:themeFontLang w:val="{details.language.latin_tag}"{east_asian}/></w:settings>'
    )
    parts = {
        "word/document.xml": ("wordprocessingml.document.main", document),
        "word/styles.xml": ("wordprocessingml.styles", styles.blank_styles(details.language)),
        "word/settings.xml": ("wordprocessingml.settings", settings),
        "word/theme/theme1.xml": ("theme", new_package.theme(details.language)),
    }
    design = [
        ("styles", "word/styles.xml"),
        ("settings", "word/settings.xml"),
        ("theme", "word/theme/theme1.xml"),
    ]
    return new_package.package(
        parts, {"": [("officeDocument", "word/document.xml")], "word/document.xml": design}
    )
