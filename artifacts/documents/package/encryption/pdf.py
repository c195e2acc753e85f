"""Opens and protects PDFs, with qpdf inside this process: a child's arguments would show the password."""

import io
import json
import logging
import re
import secrets
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pikepdf

from artifacts.documents.errors import InputError
from artifacts.documents.package.encryption.locks import Lock, spellings, unsupported
from artifacts.documents.package.limits import damaged_pdf, password_protected

MAX_PASSWORD_BYTES = 127
# Before AES-256, a password was stored in whatever code page its maker's system had.
_ENCODINGS = ("utf-8", "pdfdoc_pikepdf", "cp1252", "cp950", "gbk", "cp932", "cp949")
_EVERYTHING = pikepdf.Permissions(modify_assembly=True)

# It tells of each flaw that it mends, and an agent would take that for a failure.
logging.getLogger("pikepdf").setLevel(logging.CRITICAL)
warnings.filterwarnings("ignore", category=pikepdf.PageCopyWarning)


def opened(data: bytes, passwords: Sequence[str]) -> tuple[bytes, Lock] | None:
    """None if it is not protected."""
    for password, spelling in _candidates(passwords):
        try:
            with pikepdf.open(io.BytesIO(data), password=spelling, inherit_page_attributes=False) as pdf:
                return (_saved(pdf), Lock(password, data, spelling)) if pdf.is_encrypted else None
        except pikepdf.PasswordError:
            continue
        except pikepdf.PdfError as error:
            if "unsupported encryption" in str(error).lower():
                raise unsupported("by a certificate or by rights management") from None
            if re.search(rb"/Encrypt\s*(\d+\s+\d+\s+R|<<)", data):
                raise damaged_pdf() from None
            return None
    raise password_protected()


def _candidates(passwords: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    found = {b"": ""}
    for password in spellings(passwords):
        for encoding in _ENCODINGS:
            with suppress(UnicodeError):
                found.setdefault(password.encode(encoding), password)
    return ((password, spelling) for spelling, password in found.items())


def protect_like(draft: Path, lock: Lock) -> None:
    """With both passwords and the permissions of the original, though only one password is known."""
    with TemporaryDirectory(dir=draft.parent) as folder:
        model, sealed = Path(folder, "model.pdf"), Path(folder, "sealed.pdf")
        model.write_bytes(lock.pdf)
        job = {
            "inputFile": str(draft.rename(Path(folder, "plain.pdf"))),
            "outputFile": str(sealed),
            "copyEncryption": str(model),
            "encryptionFilePassword": lock.spelling.hex(),
            "passwordMode": "hex-bytes",
            "streamData": "preserve",
            **dict.fromkeys(("allowWeakCrypto", "noWarn"), ""),
        }
        try:
            pikepdf.Job(json.dumps(job)).run()
        except (pikepdf.PdfError, RuntimeError) as error:
            raise damaged_pdf() from error
        sealed.rename(draft)


def protect(draft: Path, password: str, earlier: Lock | None) -> bool:
    """With AES-256. Whether it keeps restrictions of the `earlier` lock."""
    # The standard has readers normalize what is typed, and not all do. With one form as the owner's, both open it.
    normal, allowed = unicodedata.normalize("NFKC", password), _EVERYTHING
    if max(len(each.encode()) for each in (password, normal)) > MAX_PASSWORD_BYTES:
        raise InputError(
            f"A PDF's password has at most {MAX_PASSWORD_BYTES} bytes: give `protect` a shorter one."
        )
    if earlier and earlier.pdf:
        with pikepdf.open(io.BytesIO(earlier.pdf), password=earlier.spelling) as model:
            allowed = model.allow
    # Whoever has the owner's password is bound by no restriction.
    is_restricted = allowed != _EVERYTHING
    if is_restricted and normal != password:
        raise InputError(
            "protect: PDF readers differ on full-width letters, digits and signs, and some could not open the"
            " file. Choose a password without them, or `--unprotect` the file first to drop its restrictions."
        )
    owner = secrets.token_urlsafe(24) if is_restricted else normal
    try:
        with pikepdf.open(io.BytesIO(draft.read_bytes()), inherit_page_attributes=False) as pdf:
            draft.write_bytes(_saved(pdf, pikepdf.Encryption(owner=owner, user=password, allow=allowed)))
    except pikepdf.PdfError as error:
        raise damaged_pdf() from error
    return is_restricted


def _saved(pdf: pikepdf.Pdf, encryption: pikepdf.Encryption | None = None) -> bytes:
    """No stream is inflated, and the same file always opens to the same bytes."""
    pdf.save(
        stream := io.BytesIO(),
        encryption=encryption,
        compress_streams=False,
        fix_metadata_version=False,
        static_id=encryption is None,
    )
    return stream.getvalue()
