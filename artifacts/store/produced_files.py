"""Reads a task's change ledger for the deliverables that it wrote and did not delete again."""

import posixpath
import unicodedata
from contextlib import suppress
from pathlib import Path, PurePosixPath

from django.conf import settings

from artifacts.models import Agent, Change, Op, Task
from artifacts.models.files import sha256_of
from artifacts.system.file_types import Family, format_of
from artifacts.system.places import ARCHIVE_FOLDER, is_private
from artifacts.system.refusal import Refusal

DELIVERABLE_EXTRAS = frozenset({"md", "html", "htm", "svg", "zip"})
MACHINERY = frozenset(
    f"{name}.md" for name in ("AGENTS", "CLAUDE", "CLAUDE.local", "GEMINI", "MEMORY", "SKILL", "SOUL")
)
SKILLS_FOLDER = "skills"


def produced_by(task: Task) -> list[Change]:
    """The last successful write of each deliverable that is still there, oldest first."""
    standing: dict[str, Change] = {}
    for change in task.changes.filter(success=True).exclude(op=Op.SHELL).order_by("timestamp", "pk"):
        path = unicodedata.normalize("NFC", location_of(change.agent_id, change.path))
        was_file = standing.pop(path, None) is not None
        if change.op != Op.DELETE:
            if is_deliverable(change.agent_id, path):
                standing[path] = change
        elif not was_file:
            standing = {other: kept for other, kept in standing.items() if not other.startswith(path + "/")}
    return list(standing.values())


def location_of(agent_id: str, path: str) -> str:
    """A runtime names files as its tools did, which may be relative to the working directory."""
    if path.startswith("~/"):
        return posixpath.normpath(path)
    return posixpath.normpath(posixpath.join(Agent(pk=agent_id).directory, path))


def working_copy(agent: Agent, path: str, size: int, sha256: str) -> Path | None:
    """The file that the agent wrote at `path`, if it passes the fence and still holds these bytes."""
    _home, found, below = path.partition(f"/agents/{agent.pk}/")
    # The home may have moved since.
    for location in (path, below) if found else (path,):
        with suppress(Refusal), agent.fence.open(location_of(agent.pk, location)) as file:
            archived = file.path.parent in (agent.fence.roots[0] / ARCHIVE_FOLDER, *agent.fence.roots[1:])
            if not (agent.is_shared or archived) and file.stat.st_size == size and sha256_of(file) == sha256:
                return file.path
    return None


def is_deliverable(agent_id: str, path: str) -> bool:
    parts = _below_directory(agent_id, path)
    if not parts or is_private(parts) or parts[0].casefold() == SKILLS_FOLDER:
        return False
    name = parts[-1]
    format = format_of(name)
    is_document = format.family is not Family.OTHER or format.extension in DELIVERABLE_EXTRAS
    return is_document and name not in MACHINERY and not name.startswith("~$")


def _below_directory(agent_id: str, path: str) -> tuple[str, ...]:
    """The part of `path` that the agent chose. The home is usually hidden itself, and may have moved."""
    for root in (f"{Agent(pk=agent_id).directory}/", f"/agents/{agent_id}/", f"{settings.DUDUCLAW_HOME}/"):
        if root in path:
            return PurePosixPath(path.partition(root)[2]).parts
    return PurePosixPath(path).parts
