"""Sending again gives one copy, through a new delivery that leaves the old one as it was."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from delivery.channels.protocol import Verdict
from delivery.models import Channel, Delivery, Status
from delivery.outbound import outbox
from tests.documents import write
from tests.platforms import Fault


@pytest.fixture
def send(reply, agent, telegram):
    def declare():
        reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}", **telegram.to)
        return Delivery.objects.last()

    return declare


def statuses():
    return list(Delivery.objects.values_list("status", flat=True))


def test_a_second_click_sends_nothing_whether_the_first_is_waiting_or_through(send, telegram, drain):
    first = send()
    again = outbox.resend(first, "mei")
    assert outbox.resend(first, "mei") is None
    drain()
    assert outbox.resend(first, "ken") is None
    assert (statuses(), len(telegram.files)) == ([Status.SENT] * 2, 2)
    assert outbox.resend(again, "ken").resend_of == again


def test_a_resend_that_fails_leaves_the_first_as_it_was_and_can_be_repeated(send, telegram, drain):
    first = send()
    before = Delivery.objects.values().get()
    telegram.fail(Fault.REFUSE)
    outbox.resend(first, "mei")
    drain()
    assert outbox.resend(first, "mei")
    drain()
    assert Delivery.objects.values().first() == before
    assert (statuses(), len(telegram.files)) == ([Status.SENT, Status.FAILED, Status.SENT], 2)


def test_one_that_is_being_retried_is_tried_now_and_gets_no_twin(send, telegram, drain, settings):
    settings.DUDUCLAW_RETRY_SECONDS = [1000]
    telegram.fail(Fault.SERVER_ERROR)
    first = send()
    assert outbox.resend(first, "mei") == first
    drain(later=False)
    assert statuses() == [Status.SENT]
    drain()
    assert len(telegram.files) == 1


def test_a_receipt_that_is_taken_back_starts_no_retry_beside_the_resend(send, telegram, drain):
    first = send()
    outbox.resend(first, "mei")
    outbox.bounce(Channel.objects.get(), first.receipt, Verdict.RETRY, "try later")
    drain()
    assert (statuses(), len(telegram.files), telegram.texts) == ([Status.FAILED, Status.SENT], 2, [])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("status", [Status.SENT, Status.HELD])
def test_eight_people_at_once_send_one_copy_from_either_of_two_deliveries(send, telegram, drain, status):
    first = send()
    twin = Delivery.objects.create(reply=first.reply, artifact=first.artifact, next_attempt_at=None)
    Delivery.objects.update(status=status)
    start = threading.Barrier(8)

    def click(pk):
        try:
            delivery = Delivery.objects.select_related("reply").get(pk=pk)
            start.wait()
            return outbox.resend(delivery, "mei")
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as people:
        outcomes = list(people.map(click, [first.pk, twin.pk] * 4))
    drain()
    assert sum(outcome is not None for outcome in outcomes) == 1
    assert (statuses(), len(telegram.files)) == ([status, status, Status.SENT], 2)
