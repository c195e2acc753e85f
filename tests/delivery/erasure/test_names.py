import pytest

from artifacts.models import Change, Op, Task
from artifacts.store.erase import erase
from artifacts.tasks.rounds import record
from delivery.erasure.name_matching import Name
from delivery.outbound.replies import send_archived

ONE, TWO = b"item\n1\n", b"item\n2\n"


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("a.pdf", "See a.pdf. Or _A.PDF_, (out/a.pdf)", "See [erased]. Or _[erased]_, (out/[erased])"),
        (
            "a.pdf",
            "a.pdf.Thanks 請看a.pdf謝謝 the%20a.pdf",
            "[erased].Thanks 請看[erased]謝謝 the%20[erased]",
        ),
        ("a.pdf", "a.pdf.bak data.pdf a.pdfx 1785196800000_a.pdf old-a.pdf éa.pdf final a.pdf", None),
        ("報告.docx", "這是報告.docx和Q3報告.docx", "這是[erased]和Q3[erased]"),
        ("報告.docx", "年度報告.docx 報告.docx %E5%A0%B1%E5%91%8A.docx", "年度報告.docx [erased] [erased]"),
        ("a (1).pdf", "a (1).pdf a%20%281%29.pdf", "[erased] [erased]"),
    ],
)
def test_a_name_is_struck_where_it_is_no_part_of_another(name, text, left):
    assert Name(name, lambda: ["年度報告.docx", "final a.pdf"]).strike(text) == (left or text)


def test_alice_and_bob_each_send_a_file_of_one_name(alice, bob, person):
    hers = alice.says("Check orders.csv", {"orders.csv": ONE})
    his = bob.says("Check orders.csv", {"orders.csv": TWO})
    carol, dave = person("carol"), person("dave")
    for each in (carol, dave):
        each.says("Make me an orders.csv")
    send_archived(hers, dave.chat, "", "mei")
    for each in (alice, bob):
        each.hears(f"I read orders.csv, {hers.name} and {his.name}")
    erase(hers, "mei", versions=True)
    assert alice.texts() == ["Check [erased]", f"I read [erased], [erased] and {his.name}"]
    assert bob.texts() == ["Check orders.csv", f"I read orders.csv, [erased] and {his.name}"]
    assert (carol.texts(), dave.texts()) == (["Make me an orders.csv"], ["Make me an [erased]"])
    assert his.path.read_bytes() == TWO


@pytest.mark.parametrize(("which", "struck"), [(0, [0, 1, 2]), (1, [3, 4, 5])])
def test_within_a_chat_a_text_means_the_file_that_came_with_it_or_was_the_last(alice, which, struck):
    alice.says("Write q.csv")
    first = alice.gets("q.csv", ONE, "Here is q.csv")
    alice.says("Mend q.csv")
    second = alice.gets("q.csv", TWO, "The new q.csv")
    alice.says("Is q.csv final?")
    alice.hears("Yes, q.csv is")
    erase([first, second][which], "mei")
    assert [number for number, text in enumerate(alice.texts()) if "q.csv" not in text] == struck


def test_a_message_with_two_files_of_the_name_may_mean_either(alice):
    alice.says("Compare q.csv", {"q.csv": ONE, "Q.csv": TWO})
    erase(alice.chat.turns.get().arrivals.first().artifact, "mei")
    assert alice.texts() == ["Compare [erased]"]


def test_a_longer_name_that_is_known_keeps_its_end(alice):
    file = alice.says("年度報告.csv和報告.csv", {"年度報告.csv": ONE, "報告.csv": TWO})
    erase(file, "mei")
    assert alice.texts() == ["年度報告.csv和[erased]"]


@pytest.mark.parametrize("he_got_his", [False, True])
def test_another_chats_task_keeps_its_title_and_its_ledger(alice, bob, agent, he_got_his):
    for each in (alice, bob):
        task = Task.objects.create(id=each.name, agent=agent, title="Write q.csv")
        each.says("hello", task_id=task.pk)
        lines = [(str(each.workspace / "q.csv"), Op.WRITE), ("wc q.csv", Op.SHELL), ("q.csv", Op.EDIT)]
        record(task, [{"path": path, "op": op} for path, op in lines])
    hers = alice.gets("q.csv", ONE)
    if he_got_his:
        bob.gets("q.csv", TWO)
    erase(hers, "mei")
    assert dict(Task.objects.values_list("pk", "title")) == {"alice": "Write [erased]", "bob": "Write q.csv"}
    assert list(Change.objects.values_list("task", flat=True)) == ["bob"] * 3


def test_of_one_task_for_two_chats_only_her_lines_go(alice, bob, agent):
    task = Task.objects.create(id="both", agent=agent)
    for each in (alice, bob):
        each.says("hello", task_id=task.pk)
        record(task, [{"path": str(each.workspace / "q.csv"), "op": Op.WRITE}])
    hers, _his = alice.gets("q.csv", ONE), bob.gets("q.csv", TWO)
    erase(hers, "mei")
    assert Change.objects.get().path == str(bob.workspace / "q.csv")


def test_a_task_of_no_chat_that_wrote_a_namesake_keeps_it(alice, agent):
    task = Task.objects.create(id="weekly", agent=agent, title="Write q.csv")
    record(task, [{"path": "reports/q.csv", "op": Op.WRITE}])
    Task.objects.create(id="follow-up", agent=agent, title="Ask about q.csv")
    alice.says("hello")
    erase(alice.gets("q.csv", ONE), "mei")
    assert sorted(Task.objects.values_list("title", flat=True)) == ["Ask about [erased]", "Write q.csv"]
    assert Change.objects.get().task == task
