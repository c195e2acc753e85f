"""A note is true when it is posted, and shows nothing of the server or of another chat."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from artifacts.models import Artifact
from artifacts.store.erase import erase
from delivery.models import Channel, Chat, Delivery, Message, Status
from delivery.outbound import outbox
from tests.documents import pdf_bytes, write
from tests.platforms import SERVERS, Fault, Text


@pytest.fixture
def declaration(agent):
    return f"Here it is.\n📎DELIVER:{write(agent.directory / 'a.pdf')}"


@pytest.fixture
def outage(reply, telegram, declaration, drain):
    """The file and the text, with its note, have each met a 503."""
    telegram.fail(Fault.SERVER_ERROR)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    reply(declaration, **telegram.to)
    assert "is delayed" in Message.objects.get().text


@pytest.fixture
def feishu(agent):
    """A platform that drops repeats, so that a message in doubt is posted again."""
    with SERVERS["feishu"]() as server:
        Channel.objects.create(id="fs", kind="feishu", agent=agent, config=server.config)
        server.to = {"channel": "fs", "chat": server.chat}
        yield server


def words(platform):
    return [part.text for part in platform.texts]


def test_a_file_that_has_arrived_is_not_called_delayed(outage, telegram, drain):
    drain()
    assert (words(telegram), len(telegram.files)) == (["Here it is."], 1)


def test_nor_is_one_that_was_erased(outage, telegram, drain):
    erase(Artifact.objects.get(), "mei")
    drain()
    assert (words(telegram), telegram.files) == (["Here it is."], [])


def test_one_that_has_failed_since_is_called_failed(outage, telegram, drain):
    telegram.fail(Fault.REFUSE)
    drain()
    [text] = words(telegram)
    assert text.startswith("Here it is.\n\n⚠️ “a.pdf” could not be delivered.")
    assert "delayed" not in text


def test_a_message_that_was_only_a_note_goes_with_the_note(reply, agent, telegram, drain):
    telegram.fail(Fault.SERVER_ERROR)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    reply(f"📎DELIVER:{write(agent.directory / 'a.pdf')}", **telegram.to)
    drain()
    assert (words(telegram), len(telegram.files), Message.objects.count()) == ([], 1, 0)


def test_a_failure_is_not_announced_once_staff_have_sent_the_file_again(reply, telegram, declaration, drain):
    telegram.fail(Fault.REFUSE)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    reply(declaration, **telegram.to)
    outbox.resend(Delivery.objects.get(), "mei")
    drain()
    assert (words(telegram), len(telegram.files)) == (["Here it is."], 1)


@pytest.mark.parametrize("fault", [Fault.REFUSE, Fault.TOO_LARGE])
def test_a_revoked_link_is_not_posted(reply, telegram, declaration, drain, fault):
    telegram.fail(fault)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    reply(declaration, **telegram.to)
    Delivery.objects.update(link_revoked=True)
    drain()
    [text] = words(telegram)
    assert "link" not in text


def test_a_link_that_stands_in_for_a_file_outlives_the_outage(reply, telegram, declaration, drain, client):
    telegram.fail(Fault.TOO_LARGE)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    [linked] = reply(declaration, **telegram.to)["deliveries"]
    Delivery.objects.update(link_expires_at=timezone.now() - timedelta(seconds=1))
    drain()
    assert linked["link"] in words(telegram)[0]
    assert client.get(linked["link"]).status_code == 200


def test_a_message_in_doubt_goes_again_unchanged_and_before_its_file(reply, feishu, declaration, drain):
    feishu.fail(Fault.SERVER_ERROR)
    feishu.fail(Fault.HANG_UP, on=Text, times=2)
    reply(declaration, **feishu.to)
    first = Message.objects.get()
    drain()
    last, delivery = Message.objects.get(), Delivery.objects.get()
    assert (last.status, last.key, last.text, last.attempts) == (Status.SENT, first.key, first.text, 3)
    assert (words(feishu), delivery.status) == ([first.text], Status.SENT)
    assert last.updated_at < delivery.updated_at


def test_a_message_in_doubt_whose_note_has_become_false_is_not_posted_again(
    reply, feishu, declaration, drain
):
    feishu.fail(Fault.SERVER_ERROR)
    feishu.fail(Fault.HANG_UP, on=Text)
    reply(declaration, **feishu.to)
    erase(Artifact.objects.get(), "mei")
    drain()
    assert Message.objects.values_list("status", "attempts").get() == (Status.UNCONFIRMED, 1)


def test_notes_that_fill_several_messages_are_each_posted_once_and_whole(reply, agent, telegram, drain):
    names = [f"{number:02}{'x' * 150}.pdf" for number in range(30)]
    telegram.fail(Fault.SERVER_ERROR, on=Text, times=2)
    reply("\n".join(["y" * 5000, *(f"📎DELIVER:{agent.directory / name}" for name in names)]), **telegram.to)
    drain()
    notes = [part for text in words(telegram) for part in text.split("\n\n") if not part.startswith("y")]
    assert notes == [f"⚠️ “{name}” was not sent. There is no such file.\nLocation: {name}" for name in names]
    assert "".join(words(telegram)).count("y") == 5000


@pytest.mark.parametrize("marked", [True, False])
def test_a_message_that_an_earlier_release_left_waiting_goes(outage, telegram, drain, marked):
    Message.objects.update(note_lines=0, tells={})
    stored = Message.objects.get().text
    if marked:
        import_module("delivery.migrations.0005_resends_and_notes").mark_notes(apps, None)
    drain()
    assert words(telegram) == ["Here it is." if marked else stored]


def test_a_note_names_a_place_within_the_workspace_or_none(reply, agent, telegram, home):
    own, other = (Chat.objects.at(agent, Channel.objects.get(), chat).key for chat in telegram.chats[:2])
    paths = [
        write(agent.directory / "chats" / own / "out/empty.pdf", b""),
        write(agent.directory / "chats" / other / "passport.pdf"),
        home / "elsewhere.pdf",
        r"C:\Users\me\windows.pdf",
    ]
    answer = reply("\n".join(f"📎DELIVER:{path}" for path in paths), channel="tg", chat=telegram.chats[0])
    assert words(telegram) == [answer["text"]]
    assert answer["text"].split("\n\n") == [
        "⚠️ “empty.pdf” was not sent. The file is empty.\nLocation: out/empty.pdf",
        "⚠️ A file was not sent. It belongs to another chat, or cannot be shown to belong to this one.",
        "⚠️ “elsewhere.pdf” was not sent. The path is outside the agent's directory.",
        "⚠️ “windows.pdf” was not sent. The path is not absolute.",
    ]


@pytest.mark.parametrize(("made", "named", "rest"), [(4, 1, []), (5, 2, []), (15, 10, ["…and 2 more"])])
def test_the_chat_hears_once_of_the_files_beyond_the_sweeps_three(
    reply, agent, telegram, drain, made, named, rest
):
    names = {write(agent.directory / f"invoice-{n}.pdf", pdf_bytes(str(n))).name for n in range(made)}
    answer = reply("The invoices are ready.", **telegram.to)
    telegram.fail(Fault.SERVER_ERROR, on=Text)
    drain()
    outbox.make_due(answer["id"])
    drain()
    _text, note = words(telegram)
    headline, *lines = note.split("\n")
    assert headline.startswith(f"📄 {made - 3} more file")
    assert "Ask for" in headline
    assert (
        len({line.removeprefix("• ") for line in lines} & (names - {f.name for f in telegram.files})) == named
    )
    assert lines[named:] == rest


def test_the_chat_hears_nothing_of_a_file_that_may_be_another_chats(reply, agent, telegram, drain):
    reply("Hello.", channel="tg", chat=telegram.chats[1])
    write(agent.directory / "payslip.pdf")
    reply("We accept PDF orders.", channel="tg", chat=telegram.chats[0])
    drain()
    assert Delivery.objects.get().cause == "other_turn"
    assert words(telegram) == ["Hello.", "We accept PDF orders."]
