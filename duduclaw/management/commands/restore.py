import signal
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from duduclaw.restoring.backups import backups_in, choose
from duduclaw.restoring.restore import restore


class Command(BaseCommand):
    help = "Puts a backup that deploy/backup made in the place of the home and its database. Stop the service first."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER")
        parser.add_argument("name", nargs="?", metavar="NAME", help="An earlier backup. Absent: the newest.")
        parser.add_argument(
            "--list", action="store_true", help="Name the folder's backups, and restore none."
        )

    def handle(self, *args: Any, folder: Path, name: str | None, **options: Any) -> None:
        folder = Path(folder).resolve()
        try:
            backup = choose(folder, name)
            if options["list"]:
                self.stdout.write("\n".join(each.folder.name for each in backups_in(folder)))
                return
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            restore(backup, self.stdout.write)
        except (OSError, DatabaseError) as error:
            raise CommandError(error) from error
        except KeyboardInterrupt:
            raise CommandError("The restore was stopped. Nothing is lost: run it again.") from None
