"""Documents with the features that reading and editing have to get right, made by other libraries than ours."""

import io
import zipfile
from contextlib import contextmanager
from pathlib import Path

import docx
import pptx
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from tests.documents import SHARED

_WORD_NAMESPACES = (
    nsdecls("w", "r", "m")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    + ' xmlns:v="urn:schemas-microsoft-com:vml"'
)
_ODF_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
    for prefix in ("office", "text", "table", "style")
)


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not beside the checkout")
    return SHARED / name


def parts(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def changed_parts(before, after):
    old, new = parts(before), parts(after)
    return {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def zipped(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in contents.items():
            package.writestr(name, data)
    return path


def patch(path, part, old, new):
    contents = parts(path)
    assert old.encode() in contents[part]
    return zipped(path, contents | {part: contents[part].replace(old.encode(), new.encode(), 1)})


def png():
    out = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(out, "PNG")
    return out


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def text_box(text):
    """As Word stores it: once for itself and once more for older versions."""
    box = f"<w:pict><v:shape><v:textbox><w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent></v:textbox></v:shape></w:pict>"  # noqa: E501
    both = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


def word(path, *paragraphs):
    """Each paragraph is a text, or the XML inside its `w:p`."""
    document = docx.Document()
    for content in paragraphs:
        inner = content if content.startswith("<") else run(content)
        document.element.body.insert(-1, parse_xml(f"<w:p {_WORD_NAMESPACES}>{inner}</w:p>"))
    document.save(path)
    return Path(path)


@contextmanager
def workbook(path, name="Budget"):
    with xlsxwriter.Workbook(path) as book:
        yield book, book.add_worksheet(name)


def budget(path):
    """Two amounts, their sum, a formula that depends on neither, a comment and a chart."""
    with workbook(path) as (book, sheet):
        money = book.add_format({"num_format": "#,##0", "bold": True})
        sheet.write_column("A1", ["Item", "Rent", "Travel", "Total"])
        sheet.write_column("B1", ["Plan", 1200, 300], money)
        sheet.write_formula("B4", "=SUM(B2:B3)", money, 1500)
        sheet.write_formula("C1", "=LEN(A1)", None, 4)
        sheet.write_comment("A2", "Rises in May", {"author": "Mei"})
        chart = book.add_chart({"type": "column"})
        chart.add_series({"categories": "=Budget!$A$2:$A$4", "values": "=Budget!$B$2:$B$4"})
        chart.set_title({"name": "Plan by item"})
        sheet.insert_chart("E2", chart)
    return Path(path)


def deck(path, *slides):
    """Each slide is a title and its bullets."""
    presentation = pptx.Presentation()
    for title, *bullets in slides:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = "\n".join(bullets)
    presentation.save(path)
    return Path(path)


def opendocument(path, kind, body, styles=""):
    content = (
        f"<office:document-content {_ODF_NAMESPACES}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped(path, {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def pdf_stream(content, entries=""):
    return f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream"


def pdf_text(text, x=72, y=700):
    return f"BT /Helv 12 Tf {x} {y} Td ({text}) Tj ET\n"


PDF_PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def pdf(path, *pages, widgets=(), font="Helvetica"):
    """Each page is a content stream. `widgets` are the entries of form fields, 30 points apart on page 1."""
    fonts = "<< /Font << /Helv 3 0 R >> >>"
    first_widget = 6 + 2 * len(pages)
    fields = " ".join(f"{first_widget + index} 0 R" for index in range(len(widgets)))
    form = f"/AcroForm << /Fields [{fields}] /DR {fonts} /DA (/Helv 12 Tf 0 g) >>" if widgets else ""
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>",
        pdf_stream("2 2 16 16 re f", "/Subtype /Form /BBox [0 0 200 20]"),
        pdf_stream("", "/Subtype /Form /BBox [0 0 200 20]"),
    ]
    for index, content in enumerate(pages):
        own = f"/Contents {7 + 2 * index} 0 R /Annots [{'' if index else fields}]"
        objects += [f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources {fonts} {own} >>"]
        objects += [pdf_stream(content)]
    for index, entries in enumerate(widgets):
        box = "" if "/Rect" in entries else f"/Rect [100 {600 - 30 * index} 300 {620 - 30 * index}]"
        states = "/AS /Off /AP << /N << /Yes 4 0 R /Off 5 0 R >> >>" if "/Btn" in entries else ""
        objects.append(f"<< /Type /Annot /Subtype /Widget /F 4 /P 6 0 R {box} {states} {entries} >>")
    body, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    Path(path).write_text(body + table + trailer, "ascii")
    return Path(path)
