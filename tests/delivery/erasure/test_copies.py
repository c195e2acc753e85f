import hashlib
import os

import pytest

from artifacts.models import SHARED, Agent, Artifact, Tombstone
from artifacts.store.erase import erase
from artifacts.system.places import EVERY_CHAT
from delivery.erasure.walking import remove_tree
from delivery.models import Document, Profile
from delivery.outbound.replies import send_archived
from tests.archives import uploaded
from tests.delivery.erasure.conftest import files_in
from tests.documents import write

ORDERS, OTHER = b"item,count\ntea,3\n", b"item,count\ntea,4\n"


def test_with_no_options_every_copy_in_the_workspace_goes_whatever_its_name(alice, agent):
    alice.says("hello")
    file = alice.gets("orders.csv", ORDERS)
    Artifact.objects.update(source_path="/an/old/home/agents/sales/orders.csv")
    for path in ("deep/er/renamed.bin", ".home/cache/1", "../set-aside/orders.csv", "../shared/x.csv"):
        write(alice.workspace / path, ORDERS)
    write(alice.workspace / "draft.csv", OTHER)
    assert f"attachments/{file.name}" in alice.files()
    erase(file, "mei")
    assert files_in(agent.directory) == [f"chats/{alice.key}/draft.csv"]
    assert Tombstone.objects.get().chat == alice.key


def test_its_copy_in_attachments_goes_even_if_the_agent_changed_it(alice):
    file = alice.says(files={"orders.csv": ORDERS})
    write(alice.workspace / "attachments" / file.name, ORDERS + b"coffee,1\n")
    erase(file, "mei")
    assert alice.files() == []


def test_another_chats_own_file_with_the_same_bytes_stays(alice, bob, person):
    file, his = (each.says(files={"orders.csv": ORDERS}) for each in (alice, bob))
    carol, dave = person("carol"), person("dave")
    for each in (carol, dave):
        each.says("hello")
    for each in (bob, carol):
        send_archived(file, each.chat, "", "mei")
        assert f"attachments/{file.name}" in each.files()
    for each in (bob, carol, dave):
        write(each.workspace / "mine.csv", ORDERS)
    erase(file, "mei", versions=True)
    assert files_in(bob.workspace) == [f"attachments/{his.name}", "mine.csv"]
    assert (files_in(carol.workspace), files_in(dave.workspace)) == ([], ["mine.csv"])


@pytest.mark.parametrize("asked", [False, True])
def test_the_agents_own_file_goes_only_when_asked_and_another_chats_copy_of_it_never(
    alice, bob, agent, asked
):
    prices = write(agent.directory / "lists" / "prices.csv", ORDERS)
    for each in (alice, bob):
        each.says("prices?")
    hers, his = (each.hears(path=prices) for each in (alice, bob))
    (bob.workspace / "lists").mkdir()
    (link := bob.workspace / "lists" / "prices.csv").symlink_to(prices)
    assert (alice.files(), len(bob.files())) == ([f"attachments/{hers.name}"], 2)
    erase(hers, "mei", working_copy=asked)
    assert (prices.exists(), link.is_symlink(), alice.files()) == (not asked, not asked, [])
    assert (bob.workspace / "attachments" / his.name).read_bytes() == ORDERS


def test_a_shared_files_copies_go_from_every_agents_workspaces(alice, person, member):
    legal = Agent.objects.create(id="legal")
    legal.members.add(member)
    lee, file = person("lee", legal), uploaded(Agent(pk=SHARED), "terms.csv", ORDERS, chat=EVERY_CHAT)
    for each in (alice, lee):
        each.says("hello")
        send_archived(file, each.chat, "", "mei")
        write(each.workspace / "copy.csv", ORDERS)
        assert len(each.files()) == 2
    erase(file, "mei")
    assert (files_in(alice.workspace), files_in(lee.workspace)) == ([], [])


def test_in_a_shared_workspace_another_chats_twin_stays(alice, bob, agent):
    Profile.objects.create(agent=agent, shared_workspace=True)
    for each in (alice, bob):
        each.says("hello")
    hers, his = alice.gets("hers.csv", ORDERS), bob.gets("his.csv", ORDERS)
    assert len({*alice.files(), *bob.files()}) == 4
    erase(hers, "mei")
    assert files_in(bob.workspace) == [f"attachments/{his.name}", "his.csv"]


def test_a_document_goes_with_its_row_unless_it_is_another_chats(alice, bob, agent):
    for each, name in ((alice, "hers.csv"), (bob, "his.csv")):
        each.says("hello")
        Document.objects.create(agent=agent, path=name, sha256=hashlib.sha256(ORDERS).hexdigest())
        each.hears(path=write(agent.directory / name, ORDERS))
    erase(Artifact.objects.get(display_name="hers.csv"), "mei", working_copy=True)
    assert (
        [path.name for path in agent.directory.glob("*.csv")] == [Document.objects.get().path] == ["his.csv"]
    )


def test_no_link_is_followed_and_no_folder_hides_a_copy(alice, tmp_path):
    file, outside = alice.says(files={"orders.csv": ORDERS}), write(tmp_path / "outside" / "o.csv", ORDERS)
    (alice.workspace / "folder").symlink_to(outside.parent)
    (alice.workspace / "file.csv").symlink_to(outside)
    os.mkfifo(alice.workspace / "pipe")
    hidden = write(alice.workspace / "locked" / "o.csv", ORDERS)
    hidden.chmod(0)
    hidden.parent.chmod(0)
    erase(file, "mei")
    assert hidden.parent.stat().st_mode & 0o777 == 0
    hidden.parent.chmod(0o700)
    assert (hidden.exists(), outside.exists()) == (False, True)


def test_a_tree_of_any_depth_is_removed(tmp_path):
    folder = os.open(tmp_path, os.O_RDONLY)
    for _ in range(3000):
        os.mkdir("d", dir_fd=folder)
        inner = os.open("d", os.O_RDONLY, dir_fd=folder)
        os.close(folder)
        folder = inner
    os.close(folder)
    remove_tree(tmp_path, ["d"])
    assert not (tmp_path / "d").exists()
