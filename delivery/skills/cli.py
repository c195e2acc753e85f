"""`duduclaw-office`. An agent runs it many times a turn, so only the command that is asked for is imported.

A command is a module with `add_arguments(parser)` and `run(arguments) -> exit status`.
"""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from artifacts.documents.errors import EXPECTED, one_line
from delivery.skills.own_office import OwnOffice

PROGRAM = "duduclaw-office"
BAD_INPUT = 2  # 1 is left to `check`, for a file that was read and has faults.

COMMANDS = {
    "create": ("create_command", "make a docx, xlsx, pptx or pdf from Markdown, CSV or JSON"),
    "extract": ("extract", "print a document's text"),
    "edit": ("edit", "change a document and keep the rest of it"),
    "convert": ("convert", "save a document in another format"),
    "render": ("render", "draw a document's pages as images"),
    "check": ("check", "find what should be mended before a document is sent"),
    "mcp": ("mcp", "offer these commands as MCP tools"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"error: {message} (see `{self.prog} --help`)\n")


def _run(argv: Sequence[str]) -> int:
    parser = _Parser(prog=PROGRAM, description="Make, read, change and check office documents.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            package = "delivery.skills" if name == "mcp" else "artifacts.documents.commands"
            module = import_module(f"{package}.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    with OwnOffice() as arguments.office:
        return int(arguments.run(arguments))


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
        status = _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except EXPECTED as error:
        print(f"error: {one_line(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return status
