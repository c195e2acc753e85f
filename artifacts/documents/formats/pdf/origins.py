"""What a docx, xlsx or pptx says of itself that LibreOffice does not put into its PDF."""

import io
from collections.abc import Iterator
from contextlib import suppress

from artifacts.documents.errors import DocumentError
from artifacts.documents.formats.ooxml.literal_tags import noted
from artifacts.documents.formats.pdf.finishing import Drawing, Origin, finished
from artifacts.documents.package.elements import Element, attribute, children, find, integer, is_true, local
from artifacts.documents.package.opening import damage_reported
from artifacts.documents.package.parts import Package
from artifacts.system.file_types import Container, Family, Format

_EMU_PER_POINT = 12_700
_OPENING_PARAGRAPHS = 40


def finished_from(pdf: bytes, data: bytes, format: Format, name: str) -> bytes:
    """`pdf` was printed from `data`, which has passed the limits. `name` is the title of last resort."""
    origin = Origin(has_headings=format.family is not Family.SHEET)
    # LibreOffice may well print what our readers take for damaged or too complex.
    with suppress(DocumentError), damage_reported():
        if format.container is Container.OOXML:
            package = Package(io.BytesIO(data))
            properties = package.related_xml("", "core-properties")
            declared = "" if properties is None else properties.findtext("{*}language", "").strip()
            origin = _READERS[format.family](package, declared)._replace(literal_tags=sorted(noted(package)))
    return finished(pdf, origin, name)


def _of_text(package: Package, language: str) -> Origin:
    root, styles = package.xml(package.main), children(package.related_xml(package.main, "styles"), "style")
    keys = {attribute(each, "styleId") for each in styles if attribute(find(each, "name")).lower() == "title"}
    titles = (
        "".join(
            (each.text or "") if local(each) == "t" else " " for each in one.iter("{*}t", "{*}br", "{*}tab")
        )
        for one, _ in zip(root.iter("{*}p"), range(_OPENING_PARAGRAPHS), strict=False)
        if attribute(find(one, "pPr", "pStyle")) in keys
    )
    drawings = [_drawing(each, find(each.getparent(), "extent")) for each in root.iter("{*}docPr")]
    return Origin(next(filter(str.strip, titles), ""), language, drawings)


def _of_slides(package: Package, language: str) -> Origin:
    drawings: list[Drawing] = []
    for entry in package.xml(package.main).iterfind("{*}sldIdLst/{*}sldId"):
        if is_true((root := package.xml(package.target(package.main, entry))).get("show", "1")):
            language = language or next(filter(None, (run.get("lang") for run in root.iter("{*}rPr"))), "")
            drawings += (
                _drawing(frame.find("*/{*}cNvPr"), frame.find(".//{*}xfrm/{*}ext"))
                for frame in root.iter("{*}graphicFrame", "{*}pic", "{*}grpSp")
                if frame.find(".//{*}tbl") is None
            )
    return Origin("", language, drawings)


def _of_sheets(package: Package, language: str) -> Origin:
    """A chart's size depends on the cells under it and on the page's scale, so it is left open."""
    return Origin("", language, list(_charts(package)), has_headings=False)


def _charts(package: Package) -> Iterator[Drawing]:
    for entry in package.xml(package.main).iterfind("{*}sheets/{*}sheet"):
        shown = package.target(package.main, entry) if entry.get("state", "visible") == "visible" else None
        for part in package.related(shown, "drawing") if shown else ():
            for frame in package.xml(part).iter("{*}graphicFrame"):
                alt, chart = _drawing(frame.find("*/{*}cNvPr"), None).alt, frame.find(".//{*}chart")
                if not alt and (target := package.target(part, chart)) in package:
                    words = package.xml(target).iterfind("{*}chart/{*}title//{*}t")
                    alt = "".join(each.text or "" for each in words)
                yield Drawing(0, 0, alt)


def _drawing(names: Element | None, extent: Element | None) -> Drawing:
    width, height = (integer(attribute(extent, side)) / _EMU_PER_POINT for side in ("cx", "cy"))
    return Drawing(width, height, attribute(names, "descr") or attribute(names, "title"))


_READERS = {Family.DOCUMENT: _of_text, Family.SLIDES: _of_slides, Family.SHEET: _of_sheets}
