"""What may be sent to a chat: its workspace, the agent's own files, and the archived files that it may see."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from artifacts.models import SHARED, Agent, Artifact, Origin
from artifacts.store import journal
from artifacts.system.fence import MAX_FILE_MIB, Fence, FencedFile, as_stored
from artifacts.system.names import split_archive_name
from artifacts.system.places import (
    ARCHIVE_FOLDER,
    CHATS_FOLDER,
    EVERY_CHAT,
    NO_CHAT,
    NOT_ONE_CHAT,
    UNKNOWN_CHAT,
    is_chat_key,
)
from artifacts.system.refusal import Cause, Refusal
from artifacts.system.workspace_fence import WorkspaceFence
from delivery.models import Profile, profile_of
from delivery.workspaces.copies import deliveries_to
from delivery.workspaces.documents import document_at
from delivery.workspaces.other_chats import has_other_chats
from delivery.workspaces.workspace import Workspace


def fence_of(agent: Agent, chat_key: str) -> Fence:
    """A reply with no chat goes back to its caller, who may see all of the agent's files."""
    profile = profile_of(agent)
    if chat_key == NO_CHAT:
        return Fence(*agent.fence_roots, *_further(profile))
    return ChatFence(agent, chat_key, profile)


def _further(profile: Profile) -> list[Path]:
    return list(map(Path, (*profile.read_paths, *profile.write_paths)))


class ChatFence(WorkspaceFence):
    """With `NO_CHAT`, the fence of work for a chat that is not named: it admits what is no one chat's."""

    def __init__(self, agent: Agent, chat_key: str, profile: Profile) -> None:
        self.agent, self.chat_key, self.is_shared = agent, chat_key, profile.shared_workspace
        workspace = None if chat_key == NO_CHAT else Workspace(agent, chat_key, self.is_shared).name
        directory, *shared_archive = agent.fence_roots
        super().__init__(directory, workspace, *shared_archive, *_further(profile))
        self._shared_archive = self.roots[1] if shared_archive else None

    def open(self, path: str | Path, most_mib: int = MAX_FILE_MIB) -> FencedFile:
        file = super().open(path, most_mib)
        document = None if self.is_shared else document_at(self.agent, file)
        if document and document.chat not in NOT_ONE_CHAT and not self._is_for(document.chat):
            file.stream.close()
            raise Refusal(Cause.OTHER_CHAT)
        return file

    def admits(self, artifact: Artifact) -> bool:
        return artifact.agent_id in (self.agent.pk, SHARED) and self._admits(artifact.agent_id, artifact.name)

    @cached_property
    def _is_only_chat(self) -> bool:
        return self.is_shared or not has_other_chats(self.agent, self.chat_key)

    def _is_for(self, chat: str) -> bool:
        return chat == self.chat_key or self.is_shared or (self.chat_key == NO_CHAT and self._is_only_chat)

    def _admit(self, root: Path, parts: tuple[str, ...]) -> None:
        top = parts[0].casefold() if root == self.roots[0] else None
        if root == self._shared_archive or (top == ARCHIVE_FOLDER and len(parts) > 1):
            stored = as_stored(root, parts)
            owner, name = (self.agent.pk, stored[1:]) if top else (SHARED, stored)
            if not self._admits(owner, "/".join(name)):
                raise Refusal(Cause.OTHER_CHAT)
        elif top == CHATS_FOLDER and len(parts) > 2 and self._is_for(parts[1]):
            return
        elif top == CHATS_FOLDER and len(parts) > 2 and not is_chat_key(parts[1]) and self._is_only_chat:
            return  # Set aside, or shared once: whose it is is not known.
        else:
            super()._admit(root, parts)

    def _admits(self, owner: str, name: str) -> bool:
        """The same answer for a name that no file has as for one whose chat is unknown."""
        path = Agent(pk=owner).archive_directory / name
        record: Artifact | journal.Entry | None = None
        if journal.is_storable(name):
            record = Artifact.objects.filter(agent=owner, name=name).first()
            if record is None and os.path.lexists(path):
                record = journal.last_entry(owner, name)  # Backfill has yet to reach it.
        chat = record.chat if record else UNKNOWN_CHAT
        if chat == EVERY_CHAT or self._is_for(chat):
            return True
        if isinstance(record, Artifact) and deliveries_to(self.chat_key).filter(artifact=record).exists():
            return True
        if chat not in NOT_ONE_CHAT:
            return False
        was_sent_in = record is not None and record.origin == Origin.UPLOADED
        return self._is_only_chat or (not was_sent_in and self._was_placed(owner, path))

    def _was_placed(self, owner: str, path: Path) -> bool:
        """By the operator: no gateway gave it its name, and no turn of another chat can have written it."""
        if split_archive_name(path.name)[0] is not None:
            return False
        with suppress(OSError, OverflowError, ValueError):
            if owner != SHARED:
                written = datetime.fromtimestamp(path.lstat().st_mtime, UTC)
                turns = self.agent.turns.open_since(written).filter(began_at__lte=written)
                return all(turn.chat_key == self.chat_key for turn in turns.select_related("chat"))
        return True
