"""Short versions of the crash and load runs. They judge outcomes, never times."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def run(benchmark, *options):
    command = [sys.executable, "-m", f"tests.benchmarks.{benchmark}", *options]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a process adopt orphans.")
@pytest.mark.timeout(1200)
def test_kills_at_random_moments_lose_nothing_and_repeat_nothing():
    run("crashes", "--kills=6")


@pytest.mark.skipif("DUDUCLAW_TEST_DATABASE_URL" in os.environ, reason="It is about SQLite's locks.")
def test_32_clients_meet_no_error_and_no_locked_database():
    run("load", "--seconds=12")
