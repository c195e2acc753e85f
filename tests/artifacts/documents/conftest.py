import pytest

from tests.command_line import _one_libreoffice, cli, refused, succeeds, without_libreoffice  # noqa: F401


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def office(libreoffice):
    return libreoffice
