"""What PDFium does not tell of a file, looked up in the file itself, and only when a page calls for it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO

from artifacts.documents.content.blocks import Aside, Note

if TYPE_CHECKING:
    from pypdf import PdfReader

_LAYER_ENTRY = re.compile(rb"/OC\s*(?:<<|\d+\s+\d+\s+R)")
_CHUNK = 1 << 20


class StoredFile:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    @cached_property
    def has_layered_forms(self) -> bool:
        """Whether a form XObject may belong to a layer. The entries of a stream are never compressed."""
        self._stream.seek(0)
        tail = b""
        while chunk := self._stream.read(_CHUNK):
            if _LAYER_ENTRY.search(tail + chunk):
                return True
            tail = chunk[-64:]
        return False

    @cached_property
    def _reader(self) -> "PdfReader":
        from artifacts.documents.formats.pdf.objects import reader_of

        return reader_of(self._stream)

    @cached_property
    def _fields(self) -> dict[str, Any]:
        from artifacts.documents.formats.pdf.field_tree import fields_of

        return fields_of(self._reader)

    def form_field(self, name: str, value: str) -> Note:
        """With what it takes, where the file tells that."""
        from artifacts.documents.formats.pdf.field_kinds import described
        from artifacts.documents.formats.pdf.objects import DAMAGE

        try:
            return described(self._fields[name], value)
        except (*DAMAGE, ValueError):
            return Note(Aside.FORM_FIELD, value, name)

    def type3_characters(self, number: int) -> dict[int, str]:
        """What the names of their glyphs say that codes stand for, where all Type 3 fonts of a page agree."""
        from fontTools.agl import toUnicode

        from artifacts.documents.formats.pdf.objects import DAMAGE

        meanings: dict[int, set[str]] = {}
        try:
            for font in _type3_fonts(self._reader.pages[number - 1], set()):
                code = 0
                for entry in font["/Encoding"]["/Differences"]:
                    if isinstance(entry, int):
                        code = entry
                    else:
                        meanings.setdefault(code, set()).add(toUnicode(entry[1:]))
                        code += 1
        except DAMAGE:
            return {}
        return {code: texts.pop() for code, texts in meanings.items() if len(texts) == 1 and "" not in texts}


def _type3_fonts(holder: Any, seen: set[int]) -> Iterator[Any]:
    resources = holder.get_inherited("/Resources")
    if not resources or id(resources := resources.get_object()) in seen:
        return
    seen.add(id(resources))
    for kind in ("/Font", "/XObject"):
        for reference in resources[kind].values() if kind in resources else ():
            resource = reference.get_object()
            if resource.get("/Subtype") == "/Form":
                yield from _type3_fonts(resource, seen)
            elif resource.get("/Subtype") == "/Type3" and "/ToUnicode" not in resource:
                yield resource
