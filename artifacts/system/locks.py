"""File locks in the home. The system releases them when their holder dies, on every host that shares it."""

import fcntl
import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

_own: dict[tuple[int, Path], str] = {}
_own_guard = threading.Lock()


def lock_folder() -> Path:
    folder: Path = settings.DUDUCLAW_HOME / "locks"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def locked(name: str, *, wait: bool = True) -> Iterator[None]:
    """Hold the lock `name` against other threads and processes. Without `wait`, BlockingIOError if it is taken."""
    with (lock_folder() / name).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


@contextmanager
def home_in_use(*, alone: bool = False) -> Iterator[int]:
    """Shared by every `serve` and backup; a restore has it alone. BlockingIOError if that cannot be."""
    with (lock_folder() / "in-use").open("a+") as file:
        fcntl.flock(file, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        yield file.fileno()


def is_any_other_held() -> bool:
    """Whether a lock besides `home_in_use` is held: by a command, or by a process that `serve` did not start."""
    for path in lock_folder().iterdir():
        with suppress(FileNotFoundError), path.open() as file:
            if path.name != "in-use" and is_held(file.fileno()):
                return True
    return False


def is_held(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def this_process() -> str:
    """A name for this process, by which any other can tell whether it still lives."""
    key = (os.getpid(), settings.DUDUCLAW_HOME)
    with _own_guard:
        if key not in _own:
            name = uuid.uuid4().hex
            with locked("processes"):
                descriptor = os.open(lock_folder() / f"process-{name}", os.O_RDWR | os.O_CREAT, 0o600)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            _own[key] = name
        return _own[key]


def living_processes() -> list[str]:
    """The names that `this_process` gave to processes that still run. Forgets the others."""
    living = []
    with locked("processes"):
        for path in lock_folder().glob("process-*"):
            with path.open() as file:
                if is_held(file.fileno()):
                    living.append(path.name.removeprefix("process-"))
                else:
                    path.unlink()
    return living
