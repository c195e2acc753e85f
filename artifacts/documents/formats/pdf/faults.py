"""What the fonts of a PDF give away: those that are not in the file, text that is set as code, and scans."""

from contextlib import closing
from typing import BinaryIO

import pypdfium2.raw as pdfium

from artifacts.documents.content.selection import some
from artifacts.documents.findings import Finding, Severity, Survey
from artifacts.documents.formats.ooxml.code_text import CODE_FONT
from artifacts.documents.formats.pdf.page_readings import needs_ocr
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.stored_file import StoredFile

# Every viewer has these.
_STANDARD = ("Helvetica", "Arial", "Times", "Courier", "Symbol", "ZapfDingbats")
_FEW_CHARACTERS = 400


def survey(stream: BinaryIO) -> Survey:
    findings, code = [], ""
    absent: dict[str, int] = {}
    with open_pdf(stream) as document:
        wordless = []
        for number, page in enumerate(document, 1):
            with closing(page), closing(page.get_textpage()) as text:
                wordless += [number] * (text.count_chars() < _FEW_CHARACTERS)
                for piece in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT], textpage=text):
                    font = piece.get_font()
                    name = font.get_base_name()
                    if CODE_FONT.search(name):
                        code += piece.extract()
                    if not font.is_embedded and not name.startswith(_STANDARD):
                        absent.setdefault(name, number)
                    # What some PDF libraries draw for the characters that a standard font lacks.
                    if name == "ZapfDingbats" and "■■" in piece.extract():
                        message = "Characters are drawn as black squares; make the PDF with `create`."
                        findings.append(Finding("missing_glyph", message, f"page {number}", Severity.ERROR))
        file = StoredFile(stream)
        if scans := [number for number in wordless if needs_ocr(document, number, file, parts=False)]:
            message = "Any words in a scan or a picture were not checked; `extract` reads them."
            findings.append(Finding("scanned_page", message, f"page {some(scans)}"))
    for name, number in absent.items():
        message = f"The font {name} is not embedded, so a viewer may show another or none."
        findings.append(Finding("font_not_embedded", message, f"page {number}"))
    return Survey(findings, code)
