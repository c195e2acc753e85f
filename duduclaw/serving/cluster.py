"""Runs one django-q cluster in this process, so that its workers end with it however it ends."""

import logging
import os
import signal
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from django_q.brokers.orm import ORM
from django_q.cluster import Sentinel
from django_q.conf import Conf

from artifacts.jobs.recovery import recover
from artifacts.jobs.registry import enqueue
from artifacts.system import disk_space
from duduclaw.serving.presence import announce
from duduclaw.serving.supervisor import StopSignal, follow_parent

logger = logging.getLogger(__name__)

_IDLE = -1


class _Broker(ORM):  # type: ignore[misc]
    """Hands out no job while the disk is full, and has recovery look for what was dropped once it is not."""

    was_full = False

    def dequeue(self) -> Any:
        try:
            if disk_space.is_short():
                raise disk_space.NoRoom
            if self.was_full:
                time.sleep(1)  # The writes that waited for room go first.
                enqueue(recover)
                self.was_full = False
                logger.info("There is room on the disk again; the cluster %s goes on", self.list_key)
            return super().dequeue()
        except Exception as error:
            if not disk_space.is_lack_of_room(error):
                raise
            if not self.was_full:
                logger.error("The disk is full; the cluster %s waits for room", self.list_key)
            self.was_full = True
            time.sleep(0.5)
            return None

    def acknowledge(self, task_id: int) -> None:
        _write_when_possible(partial(self.delete, task_id))


def _write_when_possible(write: Callable[[], object]) -> None:
    """An error here would end the cluster, and every turn that it is running."""
    with disk_space.left_for_later():
        disk_space.write_now_or_later(write)


class _Sentinel(Sentinel):  # type: ignore[misc]
    def reincarnate(self, process: Any) -> None:
        # An idle worker, or the monitor, dies holding the lock of the queue that it reads: no successor gets it.
        if process is self.monitor or (process in self.pool and process.timer.value == _IDLE):
            sys.exit("A process of the cluster died; the cluster has to start again.")
        super().reincarnate(process)
        if process.exitcode:
            _write_when_possible(partial(enqueue, recover))


def run_cluster() -> None:
    stop, ours = StopSignal(), os.getpid()

    def in_worker() -> None:
        if os.getppid() == ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            follow_parent(signal.SIGKILL)

    os.register_at_fork(after_in_child=in_worker)
    sentinel = _Sentinel(stop, threading.Event(), uuid.uuid4(), _Broker(), start=False)
    stop.listen()
    disk_space.wait_to(partial(enqueue, recover), stop.is_set)
    with ExitStack() as stack:
        disk_space.wait_to(
            lambda: stack.enter_context(announce(Conf.CLUSTER_NAME, Conf.WORKERS)), stop.is_set
        )
        try:
            sentinel.start()
        finally:
            for process in sentinel.pool:
                process.kill()
