"""Runs a chat's turns one at a time, in the order of its messages.

The rows say what is left to do, and only the turn at the head of the line is ever leased. So a job that runs
twice finds nothing, and one that is lost is queued again.
"""

import logging
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from artifacts.jobs.queue import Cluster, enqueue
from artifacts.models.leases import unleased
from artifacts.signals import recovering
from artifacts.system import disk_space
from delivery.models import Reply, Stage, Status, Sweep, Turn
from delivery.models.turns import UNDER_WAY
from delivery.runtimes.failure import Failure, Fault
from delivery.turns import running
from delivery.workspaces.erased_chats import unless_erased

logger = logging.getLogger(__name__)

PAUSE_FOR_WORDS = timedelta(seconds=3)
"""How long a message of files alone waits for more files, or for the words that go with them."""
_LONGEST_SETTLING = timedelta(seconds=30)
_LOOK_AGAIN = timedelta(seconds=0.2)
_SECONDS_TO_REPLY = 240


@transaction.atomic
def join(turn: Turn) -> None:
    due_at = timezone.now() + (timedelta() if turn.text else PAUSE_FOR_WORDS)
    if Turn.objects.filter(pk=turn.pk, stage=Stage.ARRIVING).update(stage=Stage.QUEUED, due_at=due_at):
        _wake(turn.chat_id)
    turn.refresh_from_db()


def _wake(chat_id: int | None, at: datetime | None = None) -> None:
    enqueue(advance, chat_id, cluster=Cluster.AGENTS, at=at)


def advance(chat_id: int) -> None:
    """The job: one step of the chat's first unfinished turn."""
    line = Turn.objects.filter(chat=chat_id).unfinished()
    turn = line.filter(stage__in=UNDER_WAY).first() or line.first()
    # Whoever holds the lease wakes the line when letting go.
    if turn is None or not turn.acquire(settings.DUDUCLAW_TURN_SECONDS + _SECONDS_TO_REPLY):
        return
    with disk_space.left_for_later(), unless_erased(chat_id):
        try:
            again_at = _step_or_fail(turn)
        except Exception as error:
            if not disk_space.is_lack_of_room(error):
                raise
            logger.warning("turn=%s It waits for room on the disk", turn.pk)
            again_at = timezone.now() + disk_space.PAUSE
        disk_space.write_now_or_later(partial(_let_go, turn, again_at))


@transaction.atomic
def _let_go(turn: Turn, again_at: datetime | None) -> None:
    copy(turn).release()  # If this is rolled back, the next try still knows the lease.
    # A reply or a message that came during the step found the turn leased.
    if Turn.objects.filter(chat=turn.chat_id).unfinished().exists():
        _wake(turn.chat_id, None if again_at is None or _has_news(turn) else again_at)


def _step_or_fail(turn: Turn) -> datetime | None:
    turn.refresh_from_db()
    try:
        return _step(turn)
    except Failure as failure:
        running.fail(turn, failure)
    except Exception as error:  # Whatever broke, the chat is told and its next turn runs.
        if disk_space.is_lack_of_room(error) or not Turn.objects.filter(pk=turn.pk).exists():
            raise
        logger.exception("turn=%s Running it broke", turn.pk)
        running.fail(turn, Failure(Fault.INTERNAL, type(error).__name__))
    return None


def _step(turn: Turn) -> datetime | None:
    """When to come back to the turn; None once it is finished."""
    now = timezone.now()
    if turn.stage == Stage.QUEUED:
        if _is_folded(turn):
            turn.change(stage=Stage.FOLDED)
            return None
        if turn.due_at > now:
            return turn.due_at
        return now + _LOOK_AGAIN if _last_reply_is_settling(turn) else running.start(turn)
    return running.follow(turn) if turn.stage in UNDER_WAY else None


def _has_news(turn: Turn) -> bool:
    return _is_folded(turn) or Turn.objects.filter(pk=turn.pk).exclude(closed_at=None).exists()


def _is_folded(turn: Turn) -> bool:
    """Whether it holds only files, and a later message is waiting that will carry them."""
    later = Turn.objects.filter(chat=turn.chat, thread=turn.thread, received_at__gt=turn.received_at)
    return turn.stage == Stage.QUEUED and not turn.text and later.filter(stage=Stage.QUEUED).exists()


def _last_reply_is_settling(turn: Turn) -> bool:
    """The next turn could rewrite a file that is yet to be archived, and its prompt says how each fared."""
    recent = turn.agent.replies.filter(chat=turn.chat, created_at__gt=timezone.now() - _LONGEST_SETTLING)
    busy = Q(sweep=Sweep.QUEUED) | Q(deliveries__status__in=(Status.PENDING, Status.SENDING))
    # However old the reply: only a full disk keeps a declared file out of the archive for long.
    unarchived = Reply.objects.filter(
        chat=turn.chat, due_at__isnull=False, deliveries__status=Status.PENDING, deliveries__artifact=None
    )
    return recent.exclude(turn=None).filter(busy).exists() or unarchived.exists()


@receiver(post_save, sender=Reply)
def notice_reply(instance: Reply, created: bool, **kwargs: Any) -> None:
    if created and instance.turn is not None and instance.turn.stage in (Stage.POSTING, Stage.POSTED):
        _wake(instance.turn.chat_id)


@receiver(recovering)
def requeue_abandoned(**kwargs: Any) -> None:
    abandoned = Turn.objects.unfinished().filter(unleased())
    waiting_in_vain = Q(due_at__lte=timezone.now()) | Q(closed_at__isnull=False)
    for chat_id in set(abandoned.filter(waiting_in_vain).values_list("chat", flat=True)):
        _wake(chat_id)
