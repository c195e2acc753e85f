from typing import Any

from django.core.management.base import BaseCommand

from artifacts.store.database import migrate
from duduclaw import demo


class Command(BaseCommand):
    help = f"Has a sample agent, `{demo.AGENT}`, make and deliver a few documents."

    def handle(self, *args: Any, **options: Any) -> None:
        migrate()
        demo.run(self.stdout.write)
        self.stdout.write("They are on the Files page, at the address that `serve` prints.")
