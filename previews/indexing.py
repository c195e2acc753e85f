"""Reads the text of archived files for the search, in the background and never ahead of a click.

A new file gets a job of its own. A backlog is read by one short job at a time, newest files first.
"""

import logging
import time
import uuid
from pathlib import Path
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from artifacts.documents.errors import DocumentError, Problem
from artifacts.documents.formats.reading import can_extract, extract
from artifacts.jobs.queue import Cluster, enqueue
from artifacts.models import Artifact, SearchText
from artifacts.models.search_tokens import MAX_INDEXED_CHARS, token_stream
from artifacts.signals import archived, imported, recovering
from artifacts.system.locks import lock_folder
from artifacts.system.refusal import Refusal
from previews.errors import PROBLEMS_OF_THE_SERVER
from previews.models import Conversion, Priority
from previews.worker import convert_next, keep_warm, office

SLICE_SECONDS = 0.5
MAX_READ_BYTES = 100 * 1024 * 1024
"""The archive's own limit does not bind what was there before it."""
_NOT_THE_FILES_FAULT = (*PROBLEMS_OF_THE_SERVER, Problem.TIMEOUT)

logger = logging.getLogger(__name__)


@receiver(archived)
def queue_new_file(artifact: Artifact, **kwargs: Any) -> None:
    enqueue(index_file, artifact.pk, cluster=Cluster.PREVIEWS)


@receiver(imported)
def give_another_chance(**kwargs: Any) -> None:
    """Since the last start LibreOffice may have been installed, or a missing file put back."""
    Artifact.objects.filter(read_attempts_left=0, pruned_at=None, search_text=None).update(
        read_attempts_left=1
    )
    queue_backlog()


@receiver(recovering)
def queue_backlog(**kwargs: Any) -> None:
    """The new run takes over from any that is under way, so that runs do not pile up in the queue."""
    if Artifact.objects.unread().exists():
        run = uuid.uuid4().hex
        _current_run().write_text(run)
        enqueue(index_backlog, run, cluster=Cluster.PREVIEWS)


def _current_run() -> Path:
    return lock_folder() / "indexing-run"


def index_file(pk: int) -> None:
    _serve_a_click()
    if artifact := Artifact.objects.unread().filter(pk=pk).first():
        _index(artifact)


def index_backlog(run: str) -> None:
    if not _current_run().exists() or _current_run().read_text() != run:
        return
    _serve_a_click()
    end = time.monotonic() + SLICE_SECONDS
    while artifact := Artifact.objects.unread().newest_first().first():
        _index(artifact)
        if time.monotonic() >= end:
            enqueue(index_backlog, run, cluster=Cluster.PREVIEWS)
            return


def _serve_a_click() -> None:
    """django-q has no priorities, and the click's own job may be far behind this one."""
    if Conversion.objects.waiting().filter(priority=Priority.CLICK).exists():
        convert_next()


def _index(artifact: Artifact) -> None:
    """The attempt is counted first, so that a file which takes its worker down does not do so for ever."""
    row = Artifact.objects.filter(pk=artifact.pk, pruned_at=None)
    left = artifact.read_attempts_left
    if not Artifact.objects.filter(pk=artifact.pk, read_attempts_left=left).update(
        read_attempts_left=left - 1
    ):
        return
    text = _text_of(artifact)
    keep_warm()
    tokens = None if text is None else token_stream(text)
    with transaction.atomic():
        # The update holds the row, so an erasure comes wholly before this or wholly after.
        if row.update(read_attempts_left=0) and tokens is not None:
            SearchText(artifact=artifact, tokens=tokens).save()


def _text_of(artifact: Artifact) -> str | None:
    """Empty if the file has no text to be had. None if another day might do better."""
    if not can_extract(artifact.display_name):
        return ""
    try:
        with artifact.open() as file:
            if file.stat.st_size > MAX_READ_BYTES:
                return ""
            return extract(
                file.stream, artifact.display_name, max_chars=MAX_INDEXED_CHARS, office=office()
            ).text
    except Refusal:
        return None
    except DocumentError as error:
        logger.info("No text of file=%s: %s", artifact.pk, error.problem)
        return None if error.problem in _NOT_THE_FILES_FAULT else ""
    except Exception as error:
        # Only its type: a parser's message may quote the document.
        logger.error("Reading file=%s broke: %s", artifact.pk, type(error).__name__)
        return None
