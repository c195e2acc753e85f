"""Keeps a set of child processes running until a signal, and leaves none of them behind."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

logger = logging.getLogger(__name__)

GRACE_SECONDS = 20
_LONGEST_PAUSE_SECONDS = 30
_PR_SET_PDEATHSIG = 1


class StopSignal:
    """Set by SIGINT or SIGTERM. Unlike an Event it takes no lock, which a handler could interrupt."""

    def __init__(self) -> None:
        self._set = False

    def listen(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._receive)

    def _receive(self, *details: object) -> None:
        self._set = True

    def is_set(self) -> bool:
        return self._set

    def wait(self, seconds: float) -> bool:
        if not self._set:
            time.sleep(seconds)
        return self._set


def follow_parent(with_signal: signal.Signals) -> None:
    """Have the kernel signal this process when its parent dies, by SIGKILL too. Only Linux can."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(with_signal))


@dataclass
class Child:
    name: str
    command: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    descriptors: Sequence[int] = ()
    finishes: bool = False
    """Exit status 0 means that its work is done."""
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _started: float = field(default=0, init=False)
    _pause: float = field(default=0, init=False)
    _not_before: float = field(default=0, init=False)

    def keep_running(self) -> None:
        if self.process is None:
            if time.monotonic() >= self._not_before:
                self._start()
        elif (status := self.process.poll()) is not None and (status or not self.finishes):
            steady = time.monotonic() - self._started > _LONGEST_PAUSE_SECONDS
            self._pause = 0.5 if steady else min(max(0.5, 2 * self._pause), _LONGEST_PAUSE_SECONDS)
            logger.error("%s ended with status %s; starting it again in %g s", self.name, status, self._pause)
            self.process, self._not_before = None, time.monotonic() + self._pause

    def _start(self) -> None:
        self._started = time.monotonic()
        self.process = subprocess.Popen(
            self.command,
            env={**os.environ, **self.env},
            stdin=subprocess.DEVNULL,
            pass_fds=self.descriptors,
            preexec_fn=_answer_only_to_us,
        )


def _answer_only_to_us() -> None:
    # Ctrl-C reaches the whole process group, and it is for us to stop the children in good order.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    follow_parent(signal.SIGTERM)


def supervise(children: Sequence[Child], stop: StopSignal) -> None:
    try:
        while not stop.is_set():
            for child in children:
                child.keep_running()
            stop.wait(0.1)
    finally:
        _stop([child.process for child in children if child.process])


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    """Work in hand gets some time to end. What is cut short is taken up again at the next start."""
    family = psutil.Process().children(recursive=True)
    for process in processes:
        process.terminate()
    give_up = time.monotonic() + GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, give_up - time.monotonic()))
    for member in {*family, *psutil.Process().children(recursive=True)}:
        with suppress(psutil.Error):
            member.kill()
    for process in processes:
        process.wait()
