"""Lends a turn a copy of its CLI's stored sign-in.

Claude Code and Codex can use a refresh token only once, so tokens that one turn renews go back to the stored
file, and on to the turns that are running. Nothing else of a copy does.
"""

import fcntl
import json
import logging
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path, PurePath

from artifacts.system.places import TURN_HOME
from delivery.runtimes import placing
from delivery.runtimes.cli_files import CliFiles, json_object

logger = logging.getLogger(__name__)


class SignIn:
    def __init__(self, files: CliFiles, workspace: Path) -> None:
        self._files = files
        self._workspace = workspace
        self._stored = Path(os.path.realpath(files.users_folder() / files.sign_in))
        self._copy = PurePath(TURN_HOME, files.folder, files.sign_in)
        self._lent = b""

    def lend(self) -> None:
        try:
            stored = self._stored.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            stored = b""
        if not stored:
            placing.remove(self._workspace, self._copy)
        elif stored != self._lent:
            placing.put(self._workspace, self._copy, stored)
        self._lent = stored

    def keep_in_step(self) -> None:
        """Never raises: the turn's answer matters more."""
        if not (self._lent and self._files.renewed):
            return
        try:
            copy = placing.read(self._workspace, self._copy)
            if copy != self._lent:
                self._take_tokens(copy)
            self.lend()
        except OSError as error:
            logger.warning("%s could not be kept in step: %s", self._stored, error.strerror)

    def take_back(self, *, leave_copy: bool) -> None:
        """No copy stays to go into a backup, unless another turn may be using it."""
        self.keep_in_step()
        if not leave_copy:
            placing.remove(self._workspace, self._copy)

    def _take_tokens(self, copy: bytes) -> None:
        assert self._files.renewed
        lock = os.open(self._stored.parent, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            stored = json_object(self._stored.read_bytes())
            # If it has changed since, another turn or the operator has put newer tokens there.
            if stored == json_object(self._lent):
                renewed = self._files.renewed(stored, json_object(copy), time.time())
                if renewed != stored:
                    self._store(json.dumps(renewed).encode())
        finally:
            os.close(lock)

    def _store(self, content: bytes) -> None:
        partial = None
        try:
            descriptor, partial = tempfile.mkstemp(dir=self._stored.parent)
            with open(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            os.replace(partial, self._stored)
        except OSError:
            # The disk is full, or the file is mounted by itself in a container. Its own blocks will do.
            with self._stored.open("r+b") as stored:
                stored.write(content)
                stored.truncate()
        finally:
            if partial:
                with suppress(FileNotFoundError):
                    os.unlink(partial)
