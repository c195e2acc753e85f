"""A file has two names: the real one that people see, and a sanitized one under which it is archived."""

import re
import unicodedata
from pathlib import PurePosixPath

MAX_NAME_BYTES = 255
_ARCHIVE_NAME = re.compile(r"(\d{10,14})_(.+)", re.ASCII | re.DOTALL)
# Controls, lone surrogates, and the direction overrides that can disguise an extension.
_UNSHOWABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def showable(text: str) -> str:
    """`text` on one line, safe to store and to show."""
    return _UNSHOWABLE.sub("_", text)


def real_name(given: str) -> str:
    """The basename in NFC, whatever folders a sender put before it."""
    name = showable(unicodedata.normalize("NFC", given.rpartition("/")[2])).strip()
    return _shorten(name, MAX_NAME_BYTES) if name.strip(".") else "file"


def sanitize(name: str) -> str:
    """Not an identity: 報告.docx and 摘要.docx come out alike."""
    return re.sub(r"[^A-Za-z0-9._-]", "_", name)


def archive_name(millis: int, name: str) -> str:
    return _shorten(f"{millis}_{sanitize(name)}", MAX_NAME_BYTES)


def split_archive_name(name: str) -> tuple[int | None, str]:
    """The time prefix, if there is one, and the rest."""
    match = _ARCHIVE_NAME.fullmatch(name)
    return (int(match[1]), match[2]) if match else (None, name)


def _shorten(name: str, limit: int) -> str:
    if len(name) <= limit:
        return name
    suffix = PurePosixPath(name).suffix[:16]
    return name[: limit - len(suffix)] + suffix
