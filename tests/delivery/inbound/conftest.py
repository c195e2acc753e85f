import pytest

from delivery.models import Channel
from tests.platforms import SERVERS


@pytest.fixture(params=[kind for kind in SERVERS if kind != "discord"])
def platform(request):
    """Those with webhooks."""
    with SERVERS[request.param]() as server:
        yield server


@pytest.fixture
def channel(agent, platform):
    return Channel.objects.create(
        id="bot", kind=platform.kind, agent=agent, config=platform.config, allowed_senders=[platform.sender]
    )


@pytest.fixture
def deliver(client, channel):
    """Posts a `Hook` as the platform would."""

    def post(hook, status=200):
        response = client.post(
            "/webhooks/bot", hook.body, content_type="application/json", headers=hook.headers
        )
        assert response.status_code == status, response.content
        return response

    return post
