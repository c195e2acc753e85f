"""A restore from beginning to end."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

from artifacts.system.locks import home_in_use, is_any_other_held
from duduclaw.restoring.backups import JOURNAL_FILE, SQLITE_FILE, Backup
from duduclaw.restoring.programs import run
from duduclaw.restoring.swap import REPLACED, Swap


def restore(backup: Backup, say: Callable[[str], object]) -> None:
    home: Path = settings.DUDUCLAW_HOME.resolve()
    _check(backup, home)
    with ExitStack() as stack:
        try:
            stack.enter_context(home_in_use(alone=True))
            if is_any_other_held():
                raise BlockingIOError
        except BlockingIOError:
            raise CommandError(
                f"{home} is in use. Stop the service on every machine, and let other commands and backups end."
            ) from None
        swap = Swap(home)
        if swap.is_unfinished:
            swap.undo()
            say("An earlier restore was cut short, and has been taken back.")
        if kept := swap.tidy():
            say(f"The home that an earlier restore replaced is in {kept}.")
        say(f"Restoring {backup.folder} to {home}.")
        say(_replace(swap, backup).rstrip())
        if kept := swap.tidy():
            say(
                f"The home that was replaced is in {kept}. No later erasure reaches it: delete it once all is well."
            )
    say("The backup is restored. Start the service.")


def _replace(swap: Swap, backup: Backup) -> str:
    try:
        swap.prepare(backup)
        swap.exchange()
        journals = [*backup.journals(), swap.replaced / JOURNAL_FILE]
        # A process of its own, since this one's settings hold the secret key of the home that was replaced.
        report = run([sys.executable, "-P", "-m", "duduclaw.restoring.reopening", *journals])
        swap.commit()
    except BaseException as error:
        if swap.is_unfinished:
            swap.undo()
        swap.tidy()
        if isinstance(error, CommandError | OSError | DatabaseError):
            raise CommandError(f"{error}\nNothing was restored; the home is as it was.") from error
        raise
    return report


def _check(backup: Backup, home: Path) -> None:
    is_inside = backup.folder.is_relative_to(home) and not fnmatch(backup.folder.name, REPLACED)
    if is_inside or home.is_relative_to(backup.folder):
        raise CommandError("The backup and the home must not lie in one another. Set DUDUCLAW_HOME.")
    if (home / "secret.key").stat().st_uid != os.geteuid():
        raise CommandError(
            f"Run it as the user who owns {home}, or the service could not use what it writes."
        )
    if backup.vendor != connection.vendor:
        raise CommandError(
            "This backup is of a PostgreSQL database. Set DUDUCLAW_DATABASE_URL."
            if backup.vendor == "postgresql"
            else "This backup is of a SQLite database. Unset DUDUCLAW_DATABASE_URL."
        )
    if backup.vendor == "sqlite" and Path(connection.settings_dict["NAME"]).resolve() != home / SQLITE_FILE:
        raise CommandError("Only PostgreSQL and the home's own SQLite file can be restored.")
