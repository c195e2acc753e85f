from typing import Any

from django.conf import settings
from django.core.management import CommandError

from artifacts.management.base import ArchiveCommand
from artifacts.store.verify import Kind, verify


class Command(ArchiveCommand):
    help = "Compare the archives, the hashes, the journal and the database. Exit status 1 means damage."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        with self.progress_bar("Verify") as progress:
            verdict = verify(progress)
        self.stdout.write(f"Files checked in {settings.DUDUCLAW_HOME}: {verdict.files}")
        for kind in Kind:
            if places := verdict.findings.get(kind):
                label = "DAMAGE" if kind.is_damage else "Remark"
                self.stdout.write(f"{label}: {kind.title}: {len(places)}. {kind.advice}")
                self.write_some(places, verbosity)
        if verdict.damage:
            raise CommandError(f"The archive is damaged (findings: {verdict.damage}).")
        self.stdout.write("No damage was found.")
