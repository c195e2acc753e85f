"""Backfill, listings, the Files page and the search, at 10,000 and at 100,000 files.

    python -m tests.benchmarks.scale                 # --files 10000 for a short run: 1,000 against 10,000

With DUDUCLAW_TEST_DATABASE_URL it runs on PostgreSQL. Requests go over HTTP to the two sizes in turns, so that
whatever else the machine does weighs on both. The search texts are stored directly, not read by the workers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import django
import httpx

from tests.service import Service

MAX_RATIO = 1.5
MAX_MILLISECONDS = 300
MAX_BACKFILL_SECONDS, MAX_BACKFILL_MB, MAX_RERUN_SECONDS = 60, 300, 10
FILES_PAGE = "/admin/artifacts/artifact/"
ROOT = Path(__file__).resolve().parents[2]


def callers():
    from tests.benchmarks.large_home import BUSY, QUIET

    return {"admin": [], "busy": BUSY[:3], "quiet": [QUIET]}


def requests():
    """Who asks, for what, and whether it is a search. Each finds as much at one size as at the other."""
    from tests.archives import at
    from tests.benchmarks import large_home as home

    days = f"since={at(0):%Y-%m-%d}&until={at(0):%Y-%m-%d}"
    filters = ["", "agent=agent1", "origin=swept", "agent=agent1&origin=unknown", "task_id=task21", days]
    words = [
        home.COMMON_WORD,
        home.RARE_WORD,
        home.JAPANESE_WORD,
        home.ENGLISH_WORD,
        "報",
        "report-77",
        "absent",
    ]
    for route in ("/api/files", FILES_PAGE):
        for query in filters + (["type=sheet", "type=pdf"] if route == FILES_PAGE else []):
            yield "admin", f"{route}?{query}", False
        for caller in ("busy", "quiet"):
            for query in ("", "origin=swept", days):
                yield caller, f"{route}?{query}", False
        for word in words:
            yield "admin", f"{route}?q={word}", True
        for word in words[:3]:
            yield "busy", f"{route}?q={word}", True


def prepare():
    """Runs in the home's own process. Prints each caller's session, and the queries that each request makes."""
    from django.contrib.auth.models import User
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from artifacts.models import Artifact, SearchText
    from artifacts.models.search_tokens import token_stream
    from artifacts.store.importing import batches

    for batch in batches(Artifact.objects.all().iterator()):
        texts = [SearchText(artifact=file, tokens=token_stream(file.path.read_text())) for file in batch]
        SearchText.objects.bulk_create(texts)
    Artifact.objects.update(read_attempts_left=0)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would, a minute later.
    clients, queries = {}, []
    for name, agents in callers().items():
        user = User.objects.create(username=f"{name}-user", is_staff=True, is_superuser=not agents)
        user.agents.set(agents)
        clients[name] = Client()
        clients[name].force_login(user)
    for caller, url, _ in requests():
        with CaptureQueriesContext(connection) as made:
            clients[caller].get(url)
        queries.append(len(made))
    sessions = {name: client.cookies["sessionid"].value for name, client in clients.items()}
    print(json.dumps({"sessions": sessions, "queries": queries}))


def backfill(service):
    """Seconds, seconds of CPU, and peak megabytes, of the whole command."""
    start = time.perf_counter()
    # Through a small parent: on Linux a child's peak starts at the size of the process that it was forked from.
    watcher = (
        "import os, subprocess, sys; use = os.wait4(subprocess.Popen(sys.argv[1:], stdout=2).pid, 0);"
        "print(use[2].ru_utime + use[2].ru_stime, use[2].ru_maxrss / 1024); sys.exit(use[1] != 0)"
    )
    command = [sys.executable, "-c", watcher, *service.command, "backfill"]
    done = subprocess.run(command, env=service.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - start, *map(float, done.stdout.split())


def open_home(stack, folder, files):
    from tests.benchmarks.large_home import write_home

    service = Service(folder / str(files), "--role", "web", PYTHONPATH=ROOT)
    stack.push(service)
    write_home(service.home, files)
    (seconds, cpu, megabytes), (again, cpu_again, _) = backfill(service), backfill(service)
    print(
        f"Backfill of {files:,} files: {seconds:.1f} s, {cpu:.1f} s of CPU (target: {MAX_BACKFILL_SECONDS} s)"
    )
    print(f"  {megabytes:.0f} MB (target: {MAX_BACKFILL_MB} MB)")
    print(f"  again: {again:.1f} s, {cpu_again:.1f} s of CPU (target: {MAX_RERUN_SECONDS} s)", flush=True)
    code = "from tests.benchmarks.scale import prepare; prepare()"
    service.prepared = json.loads(service.manage("shell", "-v0", "-c", code).stdout)
    service.start()
    return (
        service,
        seconds < MAX_BACKFILL_SECONDS and megabytes < MAX_BACKFILL_MB and again < MAX_RERUN_SECONDS,
    )


def milliseconds(service, caller, url):
    start = time.perf_counter()
    answer = service.http.get(url, headers={"Cookie": f"sessionid={service.prepared['sessions'][caller]}"})
    assert answer.status_code == httpx.codes.OK, (url, answer.status_code)
    return (time.perf_counter() - start) * 1000


def compare(services, rounds):
    print(
        f"\nMedian ms of {rounds}, small and large. Targets: an API listing grows {MAX_RATIO}× at most, with the"
    )
    print(f"same number of queries; the Files page and any search answer within {MAX_MILLISECONDS} ms.")
    met = True
    for index, (caller, url, searches) in enumerate(requests()):
        times = [[milliseconds(service, caller, url) for service in services] for _ in range(rounds + 2)]
        small, large = map(median, zip(*times[2:], strict=True))
        queries = [service.prepared["queries"][index] for service in services]
        listing = url.startswith("/api/") and not searches
        good = (
            large <= MAX_RATIO * small and queries[0] == queries[1] if listing else large <= MAX_MILLISECONDS
        )
        figures = f"{small:6.1f} {large:6.1f} {large / small:5.2f}×  queries {queries[0]:2} {queries[1]:2}"
        print(f"{figures}  {'ok    ' if good else 'MISSED'} {caller:5} {url}", flush=True)
        met &= good
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--files", type=int, default=100_000, help="The larger size; the other is a tenth.")
    parser.add_argument("--rounds", type=int, default=41)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="duduclaw-scale-")))
        opened = [open_home(stack, folder, files) for files in (options.files // 10, options.files)]
        listings_met = compare([service for service, _ in opened], options.rounds)
    return not (listings_met and all(met for _, met in opened))


if __name__ == "__main__":
    sys.exit(main())
