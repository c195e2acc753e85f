"""What a reply costs: without a marker, with a sweep, with the largest file, and as its text grows.

    python -m tests.benchmarks.delivery [--requests 1000] [--archived 100000]

Linux only, for the peak of the web process's memory.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from artifacts.system.fence import MAX_FILE_SIZE
from delivery.outbound import markers
from tests.documents import pdf_bytes, write
from tests.platforms import TelegramServer
from tests.service import Service

MIB = 2**20
SWEPT_FILES = 10_000
# Run in the service's own Django, so that the queue's poll interval is not counted.
TIME_A_SWEEP = """
import time
from delivery.outbound.sweep import sweep_undeclared_deliverables
reply = Reply.objects.create(agent_id={agent!r}, text="")
began = time.perf_counter()
sweep_undeclared_deliverables(reply)
print(time.perf_counter() - began, reply.deliveries.count())
"""


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def report(what, figure, target="", met=True):
    print(f"{what:58}{figure:>22}  {target}{'' if met else '  MISSED'}")


def plain_reply(service, requests):
    agent, _ = service.new_agent()
    body = {"agent": agent, "text": "Thank you, that is all for today."}
    # Taken in turns, so that both meet the same machine.
    pairs = [
        (
            seconds(lambda: service.http.options("/api/replies/none").raise_for_status()),
            seconds(lambda: service.http.post("/api/replies", json=body).raise_for_status()),
        )
        for _ in range(requests)
    ]
    idle, reply = map(median, zip(*pairs, strict=True))
    report("An authenticated request that does nothing", f"{idle * 1000:.2f} ms")
    report(
        "A reply with no marker",
        f"{reply * 1000:.2f} ms, {reply / idle:.2f}×",
        "at most 2×",
        reply <= 2 * idle,
    )


def sweep(service, archived):
    agent, directory = service.new_agent()
    old, content = time.time() - 3600, pdf_bytes()
    for number in range(SWEPT_FILES):
        extension = ("pdf", "txt", "py", "json")[number % 4]
        os.utime(
            write(directory / str(number % 10) / str(number % 100) / f"{number}.{extension}", content),
            (old, old),
        )
    command = ["find", directory, "-mmin", "-15", "-type", "f"]
    find = median(seconds(lambda: subprocess.run(command, capture_output=True, check=True)) for _ in range(9))
    report(f"find over {SWEPT_FILES:,} files, by age", f"{find * 1000:.0f} ms")

    def once():
        write(directory / f"new-{time.time_ns()}.pdf")
        taken, found = service.manage("shell", "-v0", "-c", TIME_A_SWEEP.format(agent=agent)).stdout.split()
        assert found == "1"
        for path in directory.glob("new-*"):
            path.unlink()
        return float(taken)

    limit = 2 * find + 0.05
    for count in (0, archived):
        for number in range(count):
            (directory / "attachments" / f"{1_700_000_000_000 + number}_old.txt").write_text(str(number))
        service.manage("backfill")
        os.sync()
        taken = median(once() for _ in range(7))
        what = f"A sweep that finds one of them, {count:,} in the archive"
        report(what, f"{taken * 1000:.0f} ms", f"at most {limit * 1000:.0f} ms", taken <= limit)


def largest_file(service):
    agent, directory = service.new_agent()
    web = [process for process in service.descendants() if "gunicorn" in process.cmdline()][-1]

    def kib(field):
        return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{web.pid}/status").read_text())[1])

    with TelegramServer() as telegram:
        to = {"agent": agent, "channel": service.new_channel(agent, telegram), "chat": telegram.chat}

        def deliver(size):
            path = write(directory / f"{size}.bin", random.Random(1).randbytes(size))
            reply = service.http.post("/api/replies", json=to | {"text": f"📎DELIVER:{path}"}).json()
            assert reply["deliveries"][0]["status"] == "sent"

        deliver(1000)
        Path(f"/proc/{web.pid}/clear_refs").write_text("5")  # Resets the peak.
        before = kib("VmRSS")
        deliver(MAX_FILE_SIZE)
    grown = (kib("VmHWM") - before) / 1024
    report("Peak memory added by delivering 20 MiB", f"{grown:.1f} MiB", "under one copy", grown < 20)


def parsing():
    for name, piece in {
        "prose": "The report is ready.\n",
        "backticks": "` `` ",
        "quoted markers": "> 📎DELIVER:/a\n",
    }.items():
        texts = [piece * (size // len(piece.encode())) + " 📎DELIVER:/a.pdf" for size in (MIB // 4, MIB)]
        turns = [[seconds(lambda t=text: markers.parse(t, bool)) for text in texts] for _ in range(9)]
        small, large = map(min, zip(*turns, strict=True))
        figure = f"{large * 1000:.0f} ms, {large / small:.1f}×"
        report(f"Parsing 1 MiB of {name}, against a quarter", figure, "about 4×", large < 6 * small)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--archived", type=int, default=100_000)
    options = parser.parse_args()
    settings = {"DUDUCLAW_WEB_WORKERS": 1, "DUDUCLAW_PREWARM": "false"}
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(Path(folder, "home"), "--role", "web", **settings) as service,
    ):
        plain_reply(service, options.requests)
        largest_file(service)
        sweep(service, options.archived)
    parsing()


if __name__ == "__main__":
    main()
