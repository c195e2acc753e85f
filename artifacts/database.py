"""Brings the database up to date. Any command may be the first to open a home, and several may start at once."""

from django.core.management import CommandError, call_command
from django.db import OperationalError

from artifacts.locks import locked


def migrate() -> None:
    """Runs even with no migration due: the rows made after one are missing if it was cut off."""
    try:
        with locked("migrate"):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as error:
        raise CommandError(f"The database cannot be used: {error}") from error
