"""Documents that are awkward in one way each, and programs that stand where soffice should be."""

import io
import zipfile

import docx
import xlsxwriter
from PIL import Image
from pypdf import PdfWriter

from tests.documents import docx_bytes


def workbook_bytes(fill):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        fill(workbook)
    return out.getvalue()


def image_bytes(colour="red", size=(200, 100), kind="PNG", **options):
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, kind, **options)
    return out.getvalue()


def blank_pdf(*sizes, password=None):
    writer, out = PdfWriter(), io.BytesIO()
    for size in sizes:
        writer.add_blank_page(*size)
    if password:
        writer.encrypt(password)
    writer.write(out)
    return out.getvalue()


def repacked(package, **parts):
    """`package` with some parts added or replaced. A part may be a function of what it replaces."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as source:
        contents = {name: source.read(name) for name in source.namelist()}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as result:
        for name, part in (contents | parts).items():
            result.writestr(name, part(contents[name]) if callable(part) else part)
    return out.getvalue()


def inflating_to(mebibytes):
    out = io.BytesIO(docx_bytes())
    with (
        zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as package,
        package.open("word/media/blank.bin", "w") as part,
    ):
        for _ in range(mebibytes):
            part.write(bytes(1024 * 1024))
    return out.getvalue()


def docx_linking_to(url):
    """A picture that is not in the document, but at `url`."""
    document, out = docx.Document(), io.BytesIO()
    document.add_paragraph("Linked picture")
    blip = document.add_picture(io.BytesIO(image_bytes("white")))._inline.xpath(".//a:blip")[0]
    del blip.attrib[docx.oxml.ns.qn("r:embed")]
    link = document.part.relate_to(url, docx.opc.constants.RELATIONSHIP_TYPE.IMAGE, is_external=True)
    blip.set(docx.oxml.ns.qn("r:link"), link)
    document.save(out)
    return out.getvalue()


def odf_bytes(kind, body, before="", manifest=""):
    """`kind` is text or spreadsheet."""
    mime = f"application/vnd.oasis.opendocument.{kind}"
    names = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in {
            **{name: name for name in ("office", "text", "table", "manifest", "script")},
            "draw": "drawing",
            "svg": "svg-compatible",
        }.items()
    )
    names += (
        ' xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as package:
        package.writestr("mimetype", mime)
        package.writestr(
            "content.xml",
            f'<office:document-content {names} office:version="1.2">{before}<office:body>'
            f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        )
        package.writestr(
            "META-INF/manifest.xml",
            f'<manifest:manifest {names} manifest:version="1.2">'
            f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{mime}"/>'
            f'<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml">{manifest}'
            "</manifest:file-entry></manifest:manifest>",
        )
    return out.getvalue()


def locked_odt():
    return odf_bytes("text", "", manifest="<manifest:encryption-data/>")


def program(folder, script):
    path = folder / "not-soffice"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


def rtf_bytes(text):
    return rb"{\rtf1 %s}" % text.encode()


def odt_with_macro(statement):
    """Says "Saved", and asks for `statement` to be run when it is opened."""
    events = "".join(
        f'<script:event-listener script:language="ooo:script" script:event-name="{event}" '
        'xlink:href="vnd.sun.star.script:Standard.Module1.Main?language=Basic&amp;location=document"/>'
        for event in ("dom:load", "office:load-finished")
    )
    scripts = (
        '<office:scripts xmlns:ooo="http://openoffice.org/2004/office" '
        f'xmlns:dom="http://www.w3.org/2001/xml-events"><office:event-listeners>{events}'
        "</office:event-listeners></office:scripts>"
    )
    library = 'xmlns:library="http://openoffice.org/2000/library"'
    basic = {
        "Basic/script-lc.xml": f'<library:libraries {library}><library:library library:name="Standard" '
        'library:link="false"/></library:libraries>',
        "Basic/Standard/script-lb.xml": f'<library:library {library} library:name="Standard">'
        '<library:element library:name="Module1"/></library:library>',
        "Basic/Standard/Module1.xml": '<script:module xmlns:script="http://openoffice.org/2000/script" '
        f'script:name="Module1" script:language="StarBasic">Sub Main\n{statement}\nEnd Sub</script:module>',
    }
    listed = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="text/xml"/>' for name in basic
    )
    end = b"</manifest:manifest>"
    manifest = {"META-INF/manifest.xml": lambda old: old.replace(end, listed.encode() + end)}
    return repacked(odf_bytes("text", "<text:p>Saved</text:p>", scripts), **basic, **manifest)
