"""Each preset against a script that prints what its real CLI printed."""

import json
import tomllib
from pathlib import Path

import pytest

from artifacts.system.processes.launcher import Confinement
from delivery.runtimes.failure import Failure, Fault
from delivery.runtimes.presets import PRESETS, Question
from delivery.runtimes.process import Output
from tests import agents
from tests.agents.scripted import Script

RECORDED = Path(agents.__file__).with_name("recorded")
REPLY = "做好了。\n📎DELIVER:/x/t.xlsx"
RULES = 'Say "📎DELIVER:"\n\\ 規則'
each = pytest.mark.parametrize("name", PRESETS)


def recorded(file):
    return (RECORDED / file).read_text()


def printing(file, status=0):
    return f"print({recorded(file)!r}); sys.exit({status})"


@pytest.fixture
def ask(tmp_path):
    def run(name, code=None, *, prompt="hello", session="", has_shell=True):
        run.script = Script(tmp_path, code or printing(f"{name}-answer.jsonl"))
        question = Question(RULES, prompt, tmp_path, has_shell, session)
        return PRESETS[name].ask(question, run.script.words, {}, 120)

    return run


@each
def test_the_reply_is_the_last_words_and_not_those_on_the_way(ask, name):
    answer = ask(name)
    assert answer.text == REPLY
    first = json.loads(recorded(f"{name}-answer.jsonl").split("\n")[0])
    assert answer.session == first["thread_id" if name == "codex" else "session_id"]


@each
def test_a_wrappers_own_lines_are_passed_over(name):
    text = f"Update available!\n[1, 2]\n{recorded(f'{name}-answer.jsonl')}\nbye".replace("了", "了\u2028")
    assert PRESETS[name].read(Output(0, text, "")).text == REPLY.replace("了", "了\u2028")


@each
@pytest.mark.parametrize("status", [0, 1])
def test_a_models_error_is_a_crash_and_never_the_reply(ask, name, status):
    with pytest.raises(Failure) as raised:
        ask(name, printing(f"{name}-error.jsonl", status))
    assert raised.value.fault == Fault.CRASHED
    assert "The stand-in refuses." in raised.value.detail


@each
def test_output_that_breaks_off_is_a_crash(name):
    with pytest.raises(Failure):
        PRESETS[name].read(Output(0, recorded(f"{name}-answer.jsonl")[:-20], ""))


@pytest.mark.parametrize(
    ("name", "ending"),
    [("claude", ["--resume=S1"]), ("codex", ["resume", "S1", "-"]), ("gemini", ["--resume", "S1"])],
)
def test_a_conversation_is_resumed_and_begun_anew_if_the_cli_has_lost_it(ask, name, ending):
    code = f"if 'S1' in str(sys.argv): sys.exit({recorded(f'{name}-lost.txt')!r})\n"
    assert ask(name, code + printing(f"{name}-answer.jsonl"), session="S1").text == REPLY
    resumed, anew = (call["arguments"] for call in ask.script.calls)
    assert resumed[-len(ending) :] == ending
    assert "S1" not in str(anew)


@each
def test_any_other_crash_is_not_run_twice(ask, name):
    with pytest.raises(Failure):
        ask(name, printing(f"{name}-error.jsonl", 1), session="S1")
    assert len(ask.script.calls) == 1


def test_each_cli_gets_the_system_prompt_in_its_own_way(ask):
    for name in PRESETS:
        ask(name)
    claude, codex, gemini = ask.script.calls
    assert claude["arguments"][claude["arguments"].index("--append-system-prompt") + 1] == RULES
    settings = tomllib.loads("\n".join(word for word in codex["arguments"] if "=" in word))
    assert settings["developer_instructions"] == RULES
    assert [claude["prompt"], codex["prompt"], gemini["prompt"]] == ["hello", "hello", f"{RULES}\n\nhello"]


@pytest.mark.parametrize(("name", "address"), [("claude", "a@example.com"), ("gemini", r"a\@example.com")])
def test_an_at_sign_in_a_message_is_no_order_to_read_a_file(ask, name, address):
    ask(name, prompt="see @memory/a.txt。@b a@example.com")
    assert ask.script.prompts[0].endswith(rf"see \@memory/a.txt。\@b {address}")


@each
def test_with_no_shell_it_gets_the_mcp_server_and_no_leave_to_run_commands(ask, name):
    ask(name, has_shell=False)
    arguments = ask.script.calls[0]["arguments"]
    assert "duduclaw-office" in str(arguments)
    assert {"Bash", "workspace-write", "danger-full-access", "yolo"}.isdisjoint(arguments)


def test_codex_gives_up_its_own_sandbox_only_inside_ours(tmp_path):
    def sandbox(confinement):
        arguments = PRESETS["codex"].arguments(Question("", "", tmp_path, True, confinement=confinement))
        return arguments[arguments.index("--sandbox") + 1]

    assert [sandbox(None), sandbox(Confinement())] == ["workspace-write", "danger-full-access"]
