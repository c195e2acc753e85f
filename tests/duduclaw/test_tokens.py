"""Signing in: JWTs, API keys and the throttle."""

import time

import pytest
from django.test import Client
from django.utils import timezone

from artifacts.models import Agent, ApiKey
from duduclaw.throttling import MAX_PER_ACCOUNT, MAX_PER_ADDRESS, WINDOW_SECONDS

PASSWORD = "member's password"


@pytest.fixture
def ask(client, member):
    def ask(password=PASSWORD, username="member", **extra):
        credentials = {"username": username, "password": password}
        return client.post("/api/token", credentials, content_type="application/json", **extra)

    return ask


def agents(client, token):
    return client.get("/api/agents", headers={"Authorization": f"Bearer {token}"})


def refresh(client, token):
    return client.post("/api/token/refresh", {"refresh": token}, content_type="application/json")


def test_a_token_opens_the_api_and_can_be_refreshed(client, ask):
    pair = ask().json()
    for token in (pair["access"], refresh(client, pair["refresh"]).json()["access"]):
        assert [agent["id"] for agent in agents(client, token).json()["agents"]] == ["sales"]


def test_a_token_in_a_url_opens_nothing(client, ask):
    token = ask().json()["access"]
    assert client.get("/api/files", {"token": token, "access_token": token}).status_code == 401


@pytest.mark.parametrize("change", ["password", "deactivation", "deletion"])
def test_both_tokens_end_with_a_change_to_the_account(client, ask, member, change):
    pair = ask().json()
    member.is_active = change != "deactivation"
    if change == "password":
        member.set_password("another password")
    member.delete() if change == "deletion" else member.save()
    for answer in (agents(client, pair["access"]), refresh(client, pair["refresh"])):
        assert answer.status_code == 401
        assert set(answer.json()) == {"error", "code"}


def test_an_api_key_acts_for_its_agent_alone_until_it_is_revoked(client, agent):
    Agent.objects.create(id="legal")
    key, secret = ApiKey.objects.issue(agent, "runtime")
    assert secret not in str(list(ApiKey.objects.values()))
    assert [each["id"] for each in agents(client, secret).json()["agents"]] == ["sales"]
    key.revoked_at = timezone.now()
    key.save()
    assert agents(client, secret).json()["code"] == "invalid_api_key"


def test_a_session_needs_its_csrf_token_to_write(member, settings):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(member)
    body = {"data": {"agent": "sales", "text": "hi"}, "content_type": "application/json"}
    assert browser.post("/api/replies", **body).status_code == 403
    browser.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    assert browser.post("/api/replies", **body, headers={"X-CSRFToken": "a" * 32}).status_code == 201


def test_failures_at_either_door_shut_both_for_a_while(client, ask, monkeypatch):
    for _ in range(MAX_PER_ACCOUNT // 2):
        assert ask("wrong").status_code == 401
        assert client.post("/admin/login/", {"username": "member", "password": "wrong"}).status_code == 200
    answer = ask()
    assert (answer.status_code, answer.json()["code"]) == (429, "throttled")
    assert 0 < int(answer["Retry-After"]) <= WINDOW_SECONDS
    page = client.post("/admin/login/", {"username": "member", "password": PASSWORD})
    assert (page.status_code, b"Too many failed attempts" in page.content) == (429, True)
    later = time.time() + WINDOW_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert ask().status_code == 200


def test_nobody_can_lock_out_a_person_at_another_address(ask):
    for _ in range(MAX_PER_ACCOUNT):
        ask("wrong", REMOTE_ADDR="192.0.2.1")
    assert ask(REMOTE_ADDR="192.0.2.1").status_code == 429
    assert ask().status_code == 200


def test_one_address_cannot_try_account_after_account(ask):
    statuses = [ask("wrong", f"user{number}").status_code for number in range(MAX_PER_ADDRESS + 1)]
    assert statuses == [401] * MAX_PER_ADDRESS + [429]
