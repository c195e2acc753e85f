"""A package that is opened and saved hundreds of times, as a template is in a mail merge."""

import io
import struct
import zipfile
from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import IO

from artifacts.documents.package import deflate
from artifacts.documents.package.parts import Package, _key, _serialized

_LOCAL_HEADER = struct.Struct("<26xHH")
_HAS_DESCRIPTOR = 8


class StandInChangedError(Exception):
    """What was changed is not the whole part, so the work has to be done again without it."""


class ReusedPackage(Package):
    """`data` has passed the limits. Its untouched parts are saved as they are compressed, which takes no time.

    A part reads as its `stand_ins`, which say the same in fewer bytes, but is saved whole.
    """

    def __init__(self, data: bytes, stand_ins: Mapping[str, bytes], inflated: dict[str, bytes]) -> None:
        """All who open the same `data` share `inflated`."""
        super().__init__(io.BytesIO(data), editable=True)
        self._data, self._inflated = data, inflated
        # The parts that `save` wrote anew.
        self.written: list[bytes] = []
        self._stand_ins = {_key(part): content for part, content in stand_ins.items()}

    def open(self, part: str) -> IO[bytes]:
        if (key := _key(part)) in self._bytes or key not in self._entries:
            return super().open(part)
        if key not in self._stand_ins and key not in self._inflated:
            with super().open(part) as stream:
                self._inflated[key] = stream.read()
        return io.BytesIO(self._stand_ins.get(key) or self._inflated[key])

    def save(self, target: Path | IO[bytes]) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as saved:
            for key, entry in list(self._entries.items()):
                content = self._new_content(key, entry.filename)
                if content is None:
                    self._copy_compressed(entry, saved)
                elif key in self._stand_ins:
                    raise StandInChangedError
                else:
                    self.written.append(content)
                    with deflate.writer(saved, entry.filename, is_long=False) as stream:
                        stream.write(content)

    def _new_content(self, key: str, part: str) -> bytes | None:
        if key in self._bytes or key in self._writers:
            self._write(key, part, stream := io.BytesIO())
            return stream.getvalue()
        if key in self._trees and (content := _serialized(self._trees[key][0])) != self._trees[key][1]:
            return content
        return None

    def _copy_compressed(self, entry: zipfile.ZipInfo, saved: zipfile.ZipFile) -> None:
        """`zipfile` has no call for this."""
        assert saved.fp is not None
        lengths = _LOCAL_HEADER.unpack_from(self._data, entry.header_offset)
        start, own = entry.header_offset + _LOCAL_HEADER.size + sum(lengths), copy(entry)
        own.header_offset, own.extra, own.flag_bits = saved.fp.tell(), b"", own.flag_bits & ~_HAS_DESCRIPTOR
        saved.fp.write(own.FileHeader() + self._data[start : start + entry.compress_size])
        saved.filelist.append(own)
        saved.start_dir = saved.fp.tell()
