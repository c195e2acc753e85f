"""Wherever staff choose a file or a recipient, they see whose file it is."""

import io
import zipfile

import pytest

from artifacts.models import SHARED, Agent, Artifact, Origin, Task
from artifacts.system.places import EVERY_CHAT, NO_CHAT, UNKNOWN_CHAT
from artifacts.tasks import rounds
from delivery.models import Channel, Chat, Delivery, Status
from tests.documents import pdf_bytes, write

FILES = "/admin/artifacts/artifact/"
DELIVERIES = "/admin/delivery/delivery/"


@pytest.fixture
def chats(agent, telegram):
    names = zip(telegram.chats, ("Alice", "Bob"), strict=False)
    return [Chat.objects.at(agent, Channel.objects.get(), external_id, name) for external_id, name in names]


@pytest.fixture
def orders(keep, chats):
    """Alice's and Bob's."""
    return [keep("orders.pdf", pdf_bytes(c.name), origin=Origin.UPLOADED, chat=c.key) for c in chats]


@pytest.fixture
def held(reply, agent, chats, drain):
    """A forgotten file that either chat's turn may have written, held from Alice's."""
    write(agent.directory / "payslip.pdf")
    reply("Hello.", channel="tg", chat=chats[1].external_id)
    reply("We accept PDF orders.", channel="tg", chat=chats[0].external_id)
    drain()
    return Delivery.objects.get(status=Status.HELD)


def owners(page):
    return [owner.text_content().strip() for owner in page.find_class("owner")]


def warning(page):
    return "".join(page.xpath("//*[@id='not-its-own']/text()"))


def unzipped(answer):
    with zipfile.ZipFile(io.BytesIO(answer.getvalue())) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


@pytest.mark.parametrize(
    ("key", "shown"),
    [
        (None, "Alice"),
        (EVERY_CHAT, "For all chats"),
        (UNKNOWN_CHAT, "Chat not known"),
        (NO_CHAT, "No chat"),
        ("turn-0123", "No chat"),
        ("0123456789abcdef", "Unlisted chat"),
    ],
)
def test_every_page_on_a_file_says_whose_it_is(manager, keep, agent, chats, key, shown):
    task = Task.objects.create(id="t1", agent=agent)
    file = keep("a.pdf", task=task, chat=chats[0].key if key is None else key)
    steps = ["pane/", "send/", f"send/{chats[1].pk}/", "erase/"]
    for url in (FILES, "/admin/artifacts/task/t1/change/", *(f"{FILES}{file.pk}/{step}" for step in steps)):
        assert owners(manager.read(url)) == [shown], url
    assert f"Belongs to {shown}" in manager.words(f"{FILES}{file.pk}/change/")


def test_a_chat_that_the_viewer_may_not_see_is_not_named(manager, api, keep, other_agent, chats):
    secret = Chat.objects.at(other_agent, None, "secret-id", "Secret")
    keep("shared.pdf", owner=Agent.objects.get_or_create(pk=SHARED)[0], chat=secret.key)
    keep("own.pdf", chat=chats[0].key)
    keep("all.pdf", chat=EVERY_CHAT)
    assert owners(manager.read(FILES)) == ["For all chats", "Alice", "Unlisted chat"]
    assert [file["chat"] for file in api.get("/api/files").json()["files"]] == [
        None,
        chats[0].external_id,
        None,
    ]


def test_bobs_namesake_is_not_offered_to_alice_and_cannot_be_slipped_in(manager, orders, chats, telegram):
    url = f"{FILES}{orders[0].pk}/send/{chats[0].pk}/"
    page = manager.read(url)
    assert (page.xpath("//input[@name='version']/@value"), warning(page)) == ([str(orders[0].pk)], "")
    manager.post(url, {"once": page.xpath("//input[@name='once']/@value")[0], "version": orders[1].pk})
    assert telegram.files == []


def test_a_file_can_go_to_another_chat_after_a_warning(manager, orders, chats, telegram):
    choice = manager.words(f"{FILES}{orders[1].pk}/send/")
    assert choice.index("The chat that it belongs to Bob") < choice.index("Other chats Alice")
    url = f"{FILES}{orders[1].pk}/send/{chats[0].pk}/"
    page = manager.read(url)
    assert warning(page).startswith("This file belongs to another chat: Bob.")
    manager.post(url, {"once": page.xpath("//input[@name='once']/@value")[0], "version": orders[1].pk})
    assert [(file.chat, file.data) for file in telegram.files] == [(chats[0].external_id, pdf_bytes("Bob"))]


def test_the_chat_filter_finds_a_file_that_was_made_for_the_chat_and_never_sent(reader, keep, chats):
    for chat in chats:
        keep(f"{chat.name}.pdf", chat=chat.key)
    assert reader.listed(chat=chats[0].pk) == ["Alice.pdf"]


def test_a_zip_tells_namesakes_of_different_chats_apart(reader, keep, orders, chats):
    keep("alone.pdf", chat=chats[0].key)

    def download():
        return unzipped(reader.post(f"{FILES}zip/", {"file": Artifact.objects.values_list("pk", flat=True)}))

    assert download() == {
        "alone.pdf": pdf_bytes("alone.pdf"),
        "orders (Alice).pdf": pdf_bytes("Alice"),
        "orders (Bob).pdf": pdf_bytes("Bob"),
    }
    Chat.objects.update(name="../a/b")
    assert set(download()) == {"alone.pdf", *(f"orders (.._a_b {chat.external_id}).pdf" for chat in chats)}


def test_a_tasks_zip_holds_its_own_file_and_marks_the_inferred(reader, keep, agent, chats):
    task = Task.objects.create(id="t1", agent=agent)
    rounds.claim(task)
    keep("offer.pdf", pdf_bytes("own"), task=task, chat=chats[0].key)
    keep("offer.pdf", pdf_bytes("other"), chat=chats[1].key)
    keep("notes.pdf")
    assert unzipped(reader.get("/admin/artifacts/task/t1/zip/")) == {
        "offer.pdf": pdf_bytes("own"),
        "offer (Bob, inferred).pdf": pdf_bytes("other"),
        "notes (inferred).pdf": pdf_bytes("notes.pdf"),
    }


def test_a_held_file_is_sent_after_all_once_and_after_a_warning(manager, held, telegram, drain):
    url = f"{DELIVERIES}{held.pk}/change/"
    assert owners(manager.read(DELIVERIES)) == ["Chat not known"]
    assert "has been in" not in manager.words(f"{FILES}{held.artifact_id}/send/")
    assert warning(manager.read(url)).startswith("It is not known whose file this is.")
    first = manager.post(url, {"action": "resend"})
    drain()
    second = manager.post(url, {"action": "resend"})
    drain()
    assert first.url == second.url == f"{DELIVERIES}{held.resent_as.pk}/change/"
    assert len(telegram.files) == 1
    assert manager.read(url).xpath("//*[@id='sent-again']/a/@href | //button[@value='resend']") == [first.url]


@pytest.mark.parametrize("everything", [False, True])
def test_the_lists_action_posted_twice_sends_one_copy(manager, held, telegram, drain, everything):
    twin = Delivery.objects.create(
        reply=held.reply, artifact=held.artifact, status=Status.HELD, next_attempt_at=None
    )
    posted = {"action": "resend", "_selected_action": [held.pk, twin.pk], "select_across": int(everything)}
    pages = []
    for _click in range(2):
        pages.append(manager.post(DELIVERIES, {**posted, "index": 0}, follow=True).text)
        drain()
    assert len(telegram.files) == 1
    assert ["goes to Alice, though" in page for page in pages] == [True, False]
