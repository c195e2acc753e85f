"""Moves what turns wrote in an agent's directory to their chats' workspaces, where other chats cannot read it.

A file's time tells which turn wrote it. Each move is a rename, so a run that is cut short is simply run again.
"""

import logging
import os
import re
import uuid
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, count
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import migrations
from django.db.models import Q

from artifacts.system import places

logger = logging.getLogger("delivery.upgrade")

INSTRUCTIONS = {"agents.md", "claude.md", "claude.local.md", "gemini.md", "soul.md", "agent.toml", "skills"}
# The kernel stamps files from a coarser clock than ours.
CLOCK_TICK = 0.01


class Window(NamedTuple):
    began: float
    ended: float
    chat: str
    was_closed: bool


class Turns:
    """When an agent's turns ran, and for which chats."""

    def __init__(self, turns: Any) -> None:
        self.conversations: dict[str, str] = {}
        self.windows: list[Window] = []
        begun = turns.exclude(stage__in=["arriving", "queued", "folded"]).select_related("chat").defer("text")
        for turn in begun.order_by("began_at").iterator():
            key = turn.chat.key if turn.chat else places.TURN_KEY_PREFIX + turn.id.hex
            ended = turn.closed_at or turn.expires_at
            if turn.stage == "failed":  # One that a stop cut short was closed only at the next start.
                ended = min(ended, turn.expires_at)
            began = turn.began_at.timestamp() - CLOCK_TICK
            self.windows.append(Window(began, ended.timestamp(), key, turn.closed_at is not None))
            conversation = f"{turn.agent_id}/{turn.chat_id or turn.id}/{turn.thread}"
            self.conversations[uuid.uuid5(uuid.NAMESPACE_OID, conversation).hex] = key
        self.latest_end = list(accumulate((window.ended for window in self.windows), max))

    def around(self, moment: float) -> Iterator[Window]:
        index = bisect_right(self.windows, moment, key=lambda window: window.began) - 1
        while index >= 0 and self.latest_end[index] >= moment:
            if self.windows[index].ended >= moment:
                yield self.windows[index]
            index -= 1

    def workspace_for(self, path: Path, parts: tuple[str, ...]) -> str | None:
        """None for a file that stays."""
        # A command keeps its history under its conversation's id, perhaps in a private folder.
        for word in re.findall("[0-9a-f]{32}", "/".join(parts)):
            if word in self.conversations:
                return self.conversations[word]
        if not places.is_own(parts) or parts[0].casefold() in INSTRUCTIONS:
            return None
        status = path.lstat()
        chats = {window.chat for window in self.around(status.st_mtime)}
        # `cp -p` and unzip give a file an old time. Only its inode then says when it came.
        chats = chats or {window.chat for window in self.around(status.st_ctime) if window.was_closed}
        return places.SET_ASIDE if len(chats) > 1 else next(iter(chats), None)


def move_files(apps: Any, schema_editor: Any) -> None:
    for agent in apps.get_model("artifacts", "Agent").objects.filter(turns__isnull=False).distinct():
        directory = settings.DUDUCLAW_HOME / places.AGENTS_FOLDER / agent.pk
        profile = apps.get_model("delivery", "Profile").objects.filter(agent=agent).first()
        named = {directory / word for word in profile.command} if profile else set()
        turns, moves = Turns(agent.turns), {}
        for path in _files_in(directory):
            parts = path.relative_to(directory).parts
            if path not in named and (workspace := turns.workspace_for(path, parts)):
                moves[path] = _free(directory.joinpath(places.CHATS_FOLDER, workspace, *parts))
        _follow(apps, agent, directory, moves)
        for path, target in moves.items():
            _move(path, target, directory)
        if moves:
            aside = sum(
                target.relative_to(directory).parts[1] == places.SET_ASIDE for target in moves.values()
            )
            logger.warning(
                "agent=%s %d files that turns wrote were moved under chats/, %d of them to chats/%s",
                *(agent.pk, len(moves), aside, places.SET_ASIDE),
            )


def _files_in(directory: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(directory):
        skipped = (places.ARCHIVE_FOLDER, places.CHATS_FOLDER) if Path(folder) == directory else (".git",)
        folders[:] = [
            name
            for name in folders
            if name not in skipped and not places.is_installed_code(Path(folder, name))
        ]
        yield from (Path(folder, name) for name in files)


def _free(target: Path) -> Path:
    others = (target.with_stem(f"{target.stem} ({number})") for number in count(2))
    return (
        next(other for other in others if not os.path.lexists(other)) if os.path.lexists(target) else target
    )


def _follow(apps: Any, agent: Any, directory: Path, moves: dict[Path, Path]) -> None:
    """Work that still has to read a file gets its new path, before the file goes there."""
    deliveries = apps.get_model("delivery", "Delivery").objects
    unfinished = agent.rounds.filter(Q(reviewed_at=None) | Q(archiving_due=True))
    for rows in (
        deliveries.filter(reply__agent=agent, status="pending", artifact=None, trigger="marker"),
        agent.changes.filter(task__in=unfinished.values("task")).exclude(op="shell"),
    ):
        for pk, path in list(rows.values_list("pk", "path")):
            if target := moves.get(directory / path):
                rows.filter(pk=pk).update(path=str(target))


def _move(path: Path, target: Path, directory: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    path.rename(target)
    # A folder that is left empty may be named after a customer.
    with suppress(OSError):
        for folder in path.relative_to(directory).parents[:-1]:
            (directory / folder).rmdir()


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("delivery", "0003_chats_of_files")]

    operations = [migrations.RunPython(move_files)]
