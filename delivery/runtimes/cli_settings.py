"""Gives a CLI, in a chat's workspace, the settings of the service's user and those in the agent's directory.

Files are copied before each turn, so that what a chat makes of them lasts one turn and reaches no other chat.
Folders and scripts are linked, and can only be read.
"""

import json
import os
import shlex
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from artifacts.system.places import TURN_HOME
from delivery.runtimes import placing
from delivery.runtimes.cli_files import CliFiles, json_object
from delivery.runtimes.failure import Failure, Fault

# What a CLI itself leaves in a project's folder.
_HISTORY = ("agent-memory", "projects", "worktrees", "sessions", "history", "tmp", "log", "todos", "plans")


@dataclass
class Given:
    """What the turn must be able to read, for the settings to work."""

    linked: list[Path] = field(default_factory=list)
    commands: list[list[str]] = field(default_factory=list)
    """Of the MCP servers, hooks and helpers that the settings name."""


def give_settings(files: CliFiles, directory: Path, workspace: Path, added: dict[str, Any]) -> Given:
    """`directory` is the agent's. `added` are tables to merge into the project's settings.json."""
    given, settings = Given(), PurePath(files.folder, "settings.json")
    sources = dict(_of_the_user(files)) | dict(_of_the_agent(files, directory, workspace))
    for name, source in ({settings: directory / settings} | sources).items():
        content = None
        if source.is_file():
            content = files.without_history.get(source.name, bytes)(source.read_bytes())
            given.commands += _commands(_parsed(source, content))
        if name == settings and added:
            placing.put(workspace, name, _merged(source, content, added))
        elif source.is_dir() or (content is not None and content.startswith(b"#!")):
            placing.put(workspace, name, source)
            given.linked.append(source)
        elif content is None:
            placing.remove(workspace, name)
        else:
            placing.put(workspace, name, content)
    return given


def _of_the_user(files: CliFiles) -> Iterator[tuple[PurePath, Path]]:
    folder = files.users_folder()
    for name in files.settings:
        yield PurePath(TURN_HOME, files.folder, name), folder / name
    for name in files.beside_folder:
        # With its folder moved, Claude Code keeps this one inside it.
        moved = folder / name if os.environ.get(files.variable) else None
        yield PurePath(TURN_HOME, name), moved if moved and moved.exists() else Path.home() / name


def _of_the_agent(files: CliFiles, directory: Path, workspace: Path) -> Iterator[tuple[PurePath, Path]]:
    """Also the names that only the workspace has, whose sources are missing: the operator has removed them."""
    names = set(placing.names_in(workspace, PurePath(files.folder)))
    with suppress(FileNotFoundError, NotADirectoryError):
        names.update(os.listdir(directory / files.folder))
    inside = (PurePath(files.folder, name) for name in names if not name.startswith((*_HISTORY, ".placing-")))
    for name in (*inside, *map(PurePath, files.in_project)):
        yield name, directory / name


def _merged(source: Path, content: bytes | None, added: dict[str, Any]) -> bytes:
    settings = json_object(content or b"")
    is_unreadable = not settings and b"".join((content or b"").split()) not in (b"", b"{}")
    if is_unreadable or not all(isinstance(settings.get(key, {}), dict) for key in added):
        raise Failure(Fault.CANNOT_START, f"{source} does not hold valid settings.")
    return json.dumps(
        settings | {key: settings.get(key, {}) | table for key, table in added.items()}
    ).encode()


def _parsed(source: Path, content: bytes) -> object:
    if source.suffix == ".toml":
        with suppress(ValueError):
            return tomllib.loads(content.decode())
    return json_object(content) if source.suffix == ".json" else None


def _commands(settings: object) -> Iterator[list[str]]:
    if isinstance(settings, dict):
        for key in ("command", "apiKeyHelper"):
            match settings.get(key), settings.get("args"):
                case str(program), list(arguments):
                    yield [program, *map(str, arguments)]
                case str(line), _:
                    with suppress(ValueError):
                        yield shlex.split(line)
        settings = list(settings.values())
    if isinstance(settings, list):
        for each in settings:
            yield from _commands(each)
