"""Shows an agent's own files in a workspace under their relative names, as links. The chat's own files win."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from artifacts.system.fence import make_folders, open_folder
from artifacts.system.places import ARCHIVE_FOLDER, is_installed_code

_MAX_LINKS_FOR_A_FOLDER = 200

Parts = tuple[str, ...]


def link_own_files(directory: Path, workspace: Path, own: Sequence[Path]) -> None:
    """Afterwards `workspace` has a link for each of `own`, which lie in `directory`, and none from earlier."""
    wanted = {parts for path in own for parts in _opened_up(directory, path)}
    _remove_others(workspace, wanted)
    for parts in sorted(wanted):
        _link(directory, workspace, parts)


def _opened_up(directory: Path, path: Path) -> list[Parts]:
    """A turn cannot write into a linked folder, so the likes of `reports/` become real ones that hold links."""
    parts = path.relative_to(directory).parts
    if len(parts) == 1 and _is_folder(path) and not is_installed_code(path):
        inside = list(_inside(directory, parts))
        if len(inside) <= _MAX_LINKS_FOR_A_FOLDER:
            return inside or [(*parts, "")]
    return [parts]


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _inside(directory: Path, parts: Parts) -> Iterator[Parts]:
    with suppress(OSError):
        yield from ((*parts, name) for name in os.listdir(directory.joinpath(*parts)))


def _target(parts: Parts) -> str:
    """Relative, so that it holds when the home moves."""
    return "../" * (len(parts) + 1) + "/".join(parts)


def _remove_others(workspace: Path, wanted: set[Parts]) -> None:
    for path, folders, files, descriptor in os.fwalk(workspace):
        above = Path(path).relative_to(workspace).parts
        for name in (*folders, *files):
            parts = (*above, name)
            with suppress(OSError):
                if parts not in wanted and os.readlink(name, dir_fd=descriptor) == _target(parts):
                    os.unlink(name, dir_fd=descriptor)
        folders[:] = [
            name
            for name in folders
            if name != ARCHIVE_FOLDER and not name.startswith(".") and not is_installed_code(Path(path, name))
        ]


def _link(directory: Path, workspace: Path, parts: Parts) -> None:
    """A last part that is empty asks only for the folders. Where the chat has a file in the way, nothing is done."""
    source = directory.joinpath(*parts)
    with suppress(OSError):
        make_folders(workspace, parts[:-1])
        if not parts[-1]:
            return
        with open_folder(workspace, parts[:-1]) as folder:
            # The operator's link is not itself inside the confinement; where it leads may be, by `--read`.
            target = os.path.realpath(source) if source.is_symlink() else _target(parts)
            with suppress(FileExistsError):
                os.symlink(target, parts[-1], dir_fd=folder)
            has_namesake = stat.S_ISDIR(os.lstat(parts[-1], dir_fd=folder).st_mode)
        if has_namesake and _is_folder(source):
            for inner in _inside(directory, parts):
                _link(directory, workspace, inner)
