"""Reads the files that an order names and puts its document in place, all through the fence of its chat."""

from pathlib import Path
from typing import BinaryIO

from artifacts.documents.commands.output import marker, refuse_overwrite
from artifacts.documents.errors import DocumentError, InputError, Problem, one_line
from artifacts.documents.package import limits
from artifacts.models import Agent, Artifact
from artifacts.system import disk_space
from artifacts.system.fence import MAX_FILE_SIZE, Fence, open_below
from artifacts.system.fenced_output import locate_output, place
from artifacts.system.places import ARCHIVE_FOLDER, NO_CHAT, workspace_holding
from artifacts.system.processes.temporary import TemporaryFolder
from artifacts.system.refusal import Cause, Refusal
from delivery.models import Turn, profile_of
from delivery.skills.rest.job_process import answer_to
from delivery.skills.rest.orders import Answer, Create, Extract, failure
from delivery.workspaces.chat_fence import ChatFence
from delivery.workspaces.documents import keep_document
from delivery.workspaces.erased_chats import unless_erased
from delivery.workspaces.workspace import workspace_of


class OrderFiles:
    """Those of a turn's workspace or, with no turn, of the agent's own directory."""

    def __init__(self, agent: Agent, turn: Turn | None) -> None:
        self._agent, self._workspace = agent, workspace_of(turn) if turn else None
        self._fence = ChatFence(agent, turn.chat_key if turn else NO_CHAT, profile_of(agent))
        self._folder = self._workspace.directory if self._workspace else agent.directory
        self._sources: list[Path] = []

    def make_folder(self) -> None:
        if self._workspace:
            self._workspace.make()
        else:
            self._agent.make_directory()

    def locate(self, name: str) -> tuple[Path, tuple[str, ...]]:
        """Where `name` is written. The fence also holds the archives, whose copies must stay as they were sent."""
        target = self._folder / name
        root, parts = self._agent.fence.locate(target)
        below = parts[2:] if workspace_holding(parts) else parts
        if root != self._fence.roots[0] or below[0].casefold() == ARCHIVE_FOLDER:
            raise InputError(
                "name: Nothing is created in an archive; delivering a file puts it there.", "in_archive"
            )
        if workspace_holding(parts) and not self._workspace:
            raise Refusal(Cause.OTHER_CHAT)
        return locate_output(target, self._fence, Fence(self._folder))

    def read(self, name: str) -> bytes:
        try:
            with self._fence.open(self._fence.meant_by(name)) as file:
                self._sources.append(file.path)
                return file.stream.read(MAX_FILE_SIZE)
        except Refusal as refusal:
            raise InputError(f"{name}: {refusal}", refusal.cause.value) from refusal

    def keep(self, name: str, built: BinaryIO) -> Path:
        root, parts = self.locate(name)
        refuse_overwrite(root.joinpath(*parts), self._sources)
        if self._workspace:
            return place(built, root, parts)
        return keep_document(self._agent, "/".join(parts), built)


def fulfil(order: Create | Extract, artifact: Artifact | None, seconds: float) -> Answer:
    """`artifact` is the file that an `Extract` reads."""
    try:
        with TemporaryFolder() as folder:
            if isinstance(order, Create):
                return _create(order, folder, seconds)
            assert artifact is not None
            with artifact.open() as file:
                content = limits.read_whole(file.stream)
            return answer_to(order, lambda name: content, folder, seconds)
    except InputError as error:
        return failure(error.code, one_line(error))
    except DocumentError as error:
        return failure(error.problem, one_line(error))
    except Refusal as refusal:
        return failure(refusal.cause, str(refusal))
    except (IsADirectoryError, NotADirectoryError):
        return failure(Cause.NOT_A_FILE, "The name is that of a folder, or leads through a file.")
    except OSError as error:
        if disk_space.is_lack_of_room(error):
            return failure(disk_space.CODE, "The server's disk is full.")
        return failure(Problem.UNAVAILABLE, f"The server could not do it: {error.strerror}.")


def _create(order: Create, folder: TemporaryFolder, seconds: float) -> Answer:
    turn = Turn.objects.filter(pk=order.turn).first() if order.turn else None
    erased = InputError("The turn's chat was erased.", Cause.NOT_FOUND)
    if order.turn and turn is None:
        raise erased
    files = OrderFiles(Agent(pk=order.agent), turn)
    answer = answer_to(order, files.read, folder, seconds)
    if "error" in answer:
        return answer
    with unless_erased(turn.chat_id if turn else None, erased), open_below(folder.path, order.made) as built:
        path = files.keep(order.name, built.stream)
    return {"path": str(path), "marker": marker(path), "findings": answer["findings"]}
