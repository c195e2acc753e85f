"""Where LibreOffice is, and which Python can talk to it."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from artifacts.documents.errors import DocumentError, Problem
from artifacts.system.processes.programs import user_fonts

_USUAL_PLACES = (
    "usr/lib/libreoffice/program/soffice",
    "usr/lib64/libreoffice/program/soffice",
    "opt/libreoffice*/program/soffice",
    "Applications/LibreOffice.app/Contents/MacOS/soffice",
)


@dataclass(frozen=True)
class Installation:
    """`python` is the interpreter that should be able to import `uno`, which no virtual environment can."""

    soffice: Path
    python: Path | None

    @property
    def root(self) -> Path:
        """What must be visible for it to run: its whole folder, or the file alone if that is a wrapper."""
        return self.soffice.parents[1] if self.soffice.parent.name == "program" else self.soffice

    @property
    def paths(self) -> list[Path]:
        """All that it reads, beyond the system's programs."""
        return [self.root, *([self.python] if self.python else []), *user_fonts()]

    def has_math(self) -> bool:
        """Linux packages the module that draws equations apart. Where its libraries cannot be seen, it is assumed."""
        program = self.soffice.parent
        return (program / "libsmlo.so").exists() or not (program / "libswlo.so").exists()

    def has_uno(self) -> bool:
        if self.python is None:
            return False
        probe = subprocess.run([self.python, "-c", "import uno"], capture_output=True, check=False, env={})
        return probe.returncode == 0

    def version(self) -> str:
        """Such as `7.4.7.2`; empty if it does not say."""
        try:
            answer = subprocess.run([self.soffice, "--version"], capture_output=True, check=False, timeout=20)
        except (OSError, subprocess.TimeoutExpired):
            return ""
        number = re.search(rb"\d+(\.\d+)+", answer.stdout)
        return number[0].decode() if number else ""


def find() -> Installation | None:
    """The installation that DUDUCLAW_SOFFICE names, else the one on PATH or in a usual place."""
    if named := os.environ.get("DUDUCLAW_SOFFICE"):
        candidates = [named]
    else:
        usual = (str(path) for pattern in _USUAL_PLACES for path in Path("/").glob(pattern))
        candidates = ["soffice", "libreoffice", *usual]
    soffice = _first_program(candidates)
    if soffice is None:
        return None
    soffice = soffice.resolve()
    if named := os.environ.get("DUDUCLAW_UNO_PYTHON"):
        return Installation(soffice, _first_program([named]))
    bundled = [str(soffice.parent / "python"), str(soffice.parent.parent / "Resources" / "python")]
    own = bundled if soffice.parent.name in ("program", "MacOS") else []
    return Installation(soffice, _first_program([*own, "/usr/bin/python3"]))


def require() -> Installation:
    installation = find()
    if installation is None:
        raise DocumentError(
            Problem.LIBREOFFICE_MISSING,
            "LibreOffice is not installed; install it, or set DUDUCLAW_SOFFICE to the path of soffice.",
        )
    return installation


def needed_paths() -> list[Path]:
    """What a confined command must be able to read if it is to find LibreOffice and start it."""
    found = find()
    if found is None:
        return []
    named = _first_program([os.environ.get("DUDUCLAW_SOFFICE") or "soffice", "libreoffice"])
    return [*found.paths, *([named] if named else [])]


def _first_program(candidates: list[str]) -> Path | None:
    return next((Path(found).absolute() for name in candidates if (found := shutil.which(name))), None)
