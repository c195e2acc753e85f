"""A channel's secrets go in over REST and never come out. The admin's pages are in `test_admin.py`."""

import pytest

from tests.documents import write
from tests.platforms import Fault, WhatsAppServer
from tests.platforms.driving import secrets_in


@pytest.fixture
def superuser(member):
    member.is_superuser = True
    member.save()


def test_no_answer_holds_a_secret(api, superuser, agent, platform, reply):
    channel = {"id": "bot", "kind": platform.kind, "agent": "sales", "config": platform.config}
    wrong = [
        {name: f"{value} and more" for name, value in platform.config.items()},
        {name: [value] for name, value in platform.config.items()},
        {f"my_{name}": value for name, value in platform.config.items()},
        str(platform.config),
    ]
    answers = [api.post("/api/channels", channel | {"config": config}) for config in wrong]
    answers += [api.post("/api/channels", channel), api.post("/api/channels", channel)]
    answers += [api.get("/api/channels"), api.post("/webhooks/bot", {})]
    assert [answer.status_code for answer in answers] == [400] * len(wrong) + [201, 409, 200, 403]
    platform.fail(Fault.REFUSE)
    failed = reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}", channel="bot", chat=platform.chat)
    assert failed["deliveries"][0]["reason"]
    assert secrets_in(platform, "".join(answer.text for answer in answers) + str(failed)) == []


def test_the_services_log_does_not_hold_the_token_that_whatsapp_puts_in_a_url(service):
    agent_id, _directory = service.new_agent()
    with WhatsAppServer() as platform:
        url = f"/webhooks/{service.new_channel(agent_id, platform)}"
        query = {"hub.verify_token": platform.config["verify_token"]}
        answers = [service.http.get(url, params=query | more) for more in ({"hub.challenge": "1"}, {})]
    assert [answer.status_code for answer in answers] == [200, 400]
    assert secrets_in(platform, service.log.read_text()) == []
