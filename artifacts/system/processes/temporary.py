"""Where a launched command keeps things for a while. They are somebody's documents, so none may be left."""

import fcntl
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

_PREFIX = "duduclaw-run-"


class TemporaryFolder:
    """A folder that only its owner can enter. It is locked for as long as that process lives."""

    def __init__(self) -> None:
        _remove_abandoned()
        # Locked before it gets its name, so that nobody finds it free.
        unnamed = Path(tempfile.mkdtemp(prefix=f".{_PREFIX}")).resolve()
        self._claim: int | None = os.open(unnamed, os.O_RDONLY | os.O_DIRECTORY)
        fcntl.flock(self._claim, fcntl.LOCK_EX)
        self.path = unnamed.rename(unnamed.with_name(unnamed.name[1:]))

    def __enter__(self) -> "TemporaryFolder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def remove(self) -> None:
        if self._claim is not None:
            remove_tree(self.path)
            os.close(self._claim)
            self._claim = None


def memory_file(content: bytes = b"") -> IO[bytes]:
    """A file with no name, at its start. On Linux it is in memory, where a full disk cannot refuse it."""
    file: IO[bytes]
    if sys.platform == "linux":
        file = open(os.memfd_create("duduclaw"), "w+b")  # noqa: SIM115
    else:
        file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def remove_tree(folder: Path | str) -> None:
    """Also what a command has taken its own permissions from."""
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.isdir(folder) and not os.path.islink(folder):
        with suppress(OSError):
            os.chmod(folder, 0o700)
            for parent, names, _ in os.walk(folder):
                for path in (os.path.join(parent, name) for name in names):
                    if not os.path.islink(path):
                        os.chmod(path, 0o700)
        shutil.rmtree(folder, ignore_errors=True)


def _remove_abandoned() -> None:
    """The folders of owners that were killed when no tether was there to clean up, or together with it."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            claim = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                if os.fstat(claim).st_uid == os.getuid():
                    fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    remove_tree(folder)
            finally:
                os.close(claim)
