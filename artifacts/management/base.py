"""What the commands that go through every archived file share."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.checks import Tags
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from artifacts.store.database import migrate

LINES_SHOWN = 20


class ArchiveCommand(BaseCommand):
    """Works on a home that `serve` has never opened, too."""

    requires_system_checks = [Tags.models]

    def execute(self, *args: Any, **options: Any) -> str | None:
        # They keep a few objects for each file to the end, which the collector would go through again and again.
        thresholds = gc.get_threshold()
        gc.set_threshold(100_000)
        try:
            with self.database(options):
                return super().execute(*args, **options)
        except (OSError, DatabaseError) as error:
            raise CommandError(error) from error
        finally:
            gc.set_threshold(*thresholds)

    @contextmanager
    def database(self, options: Mapping[str, Any]) -> Iterator[None]:
        migrate()
        yield

    def write_some(self, lines: Sequence[object], verbosity: int) -> None:
        shown = lines if verbosity > 1 else lines[:LINES_SHOWN]
        for line in shown:
            self.stdout.write(f"    {line}")
        if len(shown) < len(lines):
            self.stdout.write("    Run it with -v 2 to see the rest.")

    @contextmanager
    def progress_bar(self, label: str) -> Iterator[Callable[[int, int], None]]:
        """Drawn only on a terminal."""
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
