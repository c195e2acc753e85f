"""The folder that one LibreOffice works in."""

import os
import shutil
import sys

from artifacts.system.processes.temporary import TemporaryFolder
from previews.office.fonts import fontconfig
from previews.office.installation import Installation
from previews.office.profile import write_profile


class Scratch(TemporaryFolder):
    """The only folder that a LibreOffice can write to. `job` holds the one file being converted."""

    def __init__(self, *, recalculate: bool = False, tagged: bool = False) -> None:
        super().__init__()
        self.job = self.path / "job"
        self.job.mkdir()
        (self.path / "tmp").mkdir()
        write_profile(self.path / "profile", recalculate=recalculate, tagged=tagged)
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
