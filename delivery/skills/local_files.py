"""The files of the command line: whatever its user can reach, by paths that start where the command was run."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from artifacts.documents.commands.call import Files
from artifacts.system.places import AGENTS_FOLDER
from artifacts.system.refusal import Cause, Refusal

# Above what can be delivered: an agent may well need to read, or split, a file that is too large to send.
MAX_DOCUMENT_MIB = 200


class LocalFiles(Files):
    shows_pictures = False

    def in_place(self, name: str) -> Path:
        """Only a regular file: opening a FIFO would wait for ever."""
        try:
            status = os.stat(name)
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise Refusal(Cause.NOT_FOUND) from error
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(Cause.NOT_A_FILE)
        if status.st_size > MAX_DOCUMENT_MIB * 2**20:
            raise Refusal(Cause.TOO_LARGE, f"{MAX_DOCUMENT_MIB} MiB")
        self._has_read(Path(name))
        return Path(name)

    def read(self, name: str) -> bytes:
        return self.in_place(name).read_bytes()

    def own_file(self, name: str, near: Sequence[str]) -> str:
        """In the working directory, beside those files, or in the directory of an agent that holds one of these."""
        folders = [
            Path.cwd(),
            *(Path(os.path.abspath(each)).parent for each in near if each not in ("", "-")),
        ]
        agents = (each for one in folders for each in one.parents if each.parent.name == AGENTS_FOLDER)
        found = (folder / name for folder in (*folders, *agents) if os.path.lexists(folder / name))
        return next(map(os.path.realpath, found), "")

    def read_argument(self, name: str, limit_mib: int) -> bytes:
        """A file that holds an argument may be a pipe, and `-` is standard input."""
        try:
            with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
                self._has_read(Path(name))
                content = stream.read(limit_mib * 2**20 + 1)
        except FileNotFoundError as error:
            raise Refusal(Cause.NOT_FOUND) from error
        if len(content) > limit_mib * 2**20:
            raise Refusal(Cause.TOO_LARGE, f"{limit_mib} MiB")
        return content

    def check_output(self, name: str) -> None:
        self._will_write(Path(name).absolute())

    def put(self, name: str, built: BinaryIO) -> Path:
        from artifacts.system.fenced_output import place

        path = Path(name).absolute()
        path.parent.mkdir(parents=True, exist_ok=True)
        return Path(os.path.abspath(place(built, path.parent, [path.name])))

    def set_aside(self, name: str, built: BinaryIO) -> Path:
        """In the chat's workspace if there is one: the output may lie in a folder that chats share."""
        from artifacts.system.faulty_files import keep_faulty, workspace_around

        path = Path(os.path.abspath(name))
        nearest = next(folder for folder in path.parents if folder.is_dir())
        return keep_faulty(
            workspace_around(Path.cwd()) or workspace_around(nearest) or nearest, path.name, built
        )
