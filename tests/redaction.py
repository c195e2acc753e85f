"""PDFs to redact, and a look at the result from outside."""

import io
import subprocess
from pathlib import Path

import numpy
import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name

from tests.editing import edit

ENCODINGS = ("utf-8", "utf-16-be", "utf-16-le", "big5")


def pdf_of(*contents, size=(300, 200), **resources):
    """A page for each content stream, in which /F is Helvetica."""
    pdf = pikepdf.new()
    font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica))
    font.Encoding = Name.WinAnsiEncoding
    for content in contents:
        page = pdf.add_blank_page(page_size=size)
        page.Contents = pdf.make_stream(content.encode("latin-1"))
        page.Resources = Dictionary(Font=Dictionary(F=font), **resources)
    return pdf


def shown(text, x=20, y=150):
    return f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET\n"


def form(pdf, content, **entries):
    entries = {"Resources": Dictionary(Font=pdf.pages[0].Resources.Font), "BBox": [0, 0, 300, 200]} | entries
    return pdf.make_stream(content.encode(), Type=Name.XObject, Subtype=Name.Form, **entries)


def redact(pdf, *words, out="out.pdf"):
    """From in.pdf. Returns the report."""
    if isinstance(pdf, bytes):
        Path("in.pdf").write_bytes(pdf)
    else:
        pdf.save("in.pdf", fix_metadata_version=False)
    return edit("in.pdf", out, {"op": "redact", "text": list(words)})


def codes(report):
    return {finding.code for finding in report.findings}


def text(path="out.pdf"):
    """Without the boxes."""
    return " ".join(
        subprocess.check_output(["pdftotext", "-raw", path, "-"], text=True).replace("█", " ").split()
    )


def is_stored(word, path="out.pdf"):
    """In the decompressed bytes, as it is or in hexadecimal."""
    with pikepdf.open(path) as pdf:
        pdf.save(
            stream := io.BytesIO(),
            compress_streams=False,
            fix_metadata_version=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.specialized,
        )
    data = stream.getvalue().lower()
    spellings = [word.encode(encoding, "ignore") for encoding in ENCODINGS]
    return any(one.lower() in data or one.hex().encode() in data for one in spellings)


def pixels(path, page=0, scale=2):
    with pypdfium2.PdfDocument(path) as document:
        return numpy.asarray(document[page].render(scale).to_pil().convert("L"), int)


def only_blackened(page=0):
    """Something became black, and nothing became lighter: so no neighbour has moved."""
    before, after = pixels("in.pdf", page), pixels("out.pdf", page)
    return (after - before).max() < 60 and (before - after).max() > 200
