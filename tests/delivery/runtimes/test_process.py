import json
import os
import sys
import time

import psutil
import pytest

from artifacts.system.processes.launcher import Confinement
from delivery.runtimes import process
from delivery.runtimes.failure import Failure, Fault
from delivery.runtimes.presets import PLAIN, Question
from tests.agents.scripted import Script
from tests.agents.ways import EACH_WAY, confine_by

FAMILY = """
    subprocess.Popen(["sleep", "300"])
    subprocess.Popen(["sleep", "300"], start_new_session=True)
    Path("standing").touch()
"""


@pytest.fixture
def ask(tmp_path):
    def run(command, prompt="hello", inherited=(), system="rules"):
        words = Script(tmp_path, command).words if isinstance(command, str) else command
        question = Question(system, prompt, tmp_path, has_shell=True)
        return PLAIN.ask(question, words, process.environment([*PLAIN.variables, *inherited]), 120).text

    return run


def failure_of(run, *arguments, **options):
    with pytest.raises(Failure) as raised:
        run(*arguments, **options)
    return raised.value


def survivors(folder):
    assert (folder / "standing").exists()
    return [each for each in psutil.process_iter(["cwd"]) if each.info["cwd"] == str(folder)]


def confinement_by(way, folder, monkeypatch):
    if way is None:
        return None
    confine_by(way, monkeypatch)
    return Confinement(write=[folder], required=True)


def test_the_prompt_is_on_standard_input_and_the_rules_in_a_variable(ask, tmp_path):
    code = 'print(json.dumps([prompt, os.environ["DUDUCLAW_SYSTEM_PROMPT"], os.getcwd()]))'
    prompt = "幫我加總 @a\0\r\n" * 50_000
    assert json.loads(ask(code, prompt, system="📎 規則")) == [prompt, "📎 規則", str(tmp_path)]


def test_no_shell_reads_the_command(ask):
    assert ask(["echo", "$HOME", "*", "; exit 1"]) == "$HOME * ; exit 1"


def test_the_skills_command_is_found_and_the_operators_python_comes_first(ask, tmp_path, monkeypatch):
    (tmp_path / "python").write_text("#!/bin/sh\necho theirs")
    (tmp_path / "python").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "extract" in ask(["duduclaw-office", "--help"])
    assert ask(["python"]) == ask(["./python"]) == "theirs"


@pytest.mark.parametrize(
    ("inherited", "more"), [((), []), (["CRM_TOKEN"], ["CRM_TOKEN"]), (["CRM_*", "DUDU*"], ["CRM_TOKEN"])]
)
def test_it_inherits_its_models_key_and_none_of_the_gateways_secrets(ask, monkeypatch, inherited, more):
    secrets = ["DUDUCLAW_ADMIN_PASSWORD", "DUDUCLAW_DATABASE_URL", "DUDUCLAW_HOME", "PGPASSWORD", "CRM_TOKEN"]
    monkeypatch.setattr(os, "environ", dict.fromkeys([*secrets, "OPENAI_API_KEY"], "canary"))
    code = 'print(*sorted(name for name, value in os.environ.items() if value == "canary"))'
    assert ask(code, inherited=inherited).split() == [*more, "OPENAI_API_KEY"]


@pytest.mark.parametrize("way", [*EACH_WAY, None])
def test_the_time_limit_kills_the_whole_tree(tmp_path, monkeypatch, way):
    class OnceTheTreeStands(float):
        def __le__(self, now):
            return (tmp_path / "standing").exists()

    script = Script(tmp_path, FAMILY + "    time.sleep(300)")
    failure = failure_of(
        process.run,
        script.words,
        "",
        tmp_path,
        process.environment(()),
        OnceTheTreeStands(),
        confinement_by(way, tmp_path, monkeypatch),
    )
    assert failure.fault == Fault.TIMED_OUT
    assert survivors(tmp_path) == []


@pytest.mark.parametrize("way", [*EACH_WAY, None])
def test_children_that_it_leaves_behind_neither_delay_the_answer_nor_live_on(tmp_path, monkeypatch, way):
    script, confinement = (
        Script(tmp_path, FAMILY + "    print('done')"),
        confinement_by(way, tmp_path, monkeypatch),
    )
    output = process.run(
        script.words, "", tmp_path, process.environment(()), time.monotonic() + 120, confinement
    )
    assert output.text == "done\n"
    assert survivors(tmp_path) == []


def test_a_crash_keeps_its_last_words_and_its_status(ask):
    failure = failure_of(ask, "print('half an answer'); print('no quota', file=sys.stderr); sys.exit(3)")
    assert (failure.fault, failure.detail) == (Fault.CRASHED, "no quota\n(exit status 3)")


def test_a_missing_program_is_named(ask):
    failure = failure_of(ask, ["no-such-agent"])
    assert failure.fault == Fault.CANNOT_START
    assert "no-such-agent" in failure.detail


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's limit on one variable")
def test_a_system_prompt_too_long_to_pass_is_named(ask):
    assert "system prompt" in failure_of(ask, ["true"], system="x" * 3_000_000).detail


def test_endless_output_is_cut_off(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT_MIB", 1)
    script = Script(tmp_path, "while True: print('x' * 100_000); time.sleep(0.01)")
    assert (
        failure_of(process.run, script.words, "", tmp_path, {}, time.monotonic() + 120, None).fault
        == Fault.UNUSABLE
    )


def test_the_answer_never_touches_a_disk_that_could_be_full(ask):
    assert (
        ask("print(*(os.readlink(f'/proc/self/fd/{n}')[:7] for n in range(3)))") == "/memfd: /memfd: /memfd:"
    )


def test_output_that_is_not_utf8_still_arrives(ask):
    assert ask(r"sys.stdout.buffer.write(b'caf\xe9 ok')") == "caf\ufffd ok"
