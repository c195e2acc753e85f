"""`duduclaw-office mcp`: the skills for a model that has no shell, as MCP tools over standard input and output."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from artifacts.documents.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--root", type=Path, metavar="DIR", required=True, help="the folder to work in")
    for option, use in (("--read", "read"), ("--write", "read and write")):
        parser.add_argument(
            option, type=Path, metavar="DIR", action="append", default=[], help=f"a further folder to {use}"
        )


def run(arguments: argparse.Namespace) -> int:
    if not arguments.root.is_dir():
        raise InputError(f"{arguments.root}: there is no such folder.", "not_found")
    if find_spec("mcp") is None:
        raise InputError("The MCP SDK is missing; install it with `pip install 'duduclaw-office[mcp]'`.")
    from delivery.skills.mcp_tools import server

    server(arguments.root, arguments.read, arguments.write).run()
    return 0
