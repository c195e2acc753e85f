"""Opens an odt, ods or odp that was saved with a password: part by part, or whole as since LibreOffice 24.8."""

import hashlib
import io
import zipfile
import zlib
from base64 import b64decode
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from lxml import etree

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package import deflate
from artifacts.documents.package.encryption.locks import MAX_ROUNDS, Lock, spellings, too_slow, unsupported
from artifacts.documents.package.limits import MAX_INFLATED_MIB, ODF_MANIFEST, password_protected

_WHOLE = "encrypted-package"
# Each part has a key of its own. LibreOffice gives Argon2 three passes over 64 MiB.
_MAX_ROUNDS_IN_ALL, _MAX_ARGON_KIB = 100 * MAX_ROUNDS, 2**19
_Settings = dict[str, str]


def opened(data: bytes, passwords: Sequence[str]) -> tuple[bytes, Lock]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            if any(part.flag_bits & 1 for part in package.infolist()):
                raise unsupported("by a zip program")
            manifest = etree.fromstring(package.read(ODF_MANIFEST), etree.XMLParser(resolve_entities=False))
            parts = _taken_from(manifest)
            for password in spellings(passwords):
                if plain := _decrypted(package, manifest, parts, password):
                    return plain, Lock(password)
    except (
        *deflate.ERRORS,
        zlib.error,
        KeyError,
        ValueError,
        RuntimeError,
        OverflowError,
        etree.XMLSyntaxError,
    ):
        raise DocumentError(Problem.UNREADABLE, "The protected file is damaged or incomplete.") from None
    raise password_protected()


def _taken_from(manifest: etree._Element) -> dict[str, _Settings]:
    """How each part is encrypted. The manifest is left as that of a plain file."""
    parts = {}
    for entry in manifest.iterfind("{*}file-entry"):
        if (encryption := entry.find("{*}encryption-data")) is not None:
            pairs = (pair for element in entry.iter("{*}*") for pair in element.items())
            settings = {etree.QName(name).localname: str(value) for name, value in pairs}
            parts[settings["full-path"]] = settings
            entry.remove(encryption)
    rounds = [int(each.get("iteration-count", 0)) for each in parts.values()]
    memory = (
        int(each.get("argon2-memory", 0)) * int(each.get("argon2-iterations", 1)) for each in parts.values()
    )
    if (
        max(rounds, default=0) > MAX_ROUNDS
        or sum(rounds) > _MAX_ROUNDS_IN_ALL
        or sum(memory) > _MAX_ARGON_KIB
    ):
        raise too_slow()
    return parts


def _decrypted(
    package: zipfile.ZipFile, manifest: etree._Element, parts: dict[str, _Settings], password: str
) -> bytes | None:
    room = MAX_INFLATED_MIB << 20
    with zipfile.ZipFile(plain := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in package.namelist():
            content = etree.tostring(manifest) if name == ODF_MANIFEST else package.read(name)
            if name in parts:
                if (packed := _deciphered(content, parts[name], password)) is None:
                    return None
                content = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, room + 1)
            if (room := room - len(content)) < 0:
                message = f"The file is too complex to open: it inflates to more than {MAX_INFLATED_MIB} MiB."
                raise DocumentError(Problem.TOO_COMPLEX, message)
            if name == _WHOLE:
                return content
            copy.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return plain.getvalue()


def _deciphered(content: bytes, settings: _Settings, password: str) -> bytes | None:
    cipher = settings["algorithm-name"].rpartition("#")[2]
    if cipher not in ("aes256-cbc", "aes256-gcm") or "salt" not in settings:
        raise unsupported("by a certificate, or in the way of OpenOffice before 2012")
    start = hashlib.sha256(password.encode()).digest()
    salt, vector = b64decode(settings["salt"]), b64decode(settings["initialisation-vector"])
    if "argon2-memory" in settings:
        passes, lanes, memory = (
            int(settings[f"argon2-{each}"]) for each in ("iterations", "lanes", "memory")
        )
        key = Argon2id(salt=salt, length=32, iterations=passes, lanes=lanes, memory_cost=memory).derive(start)
    else:
        key = hashlib.pbkdf2_hmac("sha1", start, salt, int(settings["iteration-count"]), 32)
    if cipher == "aes256-gcm":
        try:
            return AESGCM(key).decrypt(vector, content.removeprefix(vector), None)
        except InvalidTag:
            return None
    padded = Cipher(algorithms.AES(key), modes.CBC(vector)).decryptor().update(content)
    packed = padded[: -padded[-1]] if padded else b""
    return packed if hashlib.sha256(packed[:1024]).digest() == b64decode(settings["checksum"]) else None
