"""How the files that a source names (images, a template) are read. A door with a fence brings its own way."""

from collections.abc import Callable
from pathlib import Path

from artifacts.documents.errors import InputError
from artifacts.system.fence import MAX_FILE_MIB, MAX_FILE_SIZE

# Takes a path as the source spells it. Raises InputError.
ReadFile = Callable[[str], bytes]


def local_files(base: Path) -> ReadFile:
    """Any local file; relative paths start at `base`."""

    def read(name: str) -> bytes:
        path = base / name
        if not path.is_file():
            raise InputError(f"{name}: there is no such file in {base.absolute()}.", "not_found")
        if path.stat().st_size > MAX_FILE_SIZE:
            raise InputError(f"{name}: it is larger than the limit of {MAX_FILE_MIB} MiB.", "too_large")
        return path.read_bytes()

    return read
