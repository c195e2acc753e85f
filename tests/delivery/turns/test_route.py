import time
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from artifacts.models import Agent, ApiKey, Artifact
from artifacts.store import archive
from delivery.models import Profile, Turn
from tests.documents import pdf_bytes

CSV = ("五月.csv", b"a,b\n1,2\n")


def test_an_attachment_is_archived_with_its_name_channel_sender_and_task(turn, telegram):
    answer = turn("幫我看", [CSV], **telegram.to, sender="42", task_id="t1")
    (file,) = answer["attachments"]
    expected = {"display_name": "五月.csv", "origin": "uploaded", "channel": "tg", "task_id": "t1"}
    assert file == file | expected | {"attribution": "exact"}
    kept = Artifact.objects.get()
    assert (kept.sender, kept.path.read_bytes(), answer["refused"]) == ("42", CSV[1], [])


def test_with_no_sender_or_channel_it_came_from_the_caller_over_the_web(turn):
    turn("", [CSV])
    assert Artifact.objects.values_list("sender", "channel").get() == ("member", "web")


def test_namesakes_in_one_millisecond_are_four_files_inside_the_archive(says, agent, monkeypatch):
    now = time.time_ns()
    monkeypatch.setattr(archive, "time", SimpleNamespace(time_ns=lambda: now))
    files = [
        (name, pdf_bytes(str(n))) for n, name in enumerate(["合約.pdf", "發票.pdf", "合約.pdf", "../x.pdf"])
    ]
    says("", files)
    kept = Artifact.objects.order_by("id")
    assert [file.display_name for file in kept] == ["合約.pdf", "發票.pdf", "合約.pdf", "x.pdf"]
    assert [file.path.read_bytes() for file in kept] == [content for _, content in files]
    assert sorted(agent.directory.parent.rglob("*.pdf")) == sorted(agent.archive_directory.iterdir())


def test_files_that_cannot_be_taken_are_reported_to_all_and_the_rest_go_on(turn, telegram, agent):
    Profile.objects.create(agent=agent, language="zh-hant")
    files = [("big.pdf", pdf_bytes() + bytes(21 * 2**20)), ("empty.csv", b""), ("fake.docx", b"# Hi"), CSV]
    answer = turn("hello", files, **telegram.to, thread="7")
    assert [(each["name"], each["code"]) for each in answer["refused"]] == [
        ("big.pdf", "too_large"),
        ("empty.csv", "empty"),
        ("fake.docx", "wrong_content"),
    ]
    assert (answer["skills"], len(answer["attachments"])) == (["xlsx"], 1)
    assert "“big.pdf”: It is larger than the limit of 20" in answer["prompt"]
    (note,) = telegram.texts
    assert note.thread == "7"
    for each in answer["refused"]:
        assert each["name"] in note.text
        assert each["reason"] in note.text
        assert not each["reason"].isascii()


def test_a_file_sent_alone_goes_with_the_next_words_of_its_chat_only(turn):
    turn("", [CSV], chat="c")
    turn("", [CSV])
    assert turn("幫我看", chat="other")["attachments"] == turn("幫我看")["attachments"] == []
    words = turn("幫我看", chat="c")
    assert (words["skills"], len(words["attachments"])) == (["xlsx"], 1)
    assert turn("謝謝", chat="c")["attachments"] == []


def test_the_route_runs_no_agent(turn, runs, drain, telegram):
    script = runs("print('hi')")
    turn("hello", **telegram.to)
    drain()
    assert script.calls == telegram.texts == []


def test_a_repeat_with_its_key_is_the_same_turn(turn, api):
    key = {"Idempotency-Key": "k"}
    assert turn("hello", [CSV], key) == turn("hello", [CSV], key)
    assert Artifact.objects.count() == 1
    other = api.post("/api/turns", {"agent": "sales", "text": "bye"}, headers=key)
    assert (other.status_code, other.json()["code"]) == (422, "idempotency_key_reused")


def test_a_key_used_again_for_other_files_is_refused_rather_than_losing_them(turn):
    turn("hello", [CSV], {"Idempotency-Key": "k"})
    for files in ([CSV, CSV], [("六月.csv", CSV[1])], [(CSV[0], b"a,b\n3,4\n")]):
        with pytest.raises(AssertionError, match="idempotency_key_reused"):
            turn("hello", files, {"Idempotency-Key": "k"})


def test_the_message_is_kept_as_it_was_written(turn):
    text = "  {directory} %s \0 <b>\r\n"
    assert turn(text)["prompt"].endswith(text)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"text": None}, 400),
        ({"text": 5}, 400),
        ({"sender": "\0"}, 400),
        ({"text": "長" * 400_000}, 413),
        ({"agent": "theirs"}, 404),
        ({"agent": "_shared"}, 404),
        ({"channel": "none", "chat": "1"}, 404),
        ({"files": ["a.pdf"]}, 400),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_makes_no_turn(api, fields, status):
    Agent.objects.create(id="theirs")
    answer = api.post("/api/turns", {"agent": "sales", "text": "hello"} | fields)
    assert (answer.status_code, set(answer.json())) == (status, {"error", "code"})
    assert not Turn.objects.exists()


def test_an_api_key_asks_for_its_own_agent_only(agent):
    Agent.objects.create(id="theirs")
    client = APIClient(headers={"Authorization": f"Bearer {ApiKey.objects.issue(agent, '')[1]}"})
    assert client.post("/api/turns", {"agent": "sales", "text": "hi"}).status_code == 201
    assert client.post("/api/turns", {"agent": "theirs", "text": "hi"}).status_code == 404
    assert APIClient().post("/api/turns", {"agent": "sales", "text": "hi"}).status_code == 401


def test_a_file_under_another_field_name_is_refused_rather_than_dropped(api):
    body = {"agent": "sales", "text": "hello", "file": SimpleUploadedFile(*CSV)}
    answer = api.post("/api/turns", body, format="multipart")
    assert answer.status_code == 400
    assert "files" in answer.json()["error"]
