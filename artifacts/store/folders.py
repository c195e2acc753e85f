"""Lists and removes the files of an archive folder. The agent can write there, so no link is followed."""

import os
import re
import time
from contextlib import suppress

from django.conf import settings

from artifacts.models import SHARED, Agent, Artifact
from artifacts.models.agents import ID_PATTERN
from artifacts.system.fence import open_folder
from artifacts.system.locks import is_held
from artifacts.system.places import ARCHIVE_FOLDER

TEMPORARY_PREFIX = ".archiving-"
"""A temporary is locked (flock) before anything is written to it, and for as long as its writer lives."""
_SECONDS_TO_LOCK = 60


def agents_on_disk() -> tuple[set[str], set[str]]:
    """The folders under `agents/`: those whose names are an agent's id, and the others."""
    names = {path.name for path in settings.DUDUCLAW_HOME.glob("agents/[!.]*") if path.is_dir()}
    ids = {name for name in names if re.fullmatch(ID_PATTERN, name) and name != SHARED}
    return ids, names - ids


def names_in(agent: Agent) -> list[str]:
    """Whatever the agent's archive holds that is not hidden. Raises `OSError` if it is there and unusable."""
    with suppress(FileNotFoundError), open_folder(agent.directory, [ARCHIVE_FOLDER]) as folder:
        return [name for name in os.listdir(folder) if not name.startswith(".")]
    return []


def remove_stale_temporaries(agent: Agent) -> None:
    with suppress(OSError), open_folder(agent.directory, [ARCHIVE_FOLDER]) as folder:
        for name in os.listdir(folder):
            if name.startswith(TEMPORARY_PREFIX):
                with suppress(OSError):
                    _remove_if_stale(folder, name)


def _remove_if_stale(folder: int, name: str) -> None:
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        stat = os.fstat(descriptor)
        was_locked = stat.st_size > 0 or stat.st_mtime < time.time() - _SECONDS_TO_LOCK
        if was_locked and not is_held(descriptor):
            os.unlink(name, dir_fd=folder)
    finally:
        os.close(descriptor)


def remove_copy(artifact: Artifact) -> None:
    """Durably, unless it is gone already. Raises `OSError`."""
    directory = Agent(pk=artifact.agent_id).directory
    with suppress(FileNotFoundError), open_folder(directory, [ARCHIVE_FOLDER]) as folder:
        os.unlink(artifact.name, dir_fd=folder)
        os.fsync(folder)
