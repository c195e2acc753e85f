"""Decides what may leave an agent's directory, and hands back an open file rather than a path.

A path is resolved once. It is then opened one component at a time without following any link, and the
descriptor is judged. Whatever is swapped afterwards, the bytes read are those of the file that passed.
"""

import errno
import os
import shutil
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from artifacts.system.places import is_private
from artifacts.system.refusal import Cause, Refusal

MAX_FILE_MIB = 20
MAX_FILE_SIZE = MAX_FILE_MIB * 1024 * 1024
MAX_PATH_BYTES = 4096


def too_large(mib: int = MAX_FILE_MIB) -> Refusal:
    return Refusal(Cause.TOO_LARGE, f"{mib} MiB")


@dataclass(frozen=True)
class FencedFile:
    """An open regular file from inside the fence. Closed by leaving a `with` block."""

    path: Path
    stream: BinaryIO
    stat: os.stat_result

    def __enter__(self) -> "FencedFile":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stream.close()


@contextmanager
def open_folder(root: Path, parts: Sequence[str] = ()) -> Iterator[int]:
    """A descriptor of the folder `parts` below `root`, reached through no symlink below the root."""
    descriptor = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for part in parts:
            child = os.open(part, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = child
        yield descriptor
    finally:
        os.close(descriptor)


def make_folder(parent: int, name: str) -> None:
    """A real folder that we can write to, whatever an agent has left under that name."""
    with suppress(FileNotFoundError):
        mode = os.lstat(name, dir_fd=parent).st_mode
        if not stat.S_ISDIR(mode):
            os.unlink(name, dir_fd=parent)
        elif mode & stat.S_IRWXU != stat.S_IRWXU:
            os.chmod(name, mode | stat.S_IRWXU, dir_fd=parent, follow_symlinks=False)
    with suppress(FileExistsError):
        os.mkdir(name, dir_fd=parent)


def make_folders(root: Path, parts: Sequence[str]) -> None:
    """Those of `parts` below `root` that are missing, through no symlink. What is in the way stays."""
    for depth, name in enumerate(parts):
        with open_folder(root, parts[:depth]) as parent, suppress(FileExistsError):
            os.mkdir(name, dir_fd=parent)


def sync_folder(path: Path) -> None:
    with open_folder(path) as folder:
        os.fsync(folder)


def copy_into(folder: int, name: str, source: BinaryIO, temporary: str) -> None:
    """Whole or not at all: the copy is called `temporary` until it takes the place of `name`."""
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666, dir_fd=folder)
    try:
        with os.fdopen(descriptor, "wb") as copy:
            shutil.copyfileobj(source, copy)
        os.replace(temporary, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        with suppress(FileNotFoundError):
            os.unlink(temporary, dir_fd=folder)
        raise


def open_below(root: Path, parts: Sequence[str]) -> FencedFile:
    """Open the regular, singly linked file `parts` below `root`, following no symlink."""
    try:
        with open_folder(root, parts[:-1]) as folder:
            # O_NONBLOCK: opening a FIFO would otherwise wait for a writer.
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
            descriptor = os.open(parts[-1], flags, dir_fd=folder)
    except OSError as error:
        raise _refusal_for(error) from error
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        os.close(descriptor)
        raise Refusal(Cause.HARD_LINK if stat.S_ISREG(status.st_mode) else Cause.NOT_A_FILE)
    return FencedFile(root.joinpath(*parts), os.fdopen(descriptor, "rb"), status)


def _refusal_for(error: OSError) -> Refusal:
    if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
        return Refusal(Cause.NOT_FOUND)
    if error.errno in (errno.ELOOP, errno.ENXIO):
        return Refusal(Cause.NOT_A_FILE)
    return Refusal(Cause.CANNOT_READ, error.strerror or "")


class Fence:
    """Lets through the files under some roots: for an agent, its directory and the shared archive."""

    def __init__(self, *roots: Path) -> None:
        self._given = roots
        self.roots = tuple(Path(os.path.realpath(root)) for root in roots)

    def open(self, path: str | Path, most_mib: int = MAX_FILE_MIB) -> FencedFile:
        """The file at `path`, open for reading, or a `Refusal`."""
        root, parts = self.locate(path)
        file = open_below(root, as_stored(root, parts))
        if file.stat.st_size > most_mib * 2**20:
            file.stream.close()
            raise too_large(most_mib)
        return file

    def locate(self, path: str | Path) -> tuple[Path, tuple[str, ...]]:
        """The root that holds `path` and the canonical components below it. The file need not exist."""
        path = _well_formed(str(path))
        # A path that merely passes through the outside is refused unseen: were it resolved, the answer
        # would tell whether the folders and links out there exist.
        if not any(Path(os.path.normpath(path)).is_relative_to(root) for root in self._given + self.roots):
            raise Refusal(Cause.OUTSIDE_FENCE)
        try:
            canonical = Path(os.path.realpath(path))
        except (OSError, RecursionError) as error:
            raise Refusal(Cause.INVALID_PATH) from error
        for root in self.roots:
            if canonical.is_relative_to(root):
                parts = canonical.relative_to(root).parts
                if not parts:
                    raise Refusal(Cause.NOT_A_FILE)
                if is_private(parts):
                    raise Refusal(Cause.PRIVATE)
                self._admit(root, parts)
                return root, parts
        raise Refusal(Cause.OUTSIDE_FENCE)

    def _admit(self, root: Path, parts: tuple[str, ...]) -> None:
        """A narrower fence raises a `Refusal` here for a place that lies under one of its roots."""

    def canonical(self, path: str) -> Path | None:
        """The one spelling of a path inside the fence. Of the outside it says nothing."""
        try:
            root, parts = self.locate(path)
        except Refusal:
            return None
        return root.joinpath(*as_stored(root, parts))

    def holds(self, path: str) -> bool:
        """Whether something other than a folder exists at `path` inside the fence."""
        found = self.canonical(path)
        return found is not None and os.path.lexists(found) and not os.path.isdir(found)


def _well_formed(path: str) -> str:
    try:
        encoded = os.fsencode(path)
    except UnicodeError as error:
        raise Refusal(Cause.INVALID_PATH) from error
    if not encoded or b"\0" in encoded or len(encoded) > MAX_PATH_BYTES:
        raise Refusal(Cause.INVALID_PATH)
    if not os.path.isabs(path):
        raise Refusal(Cause.NOT_ABSOLUTE)
    return path


def as_stored(root: Path, parts: Sequence[str]) -> list[str]:
    """Each component as the disk spells it: a model writes NFC where macOS tools stored NFD."""
    stored: list[str] = []
    for index, part in enumerate(parts):
        spellings = (part, unicodedata.normalize("NFC", part), unicodedata.normalize("NFD", part))
        found = next((name for name in spellings if os.path.lexists(root.joinpath(*stored, name))), None)
        if found is None:
            return [*stored, *parts[index:]]
        stored.append(found)
    return stored
