"""One run of a command: the LibreOffice and the files that its door hands it, and a private folder to build in."""

import errno
import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from artifacts.documents.commands.protection import ASK_FOR_IT, Protection
from artifacts.documents.errors import EXPECTED, DocumentError, InputError, Problem, one_line
from artifacts.documents.office import Office
from artifacts.system.refusal import Cause, Refusal

DISK_FULL = "disk_full"


class Files:
    """How a door reaches files, by the names that its caller uses. Doors differ in nothing else."""

    shows_pictures = True
    """Whether its caller can be shown an image, or has to be given a file."""

    def __init__(self) -> None:
        self._sources: dict[tuple[int, int], Path] = {}
        self._outputs: set[tuple[int, int]] = set()

    def in_place(self, name: str) -> Path | None:
        """The file itself, if a parser may be given its path. Otherwise it gets a copy of what `read` gives."""
        return None

    def read(self, name: str) -> bytes:
        raise NotImplementedError

    def own_file(self, name: str, near: Sequence[str]) -> str:
        """The name by which to read the agent's own file, or an empty one. `near` are files that the call names."""
        return ""

    def check_output(self, name: str) -> None:
        """Refuse a place that cannot be written, before any work is done."""
        raise NotImplementedError

    def put(self, name: str, built: BinaryIO) -> Path:
        """Write it whole or not at all, and say where it is."""
        raise NotImplementedError

    def set_aside(self, name: str, built: BinaryIO) -> Path:
        """Keep it instead where the caller can read it but nothing delivers it, and say where that is."""
        raise NotImplementedError

    def _has_read(self, path: Path) -> None:
        if identity := _identity(path):
            self._sources[identity] = path
            self._refuse_overwrite(identity)

    def _will_write(self, path: Path) -> None:
        if identity := _identity(path):
            self._outputs.add(identity)
            self._refuse_overwrite(identity)
        if path.is_dir() or not next(folder for folder in path.parents if folder.exists()).is_dir():
            raise IsADirectoryError

    def _refuse_overwrite(self, identity: tuple[int, int]) -> None:
        if identity in self._outputs and (source := self._sources.get(identity)):
            raise InputError(f"The output would overwrite its source, {source.name}: choose another name.")


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file. A mail merge has too many files to compare each with each."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


class Call(ExitStack):
    """Leaving its block removes the private folder, and turns an expected failure into an `InputError`.

    A command gets a protected file as what it holds, and builds a plain draft.
    """

    def __init__(self, files: Files, office: Office, protection: Protection | None = None) -> None:
        super().__init__()
        self.protection = protection or Protection()
        self.office = office
        self.shows_pictures = files.shows_pictures
        self.own_file = files.own_file
        self._files = files
        self._folder = ""
        self._names: dict[Path, str] = {}
        self._taken: dict[str, Path | None] = {}

    def take(self, name: str) -> Path:
        """A path at which to read the caller's file, with the same last part."""
        with naming(name):
            if path := self._files.in_place(name):
                with path.open("rb") as stream:
                    content = self.protection.opened(name, stream)
        if not path:
            content = self.read(name)
        if not path or content is not None:
            (path := self._private(name)).write_bytes(content or b"")
        self._taken[name] = path
        return path

    def read(self, name: str) -> bytes:
        with naming(name):
            content = self._files.read(name)
        self._taken.setdefault(name, None)
        plain = self.protection.opened(name, io.BytesIO(content))
        return content if plain is None else plain

    def inputs(self) -> Iterator[Path]:
        """A path for each file that has been read."""
        for name, path in list(self._taken.items()):
            yield path or self.take(name)

    def draft(self, name: str) -> Path:
        """A private path, with the same last part, at which to build the file. Nobody sees it until `keep`."""
        with naming(name):
            self._files.check_output(name)
        self._names[draft := self._private(name)] = name
        return draft

    def keep(self, draft: Path) -> Path:
        self.protection.seal(draft)
        with naming(self._names[draft]), draft.open("rb") as built:
            return self._files.put(self._names[draft], built)

    def set_aside(self, draft: Path) -> Path:
        self.protection.seal(draft)
        with naming(self._names[draft]), draft.open("rb") as built:
            return self._files.set_aside(self._names[draft], built)

    def _private(self, name: str) -> Path:
        from tempfile import TemporaryDirectory, mkdtemp

        self._folder = self._folder or self.enter_context(TemporaryDirectory(prefix="duduclaw-call-"))
        return Path(mkdtemp(dir=self._folder), Path(name).name)

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        super().__exit__(kind, error, traceback)
        if isinstance(error, EXPECTED):
            # The caller knows its files by name, and has never heard of their copies.
            copies = rf"{re.escape(self._folder)}/\w+/" if self._folder else "^"
            advice = f" {ASK_FOR_IT}" * (code_of(error) == Problem.PASSWORD_PROTECTED)
            raise InputError(re.sub(copies, "", one_line(error)) + advice, code_of(error)) from error


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Says of which file it is true that it cannot be reached, in the same words whatever the door."""
    try:
        yield
    except (IsADirectoryError, NotADirectoryError, FileExistsError) as error:
        message = f"{name}: The name is that of a folder, or leads through a file."
        raise InputError(message, Cause.NOT_A_FILE) from error
    except Refusal as refusal:
        raise InputError(f"{name}: {refusal}", refusal.cause) from refusal
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.", code_of(error)) from error


def code_of(error: BaseException) -> str:
    match error:
        case InputError():
            return str(error.code)
        case DocumentError():
            return str(error.problem)
        case Refusal():
            return str(error.cause)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return DISK_FULL
    return str(Problem.UNAVAILABLE)


def error_line(error: BaseException) -> str:
    """A failure as text, laid out like a finding."""
    return f"error: {one_line(error)} [{code_of(error)}]"
