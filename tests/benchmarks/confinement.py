"""What confinement adds to the start of a turn.

    python -m tests.benchmarks.confinement [--turns 60] [--own-files 20]

Each turn runs a command that answers at once. A confined turn is compared with one that is `--unconfined`, and
with the command started bare in a prepared workspace. DUDUCLAW_DATABASE_URL may name an empty PostgreSQL database.
"""

import argparse
import os
import subprocess
import tempfile
import time
from statistics import median, quantiles

import django

TARGET_MS = 100
COMMAND = ["echo", "hello"]


def measure(turns, own_files):
    from artifacts.models import Agent
    from artifacts.store.database import migrate
    from artifacts.system.processes import launcher
    from delivery.models import Profile, Turn
    from delivery.turns.local_run import run_locally
    from delivery.turns.prompts import brief
    from delivery.workspaces.workspace import workspace_of

    migrate()
    agent = Agent.objects.create(id="sales")
    agent.make_directory()
    for number in range(own_files):
        (agent.directory / f"prices-{number}.csv").write_text("a,b\n")
    turn = Turn.objects.create(agent=agent, text="hello")

    def bare():
        briefing = brief(turn, workspace_of(turn).own_files())
        subprocess.run(COMMAND, cwd=briefing.directory, input=briefing.prompt.encode(), capture_output=True)

    def by(way):
        def run():
            os.environ[launcher.SETTING] = way
            profile = Profile(agent=agent, command=COMMAND, unconfined=way == "unconfined")
            assert run_locally(turn, profile).text == "hello"

        return run

    runs = {"bare": bare, "unconfined": by("unconfined")}
    for way in ("bubblewrap", "landlock"):
        os.environ[launcher.SETTING] = way
        if obstacle := launcher.obstacle():
            print(f"{way} is not measured: {obstacle}")
        else:
            runs[way] = by(way)
    times = {name: [] for name in runs}
    # Taken in turns, so that all meet the same machine.
    for _ in range(turns):
        for name, run in runs.items():
            began = time.perf_counter()
            run()
            times[name].append((time.perf_counter() - began) * 1000)
    print(f"{'ms':12}{'first':>8}{'median':>8}{'p95':>8}{'added':>8}  target: at most {TARGET_MS} over bare")
    for name, each in times.items():
        added = median(each) - median(times["bare"])
        figures = (each[0], median(each), quantiles(each, n=20)[-1], added)
        print(f"{name:12}{''.join(f'{figure:8.0f}' for figure in figures)}{'  MISSED' * (added > TARGET_MS)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=60)
    parser.add_argument("--own-files", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"DUDUCLAW_HOME": f"{folder}/home", "DJANGO_SETTINGS_MODULE": "duduclaw.settings"}
        django.setup()
        measure(arguments.turns, arguments.own_files)
