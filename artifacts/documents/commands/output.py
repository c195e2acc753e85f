"""Writes a result whole or not at all, never over its own source, and words the line that delivers it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from artifacts.documents.errors import InputError
from artifacts.documents.findings import Finding, Severity
from artifacts.system.fence import MAX_FILE_MIB, MAX_FILE_SIZE
from artifacts.system.fenced_output import hidden_name


def marker(path: Path) -> str:
    return f"📎DELIVER:{os.path.abspath(path)}"


def announce(path: Path, findings: Iterable[Finding] = ()) -> None:
    """Print the findings and then, as the last line, the marker. Agents often read only standard output."""
    for finding in findings:
        print(finding)
    print(marker(path))


def undeliverable(path: Path) -> list[Finding]:
    """The agent can still do something about a file's size; once it has replied, it cannot."""
    if path.stat().st_size <= MAX_FILE_SIZE:
        return []
    message = f"The file is larger than {MAX_FILE_MIB} MiB and cannot be delivered: split it."
    return [Finding("too_large", message, severity=Severity.ERROR)]


def refuse_overwrite(target: Path, sources: Iterable[Path]) -> None:
    for source in sources:
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"The output would overwrite its source, {source}: choose another name.")


@contextmanager
def writing(target: Path, *sources: Path) -> Iterator[Path]:
    """A path to write to, with `target`'s extension. It becomes `target` if the block ends without error."""
    refuse_overwrite(target, sources)
    if target.is_dir():
        raise InputError(f"The output {target} is a folder: name a file.")
    # Missing folders are made last, so that a failure leaves none behind.
    nearest = next(folder for folder in target.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"The output {target} cannot be written: {nearest.name} is not a folder.")
    temporary = nearest / hidden_name(target.suffix)
    try:
        yield temporary
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(temporary, target)
    except OSError as error:
        if error.filename == str(temporary):
            error.filename = str(target)
        raise
    finally:
        temporary.unlink(missing_ok=True)
