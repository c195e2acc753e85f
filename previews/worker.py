"""What a process of the previews cluster does: keep a LibreOffice warm, and convert the most urgent file."""

import functools
import logging
import time
from collections.abc import Callable
from datetime import timedelta
from multiprocessing.util import Finalize
from typing import Any, BinaryIO

from django.conf import settings
from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_q.conf import Conf
from django_q.signals import post_spawn

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.package import limits
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Rank, Values, WorkQueue, register, wake
from artifacts.models import Artifact
from artifacts.models.leases import unleased
from artifacts.signals import recovering
from artifacts.system.file_types import FORMATS, Family, Format
from artifacts.system.refusal import Refusal
from previews import cache, metrics
from previews.cache import PDF, Entry
from previews.models import Conversion, Priority
from previews.office import Abridged, Office
from previews.preparing import docx_of_text, pdf_of_picture

# A file that has taken this many workers down with it gets no further one.
MAX_ATTEMPTS = 3
# Giving way costs a new LibreOffice, so a click first waits for about as long as that takes to start.
GIVE_WAY_AFTER = timedelta(seconds=2)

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


@receiver(post_spawn)
def start(**kwargs: Any) -> None:
    if Conf.CLUSTER_NAME == Cluster.PREVIEWS:
        office().warm()
        # This worker may replace one that died over a file which somebody still waits for.
        wake(Cluster.PREVIEWS)


@receiver(recovering)
def remove_orphans(**kwargs: Any) -> None:
    cache.remove_orphans()


@register
class ConversionQueue(WorkQueue[Conversion]):
    cluster = Cluster.PREVIEWS
    lease_seconds = settings.DUDUCLAW_PREVIEW_SECONDS + 60
    written_at_claim = {"attempts": F("attempts") + 1}

    def ready(self) -> QuerySet[Conversion]:
        return Conversion.objects.pending().order_by("-priority", "requested_at")

    def rank(self, row: Conversion) -> Rank:
        return Rank(row.requested_at, is_background=row.priority == Priority.BACKGROUND)

    def work(self, row: Conversion) -> Values:
        try:
            _convert(row)
        except (Refusal, Artifact.DoesNotExist):
            # Whoever waits meets the same refusal when they next look at the file.
            row.delete()
        except _Interrupted:
            # Released outright, it would make another worker the last to have begun, to give way as well.
            self.postpone(row, GIVE_WAY_AFTER, attempts=row.attempts - 1)
        office().warm()
        return {}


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
            pdf = _pdf_of(file.stream, row.artifact.format, functools.partial(_watch, row))
            entry.store(PDF, pdf).close()
        except (Refusal, _Interrupted):
            raise
        except Exception as error:
            outcome: str = _fail(row, entry, error)
        else:
            outcome = metrics.CONVERTED
            row.delete()
    metrics.record(outcome, time.monotonic() - started)


def _pdf_of(source: BinaryIO, format: Format, watch: Callable[[], None]) -> bytes:
    if format.family is Family.IMAGE:
        return pdf_of_picture(source, settings.DUDUCLAW_PREVIEW_SECONDS, watch)
    # One PDF serves every viewer, so its notes are in the installation's language.
    with translation.override(settings.DUDUCLAW_LANGUAGE):
        text_note = _("This preview shows the first {shown} of {total} characters.")
        abridged = Abridged(
            _("This preview shows the first {shown} of {total} rows."),
            _("This preview shows the first {shown} of {total} columns."),
        )
    if format.is_office:
        data = limits.read_whole(source)
    else:
        data, format = docx_of_text(source, format, text_note, watch), FORMATS["docx"]
    return office().converted(data, format, PDF, abridged=abridged, watch=watch)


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
