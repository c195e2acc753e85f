"""Exchanges what the home holds for a backup's copy, in steps that can all be taken back after a crash.

The home's own folder stays, with its mode and its locks, so it may be a mount point. All work is done in
`.restoring/` there, where an empty file records each step before it is taken.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from artifacts.store.database import RESTORING, UNFINISHED_RESTORE
from artifacts.system.fence import sync_folder
from delivery.erasure.walking import remove_tree
from duduclaw.restoring import postgresql
from duduclaw.restoring.backups import DUMP_FILE, HISTORY, SQLITE_FILE, Backup
from duduclaw.restoring.programs import ProgramFailed, run

REPLACED = "replaced-*Z"
_STAYING = ("locks", "lost+found", RESTORING, REPLACED)
_NOT_COPIED = (*_STAYING, ".backup", HISTORY, "cache", "database.*", f"{SQLITE_FILE}-shm")


class Swap:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.work = home / RESTORING
        self.incoming = self.work / "incoming"
        self.replaced = self.work / "replaced"
        self._old_dump = self.work / DUMP_FILE
        self._script = self.work / "database.sql"
        self._unfinished = home / UNFINISHED_RESTORE
        self._emptied = self.work / "home-emptied"
        self._loaded = self.work / "database-loaded"

    @property
    def is_unfinished(self) -> bool:
        return self._unfinished.exists()

    def prepare(self, backup: Backup) -> None:
        """All that takes long or needs room. It changes neither the home nor its database."""
        self.work.mkdir(mode=0o700)
        self.incoming.mkdir()
        self.replaced.mkdir(mode=0o700)
        left_out: tuple[str, ...] = _NOT_COPIED
        if backup.vendor == "postgresql":
            left_out += (f"{SQLITE_FILE}*",)
            postgresql.write_script(backup.database, self._script)
            postgresql.create_if_missing()
            postgresql.dump(self._old_dump)
        # The fence refuses a file that is a hard link.
        copy = ("cp", "--archive", "--no-preserve=links", "--reflink=auto", "--target-directory")
        run([*copy, self.incoming, *_entries(backup.folder, but=left_out)])
        run(["sync", "--file-system", self.work])

    def exchange(self) -> None:
        on_postgresql = self._script.exists()
        self._checkpoint()
        self._record(self._unfinished)
        self._move(self.home, self.replaced)
        self._record(self._emptied)
        self._move(self.incoming, self.home)
        if on_postgresql:
            self._record(self._loaded, postgresql.address())
            try:
                postgresql.load(self._script)
            except ProgramFailed as failure:
                if failure.status in (None, postgresql.SCRIPT_FAILED):
                    self._forget(self._loaded)
                raise

    def commit(self) -> None:
        run(["sync", "--file-system", self.work])
        self._forget(self._unfinished)

    def undo(self) -> None:
        """Brings back the home and the database as they were, from wherever `exchange` or this stopped."""
        if self._loaded.exists():
            self._reload_old_database()
            self._forget(self._loaded)
        if self._emptied.exists():
            for path in _entries(self.home, but=_STAYING):
                _remove(path)
            self._forget(self._emptied)
        self._move(self.replaced, self.home)
        self._forget(self._unfinished)

    def tidy(self) -> Path | None:
        """Once nothing is unfinished. Gives the place of the home that was replaced, if it held anything."""
        kept = self._put_away() if self._is_worth_keeping() else None
        if self.work.exists():
            _remove(self.work)
        return kept

    def _is_worth_keeping(self) -> bool:
        """Loading the settings makes a key and an empty database in a home that did not exist."""
        held = list(self.replaced.iterdir()) if self.replaced.exists() else []
        return (bool(held) and self._old_dump.exists()) or any(
            path.name != "secret.key" and (path.name != SQLITE_FILE or path.stat().st_size) for path in held
        )

    def _put_away(self) -> Path:
        """Beside the home, or else in it. With its database, it can be restored like a backup."""
        if self._old_dump.exists():
            self._old_dump.replace(self.replaced / DUMP_FILE)
        name = REPLACED.replace("*", f"{datetime.now(UTC):%Y-%m-%dT%H%M%S}")
        with suppress(OSError):
            return self.replaced.rename(self.home.with_name(f"{self.home.name}.{name}"))
        return self.replaced.rename(self.home / name)

    def _reload_old_database(self) -> None:
        if (address := self._loaded.read_text()) != postgresql.address():
            raise CommandError(
                f"The restore that was cut short used the database at {address}. Point DUDUCLAW_DATABASE_URL there."
            )
        if self._old_dump.exists():
            postgresql.write_script(self._old_dump, self._script)
        postgresql.load(self._script if self._old_dump.exists() else None)

    def _checkpoint(self) -> None:
        """So that SQLite's file is whole without its log, which is moved a moment apart from it."""
        connection.close()
        file = self.home / SQLITE_FILE
        if file.with_name(f"{SQLITE_FILE}-wal").exists() and file.exists() and file.stat().st_size:
            with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _move(self, source: Path, target: Path) -> None:
        for path in _entries(source, but=_STAYING):
            # Any command that is tried meanwhile makes a key, an empty database and a cache where they are missing.
            if path.is_dir() and os.path.lexists(target / path.name):
                _remove(target / path.name)
            path.replace(target / path.name)
        sync_folder(source)
        sync_folder(target)

    def _record(self, step: Path, text: str = "") -> None:
        with (fresh := self.work / "step").open("w") as file:
            print(text, end="", file=file, flush=True)
            os.fsync(file.fileno())
        fresh.replace(step)
        sync_folder(self.work)

    def _forget(self, step: Path) -> None:
        step.unlink()
        sync_folder(self.work)


def _entries(folder: Path, but: tuple[str, ...]) -> Iterator[Path]:
    return (path for path in sorted(folder.iterdir()) if not any(fnmatch(path.name, each) for each in but))


def _remove(path: Path) -> None:
    remove_tree(path.parent, [path.name])
