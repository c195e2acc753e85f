"""Which code reads, edits and checks each kind of file. A new format is a folder and an entry here.

An agent waits for the engine in a new process each time, so a format's code is imported only when it is used.
"""

import io
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

from artifacts.documents.content.blocks import Item, Unit
from artifacts.documents.content.selection import Selection
from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.source import Source
from artifacts.documents.office import Office
from artifacts.documents.package import limits
from artifacts.documents.package.opening import open_package
from artifacts.documents.package.signatures import ZIP, TextForm, text_form
from artifacts.system.file_types import FORMATS, Container, Family, Format

if TYPE_CHECKING:
    from artifacts.documents.findings import Survey
    from artifacts.documents.formats.editor import Editor


class Backend(NamedTuple):
    """`view`, `editor` and `faults` are names below this folder. `unit` is what the format is divided into."""

    view: str
    unit: Unit | None = None
    editor: str = ""
    faults: str = ""

    @property
    def read(self) -> Callable[[Source, Selection], Iterable[Item]]:
        return cast("Callable[[Source, Selection], Iterable[Item]]", _imported(self.view))

    @property
    def editor_class(self) -> "type[Editor]":
        return cast("type[Editor]", _imported(self.editor))

    def survey(self, stream: BinaryIO) -> "Survey | None":
        """The faults that only this format can have, if it can have any."""
        return cast("Survey", _imported(self.faults)(stream)) if self.faults else None


# Formats that are known by their container, whatever the file is named.
_BY_CONTENT = {
    (Container.OOXML, Family.DOCUMENT): Backend(
        "word.view.read", None, "word.editing.editor.WordEditor", "ooxml.code_text.survey"
    ),
    (Container.OOXML, Family.SHEET): Backend(
        "sheets.view.read", Unit.SHEET, "sheets.editor.WorkbookEditor", "ooxml.code_text.survey"
    ),
    (Container.OOXML, Family.SLIDES): Backend(
        "slides.view.read", Unit.SLIDE, "slides.editor.SlidesEditor", "slides.faults.survey"
    ),
    (Container.PDF, Family.PDF): Backend(
        "pdf.view.read", Unit.PAGE, "pdf.editor.PdfEditor", "pdf.faults.survey"
    ),
    (Container.RASTER, Family.IMAGE): Backend("pdf.view.read_picture", Unit.PAGE),
    (Container.ODF, Family.DOCUMENT): Backend("odf.text.read"),
    (Container.ODF, Family.SHEET): Backend("odf.sheets.read", Unit.SHEET),
    (Container.ODF, Family.SLIDES): Backend("odf.slides.read", Unit.SLIDE),
    (Container.DELIMITED, Family.SHEET): Backend("text.view.read"),
    (Container.OLE, Family.DOCUMENT): Backend("converted.read"),
    (Container.OLE, Family.SHEET): Backend("converted.read", Unit.SHEET),
    (Container.OLE, Family.SLIDES): Backend("converted.read", Unit.SLIDE),
}
# Formats that have no container, and that only their name tells apart.
_BY_EXTENSION = dict.fromkeys(("txt", "md", "json"), Backend("text.view.read_plain"))
# Whatever is named as one of these may hold any other of them.
_OFFICE = (Container.OOXML, Container.ODF, Container.OLE, Container.RTF)


def _imported(name: str) -> Any:
    module, _, attribute = name.rpartition(".")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def backend_of(format: Format) -> Backend | None:
    """By the file's name alone."""
    container = Container.OLE if format.container is Container.RTF else format.container
    return _BY_EXTENSION.get(format.extension) or _BY_CONTENT.get((container, format.family))


READ_EXTENSIONS = [extension for extension, format in FORMATS.items() if backend_of(format)]


def open_source(
    stream: BinaryIO, format: Format, office: Office, *, editable: bool = False, encoding: str | None = None
) -> tuple[Backend, Source]:
    """Checks the limits, and goes by what the file holds: a workbook renamed to xls is still an xlsx."""
    well_formed = limits.check(stream, format)
    remarks: tuple[str, ...] = ()
    if format.is_office and not _opens_as_named(stream, format):
        from artifacts.documents.formats.misnamed import as_held

        held = as_held(limits.read_whole(stream), format, encoding)
        if editable and (held.remarks or held.format.container is not format.container):
            message = (
                f"It is not the .{format.extension} file that its name claims; `convert` it to one first."
            )
            raise DocumentError(Problem.UNREADABLE, message)
        well_formed = set()
        stream, format, remarks = io.BytesIO(held.data), held.format, (*held.remarks, *held.doubts)
    container, family, package = format.container, format.family, None
    if container in _OFFICE:
        opened = open_package(stream, editable=editable)
        if opened:
            opened.package.well_formed = well_formed
        if editable:
            # The changed copy keeps the name, which must therefore be true.
            from artifacts.documents.package.check import as_named

            as_named(format, opened)
        container, family, package = (
            (opened.container, opened.family, opened.package) if opened else (Container.OLE, family, None)
        )
    stream.seek(0)
    backend = _BY_EXTENSION.get(format.extension) or _BY_CONTENT[container, family]
    return backend, Source(stream, format, office, package, family, remarks)


def _opens_as_named(stream: BinaryIO, format: Format) -> bool:
    """Nearly every file does, and is spared a closer look."""
    if format.container is Container.DELIMITED:
        return text_form(stream, format) is TextForm.SEPARATED
    stream.seek(0)
    return format.container in (Container.OOXML, Container.ODF) and stream.read(len(ZIP)) == ZIP
