"""Asks the workers for a file's PDF, and waits for it without using up the web server."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from django.conf import settings
from django.db import IntegrityError, transaction
from django.dispatch import receiver
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import wake
from artifacts.models import Artifact
from artifacts.signals import archived, erased, pruned
from artifacts.system.refusal import Cause, Refusal
from previews import cache
from previews.cache import PDF, Entry
from previews.kinds import is_laid_out
from previews.models import Conversion, Priority

# How long a request waits for its turn, on top of the time that its conversion may take.
QUEUE_SECONDS = 15
_CACHE_POLL_SECONDS = 0.005
_ROW_POLL_SECONDS = 0.2

_waiting = 0
_waiting_guard = threading.Lock()


class NotConverted(Exception):
    """The PDF is not in the cache, and the caller did not want it made."""


@contextmanager
def waiting_room() -> Iterator[None]:
    """Half of a web process's threads may wait for previews. The rest stay free for everything else."""
    global _waiting
    with _waiting_guard:
        if _waiting >= settings.DUDUCLAW_WEB_THREADS // 2:
            raise DocumentError(Problem.BUSY, "Too many previews are being waited for; try again shortly.")
        _waiting += 1
    try:
        yield
    finally:
        with _waiting_guard:
            _waiting -= 1


def as_it_is(artifact: Artifact) -> tuple[Entry, BinaryIO]:
    file = artifact.open()
    return Entry.of(artifact, file), file.stream


def converted(artifact: Artifact, *, convert: bool = True) -> tuple[Entry, BinaryIO]:
    entry = Entry.current(artifact)
    if pdf := entry.open(PDF):
        return entry, pdf
    if not convert:
        raise NotConverted
    # Asked for first, so that even a request that is turned away finds the PDF when it comes back.
    _request(entry)
    with waiting_room():
        return _wait_for(entry)


def request_preview(artifact: Artifact) -> None:
    """Start converting as for a click, without waiting. `previews.states` tells what comes of it."""
    try:
        if is_laid_out(artifact.format) and not (entry := Entry.current(artifact)).holds(PDF):
            _request(entry)
    except (DocumentError, Refusal):
        return


def _request(entry: Entry) -> None:
    """See that a conversion is pending as a click, or raise the failure that is remembered."""
    row = Conversion.objects.filter(artifact=entry.artifact).first()
    if row and (failure := row.failure_of(entry.stamp)) and not row.worth_retrying:
        raise failure
    if row and (row.state, row.priority) == (Conversion.State.PENDING, Priority.CLICK):
        return
    click = {"state": Conversion.State.PENDING, "priority": Priority.CLICK, "requested_at": timezone.now()}
    try:
        with transaction.atomic():
            if row is None:
                _, ours = Conversion.objects.get_or_create(artifact=entry.artifact, defaults=click)
            else:
                unchanged = {"state": row.state, "priority": row.priority, "failed_at": row.failed_at}
                ours = bool(Conversion.objects.filter(pk=row.pk, **unchanged).update(**click))
            if ours:
                wake(Cluster.PREVIEWS)
    except IntegrityError as error:
        raise Refusal(Cause.NOT_FOUND) from error


def _wait_for(entry: Entry) -> tuple[Entry, BinaryIO]:
    give_up = time.monotonic() + settings.DUDUCLAW_PREVIEW_SECONDS + QUEUE_SECONDS
    while time.monotonic() < give_up:
        look_again = time.monotonic() + _ROW_POLL_SECONDS
        while time.monotonic() < look_again and not entry.holds(PDF):
            time.sleep(_CACHE_POLL_SECONDS)
        # Meanwhile the file may have been rewritten or erased, or the cache emptied.
        entry = Entry.current(entry.artifact)
        if pdf := entry.open(PDF):
            return entry, pdf
        row = Conversion.objects.filter(artifact=entry.artifact).first()
        if row and (failure := row.failure_of(entry.stamp)):
            raise failure
        if row is None or row.state == Conversion.State.FAILED:
            _request(entry)
    raise DocumentError(Problem.BUSY, "The file is still waiting to be converted; try again shortly.")


@receiver(archived)
def prewarm(artifact: Artifact, **kwargs: Any) -> None:
    if settings.DUDUCLAW_PREWARM and is_laid_out(artifact.format):
        _, created = Conversion.objects.get_or_create(artifact=artifact)
        if created:
            wake(Cluster.PREVIEWS)


@receiver([erased, pruned])
def forget(artifact: Artifact, **kwargs: Any) -> None:
    folder = cache.folder_of(artifact)
    Conversion.objects.filter(artifact=artifact).delete()
    cache.remove(folder)
    # Until the erasure commits, a worker or a request can still store something.
    transaction.on_commit(lambda: cache.remove(folder))
