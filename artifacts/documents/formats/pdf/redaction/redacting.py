"""Removes words from a PDF, and reads the result again until it finds none of them."""

import io
import logging
import warnings
from collections.abc import Sequence

import pikepdf

from artifacts.documents.content.selection import quoted, some
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.findings import Report
from artifacts.documents.formats.pdf.packing import packed
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.pdf.redaction import proof
from artifacts.documents.formats.pdf.redaction.cleaning import Cleaner
from artifacts.documents.formats.pdf.redaction.matching import Wanted
from artifacts.documents.formats.pdf.redaction.removal import Removal
from artifacts.documents.formats.pdf.redaction.sights import Reader
from artifacts.documents.formats.pdf.redaction.stored_text import held
from artifacts.documents.formats.pdf.redaction.tally import Tally

# They quote what they could not parse.
for _library in ("pikepdf", "fontTools"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

warnings.filterwarnings("ignore", module=r"pikepdf|.*\.pdf\.redaction")

# Glyphs and pixels, then what only a viewer shows, then what OCR sees only now, then nothing.
_READINGS = 5


def redacted(pdf: bytes, texts: Sequence[str], report: Report, source: bytes = b"", name: str = "") -> bytes:
    """`source` is the file as it was given, and `name` that of the result. Raises unless the result is proved."""
    tally = Tally(wanted := Wanted(texts))
    try:
        with pikepdf.open(io.BytesIO(pdf)) as document:
            Cleaner(document, tally).clean()
            pdf = packed(document)
        pdf = _without_drawn(pdf, wanted, tally)
    except (pikepdf.PdfError, pikepdf.DataDecodingError, TypeError, ValueError) as error:
        raise DocumentError(Problem.UNREADABLE, "The PDF is damaged, so it cannot be redacted.") from error
    if len(wanted.seen) < len(wanted.words):
        earlier = set(proof.left_behind(source, wanted)) - wanted.seen
        tally.removed[0].update(["earlier revisions or parts left out"] * len(earlier))
        _require_found(
            [text for number, text in enumerate(wanted.texts) if number not in wanted.seen | earlier], tally
        )
    tally.tell(report)
    if held(wanted, name):
        report.warn("name_not_redacted", "The file's own name holds the words: give `out` another.")
    return pdf


def _without_drawn(pdf: bytes, wanted: Wanted, tally: Tally) -> bytes:
    """The bytes that are returned are those that were read last."""
    reader = Reader()
    for reading in range(_READINGS):
        with pikepdf.open(io.BytesIO(pdf)) as document, open_pdf(pdf) as shown:
            removal = Removal(document, tally, reader)
            removal.search("Checking the redaction" if reading else "Redacting", shown if reading else None)
            if reading and not removal.pages:
                proof.require_none_stored(document, wanted)
                return pdf
            removal.apply()
            pdf = packed(document)
    raise proof.unproved(f"page {some(sorted(removal.pages - {0}))}" if removal.pages - {0} else "the file")


def _require_found(missing: list[str], tally: Tally) -> None:
    if missing:
        alike = sorted({text for _, text in tally.similar})[:5]
        hint = f" OCR read {quoted(alike)}, which is nearly the same." if alike else ""
        message = f"redact: nothing was written, since the file nowhere has {quoted(missing)}"
        raise InputError(f"{message}; `extract` shows how it spells things.{hint}", "not_found")
