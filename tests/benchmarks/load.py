"""Many clients at once against one service on SQLite, while conversions queue up and one platform hangs.

    python -m tests.benchmarks.load [--clients 32] [--seconds 120] [--seed 1]

The exit status is 1 for any answer that is neither a success nor `busy`, and for any lock error in the log.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

import httpx

from tests.documents import docx_bytes, pdf_bytes, write
from tests.platforms import Fault, TelegramServer, Text
from tests.service import Service

MIX = {"reply": 20, "reply with no marker": 10, "reply to the hung platform": 2}
MIX |= {"listing": 30, "download": 25, "preview": 13}


class Load:
    def __init__(self, service, platform, hung):
        self.service = service
        self.agent, self.directory = service.new_agent()
        self.live, self.hung = (
            {"channel": service.new_channel(self.agent, server), "chat": server.chat}
            for server in (platform, hung)
        )
        self.documents = {"docx": docx_bytes(), "pdf": pdf_bytes()}
        self.files, self.seconds, self.outcomes = [], defaultdict(list), Counter()

    def connect(self):
        service = self.service
        return httpx.Client(base_url=service.url, headers=service.http.headers, timeout=120, trust_env=False)

    def timed(self, kind, request, *arguments, **options):
        began = time.perf_counter()
        try:
            answer = request(*arguments, **options)
        except httpx.TransportError as error:
            self.outcomes[f"{kind}: {error!r}"] += 1
            return None
        self.seconds[kind].append(time.perf_counter() - began)
        if answer.is_success:
            self.outcomes["ok"] += 1
            return answer
        busy = answer.status_code == 503 and answer.json()["code"] == "busy"
        self.outcomes["busy" if busy else f"{kind}: {answer.status_code} {answer.text[:200]}"] += 1
        return None

    def declare(self, http, kind, chance):
        extension = chance.choice(list(self.documents))
        path = write(
            self.directory / f"報告-{chance.getrandbits(48):x}.{extension}", self.documents[extension]
        )
        to = self.hung if "hung" in kind else chance.choice([self.live, {}])
        body = {"agent": self.agent, "text": f"Done.\n📎DELIVER:{path}", **to}
        if answer := self.timed(kind, http.post, "/api/replies", json=body):
            self.files.append(answer.json()["deliveries"][0]["file"])

    def client(self, seed, ends):
        chance = random.Random(seed)
        with self.connect() as http:
            self.declare(http, "reply", chance)
            while time.monotonic() < ends:
                [kind] = chance.choices(list(MIX), list(MIX.values()))
                if kind == "reply with no marker":
                    text = chance.choice(["Thank you.", "The Excel file follows."])
                    self.timed(kind, http.post, "/api/replies", json={"agent": self.agent, "text": text})
                elif kind.startswith("reply"):
                    self.declare(http, kind, chance)
                elif kind == "listing":
                    self.timed(kind, http.get, "/api/files", params=chance.choice([{}, {"q": "報告"}]))
                else:
                    self.timed(kind, http.get, chance.choice(self.files)[f"{kind}_url"])

    def probe(self, ends):
        """Returns the most conversions that it saw waiting."""
        deepest = 0
        with self.connect() as http:
            while time.monotonic() < ends:
                self.timed("/healthz", http.get, "/healthz")
                [(waiting,)] = self.service.query(
                    "SELECT count(*) FROM previews_conversion WHERE state = 'pending'"
                )
                deepest = max(deepest, waiting)
                time.sleep(0.25)
        return deepest


def run(folder, clients, seconds, seed):
    settings = {"DUDUCLAW_PUBLIC_URL": "http://files.example.com", "DUDUCLAW_DATABASE_URL": ""}
    with (
        Service(folder / "home", **settings) as service,
        TelegramServer() as platform,
        TelegramServer() as hung,
    ):
        hung.fail(Fault.HANG, times=10_000)
        hung.fail(Fault.HANG, on=Text, times=10_000)
        load, ends = Load(service, platform, hung), time.monotonic() + seconds
        with ThreadPoolExecutor(clients + 1) as pool:
            deepest = pool.submit(load.probe, ends)
            list(pool.map(load.client, range(seed * 1000, seed * 1000 + clients), [ends] * clients))
    print(f"{clients} clients for {seconds} s. Most conversions waiting: {deepest.result()}")
    print(f"{'':28}{'requests':>9}{'median':>10}{'p95':>10}{'slowest':>10}")
    for kind, times in sorted(load.seconds.items()):
        cuts = quantiles(times * 2, n=20, method="inclusive")
        print(
            f"{kind:28}{len(times):9}"
            + "".join(f"{each * 1000:7.0f} ms" for each in (cuts[9], cuts[18], max(times)))
        )
    if locked := service.log.read_text().count("database is locked"):
        load.outcomes["database is locked"] = locked
    return load.outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="Work in this folder, and leave the home and the log there."
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = run(options.keep or Path(folder), options.clients, options.seconds, options.seed)
    print("Outcomes:", dict(outcomes))
    return not outcomes["ok"] or bool(outcomes.keys() - {"ok", "busy"})


if __name__ == "__main__":
    sys.exit(main())
