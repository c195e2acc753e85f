"""deploy/nginx.conf, in a real nginx."""

import http.client
import os
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.documents import write
from tests.platforms import TelegramServer
from tests.service import Service, free_port
from tests.waiting import until

RECIPE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")

pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed.")


class Proxy:
    def __init__(self, folder, service, port):
        self.service, self.port = service, port
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        command = ["openssl", *request.split(), "-keyout", "privkey.pem", "-out", "fullchain.pem"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
        recipe = RECIPE.read_text()
        for theirs, ours in {
            "443": f"127.0.0.1:{port}",
            "127.0.0.1:8000": f"127.0.0.1:{service.port}",
            "/etc/ssl/duduclaw": str(folder),
            "10.0.0.0/8": "127.0.0.1",
        }.items():
            recipe = recipe.replace(f" {theirs}", f" {ours}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {kind}; " for kind in kinds)
        alone = "daemon off; master_process off; pid pid; events {}"
        (folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {temporary}\n{recipe} }}")
        self.process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])

    def is_up(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def client(self, host):
        return httpx.Client(
            base_url=f"https://127.0.0.1:{self.port}",
            headers={"Host": host, "Origin": f"https://{host}"},
            verify=self.trust,
            timeout=120,
            trust_env=False,
        )


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy")
    with Service(folder / "home", DUDUCLAW_PUBLIC_URL="https://files.example.com") as service:
        proxy = Proxy(folder, service, free_port())
        try:
            until(proxy.is_up)
            yield proxy
        finally:
            proxy.process.terminate()
            proxy.process.wait()


def test_links_and_webhooks_pass(proxy):
    service = proxy.service
    agent, directory = service.new_agent()
    report = write(directory / "報告.pdf")
    reply = service.http.post("/api/replies", json={"agent": agent, "text": f"📎DELIVER:{report}"}).json()
    with proxy.client("files.example.com") as public, TelegramServer() as telegram:
        answer = public.get(reply["deliveries"][0]["link"].removeprefix("https://files.example.com"))
        assert answer.content == report.read_bytes()
        assert "Strict-Transport-Security" in answer.headers
        hook, path = telegram.webhook("Hello"), f"/webhooks/{service.new_channel(agent, telegram)}"
        assert public.post(path, content=hook.body, headers=hook.headers).status_code == 200


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/admin/login/",
        "/api/files",
        "/metrics",
        "/healthz",
        "/links/../healthz",
        "/links/%2e%2e/healthz",
    ],
)
def test_nothing_else_passes(proxy, path):
    # httpx would tidy the path before sending it.
    connection = http.client.HTTPSConnection("127.0.0.1", proxy.port, context=proxy.trust)
    connection.request("GET", path, headers={"Host": "files.example.com"})
    answer = connection.getresponse()
    assert (answer.status, b"<center>nginx" in answer.read()) == (404, True)
    connection.close()


def test_staff_sign_in_through_the_private_name(proxy):
    with proxy.client("office.example.com") as browser:
        token = browser.get("/admin/login/").cookies["csrftoken"]
        form = {"username": "admin", "password": proxy.service.password, "csrfmiddlewaretoken": token}
        assert browser.post("/admin/login/", data=form).status_code == 302
        assert browser.get("/admin/status/").status_code == 200
