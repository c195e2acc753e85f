"""Draws pages in a confined process, so that a PDF can neither hang nor crash the web server.

pdfium cannot be interrupted, and is not thread-safe. The process stays between pages, draws one at a time,
and ends when its owner does. It is handed an open file, and answers with a line of JSON and the PNG.
"""

import json
import resource
import signal
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.pdf import pages
from artifacts.system.processes.launcher import Confinement, Process, launch, own_python
from artifacts.system.processes.temporary import TemporaryFolder
from previews.images import image_png

TIMEOUT_SECONDS = 20
MEMORY_CAP_MIB = 1536


@dataclass(frozen=True)
class Picture:
    png: bytes
    page_count: int


class Painter:
    def __init__(self, timeout: float = TIMEOUT_SECONDS) -> None:
        self._timeout = timeout
        self._lock = threading.Lock()
        self._running: tuple[Process, socket.socket, TemporaryFolder] | None = None

    def paint(self, source: BinaryIO, page: int, width: int, *, is_pdf: bool) -> Picture:
        """Raises `DocumentError` or `NoSuchPage`. `source` is a real file."""
        if not self._lock.acquire(timeout=self._timeout):
            raise DocumentError(Problem.BUSY, "Too many pages are being drawn; try again shortly.")
        try:
            return self._ask(
                source, {"page": page, "width": width, "is_pdf": is_pdf, "seconds": self._timeout}
            )
        finally:
            self._lock.release()

    def close(self) -> None:
        if self._running:
            (process, line, folder), self._running = self._running, None
            line.close()
            process.end()
            folder.remove()

    def _ask(self, source: BinaryIO, request: dict[str, float]) -> Picture:
        if self._running is None or self._running[0].poll() is not None:
            self.close()
            self._running = _start()
        process, line, _ = self._running
        with suppress(OSError, ValueError), line.makefile("rb") as answers:
            socket.send_fds(line, [json.dumps(request).encode()], [source.fileno()])
            answer = json.loads(answers.readline())
            if "problem" in answer:
                raise DocumentError(Problem(answer["problem"]), answer["message"])
            if not answer["size"]:
                raise pages.NoSuchPage(int(request["page"]), answer["count"])
            if len(png := answers.read(answer["size"])) == answer["size"]:
                return Picture(png, answer["count"])
        # The line closes only once its tether has ended too, so the status is there.
        self.close()
        if process.returncode == 128 + signal.SIGALRM:
            raise DocumentError(
                Problem.TIMEOUT, f"Drawing the page took more than {self._timeout:g} seconds."
            )
        raise DocumentError(Problem.TOO_COMPLEX, "The page is too complex to draw.")


def _start() -> tuple[Process, socket.socket, TemporaryFolder]:
    folder = TemporaryFolder()
    ours, theirs = socket.socketpair()
    with theirs:
        # None of the owner's variables, which hold secrets, reach a process that parses strangers' files.
        return (
            launch(own_python(__name__), Confinement(), folder, env={}, stdin=theirs.fileno()),
            ours,
            folder,
        )


def _draw(source: BinaryIO, page: int, width: int, is_pdf: bool) -> Picture:
    """A page that does not exist comes back empty."""
    source.seek(0)
    count = pages.page_count(source) if is_pdf else 1
    if page > count:
        return Picture(b"", count)
    return Picture(pages.page_png(source, page, width) if is_pdf else image_png(source, width), count)


def _serve(line: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP_MIB * 1024 * 1024,) * 2)
    while True:
        message, descriptors, *_ = socket.recv_fds(line, 1024, 1)
        if not message:
            return
        request = json.loads(message)
        # With no handler, the signal ends the process even in the middle of pdfium, and with the owner gone.
        signal.setitimer(signal.ITIMER_REAL, request.pop("seconds"))
        try:
            with open(descriptors[0], "rb") as source:
                picture = _draw(source, **request)
            answer, png = json.dumps({"count": picture.page_count, "size": len(picture.png)}), picture.png
        except DocumentError as error:
            answer, png = json.dumps({"problem": error.problem, "message": error.message}), b""
        signal.setitimer(signal.ITIMER_REAL, 0)
        line.sendall(answer.encode() + b"\n" + png)


if __name__ == "__main__":
    with suppress(ConnectionError):
        _serve(socket.socket(fileno=sys.stdin.fileno()))
