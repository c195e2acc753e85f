"""Converted PDFs and page images, under `<home>/cache/preview/<agent>/<file's row>/<stamp>.<part>`.

The stamp changes whenever the archived copy does, so nothing stale is ever found. No path holds a file's
name. Any of it may be deleted at any moment: what is open stays readable, and the rest is made again.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.db.models import QuerySet

from artifacts.documents.errors import DocumentError, Problem
from artifacts.models import Artifact
from artifacts.system.fence import FencedFile
from artifacts.system.locks import locked
from artifacts.system.refusal import Cause, Refusal
from artifacts.system.whole_file import written_whole

PDF = "pdf"
# Trimming reads the whole cache, so it makes room for more than the next file.
TRIMMED_TO = 0.9
_BLOCK = 4096
_WRITE_ATTEMPTS = 5
_BATCH = 500


def root() -> Path:
    home: Path = settings.DUDUCLAW_HOME
    return home / "cache" / "preview"


def folder_of(artifact: Artifact) -> Path:
    return root() / artifact.agent_id / str(artifact.pk)


@dataclass(frozen=True)
class Entry:
    """What is cached of one version of one file."""

    artifact: Artifact
    stamp: str

    @classmethod
    def of(cls, artifact: Artifact, file: FencedFile) -> "Entry":
        # The mtime can be set back by whoever rewrites the file; the ctime cannot.
        # The language is that of the notes on a long sheet.
        stat = file.stat
        facts = (artifact.name, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, settings.DUDUCLAW_LANGUAGE)
        return cls(artifact, hashlib.sha256(repr(facts).encode()).hexdigest()[:32])

    @classmethod
    def current(cls, artifact: Artifact) -> "Entry":
        """Raises `Refusal` if the archived copy is gone or does not pass the fence."""
        with artifact.open() as file:
            return cls.of(artifact, file)

    def _path(self, part: str) -> Path:
        return folder_of(self.artifact) / f"{self.stamp}.{part}"

    def holds(self, part: str) -> bool:
        return os.path.exists(self._path(part))

    def open(self, part: str) -> BinaryIO | None:
        try:
            stream = self._path(part).open("rb")
        except OSError:
            return None
        # The folder's time says when it was last used. The file's own is part of its ETag.
        with suppress(OSError):
            os.utime(folder_of(self.artifact))
        return stream

    def store(self, part: str, data: bytes) -> BinaryIO:
        """Keep `data`, in place of whatever came from older versions, and return it as an open file."""
        folder = folder_of(self.artifact)
        try:
            stream = _write(self._path(part), data)
        except OSError as error:
            message = f"The preview cannot be stored: {error.strerror}."
            raise DocumentError(Problem.UNAVAILABLE, message) from error
        # An erasure cleans up after it commits. So either that is still to come, or we see it here.
        if not _kept().filter(pk=self.artifact.pk).exists():
            stream.close()
            remove(folder)
            raise Refusal(Cause.NOT_FOUND)
        with suppress(OSError):
            for other in folder.iterdir():
                if not other.name.startswith((self.stamp, ".")):
                    other.unlink()
        with suppress(OSError):
            _account_for(len(data), self._path(part))
        return stream


def _write(path: Path, data: bytes, attempts: int = _WRITE_ATTEMPTS) -> BinaryIO:
    try:
        root().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as stream:
            stream.write(data)
            # After a power cut, a name without its bytes would be served as a preview for good.
            stream.flush()
            os.fsync(stream.fileno())
        return path.open("rb")
    except (FileNotFoundError, FileExistsError):
        if attempts == 1:
            raise
        return _write(path, data, attempts - 1)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def remove_orphans() -> None:
    """Finish the erasures that a crash cut short."""
    folders = (folder for folder in _folders() if folder.name.isdecimal())
    while batch := {(folder.parent.name, int(folder.name)): folder for folder in islice(folders, _BATCH)}:
        kept = _kept().filter(pk__in=[pk for _, pk in batch]).values_list("agent_id", "pk")
        for orphan in batch.keys() - set(kept):
            remove(batch[orphan])


def _kept() -> QuerySet[Artifact]:
    return Artifact.objects.filter(pruned_at=None)


def _children(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _folders() -> Iterator[Path]:
    return (folder for agent in _children(root()) for folder in _children(agent))


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK


def _account_for(size: int, newest: Path) -> None:
    """A running total spares each write from reading the whole cache. Removals only make it too high."""
    cap = settings.DUDUCLAW_PREVIEW_CACHE_MB * 1024 * 1024
    tally = root() / ".size"
    with locked("preview-cache"):
        try:
            total = int(tally.read_text()) + _on_disk(size)
        except (FileNotFoundError, ValueError):
            total = _trim(cap, newest)
        if total > cap:
            total = _trim(int(cap * TRIMMED_TO), newest)
        tally.write_text(str(total))


def _trim(room: int, spared: Path) -> int:
    """Remove what was used longest ago until the rest fits in `room`. Returns the size of the rest."""
    files = []
    # The original gateway kept its previews directly in an agent's folder.
    for item in _folders():
        with suppress(OSError):
            used = item.stat().st_mtime_ns
            for path in _children(item) if item.is_dir() else [item]:
                files.append((used, path.suffix == f".{PDF}", path, _on_disk(path.stat().st_size)))
    total = sum(size for *_, size in files)
    for *_, path, size in sorted(files):
        if total <= room:
            break
        if path != spared:
            total -= size
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
    return total
