"""Metrics and the status page."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from delivery.models import Channel
from duduclaw.serving.presence import announce
from tests.documents import write
from tests.platforms import Fault


def samples(answer):
    families = text_string_to_metric_families(answer.content.decode())
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def lines(admin_client):
    sections = admin_client.get("/admin/status/").context["sections"]
    return {line.subject: line for section in sections.values() for line in section}


def test_metrics_count_deliveries_jobs_and_workers(admin_client, reply, agent):
    reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}\n📎DELIVER:/nowhere.pdf\n📎DELIVER:relative.pdf")
    before = samples(admin_client.get("/metrics"))
    reply("The Excel file is ready.")
    with announce("previews", 3):
        after = samples(admin_client.get("/metrics"))
    assert [after["duduclaw_deliveries", status] for status in ("linked", "refused", "sent")] == [1, 2, 0]
    assert after["duduclaw_queue_depth", "delivery"] == before["duduclaw_queue_depth", "delivery"] + 1
    assert (before["duduclaw_workers", "previews"], after["duduclaw_workers", "previews"]) == (0, 3)
    assert ("duduclaw_conversion_seconds_count", "converted") in after


@pytest.mark.parametrize(
    ("configured", "given", "status"), [("scrape", "scrape", 200), ("scrape", "other", 401), ("", "", 401)]
)
def test_the_scrape_token_opens_the_metrics_and_nothing_else(
    client, agent, settings, configured, given, status
):
    settings.DUDUCLAW_METRICS_TOKEN = configured
    headers = {"Authorization": f"Bearer {given}"}
    assert client.get("/metrics", headers=headers).status_code == status
    assert client.get("/api/files", headers=headers).status_code == 401


def test_the_status_page_says_which_workers_are_missing(admin_client, agent):
    with announce("duduclaw", 4):
        shown = lines(admin_client)
    assert shown["Sending and sweeping"].fine
    assert not shown["Previews"].fine
    assert "--role previews" in shown["Previews"].detail


def test_the_status_page_says_when_libreoffice_is_missing(admin_client, agent, monkeypatch):
    assert "soffice" in lines(admin_client)["LibreOffice"].detail
    monkeypatch.setenv("DUDUCLAW_SOFFICE", "/nonexistent/soffice")
    assert not lines(admin_client)["LibreOffice"].fine


def test_the_status_page_shows_a_channel_in_trouble(admin_client, reply, agent, telegram):
    declaration = f"📎DELIVER:{write(agent.directory / 'a.pdf')}"
    reply(declaration, **telegram.to)
    assert lines(admin_client)["tg (Telegram)"].fine
    telegram.fail(Fault.REFUSE)
    reply(declaration, **telegram.to)
    line = lines(admin_client)["tg (Telegram)"]
    assert (line.fine, line.detail) == (False, "Sent: 1 · Failed: 1")


def test_the_status_page_shows_a_channel_that_nothing_listens_to(admin_client, telegram):
    Channel.objects.update(config=telegram.config | {"polling": True})
    assert not lines(admin_client)["tg (Telegram)"].fine
