import sys
import tempfile
from datetime import timedelta

import psutil
import pytest
from django.utils import timezone
from django_q.conf import Conf
from django_q.signals import pre_execute

from artifacts.jobs.queue import Cluster
from artifacts.system.processes.temporary import TemporaryFolder
from delivery.models import Errand
from delivery.skills.rest import document_jobs, job_process
from delivery.skills.rest.job_files import fulfil
from delivery.skills.rest.job_process import answer_to
from delivery.skills.rest.orders import Create, packed


def order(name, source, **options):
    return Create("sales", None, name, source, options)


def test_work_past_the_time_limit_is_stopped_and_leaves_nothing(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before, files = set(psutil.Process().children(recursive=True)), set(tmp_path.rglob("*"))
    slow = order("slow.pdf", "# Slow\n\n" + "A paragraph of text.\n\n" * 40_000)
    assert fulfil(slow, None, seconds=1)["code"] == "timeout"
    assert set(tmp_path.rglob("*")) == files
    assert set(psutil.Process().children(recursive=True)) <= before


def test_work_past_the_memory_limit_is_refused():
    hungry = order("big.xlsx", "[" + "[1]," * 1_500_000 + "[1]]")
    with TemporaryFolder() as folder:
        answer = answer_to(hungry, bytes, folder, seconds=120, memory_mib=120)
        assert not list(folder.path.iterdir())
    assert answer == {"code": "too_complex", "error": "The document needs more than 120 MiB of memory."}


def test_a_crash_is_logged_without_the_callers_words(agent, caplog):
    assert fulfil(order("a.docx", "Text", payroll_of_may=1), None, seconds=120)["code"] == "unavailable"
    assert "TypeError" in caplog.text
    assert "carry_out" in caplog.text
    assert "payroll" not in caplog.text


def test_the_process_sees_nothing_of_the_home(agent, home, monkeypatch):
    (home / "secret.key").write_text("canary")
    tell = (
        "import json, os; from multiprocessing.connection import Connection as C; c = C(0); c.recv_bytes()\n"
    )
    tell += f"c.send_bytes(json.dumps({{'sees': os.system('cat {home}/secret.key') == 0}}).encode())"
    monkeypatch.setattr(job_process, "own_python", lambda *words: [sys.executable, "-c", tell])
    for setting, sees in (("", False), ("off", True)):
        monkeypatch.setenv("DUDUCLAW_SANDBOX", setting)
        with TemporaryFolder() as folder:
            assert answer_to(order("a.docx", "Text"), bytes, folder, seconds=120) == {"sees": sees}


def test_a_caller_who_is_turned_away_gets_no_file_later(post, agent, drain, meanwhile, monkeypatch):
    monkeypatch.setattr(document_jobs, "QUEUE_SECONDS", 0)
    meanwhile(lambda: None)
    answer = post()
    assert (answer.status_code, answer.json()["code"], "Retry-After" in answer) == (503, "busy", True)
    drain()
    assert not (agent.directory / "report.docx").exists()


def test_a_caller_is_told_when_the_worker_dies(post, meanwhile):
    earlier, later = (timezone.now() + timedelta(seconds=seconds) for seconds in (-1, 600))
    meanwhile(lambda: Errand.objects.update(lease_owner="dead", leased_at=earlier, lease_until=later))
    answer = post()
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert not Errand.objects.exists()


@pytest.mark.parametrize(("cluster", "is_served"), [(Cluster.PREVIEWS, True), (Cluster.DEFAULT, False)])
def test_an_errand_goes_before_the_jobs_queued_for_previews(agent, monkeypatch, cluster, is_served):
    errand = Errand.objects.create(order=packed(order("a.docx", "Text")))
    monkeypatch.setattr(Conf, "CLUSTER_NAME", cluster.value)
    pre_execute.send("django_q", func=print, task={})
    errand.refresh_from_db()
    assert ("marker" in errand.answer) is is_served


def test_a_job_that_runs_twice_does_the_work_once(agent):
    Errand.objects.create(order=packed(order("a.docx", "Text")))
    document_jobs.run_next()
    (agent.directory / "a.docx").unlink()
    document_jobs.run_next()
    assert not (agent.directory / "a.docx").exists()


def test_the_row_of_a_request_that_died_is_removed(db):
    Errand.objects.create(order="old", requested_at=timezone.now() - timedelta(hours=1))
    Errand.objects.create(order="new")
    document_jobs.forget_abandoned()
    assert [errand.order for errand in Errand.objects.all()] == ["new"]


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
