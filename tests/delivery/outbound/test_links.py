from urllib.parse import quote

import pytest
from django.utils import timezone

from artifacts.models import Artifact
from delivery.models import Delivery
from tests.documents import write


@pytest.fixture
def link(reply, agent):
    return reply(f"📎DELIVER:{write(agent.directory / '見積書.pdf')}")["deliveries"][0]["link"]


def test_a_link_needs_no_login_and_gives_the_real_name(client, link, agent):
    answer = client.get(link)
    assert link.startswith("https://files.example.com/links/")
    assert answer.getvalue() == (agent.directory / "見積書.pdf").read_bytes()
    assert answer["Content-Disposition"].endswith(f"filename*=UTF-8''{quote('見積書.pdf')}")
    assert answer["X-Content-Type-Options"] == "nosniff"


def test_a_link_opens_no_other_file(client, link, reply, agent):
    other = reply(f"📎DELIVER:{write(agent.directory / 'other.pdf')}")["deliveries"][0]["link"]
    spliced = f"{other.rpartition('.')[0]}.{link.rpartition('.')[2]}"
    for forged in (spliced, link[:-1], link.rpartition(".")[0], f"{link}é"):
        assert client.get(forged).status_code == 404


def test_a_page_is_never_shown_inline(client, reply, agent):
    path = write(agent.directory / "page.html", b"<script>alert(1)</script>")
    answer = client.get(reply(f"📎DELIVER:{path}")["deliveries"][0]["link"])
    assert answer["Content-Disposition"].startswith("attachment")
    answer.getvalue()


def test_the_lifetime_is_a_setting_and_an_expired_link_says_so(client, settings, link):
    left = Delivery.objects.get().link_expires_at - timezone.now()
    assert round(left / settings.DUDUCLAW_LINK_LIFETIME, 2) == 1
    Delivery.objects.update(link_expires_at=timezone.now())
    answer = client.get(link)
    assert answer.status_code == 410
    assert "<h1>This link has expired</h1>" in answer.text


def test_a_revoked_link_opens_nothing(client, link):
    Delivery.objects.update(link_revoked=True)
    assert client.get(link).status_code == 410


@pytest.mark.parametrize("tampering", ["rewritten", "linked", "archive linked", "deleted"])
def test_a_link_never_gives_other_bytes_than_were_delivered(client, link, agent, tmp_path, tampering):
    copy = Artifact.objects.get().path
    outside = write(tmp_path / "outside" / copy.name, copy.read_bytes())
    copy.unlink()
    if tampering == "rewritten":
        write(copy)
    elif tampering == "linked":
        copy.symlink_to(outside)
    elif tampering == "archive linked":
        copy.parent.rmdir()
        copy.parent.symlink_to(outside.parent)
    assert client.get(link).status_code == 410
