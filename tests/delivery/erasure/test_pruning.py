import os
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from delivery.models import Turn
from tests.archives import moved_to, run
from tests.delivery.erasure.conftest import files_in
from tests.documents import write

LONG_AGO = timezone.now() - timedelta(days=91)
PRUNE = ("prune", "--older-than", "90d")


def test_a_pruned_files_copy_leaves_attachments(alice):
    moved_to(alice.says("old", {"old.csv": b"a\n1\n"}), LONG_AGO)
    recent = alice.says("recent", {"recent.csv": b"a\n2\n"})
    run(*PRUNE)
    assert len(files_in(alice.workspace)) == 2
    run(*PRUNE, "--confirm")
    assert alice.files() == [f"attachments/{recent.name}"]


def test_the_workspaces_of_old_turns_with_no_chat_go(api, alice):
    alice.says("hello")
    old, recent, rowless = (api.post("/api/turns", {"agent": "sales", "text": "hi"}).json() for _ in range(3))
    paths = [write(Path(turn["directory"], "a.csv"), b"a\n1\n") for turn in (old, recent, rowless)]
    Turn.objects.exclude(pk=recent["id"]).update(received_at=LONG_AGO, expires_at=LONG_AGO)
    Turn.objects.filter(pk=rowless["id"]).delete()
    os.utime(paths[2], (LONG_AGO.timestamp(),) * 2)
    assert "with no chat: 2" in run(*PRUNE)
    assert all(path.exists() for path in paths)
    run(*PRUNE, "--confirm")
    assert set(alice.workspace.parent.iterdir()) == {alice.workspace, paths[1].parent}
