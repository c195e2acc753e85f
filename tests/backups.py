"""Backs a service up and restores it, as docs/deployment.md says to."""

import shutil
import subprocess
from pathlib import Path

from tests.service import Service

SCRIPT = Path(__file__).parents[1] / "deploy" / "backup"


def back_up(env, folder):
    return subprocess.run([SCRIPT, folder], env=env, capture_output=True, text=True)


def restored(backup, home, **env):
    """A service over a copy of `backup`, not yet started."""
    shutil.copytree(backup, home, symlinks=True)
    dump = home / "database.dump"
    if not dump.exists():
        return Service(home, DUDUCLAW_DATABASE_URL="", **env)
    service = Service(home, **env)
    url = service.env["DUDUCLAW_DATABASE_URL"]
    subprocess.run(["pg_restore", "--no-owner", "--exit-on-error", "--dbname", url, dump], check=True)
    return service
