"""Reads scans and photos for the search, by OCR and behind all other work.

A page is the unit: it has the lease, the attempts and the time limit, and is searchable once it is read.
"""

import logging
import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, QuerySet
from django.utils import timezone

from artifacts.documents.errors import DocumentError, Problem
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import Rank, Values, WorkQueue, register
from artifacts.models import Artifact, Scan, SearchText
from artifacts.models.leases import unleased
from artifacts.models.search import PAGE_ATTEMPTS
from artifacts.models.search_tokens import token_stream
from artifacts.system.refusal import Refusal
from previews.child_process import Stopped
from previews.page_text import LOOK_LIMIT_SECONDS, PageReader

MAX_PAGES = 500
MAX_FAILED_PAGES = 10
PAGE_SECONDS = 60
RUN_SECONDS = 10
"""The models are loaded once for the pages that begin within this time. A service that stops waits for them."""

logger = logging.getLogger(__name__)


@register
class ScanQueue(WorkQueue[Scan]):
    cluster = Cluster.PREVIEWS
    # Reading a page, and two tries at finding the next.
    lease_seconds = PAGE_SECONDS + 2 * LOOK_LIMIT_SECONDS + 20
    written_at_claim = {"attempts_left": F("attempts_left") - 1}

    def __init__(self) -> None:
        self._reader = PageReader(PAGE_SECONDS)

    def ready(self) -> QuerySet[Scan]:
        """One worker at a time, so the models are in memory once. A receipt waits for one page of a book."""
        at_work = Scan.objects.filter(lease_until__gt=timezone.now()).exclude(unleased())
        return Scan.objects.pending().filter(~Exists(at_work.exclude(lease_owner=""))).in_turn()

    def rank(self, scan: Scan) -> Rank:
        """After conversions. A new scan goes before the text of a backlog, and an old one after it."""
        return Rank(timezone.now() + timedelta(hours=2 if scan.is_backlog else 0), is_background=True)

    def attend(self, scan: Scan) -> None:
        ends = time.monotonic() + RUN_SECONDS
        with self._reader:
            super().attend(scan)
            while time.monotonic() < ends and (following := self.claim_if_most_urgent()):
                super().attend(following)

    def work(self, scan: Scan) -> Values:
        try:
            text, progress = self._read(scan)
        except (Refusal, Artifact.DoesNotExist):
            return {"attempts_left": 0}
        except DocumentError as error:
            logger.info("Page %s of file=%s was not read: %s", scan.page, scan.pk, error.problem)
            return {}
        with transaction.atomic():
            # The file's row is held, so an erasure comes wholly after this, or has taken the scan's row.
            list(Artifact.objects.select_for_update().filter(pk=scan.pk))
            if scan.release(**progress, attempts_left=PAGE_ATTEMPTS) and text:
                stored, _ = SearchText.objects.get_or_create(artifact=scan.artifact)
                stored.tokens = token_stream(text, after=stored.tokens)
                stored.save()
        return {}

    def _read(self, scan: Scan) -> tuple[str | None, Values]:
        """Raises `DocumentError` if the same page is to be tried again."""
        text, read, failed = None, scan.pages_read, scan.pages_failed
        with scan.artifact.open() as file:
            name = f"file.{scan.artifact.format.extension}"
            try:
                text = self._reader.recognised_text(file.stream, name, scan.page)
            except DocumentError as error:
                if error.problem is Problem.UNAVAILABLE or (
                    isinstance(error, Stopped) and scan.attempts_left
                ):
                    raise
                logger.info("Page %s of file=%s is left out: %s", scan.page, scan.pk, error.problem)
                failed += 1
            onward = self._reader.onward(file.stream, name, scan.page + 1, looks_ahead=scan.looks_ahead)
        read += text is not None
        progress = {**onward._asdict(), "pages_read": read, "pages_failed": failed}
        if read >= MAX_PAGES or failed >= MAX_FAILED_PAGES:
            progress |= {"page": 0, "unread_from": onward.page}
        return text, progress
