"""Reads the files that an order names and puts its results in place, all through the fence of its chat."""

import secrets
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.commands.call import Files, code_of
from artifacts.documents.errors import InputError, Problem
from artifacts.documents.package import limits
from artifacts.models import SHARED, Agent, Artifact
from artifacts.system.fence import Fence
from artifacts.system.file_types import format_of
from artifacts.system.places import ARCHIVE_FOLDER, NO_CHAT, workspace_holding
from artifacts.system.refusal import Cause, Refusal
from delivery.models import Turn, profile_of
from delivery.skills.fenced_files import FencedFiles
from delivery.skills.rest.job_process import answer_to
from delivery.skills.rest.orders import Answer, Order, failure
from delivery.workspaces.chat_fence import ChatFence
from delivery.workspaces.documents import NAMESAKES_FOLDER, keep_document
from delivery.workspaces.erased_chats import unless_erased
from delivery.workspaces.workspace import workspace_of


class ChatFiles(FencedFiles):
    """Those of a turn's workspace or, with no turn, of the agent's own directory."""

    def __init__(self, agent: Agent, turn: Turn | None) -> None:
        self._agent, self._workspace = agent, workspace_of(turn) if turn else None
        folder = self._workspace.directory if self._workspace else agent.directory
        fence = ChatFence(agent, turn.chat_key if turn else NO_CHAT, profile_of(agent))
        super().__init__(folder, fence, Fence(folder))

    def make_folder(self) -> None:
        if self._workspace:
            self._workspace.make()
        else:
            self._agent.make_directory()

    def source(self, name: str) -> Path:
        """A runtime with no disk knows a file that it was sent only by its archive name."""
        meant = super().source(name)
        archived = (each.archive_directory / name for each in (self._agent, Agent(pk=SHARED)))
        paths = (meant, *archived) if "/" not in name else ()
        return next((path for path in paths if self.readable.holds(str(path))), meant)

    def locate(self, name: str) -> tuple[Path, tuple[str, ...]]:
        """The fence also holds the archives, whose copies must stay as they were sent."""
        root, parts = self._agent.fence.locate(self.folder / name)
        below = parts[2:] if workspace_holding(parts) else parts
        if root != self.readable.roots[0] or below[0].casefold() == ARCHIVE_FOLDER:
            raise InputError(
                f"{name}: Nothing is written in an archive; delivering a file puts it there.", "in_archive"
            )
        if workspace_holding(parts) and not self._workspace:
            raise Refusal(Cause.OTHER_CHAT)
        return super().locate(name)

    def put(self, name: str, built: BinaryIO) -> Path:
        if self._workspace:
            return super().put(name, built)
        parts = self.locate(name)[1]
        # Under a name such as AGENTS.md or skills/x/SKILL.md, a text would instruct the agent in every chat.
        if format_of(name).extension in ("md", "txt"):
            parts = (NAMESAKES_FOLDER, secrets.token_hex(4), parts[-1])
        return keep_document(self._agent, "/".join(parts), built)


class ArchivedFile(Files):
    """One file, which the view has already found to be the caller's to read."""

    def __init__(self, artifact: Artifact) -> None:
        super().__init__()
        self._artifact = artifact

    def read(self, name: str) -> bytes:
        with self._artifact.open() as file:
            return limits.read_whole(file.stream)


def fulfil(order: Order | None, artifact: Artifact | None, seconds: float) -> Answer:
    """With an `artifact`, that is the only file which the command gets."""
    if order is None:
        return failure(Problem.UNAVAILABLE, "The service was upgraded meanwhile; try again.")
    try:
        return answer_to(order, ArchivedFile(artifact), seconds) if artifact else _for_chat(order, seconds)
    except InputError as error:
        return failure(error.code, error.message)
    except OSError as error:
        return failure(code_of(error), f"The server could not do it: {error.strerror}.")


def _for_chat(order: Order, seconds: float) -> Answer:
    turn = Turn.objects.filter(pk=order.turn).first() if order.turn else None
    erased = InputError("The turn's chat was erased.", Cause.NOT_FOUND)
    if order.turn and turn is None:
        raise erased
    with unless_erased(turn.chat_id if turn else None, erased):
        return answer_to(order, ChatFiles(Agent(pk=order.agent), turn), seconds)
