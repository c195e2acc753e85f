"""A real `duduclaw serve` on loopback, for tests and benchmarks."""

import atexit
import functools
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import uuid
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil

from tests.waiting import until

COMMAND = [sys.executable, "-m", "duduclaw"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _on_postgresql(statement):
    import psycopg

    url = urlsplit(os.environ["DUDUCLAW_TEST_DATABASE_URL"])._replace(path="/postgres").geturl()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


@functools.cache
def _prepared(on_postgresql):
    """A service that never runs, whose database is as a first run leaves it: migrated, and with its admin."""
    folder = tempfile.mkdtemp(prefix="duduclaw-prepared-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    service = Service(Path(folder, "home"), **({} if on_postgresql else {"DUDUCLAW_DATABASE_URL": ""}))
    atexit.register(service.__exit__)
    script = "from duduclaw.serving.first_run import prepare; prepare()"
    service.manage("shell", "--no-imports", "--command", script)
    return service


class Service:
    """Runs on the database that the suite runs on, unless given DUDUCLAW_DATABASE_URL ("" is SQLite).

    Entered on an empty home, it starts from a copy of a migrated database. It migrates for real when the home
    holds anything, when it has another `command` or admin password, and when begun with `start`.
    """

    password = "a password for tests"
    defaults = {}

    def __init__(self, home, *arguments, command=COMMAND, **env):
        self.home = Path(home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command
        self.arguments = arguments
        self.log = self.home.with_name(f"{self.home.name}-{self.port}.log")
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.process = self.database = None
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("DUDUCLAW", "DJANGO"))
        }
        self.env = (
            inherited | self.defaults | {"DUDUCLAW_HOME": str(home), "DUDUCLAW_ADMIN_PASSWORD": self.password}
        )
        if (server := os.environ.get("DUDUCLAW_TEST_DATABASE_URL")) and "DUDUCLAW_DATABASE_URL" not in env:
            self.database = f"service_{uuid.uuid4().hex}"
            _on_postgresql(f"CREATE DATABASE {self.database}")
            self.env["DUDUCLAW_DATABASE_URL"] = urlsplit(server)._replace(path=f"/{self.database}").geturl()
        self.env |= {name: str(value) for name, value in env.items()}

    def __enter__(self):
        try:
            if self._is_new():
                self._copy_database()
            self.start()
            self.log_in()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        # First, or the web server would wait for the connection that it keeps alive.
        self.http.close()
        self.stop()
        if self.database:
            _on_postgresql(f"DROP DATABASE {self.database} WITH (FORCE)")

    def _is_new(self):
        return (
            self.command == COMMAND
            and self.env["DUDUCLAW_ADMIN_PASSWORD"] == Service.password
            and not (self.home.exists() and any(self.home.iterdir()))
        )

    def _copy_database(self):
        if self.database:
            _on_postgresql(f"DROP DATABASE {self.database}")
            _on_postgresql(f"CREATE DATABASE {self.database} TEMPLATE {_prepared(True).database}")
        elif not self.env.get("DUDUCLAW_DATABASE_URL"):
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            for file in _prepared(False).home.glob("duduclaw.sqlite3*"):
                shutil.copy(file, self.home)

    def start(self, *, wait=True):
        command = [*self.command, "serve", "--port", str(self.port), *self.arguments]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.home.parent, stdout=log, stderr=log, start_new_session=True
            )
        if wait:
            until(self.is_healthy, 240)

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(httpx.TransportError):
            return self.http.get("/healthz").status_code == 200

    def log_in(self):
        answer = self.http.post("/api/token", json={"username": "admin", "password": self.password})
        self.http.headers["Authorization"] = f"Bearer {answer.json()['access']}"

    def console_page(self, path, language="en"):
        """The page as the admin sees it after signing in."""
        options = {"headers": {"Accept-Language": language}, "follow_redirects": True, "trust_env": False}
        with httpx.Client(base_url=self.url, timeout=120, **options) as browser:
            token = browser.get("/admin/login/").cookies["csrftoken"]
            form = {"username": "admin", "password": self.password, "csrfmiddlewaretoken": token}
            browser.post("/admin/login/", data=form)
            return browser.get(path).raise_for_status().text

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @staticmethod
    def survivors(processes):
        alive = []
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process)
        return alive

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait(120)

    def kill(self):
        """SIGKILL for the whole process group, as a power cut would."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def manage(self, *arguments, check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def query(self, statement):
        if url := self.env.get("DUDUCLAW_DATABASE_URL"):
            import psycopg

            connection = psycopg.connect(url)
        else:
            connection = sqlite3.connect(self.home / "duduclaw.sqlite3", timeout=60)
        with closing(connection):
            return connection.execute(statement).fetchall()

    def new_agent(self):
        """The id and the directory of an agent that no other test uses."""
        agent_id = f"agent-{uuid.uuid4().hex[:8]}"
        self.http.post("/api/agents", json={"id": agent_id}).raise_for_status()
        return agent_id, self.home / "agents" / agent_id

    def new_channel(self, agent_id, platform, **fields):
        """The id of a new channel that leads to the stand-in `platform`."""
        channel = {"id": f"channel-{uuid.uuid4().hex[:8]}", "kind": platform.kind, "agent": agent_id}
        self.http.post(
            "/api/channels", json=channel | {"config": platform.config} | fields
        ).raise_for_status()
        return channel["id"]
