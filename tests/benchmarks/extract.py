"""How much of real documents `duduclaw-office extract` finds, and how fast it is beside MarkItDown.

    python -m venv /tmp/markitdown && /tmp/markitdown/bin/pip install 'markitdown[docx,xlsx,pptx]==0.1.10'
    python -m tests.benchmarks.extract --markitdown /tmp/markitdown/bin/markitdown

Both are timed as whole processes, in turns, since an agent starts one for each file.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from tests.documents import SHARED

EXTRACT = [str(Path(sys.executable).with_name("duduclaw-office")), "extract"]
TIMED = (".docx", ".xlsx", ".pptx")
MAX_FILES_MISSED = 1
MIN_SPEED_UP = 3


def timed(command, path):
    start = time.perf_counter()
    result = subprocess.run([*command, str(path)], capture_output=True, encoding="utf-8")
    return time.perf_counter() - start, result


def completeness(corpus, entries):
    complete = 0
    for entry in entries:
        _, result = timed(EXTRACT, corpus / entry["file"])
        text = "".join(result.stdout.split())
        missing = [phrase for phrase in entry["phrases"] if "".join(phrase.split()) not in text]
        complete += not missing
        if missing:
            print(f"  {entry['file']} lacks {missing} {result.stderr.strip()}")
    target = len(entries) - MAX_FILES_MISSED
    print(f"Every phrase found in {complete} of {len(entries)} files (target: at least {target})")
    return complete >= target


def speed(paths, markitdown, rounds):
    ours, theirs = [], []
    for path in paths:
        runs = [(timed(EXTRACT, path), timed([markitdown], path)) for _ in range(rounds)]
        if any(result.returncode for pair in runs for _, result in pair):
            print(f"  {path.name}: left out, because one of the two failed on it")
            continue
        ours.append(median(pair[0][0] for pair in runs))
        theirs.append(median(pair[1][0] for pair in runs))
        print(f"  {path.name}: {ours[-1]:.2f} s against {theirs[-1]:.2f} s")
    ratios = [other / own for own, other in zip(ours, theirs, strict=True)]
    print(
        f"Median over {len(ratios)} files: {median(ours):.2f} s against MarkItDown's {median(theirs):.2f} s"
    )
    print(
        f"Speed-up: median {median(ratios):.1f}x (target: at least {MIN_SPEED_UP}x), least {min(ratios):.1f}x"
    )
    return median(ratios) >= MIN_SPEED_UP


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--corpus", type=Path, default=SHARED / "corpus")
    parser.add_argument("--markitdown", default=shutil.which("markitdown"), help="the command's path")
    parser.add_argument("--short", action="store_true", help="time each file once, not five times")
    arguments = parser.parse_args()
    # An installed package comes compiled; a checkout is compiled by its first run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    manifest = arguments.corpus / "manifest.json"
    if not manifest.exists():
        print(f"Skipped: there is no corpus in {arguments.corpus}.")
        return 0
    entries = [entry for entry in json.loads(manifest.read_bytes()) if not entry["encrypted"]]
    met = completeness(arguments.corpus, entries)
    if arguments.markitdown:
        paths = [arguments.corpus / entry["file"] for entry in entries if entry["file"].endswith(TIMED)]
        met &= speed(paths, arguments.markitdown, 1 if arguments.short else 5)
    else:
        print("Speed was not measured: give --markitdown.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
