import time
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from delivery.skills.rest import document_jobs
from tests.command_line import _one_libreoffice, cli  # noqa: F401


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
def turn(api):
    def begin(chat, *files):
        files = [SimpleUploadedFile(*file) for file in files]
        body = {"agent": "sales", "text": "Hello", "chat": chat, "files": files}
        return api.post("/api/turns", body, format="multipart").json()

    return begin


@pytest.fixture
def run(api):
    return lambda command, **values: api.post(f"/api/documents/{command}", {"agent": "sales", **values})
