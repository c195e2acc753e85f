"""Has one order carried out in a process of its own, which can be stopped, and held to a size, as a worker cannot."""

import json
import logging
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from delivery.documents import orders
from previews.errors import Problem
from previews.office import tether
from previews.office.supervisor import MEMORY_CAP_MIB

logger = logging.getLogger(__name__)

# What it takes to find LibreOffice and fonts. The worker's other variables hold secrets.
_INHERITED = ("PATH", "HOME", "XDG_DATA_HOME", "DUDUCLAW_SOFFICE", "DUDUCLAW_UNO_PYTHON", "DUDUCLAW_SANDBOX")
_FRAME = re.compile(r'^  File ".*|^[\w.]+(?=: |$)', re.MULTILINE)


def answer_to(order: str, seconds: float, memory_mib: int = MEMORY_CAP_MIB) -> str:
    """The answer as JSON, whatever becomes of the process. Nothing that it started or stored outlives it."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    command = [sys.executable, "-m", orders.__name__, str(memory_mib)]
    with (
        TemporaryDirectory(prefix="duduclaw-errand-") as scratch,
        subprocess.Popen(
            [sys.executable, "-I", "-S", tether.__file__, str(os.getpid()), scratch, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            cwd=Path(__file__).parents[2],
            env=inherited | {"TMPDIR": scratch, "LANG": "C.UTF-8"},
            start_new_session=True,
        ) as process,
    ):
        try:
            answer, complaint = process.communicate(order, seconds)
        except subprocess.TimeoutExpired:
            message = f"The document took more than {seconds:g} seconds."
            return json.dumps(orders.failure(Problem.TIMEOUT, message))
        finally:
            process.terminate()
    if process.returncode == 0:
        return answer
    # Where it broke, without the error's own words: they may quote the document or its name.
    logger.error(
        "An errand ended with status %s\n%s", process.returncode, "\n".join(_FRAME.findall(complaint))
    )
    return json.dumps(
        orders.failure(Problem.UNAVAILABLE, "The server failed at the document; its log says why.")
    )
