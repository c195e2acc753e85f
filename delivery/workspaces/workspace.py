"""One chat's folder: the working directory of its turns.

The agent can put a link in the place of anything inside it at any moment, so nothing here follows one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from artifacts.models import Agent
from artifacts.system import places
from artifacts.system.fence import make_folder, open_folder
from artifacts.system.places import ARCHIVE_FOLDER, CHATS_FOLDER, SHARED_WORKSPACE, TURN_HOME
from delivery.models import Turn, profile_of
from delivery.workspaces.copies import copy_chat_files
from delivery.workspaces.own_links import link_own_files


@dataclass(frozen=True)
class Workspace:
    agent: Agent
    chat_key: str
    is_shared: bool = False

    @property
    def name(self) -> str:
        return SHARED_WORKSPACE if self.is_shared else self.chat_key

    @property
    def directory(self) -> Path:
        return self.agent.directory / CHATS_FOLDER / self.name

    @property
    def home(self) -> Path:
        return self.directory / TURN_HOME

    def own_files(self) -> list[Path]:
        """The agent's own files and folders, which its turns may read. Where a link among them leads is not."""
        return places.own_files(
            self.agent.directory, set(self.agent.documents.values_list("path", flat=True))
        )

    def make(self) -> None:
        self.directory.mkdir(parents=True, exist_ok=True)
        with open_folder(self.agent.directory, [CHATS_FOLDER]) as chats:
            make_folder(chats, self.name)
        with open_folder(self.agent.directory, [CHATS_FOLDER, self.name]) as folder:
            for name in (ARCHIVE_FOLDER, TURN_HOME):
                make_folder(folder, name)

    def prepare(self, linked: Sequence[Path] = ()) -> None:
        """Ready for a turn: with copies of the chat's files, and with `linked` under their relative names."""
        self.make()
        copy_chat_files(self.agent, self.chat_key, self.directory)
        link_own_files(self.agent.directory, self.directory, linked)


def workspace_for(agent: Agent, chat_key: str) -> Workspace:
    return Workspace(agent, chat_key, profile_of(agent).shared_workspace)


def workspace_of(turn: Turn) -> Workspace:
    return workspace_for(turn.agent, turn.chat_key)
