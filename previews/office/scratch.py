"""The folder that one LibreOffice works in. It holds a copy of somebody's document, so none may be left."""

import contextlib
import fcntl
import os
import shutil
import sys
import tempfile
from pathlib import Path

from previews.office.fonts import fontconfig
from previews.office.installation import Installation
from previews.office.profile import write_profile

_PREFIX = "duduclaw-office-"
# Locked for as long as the folder's owner lives.
_CLAIM = "claim"


class Scratch:
    """The only folder that a LibreOffice can write to. `job` holds the one file being converted."""

    def __init__(self, *, recalculate: bool = False) -> None:
        _remove_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        # Locked before it gets its name, so that nobody finds it free.
        self._claim = (self.path / f".{_CLAIM}").open("xb")
        fcntl.flock(self._claim, fcntl.LOCK_EX)
        (self.path / f".{_CLAIM}").rename(self.path / _CLAIM)
        self.job = self.path / "job"
        self.job.mkdir()
        (self.path / "tmp").mkdir()
        write_profile(self.path / "profile", recalculate=recalculate)
        (self.path / "fonts.conf").write_text(fontconfig(), encoding="utf-8")

    def soffice(self, installation: Installation) -> list[str]:
        profile = f"-env:UserInstallation={(self.path / 'profile').as_uri()}"
        return [str(installation.soffice), profile, "--headless", "--norestore", "--nologo", "--nolockcheck"]

    def environment(self) -> dict[str, str]:
        """None of the owner's variables, which hold secrets, reach LibreOffice."""
        return {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(self.path),
            "TMPDIR": str(self.path / "tmp"),
            "LANG": "C.UTF-8",
            "FONTCONFIG_FILE": str(self.path / "fonts.conf"),
            "SAL_USE_VCLPLUGIN": "svp" if sys.platform == "linux" else "",
            # Each of glibc's per-thread arenas keeps the memory of documents long closed.
            "MALLOC_ARENA_MAX": "2",
        }

    def clear_job(self) -> None:
        shutil.rmtree(self.job, ignore_errors=True)
        self.job.mkdir(exist_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._claim.close()


def _remove_abandoned() -> None:
    """The folders of owners that were killed when no tether was there to clean up, or together with it."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                with open(os.open(folder / _CLAIM, os.O_RDWR | os.O_NOFOLLOW), "rb") as claim:
                    fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
