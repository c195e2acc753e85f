"""The container that docs/agents.md recommends."""

import shutil
import subprocess
import sys

import pytest

from delivery.models import Profile
from tests.agents.manual import ROOT, example

LOOK_AROUND = """
for file in ../../secret.key ../other/payroll.csv; do test -e $file && echo sees $file; done
touch attachments/x 2>/dev/null && echo writes to the archive
duduclaw-office create attachments/*.csv --out sum.xlsx
"""


def test_a_confined_agent_does_its_work_and_sees_nothing_else_of_the_home(
    says, drain, telegram, agent, home, tmp_path, monkeypatch
):
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial).returncode:
        pytest.skip("bubblewrap does not work here")
    monkeypatch.setenv("HOME", str(tmp_path))
    (home / "agents/other").mkdir()
    for canary in ("secret.key", "agents/other/payroll.csv"):
        (home / canary).write_text("canary")
    confined = tmp_path / "confined"
    installation = " ".join(f"--ro-bind '{path}' '{path}'" for path in (ROOT, sys.prefix, sys.base_prefix))
    confined.write_text(example("exec bwrap").replace("--ro-bind /opt/duduclaw /opt/duduclaw", installation))
    confined.chmod(0o755)

    Profile(agent=agent, command=[str(confined), "sh", "-c", LOOK_AROUND]).save()
    says("sum", [("a.csv", b"a,b\n1,2\n")])
    drain()
    assert ([file.name for file in telegram.files], telegram.texts) == (["sum.xlsx"], [])

    Profile(agent=agent, command=["sh", "-c", LOOK_AROUND]).save()
    says("and with no container")
    drain()
    assert telegram.texts[0].text.count("\n") == 2
