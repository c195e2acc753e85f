"""Finds the whole backups in a folder that deploy/backup wrote."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.core.management import CommandError

HISTORY = "backup-history"
SQLITE_FILE = "duduclaw.sqlite3"
DUMP_FILE = "database.dump"
JOURNAL_FILE = "artifacts.jsonl"
_TIME = "????-??-??T??????Z"


@dataclass(frozen=True)
class Backup:
    folder: Path
    database: Path

    @property
    def vendor(self) -> str:
        return "postgresql" if self.database.name == DUMP_FILE else "sqlite"

    def journals(self) -> list[Path]:
        """Its own and the later backups', which know of erasures even if the home is gone."""
        later = backups_in(self.folder.parent.parent) if self.folder.parent.name == HISTORY else [self]
        return [each.folder / JOURNAL_FILE for each in later[later.index(self) :]]


def backups_in(folder: Path) -> list[Backup]:
    """Oldest first. `folder` itself counts unless it is a copy of one in its history."""
    folders = sorted((folder / HISTORY).glob(_TIME))
    held = ""
    with suppress(FileNotFoundError, NotADirectoryError):
        held = (folder / ".backup").read_text(errors="replace").strip()
    if held not in [each.name for each in folders] and folder.name != ".unfinished":
        folders.append(folder)
    return [backup for backup in map(_whole, folders) if backup]


def choose(folder: Path, name: str | None) -> Backup:
    backups = backups_in(folder)
    if not backups:
        raise CommandError(f"{folder} holds no whole backup.")
    named = [backup for backup in backups if name in (None, backup.folder.name)]
    if not named:
        raise CommandError(f"{folder} holds no backup named {name}. --list shows those that it holds.")
    return named[-1]


def _whole(folder: Path) -> Backup | None:
    files = (folder / SQLITE_FILE, folder / DUMP_FILE)
    databases = [path for path in files if path.is_file() and path.stat().st_size]
    if not databases or not (folder / "secret.key").is_file():
        return None
    # A home that moved to PostgreSQL leaves both.
    return Backup(folder, max(databases, key=lambda path: path.stat().st_mtime))
