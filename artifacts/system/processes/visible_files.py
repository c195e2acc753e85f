"""Works out which real files a confined command sees, in a form that both ways of confining can enforce.

Neither can take a part out of a folder that it has granted. So a folder with something hidden in it is not
granted: its other entries are.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

_MAX_LINKS = 40


@dataclass
class View:
    """All paths are real. `links` are the symbolic links by which they were named."""

    read: list[str] = field(default_factory=list)
    write: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)


def view_of(read: Iterable[Path], write: Iterable[Path], hidden: Iterable[Path]) -> View:
    view = View()
    secrets = [os.path.realpath(path) for path in hidden]

    def granted(paths: Iterable[Path]) -> set[str]:
        reals = {real for path in paths if (real := _follow(str(path), view.links))}
        return {part for real in reals for part in _around(real, secrets, view)}

    view.write = _outermost(granted(write))
    writable = set(view.write)
    view.read = [path for path in _outermost(granted(read)) if not is_within(path, writable)]
    whole = {*view.read, *view.write}
    view.links = {link: target for link, target in view.links.items() if not is_within(link, whole)}
    return view


def is_within(path: str, folders: set[str]) -> bool:
    while path not in folders:
        if path == "/":
            return False
        path = path.rpartition("/")[0] or "/"
    return True


def _outermost(paths: set[str]) -> list[str]:
    return sorted(path for path in paths if path == "/" or not is_within(os.path.dirname(path), paths))


def _around(path: str, secrets: list[str], view: View) -> Iterator[str]:
    if path in secrets:
        return
    inside = [secret for secret in secrets if secret.startswith(path.rstrip("/") + "/")]
    if not inside:
        yield path
        return
    with suppress(OSError):
        for entry in list(os.scandir(path)):
            if entry.is_symlink():
                view.links[entry.path] = os.readlink(entry.path)
            else:
                yield from _around(entry.path, inside, view)


def _follow(path: str, links: dict[str, str]) -> str | None:
    """The real path, if there is one. Notes each link on the way to it."""
    real, pending = "/", os.path.join(os.getcwd() if path[0] != "/" else "", path).split("/")
    passed: list[tuple[str, str]] = []
    while pending:
        step = os.path.normpath(os.path.join(real, pending.pop(0)))
        try:
            target = os.readlink(step)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        except OSError:
            real = step
            continue
        passed.append((step, target))
        if len(passed) > _MAX_LINKS:
            return None
        real, pending = "/" if target.startswith("/") else real, [*target.split("/"), *pending]
    links.update(passed)
    return real
