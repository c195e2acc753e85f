"""Backs a service up and restores it, as docs/deployment.md says to."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

from tests.service import Service

SCRIPT = Path(__file__).parents[1] / "deploy" / "backup"


def back_up(env, folder, **options):
    return subprocess.run([SCRIPT, folder], env=env, capture_output=True, text=True, **options)


def history(folder):
    return sorted((folder / "backup-history").glob("[0-9]*"))


def restored(backup, home, *arguments, **env):
    """A service in a new home, to which `duduclaw restore` has brought `backup`. Not yet started."""
    service = Service(home, *arguments, **env)
    with ExitStack() as on_failure:
        on_failure.push(service)
        service.manage("restore", backup)
        on_failure.pop_all()
    return service


def copied(backup, home, *arguments, **env):
    """The same by hand, with `cp -a` and `pg_restore`."""
    subprocess.run(["cp", "-a", backup, home], check=True)
    dump = home / "database.dump"
    if not dump.exists():
        return Service(home, *arguments, DUDUCLAW_DATABASE_URL="", **env)
    service = Service(home, *arguments, **env)
    url = service.env["DUDUCLAW_DATABASE_URL"]
    subprocess.run(["pg_restore", "--no-owner", "--exit-on-error", "--dbname", url, dump], check=True)
    return service


def lose_database(service):
    if url := service.env.get("DUDUCLAW_DATABASE_URL"):
        wipe = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"
        subprocess.run(["psql", "--dbname", url, "--command", wipe], check=True, capture_output=True)
    for file in service.home.glob("duduclaw.sqlite3*"):
        file.unlink()
