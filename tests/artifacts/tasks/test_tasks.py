import pytest
from django_q.models import OrmQ

from artifacts.jobs.recovery import recover
from artifacts.models import Agent, Artifact, Origin, Round, Task
from artifacts.tasks.rounds import archive_produced
from delivery.models import Delivery
from tests.archives import handed_over, uploaded
from tests.documents import pdf_bytes, write


class TaskRoutes:
    def __init__(self, api, task_id):
        self.api, self.id, self.url = api, task_id, f"/api/tasks/{task_id}"
        assert api.post("/api/tasks", {"id": task_id, "title": "Report", "agent": "sales"}).status_code == 201

    def do(self, step):
        answer = self.api.post(f"{self.url}/{step}")
        assert answer.status_code == 200, answer.content
        return answer.json()

    def wrote(self, *paths, **fields):
        answer = self.api.post(
            f"{self.url}/changes", [{"path": str(p), "op": "write"} | fields for p in paths]
        )
        assert answer.status_code == 201, answer.content

    def tab(self):
        return self.api.get(f"{self.url}/artifacts").json()

    def rows(self, *fields):
        return sorted(tuple(row[field] for field in ("name", *fields)) for row in self.tab()["artifacts"])

    def filtered(self):
        files = self.api.get("/api/files", {"task_id": self.id}).json()["files"]
        return sorted((file["display_name"], file["attribution"], file["round"]) for file in files)


@pytest.fixture
def task(api):
    routes = TaskRoutes(api, "t1")
    routes.do("claim")
    return routes


def test_each_claim_is_the_next_round(task, api):
    assert task.do("review")["reviewed_at"] == task.do("review")["reviewed_at"] is not None
    assert [task.do("claim")["round"], task.do("claim")["round"]] == [2, 3]
    assert Round.objects.filter(reviewed_at=None).count() == 1
    assert [(t["id"], t["round"], t["reviewed_at"]) for t in api.get("/api/tasks").json()["tasks"]] == [
        ("t1", 3, None)
    ]


def test_a_task_is_registered_once_and_reviewed_only_after_a_claim(api):
    TaskRoutes(api, "第三季 報告")
    assert api.post("/api/tasks", {"id": "第三季 報告", "agent": "sales"}).json()["code"] == "exists"
    assert api.post("/api/tasks/第三季 報告/review").json()["code"] == "not_claimed"


def test_a_task_that_a_reply_only_named_gets_its_title_later(api, reply):
    reply("Done", task_id="t1")
    TaskRoutes(api, "t1")
    assert Task.objects.get().title == "Report"


def test_another_agents_task_does_not_exist(api):
    Task.objects.create(id="secret", agent=Agent.objects.create(id="hr"))
    answers = [api.post(f"/api/tasks/secret/{step}", {}) for step in ("claim", "review", "changes")]
    answers += [api.get("/api/tasks/secret/artifacts"), api.post("/api/tasks", {"id": "x", "agent": "hr"})]
    assert [answer.status_code for answer in answers] == [404] * 5
    assert api.get("/api/tasks").json() == {"tasks": [], "next": None}


@pytest.mark.parametrize(
    "bad",
    [
        {"op": "move"},
        {"path": ""},
        {"path": "a\0.pdf"},
        {"round": -1},
        {"round": 2**70},
        {"success": "perhaps"},
    ],
)
def test_a_list_with_one_bad_change_records_none_and_says_which(task, api, bad):
    good = {"path": "a.pdf", "op": "write"}
    answer = api.post("/api/tasks/t1/changes", [good, good | bad])
    assert (answer.status_code, task.rows()) == (400, [])
    assert f"1.{next(iter(bad))}: " in answer.json()["error"]


def test_named_tasks_are_exact_and_windows_are_inferred_in_the_tab_and_the_filter_alike(api, agent):
    handed_over(agent, "before.pdf")
    task, other = TaskRoutes(api, "t1"), TaskRoutes(api, "t2")
    task.do("claim")
    handed_over(agent, "named.pdf", task=Task.objects.get(pk="t1"), round=1)
    handed_over(agent, "declared.pdf")
    handed_over(agent, "for-another.pdf", task=Task.objects.get(pk="t2"))
    uploaded(agent, "upload.pdf", pdf_bytes())
    handed_over(Agent.objects.create(id="hr"), "not-ours.pdf")
    task.do("review")
    handed_over(agent, "between.pdf")
    task.do("claim")
    handed_over(agent, "swept.pdf", origin=Origin.SWEPT)
    expected = [("declared.pdf", "inferred", 1), ("named.pdf", "exact", 1), ("swept.pdf", "inferred", 2)]
    assert task.rows("attribution", "round") == task.filtered() == expected
    assert task.tab()["inferred_count"] == 2
    assert other.filtered() == [("for-another.pdf", "exact", None)]
    listed = api.get("/api/files").json()["files"]
    assert (
        sorted((f["display_name"], f["attribution"], f["round"]) for f in listed if f["task_id"] == "t1")
        == expected
    )


def test_in_overlapping_windows_the_ledger_decides_and_else_both_tasks_may_have_the_file(task, api, agent):
    other = TaskRoutes(api, "t2")
    other.do("claim")
    task.wrote(agent.directory / "ours.pdf")
    handed_over(agent, "ours.pdf")
    handed_over(agent, "either.pdf")
    assert task.filtered() == [("either.pdf", "inferred", 1), ("ours.pdf", "exact", 1)]
    assert other.filtered() == other.rows("attribution", "round") == [("either.pdf", "inferred", 1)]


def test_a_row_that_was_never_archived_shows_its_path_and_no_link(task, agent):
    task.wrote(agent.directory / "out/plan.docx")
    [row] = task.tab()["artifacts"]
    assert (row["origin"], row["attribution"], row["round"]) == ("produced", "exact", 1)
    assert (row["archived_name"], row["download_url"]) == (None, None)
    assert row["source_path"] == str(agent.directory / "out/plan.docx")


def test_only_successful_writes_of_deliverables_are_produced(task, agent):
    wanted = ["a.DOCX", "b.pdf", "c.csv", "d.md", "e.html", "f.png", "g.zip", "h.odp", "logs.xlsx"]
    machinery = [
        "CLAUDE.md",
        "SOUL.md",
        "sessions/s.md",
        "logs/l.csv",
        "memory/m.md",
        "skills/x/y.md",
        ".git/z.md",
    ]
    task.wrote(
        *(agent.directory / name for name in [*wanted, *machinery, "run.py", "state.json", "~$a.docx"])
    )
    task.wrote("failed.pdf", success=False)
    task.wrote("cp a.pdf shell.pdf", op="shell")
    task.wrote("edited.xlsx", op="edit")
    assert task.rows() == sorted((name,) for name in [*wanted, "edited.xlsx"])


def test_a_home_that_is_hidden_itself_hides_no_file(task):
    task.wrote("/home/u/.duduclaw/agents/sales/a.pdf", "/home/u/.duduclaw/agents/sales/memory/b.md")
    assert task.rows() == [("a.pdf",)]


def test_a_later_delete_takes_the_row_away_and_a_later_write_brings_it_back(task, agent):
    task.wrote("a.pdf", "b.pdf", "draft/c.pdf", "drafts/d.pdf", "e.pdf")
    task.wrote(agent.directory / "a.pdf", "./b.pdf", "draft/", op="delete")
    task.wrote("e.pdf", op="delete", success=False)
    task.wrote("b.pdf")
    assert task.rows() == [("b.pdf",), ("d.pdf",), ("e.pdf",)]


def test_rows_merge_on_the_real_name_and_earlier_versions_stay_reachable(task, api, agent):
    own = Task.objects.get()
    task.wrote("報告.pdf", "摘要.pdf")
    uploaded(agent, "報告.pdf", pdf_bytes("upload"), task=own)
    handed_over(agent, "報告.pdf", pdf_bytes("first"), task=own)
    handed_over(agent, "報告.pdf", pdf_bytes("second"), task=own)
    assert task.rows("origin") == [
        ("報告.pdf", "declared"),
        ("報告.pdf", "uploaded"),
        ("摘要.pdf", "produced"),
    ]
    newest = task.tab()["artifacts"][0]
    downloads = [api.get(row["download_url"]).getvalue() for row in (newest, *newest["earlier_versions"])]
    assert downloads == [pdf_bytes("second"), pdf_bytes("first")]


def test_review_archives_what_was_produced_once_and_sends_nothing(task, api, agent, drain):
    task.wrote(write(agent.directory / "out/報告.pdf", pdf_bytes()))
    task.do("review")
    assert not Artifact.objects.exists()
    drain()
    archive_produced(Round.objects.get().pk)
    task.do("claim")
    task.do("review")
    drain()
    assert task.rows("origin", "attribution", "round") == [("報告.pdf", "swept", "exact", 1)]
    assert api.get(task.tab()["artifacts"][0]["download_url"]).getvalue() == pdf_bytes()
    assert (Artifact.objects.count(), Delivery.objects.count()) == (1, 0)


def test_review_keeps_a_revision_and_does_not_copy_what_was_delivered(task, agent, drain):
    task.wrote("a.pdf")
    handed_over(agent, "a.pdf", pdf_bytes("first"))
    task.do("review")
    drain()
    task.do("claim")
    task.wrote(write(agent.directory / "a.pdf", pdf_bytes("second")), op="edit")
    task.do("review")
    drain()
    assert task.filtered() == [("a.pdf", "exact", 1), ("a.pdf", "exact", 2)]
    assert task.rows("origin", "round") == [("a.pdf", "swept", 2)]


def test_review_passes_the_fence_and_says_why_a_file_was_not_kept(task, agent, drain, tmp_path):
    (agent.directory / "link.pdf").symlink_to(write(tmp_path / "canary.pdf"))
    task.wrote(
        tmp_path / "canary.pdf", "link.pdf", "gone.pdf", write(agent.directory / "fake.docx", b"# Notes")
    )
    task.wrote(write(agent.directory / "good.pdf"))
    task.do("review")
    drain()
    assert Artifact.objects.get().display_name == "good.pdf"
    assert task.rows("origin", "reason") == [
        ("canary.pdf", "produced", "The path is outside the agent's directory."),
        ("fake.docx", "produced", "It is damaged, or not a real docx file."),
        ("gone.pdf", "produced", "There is no such file."),
        ("good.pdf", "swept", None),
        ("link.pdf", "produced", "The path is outside the agent's directory."),
    ]


def test_a_revision_that_review_refused_is_not_hidden_behind_the_earlier_version(task, agent, drain):
    handed_over(agent, "a.pdf")
    task.wrote(write(agent.directory / "a.pdf", b""))
    task.do("review")
    drain()
    [row] = task.tab()["artifacts"]
    assert (row["reason"], row["earlier_versions"][0]["origin"]) == ("The file is empty.", "declared")


def test_review_does_not_take_bytes_that_another_task_wrote_since(task, api, agent, drain):
    task.wrote("a.pdf")
    TaskRoutes(api, "t2").wrote(write(agent.directory / "a.pdf"))
    task.do("review")
    drain()
    assert task.rows("origin") == [("a.pdf", "produced")]


def test_a_review_whose_job_was_lost_is_finished_by_recovery(task, agent, drain):
    task.wrote(write(agent.directory / "a.pdf"))
    task.do("review")
    OrmQ.objects.all().delete()
    recover()
    drain()
    assert task.rows("origin") == [("a.pdf", "swept")]
