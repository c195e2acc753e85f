"""The last part of a restore, once the backup is in place. Its arguments are the journals that hold erasures."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import django
from django.core.management import CommandError
from django.db import DatabaseError


def reopen(journals: Sequence[Path]) -> Iterator[str]:
    """Gives the lines of its report."""
    from artifacts.store import lost_database
    from artifacts.store.backfill import backfill
    from artifacts.store.database import apply_migrations
    from artifacts.store.erase import NotErased
    from artifacts.store.verify import database_faults, verify
    from delivery.erasure.replay import erase_again
    from duduclaw.restoring.cancel_work import call_off_waiting_work

    if lost_database.is_lost() or database_faults():
        raise CommandError("The backup's database is empty or damaged. Choose an earlier backup.")
    apply_migrations()
    lost_database.note_that_there_is_one()
    # Before the erasures, which then take the messages of an erased chat along.
    waiting = call_off_waiting_work()
    backfill()
    try:
        replayed = erase_again(journals)
    except NotErased as error:
        raise CommandError(error) from error
    yield f"Erased again, as they were since the backup: files: {replayed.files}, chats: {replayed.chats}."
    if waiting:
        yield "These were waiting at the backup, may have been dealt with since, and are called off:"
        yield from (f"  {line}" for line in waiting)
    if damage := verify().damage:
        yield f"The backup's archive is damaged (findings: {damage}). `duduclaw verify` lists them."


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "duduclaw.settings")
    django.setup()
    try:
        print(*reopen([Path(path) for path in sys.argv[1:]]), sep="\n")
    except (CommandError, DatabaseError, OSError) as error:
        sys.exit(str(error))
