"""Finds the office files that were written in a folder in some period, for the sweep."""

import logging
import os
from collections.abc import Iterator
from datetime import datetime

from artifacts.system.places import ARCHIVE_FOLDER, PRIVATE_FOLDERS

logger = logging.getLogger(__name__)

EXTENSIONS = (".docx", ".xlsx", ".pptx", ".pdf", ".csv", ".odt", ".ods", ".odp")
MAX_DEPTH = 3
SKIPPED_FOLDERS = PRIVATE_FOLDERS | {ARCHIVE_FOLDER, "node_modules"}


def recent_files(folder: str, since: datetime, until: datetime, but: str = "") -> Iterator[tuple[float, str]]:
    """The time and path of each. Follows no link. `but` is one more folder to skip, at the top only."""
    earliest, latest = since.timestamp(), until.timestamp()
    folders = [(folder, 0)]
    while folders:
        path, depth = folders.pop()
        for entry in _entries(path):
            name = entry.name.lower()
            if entry.is_dir(follow_symlinks=False):
                skipped = name in SKIPPED_FOLDERS or name.startswith(".") or (depth == 0 and name == but)
                if depth < MAX_DEPTH and not skipped:
                    folders.append((entry.path, depth + 1))
            elif name.endswith(EXTENSIONS) and not name.startswith((".", "~$")) and not entry.is_symlink():
                try:
                    written = entry.stat(follow_symlinks=False).st_mtime
                except OSError:
                    continue
                if earliest <= written <= latest:
                    yield written, entry.path


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        yield from os.scandir(folder)
    except FileNotFoundError:
        pass
    except OSError as error:
        logger.info("The sweep skipped a folder: %s", error.strerror)
