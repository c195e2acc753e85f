"""Puts a finished file into a fenced folder, following no link that its owner may have put there."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from artifacts.system.fence import Fence, copy_into, make_folders, open_folder


def hidden_name(suffix: str) -> str:
    """For a file being written, so that the sweep never sends half of one."""
    return f".{secrets.token_hex(8)}{suffix}"


def locate_output(target: Path, readable: Fence, writable: Fence) -> tuple[Path, tuple[str, ...]]:
    """Where `target` is to be written. A link to a file that may only be read is replaced, not followed."""
    readable.locate(target)
    root, beside = writable.locate(target.with_name(secrets.token_hex(8)))
    return root, (*beside[:-1], target.name)


def place(built: BinaryIO, root: Path, parts: Sequence[str]) -> Path:
    """Copy a finished file to `parts` below `root`, through no symlink, and return where it is.

    Build in a private temporary folder first: whoever owns the fenced folder can swap its paths at any time.
    """
    make_folders(root, parts[:-1])
    with open_folder(root, parts[:-1]) as folder:
        copy_into(folder, parts[-1], built, hidden_name(".part"))
    return root.joinpath(*parts)
