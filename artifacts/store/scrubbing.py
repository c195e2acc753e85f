"""Rids SQLite's files of what was deleted: it lingers in the search index, in unused space and in the WAL."""

import logging
from typing import Any

from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models import QuerySet
from django.dispatch import receiver

from artifacts.store.importing import batches
from artifacts.system.locks import locked

logger = logging.getLogger(__name__)

QUICK_BYTES = 64 * 1024 * 1024
"""Up to this size a person can wait for it."""
MAX_VACUUM_BYTES = 1024 * 1024 * 1024
"""Writers wait while the database is rebuilt, and must not wait for so long that they give up."""
_MERGE_PAGES = 500
_READER_WAIT_MS = 2000


@receiver(connection_created)
def overwrite_what_is_deleted(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA secure_delete = ON")


def is_quick() -> bool:
    return connection.vendor != "sqlite" or _size() <= QUICK_BYTES


def scrub_for(*tombstones: QuerySet[Any]) -> bool:
    """Scrub if any of these waits for it, and mark them finished. False if it has to be tried again."""
    with locked("scrubbing"):
        waiting = [(rows, list(rows.values_list("pk", flat=True))) for rows in tombstones]
        if any(pks for _rows, pks in waiting) and not scrub():
            return False
        for rows, pks in waiting:
            for batch in batches(pks):
                rows.filter(pk__in=batch).update(finished=True)
    return True


def scrub() -> bool:
    """False if others kept the database too busy, so that it has to be tried again."""
    if connection.vendor != "sqlite":
        return True
    try:
        _merge_search_index()
        if _size() <= MAX_VACUUM_BYTES:
            # secure_delete misses the stale copies that a row leaves behind when a full page is split.
            _run("VACUUM")
        else:
            logger.warning("The database is too large to rebuild in use: run VACUUM to complete the erasure.")
        return _empty_wal()
    except OperationalError as error:
        logger.warning("The database could not be scrubbed yet: %s", error)
        return False


def _merge_search_index() -> None:
    """FTS5 records a deletion by adding its words once more. Merging, in short transactions, drops both."""
    pages = -_MERGE_PAGES  # Negative: begin to merge all segments into one.
    while True:
        before = _run("SELECT total_changes()")
        _run(f"INSERT INTO artifacts_fts (artifacts_fts, rank) VALUES ('merge', {pages})")
        if _run("SELECT total_changes()") - before < 2:
            return
        pages = _MERGE_PAGES


def _empty_wal() -> bool:
    # Writers wait while the checkpoint waits for readers.
    usual = _run("PRAGMA busy_timeout")
    _run(f"PRAGMA busy_timeout = {_READER_WAIT_MS}")
    try:
        return not _run("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _run(f"PRAGMA busy_timeout = {usual}")


def _size() -> int:
    return _run("PRAGMA page_count") * _run("PRAGMA page_size")


def _run(statement: str) -> int:
    """The first value of the answer, if there is one."""
    with connection.cursor() as cursor:
        cursor.execute(statement)
        rows = cursor.fetchall()
    return int(rows[0][0]) if rows else 0
