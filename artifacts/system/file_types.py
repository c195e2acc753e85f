"""The one table of file types. Inspection, previews, the sweep, downloads and skill routing all read it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath


class Family(StrEnum):
    """What a person would call the file."""

    DOCUMENT = "document"
    SHEET = "sheet"
    SLIDES = "slides"
    PDF = "pdf"
    IMAGE = "image"
    OTHER = "other"


class Container(StrEnum):
    """How the bytes are laid out."""

    OOXML = "ooxml"
    ODF = "odf"
    OLE = "ole"
    RTF = "rtf"
    DELIMITED = "delimited"
    PDF = "pdf"
    RASTER = "raster"
    ZIP = "zip"
    ANY = "any"


@dataclass(frozen=True)
class Format:
    extension: str
    family: Family
    container: Container
    mime: str

    @property
    def is_office(self) -> bool:
        return self.family in (Family.DOCUMENT, Family.SHEET, Family.SLIDES)

    @property
    def opens_in_browser(self) -> bool:
        """Whether every browser shows it, and none runs it."""
        is_rare = self.mime in ("image/tiff", "image/heic", "image/heif")
        return self.container in (Container.PDF, Container.RASTER) and not is_rare


_OOXML = "application/vnd.openxmlformats-officedocument."
_ODF = "application/vnd.oasis.opendocument."
_MS = "application/vnd.ms-"

FORMATS = {
    entry.extension: entry
    for entry in (
        Format("docx", Family.DOCUMENT, Container.OOXML, _OOXML + "wordprocessingml.document"),
        Format("docm", Family.DOCUMENT, Container.OOXML, _MS + "word.document.macroEnabled.12"),
        Format("odt", Family.DOCUMENT, Container.ODF, _ODF + "text"),
        Format("doc", Family.DOCUMENT, Container.OLE, "application/msword"),
        Format("rtf", Family.DOCUMENT, Container.RTF, "application/rtf"),
        Format("xlsx", Family.SHEET, Container.OOXML, _OOXML + "spreadsheetml.sheet"),
        Format("xlsm", Family.SHEET, Container.OOXML, _MS + "excel.sheet.macroEnabled.12"),
        Format("ods", Family.SHEET, Container.ODF, _ODF + "spreadsheet"),
        Format("xls", Family.SHEET, Container.OLE, _MS + "excel"),
        Format("csv", Family.SHEET, Container.DELIMITED, "text/csv"),
        Format("tsv", Family.SHEET, Container.DELIMITED, "text/tab-separated-values"),
        Format("pptx", Family.SLIDES, Container.OOXML, _OOXML + "presentationml.presentation"),
        Format("pptm", Family.SLIDES, Container.OOXML, _MS + "powerpoint.presentation.macroEnabled.12"),
        Format("odp", Family.SLIDES, Container.ODF, _ODF + "presentation"),
        Format("ppt", Family.SLIDES, Container.OLE, _MS + "powerpoint"),
        Format("pdf", Family.PDF, Container.PDF, "application/pdf"),
        Format("png", Family.IMAGE, Container.RASTER, "image/png"),
        Format("jpg", Family.IMAGE, Container.RASTER, "image/jpeg"),
        Format("jpeg", Family.IMAGE, Container.RASTER, "image/jpeg"),
        Format("gif", Family.IMAGE, Container.RASTER, "image/gif"),
        Format("webp", Family.IMAGE, Container.RASTER, "image/webp"),
        Format("bmp", Family.IMAGE, Container.RASTER, "image/bmp"),
        Format("tif", Family.IMAGE, Container.RASTER, "image/tiff"),
        Format("tiff", Family.IMAGE, Container.RASTER, "image/tiff"),
        Format("heic", Family.IMAGE, Container.RASTER, "image/heic"),
        Format("heif", Family.IMAGE, Container.RASTER, "image/heif"),
        Format("zip", Family.OTHER, Container.ZIP, "application/zip"),
        Format("svg", Family.OTHER, Container.ANY, "image/svg+xml"),
        Format("html", Family.OTHER, Container.ANY, "text/html"),
        Format("htm", Family.OTHER, Container.ANY, "text/html"),
        Format("md", Family.OTHER, Container.ANY, "text/markdown"),
        Format("txt", Family.OTHER, Container.ANY, "text/plain"),
        Format("json", Family.OTHER, Container.ANY, "application/json"),
    )
}


def format_of(name: str | PurePath) -> Format:
    """The format that a name claims, in any letter case. Inspection says whether the bytes agree."""
    extension = PurePath(name).suffix[1:].lower()
    return FORMATS.get(extension) or Format(
        extension, Family.OTHER, Container.ANY, "application/octet-stream"
    )
