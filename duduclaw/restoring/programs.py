"""Runs the programs that a restore needs."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial

from django.core.management import CommandError

from duduclaw.serving.supervisor import follow_parent


class ProgramFailed(CommandError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def run(command: Sequence[str | os.PathLike[str]], env: Mapping[str, str] | None = None) -> str:
    """Gives what it printed. It ends with this process, so it never works on beside the next restore."""
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            preexec_fn=partial(follow_parent, signal.SIGKILL),
        )
    except FileNotFoundError:
        raise ProgramFailed(f"A restore needs the program {command[0]}, which is not installed.") from None
    if done.returncode:
        said = done.stderr.strip().removeprefix("CommandError: ")[-2000:]
        raise ProgramFailed(said or f"{command[0]} ended with status {done.returncode}.", done.returncode)
    return done.stdout
