import os
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections

from artifacts.system.locks import home_in_use
from duduclaw.home import close_to_others
from duduclaw.serving import roles
from duduclaw.serving.first_run import ADMIN, prepare
from duduclaw.serving.full_at_start import once_there_is_room
from duduclaw.serving.supervisor import StopSignal, supervise


class Command(BaseCommand):
    help = (
        "Migrates, creates the first admin, and runs the web server and the workers until SIGINT or SIGTERM."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument(
            "--role", action="append", choices=roles.ROLES, help="Run only this part; may be repeated."
        )

    def handle(self, *args: Any, host: str, port: int, role: list[str] | None, **options: Any) -> None:
        wanted = role or roles.ROLES
        listener = _listen(host, port) if roles.WEB in wanted else None
        with ExitStack() as stack:
            try:
                once_there_is_room(lambda: stack.enter_context(home_in_use()), listener)
            except BlockingIOError:
                raise CommandError(f"A restore of {settings.DUDUCLAW_HOME} is running.") from None
            self._serve(wanted, listener, host, port)

    def _serve(self, wanted: Sequence[str], listener: socket.socket | None, host: str, port: int) -> None:
        address = _url(host, listener.getsockname()[1] if listener else port)
        if not os.environ.get("DUDUCLAW_PUBLIC_URL"):
            os.environ["DUDUCLAW_PUBLIC_URL"] = address
        password = once_there_is_room(prepare, listener)
        connections.close_all()
        self.stdout.write(f"Home: {settings.DUDUCLAW_HOME}")
        if not close_to_others(settings.DUDUCLAW_HOME):
            self.stderr.write(
                "Other users can read the home, and it cannot be closed: have its owner run chmod 700."
            )
        if password:
            self.stdout.write(f"Sign in as {ADMIN} with the password {password} (shown only this once).")
        self.stdout.write(
            f"DuDuClaw Office is at {address}/" if listener else f"Running: {', '.join(wanted)}"
        )
        self.stdout.flush()
        stop = StopSignal()
        stop.listen()
        supervise(list(roles.children(wanted, listener)), stop)


def _listen(host: str, port: int) -> socket.socket:
    """Ours rather than gunicorn's, so that a busy port is told at once and a restart refuses nobody."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}") from error
    # A connection made before gunicorn sets this would wait 40 ms for every answer, as long as it lasts.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
