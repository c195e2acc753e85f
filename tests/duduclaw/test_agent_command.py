import io
import shlex
import sys

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from rest_framework.test import APIClient

from artifacts.models import Agent, ApiKey
from delivery.models import Profile, Stage, Turn


@pytest.fixture
def command(db, home, monkeypatch):
    monkeypatch.setattr("duduclaw.management.commands.agent.migrate", lambda: None)

    def run(line):
        out = io.StringIO()
        call_command("agent", *shlex.split(line), stdout=out)
        return out.getvalue()

    return run


def runtime():
    return Profile.objects.values_list("preset", "command", "url", "tools").get()


def secret_in(output):
    return output.rpartition("shown only now: ")[2].strip()


def test_add_creates_an_agent_and_later_changes_only_what_is_named(command, home):
    assert "Created" in command("add sales --runtime codex --language ZH-Hant")
    assert (home / "agents/sales").is_dir()
    assert "Updated" in command("add sales --no-shell --env CRM_TOKEN")
    assert runtime() == ("codex", [], "", "mcp")
    assert Profile.objects.values_list("language", "variables").get() == ("zh-hant", ["CRM_TOKEN"])
    assert command("list").split() == ["sales", "codex"]


def test_each_kind_of_runtime_replaces_the_last(command):
    steps = {
        """--command 'python "my agent.py"'""": ("", ["python", "my agent.py"], "", "shell"),
        "--runtime claude --command 'claude --model x'": ("claude", ["claude", "--model", "x"], "", "shell"),
        "--url https://agent.example.com/t --no-shell": ("", [], "https://agent.example.com/t", "rest"),
        "--runtime none --shell": ("", [], "", "shell"),
    }
    for options, expected in steps.items():
        command(f"add sales {options}")
        assert runtime() == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("../up", "letters"),
        ("_shared", "letters"),
        ("sales --command 'a | b'", "no shell"),
        ("sales --command 'KEY=1 a'", "no shell"),
        ("sales --command ''", "empty"),
        ("sales --command 'a \"b'", "cannot be read"),
        ("sales --url agent.example.com", "must look like"),
        ("sales --url https://agent.example.com:99999", "--url"),
        ("sales --url https://agent.example.com --runtime claude", "either"),
        ("sales --runtime claude --no-shell rest", "REST"),
        ("sales --new-secret", "--url"),
        ("sales --env KEY=1", "without a value"),
        ("sales --env DUDUCLAW_DATABASE_URL", "gateway's own"),
        ("sales --read /no/such/folder", "no such file"),
        ("sales --read /", "holds the service's home"),
        ("sales --write /proc/1", "kernel"),
        (f"sales --write {sys.prefix}", "could change programs"),
        ("sales --member nobody", "no user"),
        ("sales --revoke-key ddc_none", "no key"),
        (f"sales --issue-key {'x' * 101}", "at most"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(command, home, line, cause):
    with pytest.raises(CommandError, match=cause):
        command(f"add {line}")
    assert not Agent.objects.real().exists()
    assert not (home / "agents").exists()


def test_what_its_turns_may_use_is_set_shown_and_undone(command, tmp_path, monkeypatch):
    def stored():
        return Profile.objects.values_list(
            "read_paths", "write_paths", "shared_workspace", "unconfined"
        ).get()

    monkeypatch.chdir(tmp_path)
    for name in "abc":
        (tmp_path / name).mkdir()
    command("add sales --command true --read a --read ./b/ --write c --shared-workspace --unconfined")
    command("add sales --language ja")
    assert stored() == ([f"{tmp_path}/a", f"{tmp_path}/b"], [f"{tmp_path}/c"], True, True)
    for words in (
        f"{tmp_path}/a, {tmp_path}/b",
        f"{tmp_path}/c",
        "one for all its chats",
        "no (--unconfined)",
    ):
        assert words in command("show sales")
    shown = command("add sales --read '' --write '' --no-shared-workspace --confined")
    assert stored() == ([], [], False, False)
    assert "Confined:  by " in shown
    assert "Warning" not in shown


@pytest.mark.parametrize(
    "name", [".", "..", "agents", "agents/sales", "agents/sales/chats", "agents/other", "../link"]
)
@pytest.mark.parametrize("option", ["--read", "--write"])
def test_no_path_that_opens_the_home_or_other_chats_is_taken(command, agent, home, option, name):
    for folder in ("agents/sales/chats/a", "agents/other"):
        (home / folder).mkdir(parents=True)
    (home.parent / "link").symlink_to(home / "agents/sales/chats/a")
    with pytest.raises(CommandError, match="is refused"):
        command(f"add sales {option} {home / name}")


def test_it_warns_of_what_will_keep_turns_from_running(command, home, monkeypatch):
    (home / "agent.py").touch()
    assert f"cannot read {home}/agent.py" in command(f"add sales --command 'python3 {home}/agent.py'")
    monkeypatch.setenv("DUDUCLAW_SANDBOX", "landlock")
    monkeypatch.setattr("artifacts.system.processes.landlock.version", lambda: 0)
    assert "will not run, since they cannot be confined: Landlock is turned off" in command("add sales")


def test_the_status_page_says_whether_turns_are_confined(admin_client, command, monkeypatch):
    command("add sales --command true --unconfined")
    page = admin_client.get(reverse("status")).text
    assert "Each turn is confined to its chat by" in page
    assert "unless you confine them yourself: sales." in page
    monkeypatch.setenv("DUDUCLAW_SANDBOX", "landlock")
    monkeypatch.setattr("artifacts.system.processes.landlock.version", lambda: 0)
    assert "are not run: Landlock is turned off" in admin_client.get(reverse("status")).text


def test_the_signing_secret_is_shown_once_and_can_be_replaced(command):
    first = secret_in(command("add sales --url https://agent.example.com/a"))
    assert "whsec_" not in command("add sales --url https://agent.example.com/b") + command("show sales")
    assert Profile.objects.get().secret == first
    assert first != secret_in(command("add sales --new-secret")) == Profile.objects.get().secret


@pytest.mark.parametrize("named_by", [lambda key: key, lambda key: key[:10], lambda key: "ci"])
def test_a_key_is_shown_once_stored_hashed_and_revocable(command, named_by):
    def status(key):
        return APIClient().get("/api/files", headers={"Authorization": f"Bearer {key}"}).status_code

    key, other = (secret_in(command(f"add sales --issue-key {label}")) for label in ("ci", ""))
    assert key not in command("show sales") + str(list(ApiKey.objects.values()))
    assert status(key) == 200
    command(f"add sales --revoke-key {named_by(key)}")
    assert (status(key), status(other)) == (401, 200)


def test_members_come_and_go(command, member):
    command("add other --member member")
    command("add sales --remove-member member")
    assert [agent.pk for agent in member.agents.all()] == ["other"]


def test_show_says_what_is_wrong(command, agent):
    command("add sales --command no-such-program")
    (agent.directory / "skills/draft").mkdir(parents=True)
    (agent.directory / "skills/draft/SKILL.md").write_text("# Draft")
    Turn.objects.create(agent=agent, stage=Stage.FAILED, trouble="crashed: \x1b[2Jno quota")
    shown = command("show sales")
    for words in ("no-such-program is no program", "Skill left out", "no quota"):
        assert words in shown
    assert "\x1b" not in shown
    with pytest.raises(CommandError, match="no agent"):
        command("show nobody")


def test_what_an_agent_runs_cannot_be_set_over_http(admin_client, agent):
    wishes = {"command": '["true"]', "preset": "claude", "runtime": "claude", "url": "https://example.com"}
    admin_client.post("/api/agents", {"id": "new", **wishes}, content_type="application/json")
    page = "/admin/artifacts/agent/sales/change/"
    form = {"id": "sales", **wishes}
    for inline in admin_client.get(page).context["inline_admin_formsets"]:
        prefix, is_profile = inline.formset.prefix, inline.formset.model is Profile
        form |= {f"{prefix}-TOTAL_FORMS": int(is_profile), f"{prefix}-INITIAL_FORMS": 0}
        form |= {f"{prefix}-0-{name}": value for name, value in (wishes | {"language": "ja"}).items()}
    assert admin_client.post(page, form).status_code == 302
    assert Profile.objects.get().language == "ja"
    assert runtime() == ("", [], "", "shell")
