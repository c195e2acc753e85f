"""Reads the text of archived files for the search, in the background and newest first."""

import logging
from datetime import timedelta
from typing import Any, BinaryIO

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Subquery
from django.dispatch import receiver
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.reading import can_extract, extract
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Rank, Values, WorkQueue, register, wake
from artifacts.models import Artifact, Scan, SearchText
from artifacts.models.search_tokens import MAX_INDEXED_CHARS, token_stream
from artifacts.signals import archived, imported
from artifacts.system.file_types import Family
from artifacts.system.refusal import Refusal
from previews.child_process import Stopped
from previews.errors import PROBLEMS_OF_THE_SERVER
from previews.page_text import PageReader
from previews.worker import keep_warm, office

NEW_FOR = timedelta(minutes=10)
"""An older file that is unread belongs to a backlog, such as an imported archive."""
MAX_READ_BYTES = 100 * 1024 * 1024
"""The archive's own limit does not bind what was there before it."""
_NOT_THE_FILES_FAULT = (*PROBLEMS_OF_THE_SERVER, Problem.TIMEOUT)
_NEXT_PDF_SECONDS = 5

logger = logging.getLogger(__name__)
# It is never asked for OCR, and so stays small.
_pdf_reader = PageReader(settings.DUDUCLAW_PREVIEW_SECONDS + 60)


@receiver(archived)
def queue_new_file(**kwargs: Any) -> None:
    wake(IndexQueue.cluster)


@receiver(imported)
def give_another_chance(**kwargs: Any) -> None:
    """Since the last start LibreOffice may have been installed, or a missing file put back."""
    given_up = Artifact.objects.filter(read_attempts_left=0, pruned_at=None, search_text=None)
    given_up.update(read_attempts_left=1)
    Scan.objects.filter(page__gt=0, attempts_left=0).update(attempts_left=1)
    if Artifact.objects.unread().exists() or Scan.objects.pending().exists():
        wake(IndexQueue.cluster)


@register
class IndexQueue(WorkQueue[Artifact]):
    cluster = Cluster.PREVIEWS
    lease_seconds = settings.DUDUCLAW_PREVIEW_SECONDS + 120
    written_at_claim = {"read_attempts_left": F("read_attempts_left") - 1}

    def ready(self) -> QuerySet[Artifact]:
        """A backlog gets one worker, which leaves the others free for clicks."""
        unread = Artifact.objects.unread().newest_first()
        return unread.filter(
            Q(produced_at__gt=timezone.now() - NEW_FOR) | Q(pk=Subquery(unread.values("pk")[:1]))
        )

    def rank(self, artifact: Artifact) -> Rank:
        """Reading is quick, so a new file goes ahead of the latest conversions. A backlog goes after them."""
        now = timezone.now()
        return Rank(now + timedelta(hours=1) if _is_backlog(artifact) else now - NEW_FOR, is_background=True)

    def work(self, artifact: Artifact) -> Values:
        text, scan = _text_of(artifact)
        keep_warm()
        tokens = None if text is None else token_stream(text)
        row = Artifact.objects.filter(pk=artifact.pk, pruned_at=None)
        with transaction.atomic():
            # The update holds the row, so an erasure comes wholly before this or wholly after.
            if row.update(read_attempts_left=0) and tokens is not None:
                SearchText(artifact=artifact, tokens=tokens).save()
                Scan.objects.filter(pk=artifact.pk).delete()
                if scan:
                    scan.is_backlog = _is_backlog(artifact)
                    scan.save()
            artifact.release()
        return {}


def _is_backlog(artifact: Artifact) -> bool:
    return artifact.produced_at <= timezone.now() - NEW_FOR


def _text_of(artifact: Artifact) -> tuple[str | None, Scan | None]:
    """The text that is stored in the file, and what is left for OCR.

    Empty if the file has no text to be had. None if another day might do better.
    """
    name, family = artifact.display_name, artifact.format.family
    if not can_extract(name):
        return "", None
    try:
        with artifact.open() as file:
            if file.stat.st_size > MAX_READ_BYTES:
                return "", None
            if family is Family.IMAGE:
                return "", Scan(pk=artifact.pk)
            if family is Family.PDF:
                return _of_pdf(file.stream, artifact.pk)
            return extract(file.stream, name, max_chars=MAX_INDEXED_CHARS, office=office()).text, None
    except Refusal:
        return None, None
    except DocumentError as error:
        logger.info("No text of file=%s: %s", artifact.pk, error.problem)
        return None if error.problem in _NOT_THE_FILES_FAULT or isinstance(error, Stopped) else "", None
    except Exception as error:
        # Only its type: a parser's message may quote the document.
        logger.error("Reading file=%s broke: %s", artifact.pk, type(error).__name__)
        return None, None


def _of_pdf(source: BinaryIO, pk: int) -> tuple[str, Scan | None]:
    with _pdf_reader.lingering(_NEXT_PDF_SECONDS) as reader:
        text = reader.stored_text(source, "file.pdf", MAX_INDEXED_CHARS)
        first = reader.onward(source, "file.pdf", 1)
    return text, Scan(pk=pk, **first._asdict()) if first.page else None
