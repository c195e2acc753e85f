from typing import Any

from django.core.management.commands.migrate import Command as Migrate

from artifacts.store.database import migrating


class Command(Migrate):
    """Django's own would make new tables in the place of a database that was lost."""

    def handle(self, *args: Any, **options: Any) -> None:
        with migrating():
            super().handle(*args, **options)
