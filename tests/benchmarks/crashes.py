"""Kills a busy service with SIGKILL at random moments, restarting it each time, and then looks for damage.

    python -m tests.benchmarks.crashes [--kills 100] [--seed 1]

The seed fixes the work and the delays before each kill. Linux only. The exit status is 1 if anything is wrong.
"""

import argparse
import ctypes
import hashlib
import itertools
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil

from tests.documents import pdf_bytes, write
from tests.platforms import Fault, FeishuServer, TelegramServer
from tests.service import Service
from tests.waiting import until

FINAL = {"sent", "linked", "unconfirmed", "failed", "refused", "held"}
OLD_FILES_PER_START = 300
PR_SET_CHILD_SUBREAPER = 36
IN_HAND = {
    "an upload or a text": "SELECT 1 FROM delivery_delivery WHERE status = 'sending' "
    "UNION SELECT 1 FROM delivery_message WHERE status = 'sending'",
    "a reply": "SELECT 1 FROM delivery_reply WHERE leased_at > '{since}' AND lease_until IS NOT NULL",
    "a sweep": "SELECT 1 FROM delivery_reply WHERE leased_at > '{since}' AND lease_until IS NOT NULL "
    "AND sweep = 'queued' AND NOT text_due",
    "a conversion": "SELECT 1 FROM previews_conversion WHERE leased_at > '{since}' AND lease_until IS NOT NULL",
}


class Runtime(threading.Thread):
    """An agent that writes files and replies, and repeats a request that got no answer under the same key."""

    def __init__(self, service, platform, seed, *, forgetful):
        super().__init__(daemon=True)
        self.service, self.platform, self.forgetful = service, platform, forgetful
        self.random = random.Random(seed)
        self.agent, self.directory = service.new_agent()
        self.channel = service.new_channel(self.agent, platform)
        self.stopping = threading.Event()
        self.acknowledged, self.written, self.bad_answers = {}, {}, []

    def run(self):
        for number in itertools.count():
            key = f"{self.agent}-{number}"
            path = write(self.directory / f"報告-{key}.{self.random.choice(['pdf', 'pdf', 'pdf', 'docx'])}")
            self.written[path.name] = path.read_bytes()
            if self.random.random() < 0.1:
                self.platform.fail(Fault.SERVER_ERROR)
            words = f"The PDF for {key} is ready."
            self._post(key, words if self.forgetful else f"{words}\n📎DELIVER:{path}", words)
            if self.stopping.wait(self.random.uniform(0, 0.3)):
                return

    def _post(self, key, text, words):
        body = {"agent": self.agent, "text": text, "channel": self.channel, "chat": self.platform.chat}
        while True:
            try:
                answer = self.service.http.post("/api/replies", json=body, headers={"Idempotency-Key": key})
            except httpx.TransportError:
                time.sleep(0.1)
                continue
            if answer.status_code == 201:
                self.acknowledged[answer.json()["id"]] = words
            else:
                self.bad_answers.append(f"{answer.status_code} {answer.text}")
            return


def slowed(platform):
    """With a platform that answers at once, hardly a kill would fall into an upload."""
    answer = platform.answer

    def slowly(request):
        time.sleep(0.04)
        response = answer(request)
        time.sleep(0.04)
        return response

    platform.answer = slowly
    return platform


def leftovers():
    """Processes that outlive the service. We adopt its orphans, so none can hide."""
    give_up = time.monotonic() + 20
    while (
        alive := Service.survivors(psutil.Process().children(recursive=True))
    ) and time.monotonic() < give_up:
        time.sleep(0.05)
    names = [process.name() for process in alive]
    for process in alive:
        process.kill()
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return names


def backfilling(service):
    with suppress(psutil.Error):
        return any("backfill" in child.cmdline() for child in psutil.Process(service.process.pid).children())


def kill_repeatedly(service, kills, chance, problems):
    interrupted, old, content = Counter(), service.home / "agents/old/attachments", pdf_bytes()
    for number in range(kills):
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime())
        if chance.random() < 0.1:
            time.sleep(chance.uniform(0, 3))
        else:
            until(service.is_healthy, 240)
            time.sleep(chance.uniform(0, 6))
        interrupted["backfill"] += bool(backfilling(service))
        service.kill()
        problems += [f"{name} outlived kill {number + 1}" for name in leftovers()]
        interrupted.update(work for work, rows in IN_HAND.items() if service.query(rows.format(since=since)))
        for count in range(OLD_FILES_PER_START):
            write(old / f"{1_700_000_000_000 + number * 1000 + count}_old.pdf", content)
        service.start(wait=False)
    return interrupted


def audit_chat(service, runtime, statuses):
    files, texts = Counter(file.name for file in runtime.platform.files), runtime.platform.texts
    yield from (f"{name} arrived {times} times" for name, times in files.items() if times > 1)
    yield from (f"answered {answer}" for answer in runtime.bad_answers)
    for file in runtime.platform.files:
        if file.data != runtime.written[file.name]:
            yield f"{file.name} arrived with other bytes"
    for reply_id, words in runtime.acknowledged.items():
        reply = service.http.get(f"/api/replies/{reply_id}").json()
        arrivals = sum(words in text.text for text in texts)
        if reply["sweep"] == "queued" or reply["text_status"] not in FINAL:
            yield f"reply {reply_id} never ended"
        if arrivals > 1 or (reply["text_status"] == "sent" and not arrivals):
            yield f"the text of {reply_id} is {reply['text_status']} and arrived {arrivals} times"
        if not runtime.forgetful and len(reply["deliveries"]) != 1:
            yield f"reply {reply_id} has {len(reply['deliveries'])} deliveries"
        for delivery in reply["deliveries"]:
            status, name = delivery["status"], Path(delivery["path"]).name
            statuses[status] += 1
            if status not in FINAL - {"refused"} or (status == "sent" and not files[name]):
                yield f"{name} is {status} and arrived {files[name]} times"
            if status != "sent" and not any(name in text.text for text in texts):
                statuses["note unconfirmed too"] += 1
                if reply["text_status"] == "sent":
                    yield f"{name} is {status} and the chat was not told"


def audit_archive(service, runtime):
    columns = "name, display_name, origin, sha256"
    rows = service.query(f"SELECT {columns} FROM artifacts_artifact WHERE agent_id = '{runtime.agent}'")
    recorded = {name: rest for name, *rest in rows}
    for path in (runtime.directory / "attachments").glob("*"):
        name, origin, digest = recorded.pop(path.name, ("", "", ""))
        if origin != ("swept" if runtime.forgetful else "declared"):
            yield f"{path.name} has the origin {origin!r}"
        elif (
            path.read_bytes() != runtime.written[name]
            or hashlib.sha256(path.read_bytes()).hexdigest() != digest
        ):
            yield f"{path.name} is not whole"
    yield from (f"{name} has a row and no file" for name in recorded)


def run(folder, kills, seed):
    problems, statuses = [], Counter()
    settings = {"DUDUCLAW_PUBLIC_URL": "http://files.example.com", "DUDUCLAW_RETRY_SECONDS": "0.5,1,1,2,2"}
    (folder / "tmp").mkdir()
    with ExitStack() as stack:
        service = stack.enter_context(Service(folder / "home", TMPDIR=folder / "tmp", **settings))
        runtimes = [
            Runtime(
                service,
                stack.enter_context(slowed(kind())),
                f"{seed}/{kind.kind}/{forgets}",
                forgetful=forgets,
            )
            for kind, forgets in itertools.product((TelegramServer, FeishuServer), (False, True))
        ]
        for runtime in runtimes:
            runtime.start()
        interrupted = kill_repeatedly(service, kills, random.Random(seed), problems)
        for runtime in runtimes:
            runtime.stopping.set()
        for runtime in runtimes:
            runtime.join()
        until(lambda: not service.query("SELECT 1 FROM delivery_reply WHERE due_at IS NOT NULL"), 300)
        until(lambda: not backfilling(service), 300)
        service.log_in()
        for runtime in runtimes:
            problems += [*audit_chat(service, runtime, statuses), *audit_archive(service, runtime)]
        [(old,)] = service.query("SELECT count(*) FROM artifacts_artifact WHERE agent_id = 'old'")
        if old != kills * OLD_FILES_PER_START:
            problems.append(f"backfill recorded {old} of {kills * OLD_FILES_PER_START} files")
        if (verified := service.manage("verify", check=False)).returncode:
            problems.append(verified.stdout + verified.stderr)
    problems += [f"{name} outlived the last stop" for name in leftovers()]
    problems += [f"the scratch folder {job.parent.name} was left" for job in folder.glob("tmp/*/job")]
    print(f"{kills} kills. In hand at a kill: {dict(interrupted)}")
    print(
        f"{sum(len(each.acknowledged) for each in runtimes)} replies acknowledged. Deliveries: {dict(statuses)}"
    )
    return problems if statuses["sent"] else [*problems, "nothing was sent"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="Work in this folder, and leave the home and the log there."
    )
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with tempfile.TemporaryDirectory() as folder:
        problems = run(options.keep or Path(folder), options.kills, options.seed)
    print(*problems, f"Problems: {len(problems)}", sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
