"""Makes a txt or md file into a docx, for LibreOffice to print. Nothing that the text names is opened."""

import io
import tempfile
from pathlib import Path

import docx
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from artifacts.documents.commands.create_settings import NONE, Inputs, Options, Settings
from artifacts.documents.content.blocks import shown_text
from artifacts.documents.content.language import SAMPLE_CHARACTERS, language_of
from artifacts.documents.content.markdown.front_matter import split_front_matter
from artifacts.documents.content.markdown.reader import read_markdown
from artifacts.documents.content.markdown.text import storable
from artifacts.documents.content.numbering import numbered
from artifacts.documents.content.pictures import left_out
from artifacts.documents.formats.text.decoding import decode
from artifacts.documents.formats.word.writing import write_docx
from previews.child_process import NoOffice

MAX_CHARACTERS = 100_000
MAX_LINES = 3000
# LibreOffice's time grows faster than a paragraph does.
_LONGEST_PARAGRAPH = 5000


def text_docx(data: bytes, abridged_note: str, *, as_markdown: bool) -> bytes:
    """The foot of each page says if the text is cut short, and names an encoding that was guessed."""
    decoded = decode(data)
    text = decoded.text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    shown = _beginning(text)
    cut = abridged_note.format(shown=f"{len(shown):,}", total=f"{len(text):,}") if shown != text else ""
    note = " · ".join(filter(None, (cut, decoded.guess)))
    return (_laid_out if as_markdown else _as_typed)(storable(shown), note)


def _beginning(text: str) -> str:
    lines = text[:MAX_CHARACTERS].split("\n")
    # Half a line may end in half a number.
    if len(text) > MAX_CHARACTERS and len(lines[-1]) < _LONGEST_PARAGRAPH:
        lines.pop()
    return "\n".join(lines[:MAX_LINES])


def _laid_out(text: str, note: str) -> bytes:
    given, body = split_front_matter(text, [])
    given["footer"] = " · ".join(filter(None, (note, given.get("footer"))))
    settings = Settings(given, Options(brand=NONE, template=NONE), Inputs(left_out), [])
    blocks = read_markdown(body, left_out, [])
    details = settings.details(shown_text(blocks), "docx")
    blocks = numbered(blocks, body, details, [], "docx", numbers_headings=settings.is_on("numbered"))
    with tempfile.TemporaryDirectory() as folder:
        write_docx(blocks, target := Path(folder, "text.docx"), details, None, NoOffice(), [])
        return target.read_bytes()


def _as_typed(text: str, note: str) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    page.footer.paragraphs[0].text = note
    style = document.styles["Normal"]
    # Eighty columns of six points fit.
    style.font.name, style.font.size = "Courier New", Pt(10)
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(0), Pt(14)
    for stop in range(8, 80, 8):
        style.paragraph_format.tab_stops.add_tab_stop(Pt(6 * stop))
    if font := language_of(note + text[:SAMPLE_CHARACTERS]).font:
        style.element.rPr.rFonts.set(qn("w:eastAsia"), font)
    end = document.add_paragraph()
    for line in text.split("\n"):
        for start in range(0, len(line) or 1, _LONGEST_PARAGRAPH):
            end.insert_paragraph_before(line[start : start + _LONGEST_PARAGRAPH])
    document.save(saved := io.BytesIO())
    return saved.getvalue()
