"""One LibreOffice process tree: its confinement, and the limits on time and memory."""

import contextlib
import json
import os
import selectors
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from artifacts.documents.errors import DocumentError, Problem
from artifacts.system.processes.launcher import Confinement, launch
from previews.office.installation import Installation
from previews.office.scratch import Scratch

BRIDGE = Path(__file__).with_name("bridge.py")
_WATCH_SECONDS = 0.25
_MIB = 1024 * 1024


@dataclass(frozen=True)
class Allowance:
    """What one conversion may use, from the moment `started`. `watch` may end it early by raising."""

    seconds: float
    memory_mib: int
    started: float
    watch: Callable[[], None] | None = None


class Ended(Exception):
    """The process tree ended while it was being listened to."""


class ProcessTree:
    """A confined command under its tether, spoken to in lines of JSON."""

    def __init__(self, command: list[str], installation: Installation, scratch: Scratch) -> None:
        self._unread = b""
        self._tether = launch(
            command,
            Confinement(read=installation.paths),
            scratch,
            env=scratch.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )

    @property
    def running(self) -> bool:
        return self._tether.poll() is None

    def memory_mib(self) -> float:
        total = 0
        with contextlib.suppress(psutil.Error):
            for process in psutil.Process(self._tether.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    total += process.memory_info().rss
        return total / _MIB

    def ask(self, request: dict[str, Any], allowance: Allowance) -> dict[str, Any]:
        assert self._tether.stdin is not None
        try:
            self._tether.stdin.write(json.dumps(request).encode() + b"\n")
        except BrokenPipeError as error:
            raise Ended from error
        while b"\n" not in self._unread:
            self._unread += self._read(allowance)
        line, _, self._unread = self._unread.partition(b"\n")
        try:
            return dict(json.loads(line))
        except (TypeError, ValueError) as error:
            raise Ended from error

    def wait(self, allowance: Allowance) -> bool:
        """Wait for the command to end, and say whether it ended well."""
        with contextlib.suppress(Ended):
            while True:
                self._read(allowance)
        return self._tether.wait() == 0

    def kill(self) -> None:
        """Returns once every process of the tree is gone."""
        self._tether.end()

    def _read(self, allowance: Allowance) -> bytes:
        assert self._tether.stdout is not None
        with selectors.DefaultSelector() as selector:
            selector.register(self._tether.stdout, selectors.EVENT_READ)
            while time.monotonic() - allowance.started < allowance.seconds:
                if selector.select(_WATCH_SECONDS):
                    if data := os.read(self._tether.stdout.fileno(), 65536):
                        return data
                    raise Ended
                if allowance.watch:
                    allowance.watch()
                if self.memory_mib() > allowance.memory_mib:
                    raise DocumentError(
                        Problem.TOO_COMPLEX,
                        f"The file needs more than {allowance.memory_mib} MiB of memory to convert.",
                    )
        raise DocumentError(
            Problem.TIMEOUT, f"Converting the file took more than {allowance.seconds:g} seconds."
        )
