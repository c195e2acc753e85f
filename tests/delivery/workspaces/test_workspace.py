"""What a turn finds in its workspace."""

import os
import shutil

import pytest

from artifacts.models import Artifact
from artifacts.system.places import own_files
from delivery.models import Document
from delivery.workspaces.workspace import workspace_for
from tests.documents import pdf_bytes, write


@pytest.fixture
def workspace(agent):
    return workspace_for(agent, "0123456789abcdef")


def shown(workspace):
    """The files that can be read there by a relative name."""
    workspace.prepare(workspace.own_files())
    walked = os.walk(workspace.directory, followlinks=True)
    paths = (os.path.join(folder, name) for folder, _, names in walked for name in names)
    return {os.path.relpath(path, workspace.directory) for path in paths}


def test_attachments_holds_what_this_chat_sent_and_received_and_nothing_else(alice, bob):
    turn = alice.begin(("訂單.pdf", pdf_bytes("order")))
    assert str(alice.directory / "attachments" / turn["attachments"][0]["name"]) in turn["prompt"]
    alice.gets(write(alice.directory / "quote.pdf", pdf_bytes("quote")))
    alice.begin()
    bob.begin()
    assert {path.read_bytes() for path in alice.directory.glob("attachments/*")} == {
        pdf_bytes("order"),
        pdf_bytes("quote"),
    }
    assert list(bob.directory.glob("attachments/*")) == []


def test_a_declared_copy_goes_under_its_real_name_and_is_archived_again_only_if_changed(alice):
    copy = alice.directory / "attachments" / alice.begin(("訂單.pdf", pdf_bytes()))["attachments"][0]["name"]
    for content, count in ((pdf_bytes(), 1), (pdf_bytes("signed"), 2)):
        (delivery,) = alice.says(f"📎DELIVER:{write(copy, content)}")
        assert (delivery["file"]["display_name"], alice.content(delivery)) == ("訂單.pdf", content)
        assert Artifact.objects.count() == count


def test_a_file_named_like_another_chats_copy_tells_nothing_of_it(alice, bob):
    name = alice.begin(("護照.pdf", pdf_bytes()))["attachments"][0]["name"]
    for folder in ("attachments", f"chats/{alice.directory.name}/attachments"):
        (delivery,) = bob.says(f"📎DELIVER:{write(bob.directory / folder / name, pdf_bytes())}")
        assert delivery["file"]["display_name"] == name


@pytest.mark.parametrize("folder", ["attachments", ".home"])
def test_a_link_in_the_place_of_a_folder_is_not_followed(alice, bob, folder):
    shutil.rmtree(alice.directory / folder)
    (alice.directory / folder).symlink_to(bob.directory / "attachments")
    alice.begin(("a.pdf", pdf_bytes()))
    assert not (alice.directory / folder).is_symlink()
    assert list(bob.directory.glob("attachments/*")) == []


def test_own_files_leave_out_chats_archives_state_and_hidden_names_at_any_depth(agent, workspace):
    own = {"prices.pdf", "lists/a.pdf", "lists/2026/b.pdf", "skills/x/SKILL.md", "lists/chats/c.pdf", "logs"}
    others = {
        ".env",
        "chats/x/a.pdf",
        "attachments/a.pdf",
        "Memory/a.pdf",
        "lists/2026/.git/a",
        "lists/logs/a",
    }
    for name in {*own, *others, "made/a.pdf"}:
        write(agent.directory / name)
    Document.objects.create(agent=agent, path="made/a.pdf")
    assert shown(workspace) == own
    assert agent.directory / "skills" in own_files(agent.directory)


def test_links_follow_the_agents_directory_and_the_chats_own_files_win(agent, workspace):
    for name in ("old.pdf", "prices.pdf", "reports/2026/a.pdf"):
        write(agent.directory / name)
    write(workspace.directory / "prices.pdf", b"this chat's")
    write(workspace.directory / "reports/2026/b.pdf")
    assert shown(workspace) == {"old.pdf", "prices.pdf", "reports/2026/a.pdf", "reports/2026/b.pdf"}
    (agent.directory / "old.pdf").rename(agent.directory / "new.pdf")
    assert shown(workspace) == {"new.pdf", "prices.pdf", "reports/2026/a.pdf", "reports/2026/b.pdf"}
    assert (workspace.directory / "prices.pdf").read_bytes() == b"this chat's"


def test_a_turn_can_write_into_a_folder_that_the_agent_has_too(agent, workspace):
    (agent.directory / "out").mkdir()
    write(agent.directory / "reports/a.pdf")
    shown(workspace)
    for name in ("out/b.pdf", "reports/b.pdf"):
        (workspace.directory / name).write_bytes(b"this chat's")
        assert not (agent.directory / name).exists()


def test_no_link_is_laid_through_a_link_that_the_agent_planted(agent, workspace, tmp_path):
    write(agent.directory / "reports/a.pdf")
    workspace.make()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (workspace.directory / "reports").symlink_to(elsewhere)
    shown(workspace)
    assert list(elsewhere.iterdir()) == []


def test_a_runtime_outside_gets_no_link_that_it_could_write_through(alice, agent):
    prices = write(agent.directory / "prices.pdf")
    workspace = workspace_for(agent, alice.directory.name)
    assert "prices.pdf" in shown(workspace)
    alice.begin()
    write(alice.directory / "prices.pdf", b"Alice's")
    assert prices.read_bytes() != b"Alice's"
