"""What is to be converted into what: the export filter, and how the source is put before LibreOffice."""

from dataclasses import dataclass, field
from pathlib import Path

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.office import CONVERSIONS, Abridged
from artifacts.system.fence import open_below
from artifacts.system.file_types import Container, Family, Format
from artifacts.system.refusal import Refusal

# The options of the text filter: separator, quote, UTF-8, from line 1, ..., cells as they are shown.
_AS_TEXT = "Text - txt - csv (StarCalc):{},34,76,1,,0,false,true,true"
_PDF_FILTERS = {
    Family.DOCUMENT: "writer_pdf_Export",
    Family.SHEET: "calc_pdf_Export",
    Family.SLIDES: "impress_pdf_Export",
}
_FILTERS = {
    "docx": "MS Word 2007 XML",
    "odt": "writer8",
    "doc": "MS Word 97",
    "rtf": "Rich Text Format",
    "txt": "Text (encoded):UTF8",
    "xlsx": "Calc MS Excel 2007 XML",
    "ods": "calc8",
    "xls": "MS Excel 97",
    "csv": _AS_TEXT.format(ord(",")),
    "tsv": _AS_TEXT.format(ord("\t")),
    "pptx": "Impress MS PowerPoint 2007 XML",
    "odp": "impress8",
    "ppt": "MS PowerPoint 97",
}


def not_converted() -> DocumentError:
    return DocumentError(Problem.UNREADABLE, "LibreOffice could not convert the file; it may be damaged.")


def stopped() -> DocumentError:
    return DocumentError(Problem.UNREADABLE, "LibreOffice stopped while it was converting the file.")


def require_convertible(source: Format, extension: str) -> None:
    offered = CONVERSIONS.get(source.family)
    if offered is None:
        raise DocumentError(Problem.UNSUPPORTED_TYPE, f"A .{source.extension} file cannot be converted.")
    if extension not in offered:
        raise DocumentError(
            Problem.UNSUPPORTED_TYPE,
            f"A .{source.extension} file converts to {', '.join(offered)}, but not to .{extension}.",
        )


@dataclass(frozen=True)
class Order:
    """Holds the bytes rather than a path, so that what was checked is what LibreOffice gets."""

    data: bytes = field(repr=False)
    format: Format
    extension: str
    abridged: Abridged | None

    @property
    def export_filter(self) -> str:
        """`name` or `name:options`."""
        return _PDF_FILTERS[self.format.family] if self.extension == "pdf" else _FILTERS[self.extension]

    @property
    def fits_sheets(self) -> bool:
        return self.format.family is Family.SHEET and self.extension == "pdf"

    @property
    def is_tagged(self) -> bool:
        """Tags are for screen readers, which a preview's page images do not reach."""
        return self.extension == "pdf" and self.abridged is None

    @property
    def recalculates(self) -> bool:
        """Stored results are trusted, as Excel trusts them. A conversion to the same format has no other purpose."""
        is_workbook = self.format.family is Family.SHEET and self.format.container is not Container.DELIMITED
        return is_workbook and self.format.extension == self.extension

    def stage(self, job: Path) -> Path:
        """Put the source in `job` under a neutral name, since LibreOffice reads options out of names."""
        (job / "in").mkdir()
        if self.format.container is not Container.DELIMITED:
            staged = job / "in" / f"document.{self.format.extension}"
            staged.write_bytes(self.data)
            return staged
        # Imported late: only CSV needs the encoding tables and the workbook writer.
        from previews.office.typed_sheet import write_typed_sheet

        staged = job / "in" / "document.xlsx"
        write_typed_sheet(self.data, staged, self.abridged, to_print=self.fits_sheets)
        return staged

    def output(self, job: Path) -> Path:
        return job / f"document.{self.extension}"

    def collect(self, job: Path) -> bytes:
        """The result, if it is whole. LibreOffice could have left a link there."""
        try:
            with open_below(job.parent, [job.name, self.output(job).name]) as result:
                data = result.stream.read()
        except Refusal as refusal:
            raise not_converted() from refusal
        if self.extension == "pdf" and b"%%EOF" not in data[-1024:]:
            raise not_converted()
        return data
