import io
import json
import sys
import tempfile
from datetime import timedelta

import psutil
import pytest
from django.utils import timezone

from artifacts.documents.commands.call import Files
from artifacts.jobs.registry import Cluster
from artifacts.models import Origin
from artifacts.store.archive import Provenance, archive_upload
from artifacts.system.processes.programs import PACKAGES_FOLDER
from delivery.models import DocumentJob
from delivery.skills.rest import document_jobs, job_process
from delivery.skills.rest.job_files import ChatFiles, fulfil
from delivery.skills.rest.job_process import answer_to
from delivery.skills.rest.orders import Order, packed
from previews.conversions import request_preview
from previews.models import Conversion
from tests.documents import docx_bytes


def order(name, source, **options):
    return Order("create", {"out": name, "source": source, **options}, "sales", outputs=[name])


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def in_place_of_the_job(monkeypatch, code):
    start = "import os; from delivery.skills.rest.orders import *; pipe = Connection(0); receive(pipe)\n"
    start = f"import sys; sys.path[0] = {str(PACKAGES_FOLDER)!r}\n{start}"
    monkeypatch.setattr(job_process, "own_python", lambda *words: [sys.executable, "-c", start + code])


def test_work_past_the_time_limit_is_stopped_and_leaves_nothing(agent, temporary):
    before = set(psutil.Process().children(recursive=True))
    slow = order("slow.pdf", "# Slow\n\n" + "A paragraph of text.\n\n" * 40_000)
    assert fulfil(slow, None, seconds=1)["code"] == "timeout"
    assert not [*temporary.iterdir(), *agent.directory.glob("*.pdf")]
    assert set(psutil.Process().children(recursive=True)) <= before


def test_the_time_limit_also_stops_a_conversion(agent, libreoffice, monkeypatch):
    rtf = r"b'{\\rtf1 ' + b'A paragraph of text.\\par ' * 400_000 + b'}'"
    in_place_of_the_job(
        monkeypatch, f"send(pipe, dict(asks='convert', format='rtf', to='pdf'), {rtf}); receive(pipe)"
    )
    assert fulfil(order("a.pdf", "Text"), None, seconds=3)["code"] == "timeout"
    assert libreoffice._resident is None


def test_work_past_the_memory_limit_is_refused(agent, temporary):
    hungry = order("big.xlsx", "[" + "[1]," * 1_500_000 + "[1]]")
    answer = answer_to(hungry, ChatFiles(agent, None), seconds=120, memory_mib=120)
    assert not list(temporary.iterdir())
    assert answer == {"code": "too_complex", "error": "The document needs more than 120 MiB of memory."}


def test_a_crash_is_logged_without_the_callers_words(agent, caplog):
    assert fulfil(Order("payroll_of_may", {}, "sales"), None, seconds=120)["code"] == "unavailable"
    assert "ModuleNotFoundError" in caplog.text
    assert "confined_job.py" in caplog.text
    assert "payroll" not in caplog.text


def test_the_process_sees_nothing_of_the_home(agent, home, monkeypatch):
    (home / "secret.key").write_text("canary")
    in_place_of_the_job(
        monkeypatch, f"send(pipe, dict(answer=dict(sees=not os.system('cat {home}/secret.key'))))"
    )
    for setting, sees in (("", False), ("off", True)):
        monkeypatch.setenv("DUDUCLAW_SANDBOX", setting)
        assert answer_to(order("a.docx", "Text"), Files(), seconds=120) == {"sees": sees}


def test_the_process_can_write_only_what_was_ordered(agent, monkeypatch):
    in_place_of_the_job(
        monkeypatch,
        "send(pipe, dict(asks='put', name='other.docx'), b'x'); send(pipe, dict(answer=receive(pipe)[0]))",
    )
    assert fulfil(order("a.docx", "Text"), None, seconds=120)["code"] == "outside_fence"
    assert not list(agent.directory.rglob("*.docx"))


def test_the_process_converts_with_the_workers_own_libreoffice(agent, libreoffice):
    libreoffice.close()
    for name in ("a.pdf", "b.pdf"):
        assert "marker" in fulfil(order(name, "Text"), None, seconds=300)
    assert libreoffice._resident.conversions == 2


def test_an_order_that_an_earlier_release_left_is_answered_and_writes_nothing(agent, step):
    values = {"agent": "sales", "turn": None, "name": "a.docx", "source": "Text", "options": {}}
    job = DocumentJob.objects.create(order=json.dumps(["Create", values]))
    step(Cluster.PREVIEWS)
    job.refresh_from_db()
    assert json.loads(job.answer)["code"] == "unavailable"
    assert not list(agent.directory.rglob("*.docx"))


def test_a_caller_who_is_turned_away_gets_no_file_later(post, agent, drain, meanwhile, monkeypatch):
    monkeypatch.setattr(document_jobs, "QUEUE_SECONDS", 0)
    meanwhile(lambda: None)
    answer = post()
    assert (answer.status_code, answer.json()["code"], "Retry-After" in answer) == (503, "busy", True)
    drain()
    assert not (agent.directory / "report.docx").exists()


def test_a_caller_is_told_when_the_worker_dies(post, meanwhile):
    earlier, later = (timezone.now() + timedelta(seconds=seconds) for seconds in (-1, 600))
    meanwhile(lambda: DocumentJob.objects.update(lease_owner="dead", leased_at=earlier, lease_until=later))
    answer = post()
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert not DocumentJob.objects.exists()


@pytest.mark.parametrize(("cluster", "is_served"), [(Cluster.PREVIEWS, True), (Cluster.DEFAULT, False)])
def test_a_document_job_goes_before_the_background_work_of_previews(
    agent, step, settings, cluster, is_served
):
    settings.DUDUCLAW_PREWARM = True
    archive_upload(io.BytesIO(docx_bytes()), "earlier.docx", Provenance(agent, Origin.UPLOADED))
    job = DocumentJob.objects.create(order=packed(order("a.docx", "Text")))
    step(cluster)
    job.refresh_from_db()
    assert ("marker" in job.answer) is is_served
    assert Conversion.objects.waiting().exists()


def test_a_click_and_a_document_job_are_served_in_the_order_they_came(agent, step, libreoffice):
    request_preview(
        archive_upload(io.BytesIO(docx_bytes()), "clicked.docx", Provenance(agent, Origin.UPLOADED))
    )
    DocumentJob.objects.create(order=packed(order("a.docx", "Text")))
    step(Cluster.PREVIEWS)
    assert (Conversion.objects.count(), DocumentJob.objects.waiting().count()) == (0, 1)


def test_a_job_that_runs_twice_does_the_work_once(agent, step):
    DocumentJob.objects.create(order=packed(order("a.docx", "Text")))
    step(Cluster.PREVIEWS)
    (agent.directory / "a.docx").unlink()
    step(Cluster.PREVIEWS)
    assert not (agent.directory / "a.docx").exists()


def test_the_row_of_a_request_that_died_is_removed(db):
    DocumentJob.objects.create(order="old", requested_at=timezone.now() - timedelta(hours=1))
    DocumentJob.objects.create(order="new")
    document_jobs.forget_abandoned()
    assert [job.order for job in DocumentJob.objects.all()] == ["new"]


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("報價單.pdf", "# 報價單\n\n合計 136,000 元", "合計 136,000 元"),
        ("sum.xlsx", '{"rows": [["Amount"], [1200], [34], ["=SUM(A2:A3)"]]}', "1,234"),
    ],
)
def test_over_http_a_document_is_made_with_libreoffice_delivered_and_read(service, name, source, words):
    agent, _ = service.new_agent()
    made = service.http.post("/api/documents", json={"agent": agent, "name": name, "source": source})
    assert made.status_code == 201, made.text
    reply = service.http.post("/api/replies", json={"agent": agent, "text": made.json()["marker"]})
    file = reply.json()["deliveries"][0]["file"]
    read = service.http.get("/api/files/text", params={"agent": agent, "name": file["name"]})
    assert words in read.json()["text"]
