"""A CLI's settings and sign-in reach a chat, and only renewed tokens come back."""

import base64
import json
import time
import tomllib

import pytest

from delivery.runtimes.cli_files import CLAUDE, CODEX, GEMINI
from delivery.runtimes.cli_settings import give_settings
from delivery.runtimes.failure import Failure
from delivery.runtimes.sign_in import SignIn
from tests.documents import write


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    for files in (CLAUDE, CODEX, GEMINI):
        monkeypatch.delenv(files.variable, raising=False)
    for folder in ("user", "agent", "one", "two"):
        (tmp_path / folder).mkdir()
    return tmp_path / "user"


@pytest.fixture
def give(tmp_path):
    return lambda files, added=None: give_settings(files, tmp_path / "agent", tmp_path / "one", added or {})


def save(path, value):
    return write(path, json.dumps(value).encode())


def load(path):
    return json.loads(path.read_text())


def test_other_projects_history_stays_behind(give, user, tmp_path):
    save(user / ".claude.json", {"oauthAccount": {"id": 1}, "projects": {"/other": "canary"}})
    for name in (".claude/history.jsonl", ".claude/projects/a.jsonl", "../agent/.claude/agent-memory/a.md"):
        write(user / name, b"canary")
    write(
        user / ".codex/config.toml",
        b'model = "m"\n[projects."/canary"]\ntrust_level = "trusted"\n[tui]\na = 1',
    )
    assert give(CLAUDE).linked == give(CODEX).linked == []
    assert load(tmp_path / "one/.home/.claude.json") == {"oauthAccount": {"id": 1}}
    assert tomllib.loads((tmp_path / "one/.home/.codex/config.toml").read_text()) == {
        "model": "m",
        "tui": {"a": 1},
    }
    assert not [
        path for path in (tmp_path / "one").rglob("*") if path.is_file() and "canary" in path.read_text()
    ]


def test_settings_follow_the_operator_whatever_a_turn_made_of_them(give, user, tmp_path):
    save(user / ".claude/settings.json", {"model": "opus", "apiKeyHelper": "/opt/key --now"})
    removed = save(tmp_path / "agent/.claude/settings.json", {})
    write(tmp_path / "agent/.claude/commands/a.md", b"A")
    given = give(CLAUDE)
    assert (given.linked, given.commands) == ([tmp_path / "agent/.claude/commands"], [["/opt/key", "--now"]])
    save(tmp_path / "one/.home/.claude/settings.json", {"model": "planted"})
    removed.unlink()
    give(CLAUDE)
    assert load(tmp_path / "one/.home/.claude/settings.json")["model"] == "opus"
    assert [path.name for path in (tmp_path / "one/.claude").iterdir()] == ["commands"]


@pytest.mark.parametrize("name", [".home", ".home/.codex", ".home/.codex/config.toml"])
def test_a_link_that_a_turn_left_is_not_written_through(give, user, tmp_path, name):
    write(user / ".codex/config.toml", b"a = 1")
    kept = write(tmp_path / "two/config.toml", b"kept")
    link = tmp_path / "one" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(kept if link.suffix else kept.parent)
    give(CODEX)
    assert (list(kept.parent.iterdir()), kept.read_text()) == ([kept], "kept")
    assert (tmp_path / "one/.home/.codex/config.toml").read_text() == "a = 1"


def test_our_mcp_server_joins_the_operators_settings_for_gemini(give, tmp_path):
    theirs = write(
        tmp_path / "agent/.gemini/settings.json", b'// Ours\n{"mcpServers": {"crm": {"url": "x://y"}}}'
    )
    give(GEMINI, {"mcpServers": {"ours": {}}})
    assert load(tmp_path / "one/.gemini/settings.json") == {
        "mcpServers": {"crm": {"url": "x://y"}, "ours": {}}
    }
    theirs.write_text("{broken")
    with pytest.raises(Failure) as raised:
        give(GEMINI, {"mcpServers": {"ours": {}}})
    assert str(theirs) in raised.value.detail


def claude(token, seconds, **more):
    expires = int(time.time() // 3600 * 3600 + seconds) * 1000
    return {
        "claudeAiOauth": {"accessToken": token, "refreshToken": f"r-{token}", "expiresAt": expires, **more}
    }


def codex(token, account="firm", **more):
    access = f"e30.{base64.urlsafe_b64encode(json.dumps({'sub': account}).encode()).decode()}.{token}"
    return {"tokens": {"access_token": access, "refresh_token": f"r-{token}"}, **more}


@pytest.mark.parametrize(
    ("files", "stored", "copy", "expected"),
    [
        (CLAUDE, claude("old", 0), claude("new", 9000, note="x") | {"hooks": 1}, claude("new", 9000)),
        (CLAUDE, claude("old", 9000), claude("not-due", 99000), None),
        (CLAUDE, claude("old", 0), claude("a message for you", 9000), None),
        (CLAUDE, claude("old", 0), {}, None),
        (CODEX, codex("old"), codex("new", OPENAI_API_KEY="planted"), codex("new")),
        (CODEX, codex("old"), codex("new", account="stranger"), None),
        (CODEX, codex("old"), [], None),
        (GEMINI, {"refresh_token": "same"}, {"refresh_token": "planted"}, None),
    ],
)
def test_only_renewed_tokens_reach_the_user_and_the_other_chats(
    user, tmp_path, files, stored, copy, expected
):
    name = f"{files.folder}/{files.sign_in}"
    save(user / name, stored)
    one, two = SignIn(files, tmp_path / "one"), SignIn(files, tmp_path / "two")
    one.lend()
    two.lend()
    assert load(tmp_path / "one/.home" / name) == stored
    save(tmp_path / "one/.home" / name, copy)
    one.take_back(leave_copy=False)
    two.keep_in_step()
    for path in (user / name, tmp_path / "two/.home" / name):
        assert {key: value for key, value in load(path).items() if key != "last_refresh"} == (
            expected or stored
        )
    assert not (tmp_path / "one/.home" / name).exists()


def test_a_slow_turns_old_copy_does_not_undo_a_new_sign_in(user, tmp_path):
    stored = save(user / ".codex/auth.json", codex("old"))
    slow = SignIn(CODEX, tmp_path / "one")
    slow.lend()
    save(stored, codex("signed-in-again"))
    save(tmp_path / "one/.home/.codex/auth.json", codex("renewed"))
    slow.take_back(leave_copy=False)
    assert load(stored) == codex("signed-in-again")
