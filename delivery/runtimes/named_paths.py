"""What a confined command must be able to read if it is to start: the paths that it names, and their parts."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from artifacts.system.processes.programs import PACKAGES_FOLDER, parts_of
from delivery.runtimes.process import search_path

_LANGUAGES = (
    (".py", ".pyc", ".so"),
    (".js", ".mjs", ".cjs", ".ts", ".mts", ".node"),
    (".sh", ".bash"),
    (".rb",),
    (".pl", ".pm"),
    (".php",),
)
_PYTHON, _JAVASCRIPT, _SHELL = _LANGUAGES[:3]
_INTERPRETERS = {"python": _PYTHON, "node": _JAVASCRIPT, "sh": _SHELL, "bash": _SHELL}
# What shows that the folder above a `bin` is an interpreter's own.
_SIGNS_OF_A_PREFIX = ("pyvenv.cfg", "lib/python*", "lib/pypy*", "lib/node_modules", "lib/ruby", "lib/jvm.cfg")
# Of pyenv, rbenv, asdf and their like, whose `shims` are on PATH.
_VERSION_MANAGER = ("shims", "bin", "libexec", "lib", "plugins", "pyenv.d", "versions", "version", "installs")
_SCRIPT_BYTES = 256 * 1024


def path_in(word: str, directory: Path) -> Path | None:
    """The file or folder that an argument names, as `path` or `--option=path`, if there is one."""
    name = word.partition("=")[2] if word.startswith("-") else word
    with suppress(OSError, ValueError):
        if name:
            os.stat(directory / name)
            return Path(os.path.normpath(directory / name))
    return None


class NamedPaths:
    """Collects them in `found`. A path that `admits` turns down is left out, and is not looked into."""

    def __init__(self, admits: Callable[[Path], bool]) -> None:
        self.found: list[Path] = []
        self._admits = admits
        self._seen: set[tuple[str, Path]] = set()

    def add_search_path(self) -> None:
        """The service's PATH says which programs are the system's."""
        for folder in map(Path, filter(os.path.isabs, search_path().split(os.pathsep))):
            if self._take(folder, "programs"):
                self._add_prefix_above(folder)

    def add_command(self, words: Sequence[str], directory: Path) -> None:
        """Relative paths begin at `directory`."""
        if words:
            self.add_program(str(directory / words[0]) if os.sep in words[0] else words[0])
        for word in words[1:]:
            if path := path_in(word, directory):
                self.add(path)

    def add_program(self, name: str) -> None:
        if found := shutil.which(name, path=search_path()):
            self.add(Path(os.path.abspath(found)))

    def add(self, path: Path) -> None:
        if not self._take(path, "named") or not path.is_file():
            return
        real = Path(os.path.realpath(path))
        head = _head(real)
        interpreter = head[2:].partition("\n")[0].split() if head.startswith("#!") else []
        if os.access(real, os.X_OK):
            for folder in (path.parent, real.parent):
                self._add_prefix_above(folder)
        # Each word, since the first may be `env`.
        for word in interpreter:
            self.add_program(word)
        self._add_modules_beside(real, head, interpreter)

    def _take(self, path: Path, purpose: str = "") -> bool:
        if (purpose, path) in self._seen:
            return False
        self._seen.add((purpose, path))
        if not (os.path.exists(path) and self._admits(path)):
            return False
        self.found.append(path)
        return True

    def _add_prefix_above(self, folder: Path) -> None:
        prefix = folder.parent
        if ("prefix", folder) in self._seen or prefix in (Path("/"), Path("/usr"), Path("/usr/local")):
            return
        self._seen.add(("prefix", folder))
        if folder.name == "shims":
            for name in _VERSION_MANAGER:
                self._take(prefix / name)
        elif folder.name == "bin" and any(any(prefix.glob(sign)) for sign in _SIGNS_OF_A_PREFIX):
            for part in parts_of(prefix):
                self._take(part)
            if self._admits(folder):
                self._add_what_a_virtual_environment_uses(prefix)

    def _add_what_a_virtual_environment_uses(self, prefix: Path) -> None:
        for base in re.findall(r"^home *= *(/.*)", _head(prefix / "pyvenv.cfg"), re.MULTILINE):
            self._add_prefix_above(Path(os.path.realpath(base)))
            self._take(prefix / "bin" / "python")
            # Projects that were installed to be edited in place.
            for file in prefix.glob("lib/python*/site-packages/*.pth"):
                for project in map(Path, re.findall(r"^/.*", _head(file), re.MULTILINE)):
                    if project != PACKAGES_FOLDER:
                        self._add_modules_in(project, _PYTHON, "")

    def _add_modules_beside(self, script: Path, text: str, interpreter: Sequence[str]) -> None:
        if "node_modules" in script.parts:
            self._take(Path(*script.parts[: script.parts.index("node_modules") + 1]))
            self.add_program("node")
            return
        named = (_INTERPRETERS.get(Path(word).name.rstrip("0123456789.")) for word in interpreter)
        endings = next(
            (each for each in _LANGUAGES if script.suffix in each), next(filter(None, named), None)
        )
        if endings and not script.is_relative_to("/usr/bin"):
            self._add_modules_in(script.parent, endings, text)
        if endings is _JAVASCRIPT:
            for folder in script.parents:
                self._take(folder / "node_modules")
                self._take(folder / "package.json")

    def _add_modules_in(self, folder: Path, endings: tuple[str, ...], text: str) -> None:
        """Code only. The folder may be somebody's home, or hold the secrets of the service."""
        words = set(re.findall(r"[\w-]+", text))
        for entry in _entries(folder):
            if entry.is_dir():
                is_package = endings is _PYTHON and os.path.exists(f"{entry.path}/__init__.py")
                if is_package or (
                    entry.name in words and any(each.name.endswith(endings) for each in _entries(Path(entry)))
                ):
                    self._take(Path(entry))
            elif entry.name.endswith(endings):
                self._take(Path(entry))


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError):
        yield from [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]


def _head(file: Path) -> str:
    """The beginning of a text file; nothing of any other."""
    with suppress(OSError), file.open("rb") as stream:
        start = stream.read(256)
        if b"\0" not in start:
            return os.fsdecode((start + stream.read(_SCRIPT_BYTES)).replace(b"\0", b""))
    return ""
