"""The work that SQLite does for a page of files, counted in its own steps, does not grow with the archive."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client

from artifacts.models import Agent, Artifact, Origin
from delivery.models import Chat
from tests.archives import at

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="Counts the steps of SQLite's machine.")
ORIGINS = [Origin.DECLARED, Origin.SWEPT, Origin.UPLOADED, Origin.UNKNOWN]
MEMBERS = {"superuser": [], "of busy agents": ["a", "b"], "of a quiet agent": ["quiet"]}
QUERIES = ["", "origin=swept", "since=2020-01-01", "since=2020-01-01&until=2040-01-01"]


def add_files(minutes, agents):
    """Each from a chat of its own."""
    chats = Chat.objects.bulk_create(
        Chat(agent_id=agents[minute % len(agents)], external_id=str(minute)) for minute in minutes
    )
    Artifact.objects.bulk_create(
        Artifact(
            agent_id=agents[minute % len(agents)],
            name=f"{minute}.csv",
            display_name=f"{minute}.csv",
            size=minute,
            mtime=0,
            origin=ORIGINS[minute % len(ORIGINS)],
            produced_at=at(minute),
            chat=chat.key,
        )
        for minute, chat in zip(minutes, chats, strict=True)
    )


def steps(client, url):
    ticks = []
    connection.connection.set_progress_handler(lambda: ticks.append(1), 10)
    try:
        assert client.get(url).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(ticks)


@pytest.mark.parametrize("caller", MEMBERS)
def test_ten_times_the_files_cost_a_page_no_more(db, caller):
    Agent.objects.bulk_create(Agent(pk=name) for name in ("a", "b", "c", "quiet"))
    user = User.objects.create(username="staff", is_staff=True, is_superuser=not MEMBERS[caller])
    user.agents.set(MEMBERS[caller])
    client = Client()
    client.force_login(user)
    queries = [*QUERIES, *(f"agent={agent}&origin=swept" for agent in MEMBERS[caller])]
    routes = ["/api/files?limit=20&", "/admin/artifacts/artifact/?"]
    urls = [route + query for route in routes for query in queries]
    add_files(range(60), ["quiet"])
    add_files(range(60, 660), "abc")
    before = {url: steps(client, url) for url in urls}
    add_files(range(660, 6600), "abc")
    growth = {url: round(steps(client, url) / before[url], 1) for url in urls}
    assert {url: times for url, times in growth.items() if times > 1.5} == {}
