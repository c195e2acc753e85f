"""One PDF of many, with a bookmark for each."""

import io
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import BooleanObject, NameObject

from artifacts.documents.formats.ooxml import literal_tags
from artifacts.documents.formats.pdf.appending import append_pages, keep_description, number_fields
from artifacts.documents.formats.pdf.objects import reader_of
from artifacts.documents.formats.pdf.patching import Patch
from artifacts.documents.formats.pdf.tags import Tags


class CombinedPdf:
    def __init__(self) -> None:
        self._writer = PdfWriter()
        self._tags: Tags | None = None
        self._properties: dict[str, str] = {}
        self._literal_tags: set[str] = set()
        self._count = 0

    def add(self, data: bytes, label: str) -> None:
        writer, reader = self._writer, reader_of(io.BytesIO(data))
        self._count += 1
        own = {key: str(reader.metadata[key]) for key in reader.metadata} if reader.metadata else {}
        self._literal_tags.update(own.get(f"/{literal_tags.NAME}", "").split())
        if self._count == 1:
            self._properties = own
            keep_description(writer, reader)
        # What differs between them is one row's, and not the whole file's.
        self._properties = {key: value for key, value in self._properties.items() if own.get(key) == value}
        if len(outline := reader.outline) == 1 and getattr(outline[0], "title", "") == own.get("/Title"):
            del reader.root_object["/Outlines"]
        if "/StructTreeRoot" in reader.root_object:
            self._tags = self._tags or Tags(writer)
        number_fields(reader, self._count)
        append_pages(writer, reader, None, self._tags, label)

    def save(self, target: Path) -> None:
        writer = self._writer
        if self._literal_tags:
            self._properties[f"/{literal_tags.NAME}"] = " ".join(sorted(self._literal_tags))
        writer.add_metadata({"/Title": target.stem} | self._properties)
        writer.root_object[NameObject("/PageMode")] = NameObject("/UseOutlines")
        writer.create_viewer_preferences()[NameObject("/DisplayDocTitle")] = BooleanObject(True)
        # Each has brought the same logo.
        writer.compress_identical_objects(remove_duplicates=True, remove_unreferenced=True)
        writer.write(whole := io.BytesIO())
        target.write_bytes(Patch(whole.getvalue()).saved())
