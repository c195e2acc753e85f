"""A full disk: how to foresee it, how to know it in an error, and how to write later what must not be lost."""

import errno
import logging
import os
import sqlite3
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError, connection

logger = logging.getLogger(__name__)

CODE = "disk_full"
RETRY_AFTER_SECONDS = 30
PAUSE = timedelta(seconds=5)
"""Before work that found no room is tried again."""
RESERVE_BYTES = 64 * 2**20
"""Left to the work in hand: no new work is taken with less than this, or than a twentieth of a small disk."""
_RESERVE_FILES = 16
_LOOK_AGAIN_SECONDS = 0.25
_FULL = (errno.ENOSPC, errno.EDQUOT)
_POSTGRESQL_DISK_FULL = "53100"


class NoRoom(OSError):
    def __init__(self) -> None:
        super().__init__(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_short() -> bool:
    """Whether the home's disk is down to its reserve. Cheap enough to ask at every request."""
    try:
        disk = os.statvfs(settings.DUDUCLAW_HOME)
    except OSError:
        return False
    # A file system that sets no limit on blocks or on files reports a total of none.
    reserve = min(RESERVE_BYTES, disk.f_blocks * disk.f_frsize // 20)
    return disk.f_bavail * disk.f_frsize < reserve or disk.f_favail < min(_RESERVE_FILES, disk.f_files)


def full_place() -> str | None:
    """Where there is no room, if anywhere. It tries a write, since a quota shows in no figure."""
    if is_short() or _refuses_a_write(settings.DUDUCLAW_HOME):
        return "the home"
    return "the temporary folder" if _refuses_a_write(None) else None


def _refuses_a_write(folder: os.PathLike[str] | None) -> bool:
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(4096))
    except OSError as error:
        return error.errno in _FULL
    return False


def is_lack_of_room(error: BaseException | None) -> bool:
    """Whether `error`, or what it was raised from, comes of a full disk: the home's or the database's."""
    return any(map(_says_full, _with_causes(error)))


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _says_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in _FULL
    if isinstance(error, sqlite3.OperationalError):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        # SQLite calls it an I/O error when its shared memory cannot grow, or a quota is used up.
        vague = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
        return code == sqlite3.SQLITE_FULL or (vague and full_place() is not None)
    return getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL


@contextmanager
def left_for_later() -> Iterator[None]:
    """Ends quietly for lack of room. For work that recovery, or a write that waits, takes up again."""
    try:
        yield
    except Exception as error:
        if not is_lack_of_room(error):
            raise


def wait_to(write: Callable[[], object], stopped: Callable[[], bool] = lambda: False) -> None:
    """Repeat `write` for as long as it fails for lack of room. Raises that failure once `stopped`."""
    while True:
        try:
            write()
            return
        except Exception as error:
            if stopped() or not is_lack_of_room(error):
                raise
        time.sleep(_LOOK_AGAIN_SECONDS)


class _Backlog:
    """This process's writes that wait for room, in order."""

    def __init__(self) -> None:
        self.writes: deque[Callable[[], object]] = deque()
        self.guard = threading.Lock()

    def add(self, write: Callable[[], object]) -> None:
        with self.guard:
            self.writes.append(write)
            if len(self.writes) == 1:
                threading.Thread(target=self._work_off, name="writes-that-wait", daemon=True).start()

    def _work_off(self) -> None:
        is_last = False
        while not is_last:
            try:
                wait_to(self.writes[0])
            except OperationalError:
                # The database is busy or restarting, as it may well be after its disk was full.
                connection.close()
                time.sleep(1)
                continue
            except Exception:
                logger.exception("A write that had waited for room broke")
            with self.guard:
                self.writes.popleft()
                is_last = not self.writes
        connection.close()


_backlog = _Backlog()
os.register_at_fork(after_in_child=lambda: _Backlog.__init__(_backlog))


def write_now_or_later(write: Callable[[], object]) -> None:
    """For recording what has happened already, such as a send. Not for use in a transaction.

    With no room it raises, so that the caller goes no further, and a thread makes the write once there is.
    If the process ends first, recovery finds the rows as a crash would have left them.
    """
    try:
        if _backlog.writes:
            raise NoRoom
        write()
    except Exception as error:
        if is_lack_of_room(error):
            _backlog.add(write)
        raise
