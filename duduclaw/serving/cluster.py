"""Runs one django-q cluster in this process, so that its workers end with it however it ends."""

import os
import signal
import sys
import threading
import uuid
from typing import Any

from django_q.cluster import Sentinel
from django_q.conf import Conf

from artifacts.queue import enqueue, recover
from duduclaw.serving.presence import announce
from duduclaw.serving.supervisor import StopSignal, follow_parent

_IDLE = -1


class _Sentinel(Sentinel):  # type: ignore[misc]
    def reincarnate(self, process: Any) -> None:
        # An idle worker, or the monitor, dies holding the lock of the queue that it reads: no successor gets it.
        if process is self.monitor or (process in self.pool and process.timer.value == _IDLE):
            sys.exit("A process of the cluster died; the cluster has to start again.")
        super().reincarnate(process)
        if process.exitcode:
            enqueue(recover)


def run_cluster() -> None:
    stop, ours = StopSignal(), os.getpid()

    def in_worker() -> None:
        if os.getppid() == ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            follow_parent(signal.SIGKILL)

    os.register_at_fork(after_in_child=in_worker)
    sentinel = _Sentinel(stop, threading.Event(), uuid.uuid4(), start=False)
    stop.listen()
    enqueue(recover)
    with announce(Conf.CLUSTER_NAME, Conf.WORKERS):
        try:
            sentinel.start()
        finally:
            for process in sentinel.pool:
                process.kill()
