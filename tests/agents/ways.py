"""The two ways of confining a command."""

import pytest

from artifacts.system.processes import launcher

EACH_WAY = ["bubblewrap", "landlock"]


def confine_by(way, monkeypatch):
    """Skips the test where the machine does not allow that way."""
    monkeypatch.setenv(launcher.SETTING, way)
    if obstacle := launcher.obstacle():
        pytest.skip(obstacle)
