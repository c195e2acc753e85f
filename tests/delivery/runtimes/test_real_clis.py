"""Each preset with its real CLI and a scripted model. DUDUCLAW_TEST_AGENT_CLIS is the folder that holds them."""

import json
import os
import uuid

import pytest

from delivery.runtimes.failure import Failure
from delivery.runtimes.presets import PRESETS, Question
from delivery.runtimes.process import environment
from tests.agents.model import Call, Model

FOLDER = os.environ.get("DUDUCLAW_TEST_AGENT_CLIS")
pytestmark = [
    pytest.mark.skipif(not FOLDER, reason="DUDUCLAW_TEST_AGENT_CLIS is not set"),
    pytest.mark.parametrize("name", PRESETS),
]

COMMAND = "printf 'a,b\\n1,2\\n' > t.csv && duduclaw-office create t.csv --out t.xlsx"
SOURCE = {"source": "a,b\n1,2\n", "out": "t.xlsx"}
BY_SHELL = {
    "claude": Call("Bash", {"command": COMMAND}),
    "codex": Call("exec_command", {"cmd": COMMAND}),
    "gemini": Call("run_shell_command", {"command": COMMAND}),
}
BY_MCP = {
    "claude": Call("mcp__duduclaw-office__create", SOURCE),
    "codex": Call("create", SOURCE, "mcp__duduclaw_office"),
    "gemini": Call("mcp_duduclaw-office_create", SOURCE),
}


@pytest.fixture
def model(tmp_path, monkeypatch):
    """Also all the environment and settings that a CLI finds, so that none uses a real account."""
    with Model() as model:
        for folder in (".codex", ".gemini", "agent"):
            (tmp_path / folder).mkdir()
        provider = f'[model_providers.s]\nname="s"\nbase_url="{model.url}/v1"\nwire_api="responses"'
        (tmp_path / ".codex/config.toml").write_text(f'model_provider="s"\n{provider}')
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        settings["privacy"] = {"usageStatisticsEnabled": False}
        (tmp_path / ".gemini/settings.json").write_text(json.dumps(settings))
        variables = {
            "HOME": str(tmp_path),
            "PATH": os.environ["PATH"],
            "ANTHROPIC_API_KEY": "stand-in",
            "ANTHROPIC_BASE_URL": model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GEMINI_API_KEY": "stand-in",
            "GEMINI_MODEL": "gemini-2.5-flash",
            "GOOGLE_GEMINI_BASE_URL": model.url,
        }
        monkeypatch.setattr(os, "environ", variables)
        yield model


@pytest.fixture
def ask(name, model, tmp_path):
    def run(*script, prompt="# Message\n\nhello", rules="📎 rules", has_shell=True, session=""):
        model.script = list(script)
        question = Question(rules, prompt, tmp_path / "agent", has_shell, session)
        return PRESETS[name].ask(question, [os.path.join(FOLDER, name)], environment(()), 240)

    return run


@pytest.mark.parametrize(("has_shell", "calls"), [(True, BY_SHELL), (False, BY_MCP)], ids=["shell", "mcp"])
def test_it_makes_a_workbook_and_remembers_it_next_turn(ask, name, model, tmp_path, has_shell, calls):
    first = ask(calls[name], "做好了。\n📎DELIVER:/x", has_shell=has_shell)
    assert first.text == "做好了。\n📎DELIVER:/x"
    assert (tmp_path / "agent/t.xlsx").exists()
    assert "📎 rules" in model.asked[0]
    assert ask("Again.", has_shell=has_shell, session=first.session, rules="📎 new rules").text == "Again."
    assert "做好了" in model.asked[-1]
    # Codex keeps the instructions that a conversation began with.
    assert ("📎 rules" if name == "codex" else "📎 new rules") in model.asked[-1]


def test_with_no_shell_no_command_runs_and_no_file_is_read_for_an_at_sign(ask, name, model, tmp_path):
    for path in (tmp_path / "outside.txt", tmp_path / "agent/inside.txt"):
        path.write_text("the canary's words")
    prompt = f"# Message\n\n@{tmp_path}/outside.txt 好。@inside.txt a@inside.txt \\@inside.txt"
    assert ask(BY_SHELL[name], "Sorry.", prompt=prompt, has_shell=False).text == "Sorry."
    assert not (tmp_path / "agent/t.csv").exists()
    assert "canary" not in "".join(model.asked)


def test_a_lost_conversation_is_begun_anew(ask):
    assert ask("Hello.", session=str(uuid.uuid4())).text == "Hello."


def test_a_models_error_is_a_failure(ask):
    with pytest.raises(Failure) as raised:
        ask()
    assert "The stand-in refuses." in raised.value.detail
