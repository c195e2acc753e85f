"""How the commands that take an existing document name it when something is wrong with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from artifacts.documents.errors import DocumentError, InputError, SelectionError
from artifacts.documents.package.opening import damage_reported


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Puts the file's name before what is wrong with it: a command may have been given several."""
    try:
        with damage_reported():
            yield
    except DocumentError as error:
        raise InputError(f"{path.name}: {error}", error.problem) from error
    except SelectionError as error:
        raise SelectionError(f"{path.name}: {error}", error.code) from error
