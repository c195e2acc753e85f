"""`duduclaw-office` as a process. An agent starts one many times a turn, so it has to start and end quickly."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

PROGRAM = "duduclaw-office"


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        # A short run is mostly imports, which leave no garbage: looking for it, then and at exit, only costs time.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        # Leave by an exception, so that temporary files and LibreOffice are cleaned up.
        signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        from delivery.skills.command_line import run

        status = run(PROGRAM, argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status
