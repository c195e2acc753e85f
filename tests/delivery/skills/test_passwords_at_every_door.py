"""MCP and REST take a password as the command line does, and the service keeps nothing of it."""

import json
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from artifacts.jobs.registry import Cluster
from artifacts.models import Change
from delivery.models import DocumentJob
from delivery.runtimes.failure import Failure, Fault
from delivery.skills.rest import private_orders
from tests.delivery.skills.mcp_client import serving
from tests.locks import locked_office, locked_pdf, opened_office, pdf_words
from tests.reading import extract
from tests.service import Service
from tests.specimens import word

PASSWORD, NEW, WORDS = "00420042", "a-new-secret", "Salary of Quillfeather"


@pytest.fixture
def payslip(tmp_path):
    return locked_pdf(tmp_path / "pay.pdf", WORDS, "Two", user=PASSWORD)


def test_mcp_takes_one_or_several_and_marks_them_in_its_schema(payslip):
    with serving("--root", payslip.parent) as mcp:
        assert WORDS in mcp.answer("extract", file="pay.pdf", password=PASSWORD)
        assert WORDS in mcp.answer("extract", file="pay.pdf", password=["other", PASSWORD])
        assert "leading zeros" in mcp.error("extract", file="pay.pdf", password=int(PASSWORD))
        assert NEW not in mcp.error("extract", file="pay.pdf", password={"is": NEW})
        schema = mcp.tools()["edit"].input_schema["properties"]
    for name in ("password", "protect"):
        assert (schema[name]["writeOnly"], schema[name]["anyOf"][0]["format"]) == (True, "password")


@pytest.mark.usefixtures("worker")
def test_no_statement_to_the_database_shows_a_password_or_what_it_opened(run, turn, payslip, api):
    chat = turn("alice", ("pay.pdf", payslip.read_bytes()))
    name = api.get("/api/files", {"agent": "sales"}).json()["files"][0]["name"]
    call, text = {"turn": chat["id"], "file": name}, f"/api/files/text?agent=sales&name={name}"
    with CaptureQueriesContext(connection) as statements:
        assert WORDS in api.post(text, {"password": PASSWORD}).json()["text"]
        edited = run("edit", **call, password=PASSWORD, protect=NEW, pages=1, out="b.pdf").json()
        wrong = run("extract", **call, password=NEW)
    assert pdf_words(edited["path"], NEW) == [WORDS]
    assert (wrong.status_code, wrong.json()["code"]) == (422, "wrong_password")
    assert not [secret for secret in (PASSWORD, NEW, WORDS) if secret in str(list(statements))]
    in_the_address = api.get(f"{text}&password={PASSWORD}")
    assert (in_the_address.status_code, PASSWORD in in_the_address.text) == (400, False)


@pytest.mark.usefixtures("worker")
def test_a_protected_copy_is_delivered_and_is_found_by_name_only(run, turn, reply, api, drain, tmp_path):
    chat = turn("alice", ("a.docx", Path(locked_office(word(tmp_path / "a.docx", WORDS))).read_bytes()))
    name = api.get("/api/files", {"agent": "sales"}).json()["files"][0]["name"]
    change = {"turn": chat["id"], "file": name, "password": "0042", "replace": {"Salary": "Wage"}}
    marker = run("edit", **change, out="marked.docx").json()["marker"]
    assert [each["status"] for each in reply(marker, turn=chat["id"])["deliveries"]] == ["linked"]
    drain()
    found = [
        api.get("/api/files", {"agent": "sales", "q": q}).json()["files"] for q in ("Quillfeather", "marked")
    ]
    assert list(map(len, found)) == [0, 1]
    assert "Wage" in extract(opened_office(marker.partition(":")[2], "0042")).text


def test_a_job_whose_request_died_has_nothing_to_run(agent, step, monkeypatch):
    monkeypatch.setattr(private_orders, "HANDOVER_SECONDS", 0)
    gone = private_orders.RequestEnd("")
    job = DocumentJob.objects.create(request_key=gone.public_key)
    step(Cluster.PREVIEWS)
    job.refresh_from_db()
    gone.meet(job.worker_key)
    assert json.loads(gone.opened(job.answer))["code"] == "unavailable"


@pytest.mark.parametrize(
    "command",
    [
        f"duduclaw-office extract a.pdf --password {NEW}",
        f"duduclaw-office extract a.pdf --pass {NEW}",
        f"echo {NEW} | duduclaw-office edit a.pdf --protect -",
        f"duduclaw-office edit a.pdf --redact={NEW}",
        json.dumps({"arguments": json.dumps({"password": NEW})}),
    ],
)
def test_an_agents_command_is_not_recorded_if_it_may_hold_a_secret(api, command):
    api.post("/api/tasks", {"id": "t", "title": "T", "agent": "sales"})
    api.post("/api/tasks/t/changes", [{"op": "shell", "path": path} for path in (command, "ls")])
    first, second = Change.objects.order_by("pk").values_list("path", flat=True)
    assert (NEW in first, second) == (False, "ls")
    detail = Failure(Fault.CRASHED, f"{command}\nno quota").detail
    assert (NEW in detail, detail.endswith("no quota")) == (False, True)


@pytest.mark.slow
def test_no_byte_of_a_real_service_holds_a_password_or_what_it_opened(tmp_path, payslip):
    (temporary := tmp_path / "temporary").mkdir()
    with Service(tmp_path / "home", "--role=web", "--role=previews", TMPDIR=temporary) as service:
        agent, directory = service.new_agent()
        (directory / "pay.pdf").write_bytes(payslip.read_bytes())

        def run(command, **values):
            body = {"agent": agent, "file": "pay.pdf", "password": PASSWORD, **values}
            return service.http.post(f"/api/documents/{command}", json=body)

        assert WORDS in run("extract").json()["text"]
        assert run("edit", out="b.pdf", protect=NEW).status_code == 201
        assert run("extract", password=NEW).status_code == 422
        assert run("extract", protect=NEW).status_code == 400
        assert run("extract", password=None, pages="987654321").status_code == 422
        assert service.http.get(f"/api/files/text?name=a&password={PASSWORD}").status_code == 400
        files = [service.log, *service.home.rglob("*"), *temporary.rglob("*")]
        kept = b"".join(file.read_bytes() for file in files if file.is_file())
    assert not [secret for secret in (PASSWORD, NEW, WORDS) if secret.encode() in kept]
    # An order with no secret does leave a trace, so the search would have found one.
    assert service.database or b"987654321" in kept
