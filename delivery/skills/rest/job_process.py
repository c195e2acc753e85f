"""Has one order carried out in a confined process, which can be stopped, and held to a size, as a worker cannot."""

import json
import logging
import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

from artifacts.documents.errors import InputError, Problem, one_line
from artifacts.documents.files import ReadFile
from artifacts.system.processes.launcher import Confinement, launch, own_python
from artifacts.system.processes.temporary import TemporaryFolder, memory_file
from delivery.skills.rest import orders
from delivery.skills.rest.orders import Answer, Create, Extract, failure
from previews.office import installation
from previews.office.supervisor import MEMORY_CAP_MIB

logger = logging.getLogger(__name__)

# What it takes to find LibreOffice and fonts. The worker's other variables hold secrets.
_INHERITED = ("PATH", "HOME", "XDG_DATA_HOME", "DUDUCLAW_SOFFICE", "DUDUCLAW_UNO_PYTHON", "DUDUCLAW_SANDBOX")
_FRAME = re.compile(r'^  File ".*|^[\w.]+(?=: |$)', re.MULTILINE)
_MAX_ANSWER_BYTES = 64 * 2**20


def answer_to(
    order: Create | Extract,
    read: ReadFile,
    folder: TemporaryFolder,
    seconds: float,
    memory_mib: int = MEMORY_CAP_MIB,
) -> Answer:
    """Whatever becomes of the process, and nothing that it started outlives it. It gets its files from `read`."""
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {"LANG": "C.UTF-8"}
    command, give_up = own_python(orders.__name__, str(memory_mib)), time.monotonic() + seconds
    ours, theirs = Pipe()
    with ours, memory_file() as errors:
        with theirs:
            process = launch(
                command,
                Confinement(read=installation.needed_paths()),
                folder,
                env=env,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
        # Its end closes the line, wherever we are waiting on it.
        timer = threading.Timer(seconds, process.terminate)
        with process, suppress(EOFError, OSError, ValueError):
            timer.start()
            try:
                return _talk(ours, order, read)
            finally:
                timer.cancel()
        if time.monotonic() >= give_up:
            return failure(Problem.TIMEOUT, f"The document took more than {seconds:g} seconds.")
        errors.seek(0)
        # Where it broke, without the error's own words: they may quote the document or its name.
        frames = _FRAME.findall(errors.read(_MAX_ANSWER_BYTES).decode(errors="replace"))
    logger.error("An errand ended with no answer\n%s", "\n".join(frames))
    return failure(Problem.UNAVAILABLE, "The server failed at the document; its log says why.")


def _talk(line: Connection, order: Create | Extract, read: ReadFile) -> Answer:
    line.send_bytes(orders.packed(order).encode())
    while "needs" in (said := dict(json.loads(line.recv_bytes(_MAX_ANSWER_BYTES)))):
        try:
            content = read(str(said["needs"]))
        except InputError as error:
            line.send_bytes(json.dumps(failure(error.code, one_line(error))).encode())
        else:
            line.send_bytes(b"{}")
            line.send_bytes(content)
    return said
