import pytest

from tests.archives import OldHome


@pytest.fixture
def old(db, home):
    return OldHome(home)


@pytest.fixture(autouse=True)
def _verify_does_not_pause(monkeypatch):
    monkeypatch.setattr("artifacts.store.verify.SETTLING_SECONDS", 0)
