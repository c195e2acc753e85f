"""How the commands that take an existing document open it, and name it when something is wrong with it."""

import argparse
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from artifacts.documents.errors import DocumentError, InputError, Problem, SelectionError
from artifacts.documents.package.kinds import damage_reported

# Above what can be delivered: an agent may well need to read, or split, a file that is too large to send.
MAX_DOCUMENT_MIB = 200


def readable(path: Path) -> Path:
    """`path`, if it is a regular file within the limit. Opening a FIFO would wait for ever."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise DocumentError(Problem.UNREADABLE, "It is not a regular file.")
    if status.st_size > MAX_DOCUMENT_MIB * 1024 * 1024:
        raise DocumentError(Problem.TOO_COMPLEX, f"It is larger than the limit of {MAX_DOCUMENT_MIB} MiB.")
    return path


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Puts the file's name before what is wrong with it: a command may have been given several."""
    try:
        with damage_reported():
            yield
    except DocumentError as error:
        raise InputError(f"{path.name}: {error}", error.problem) from error
    except SelectionError as error:
        raise SelectionError(f"{path.name}: {error}") from error


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above zero")
    return int(text)
