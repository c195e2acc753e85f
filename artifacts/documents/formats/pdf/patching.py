"""Changes a few objects of a PDF that we had written, and copies the thousands of others without parsing them."""

import io
import struct
import zlib
from itertools import accumulate, count, pairwise
from typing import Any

from pypdf.generic import DictionaryObject, IndirectObject, NameObject, PdfObject

from artifacts.documents.formats.pdf.objects import reader_of

_ENTRY = struct.Struct(">BIH")
# So many objects share a compressed stream, all of which a viewer inflates to get at one.
_PACKED = 200


class Patch:
    """For a file with one table of plain objects. What is replaced does not stay in it, as in an appended update."""

    def __init__(self, pdf: bytes) -> None:
        self.reader = reader_of(io.BytesIO(pdf))
        self._header = max(pdf[:8], b"%PDF-1.5") + b"\n%\xe2\xe3\xcf\xd3\n"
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
        """With its dictionaries compressed: as LibreOffice writes them, tags make a long text ten times as large."""
        bodies = {
            number: data[data.index(b"obj") + 3 : data.rindex(b"endobj")]
            for number, data in self._stored.items()
        }
        bodies |= {number: _written(changed) for number, changed in self._changed.items()}
        stream, table = io.BytesIO(), {0: _ENTRY.pack(0, 0, 65535)}
        stream.write(self._header)

        def write(number: int, body: bytes) -> None:
            table[number] = _ENTRY.pack(1, stream.tell(), 0)
            stream.write(b"%d 0 obj\n%b\nendobj\n" % (number, body.strip()))

        packed = [number for number, body in bodies.items() if body.rstrip().endswith(b">>")]
        for number in sorted(bodies.keys() - packed):
            write(number, bodies[number])
        free = count(self._last + 1)
        for first in range(0, len(packed), _PACKED):
            numbers, holder = packed[first : first + _PACKED], next(free)
            offsets = accumulate((len(bodies[number]) for number in numbers), initial=0)
            index = b"".join(b"%d %d " % pair for pair in zip(numbers, offsets, strict=False))
            entries = b"/Type/ObjStm/N %d/First %d" % (len(numbers), len(index))
            write(holder, _stream(entries, index + b"".join(map(bodies.__getitem__, numbers))))
            table |= {number: _ENTRY.pack(2, holder, place) for place, number in enumerate(numbers)}
        own, start, trailer = next(free), stream.tell(), self.reader.trailer
        table[own] = _ENTRY.pack(1, start, 0)
        kept = {NameObject(key): trailer.raw_get(key) for key in ("/Root", "/Info", "/ID") if key in trailer}
        entries = b"/Type/XRef/W[1 4 2]/Size %d%b" % (own + 1, _written(DictionaryObject(kept)).strip()[2:-2])
        write(own, _stream(entries, b"".join(table.get(number, table[0]) for number in range(own + 1))))
        stream.write(b"startxref\n%d\n%%%%EOF\n" % start)
        return stream.getvalue()


def _written(value: PdfObject) -> bytes:
    value.write_to_stream(stream := io.BytesIO())
    return stream.getvalue() + b"\n"


def _stream(entries: bytes, content: bytes) -> bytes:
    data = zlib.compress(content)
    return b"<<%b/Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (entries, len(data), data)
