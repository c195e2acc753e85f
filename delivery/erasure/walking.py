"""Goes through a folder that an agent has had its way with: links, locked folders, any depth.

No link is followed, and one folder is open at a time. A folder that its owner closed is opened for the visit.
"""

import errno
import logging
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from artifacts.models import Agent
from artifacts.models.files import sha256_of_stream
from artifacts.system.fence import open_folder
from artifacts.system.places import CHATS_FOLDER

logger = logging.getLogger(__name__)

_NO_FOLDER = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)
_REMOVAL_PASSES = 5


@dataclass(frozen=True)
class Item:
    """A file, link or folder. It can be used only until the walk goes on."""

    folder: int
    above: Sequence[str]
    name: str
    status: os.stat_result

    @property
    def parts(self) -> tuple[str, ...]:
        """From the walk's root."""
        return (*self.above, self.name)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.status.st_mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)

    def sha256(self) -> str | None:
        """None if it is no longer a file, or is another user's and closed to us."""
        is_closed = not self.status.st_mode & stat.S_IRUSR
        if is_closed:
            _permit(self.folder, self.name, self.status.st_mode | stat.S_IRUSR)
        try:
            descriptor = os.open(self.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=self.folder)
        except OSError as error:
            if error.errno in (*_NO_FOLDER, errno.EACCES, errno.ENXIO):
                return None
            raise
        try:
            if is_closed:
                _permit(self.folder, self.name, self.status.st_mode)
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                return None
            with os.fdopen(descriptor, "rb", closefd=False) as file:
                return sha256_of_stream(file)
        finally:
            os.close(descriptor)

    def remove(self, *, durably: bool = True) -> None:
        with suppress(FileNotFoundError):
            (os.rmdir if self.is_folder else os.unlink)(self.name, dir_fd=self.folder)
        if durably:
            os.fsync(self.folder)


@dataclass
class _Level:
    status: os.stat_result
    """As it was before the visit."""
    names: list[str]


def walk(
    root: Path, parts: Sequence[str], enters: Callable[[Item], bool] = lambda folder: True
) -> Iterator[Item]:
    """What is at `parts` below `root` and all that it holds, each folder after its contents."""
    try:
        with open_folder(root, parts[:-1]) as start:
            folder = os.dup(start)
    except OSError as error:
        if error.errno in _NO_FOLDER:
            return
        raise
    above = list(parts[:-1])
    levels = [_Level(os.fstat(folder), list(parts[-1:]) or os.listdir(folder))]
    try:
        while levels[-1].names or len(levels) > 1:
            if not levels[-1].names:
                left = levels.pop()
                folder = _leave(folder, left.status, levels[-1].status)
                name = above.pop()
                yield Item(folder, above, name, left.status)
                continue
            name = levels[-1].names.pop()
            try:
                item = Item(folder, above, name, os.lstat(name, dir_fd=folder))
            except FileNotFoundError:
                continue
            if item.is_folder and enters(item) and (inner := _enter(item)) is not None:
                os.close(folder)
                folder = inner
                above.append(name)
                levels.append(_Level(item.status, os.listdir(folder)))
            else:
                yield item
    finally:
        os.close(folder)


def item_at(root: Path, parts: Sequence[str]) -> Iterator[Item]:
    """What is at `parts` below `root`, if anything, without what it holds."""
    return walk(root, parts, lambda folder: False)


def _is_closed(status: os.stat_result) -> bool:
    return status.st_mode & stat.S_IRWXU != stat.S_IRWXU


def _permit(folder: int, name: str, mode: int) -> None:
    # Python raises the other two where the name has become a link.
    with suppress(OSError, ValueError, NotImplementedError):
        os.chmod(name, stat.S_IMODE(mode), dir_fd=folder, follow_symlinks=False)


def _enter(item: Item) -> int | None:
    if _is_closed(item.status):
        _permit(item.folder, item.name, item.status.st_mode | stat.S_IRWXU)
    try:
        inner = os.open(item.name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=item.folder)
    except OSError as error:
        if error.errno in _NO_FOLDER:
            return None
        if error.errno != errno.EACCES:
            raise
    else:
        if os.access(".", os.X_OK, dir_fd=inner):
            return inner
        os.close(inner)
    logger.warning("A folder of another user's could not be searched for what is being erased.")
    return None


def _leave(folder: int, was: os.stat_result, parent: os.stat_result) -> int:
    outer = os.open("..", os.O_RDONLY | os.O_DIRECTORY, dir_fd=folder)
    if not os.path.samestat(os.fstat(outer), parent):
        os.close(outer)
        raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))  # It was moved while we were inside.
    if _is_closed(was):
        with suppress(OSError):
            os.fchmod(folder, stat.S_IMODE(was.st_mode))
    os.close(folder)
    return outer


def remove_tree(root: Path, parts: Sequence[str]) -> None:
    """Durably, and even while a turn that is about to be stopped writes to it. Raises `OSError`."""
    for passes_left in reversed(range(_REMOVAL_PASSES)):
        try:
            for item in walk(root, parts):
                item.remove(durably=len(item.above) < len(parts))
        except OSError as error:
            if not passes_left or error.errno not in (
                errno.ENOTEMPTY,
                errno.EBUSY,
                errno.EISDIR,
                *_NO_FOLDER,
            ):
                raise
        else:
            return


def workspaces_of(agent: Agent) -> list[str]:
    """The names in its `chats/`."""
    try:
        with open_folder(agent.directory, [CHATS_FOLDER]) as folder:
            return sorted(os.listdir(folder))
    except OSError as error:
        if error.errno in _NO_FOLDER:
            return []
        raise


def last_written(agent: Agent, workspace: str) -> float:
    """The time of its newest file."""
    items = walk(agent.directory, (CHATS_FOLDER, workspace))
    return max((item.status.st_mtime for item in items if item.is_file), default=0)
