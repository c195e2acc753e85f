"""POST /api/replies, from the caller's side."""

import hashlib
import json
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django_q.models import OrmQ

from artifacts.models import Agent, Artifact
from delivery.models import Channel, Profile, Reply, Turn
from tests.documents import docx_bytes, pdf_bytes, write


def test_a_declared_file_is_archived_journalled_and_linked(reply, agent, home, client):
    path = write(agent.directory / "第三季報告.docx")
    [delivery] = reply(f"Done.\n📎DELIVER:{path}", task_id="q3", round=2)["deliveries"]
    file = delivery["file"]
    assert (delivery["status"], delivery["reason"], delivery["path"]) == ("linked", None, str(path))
    assert (file["origin"], file["task_id"], file["attribution"], file["round"]) == (
        "declared",
        "q3",
        "exact",
        2,
    )
    assert (agent.archive_directory / file["name"]).read_bytes() == path.read_bytes()
    line = json.loads((home / "artifacts.jsonl").read_text())
    assert (line["display_name"], line["origin"], line["task_id"]) == (path.name, "declared", "q3")
    assert line["sha256"] == file["sha256"] == hashlib.sha256(path.read_bytes()).hexdigest()
    assert client.get(delivery["link"]).getvalue() == path.read_bytes()


@pytest.mark.parametrize("text", ["", "  spaces \t\r\n\n", "a\0b\uffff0", "e\u0301 📎 deliver"])
def test_text_without_a_marker_comes_back_byte_for_byte(reply, api, text):
    answer = reply(text)
    assert answer["text"] == api.get(f"/api/replies/{answer['id']}").json()["text"] == text
    assert not OrmQ.objects.exists()


def test_a_file_from_an_archive_is_not_copied_again_and_keeps_its_origin(reply, agent, drain):
    write(agent.directory / "報價.pdf")
    reply("The PDF is ready.")
    drain()
    archived = Artifact.objects.get()
    [delivery] = reply(f"📎DELIVER:{archived.path}")["deliveries"]
    assert (delivery["file"]["display_name"], delivery["file"]["origin"]) == ("報價.pdf", "swept")
    assert list(agent.archive_directory.iterdir()) == [archived.path]


def test_a_file_in_the_shared_archive_may_be_declared(reply, home):
    [delivery] = reply(f"📎DELIVER:{write(home / 'attachments/prices.pdf')}")["deliveries"]
    assert (delivery["status"], delivery["file"]["agent"]) == ("linked", "_shared")


def test_a_note_names_the_file_the_reason_and_the_place(reply, agent):
    path = write(agent.directory / "notes.docx", b"# Markdown")
    answer = reply(f"Here.\n📎DELIVER:{path}")
    assert answer["text"] == (
        "Here.\n\n⚠️ “notes.docx” was not sent. It is damaged, or not a real docx file.\nLocation: notes.docx"
    )
    assert answer["deliveries"][0]["code"] == "wrong_content"


@pytest.mark.parametrize(("language", "word"), [("zh-hant", "檔案"), ("ja", "ファイル")])
def test_notes_are_in_the_services_language_unless_the_agent_has_its_own(
    reply, agent, settings, language, word
):
    marker = f"📎DELIVER:{agent.directory}/gone.pdf"
    settings.DUDUCLAW_LANGUAGE = language
    assert word in reply(marker, headers={"Accept-Language": "en"})["text"]
    Profile.objects.create(agent=agent, language="en")
    assert "There is no such file." in reply(marker)["text"]


@pytest.mark.parametrize(
    "form", ["$T/x.pdf", "$A/link/x.pdf", "$T/x.pdf (final)", "See 📎DELIVER:$T/x.pdf now"]
)
def test_a_note_never_tells_whether_something_exists_outside(reply, agent, tmp_path, form):
    outside = tmp_path / "outside"
    (agent.directory / "link").symlink_to(outside)
    text = form.replace("$T", str(outside)).replace("$A", str(agent.directory))
    text = text if "📎" in text else f"📎DELIVER:{text}"
    absent = reply(text)
    write(outside / "x.pdf")
    present = reply(text)
    assert (absent["text"], absent["deliveries"]) == (present["text"], present["deliveries"])
    assert not Artifact.objects.exists()


def test_nothing_is_written_through_an_archive_that_became_a_link(reply, agent, tmp_path):
    (tmp_path / "outside").mkdir()
    agent.archive_directory.symlink_to(tmp_path / "outside")
    [delivery] = reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}")["deliveries"]
    assert (delivery["status"], delivery["code"]) == ("refused", "cannot_archive")
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_write_that_fails_part_way_leaves_no_partial_file_and_gives_a_note(reply, agent, home):
    """The kernel's limit on file size stands in for a full disk, and spares the database."""
    path = write(agent.directory / "big.txt", b"x" * 16 * 2**20)
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (15 * 2**20, before[1]))
    try:
        answer = reply(f"📎DELIVER:{path}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)
    assert "“big.txt” was not sent. It could not be archived" in answer["text"]
    assert list(agent.archive_directory.iterdir()) == []
    assert not (home / "artifacts.jsonl").exists()


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        ('{"agent": "sales", "text": ', 400, "parse_error", "JSON"),
        ("[" * 100_000, 400, "parse_error", "nested"),
        ("[]", 400, "invalid", "dictionary"),
        ({"text": "hi"}, 400, "invalid", "agent"),
        ({"agent": "sales"}, 400, "invalid", "text"),
        ({"agent": "sales", "text": 7}, 400, "invalid", "text"),
        ({"agent": "sales", "text": "\ud800"}, 400, "invalid", "text"),
        ({"agent": "nobody", "text": "hi"}, 404, "not_found", "agent"),
        ({"agent": "legal", "text": "hi"}, 404, "not_found", "agent"),
        ({"agent": "_shared", "text": "hi"}, 404, "not_found", "agent"),
        ({"agent": "sales", "text": "hi", "channel": "theirs", "chat": "1"}, 404, "not_found", "channel"),
        ({"agent": "sales", "text": "hi", "channel": "tg"}, 400, "invalid", "chat"),
        ({"agent": "sales", "text": "hi", "turn": "7"}, 404, "not_found", "turn"),
        ({"agent": "sales", "text": "檔" * (2**20 // 3 + 1)}, 413, "too_large", "1 MiB"),
        ({"agent": "sales", "text": "x" * 2**23}, 413, "too_large", "MiB"),
        ({"agent": "sales", "text": "📎DELIVER:/a.pdf\n" * 51}, 400, "too_many_markers", "50"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_its_cause_and_stores_nothing(api, telegram, body, status, code, cause):
    Channel.objects.create(id="theirs", kind="telegram", agent=Agent.objects.create(id="legal"))
    data = body if isinstance(body, str) else json.dumps(body)
    answer = api.post("/api/replies", data, content_type="application/json")
    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert cause in answer.json()["error"]
    assert not Reply.objects.exists()


def test_a_text_of_exactly_the_limit_is_taken(reply):
    assert len(reply("\x01" * 2**20)["text"]) == 2**20


def test_a_reply_to_a_turn_goes_where_the_turn_came_from_and_closes_it(reply, api, agent, telegram):
    turn = api.post(
        "/api/turns",
        {"agent": "sales", "text": "hi", "thread": telegram.thread, "task_id": "t", **telegram.to},
    )
    answer = reply(f"Here.\n📎DELIVER:{write(agent.directory / 'a.pdf')}", turn=turn.json()["id"])
    assert [(each.chat, each.thread) for each in telegram.received] == [(telegram.chat, telegram.thread)] * 2
    assert answer["deliveries"][0]["file"]["task_id"] == "t"
    assert Turn.objects.get().closed_at is not None


def test_with_send_text_off_only_the_files_are_posted(reply, agent, telegram, drain):
    text = f"Here.\n📎DELIVER:{write(agent.directory / 'a.pdf')}\n📎DELIVER:{agent.directory}/gone.pdf"
    answer = reply(text, send_text=False, **telegram.to)
    drain()
    assert ([file.name for file in telegram.files], telegram.texts) == (["a.pdf"], [])
    assert "gone.pdf" in answer["text"]
    assert answer["text_status"] is None


@pytest.mark.parametrize(
    ("field", "format"), [("file", "multipart"), ("files[]", "multipart"), ("files", "json")]
)
def test_a_file_in_the_wrong_field_is_an_error_and_not_a_loss(api, field, format):
    file = SimpleUploadedFile("a.pdf", pdf_bytes()) if format == "multipart" else "/tmp/a.pdf"
    answer = api.post("/api/replies", {"agent": "sales", "text": "Here.", field: [file]}, format=format)
    assert (answer.status_code, "`files`" in answer.json()["error"]) == (400, True)


def test_uploaded_files_are_delivered_and_markers_may_name_them(api, telegram):
    files = [
        ("合約.docx", docx_bytes()),
        ("b.pdf", pdf_bytes("1")),
        ("b.pdf", pdf_bytes("2")),
        ("empty.pdf", b""),
    ]
    form = {
        "agent": "sales",
        "text": "Here.\n📎DELIVER:/on/another/host/b.pdf\n📎DELIVER:C:\\out\\合約.docx",
        "files": [SimpleUploadedFile(name, content) for name, content in files],
    }
    answer = api.post("/api/replies", form | telegram.to, format="multipart").json()
    assert [(file.name, file.data) for file in telegram.files] == [files[1], files[0], files[2]]
    assert [each["status"] for each in answer["deliveries"]] == ["sent", "sent", "sent", "refused"]
    assert {each.origin for each in Artifact.objects.all()} == {"declared"}
    assert [text.text for text in telegram.texts] == [
        "Here.\n\n⚠️ “empty.pdf” was not sent. The file is empty."
    ]


def test_a_repeated_key_gives_the_first_result_and_sends_nothing_more(reply, api, agent, telegram):
    text, key = f"Here.\n📎DELIVER:{write(agent.directory / 'a.pdf')}", {"Idempotency-Key": "k1"}
    first = reply(text, key, **telegram.to)
    assert reply(text, key, **telegram.to) == first
    other = api.post("/api/replies", {"agent": "sales", "text": "Something else."}, headers=key)
    assert (other.status_code, other.json()["code"]) == (422, "idempotency_key_reused")
    assert len(telegram.received) == 2


def test_a_corrected_upload_under_a_used_key_is_an_error_and_not_a_loss(api):
    def post(version):
        form = {"agent": "sales", "files": SimpleUploadedFile("a.pdf", pdf_bytes(version))}
        return api.post("/api/replies", form, format="multipart", headers={"Idempotency-Key": "k1"})

    assert [post(version).status_code for version in "112"] == [201, 201, 422]
    assert Artifact.objects.get().size == len(pdf_bytes("1"))


@pytest.mark.django_db(transaction=True)
def test_repeats_that_arrive_together_send_once_and_all_get_the_result(reply, agent, telegram):
    text = f"Here.\n📎DELIVER:{write(agent.directory / 'a.pdf')}"

    def post(_):
        try:
            return reply(text, {"Idempotency-Key": "k1"}, **telegram.to)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(post, range(6)))
    assert answers == [answers[0]] * 6
    assert answers[0]["deliveries"][0]["status"] == "sent"
    assert len(telegram.received) == 2
