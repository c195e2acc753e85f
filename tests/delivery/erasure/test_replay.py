import json
import shutil
from contextlib import contextmanager

import pytest
from django.db import transaction

from artifacts.models import Artifact, ChatTombstone, Tombstone
from artifacts.store import journal
from artifacts.store.backfill import backfill
from artifacts.store.erase import erase
from artifacts.store.verify import verify
from delivery.erasure.chats import erase_chat
from delivery.erasure.replay import Replayed, erase_again
from delivery.models import Chat
from tests.delivery.erasure.conftest import files_in
from tests.documents import write

ONE, TWO = b"item\n1\n", b"item\n2\n"


@pytest.fixture
def undone_by_a_restore(home, tmp_path, db):
    """What happens within is undone. Gives the journal of the home that was replaced."""

    @contextmanager
    def period():
        shutil.copytree(home, tmp_path / "backup", symlinks=True)
        with transaction.atomic():
            yield [tmp_path / "replaced" / "artifacts.jsonl"]
            transaction.set_rollback(True)
        home.rename(tmp_path / "replaced")
        (tmp_path / "backup").rename(home)

    return period


def who_and_when():
    return [
        sorted(model.objects.values_list("erased_at", "erased_by")) for model in (Tombstone, ChatTombstone)
    ]


@pytest.mark.parametrize("backfilled", [False, True])
def test_files_and_chats_stay_erased_with_who_and_when(
    alice, bob, agent, home, undone_by_a_restore, backfilled
):
    alice.says("hers", {"hers.csv": ONE})
    his = bob.says("See secret.csv", {"secret.csv": TWO})
    kept = bob.gets("kept.csv", b"kept\n1\n")
    own = write(agent.directory / "own.csv", TWO)
    with undone_by_a_restore() as journals:
        erase(his, "mei", working_copy=True)
        erase_chat(alice.chat, "lin")
        before = who_and_when()
    assert (own.exists(), alice.workspace.exists()) == (True, True)
    if backfilled:
        backfill()
    assert erase_again([*journals, *journals, home / "absent.jsonl"]) == Replayed(2, 1, [])
    assert (list(Artifact.objects.all()), who_and_when()) == ([kept], before)
    assert (own.exists(), alice.workspace.exists(), Chat.objects.count()) == (False, False, 1)
    assert (bob.texts(), files_in(bob.workspace)) == (["See [erased]"], ["kept.csv"])
    lines = (home / "artifacts.jsonl").read_text()
    assert (len(lines.splitlines()), "secret" in lines, verify().findings) == (4, False, {})
    assert erase_again(journals) == Replayed(0, 0, [])
    assert (home / "artifacts.jsonl").read_text() == lines


def test_a_line_of_the_first_release_is_enough(alice, undone_by_a_restore):
    alice.says("hello")
    file = alice.gets("a.csv", ONE)
    with undone_by_a_restore() as [replaced]:
        erase(file, "mei")
    line = json.loads(replaced.read_text())
    del line["chat"]
    replaced.with_suffix(".jsonl.1").write_text(json.dumps(line) + "\n")
    replaced.write_text('{"erased_at": "torn')
    replayed = erase_again([replaced])
    assert (replayed.files, len(replayed.bad_lines), Artifact.objects.count(), alice.files()) == (1, 1, 0, [])


def test_a_file_that_the_backup_holds_only_as_a_draft_or_without_its_row_goes(
    alice, agent, undone_by_a_restore
):
    rowless = alice.says(files={"a.csv": ONE})
    draft = write(alice.workspace / "b.csv", TWO)
    with undone_by_a_restore() as journals:
        for file in (rowless, alice.hears(path=draft)):
            erase(file, "mei")
    Artifact.objects.all().delete()
    erase_again(journals)
    assert (files_in(agent.directory), Tombstone.objects.count()) == ([], 2)
    assert [type(record) for record in journal.read()] == [journal.Erasure] * 2


@pytest.mark.parametrize("knows_it", [False, True])
def test_what_a_chat_got_after_it_was_erased_is_spared(alice, home, tmp_path, knows_it):
    alice.says(files={"a.csv": ONE})
    erase_chat(alice.chat, "mei")
    new = alice.says("again", {"a.csv": ONE})
    mine = write(alice.workspace / "mine.csv", ONE)
    if not knows_it:
        ChatTombstone.objects.all().delete()
        Tombstone.objects.all().delete()
    erase_again([shutil.copy(home / "artifacts.jsonl", tmp_path)])
    assert (list(Artifact.objects.all()), alice.texts()) == ([new], ["again"])
    assert files_in(alice.workspace) == [f"attachments/{new.name}", mine.name]
