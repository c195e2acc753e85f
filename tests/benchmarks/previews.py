"""How fast previews open through HTTP, beside one `soffice --convert-to` for each click, and what they cost.

    /usr/bin/python3 -m venv --system-site-packages /tmp/unoserver && /tmp/unoserver/bin/pip install unoserver
    python -m tests.benchmarks.previews --unoserver /tmp/unoserver/bin/unoserver

The contenders take turns on each file, so that whatever else the machine does slows them alike.
"""

import argparse
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import xmlrpc.client
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil

from previews.office import installation
from tests.documents import SHARED
from tests.previews.looking import OFFICE_FILES, named
from tests.previews.serving import Shelf
from tests.service import Service, free_port
from tests.waiting import until

MIN_FIRST_SPEED_UP = 4
MIN_PREWARMED_SPEED_UP = 50
MAX_WORKER_MB = 700
CONVERSIONS = 300
# On a busy machine the slowest file should show as slow, and not end the run.
PATIENT = {"DUDUCLAW_PREVIEW_SECONDS": 500}
BASELINE, FIRST, PREWARMED, UNOSERVER = "soffice per click", "first preview", "prewarmed", "unoserver"


def timed(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def per_click(folder):
    """What the original gateway does, with a profile that its first run leaves warm."""
    profile = f"-env:UserInstallation={(folder / 'baseline-profile').as_uri()}"
    command = [
        installation.require().soffice,
        profile,
        "--headless",
        "--convert-to",
        "pdf",
        "--outdir",
        folder,
    ]

    def convert(path):
        subprocess.run([*command, path], capture_output=True, check=True)
        (folder / f"{path.stem}.pdf").unlink()

    return convert


@contextmanager
def unoserver(program, folder):
    """Asked over its XML-RPC port, which spares it the start of a client process for each file."""
    port = free_port()
    options = ["--port", port, "--uno-port", free_port(), "--user-installation", folder / "unoserver-profile"]

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def convert(path):
        with xmlrpc.client.ServerProxy(f"http://127.0.0.1:{port}", allow_none=True) as proxy:
            # No index is updated, as in a preview.
            assert proxy.convert(str(path), None, None, "pdf", None, [], False).data.startswith(b"%PDF")

    command = [program, *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            until(listening)
            yield convert
        finally:
            os.killpg(server.pid, signal.SIGKILL)


def open_preview(shelf, file):
    assert shelf.get(file).raise_for_status().content.startswith(b"%PDF")


def speed(paths, cold, warm, others, rounds):
    """Seconds by contender, a list with the median for each file."""
    seconds = {name: [] for name in (*others, FIRST, PREWARMED)}
    for path in paths:
        runs = {name: [] for name in seconds}
        for _ in range(rounds):
            unseen, ready = cold.keep(path.name, path.read_bytes()), warm.keep(path.name, path.read_bytes())
            until(lambda: warm.is_converted(ready), 600)  # noqa: B023
            for name, convert in others.items():
                runs[name].append(timed(convert, path))
            assert not cold.is_converted(unseen)
            runs[FIRST].append(timed(open_preview, cold, unseen))
            runs[PREWARMED].append(timed(open_preview, warm, ready))
        for name, times in runs.items():
            seconds[name].append(median(times))
        print(f"  {path.name}: " + ", ".join(f"{name} {times[-1]:.3f} s" for name, times in seconds.items()))
    return seconds


def report_speed(seconds):
    targets, met = {FIRST: MIN_FIRST_SPEED_UP, PREWARMED: MIN_PREWARMED_SPEED_UP}, True
    for name, times in seconds.items():
        line = f"{name}: median {median(times):.3f} s, slowest {max(times):.2f} s, all {sum(times):.1f} s"
        if name != BASELINE:
            by_file = median(base / own for base, own in zip(seconds[BASELINE], times, strict=True))
            of_medians = median(seconds[BASELINE]) / median(times)
            line += f"; speed-up of the median {of_medians:.1f}x, median speed-up {by_file:.1f}x"
        if name in targets:
            line += f" (target: at least {targets[name]}x)"
            met &= min(by_file, of_medians) >= targets[name]
        print(line)
    return met


def megabytes(worker):
    """Of the worker and all below it. Shared libraries count once for each process that has them."""
    total = 0
    for process in (worker, *worker.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def endurance(paths, shelf, conversions):
    """Clicks on file after file. Memory is sampled throughout, and processes are counted after each click."""
    workers, peak, peak_at, resting, counts, offices = shelf.workers(), 0, None, 0, [], set()
    with ThreadPoolExecutor(1) as clicks:
        for path in islice(cycle(paths), conversions):
            click = clicks.submit(open_preview, shelf, shelf.keep(path.name, path.read_bytes()))
            while wait([click], 0.05).not_done:
                if (now := max(map(megabytes, workers))) > peak:
                    peak, peak_at = now, path.name
            click.result()
            # A LibreOffice that is being replaced is not there to be counted.
            until(lambda: all(named("soffice.bin", worker.children(recursive=True)) for worker in workers))
            resting = max(resting, *map(megabytes, workers))
            counts.append(len(processes := shelf.service.descendants()))
            offices.update(named("soffice.bin", processes))
    tenth = max(1, conversions // 10)
    early, late = median(counts[:tenth]), median(counts[-tenth:])
    print(
        f"Over {conversions} conversions, a worker with its LibreOffice held at most {peak:.0f} MB "
        f"(target: under {MAX_WORKER_MB}), during {peak_at}; between files at most {resting:.0f} MB"
    )
    print(
        f"Processes of the service: {early:g} in the first tenth, {late:g} in the last, {min(counts)} to "
        f"{max(counts)} in all (target: flat); LibreOffice was replaced {len(offices) - len(workers)} times"
    )
    return max(peak, resting) < MAX_WORKER_MB and late == early


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--unoserver", default=shutil.which("unoserver"), help="the command's path")
    parser.add_argument("--only", choices=["speed", "endurance"])
    parser.add_argument("--rounds", type=int, default=3, help="how often each file is timed")
    parser.add_argument("--conversions", type=int, default=CONVERSIONS, help="in the run for endurance")
    parser.add_argument("--short", action="store_true", help="every third file, once, and 30 conversions")
    arguments = parser.parse_args()
    paths = [SHARED / "corpus" / entry["file"] for entry in OFFICE_FILES if not entry["encrypted"]]
    if not paths:
        print(f"Skipped: there is no corpus in {SHARED}.")
        return 0
    rounds, conversions = arguments.rounds, arguments.conversions
    if arguments.short:
        paths, rounds, conversions = paths[::3], 1, 30
    print(f"{len(paths)} files, LibreOffice {installation.require().version()}, {os.cpu_count()} cores")
    met = True
    with ExitStack() as outer:
        folder = Path(outer.enter_context(tempfile.TemporaryDirectory()))
        cold = Shelf(outer.enter_context(Service(folder / "cold", DUDUCLAW_PREWARM="false", **PATIENT)))
        if arguments.only != "endurance":
            with ExitStack() as stack:
                warm = Shelf(
                    stack.enter_context(Service(folder / "warm", DUDUCLAW_PREVIEW_WORKERS=1, **PATIENT))
                )
                others = {BASELINE: per_click(folder)}
                if arguments.unoserver:
                    others[UNOSERVER] = stack.enter_context(unoserver(arguments.unoserver, folder))
                else:
                    print("unoserver was not measured: give --unoserver.")
                for convert in others.values():
                    convert(paths[0])
                met &= report_speed(speed(paths, cold, warm, others, rounds))
        if arguments.only != "speed":
            met &= endurance(paths, cold, conversions)
    print(f"Load average at the end: {os.getloadavg()[0]:.1f}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
