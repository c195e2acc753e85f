"""Opens Microsoft Office's protected files, old and new, and protects a docx, xlsx or pptx."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

import msoffcrypto
from msoffcrypto.exceptions import DecryptionError, InvalidKeyError
from msoffcrypto.method.ecma376_agile import ECMA376Agile

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package.encryption.locks import MAX_ROUNDS, Lock, spellings, too_slow, unsupported
from artifacts.documents.package.limits import password_protected
from artifacts.documents.package.parts import CONTENT_TYPES

# Excel encrypts with this a workbook of which only the structure is locked, and opens it without asking.
_EXCELS_OWN = "VelvetSweatshop"
# The library writes a shorter one in the wrong place, where nothing can read it again.
_SHORTEST_STREAM = 4096


def opened(data: bytes, passwords: Sequence[str]) -> tuple[bytes, Lock | None]:
    try:
        for password in (*spellings(passwords), _EXCELS_OWN):
            if plain := _decrypted(data, password):
                return plain, None if password == _EXCELS_OWN else Lock(password)
    except (DocumentError, MemoryError):
        raise
    except Exception as error:  # The library raises many kinds on damaged input.
        if isinstance(error, DecryptionError | NotImplementedError) or b"D\0R\0M\0E\0n\0c" in data:
            raise unsupported("by rights management, or in a rare way") from None
        raise DocumentError(Problem.UNREADABLE, "The protected file is damaged or incomplete.") from None
    raise password_protected()


def _decrypted(data: bytes, password: str) -> bytes | None:
    file, plain = msoffcrypto.OfficeFile(io.BytesIO(data)), io.BytesIO()
    is_package = file.format == "ooxml"
    if is_package and file.info.get("spinValue", 0) > MAX_ROUNDS:
        raise too_slow()
    try:
        file.load_key(password=password, **({"verify_password": True} if is_package else {}))
    except InvalidKeyError:
        return None
    try:
        file.decrypt(plain)
    except InvalidKeyError as error:
        raise ValueError from error  # The password was right.
    return plain.getvalue()


def protect(draft: Path, password: str) -> None:
    """With AES-256, as Office itself does."""
    if draft.stat().st_size < _SHORTEST_STREAM:
        _lengthen(draft)
    draft.write_bytes(ECMA376Agile.encrypt(password, io.BytesIO(draft.read_bytes())))


def _lengthen(draft: Path) -> None:
    """With spaces after the end of an XML part. LibreOffice refuses a zip that has a long comment."""
    with zipfile.ZipFile(io.BytesIO(draft.read_bytes())) as short, zipfile.ZipFile(draft, "w") as package:
        for name in short.namelist():
            package.writestr(name, short.read(name) + b" " * _SHORTEST_STREAM * (name == CONTENT_TYPES))
