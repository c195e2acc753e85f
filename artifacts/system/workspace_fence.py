"""As much of a chat's fence as the disk alone can say. The MCP tools, which have no database, stand behind it."""

import os
from pathlib import Path

from artifacts.system.fence import Fence
from artifacts.system.places import AGENTS_FOLDER, CHATS_FOLDER, is_own, workspace_holding
from artifacts.system.refusal import Cause, Refusal


class WorkspaceFence(Fence):
    """Lets through one workspace of an agent's directory, the agent's own files, and the `further` folders."""

    def __init__(self, directory: Path, workspace: str | None, *further: Path) -> None:
        super().__init__(directory, *further)
        self.directory = directory
        self.workspace = workspace

    def _admit(self, root: Path, parts: tuple[str, ...]) -> None:
        in_workspace = self.workspace is not None and workspace_holding(parts) == self.workspace
        if root == self.roots[0] and not (in_workspace or is_own(parts)):
            raise Refusal(Cause.OTHER_CHAT)

    def meant_by(self, name: str) -> Path:
        """Where a relative name leads for reading: to the chat's file, or else to the agent's own."""
        own = self.directory / name
        if self.workspace is None:
            return own
        chats = self.directory / CHATS_FOLDER / self.workspace / name
        return own if not os.path.lexists(chats) and self.holds(str(own)) else chats


def fence_around(root: Path, *further: Path) -> Fence:
    """For whoever works in `root`, which may be a workspace, an agent's directory or any other folder."""
    real = Path(os.path.realpath(root))
    # As it was spelled, since the paths that a model is given are spelled so too.
    for spelling in (root, real):
        match spelling.parts[-4:]:
            case (agents, _, chats, workspace) if (agents, chats) == (AGENTS_FOLDER, CHATS_FOLDER):
                return WorkspaceFence(spelling.parents[1], workspace, *further)
            case (*_, agents, _) if agents == AGENTS_FOLDER:
                return WorkspaceFence(spelling, None, *further)
    return Fence(root, *further)
