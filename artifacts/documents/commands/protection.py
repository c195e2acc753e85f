"""The passwords of one call: it opens each protected input, and decides how each output is protected."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from artifacts.documents.commands.arguments import INVALID, Argument, Flag
from artifacts.documents.commands.password_arguments import Password, Passwords
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.findings import Finding
from artifacts.documents.package.signatures import COMPOUND, ZIP
from artifacts.system.file_types import Container, format_of

if TYPE_CHECKING:
    from artifacts.documents.package.encryption.locks import Lock

WRONG_PASSWORD = "wrong_password"
ASK_FOR_IT = "Ask the person for it, and give it as --password (password in JSON)."

_PASSWORD = Argument("password", Passwords("Opens a protected PDF or office file"), False, None)
_PROTECT = Argument(
    "protect", Password("Protect the pdf, docx, xlsx or pptx with this password"), False, None
)
_UNPROTECT = Argument(
    "unprotect", Flag("Write the copy without its source's password and restrictions"), False, False
)
# These commands write a copy of a document, which stays protected.
_OF_COPYING = {"edit": [_PROTECT, _UNPROTECT], "convert": [_UNPROTECT], "compare": [_UNPROTECT]}
_SEALABLE = (Container.PDF, Container.OOXML)


def arguments_for(command: str) -> list[Argument]:
    return [_PASSWORD, *_OF_COPYING.get(command, ())]


class Protection:
    """`notes` tell the caller what became of the protection."""

    def __init__(
        self, command: str = "", password: Sequence[str] = (), protect: str = "", unprotect: bool = False
    ) -> None:
        if protect and unprotect:
            raise InputError("protect: it replaces any earlier password, so leave out `unprotect`.", INVALID)
        self._command, self._passwords, self._protect, self._unprotect = command, password, protect, unprotect
        self.is_changed = bool(protect or unprotect)
        self.notes: list[Finding] = []
        self._inputs: list[str] = []
        self._locks: dict[str, Lock] = {}
        self._settled: set[Path] = set()

    def opened(self, name: str, stream: BinaryIO) -> bytes | None:
        """What a protected file holds. None for any other, at the cost of its first bytes if there is no password."""
        self._inputs.append(name)
        try:
            plain, lock = self._opened(stream) or (None, None)
        except DocumentError as error:
            if error.problem is Problem.PASSWORD_PROTECTED and self._passwords:
                raise InputError(f"{Path(name).name}: {self._wrong()}", WRONG_PASSWORD) from None
            raise InputError(f"{Path(name).name}: {error}", error.problem) from None
        if lock:
            self._locks[name] = lock
        return plain

    def _opened(self, stream: BinaryIO) -> "tuple[bytes, Lock | None] | None":
        head = stream.read(1024)
        if head.startswith(COMPOUND) or (self._passwords and head.startswith(ZIP)):
            from artifacts.documents.package.limits import is_protected

            if not is_protected(stream):
                return None
            if head.startswith(ZIP):
                from artifacts.documents.package.encryption import odf

                return odf.opened(stream.read(), self._passwords)
            from artifacts.documents.package.encryption import office

            return office.opened(stream.read(), self._passwords)
        # Any reader opens a PDF that has only restrictions, but a copy has to get them back.
        is_wanted = b"%PDF-" in head and (self._passwords or self._command in _OF_COPYING)
        if is_wanted and b"/Encrypt" in (data := head + stream.read()):
            from artifacts.documents.package.encryption import pdf

            return pdf.opened(data, self._passwords)
        return None

    def _wrong(self) -> str:
        which = "The password does not open" if len(self._passwords) == 1 else "None of the passwords opens"
        zeros = " In JSON give digits as a text, or leading zeros are lost." * any(
            map(str.isdigit, self._passwords)
        )
        return f"{which} the file. Ask the person for it again, and do not guess; capitals count.{zeros}"

    def seal(self, draft: Path) -> None:
        """Protects it in place, once, if it is to be. Whatever looks into it has to come first."""
        if draft in self._settled:
            return
        container = format_of(draft).container
        name = self._source_of(draft)
        if self._protect:
            self._set(draft, self._locks.get(name))
        elif self._unprotect:
            self._note("unprotected", "It has no password and no restrictions: anyone can open it.")
        elif name and container not in _SEALABLE:
            raise InputError(
                f"{draft.name}: only a pdf, docx, xlsx or pptx can keep the password of {Path(name).name}."
                " Give --unprotect (unprotect in JSON) to write it without."
            )
        elif name:
            self._keep(draft, name)
        elif container is not Container.ZIP and (closed := self._closed()):
            self._note(
                "not_protected", f"The output has no password, though {closed} has: anyone can open it."
            )
        self._settled.add(draft)

    def _closed(self) -> str:
        return next((Path(name).name for name, lock in self._locks.items() if lock.password), "")

    def _source_of(self, draft: Path) -> str:
        """The protected input of which it is a copy. One that needs a password goes before one that does not."""
        format, first = format_of(draft), self._inputs[:1]
        if self._command == "edit" and format.container is not Container.ZIP:
            merged = [
                name for name, lock in self._locks.items() if lock.pdf and format.container is Container.PDF
            ]
            names = first + merged
        elif self._command == "convert":
            names = [name for name in self._inputs if format_of(name) == format]
        else:
            names = self._inputs[::-1] if self._command == "compare" else []
        locked = [name for name in names if name in self._locks]
        return min(locked, key=lambda name: not self._locks[name].password, default="")

    def _keep(self, draft: Path, name: str) -> None:
        lock = self._locks[name]
        if lock.pdf and format_of(draft).container is Container.PDF:
            from artifacts.documents.package.encryption import pdf

            pdf.protect_like(draft, lock)
        else:
            _protect(draft, lock.password, None)
        what = "password" if lock.password else "restrictions on printing, copying or changing"
        self._note("protected", f"It has the same {what} as {Path(name).name}.")

    def _set(self, draft: Path, earlier: "Lock | None") -> None:
        if format_of(draft).container is Container.ZIP:
            return
        if format_of(draft).container not in _SEALABLE:
            raise InputError(f"{draft.name}: only a pdf, docx, xlsx or pptx can be given a password.")
        restricted = " Its restrictions stay, and no owner's password lifts them." * _protect(
            draft, self._protect, earlier
        )
        self._note("protected", f"It is protected by the new password, with AES-256.{restricted}")

    def _note(self, code: str, message: str) -> None:
        if (note := Finding(code, message)) not in self.notes:
            self.notes.append(note)


def _protect(draft: Path, password: str, earlier: "Lock | None") -> bool:
    if format_of(draft).container is Container.PDF:
        from artifacts.documents.package.encryption import pdf

        return pdf.protect(draft, password, earlier)
    from artifacts.documents.package.encryption import office

    office.protect(draft, password)
    return False
