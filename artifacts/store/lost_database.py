"""Tells a database that was lost from one that the home has yet to get. Both are empty."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection

from artifacts.models import SHARED, Agent, Artifact, Tombstone
from artifacts.store import journal
from artifacts.store.journal import Entry
from artifacts.system.locks import lock_folder
from artifacts.system.places import AGENTS_FOLDER

MARKER = ".has-database"
"""In the home, from the end of its first migration on."""

_LOCKS_AFTER_MIGRATING = ("backfill", "clusters", "listen", "processes")


def is_lost() -> bool:
    """Holds for a database of any release, and for a half-built one: it asks only for tables and ids."""
    tables = set(connection.introspection.table_names())
    if _holds_anything(tables):
        return False
    if Agent._meta.db_table in tables and Agent.objects.exists():
        # Built, and never used or else emptied.
        return any(
            Artifact(agent_id=each.agent_id, name=each.archived_name).path.exists() for each in _ours()
        )
    return _marker().exists() or _was_used_by_the_first_release() or any(_ours())


def note_that_there_is_one() -> None:
    if not _marker().exists():
        _marker().touch(0o600)


def _marker() -> Path:
    home: Path = settings.DUDUCLAW_HOME
    return home / MARKER


def _holds_anything(tables: set[str]) -> bool:
    users = apps.get_model(settings.AUTH_USER_MODEL)._default_manager.all()
    kinds = (users, Agent.objects.exclude(pk=SHARED), Artifact.objects.all(), Tombstone.objects.all())
    return any(rows.model._meta.db_table in tables and rows.exists() for rows in kinds)


def _ours() -> Iterator[Entry]:
    """The journal's entries that have a hash. The original DuDuClaw, which has no database, writes none."""
    records = journal.read_matching(re.compile(b'"sha256"'))
    return (record for record in records if isinstance(record, Entry) and record.sha256)


def _was_used_by_the_first_release() -> bool:
    """0.1.0 wrote no marker. It took the lock `migrate` before its first migration, and did the rest after."""
    locks = lock_folder()
    with suppress(FileNotFoundError):
        began = (locks / "migrate").stat().st_mtime
        return (
            any((locks / name).exists() for name in _LOCKS_AFTER_MIGRATING)
            or (settings.DUDUCLAW_HOME / AGENTS_FOLDER).stat().st_mtime > began
        )
    return False
