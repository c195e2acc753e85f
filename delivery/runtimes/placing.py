"""Puts files and links into a workspace, and reads them back. It follows no link that a turn put there."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath

from artifacts.system.fence import make_folder, open_folder

_MAX_BYTES = 4 * 2**20


def put(workspace: Path, name: PurePath, content: bytes | Path) -> None:
    """A private file with those bytes, or a link to that path, in the place of whatever is there."""
    if isinstance(content, bytes) and content and read(workspace, name) == content:
        return
    with _made(workspace, name.parent) as folder:
        partial = f".placing-{uuid.uuid4().hex}"
        try:
            if isinstance(content, Path):
                with suppress(OSError):
                    if os.readlink(name.name, dir_fd=folder) == str(content):
                        return
                os.symlink(content, partial, dir_fd=folder)
            else:
                with open(
                    os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder), "wb"
                ) as file:
                    file.write(content)
            with suppress(FileNotFoundError):
                if stat.S_ISDIR(os.lstat(name.name, dir_fd=folder).st_mode):
                    shutil.rmtree(name.name, dir_fd=folder)
            os.replace(partial, name.name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(partial, dir_fd=folder)


def read(workspace: Path, name: PurePath) -> bytes:
    """Empty unless it is a plain file."""
    with suppress(OSError), open_folder(workspace, name.parent.parts) as folder:
        descriptor = os.open(name.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        try:
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                return os.read(descriptor, _MAX_BYTES)
        finally:
            os.close(descriptor)
    return b""


def names_in(workspace: Path, name: PurePath) -> list[str]:
    with suppress(OSError), open_folder(workspace, name.parts) as folder:
        return os.listdir(folder)
    return []


def remove(workspace: Path, name: PurePath) -> None:
    """A file or a link. A folder is the chat's own, and stays."""
    with suppress(OSError), open_folder(workspace, name.parent.parts) as folder:
        os.unlink(name.name, dir_fd=folder)


@contextmanager
def _made(workspace: Path, name: PurePath) -> Iterator[int]:
    for depth, part in enumerate(name.parts):
        with open_folder(workspace, name.parts[:depth]) as parent:
            make_folder(parent, part)
    with open_folder(workspace, name.parts) as folder:
        yield folder
