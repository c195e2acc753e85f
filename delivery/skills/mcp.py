"""`duduclaw-office mcp`: the skills for a model that has no shell, as MCP tools over standard input and output."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from delivery.skills.errors import SkillError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--root", type=Path, metavar="DIR", required=True, help="the only folder that is read and written"
    )


def run(arguments: argparse.Namespace) -> int:
    if not arguments.root.is_dir():
        raise SkillError(f"{arguments.root}: there is no such folder.", "not_found")
    if find_spec("mcp") is None:
        raise SkillError("The MCP SDK is missing; install it with `pip install 'duduclaw-office[mcp]'`.")
    from delivery.skills.mcp_tools import server

    server(arguments.root).run()
    return 0
