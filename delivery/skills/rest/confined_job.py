"""The process that runs one command, with no Django and no sight of the home.

Its standard input is a pipe to its worker, which it asks for every file and every conversion.
"""

import json
import resource
import sys
import threading
from collections.abc import Sequence
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, BinaryIO

from artifacts.documents.commands.call import Files
from artifacts.documents.commands.registry import Command
from artifacts.documents.errors import DocumentError, InputError, Problem
from artifacts.documents.office import Abridged
from artifacts.documents.progress import Progress, listening
from artifacts.system.file_types import Format
from delivery.skills.rest.orders import Answer, failure, receive, send


class Worker(Files):
    """Stands for the files and the LibreOffice at the other end."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        # A mail merge converts from several threads.
        self._pipe, self._lock = pipe, threading.Lock()

    def _ask(self, what: str, content: bytes = b"", **about: Any) -> bytes:
        with self._lock:
            send(self._pipe, {"asks": what, **about}, content)
            refusal, content = receive(self._pipe)
        if not refusal:
            return content
        # The engine does without LibreOffice where it can, and tells by the problem.
        if what == "convert":
            raise DocumentError(Problem(refusal["code"]), refusal["error"])
        raise InputError(refusal["error"], refusal["code"])

    def read(self, name: str) -> bytes:
        return self._ask("read", name=name)

    def own_file(self, name: str, near: Sequence[str]) -> str:
        return self._ask("own_file", name=name).decode()

    def check_output(self, name: str) -> None:
        self._ask("check_output", name=name)

    def put(self, name: str, built: BinaryIO) -> Path:
        return Path(self._ask("put", built.read(), name=name).decode())

    def set_aside(self, name: str, built: BinaryIO) -> Path:
        return Path(self._ask("set_aside", built.read(), name=name).decode())

    def tell(self, progress: Progress) -> None:
        self._ask("progress", progress=progress)

    def converted(
        self, data: bytes, format: Format, extension: str, *, abridged: Abridged | None = None
    ) -> bytes:
        wording = abridged and asdict(abridged)
        return self._ask("convert", data, format=format.extension, to=extension, abridged=wording)


def _answer(pipe: Connection, memory_mib: int) -> Answer:
    try:
        order, worker = receive(pipe)[0], Worker(pipe)
        with listening(worker.tell):
            result = Command(order["command"]).run(order["arguments"], worker, worker)
        return dict(json.loads(result.as_json()))
    except InputError as error:
        return failure(error.code, error.message)
    except MemoryError:
        return failure(Problem.TOO_COMPLEX, f"The document needs more than {memory_mib} MiB of memory.")


def _main(memory_mib: int) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 1024 * 1024,) * 2)
    pipe = Connection(sys.stdin.fileno())
    send(pipe, {"answer": _answer(pipe, memory_mib)})


if __name__ == "__main__":
    _main(int(sys.argv[1]))
