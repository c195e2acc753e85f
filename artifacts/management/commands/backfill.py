from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from artifacts.management.base import ArchiveCommand
from artifacts.store.backfill import Report, backfill
from artifacts.store.database import Lost, migrate, scratch_database


class Command(ArchiveCommand):
    help = "Give every archived file a row, with as much provenance as the home's ledgers hold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Report, and import nothing.")
        # How `serve` runs it: only a person decides to go on without a database that was lost.
        parser.add_argument("--unattended", action="store_true", help=SUPPRESS)

    @contextmanager
    def database(self, options: Mapping[str, Any]) -> Iterator[None]:
        with ExitStack() as stack:
            try:
                migrate()
            except Lost:
                if options["unattended"]:
                    raise
                if options["dry_run"]:
                    stack.enter_context(scratch_database())
                else:
                    migrate(even_if_lost=True)
                self.stderr.write(
                    "The home's database is missing or empty. Backfill starts a new one, "
                    "without the users, channels, chats, deliveries and links of the old."
                )
            yield

    def handle(self, *args: Any, dry_run: bool, verbosity: int, **options: Any) -> None:
        with self.progress_bar("Backfill") as progress:
            report = backfill(dry_run=dry_run, progress=progress)
        self.stdout.write("Backfill, dry run: nothing was imported." if dry_run else "Backfill is done.")
        for line in _summary(report):
            self.stdout.write(f"  {line}")
        self.write_some(report.bad_lines, verbosity)


def _summary(report: Report) -> Iterator[str]:
    origins = ", ".join(f"{count} {origin}" for origin, count in sorted(report.added.items()))
    yield f"New files: {report.added.total()}" + (f" ({origins})" if origins else "")
    yield f"Files known already: {report.known}"
    yield f"New agents: {report.agents}, tasks: {report.tasks}, changes: {report.changes}"
    rarer = {
        "Files no longer unknown": report.placed,
        "Pruned files that are back": report.returned,
        "Files that the journal says were pruned or erased": report.removed,
        "Entries that the journal lacked or had otherwise": report.rejournalled,
        **{f"Skipped {what}": count for what, count in report.skipped.items()},
        "Bad lines": len(report.bad_lines),
    }
    yield from (f"{label}: {count}" for label, count in rarer.items() if count)
