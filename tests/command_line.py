"""Fixtures that run `duduclaw-office` in the process of the test."""

from dataclasses import dataclass

import pytest

from delivery.skills.cli import main
from previews.office import Office


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _one_libreoffice(libreoffice, monkeypatch):
    """A command that runs in this process gets the warm LibreOffice instead of starting its own."""
    monkeypatch.setattr(Office, "__enter__", lambda own: libreoffice)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs `duduclaw-office` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def succeeds(cli):
    """Runs a command that must work, and returns what it printed."""

    def run(*arguments):
        outcome = cli(*arguments)
        assert (outcome.status, outcome.err) == (0, ""), outcome
        return outcome.out

    return run


@pytest.fixture
def refused(cli, tmp_path):
    """Runs a command that must end with one line and leave every file as it was, and returns that line."""

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(*arguments):
        before = files()
        outcome = cli(*arguments)
        assert (outcome.status, outcome.out) == (2, ""), outcome
        assert outcome.err.startswith("error: ")
        assert outcome.err.count("\n") == 1
        assert files() == before
        return outcome.err

    return run


@pytest.fixture
def without_libreoffice(monkeypatch):
    monkeypatch.setenv("DUDUCLAW_SOFFICE", "/nowhere/soffice")
