"""What a process of the previews cluster does: keep a LibreOffice warm, and convert the most urgent file."""

import functools
import logging
import time
from datetime import timedelta
from multiprocessing.util import Finalize
from typing import Any

from django.conf import settings
from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_q.conf import Conf
from django_q.signals import post_spawn

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package import limits
from artifacts.jobs.queue import Cluster, enqueue
from artifacts.models.leases import lease_for, unleased
from artifacts.signals import recovering
from artifacts.system.refusal import Refusal
from previews import cache, metrics
from previews.cache import PDF, Entry
from previews.models import Conversion, Priority
from previews.office import Abridged, Office

# A file that has taken this many workers down with it gets no further one.
MAX_ATTEMPTS = 3
# Giving way costs a new LibreOffice, so a click first waits for about as long as that takes to start.
GIVE_WAY_AFTER = timedelta(seconds=2)
_LEASE_MARGIN_SECONDS = 60

logger = logging.getLogger(__name__)


class _Interrupted(Exception):
    """The file was erased, or a click needs this worker."""


@functools.cache
def office() -> Office:
    """This process's LibreOffice."""
    own = Office(timeout=settings.DUDUCLAW_PREVIEW_SECONDS)
    # A django-q worker ends without running `atexit`.
    Finalize(None, own.close, exitpriority=0)
    return own


def keep_warm() -> None:
    """For other jobs that use `office()`: one of them may have had it replaced, and a click should not wait."""
    if Conf.CLUSTER_NAME == Cluster.PREVIEWS:
        office().warm()


def wake_a_worker() -> None:
    enqueue(convert_next, cluster=Cluster.PREVIEWS)


@receiver(post_spawn)
def start(**kwargs: Any) -> None:
    if Conf.CLUSTER_NAME == Cluster.PREVIEWS:
        office().warm()
        # This worker may replace one that died over a file which somebody still waits for.
        enqueue(catch_up, cluster=Cluster.PREVIEWS)


@receiver(recovering)
def recover(**kwargs: Any) -> None:
    if Conversion.objects.waiting().exists():
        enqueue(catch_up, cluster=Cluster.PREVIEWS)
    cache.remove_orphans()


def catch_up() -> None:
    """Work through conversions whose own jobs may be lost, one job at a time so that others get a turn."""
    if convert_next():
        enqueue(catch_up, cluster=Cluster.PREVIEWS)


def convert_next() -> bool:
    """False if nothing was waiting."""
    row = _claim()
    if row is None:
        return False
    while row:
        row = _attempt(row)
    office().warm()
    return True


def _attempt(row: Conversion) -> Conversion | None:
    """Returns the conversion that this one gave way to, if it did."""
    try:
        _convert(row)
    except Refusal:
        # Whoever waits meets the same refusal when they next look at the file.
        row.delete()
    except _Interrupted:
        # Claimed first: in between, the next worker would find itself the last, and give way as well.
        urgent = _claim()
        if row.release(attempts=row.attempts - 1):
            wake_a_worker()
        return urgent
    return None


def _claim() -> Conversion | None:
    while pk := Conversion.objects.waiting().values_list("pk", flat=True).first():
        row = Conversion.objects.filter(pk=pk)
        lease = lease_for(settings.DUDUCLAW_PREVIEW_SECONDS + _LEASE_MARGIN_SECONDS)
        if row.pending().filter(unleased()).update(attempts=F("attempts") + 1, **lease):
            return row.select_related("artifact").first()
    return None


def _convert(row: Conversion) -> None:
    started = time.monotonic()
    with row.artifact.open() as file:
        entry = Entry.of(row.artifact, file)
        if entry.holds(PDF):
            row.delete()
            return
        try:
            if row.attempts > MAX_ATTEMPTS:
                raise DocumentError(Problem.UNREADABLE, "Every attempt to convert the file was cut short.")
            data = limits.read_whole(file.stream)
            watch = functools.partial(_watch, row)
            pdf = office().converted(data, row.artifact.format, PDF, abridged=_abridged(), watch=watch)
            entry.store(PDF, pdf).close()
        except (Refusal, _Interrupted):
            raise
        except Exception as error:
            outcome: str = _fail(row, entry, error)
        else:
            outcome = metrics.CONVERTED
            row.delete()
    metrics.record(outcome, time.monotonic() - started)


def _fail(row: Conversion, entry: Entry, error: Exception) -> Problem:
    if not isinstance(error, DocumentError):
        logger.error("Converting file=%s broke", row.artifact_id, exc_info=error)
        error = DocumentError(Problem.UNAVAILABLE, "The server failed to convert the file; its log says why.")
    logger.info("No preview of file=%s: %s", row.artifact_id, error.problem)
    row.release(
        state=Conversion.State.FAILED,
        attempts=0,
        problem=error.problem,
        message=error.message,
        failed_at=timezone.now(),
        failed_stamp=entry.stamp,
    )
    return error.problem


def _watch(row: Conversion) -> None:
    """Of the workers that are busy in the background, the last to begin gives way to a waiting click."""
    pending = Conversion.objects.pending()
    if not pending.filter(pk=row.pk).exists():
        raise _Interrupted
    overdue = timezone.now() - GIVE_WAY_AFTER
    if pending.filter(priority=Priority.CLICK, lease_until=None, requested_at__lt=overdue).exists():
        running = pending.filter(priority=Priority.BACKGROUND).exclude(unleased())
        if running.order_by("leased_at").last() == row:
            raise _Interrupted


def _abridged() -> Abridged:
    """One PDF serves every viewer, so its notes are in the installation's language."""
    with translation.override(settings.DUDUCLAW_LANGUAGE):
        return Abridged(
            _("This preview shows the first {shown} of {total} rows."),
            _("This preview shows the first {shown} of {total} columns."),
        )
