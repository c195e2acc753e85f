"""What the outbox does whatever the platform: backoff, recovery after a crash, and sending again."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from artifacts.jobs.recovery import recover
from delivery.channels import TRANSPORTS
from delivery.models import Delivery, Reply, Status
from delivery.outbound import attempts, links, outbox, replies
from tests.documents import write
from tests.platforms import Fault


class PowerCut(BaseException):
    pass


@pytest.fixture
def declaration(agent):
    return f"Here it is.\n📎DELIVER:{write(agent.directory / '報價單.pdf')}"


@pytest.fixture
def cut_off(reply, telegram, declaration, monkeypatch):
    """Posts a reply whose process dies on reaching `function`, and loses every job."""

    def post(owner, function):
        def die(*arguments, **options):
            raise PowerCut

        with monkeypatch.context() as patched:
            patched.setattr(owner, function, die)
            with pytest.raises(PowerCut):
                replies.submit(replies.Draft(chat.agent, declaration, chat))
        Reply.objects.update(lease_owner="a process that has died")
        OrmQ.objects.all().delete()

    reply("", **telegram.to)
    chat = Reply.objects.get().chat
    return post


def test_retries_wait_longer_each_time(reply, telegram, declaration, drain, settings):
    settings.DUDUCLAW_RETRY_SECONDS = [100, 1000]
    telegram.fail(Fault.SERVER_ERROR, times=2)
    began = timezone.now()
    assert reply(declaration, **telegram.to)["deliveries"][0]["status"] == "retrying"
    drain(later=False)
    assert Delivery.objects.get().attempts == 1
    drain()
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.attempts, len(telegram.files)) == (Status.SENT, 3, 1)
    assert delivery.updated_at - began >= timedelta(seconds=1100)


def test_a_job_that_runs_twice_sends_once(reply, telegram, declaration, drain):
    telegram.fail(Fault.SERVER_ERROR)
    reply(declaration, **telegram.to)
    for job in OrmQ.objects.all():
        OrmQ.objects.create(key=job.key, payload=job.payload, lock=job.lock)
    drain()
    assert (len(telegram.files), len(telegram.texts)) == (1, 1)


@pytest.mark.parametrize(
    ("owner", "function"),
    [(outbox, "admit"), (outbox, "post"), (attempts, "send_message"), (outbox.Outbox, "release")],
)
def test_recovery_finishes_what_a_crash_left_and_repeats_nothing(cut_off, telegram, drain, owner, function):
    cut_off(owner, function)
    recover()
    drain()
    assert [file.name for file in telegram.files] == ["報價單.pdf"]
    assert [text.text for text in telegram.texts] == ["Here it is."]
    assert Delivery.objects.get().status == Status.SENT
    assert not Reply.objects.exclude(due_at=None).exists()


def test_a_crash_during_the_upload_is_unconfirmed_and_the_chat_gets_a_link(cut_off, telegram, drain):
    cut_off(TRANSPORTS["telegram"], "send_document")
    recover()
    drain()
    assert Delivery.objects.get().status == Status.UNCONFIRMED
    assert not telegram.files
    [text] = telegram.texts
    assert "may not have arrived" in text.text
    assert "https://files.example.com/links/" in text.text


def test_recovery_leaves_a_reply_to_the_living_process_that_holds_it(cut_off, telegram, drain):
    cut_off(outbox, "post")
    assert Reply.objects.exclude(due_at=None).get().acquire(600)
    recover()
    drain(later=False)
    assert not telegram.received


def test_a_refused_file_cannot_be_sent_again(reply, telegram):
    reply("📎DELIVER:/etc/hostname", **telegram.to)
    assert not outbox.resend(Delivery.objects.get(), "admin")


def test_sending_again_gives_the_archived_bytes_and_keeps_the_link(
    reply, agent, telegram, declaration, drain, client
):
    telegram.fail(Fault.REFUSE)
    [failed] = reply(declaration, **telegram.to)["deliveries"]
    archived = (agent.directory / "報價單.pdf").read_bytes()
    write(agent.directory / "報價單.pdf", b"changed since")
    assert outbox.resend(Delivery.objects.get(), "admin")
    drain()
    assert [file.data for file in telegram.files] == [archived]
    assert client.get(failed["link"]).status_code == 200


@pytest.mark.parametrize("ended", [{"link_revoked": True}, {"link_expires_at": timezone.now()}])
def test_sending_again_brings_no_ended_link_back(reply, telegram, declaration, drain, client, ended):
    telegram.fail(Fault.REFUSE, times=2)
    [failed] = reply(declaration, **telegram.to)["deliveries"]
    Delivery.objects.update(**ended)
    assert outbox.resend(Delivery.objects.get(), "admin")
    drain()
    assert client.get(failed["link"]).status_code == 410
    assert client.get(links.url_of(Delivery.objects.last())).status_code == 200


def test_a_fault_of_our_own_hands_the_reply_to_a_worker(agent, declaration, drain, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(outbox, "post", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            replies.submit(replies.Draft(agent, declaration))
    drain()
    assert Delivery.objects.get().status == Status.LINKED
