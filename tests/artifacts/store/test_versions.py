"""Which files are versions of each other, and which of them a task's ledger vouches for."""

import io

import pytest

from artifacts.models import Agent, Artifact, Origin, Task
from artifacts.store.archive import Provenance, archive, archive_upload
from artifacts.system.fence import open_below
from artifacts.system.places import EVERY_CHAT, NO_CHAT, UNKNOWN_CHAT
from artifacts.tasks import rounds
from artifacts.tasks.attribution import link_of
from artifacts.tasks.files import rows_of
from tests.documents import pdf_bytes, write

ALICE, BOB = "a" * 16, "b" * 16


@pytest.fixture
def keep(agent):
    """Archives an offer.pdf with bytes of its own, from `folder`, or with None as it comes over the network."""

    def offer(chat, folder="", origin=Origin.DECLARED, task=None, agent=agent, content=None):
        provenance = Provenance(agent, origin, task, channel="web", chat=chat)
        content = content or pdf_bytes(str(Artifact.objects.count()))
        if folder is None:
            return archive_upload(io.BytesIO(content), "offer.pdf", provenance)
        path = write(agent.directory / folder / "offer.pdf", content)
        with open_below(agent.directory, path.relative_to(agent.directory).parts) as file:
            return archive(file, provenance)

    return offer


@pytest.fixture
def task(agent):
    task = Task.objects.create(id="t1", agent=agent)
    rounds.claim(task)
    return task


def wrote(task, path):
    rounds.record(task, [{"path": str(path), "op": "write"}])


def versions(file):
    return list(Artifact.objects.versions_of(file))


def tab(task):
    rows = rows_of(task, Artifact.objects.all())
    return [([each.artifact for each in (row, *row.earlier)], row.attribution.value) for row in rows]


@pytest.mark.parametrize("origin", [Origin.UPLOADED, Origin.DECLARED])
@pytest.mark.parametrize("chat", [ALICE, NO_CHAT, EVERY_CHAT])
def test_versions_are_of_one_chat_and_one_agent(keep, chat, origin):
    first, bobs, second = (keep(key, origin=origin) for key in (chat, BOB, chat))
    keep(chat, origin=origin, agent=Agent.objects.create(id="hr"))
    assert versions(first) == versions(second) == [second, first]
    assert versions(bobs) == [bobs]


def test_an_upload_is_no_version_of_the_agents_file(keep):
    declared, upload, swept = (
        keep(ALICE, origin=o) for o in (Origin.DECLARED, Origin.UPLOADED, Origin.SWEPT)
    )
    assert (versions(declared), versions(upload)) == ([swept, declared], [upload])


def test_versions_are_of_one_task_or_of_none(keep, agent):
    one, other = (Task.objects.create(id=name, agent=agent) for name in ("t1", "t2"))
    files = [keep(ALICE, task=task) for task in (one, other, None) * 2]
    assert [versions(file) for file in files[:3]] == [[files[n + 3], files[n]] for n in range(3)]


def test_files_whose_chat_is_unknown_are_versions_only_as_one_tasks_work(keep, agent):
    task = Task.objects.create(id="t1", agent=agent)
    alone = [keep(UNKNOWN_CHAT), keep(UNKNOWN_CHAT)]
    alone += [keep(UNKNOWN_CHAT, origin=Origin.UPLOADED, task=task) for _ in range(2)]
    first, second = (keep(UNKNOWN_CHAT, task=task) for _ in range(2))
    assert [versions(file) for file in alone] == [[file] for file in alone]
    assert versions(first) == [second, first]
    assert [files for files, _ in tab(task)] == [[second, first], [alone[3]], [alone[2]]]


def test_a_file_that_the_ledger_wrote_is_a_version_of_one_that_names_the_task(keep, task):
    wrote(task, "offer.pdf")
    first, second = keep(ALICE), keep(ALICE, task=task)
    assert versions(first) == versions(second) == [second, first]
    assert tab(task) == [([second, first], "exact")]


@pytest.mark.parametrize("chat", [ALICE, BOB])
def test_an_inferred_file_never_displaces_an_exact_one(keep, task, chat):
    own, other = keep(ALICE, task=task), keep(chat)
    assert tab(task) == [([other], "inferred"), ([own], "exact")]


@pytest.mark.parametrize("named", [True, False], ids=["named", "by the ledger alone"])
@pytest.mark.parametrize(
    ("ledger", "own_folder", "other_folder"),
    [
        (f"{{}}/chats/{ALICE}/offer.pdf", f"chats/{ALICE}", f"chats/{BOB}"),
        (f"/the/home/before/agents/sales/chats/{ALICE}/offer.pdf", None, None),
        ("./out/offer.pdf", "out", f"chats/{BOB}/out"),
        ("{}/offer.pdf", "", ""),
        ("{}/chats/shared/offer.pdf", "chats/shared", "chats/shared"),
        ("/on/another/machine/offer.pdf", None, None),
    ],
)
def test_a_ledgers_name_does_not_make_another_chats_namesake_exact(
    keep, task, agent, named, ledger, own_folder, other_folder
):
    wrote(task, ledger.format(agent.directory))
    own, other = keep(ALICE, own_folder, task=task if named else None), keep(BOB, other_folder)
    assert tab(task) == [([other], "inferred"), ([own], "exact")]
    assert (link_of(own).inferred, link_of(other).inferred) == (False, True)


@pytest.mark.parametrize("folder", [f"chats/{ALICE}", "out"])
def test_another_chats_namesake_does_not_stand_for_a_file_that_was_never_archived(keep, task, folder):
    wrote(task, f"{folder}/offer.pdf")
    other = keep(BOB, f"chats/{BOB}")
    assert tab(task) == [([other], "inferred"), ([None], "exact")]


def test_another_chats_file_that_comes_first_is_not_the_tasks_either(keep, task):
    wrote(task, "offer.pdf")
    other, own = keep(BOB), keep(ALICE, task=task)
    assert tab(task) == [([own], "exact"), ([other], "inferred")]


def test_a_write_that_is_reported_late_vouches_for_one_chats_file_and_not_for_one_of_two(keep, task):
    first = keep(ALICE)
    wrote(task, "offer.pdf")
    assert tab(task) == [([first], "exact")]
    task.changes.all().delete()
    second = keep(BOB)
    wrote(task, "offer.pdf")
    assert tab(task) == [([second], "inferred"), ([first], "inferred")]


def test_the_tasks_own_bytes_are_exact_in_each_chat_that_got_them(keep, task):
    wrote(task, "offer.pdf")
    first, second = (keep(chat, content=pdf_bytes()) for chat in (ALICE, BOB))
    assert tab(task) == [([second], "exact"), ([first], "exact")]
