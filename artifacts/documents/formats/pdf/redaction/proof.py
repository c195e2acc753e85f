"""Looks for the words in the written file by other means than those that removed them."""

import io
import re
from collections.abc import Iterator
from contextlib import closing, suppress

import pikepdf
import pypdfium2
from pikepdf import Stream, String

from artifacts.documents.errors import DocumentError, InputError
from artifacts.documents.formats.pdf.glyphs import SLANTED, read_glyphs
from artifacts.documents.formats.pdf.pages import text_of as text_of_pages
from artifacts.documents.formats.pdf.redaction.letters import Letter
from artifacts.documents.formats.pdf.redaction.matching import Wanted, fold
from artifacts.documents.formats.pdf.redaction.objects import data_of, text_of
from artifacts.documents.formats.pdf.redaction.search import Hit, Search
from artifacts.documents.formats.pdf.redaction.stored_text import entries, held, spelled_out

_MOST_REVISIONS = 20


def unproved(where: str) -> InputError:
    message = f"The words could not be removed from {where}, so nothing was written."
    return InputError(f"{message} Leave that part out with `pages`, or redact the source.", "not_redacted")


def hits_in_text(page: pypdfium2.PdfPage, wanted: Wanted) -> list[Hit]:
    """As PDFium reads the page."""
    with closing(page.get_textpage()) as text:
        if not any(wanted.matches(fold(text.get_text_range().replace("\ufffe", "-\n")))):
            return []
        glyphs, _ = read_glyphs(text)
    # Its text does not tell a space from the gap between two cells, but its places do.
    letters = [
        Letter(
            one.text,
            complex(one.left, one.baseline) * back,
            (one.right - one.left) * back,
            one.size * 1j * back,
        )
        for one in glyphs
        for back in [1j ** (one.turns % SLANTED)]
    ]
    return Search(wanted).hits(letters)


def require_none_stored(pdf: pikepdf.Pdf, wanted: Wanted) -> None:
    """In no string, and in the bytes of no stream."""
    needles = spelled_out(wanted)
    for entry in entries(pdf):
        value = entry.value
        if isinstance(value, String):
            is_there = held(wanted, text_of(value)) or held(wanted, bytes(value))
        elif entry.is_text_stream:
            is_there = held(wanted, data_of(value) or b"")
        else:
            continue
        if is_there:
            raise unproved(f"the {entry.kind} of " + (f"page {entry.page}" if entry.page else "the file"))
    for one in pdf.objects if needles else ():
        if needles and isinstance(one, Stream) and needles.search(data_of(one) or one.read_raw_bytes()):
            raise unproved(f"object {one.objgen[0]} of the file")


def left_behind(source: bytes, wanted: Wanted) -> Iterator[int]:
    """The words that the source has in what is not written at all: earlier revisions, and objects that nothing uses."""
    for end in [match.end() for match in re.finditer(b"%%EOF", source)][-_MOST_REVISIONS:]:
        with (
            suppress(DocumentError, pikepdf.PdfError, pikepdf.PasswordError),
            pikepdf.open(io.BytesIO(source[:end])) as pdf,
        ):
            yield from held(wanted, text_of_pages(source[:end]))
            for entry in entries(pdf):
                yield from held(wanted, text_of(entry.value)) if isinstance(entry.value, String) else ()
            for one in pdf.objects if (needles := spelled_out(wanted)) else ():
                data = (
                    data_of(one)
                    if isinstance(one, Stream)
                    else one.unparse(True)
                    if isinstance(one, pikepdf.Object)
                    else None
                )
                for found in needles.findall(data or b"") if needles else ():
                    yield from held(wanted, found)
