"""The one check that a document passes before any parser or LibreOffice sees it.

A small file can inflate to gigabytes or nest deeply enough to exhaust a parser's stack. The limits lie well
above real files. The file is judged by its bytes, because parsers do not go by its name either.
"""

import io
import re
import struct
import zipfile
from pathlib import Path
from typing import IO, TYPE_CHECKING, BinaryIO

from lxml import etree

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package import deflate
from artifacts.documents.package.elements import read_through
from artifacts.documents.package.opening import container_of
from artifacts.documents.package.signatures import COMPOUND, RTF, ZIP, text_form
from artifacts.system.file_types import Format, format_of

if TYPE_CHECKING:
    import olefile

MAX_INFLATED_MIB = 400
# A million rows of ten cells take some 550 MiB. Real cells shrink 7 to 20 times, and a bomb 1,000 times.
MAX_WITH_CELLS_MIB, MAX_CELLS_INFLATION = 1536, 30
MAX_PARTS = 10_000
# libxml2's own limit, which it enforces for us. RTF groups are held to the same.
MAX_NESTING = 256
MAX_EMBEDDING = 4

ODF_MANIFEST = "META-INF/manifest.xml"
_CELLS = re.compile(r"(?i)/?xl[/\\](worksheets[/\\][^/\\]+|sharedStrings)\.xml")
_RTF_TOKEN = re.compile(rb"\\bin(\d{1,9}) ?|\\[\\{}]|[{}]")
_ZIP_DAMAGE = (*deflate.ERRORS, NotImplementedError, ValueError, struct.error, OSError)


def check(source: Path | BinaryIO, format: Format | None = None) -> set[int]:
    """Raise `DocumentError` unless `source` is safe to parse. A stream needs its `format`, and is rewound.

    Of PDFs, images and text this says only that they are not empty: their readers judge the rest.
    Of a zip it returns where the parts begin that are well-formed XML, so that none need be read twice for that.
    """
    if isinstance(source, Path):
        with opened(source) as stream:
            return check(stream, format or format_of(source))
    source.seek(0)
    head = source.read(8)
    try:
        if not head:
            raise DocumentError(Problem.UNREADABLE, "The file is empty.")
        if format is None or (format.is_office and not text_form(source, format)):
            return _check_container(source, head)
    finally:
        source.seek(0)
    return set()


def opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise DocumentError(Problem.UNREADABLE, f"The file cannot be read: {error.strerror}.") from error


def read_whole(stream: BinaryIO) -> bytes:
    """The archive's limit on size does not bind what was there before it, or the command line's files."""
    if stream.seek(0, io.SEEK_END) > MAX_INFLATED_MIB * 1024 * 1024:
        raise _too_complex(f"it is larger than {MAX_INFLATED_MIB} MiB")
    stream.seek(0)
    return stream.read()


def password_protected() -> DocumentError:
    return DocumentError(Problem.PASSWORD_PROTECTED, "The file is protected by a password.")


def damaged_pdf() -> DocumentError:
    return DocumentError(Problem.UNREADABLE, "The PDF is damaged or incomplete.")


def is_protected(stream: BinaryIO) -> bool:
    """Of a zip or a compound file, which is rewound. Whatever else is wrong with it is for `check` to say."""
    stream.seek(0)
    try:
        if stream.read(8) == COMPOUND:
            _check_compound(stream)
        else:
            with zipfile.ZipFile(stream) as package:
                _check_listing(package, stream)
    except DocumentError as error:
        return error.problem is Problem.PASSWORD_PROTECTED
    except _ZIP_DAMAGE:
        pass
    finally:
        stream.seek(0)
    return False


def _too_complex(cause: str) -> DocumentError:
    return DocumentError(Problem.TOO_COMPLEX, f"The file is too complex to open: {cause}.")


def _too_deep() -> DocumentError:
    return _too_complex(f"its content is nested more than {MAX_NESTING} levels deep")


def _damaged() -> DocumentError:
    return DocumentError(Problem.UNREADABLE, "The file is damaged or incomplete.")


def _check_container(stream: BinaryIO, head: bytes) -> set[int]:
    stream.seek(0)
    if head.startswith(ZIP):
        return _check_zip(stream)
    if head == COMPOUND:
        _check_compound(stream)
    elif head.startswith(RTF):
        _check_rtf(stream.read())
    else:
        raise DocumentError(Problem.UNREADABLE, "The file is not the office document that its name claims.")
    return set()


class _Tally:
    """What a package and the packages embedded in it add up to."""

    def __init__(self, file_size: int) -> None:
        self._most_mib = max(MAX_INFLATED_MIB, min(MAX_WITH_CELLS_MIB, file_size * MAX_CELLS_INFLATION >> 20))
        self._size = self._besides_cells = self._parts = 0

    def add(self, package: zipfile.ZipFile) -> None:
        entries = package.infolist()
        self._parts += len(entries)
        if self._parts > MAX_PARTS:
            raise _too_complex(f"it has more than {MAX_PARTS:,} parts")
        self._size += sum(part.file_size for part in entries)
        self._besides_cells += sum(part.file_size for part in entries if not _CELLS.fullmatch(part.filename))
        _check_size(self._besides_cells, MAX_INFLATED_MIB)
        _check_size(self._size, self._most_mib)


def _check_size(size: int, most_mib: int) -> None:
    if size > most_mib << 20:
        raise _too_complex(f"it inflates to more than {most_mib:,} MiB")


def _check_zip(stream: BinaryIO) -> set[int]:
    try:
        with zipfile.ZipFile(stream) as package:
            tally = _check_listing(package, stream)
            if container_of(package.namelist()) is None:
                raise DocumentError(Problem.UNREADABLE, "The file is a zip archive, not an office document.")
            return _check_parts(package, tally, depth=0)
    except _ZIP_DAMAGE as error:
        raise _damaged() from error


def _check_listing(package: zipfile.ZipFile, stream: BinaryIO) -> _Tally:
    tally = _Tally(stream.seek(0, io.SEEK_END))
    tally.add(package)
    if any(part.flag_bits & 1 for part in package.infolist()) or (
        ODF_MANIFEST in package.namelist() and b":encryption-data" in package.read(ODF_MANIFEST)
    ):
        raise password_protected()
    return tally


def _check_parts(package: zipfile.ZipFile, tally: _Tally, depth: int) -> set[int]:
    well_formed = set()
    for entry in package.infolist():
        if entry.flag_bits & 1:
            continue
        with deflate.reader(package, entry) as part:
            if part.read(len(ZIP)) == ZIP:
                _check_size(entry.file_size, MAX_INFLATED_MIB)
                _check_embedded(ZIP + part.read(), tally, depth + 1)
                continue
        with deflate.reader(package, entry) as part:
            if _check_xml(part):
                well_formed.add(entry.header_offset)
            # The checksum at the end exposes a part that is larger than it declares.
            while part.read(1024 * 1024):
                pass
    return well_formed


def _check_embedded(data: bytes, tally: _Tally, depth: int) -> None:
    if depth > MAX_EMBEDDING:
        raise _too_complex(f"documents are embedded in it more than {MAX_EMBEDDING} levels deep")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            tally.add(package)
            _check_parts(package, tally, depth)
    except _ZIP_DAMAGE:
        # A broken attachment leaves the document around it readable.
        return


def _check_xml(part: IO[bytes]) -> bool:
    """Any part may be XML, whatever its name. One that is not fails at its first byte, which is no fault."""
    try:
        read_through(part)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise _too_deep() from error
        if "amplification" in str(error):
            raise _too_complex("its XML entities expand without bound") from error
        return False
    return True


def _check_compound(stream: BinaryIO) -> None:
    import olefile  # With the logging that it loads, it would slow the start for every other file.

    try:
        compound = olefile.OleFileIO(stream)
        if len(compound.direntries) > MAX_PARTS:  # type: ignore[attr-defined]
            raise _too_complex(f"it has more than {MAX_PARTS:,} parts")
        if _is_encrypted(compound):
            raise password_protected()
    except (OSError, ValueError, IndexError, struct.error, RecursionError, OverflowError) as error:
        raise _damaged() from error


def _is_encrypted(compound: "olefile.OleFileIO[str]") -> bool:
    if compound.exists("EncryptedPackage"):
        return True
    if compound.exists("WordDocument"):
        (flags,) = struct.unpack_from("<H", compound.openstream("WordDocument").read(12), 10)
        return bool(flags & 0x0100)
    if compound.exists("Current User"):
        return compound.openstream("Current User").read(16)[12:] == b"\xdf\xc4\xd1\xf3"
    for name in ("Workbook", "Book"):
        if compound.exists(name):
            # FILEPASS (0x2F) follows the opening record, after at most a few others.
            book = compound.openstream(name)
            for _ in range(4):
                kind, length = struct.unpack("<HH", book.read(4))
                if kind == 0x2F:
                    return True
                book.seek(length, io.SEEK_CUR)
    return False


def _check_rtf(data: bytes) -> None:
    depth = binary_ends = 0
    for token in _RTF_TOKEN.finditer(data):
        if token.start() < binary_ends:
            continue
        if token[1]:
            binary_ends = token.end() + int(token[1])
        depth += (token[0] == b"{") - (token[0] == b"}")
        if depth > MAX_NESTING:
            raise _too_deep()
