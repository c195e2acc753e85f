"""Tasks, deliveries and chats."""

import io
import zipfile
from urllib.parse import urlsplit

import pytest

from artifacts.models import Change, Origin, Task
from delivery.models import Chat, Delivery, Status
from tests.documents import pdf_bytes, write
from tests.platforms.standin import Fault, Text

DELIVERIES = "/admin/delivery/delivery/"


@pytest.mark.parametrize("task_id", ["a_5F b", "報價?#%2F", "<b>"])
def test_a_task_opens_from_the_list_whatever_its_id(reader, agent, task_id):
    Task.objects.create(id=task_id, agent=agent)

    [link] = reader.read("/admin/artifacts/task/").xpath("//tbody//a/@href")

    for tab in ("artifacts", "rounds", "changes", "no such tab"):
        assert reader.read(link, tab=tab).findtext(".//h1") == task_id


def test_a_file_that_was_never_archived_shows_its_path_and_is_named_in_the_zip(reader, keep, agent):
    task = Task.objects.create(id="t1", title="Q3/Q4", agent=agent)
    for version in ("old", "new"):
        keep("報告.pdf", pdf_bytes(version), task=task)
    keep("報告.pdf", pdf_bytes("theirs"), task=task, origin=Origin.UPLOADED)
    path = str(agent.directory / "摘要.docx")
    Change.objects.create(task=task, agent=agent, path=path, op="write")

    produced, *archived = reader.read("/admin/artifacts/task/t1/change/").xpath("//tbody/tr")
    answer = reader.get("/admin/artifacts/task/t1/zip/")

    assert (produced.xpath(".//@href"), produced.findtext(".//code")) == ([], path)
    assert [row.get("class") for row in archived] == [None, None, "earlier"]
    assert path in reader.words("/admin/artifacts/task/t1/change/", tab="changes")
    assert "Q3_Q4.zip" in answer["Content-Disposition"]
    with zipfile.ZipFile(io.BytesIO(b"".join(answer.streaming_content))) as bundle:
        *files, note = map(bundle.read, bundle.namelist())
    assert files == [pdf_bytes("theirs"), pdf_bytes("new")]
    assert note.decode().startswith("摘要.docx: No copy was archived.")


def act(visitor, action):
    chosen = list(Delivery.objects.values_list("pk", flat=True))
    return visitor.post(DELIVERIES, {"action": action, "_selected_action": chosen}, follow=True).text


@pytest.mark.parametrize("status", [Status.FAILED, Status.HELD])
def test_resend_sends_what_has_a_copy_and_counts_what_has_none(
    manager, reply, agent, telegram, drain, status
):
    telegram.fail(Fault.REFUSE)
    reply(
        f"📎DELIVER:{write(agent.directory / 'a.pdf')}\n📎DELIVER:{agent.directory}/none.pdf", **telegram.to
    )
    listed = manager.words(DELIVERIES)
    assert "Failed" in listed
    assert "The platform rejected it" not in manager.words(DELIVERIES, status__exact="refused")
    assert "The platform rejected it" in listed
    Delivery.objects.filter(status=Status.FAILED).update(status=status)

    page = act(manager, "resend")
    drain()

    assert "1 file was queued for sending." in page
    assert "1 file was left out" in page
    assert [file.name for file in telegram.files] == ["a.pdf"]


def test_a_revoked_link_stops_opening(manager, client, reply, agent):
    link = urlsplit(reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}")["deliveries"][0]["link"]).path
    assert client.get(link).status_code == 200

    assert "1 link was revoked." in act(manager, "revoke")

    assert client.get(link).status_code == 410
    assert "There was no link to revoke." in act(manager, "revoke")


def test_resend_and_revoke_need_the_permission_to_send(reader, reply, agent):
    reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}")
    before = Delivery.objects.values().get()

    for action in ("resend", "revoke"):
        act(reader, action)
        assert reader.post(f"{DELIVERIES}{before['id']}/change/", {"action": action}).status_code == 403

    assert Delivery.objects.values().get() == before


def test_a_text_that_failed_is_listed_with_its_reason(reader, reply, telegram):
    telegram.fail(Fault.REFUSE, on=Text)
    reply("Good morning", **telegram.to)

    row = (
        reader.read("/admin/delivery/message/", status__exact="failed").xpath("//tbody/tr")[0].text_content()
    )

    assert "Good morning" in row
    assert "The platform rejected it" in row


def test_renaming_a_chat_changes_only_its_name(manager, member, agent):
    chat = Chat.objects.at(agent, None, "c1")
    url = f"/admin/delivery/chat/{chat.pk}/change/"

    manager.post(url, {"name": "大同商行", "external_id": "c2"})
    member.groups.clear()

    assert manager.post(url, {"name": "other"}).status_code == 403
    assert Chat.objects.values_list("name", "external_id").get() == ("大同商行", "c1")


@pytest.mark.parametrize(
    "url", ["/admin/artifacts/task/", "/admin/artifacts/tombstone/", DELIVERIES, "/admin/delivery/chat/"]
)
def test_a_list_can_be_narrowed_to_an_agent_and_survives_any_query(reader, member, other_agent, url):
    other_agent.members.add(member)

    assert "payroll" in reader.words(url)
    for query in ({"agent": "payroll"}, {"agent": "\0"}, {"q": "\0"}, {"q": "報價"}, {"o": "9"}, {"p": "x"}):
        assert reader.get(url, query, follow=True).status_code == 200
