"""The folders of an agent's directory, the keys that name its chats, and which files there are the agent's own."""

import hashlib
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from uuid import UUID

AGENTS_FOLDER = "agents"
ARCHIVE_FOLDER = "attachments"
CHATS_FOLDER = "chats"
TURN_HOME = ".home"
PRIVATE_FOLDERS = frozenset({"sessions", "logs", "memory"})

SHARED_WORKSPACE = "shared"
SET_ASIDE = "set-aside"
"""In `chats/`, and no chat's: what overlapping turns wrote before there were workspaces."""

# What stands in the place of a chat's key, for a file that is not one chat's.
UNKNOWN_CHAT = ""
NO_CHAT = "-"
"""It went back to a caller that named no chat, or a task's review kept it."""
EVERY_CHAT = "*"
"""Staff or the operator put it there for all."""
NOT_ONE_CHAT = (UNKNOWN_CHAT, NO_CHAT, EVERY_CHAT)
MAX_KEY_CHARS = 40
TURN_KEY_PREFIX = "turn-"


def chat_key(agent_id: str, channel_id: str, external_id: str) -> str:
    """Made of what the platform says, so that a chat finds its files again after the database was lost."""
    return hashlib.sha256(f"{agent_id}/{channel_id}/{external_id}".encode()).hexdigest()[:16]


def turn_key(turn_id: UUID) -> str:
    """A turn with no chat is a chat of its own."""
    return TURN_KEY_PREFIX + turn_id.hex


def turn_id_in(key: str) -> UUID | None:
    """The turn whose key it is, if it is a turn's."""
    return (
        UUID(key.removeprefix(TURN_KEY_PREFIX))
        if key.startswith(TURN_KEY_PREFIX) and is_chat_key(key)
        else None
    )


def is_chat_key(name: str) -> bool:
    return re.fullmatch(f"[0-9a-f]{{16}}|{TURN_KEY_PREFIX}[0-9a-f]{{32}}", name) is not None


def is_private(parts: Sequence[str]) -> bool:
    """Whether a path below a root is hidden, or lies in one of the folders where an agent keeps its state."""
    return any(part.startswith(".") for part in parts) or any(
        folder.casefold() in PRIVATE_FOLDERS for folder in parts[:-1]
    )


def is_own(parts: Sequence[str]) -> bool:
    """Whether a path below an agent's directory is one of its own files, which every chat of it may see."""
    return parts[0].casefold() not in (CHATS_FOLDER, ARCHIVE_FOLDER) and not is_private(parts)


def workspace_holding(parts: Sequence[str]) -> str | None:
    """The name of the workspace in which a path below an agent's directory lies."""
    return parts[1] if len(parts) > 2 and parts[0].casefold() == CHATS_FOLDER else None


def is_installed_code(folder: Path) -> bool:
    """Such a folder holds thousands of files, hidden ones among them, and none that an agent wrote."""
    return folder.name == "node_modules" or os.path.lexists(folder / "pyvenv.cfg")


def own_files(directory: Path, but: Collection[str] = ()) -> list[Path]:
    """The fewest files and folders that hold all of an agent's own files, and nothing else. Follows no link.

    A link is listed as it is: where it leads is not thereby the agent's. `but` are relative paths to leave out.
    """

    def cover(folder: Path, parts: tuple[str, ...]) -> tuple[list[Path], bool]:
        found, whole = [], True
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            return [], False
        for entry in entries:
            below, is_folder = (*parts, entry.name), entry.is_dir(follow_symlinks=False)
            if not is_own((*below, "") if is_folder else below) or "/".join(below) in but:
                whole = False
            elif is_folder and not is_installed_code(Path(entry)):
                inner, is_whole = cover(Path(entry), below)
                found += [Path(entry)] if is_whole else inner
                whole &= is_whole
            elif is_folder or entry.is_symlink() or entry.is_file():
                found.append(Path(entry))
        return found, whole

    return cover(directory, ())[0]
