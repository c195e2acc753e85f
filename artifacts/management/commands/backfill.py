from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from artifacts.backfill import Report, backfill
from artifacts.management.base import ArchiveCommand


class Command(ArchiveCommand):
    help = "Give every archived file a row, with as much provenance as the home's ledgers hold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Report, and import nothing.")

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
