"""What holds for every kind of work, shown on the outbox and the inbox, which share a cluster."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from django_q.models import OrmQ

from artifacts.jobs import work_queues
from artifacts.jobs.recovery import recover
from artifacts.jobs.registry import Cluster
from artifacts.system import disk_space
from delivery.channels.incoming import Message
from delivery.inbound import inbox
from delivery.models import Channel, Chat, Event, Reply, Turn
from delivery.outbound import outbox
from tests.waiting import until


@pytest.fixture
def due(agent, telegram):
    """Stores a reply that has yet to be sent, with no job."""
    chat = Chat.objects.at(agent, Channel.objects.get(), telegram.chat)

    def store(text, seconds_ago=0):
        at = timezone.now() - timedelta(seconds=seconds_ago)
        return Reply.objects.create(agent=agent, chat=chat, text=text, text_due=True, due_at=at)

    return store


def heard(telegram):
    return [text.text for text in telegram.texts]


def test_the_oldest_row_goes_first_whichever_queue_it_is_in(due, telegram, step):
    due("newer")
    inbox.keep("tg", Message(id="1", chat=telegram.chat, sender="42", text="hello"))
    Event.objects.update(due_at=timezone.now() - timedelta(seconds=10))
    due("older", seconds_ago=20)
    seen = []
    for _ in range(3):
        step(Cluster.DEFAULT)
        seen.append((heard(telegram), Event.objects.waiting().count()))
    assert seen == [(["older"], 1), (["older"], 0), (["older", "newer"], 0)]


def test_a_job_whose_time_is_up_wakes_another_only_if_rows_are_left(due, step):
    due("one"), due("two")
    step(Cluster.DEFAULT)
    OrmQ.objects.get().delete()
    step(Cluster.DEFAULT)
    assert not OrmQ.objects.exists()


def test_a_job_takes_no_further_row_once_the_disk_is_short(due, telegram, monkeypatch):
    due("one"), due("two")
    monkeypatch.setattr(disk_space, "is_short", lambda: True)
    work_queues.work(Cluster.DEFAULT)
    assert heard(telegram) == ["one"]


@pytest.mark.parametrize(
    ("error", "pause"),
    [(ZeroDivisionError(), work_queues.PAUSE_AFTER_A_FAULT), (disk_space.NoRoom(), disk_space.PAUSE)],
)
def test_a_row_that_breaks_is_taken_up_after_a_pause_and_holds_up_no_other(
    due, telegram, drain, step, monkeypatch, error, pause
):
    def broken(*arguments):
        raise error

    due("unlucky"), due("next")
    began = timezone.now()
    with monkeypatch.context() as patched, suppress(ZeroDivisionError):
        patched.setattr(outbox, "post", broken)
        step(Cluster.DEFAULT)
    step(Cluster.DEFAULT)
    assert heard(telegram) == ["next"]
    assert OrmQ.objects.latest("lock").lock >= began + pause
    drain()
    assert heard(telegram) == ["next", "unlucky"]


@pytest.mark.django_db(transaction=True)
def test_a_release_that_had_to_wait_for_room_wakes_a_worker_for_the_chats_next_row(
    telegram, step, monkeypatch
):
    for number in "12":
        inbox.keep("tg", Message(id=number, chat=telegram.chat, sender="42", text="hello"))
    OrmQ.objects.all().delete()

    def no_room(*arguments, **values):
        raise disk_space.NoRoom

    with monkeypatch.context() as patched:
        patched.setattr(Event, "release", no_room)
        step(Cluster.DEFAULT)
        assert (Event.objects.waiting().count(), OrmQ.objects.count()) == (2, 0)
    until(lambda: OrmQ.objects.exists() and not disk_space._backlog.writes)
    step(Cluster.DEFAULT)
    assert not Event.objects.waiting().exists()


def test_a_row_that_another_worker_has_had_since_it_was_seen_is_not_claimed(due):
    seen, queue = due("one"), outbox.Outbox()
    assert queue.claim(seen).release()
    assert queue.claim(seen) is None
    assert queue.claim(Reply.objects.get())


def test_recovery_wakes_a_worker_for_each_abandoned_row_and_none_for_the_rest(due):
    due("abandoned"), due("also abandoned"), due("not yet due", seconds_ago=-600)
    assert due("in hand").acquire(600)
    recover()
    assert list(OrmQ.objects.values_list("key", flat=True)) == [Cluster.DEFAULT] * 2


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_do_each_row_once_and_keep_each_chats_order(due, telegram, monkeypatch):
    monkeypatch.setattr(work_queues, "SLICE_SECONDS", 600)
    Channel.objects.update(allowed_senders=["*"])
    words = [f"{number:02}" for number in range(12)]
    for word in words:
        due(word)
        for chat in telegram.chats:
            inbox.keep("tg", Message(id=f"{chat}/{word}", chat=chat, sender="42", text=word))

    def worker(_):
        try:
            work_queues.work(Cluster.DEFAULT)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(worker, range(6)))
    assert sorted(heard(telegram)) == words
    assert set(Event.objects.values_list("attempts", "due_at")) == {(1, None)}
    for chat in telegram.chats:
        assert [turn.text for turn in Turn.objects.unfinished().filter(chat__external_id=chat)] == words
