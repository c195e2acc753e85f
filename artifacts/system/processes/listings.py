"""Lets a command under Landlock list the folders that lead to what it may use, and see only that in them.

Python lists a script's folder to import from it, and other programs walk down to a file one folder at a
time. Landlock can open a folder only with all below it, so the broker hands out a stand-in: a folder of links.
"""

import errno
import os

from artifacts.system.processes import kernel


class Listings:
    def __init__(self, granted: list[str], links: list[str], temporary: str) -> None:
        self._granted = set(granted)
        self._temporary = temporary
        self._entries: dict[str, set[str]] = {}
        self._stand_ins: dict[str, str] = {}
        self._stood_for: dict[str, str] = {}
        for path in (*granted, *links):
            while path != "/":
                path, name = os.path.split(path)
                self._entries.setdefault(path, set()).add(name)

    def open(self, start: str, path: str, flags: int) -> int | None:
        """For `path` from the folder that the link `start` leads to. None if it is no business of ours."""
        if flags & os.O_NOFOLLOW and (folder := self._stood_for.get(os.readlink(start))):
            real = os.path.join(folder, path)
            if real in self._granted:
                return _open_real(real, flags & os.O_DIRECTORY)
        elif flags & os.O_DIRECTORY:
            found = os.open(os.path.join(start, path), os.O_PATH | flags & os.O_NOFOLLOW)
            real = os.readlink(f"/proc/self/fd/{found}")
            os.close(found)
        else:
            return None
        return _open_real(self._stand_in(real), os.O_DIRECTORY) if real in self._entries else None

    def _stand_in(self, folder: str) -> str:
        if folder not in self._stand_ins:
            place = f"{self._temporary}/.listing-{os.urandom(8).hex()}"
            os.mkdir(place)
            made = _open_real(place, os.O_DIRECTORY)
            try:
                for name in self._entries[folder]:
                    os.symlink(os.path.join(folder, name), name, dir_fd=made)
            finally:
                os.close(made)
            self._stand_ins[folder], self._stood_for[place] = place, folder
        return self._stand_ins[folder]


def _open_real(path: str, flags: int) -> int:
    """To read, and only if no link has been put in its way."""
    file = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | flags)
    if os.readlink(f"/proc/self/fd/{file}") != path:
        os.close(file)
        raise kernel.error(errno.EACCES)
    return file
