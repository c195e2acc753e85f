import time
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from delivery.models import DocumentJob
from delivery.skills.rest import document_jobs, private_orders
from tests.command_line import _one_libreoffice, cli  # noqa: F401


@pytest.fixture
def meanwhile(monkeypatch):
    """Sets what happens each time that a request pauses for its answer."""
    return lambda act: monkeypatch.setattr(
        document_jobs, "time", SimpleNamespace(sleep=lambda _: act(), monotonic=time.monotonic)
    )


@pytest.fixture
def worker(meanwhile, drain, monkeypatch):
    """Queued jobs run while a request waits, and the request goes on while a job waits for its private order."""
    ends = []

    def request_end(order):
        ends.append(private_orders.RequestEnd(order))
        return ends[-1]

    clock = SimpleNamespace(sleep=lambda _: ends[-1].hand_over(DocumentJob.objects), monotonic=time.monotonic)
    monkeypatch.setattr(document_jobs, "RequestEnd", request_end)
    monkeypatch.setattr(private_orders, "time", clock)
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
