"""The schema describes the service, and the service keeps to it whatever it is sent."""

import re
import subprocess
import sys
from pathlib import Path

from tests.documents import write
from tests.platforms import TelegramServer
from tests.service import Service

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Half the requests name things that exist, or they would get no further than 404.
CONFIG = """
[dictionaries.agents]
values = ["{agent}"]
[dictionaries.names]
values = ["{name}"]
[dictionaries.tasks]
values = ["t1"]
[dictionaries.replies]
values = ["{reply}"]
[dictionaries.channels]
values = ["{channel}", "web"]
[dictionaries.outputs]
values = ["a.docx", "a.xlsx"]
[parameters]
"query.agent" = {{ dictionary = "agents", probability = 0.8 }}
"query.name" = {{ dictionary = "names", probability = 0.8 }}
"path.task_id" = {{ dictionary = "tasks", probability = 0.8 }}
"path.id" = {{ dictionary = "replies", probability = 0.5 }}
"body.agent" = {{ dictionary = "agents", probability = 0.8 }}
"body.channel" = {{ dictionary = "channels", probability = 0.5 }}
"body.name" = {{ dictionary = "outputs", probability = 0.3 }}
"""


def test_the_docs_page_needs_nothing_from_elsewhere(service):
    assets = re.findall(r'(?:href|src)="([^"]+)"', service.http.get("/api/docs").text)
    assert assets
    assert all(asset.startswith("/static/") and service.http.get(asset).is_success for asset in assets)


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(tmp_path):
    # The proxy keeps a generated channel from ever reaching a real platform.
    with TelegramServer() as telegram, Service(tmp_path / "home", https_proxy=telegram.url) as service:
        agent, directory = service.new_agent()
        text = f"📎DELIVER:{write(directory / 'report.pdf')}"
        reply = service.http.post("/api/replies", json={"agent": agent, "text": text, "task_id": "t1"}).json()
        known = {"agent": agent, "name": reply["deliveries"][0]["file"]["name"], "reply": reply["id"]}
        known["channel"] = service.new_channel(agent, telegram)
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**known))
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/api/schema"]
        command += ["--header", f"Authorization: {service.http.headers['Authorization']}", "--checks", CHECKS]
        command += ["--seed=1", "--max-examples=25", "--generation-database=none", "--request-timeout=120"]
        command += ["--phases=coverage,fuzzing", "--suppress-health-check=all", "--no-color"]
        # Erasing goes last, so that the other routes have their file.
        for part in ("--exclude-method=DELETE", "--include-method=DELETE"):
            done = subprocess.run([*command, part], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr + service.log.read_text()
        assert service.query("SELECT count(*) FROM delivery_reply")[0][0] > 1
