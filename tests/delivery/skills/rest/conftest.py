import time
from types import SimpleNamespace

import pytest

from delivery.skills.rest import document_jobs


@pytest.fixture
def meanwhile(monkeypatch):
    """Sets what happens each time that a request pauses for its answer."""
    return lambda act: monkeypatch.setattr(
        document_jobs, "time", SimpleNamespace(sleep=lambda _: act(), monotonic=time.monotonic)
    )


@pytest.fixture
def worker(meanwhile, drain):
    """Queued jobs run while a request waits."""
    meanwhile(drain)


@pytest.fixture
def post(api):
    def send(name="report.docx", source="# Report\n\nAll is well.", **more):
        return api.post("/api/documents", {"agent": "sales", "name": name, "source": source, **more})

    return send
