"""What each release stored opens whole. `record.py` wrote the fixtures."""

import hashlib
import json
import re
import shutil
import stat
from urllib.parse import urlsplit

import pytest

from tests.backups import copied, restored
from tests.compatibility.record import DATABASE, RELEASES, SETTINGS, answer_to

pytestmark = pytest.mark.slow
WEB = ("--role", "web")


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda release: release.name)
def recorded(request, tmp_path):
    shutil.unpack_archive(request.param / f"home-{DATABASE}.tar.xz", tmp_path, filter="data")
    return json.loads((request.param / f"answers-{DATABASE}.json").read_text())


def as_known(now, then):
    """`now` without the fields that were added since `then`, and without the previews that txt and md have gained."""
    if isinstance(now, dict) and isinstance(then, dict):
        if then.get("preview_url", "") is None and then["display_name"].endswith((".txt", ".md")):
            now = now | {"preview_url": None}
        return {key: as_known(now[key], then[key]) for key in then.keys() & now.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known, now, then))
    return now


def stored(answer):
    """Without what is worked out for each answer: a note's place, and which of a task's files are versions."""
    if "text" in answer:
        return answer | {"text": re.sub("\n場所：.*", "", answer["text"])}
    if "artifacts" not in answer:
        return answer
    files = [each for row in answer["artifacts"] for each in (row, *row["earlier_versions"])]
    files.sort(key=lambda each: each["produced_at"])
    return {"artifacts": [each | {"earlier_versions": []} for each in files]}


def digest(service, url):
    answer = service.http.get(urlsplit(url)._replace(scheme="", netloc="").geturl())
    return hashlib.sha256(answer.raise_for_status().content).hexdigest()


@pytest.mark.parametrize("brought_back", [copied, restored])
def test_the_home_gives_the_same_answers_files_and_links(recorded, tmp_path, brought_back):
    answers = recorded["answers"]
    with brought_back(tmp_path / "backup", tmp_path / "home", *WEB, **SETTINGS) as service:
        service.manage("backfill")
        service.manage("verify")
        assert stat.S_IMODE(service.home.stat().st_mode) == 0o700
        for path, then in answers.items():
            assert as_known(stored(answer_to(service, path)), stored(then)) == stored(then), path
        for file in answers["/api/files"]["files"]:
            assert digest(service, file["download_url"]) == file["sha256"]
        linked = [
            each for answer in answers.values() for each in answer.get("deliveries", ()) if each["link"]
        ]
        assert linked
        for delivery in linked:
            assert digest(service, delivery["link"]) == delivery["file"]["sha256"]
        with_key = service.http.get("/api/agents", headers={"Authorization": f"Bearer {recorded['key']}"})
        assert [agent["id"] for agent in with_key.json()["agents"]] == ["sales"]


def test_the_journal_alone_restores_the_provenance(recorded, tmp_path):
    def stories(files):
        fields = ("agent", "name", "display_name", "origin", "sha256")
        return [
            [*(file[field] for field in fields), file["attribution"] == "exact" and file["task_id"]]
            for file in files
        ]

    for name in ("duduclaw.sqlite3", "database.dump"):
        (tmp_path / "backup" / name).unlink(missing_ok=True)
    service = copied(tmp_path / "backup", tmp_path / "home", *WEB, **SETTINGS)
    assert "has had a database" in service.manage("migrate", check=False).stderr
    service.manage("backfill")
    with service:
        files = service.http.get("/api/files").json()["files"]
    assert stories(files) == stories(recorded["answers"]["/api/files"]["files"])
