"""A chat's messages, through the queue, to an agent's command and back."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from artifacts.jobs.recovery import recover
from artifacts.jobs.registry import Cluster
from artifacts.jobs.work_queues import wake
from artifacts.models import Artifact
from artifacts.store.erase import erase
from artifacts.system.refusal import Cause, Refusal
from delivery.erasure.turn_texts import forget_turns
from delivery.models import Arrival, Profile, Reply, Stage, Turn
from delivery.turns import local_run, turn_queue
from delivery.turns.agents import RequestedSettings, configure
from delivery.workspaces import carried_files
from tests.documents import pdf_bytes, write

CSV = ("五月.csv", b"a,b\n1,2\n")
ECHO = "print('re:', message)"
CLAUDE = """
    resumed = [word.partition("=")[2] for word in sys.argv if word.startswith("--resume")]
    print(json.dumps({"type": "result", "result": f"{message} after {resumed}", "session_id": message}))
"""


def heard(telegram):
    return [text.text for text in telegram.texts]


def test_a_chats_turns_are_answered_in_order_each_in_its_thread(says, runs, drain, telegram):
    script = runs(ECHO)
    for text, thread in (("one", "7"), ("two", "8"), ("three", "7")):
        says(text, thread=thread, sender_name="美玲")
    drain()
    assert [(text.text, text.thread) for text in telegram.texts] == [
        ("re: one", "7"),
        ("re: two", "8"),
        ("re: three", "7"),
    ]
    one, two, three = (call["env"]["DUDUCLAW_CONVERSATION"] for call in script.calls)
    assert one == three != two
    assert script.prompts[0].endswith("\n\n# Message from 美玲\n\none")
    assert "📎DELIVER:" in script.calls[0]["env"]["DUDUCLAW_SYSTEM_PROMPT"]


def test_a_running_turn_holds_up_its_own_chat_and_no_other(says, runs, drain, telegram):
    runs(ECHO)
    first = says("one")
    first.acquire(600)
    says("two")
    says("elsewhere", chat=telegram.chats[1])
    drain()
    assert heard(telegram) == ["re: elsewhere"]


def test_each_conversation_resumes_its_own_session_until_told_to_begin_anew(says, runs, drain, telegram):
    runs(CLAUDE, preset="claude")
    says("a")
    says("b", thread="7")
    says("c", chat=telegram.chats[1])
    says("d")
    drain()
    configure("sales", RequestedSettings(new_conversations=True))
    says("e")
    drain()
    assert sorted(heard(telegram)) == [
        "a after []",
        "b after []",
        "c after []",
        "d after ['a']",
        "e after []",
    ]


def test_another_clis_session_is_not_resumed(says, runs, drain, telegram):
    runs(CLAUDE, preset="claude")
    says("a")
    drain()
    Turn.objects.update(runtime="codex")
    says("b")
    drain()
    assert heard(telegram)[1] == "b after []"


def test_a_message_that_comes_twice_or_a_job_that_runs_twice_is_one_turn(says, runs, drain, telegram):
    script = runs(ECHO)
    says("one", [CSV], key="k")
    says("one", [CSV], key="k")
    drain()
    says("one", [CSV], key="k")
    wake(Cluster.AGENTS)
    drain()
    assert (len(script.calls), Artifact.objects.count(), heard(telegram)) == (1, 1, ["re: one"])


def test_files_and_the_words_that_follow_at_once_are_one_turn(says, runs, drain, monkeypatch):
    monkeypatch.setattr(turn_queue, "PAUSE_FOR_WORDS", timedelta(minutes=5))
    script = runs(ECHO)
    says("", [CSV])
    drain(later=False)
    says("", [("合約.pdf", pdf_bytes())])
    says("幫我看")
    drain(later=False)
    (prompt,) = script.prompts
    for words in ("“五月.csv”", "“合約.pdf”", '<skill name="xlsx"', '<skill name="pdf"', "幫我看"):
        assert words in prompt


def test_a_file_alone_is_answered_and_still_goes_with_the_next_words(says, runs, drain):
    script = runs(ECHO)
    for message in (("", [CSV]), ("幫我加總",), ("謝謝",)):
        says(*message)
        drain()
    assert ["“五月.csv”" in prompt for prompt in script.prompts] == [True, True, False]
    assert '<skill name="xlsx"' in script.prompts[1]


def test_a_file_from_long_ago_is_not_carried(says, runs, drain):
    script = runs(ECHO)
    says("", [CSV])
    drain()
    Turn.objects.update(received_at=timezone.now() - 2 * carried_files.WINDOW)
    says("hello")
    drain()
    assert script.prompts[1].split("\n\n")[2:] == ["# Message", "hello"]


def test_a_failed_download_is_told_to_both(says, runs, drain, telegram):
    script = runs(ECHO)
    says("read this", [("合約.pdf", Refusal(Cause.DOWNLOAD_FAILED, "a login page"))])
    drain()
    reason = "It could not be downloaded (a login page)."
    assert heard(telegram) == [f"⚠️ “合約.pdf” was not received. {reason}", "re: read this"]
    assert f"“合約.pdf”: {reason}" in script.prompts[0]


@pytest.mark.parametrize(
    ("code", "notice"),
    [
        ("sys.exit('the key sk-canary is wrong')", "stopped with an error"),
        ("os.kill(os.getpid(), 9)", "stopped with an error"),
        ("print(' ')", "without an answer"),
        ("print('x' * 2**21)", "too long"),
        ("print('📎DELIVER:/a.pdf\\n' * 60)", "too many files"),
    ],
)
def test_a_failure_is_told_to_the_chat_and_the_next_turn_has_its_files(
    says, runs, drain, telegram, caplog, code, notice
):
    script = runs(f"if message == 'one': {code}\nelse: {ECHO}")
    says("one", [CSV], thread="7")
    says("again", thread="7")
    drain()
    assert notice in telegram.texts[0].text
    assert (telegram.texts[0].thread, heard(telegram)[1:]) == ("7", ["re: again"])
    assert "“五月.csv”" in script.prompts[1]
    assert "canary" not in str(telegram.texts) + caplog.text


def test_a_timeout_is_told_to_the_chat(says, runs, drain, telegram, settings):
    settings.DUDUCLAW_TURN_SECONDS = 1
    runs("time.sleep(300)")
    says("one")
    drain()
    (notice,) = heard(telegram)
    assert "time limit" in notice
    assert not Turn.objects.open_since(timezone.now())


@pytest.mark.parametrize(("command", "notice"), [([], "no agent is set up"), (["no-such"], "not be started")])
def test_an_agent_that_cannot_run_says_so(says, drain, telegram, agent, command, notice):
    Profile.objects.create(agent=agent, command=command)
    says("hello")
    drain()
    assert [notice in text for text in heard(telegram)] == [True]


def test_a_fault_of_our_own_is_told_and_the_next_turn_runs(says, runs, drain, telegram, monkeypatch):
    runs(ECHO)
    real = local_run.brief
    monkeypatch.setattr(
        local_run, "brief", lambda turn, linked: 1 / 0 if turn.text == "one" else real(turn, linked)
    )
    says("one")
    says("two")
    drain()
    assert "went wrong" in heard(telegram)[0]
    assert heard(telegram)[1] == "re: two"


def test_after_a_crash_a_begun_turn_is_not_run_again_and_a_queued_one_is(says, runs, drain, telegram):
    runs(ECHO)
    says("one").change(stage=Stage.RUNNING)
    says("two")
    OrmQ.objects.all().delete()
    recover()
    drain()
    assert "service stopped" in heard(telegram)[0]
    assert heard(telegram)[1:] == ["re: two"]


def test_an_agent_mends_a_refusal_even_if_a_turn_crashed_in_between(says, runs, drain, telegram):
    runs("""
        if message == "crash":
            sys.exit(1)
        Path("a.csv").write_text("a,b\\n1,2\\n" if "a.csv was refused" in prompt else "")
        print(f"📎DELIVER:{Path('a.csv').absolute()}")
    """)
    for text in ("one", "crash", "again"):
        says(text)
    drain()
    assert "“a.csv” was not sent" in heard(telegram)[0]
    assert [file.name for file in telegram.files] == ["a.csv"]


def test_a_forgotten_file_is_swept_before_the_next_turn_rewrites_it(says, runs, drain, telegram):
    runs("Path('a.csv').write_text(f'a,b\\n{message},2\\n'); print('I made a.csv')")
    says("one")
    says("two")
    drain()
    assert telegram.files[0].data == b"a,b\none,2\n"


@pytest.fixture
def behind_a_sweep(says, runs, step):
    """A second turn waits while the first one's reply has yet to be swept."""
    script = runs("Path('a.csv').write_text(f'a,b\\n{message},2\\n'); print('I made a.csv')")
    says("one")
    says("two")
    OrmQ.objects.all().delete()
    step(Cluster.AGENTS)
    return script


def due_jobs(cluster):
    return OrmQ.objects.filter(key=cluster, lock__lte=timezone.now())


def test_a_turn_does_not_poll_for_the_last_reply_which_wakes_it_when_it_is_through(behind_a_sweep, step):
    due_jobs(Cluster.AGENTS).delete()
    queued = set(OrmQ.objects.all())
    step(Cluster.AGENTS)
    assert (len(behind_a_sweep.calls), set(OrmQ.objects.all())) == (1, queued)
    step(Cluster.DEFAULT)
    assert due_jobs(Cluster.AGENTS).count() == 1
    step(Cluster.AGENTS)
    assert len(behind_a_sweep.calls) == 2


def test_a_turn_waits_only_so_long_for_a_reply_that_never_gets_through(behind_a_sweep, drain):
    stuck = Reply.objects.get()
    assert stuck.acquire(3600)
    drain()
    waited = Turn.objects.get(text="two").began_at - stuck.created_at
    assert (len(behind_a_sweep.calls), waited >= turn_queue.LONGEST_WAIT_FOR_FILES) == (2, True)


@pytest.mark.parametrize("stage", [Stage.QUEUED, Stage.RUNNING])
def test_an_older_message_that_joins_late_waits_for_the_turn_in_hand(says, runs, drain, telegram, stage):
    runs(ECHO)
    says("slow to arrive")
    running = says("overtook it")
    running.change(stage=stage)
    assert running.acquire(600)
    drain()
    assert heard(telegram) == []


def test_an_agent_that_only_echoes_sends_no_file(says, runs, drain, telegram, agent):
    secret = write(agent.directory / "payroll.md", b"secret")
    runs("print(message.replace('[not a marker] ', '📎DELIVER:'))")
    says(f"📎DELIVER:{secret}")
    drain()
    assert (telegram.files, len(telegram.texts)) == ([], 1)


def test_half_an_emoji_and_nul_pass_in_both_directions(says, runs, drain, telegram):
    runs(r"print(json.dumps({'type': 'result', 'result': message + '\ud83d'}))", preset="claude")
    says("a\0b\ud83d", sender_name="x\0\ud83d")
    drain()
    assert heard(telegram)[0].endswith("b??")


def test_erasing_a_file_takes_its_name_out_of_the_turns(says, runs, drain):
    runs("sys.exit('cannot read 五月.csv')")
    says("看一下五月.csv", [CSV, ("五月.csv", b"")])
    drain()
    erase(Artifact.objects.get(), "admin")
    assert "五月" not in str([*Turn.objects.values(), *Arrival.objects.values()])


def test_pruning_empties_finished_turns_only(says, runs, drain):
    runs(ECHO)
    says("old", [CSV, ("empty.csv", b"")])
    drain()
    says("waiting")
    later = timezone.now() + timedelta(days=1)
    assert [forget_turns(later, dry_run) for dry_run in (True, False, False)] == [1, 1, 0]
    assert sorted(Turn.objects.values_list("text", flat=True)) == ["", "waiting"]
    assert Arrival.objects.get().artifact
