import fcntl

from tests.archives import NOON, OldHome
from tests.documents import docx_bytes
from tests.service import Service
from tests.waiting import until


def test_serve_opens_a_home_of_the_original_without_waiting_for_the_backfill(tmp_path):
    home = tmp_path / "home"
    old = OldHome(home)
    name = old.file("__.docx", content=docx_bytes("本季報價"))
    old.entry(name, "declared", source_path="/h/報告.docx")
    old.tasks({"id": "t1", "title": "Report", "assigned_to": "sales", "created_at": NOON})
    (home / "locks").mkdir()
    with (home / "locks" / "backfill").open("w") as another_backfill:
        fcntl.flock(another_backfill, fcntl.LOCK_EX)
        with Service(home) as service:
            assert service.http.get("/api/files").json()["files"] == []
            another_backfill.close()
            [file] = until(lambda: service.http.get("/api/files", params={"q": "報價"}).json()["files"])
            assert (file["display_name"], file["task_id"], file["attribution"]) == (
                "報告.docx",
                "t1",
                "inferred",
            )
            assert "No damage" in service.manage("verify").stdout
            (home / "agents/sales/attachments" / name).unlink()
            assert service.manage("verify", check=False).returncode == 1
