"""Changes a few objects of a PDF that LibreOffice wrote, and copies the thousands of others without parsing them."""

import io
from itertools import pairwise
from typing import Any

from pypdf.generic import DictionaryObject, IndirectObject, NameObject, NumberObject, PdfObject

from artifacts.documents.formats.pdf.objects import reader_of


class Patch:
    """For a file with one table of plain objects. What is replaced does not stay in it, as in an appended update."""

    def __init__(self, pdf: bytes) -> None:
        self.reader = reader_of(io.BytesIO(pdf))
        self._header = pdf[: pdf.index(b"\n") + 1] + b"%\xe2\xe3\xcf\xd3\n"
        places = sorted((offset, number) for number, offset in self.reader.xref[0].items())
        self._stored = {
            number: pdf[start:end]
            for (start, number), (end, _) in pairwise([*places, (pdf.rindex(b"\nxref") + 1, 0)])
        }
        self._changed: dict[int, PdfObject] = {}
        self._last = max(self._stored)

    def holding(self, *marks: bytes) -> list[Any]:
        """The objects that begin with one of these among their entries, in the order in which they were made."""
        numbers = (number for number, data in self._stored.items() if any(m in data[:80] for m in marks))
        return [self.reader.get_object(number) for number in sorted(numbers)]

    def set(self, holder: Any, **entries: PdfObject | None) -> None:
        """`holder` is an indirect dictionary. None takes an entry out."""
        for key, value in entries.items():
            if value is None:
                holder.pop(f"/{key}", None)
            else:
                holder[NameObject(f"/{key}")] = value
        self._changed[holder.indirect_reference.idnum] = holder

    def add(self, **entries: PdfObject) -> Any:
        added, self._last = DictionaryObject(), self._last + 1
        added.indirect_reference = IndirectObject(self._last, 0, self.reader)
        self.set(added, **entries)
        return added

    def saved(self) -> bytes:
        stream, table = io.BytesIO(), [b"0000000000 65535 f \n"] * (self._last + 1)
        stream.write(self._header)
        for number in sorted(self._stored.keys() | self._changed.keys()):
            table[number] = b"%010d 00000 n \n" % stream.tell()
            if number in self._changed:
                stream.write(b"%d 0 obj\n" % number)
                self._changed[number].write_to_stream(stream)
                stream.write(b"\nendobj\n")
            else:
                stream.write(self._stored[number])
        start, trailer = stream.tell(), self.reader.trailer
        stream.write(b"xref\n0 %d\n%btrailer\n" % (len(table), b"".join(table)))
        kept = {NameObject(key): trailer.raw_get(key) for key in ("/Root", "/Info", "/ID") if key in trailer}
        DictionaryObject(kept | {NameObject("/Size"): NumberObject(len(table))}).write_to_stream(stream)
        stream.write(b"\nstartxref\n%d\n%%%%EOF\n" % start)
        return stream.getvalue()
