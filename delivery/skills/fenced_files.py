"""The files of a caller who may reach only some: each is read through a fence, and written through no link.

No parser is given a path in a fenced folder, where anything can be swapped for a link at any moment.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.commands.call import Files
from artifacts.system.faulty_files import keep_faulty, open_faulty
from artifacts.system.fence import MAX_FILE_MIB, Fence, FencedFile, too_large
from artifacts.system.fenced_output import locate_output, place
from artifacts.system.file_types import Family, format_of
from artifacts.system.workspace_fence import WorkspaceFence
from delivery.skills.local_files import MAX_DOCUMENT_MIB


class FencedFiles(Files):
    """Names start at `folder`. In a chat's workspace, a name to read may also mean one of the agent's own files."""

    def __init__(self, folder: Path, readable: Fence, writable: Fence) -> None:
        super().__init__()
        self.folder, self.readable, self._writable = folder, readable, writable

    def source(self, name: str) -> Path:
        return (
            self.readable.meant_by(name) if isinstance(self.readable, WorkspaceFence) else self.folder / name
        )

    def open(self, name: str) -> FencedFile:
        """A file that was set aside in this folder is hidden from the fence, so that it is never delivered."""
        # A PDF that is too large to deliver has to be read to be shrunk or split.
        most_mib = MAX_DOCUMENT_MIB if format_of(name).family is Family.PDF else MAX_FILE_MIB
        file = open_faulty(self.folder, self.folder / name) or self.readable.open(self.source(name), most_mib)
        if file.stat.st_size > most_mib * 2**20:
            file.stream.close()
            raise too_large(most_mib)
        return file

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            self._has_read(file.path)
            return file.stream.read(file.stat.st_size)

    def own_file(self, name: str, near: Sequence[str]) -> str:
        """Not by its link in the workspace, beside which a chat's file could stand in for one that it names."""
        path = str(self.source(name))
        return str(self.readable.canonical(path)) if self.readable.holds(path) else ""

    def locate(self, name: str) -> tuple[Path, tuple[str, ...]]:
        """Where `name` is written: a root, and the parts below it."""
        return locate_output(self.folder / name, self.readable, self._writable)

    def check_output(self, name: str) -> None:
        root, parts = self.locate(name)
        self._will_write(root.joinpath(*parts))

    def put(self, name: str, built: BinaryIO) -> Path:
        return place(built, *self.locate(name))

    def set_aside(self, name: str, built: BinaryIO) -> Path:
        return keep_faulty(self.folder, self.locate(name)[1][-1], built)
