"""What a marker can give a chat."""

import io
import os
import time

import pytest
from django.core.management import call_command
from rest_framework.test import APIClient

from artifacts.models import ApiKey, Artifact, Origin
from artifacts.store.archive import Provenance, archive_upload
from artifacts.system.places import EVERY_CHAT
from delivery.models import Chat, Profile, Reply, Turn
from delivery.outbound.replies import send_archived
from tests.documents import pdf_bytes, write

PASSPORT = ("護照.pdf", pdf_bytes("Alice's passport"))


def upload(chat, agent):
    """The archived copy and the workspace's."""
    name = chat.begin(PASSPORT)["attachments"][0]["name"]
    return agent.archive_directory / name, chat.directory / "attachments" / name


def test_overlapping_turns_that_write_one_name_each_get_their_own(alice, bob):
    for chat in (alice, bob):
        write(chat.directory / "quotation.pdf", pdf_bytes(chat.chat))
    for chat in (alice, bob):
        assert chat.gets(chat.directory / "quotation.pdf") == pdf_bytes(chat.chat)


def test_the_system_prompt_is_the_same_for_every_chat_and_the_prompt_names_the_workspace(alice, bob, chat):
    first = alice.turn
    assert first["system_prompt"] == alice.begin()["system_prompt"] == bob.turn["system_prompt"]
    assert first["directory"] == alice.turn["directory"] != bob.turn["directory"]
    assert first["directory"] in first["prompt"]
    assert chat("").directory != chat("").directory


def test_threads_share_their_chats_workspace(alice, api):
    turn = api.post("/api/turns", {"agent": "sales", "text": "Hi", "chat": "alice", "thread": "7"}).json()
    assert turn["directory"] == str(alice.directory)


@pytest.mark.parametrize("name", ["../../x", "/", "a/b", "..", "x" * 255, "Ａ"])
def test_no_chats_id_chooses_its_folder(chat, agent, name):
    assert chat(name).directory.parent == agent.directory / "chats"


def test_another_chats_file_is_refused_by_every_way_to_it(alice, bob, agent):
    archived, copy = upload(alice, agent)
    written = write(alice.directory / "draft.pdf")
    (bob.directory / "link.pdf").symlink_to(archived)
    (bob.directory / "door").symlink_to(alice.directory)
    (agent.directory / "own.pdf").symlink_to(written)
    for path in (
        *(archived, copy, written, bob.directory / "link.pdf", bob.directory / "door/draft.pdf"),
        *(agent.directory / "own.pdf", f"{bob.directory}/../{alice.directory.name}/draft.pdf"),
        *(alice.directory / "absent.pdf", agent.archive_directory / "1700000000000_absent.pdf"),
    ):
        assert bob.gets(path) == "other_chat", path
    assert alice.gets(archived) == alice.gets(copy) == PASSPORT[1]


def test_a_reply_that_names_its_chat_and_no_turn_has_the_same_fence(alice, bob, reply):
    marker = f"📎DELIVER:{write(alice.directory / 'draft.pdf')}"
    assert reply(marker, chat="bob")["deliveries"][0]["code"] == "other_chat"
    assert reply(marker, chat="alice")["deliveries"][0]["status"] == "linked"


def test_a_reply_with_no_chat_gives_its_caller_any_file_which_stays_that_chats(alice, bob, reply, agent):
    (delivery,) = reply(f"📎DELIVER:{write(alice.directory / 'draft.pdf')}")["deliveries"]
    archived = agent.archive_directory / delivery["file"]["name"]
    assert (bob.gets(archived), alice.gets(archived)) == ("other_chat", archived.read_bytes())


def test_turns_with_no_chat_are_chats_of_their_own(chat, agent):
    one, two = chat(""), chat("")
    archived, copy = upload(one, agent)
    assert two.gets(archived) == two.gets(copy) == "other_chat"
    assert one.gets(archived) == PASSPORT[1]
    assert "pdf" not in chat("").turn["prompt"]


def test_the_agents_own_files_go_to_every_chat_but_never_its_state(alice, bob, agent):
    prices = write(agent.directory / "lists/prices.pdf")
    assert alice.gets(prices) == bob.gets(prices) == prices.read_bytes()
    for path in (agent.directory / "memory/a.pdf", alice.directory / ".home/a.pdf"):
        assert alice.gets(write(path)) == "private"
    assert alice.gets(write(agent.directory / "chats/loose.pdf")) == "other_chat"


def test_what_staff_sent_to_a_chat_or_uploaded_for_all_is_admitted(alice, bob, chat, agent):
    archived, _copy = upload(alice, agent)
    send_archived(Artifact.objects.get(), Chat.objects.get(external_id="bob"), "", "manager")
    assert (bob.gets(archived), chat("carol").gets(archived)) == (PASSPORT[1], "other_chat")
    terms = archive_upload(
        io.BytesIO(pdf_bytes()), "terms.pdf", Provenance(agent, Origin.UPLOADED, chat=EVERY_CHAT)
    )
    assert alice.gets(terms.path) == bob.gets(terms.path) == pdf_bytes()


@pytest.mark.parametrize("backfilled", [False, True])
@pytest.mark.parametrize("archive", ["attachments", "agents/sales/attachments"])
def test_a_file_of_an_unknown_chat_is_admitted_only_while_there_is_one(
    alice, chat, home, archive, backfilled
):
    first, second = (write(home / archive / f"170000000000{n}_old.pdf") for n in (1, 2))
    placed = write(home / archive / "price list.pdf")
    os.utime(placed, (time.time() - 60,) * 2)
    if backfilled:
        call_command("backfill", verbosity=0)
    assert alice.gets(first) == first.read_bytes()
    bob = chat("bob")
    assert bob.gets(first) == bob.gets(second) == alice.gets(second) == "other_chat"
    assert alice.gets(first) == first.read_bytes()
    assert alice.gets(placed) == bob.gets(placed) == placed.read_bytes()


def test_what_a_turn_wrote_straight_into_the_archive_is_not_for_all(alice, chat, agent):
    time.sleep(0.02)
    payslip = write(agent.archive_directory / "payslip.pdf")
    time.sleep(0.02)
    bob = chat("bob")
    assert (bob.gets(payslip), alice.gets(payslip)) == ("other_chat", payslip.read_bytes())


@pytest.mark.parametrize("backfilled", [False, True])
def test_the_journal_keeps_a_files_chat_when_the_database_is_lost(alice, chat, agent, backfilled):
    archived, _copy = upload(alice, agent)
    for model in (Reply, Turn, Chat, Artifact):
        model.objects.all().delete()
    if backfilled:
        call_command("backfill", verbosity=0)
    assert (chat("bob").gets(archived), chat("alice").gets(archived)) == ("other_chat", PASSPORT[1])


def test_a_shared_workspace_has_one_folder_and_one_fence(chat, agent):
    Profile.objects.create(agent=agent, shared_workspace=True)
    alice, bob = chat("alice"), chat("bob")
    archived, copy = upload(alice, agent)
    assert alice.directory == bob.directory
    assert bob.gets(archived) == bob.gets(copy) == PASSPORT[1]
    left = write(bob.directory / "left.pdf")
    Profile.objects.update(shared_workspace=False)
    assert bob.gets(left) == "other_chat"


@pytest.mark.parametrize("setting", ["read_paths", "write_paths"])
def test_files_under_a_further_folder_may_be_delivered(alice, agent, reply, tmp_path, setting):
    catalogue = write(tmp_path / "catalogues/2026.pdf")
    assert alice.gets(catalogue) == "outside_fence"
    Profile.objects.create(agent=agent, **{setting: [str(catalogue.parent)]})
    assert alice.gets(catalogue) == catalogue.read_bytes()
    assert reply(f"📎DELIVER:{catalogue}")["deliveries"][0]["status"] == "linked"
    assert alice.gets(write(tmp_path / "beside.pdf")) == "outside_fence"


def test_a_key_can_download_the_shared_file_that_it_can_declare_but_not_list_or_erase_it(agent, home):
    key = APIClient(headers={"Authorization": f"Bearer {ApiKey.objects.issue(agent, '')[1]}"})
    path = write(home / "attachments/1700000000000_terms.pdf")
    (delivery,) = key.post("/api/replies", {"agent": "sales", "text": f"📎DELIVER:{path}"}).json()[
        "deliveries"
    ]
    for url in (delivery["link"], delivery["file"]["download_url"]):
        assert b"".join(key.get(url).streaming_content) == path.read_bytes()
    assert key.get("/api/files").json()["files"] == []
    assert key.delete(f"/api/files?name={path.name}").status_code == 404
