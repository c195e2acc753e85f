"""Runs LibreOffice inside bubblewrap: no network, and no files but its own and the one it converts."""

import functools
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from previews.office.fonts import user_font_folders

_SYSTEM = (
    "/usr",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/ld.so.cache",
    "/etc/libreoffice",
    "/etc/localtime",
    "/var/cache/fontconfig",
    "/var/lib/libreoffice",
    "/var/spool/libreoffice",
    # LibreOffice sizes its thread pool from this.
    "/sys/devices/system/cpu",
)


def obstacle() -> str | None:
    """Why there is no sandbox on this machine, or None when there is one."""
    if os.environ.get("DUDUCLAW_SANDBOX", "").lower() in ("0", "false", "no", "off"):
        return "DUDUCLAW_SANDBOX turns it off"
    bwrap = shutil.which("bwrap")
    return _trial(bwrap) if bwrap else "bubblewrap (bwrap) is not installed"


def confined(command: list[str], scratch: Path, readable: Iterable[Path]) -> list[str]:
    """`command`, able to write only in `scratch`. Unchanged where there is no sandbox."""
    if obstacle():
        return command
    arguments = _bubblewrap(shutil.which("bwrap") or "bwrap")
    for path in map(str, (*user_font_folders(), *readable)):
        if not any(Path(path).is_relative_to(system) for system in _SYSTEM):
            arguments += ["--ro-bind-try", path, path]
    return [*arguments, "--bind", str(scratch), str(scratch), "--chdir", str(scratch), "--", *command]


def _bubblewrap(bwrap: str) -> list[str]:
    arguments = [bwrap, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    for path in _SYSTEM:
        arguments += ["--ro-bind-try", path, path]
    return [*arguments, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]


@functools.cache
def _trial(bwrap: str) -> str | None:
    """Containers and AppArmor often forbid the namespaces that bubblewrap needs; only trying tells."""
    trial = subprocess.run([*_bubblewrap(bwrap), "true"], capture_output=True, text=True, check=False)
    return None if trial.returncode == 0 else trial.stderr.strip() or "bubblewrap fails to start"
