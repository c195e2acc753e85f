"""Receives the messages that come without a webhook. `serve` runs it."""

import signal
import sys
import threading
from typing import Any

from django.core.management.base import BaseCommand

from delivery.inbound.listening import listen


class Command(BaseCommand):
    help = "Receive by Telegram's long polling and Discord's Gateway, until stopped."

    def handle(self, *args: Any, **options: Any) -> None:
        # Both end the wait for the lock too, which a handler that only set `stop` would not.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit())
        listen(threading.Event())
