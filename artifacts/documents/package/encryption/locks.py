"""How a file was protected, and the spellings under which its maker may have taken a password."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from artifacts.documents.errors import DocumentError, Problem

# Of hashing a password. Office and LibreOffice take 100,000.
MAX_ROUNDS = 1_000_000


@dataclass(frozen=True)
class Lock:
    """`password` is empty for a file that anyone can open, such as a PDF that only forbids printing."""

    password: str = field(repr=False)
    pdf: bytes = field(default=b"", repr=False)
    """The protected PDF, whose settings a copy gets."""
    spelling: bytes = field(default=b"", repr=False)
    """The bytes that opened it."""


def spellings(passwords: Iterable[str]) -> list[str]:
    """Keyboards differ in how they compose é, and a Chinese or Japanese one may give full-width digits."""
    forms = ("NFC", "NFD", "NFKC")
    spelt = ((each, *(unicodedata.normalize(form, each) for form in forms)) for each in passwords)  # type: ignore[arg-type]
    return list(dict.fromkeys(one for each in spelt for one in each))


def unsupported(how: str) -> DocumentError:
    message = f"It is protected {how}, which cannot be opened here: ask for a copy saved without that."
    return DocumentError(Problem.UNSUPPORTED_TYPE, message)


def too_slow() -> DocumentError:
    message = (
        "The file is too complex to open: trying its password takes far more work than any program asks."
    )
    return DocumentError(Problem.TOO_COMPLEX, message)
