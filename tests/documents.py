"""Small real documents for tests."""

import io
from pathlib import Path

import docx
import xlsxwriter
from pypdf import PdfWriter

SHARED = Path(__file__).resolve().parents[2] / "shared"


def docx_bytes(text="Quarterly report"):
    document, out = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(out)
    return out.getvalue()


def xlsx_bytes(text="Budget"):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        workbook.add_worksheet().write_string(0, 0, text)
    return out.getvalue()


def pdf_bytes(title="Quotation"):
    """One blank page. Different titles give different bytes."""
    writer, out = PdfWriter(), io.BytesIO()
    writer.add_blank_page(595, 842)
    writer.add_metadata({"/Title": title})
    writer.write(out)
    return out.getvalue()


def write(path, content=None):
    """Put `content`, or a real document of the type that the name claims, at `path`."""
    makers = {
        ".docx": docx_bytes,
        ".xlsx": xlsx_bytes,
        ".csv": lambda name: f"name,total\n{name},1\n".encode(),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(makers.get(path.suffix.lower(), pdf_bytes)(path.name) if content is None else content)
    return path
