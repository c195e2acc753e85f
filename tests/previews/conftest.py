import io
import time
from types import SimpleNamespace

import pytest

from artifacts.models import Origin
from artifacts.store.archive import Provenance, archive_upload
from artifacts.system.file_types import format_of
from previews import conversions
from previews.office import Abridged


@pytest.fixture(scope="session")
def office(libreoffice):
    return libreoffice


@pytest.fixture
def pdf_of(office):
    return lambda name, data: office.converted(data, format_of(name), "pdf", abridged=Abridged())


@pytest.fixture
def keep(agent):
    return lambda name, data: archive_upload(io.BytesIO(data), name, Provenance(agent, Origin.UPLOADED))


@pytest.fixture
def while_waiting(monkeypatch):
    """Has a request do something where it would sleep."""
    return lambda action: monkeypatch.setattr(
        conversions, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda seconds: action())
    )


@pytest.fixture
def get(api, office, drain, while_waiting, settings):
    """Asks a route for a file. While the request waits, the queued jobs run."""
    settings.DUDUCLAW_PREVIEW_SECONDS = 500
    while_waiting(drain)

    def ask(artifact, route="preview", headers=None, **query):
        query |= {"agent": artifact.agent_id, "name": artifact.name}
        response = api.get(f"/api/files/{route}", query, headers=headers)
        response.body = b"".join(response.streaming_content) if response.streaming else response.content
        return response

    return ask


@pytest.fixture
def converted():
    """How many conversions have ended, in any way."""
    from previews.models import Timing

    return lambda: sum(timing.count for timing in Timing.objects.all())
