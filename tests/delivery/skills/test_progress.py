"""Each door shows how far long work has come."""

import json

import pytest

from artifacts.documents.progress import listening
from delivery.skills import command_line
from delivery.skills.rest import document_jobs
from delivery.skills.rest.job_files import fulfil
from delivery.skills.rest.orders import Order
from tests.delivery.skills.mcp_client import serving
from tests.delivery.skills.rest.test_document_jobs import in_place_of_the_job
from tests.specimens import pdf, pdf_text


@pytest.fixture
def pages(tmp_path):
    return pdf(tmp_path / "a.pdf", *map(pdf_text, ("One", "Two", "Three")))


def test_the_command_line_is_silent_on_short_work_and_sparing_on_long(cli, pages, monkeypatch):
    assert cli("extract", pages).err == ""
    monkeypatch.setattr(command_line, "QUIET_SECONDS", 0)
    outcome = cli("extract", pages, "--format", "json")
    assert (outcome.err.count("\n"), outcome.err.endswith(": 0 of 3 pages\n")) == (1, True)
    assert json.loads(outcome.out)["blocks"]


def test_mcp_notifies_a_client_that_asks_with_a_number_that_only_rises(pages):
    with serving("--root", pages.parent) as mcp:
        told = mcp.progress("compare", old="a.pdf", new=str(pdf(pages.with_name("b.pdf"), pdf_text("Four"))))
    numbers = [done for done, _, _ in told]
    assert numbers == sorted(set(numbers))
    assert next(each for each in told if each[2].endswith("2 of 3 pages"))[:2] == (2, 3)
    assert any(message.endswith("of 1 pages") for _, _, message in told)


@pytest.mark.usefixtures("worker")
def test_rest_lists_a_job_with_its_progress_while_it_runs(run, api, agent, pages, monkeypatch):
    (agent.directory / "a.pdf").write_bytes(pages.read_bytes())
    seen = []

    def watched(in_row):
        def listener(progress):
            in_row(progress)
            seen.extend(api.get("/api/documents/jobs", {"agent": "sales"}).json()["jobs"])

        return listening(listener)

    monkeypatch.setattr(document_jobs, "listening", watched)
    monkeypatch.setattr(document_jobs, "_SECONDS_BETWEEN_PROGRESS", 0)
    assert "Three" in run("extract", file="a.pdf").json()["text"]
    shown = [(job["command"], job["progress"]["done"], job["progress"]["total"]) for job in seen]
    assert ("extract", 2, 3) in shown
    assert api.get("/api/documents/jobs", {"agent": "sales"}).json() == {"jobs": []}


def test_a_job_that_runs_out_of_time_says_how_many_pages_would_fit(agent, monkeypatch):
    code = "send(pipe, dict(asks='progress', progress=['Reading', 18, 100])); receive(pipe); receive(pipe)"
    in_place_of_the_job(monkeypatch, code)
    answer = fulfil(Order("extract", {}, "sales"), None, seconds=4)
    assert answer["code"] == "timeout"
    assert answer["error"].endswith("Reading: 18 of 100 pages. Take about 12 at a time, with `pages`.")
