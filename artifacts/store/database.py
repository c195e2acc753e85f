"""Brings the database up to date. Any command may be the first to open a home, and several may start at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.commands.migrate import Command as Migrate
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.utils import ConnectionHandler

from artifacts.models import Agent
from artifacts.store import lost_database
from artifacts.system.locks import locked

LOCK = "database"
RESTORING = ".restoring"
"""The folder in the home where a restore works."""
UNFINISHED_RESTORE = f"{RESTORING}/unfinished"
"""Exists while the home is neither what it was nor yet the backup."""

_WAYS_OUT = """\
If DUDUCLAW_HOME and DUDUCLAW_DATABASE_URL are right, there are two ways out:
  duduclaw restore FOLDER   brings back a backup, with its users, channels and chats.
  duduclaw backfill         starts without them, and rebuilds each file's record from the journal."""


class Lost(CommandError):
    def __init__(self) -> None:
        super().__init__(
            f"The home {settings.DUDUCLAW_HOME} has had a database, but {_name()} is missing or empty. "
            f"Nothing was changed.\n{_WAYS_OUT}"
        )


def migrate(*, even_if_lost: bool = False) -> None:
    """Runs even with no migration due: the rows made after one are missing if it was cut off."""
    with migrating(even_if_lost=even_if_lost):
        apply_migrations()


def apply_migrations() -> None:
    call_command(Migrate(), verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def migrating(*, even_if_lost: bool = False) -> Iterator[None]:
    """Raises `Lost` rather than let an empty database take the place of one that the home has had."""
    _refuse_during_a_restore()
    with locked(LOCK):
        try:
            if not even_if_lost and lost_database.is_lost():
                raise Lost
            yield
            if Agent._meta.db_table in connection.introspection.table_names() and Agent.objects.exists():
                lost_database.note_that_there_is_one()
        except DatabaseError as error:
            raise CommandError(_unusable(error)) from error


@contextmanager
def scratch_database() -> Iterator[None]:
    """An empty database in memory stands in for the home's, which stays as it is."""
    real = connections[DEFAULT_DB_ALIAS]
    in_memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler({DEFAULT_DB_ALIAS: in_memory})[DEFAULT_DB_ALIAS]
    try:
        apply_migrations()
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real


def _refuse_during_a_restore() -> None:
    if (settings.DUDUCLAW_HOME / UNFINISHED_RESTORE).exists():
        raise CommandError(
            f"A restore of {settings.DUDUCLAW_HOME} is running, or was cut short. "
            "If it was, nothing is lost: run `duduclaw restore FOLDER` again."
        )


def _name() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f'the PostgreSQL database "{name}"'


def _unusable(error: DatabaseError) -> str:
    sentence = f"The database cannot be used: {str(error).strip()}"
    if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return f"{sentence}\n{_WAYS_OUT}\nBefore a backfill, move {_name()} aside."
    if f'"{connection.settings_dict["NAME"]}" does not exist' in sentence:
        return f"{sentence}\n{_WAYS_OUT}\nBefore a backfill, create the database, empty."
    return sentence
