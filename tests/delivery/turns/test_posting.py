"""An agent at a URL."""

import pytest
from django.utils import timezone
from django_q.models import OrmQ
from standardwebhooks import Webhook

from artifacts.jobs.recovery import recover
from delivery.models import Profile, Turn
from delivery.turns.agents import RequestedSettings, configure
from tests.platforms.server import HangUp, Loopback, Response


class Runtime(Loopback):
    """Keeps each turn whose signature holds. Gives `answers` first, then 202; None hangs up."""

    def __init__(self):
        super().__init__()
        self.secret = configure("sales", RequestedSettings(url=f"{self.url}/turns")).signing_secret
        self.answers, self.turns, self.times = [], [], []

    def answer(self, request):
        self.turns.append(Webhook(self.secret).verify(request.body, dict(request.headers)))
        self.times.append(timezone.now())
        if (answer := self.answers.pop(0) if self.answers else Response(status=202)) is None:
            raise HangUp
        return answer


@pytest.fixture
def runtime(agent):
    with Runtime() as server:
        yield server


def test_a_turn_is_posted_signed_and_its_reply_finds_the_thread(says, runtime, drain, telegram, reply, api):
    says("幫我看", [("五月.csv", b"a,b\n1,2\n"), ("empty.pdf", b"")], thread="7")
    drain(later=False)
    (turn,) = runtime.turns
    assert turn == turn | {
        "agent": "sales",
        "channel": "tg",
        "thread": "7",
        "sender": "42",
        "skills": ["xlsx"],
    }
    assert turn["id"] == runtime.requests[0].headers["webhook-id"]
    assert turn["refused"] == [{"name": "empty.pdf", "reason": "The file is empty.", "code": "empty"}]
    assert api.get(turn["attachments"][0]["download_url"]).getvalue() == b"a,b\n1,2\n"
    reply("好的", turn=turn["id"])
    drain()
    assert [(text.text, text.thread) for text in telegram.texts[1:]] == [("好的", "7")]


def test_the_next_turn_is_posted_once_the_last_is_answered(says, runtime, drain, reply):
    says("one")
    says("two")
    drain(later=False)
    (first,) = runtime.turns
    reply("done", turn=first["id"])
    drain(later=False)
    assert runtime.turns[1]["prompt"].endswith("two")


def test_it_is_posted_again_under_the_same_id_and_no_sooner_than_asked(says, runtime, drain):
    runtime.answers = [None, Response(status=503), Response(status=429, headers={"Retry-After": "90"})]
    turn = says("one")
    drain()
    assert [each["id"] for each in runtime.turns] == [str(turn.pk)] * 4
    assert (runtime.times[3] - runtime.times[2]).total_seconds() >= 90


@pytest.mark.parametrize(("status", "posts"), [(401, 1), (307, 1), (500, 3)])
def test_a_runtime_that_will_not_take_it_is_reported(says, runtime, drain, telegram, settings, status, posts):
    settings.DUDUCLAW_RETRY_SECONDS = [1, 1]
    runtime.answers = [Response(status=status, headers={"Location": f"{runtime.url}/other"})] * 9
    says("one")
    drain()
    assert len(runtime.turns) == posts
    assert ["could not be reached" in text.text for text in telegram.texts] == [True]
    assert Turn.objects.get().trouble == f"unreachable: HTTP {status}"


def test_silence_is_reported_and_a_late_reply_still_arrives(says, runtime, drain, telegram, reply):
    turn = says("one")
    drain()
    reply("at last", turn=str(turn.pk))
    notice, answer = (text.text for text in telegram.texts)
    assert ("time limit" in notice, answer, len(runtime.turns)) == (True, "at last", 1)


def test_a_turn_that_was_answered_is_not_posted_again(says, runtime, drain, telegram, reply, settings):
    settings.DUDUCLAW_RETRY_SECONDS = [300]
    runtime.answers = [None]
    turn = says("one")
    drain(later=False)
    reply("done", turn=str(turn.pk))
    drain()
    assert (len(runtime.turns), [text.text for text in telegram.texts]) == (1, ["done"])


def test_a_lost_job_is_queued_again(says, runtime, drain, reply):
    first, _ = says("one"), says("two")
    drain(later=False)
    reply("done", turn=str(first.pk))
    OrmQ.objects.all().delete()
    recover()
    drain(later=False)
    assert len(runtime.turns) == 2


def test_a_url_removed_between_attempts_is_reported(says, runtime, drain, telegram, settings):
    settings.DUDUCLAW_RETRY_SECONDS = [300]
    runtime.answers = [None]
    says("one")
    drain(later=False)
    Profile.objects.update(url="")
    drain()
    assert "could not be reached" in telegram.texts[0].text
