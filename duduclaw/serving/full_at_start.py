"""A service that is started on a full disk waits for room, and meanwhile tells every caller why."""

import json
import logging
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from typing import Any, TypeVar

from django.db import connections

from artifacts.http.errors import no_room
from artifacts.system import disk_space

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
_SECONDS_BETWEEN_TRIES = 2


def once_there_is_room(step: Callable[[], Result], listener: socket.socket | None) -> Result:
    is_first = True
    while True:
        try:
            return step()
        except Exception as error:
            if not disk_space.is_lack_of_room(error):
                raise
        connections.close_all()
        if is_first:
            logger.error("The disk is full; the service starts once there is room")
            is_first = False
        if listener is None:
            time.sleep(_SECONDS_BETWEEN_TRIES)
        else:
            _turn_callers_away(listener)


def _turn_callers_away(listener: socket.socket) -> None:
    until = time.monotonic() + _SECONDS_BETWEEN_TRIES
    while (left := until - time.monotonic()) > 0:
        listener.settimeout(left)
        with suppress(OSError):
            caller, address = listener.accept()
            with caller:
                _DiskFull(caller, address, None)  # type: ignore[arg-type]
    listener.settimeout(None)


class _DiskFull(BaseHTTPRequestHandler):
    timeout = 2

    def _answer(self) -> None:
        # Closed with a body unread, the connection would be reset before the caller had our answer.
        length = self.headers.get("Content-Length", "")
        left = int(length) if length.isdecimal() and len(length) < 10 else 0
        while left and (chunk := self.rfile.read(min(left, 2**16))):
            left -= len(chunk)
        self.send_response(503)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", str(disk_space.RETRY_AFTER_SECONDS))
        self.end_headers()
        self.wfile.write(json.dumps({"error": str(no_room().detail), "code": disk_space.CODE}).encode())

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = _answer

    def log_message(self, format: str, *args: Any) -> None:
        """A link's path is its secret."""
