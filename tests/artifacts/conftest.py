import pytest

from tests.archives import OldHome


@pytest.fixture
def old(db, home):
    return OldHome(home)
