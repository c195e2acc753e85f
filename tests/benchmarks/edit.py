"""How long `duduclaw-office edit` takes on a 200-page document and a 100-slide deck, beside `extract` on the same.

    python -m tests.benchmarks.edit

Whole processes are timed, in turns, with LibreOffice out of reach. `extract` reads all of the file.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

OFFICE = str(Path(sys.executable).with_name("duduclaw-office"))
MAX_ONE, MAX_THOUSAND = 1.5, 3
WORDS = re.findall(
    r"\w+", "supplier delivers goods within agreed days and buyer pays each invoice unless told"
)


def sentence(chance, count):
    return " ".join(chance.choices(WORDS, k=count)).capitalize()


def table(chance, rows):
    lines = (
        f"| {sentence(chance, 2)} | {chance.randrange(90)} | {chance.randrange(9000):,} |"
        for _ in range(rows)
    )
    return "\n".join(["| Item | Count | Price |", "|---|--:|--:|", *lines])


def document(chance):
    """Each of its 200 sections fills about a page."""
    for number in range(200):
        yield f"## Part {number} of the report"
        for index in range(5):
            before, bold, after = (sentence(chance, count) for count in (38, 3, 38))
            yield f"Mark {number}x{index}y. {before} **{bold}** {after}."
        yield "\n".join(f"{index}. {sentence(chance, 10)}" for index in (1, 2, 3))
        yield table(chance, 4)


def deck(chance):
    for number in range(100):
        yield f"## Part {number} of the talk"
        points = (f"- Mark {number}x{index}y {sentence(chance, 4)}" for index in range(5))
        yield "\n".join(points) if number % 5 else table(chance, 5)
        yield f"<!-- {sentence(chance, 30)} -->"


def on_text(mark):
    at = f"text:Mark {mark}y"
    return {
        "replace": {"op": "replace", "at": at, "old": "Mark", "new": "Sign"},
        "insert": {"op": "insert", "after": at, "markdown": "A new paragraph with **bold** words."},
        "set": {"op": "set", "at": at, "markdown": "The buyer pays each invoice within agreed days."},
        "format": {"op": "format", "at": at, "bold": True},
        "delete": {"op": "delete", "at": at},
    }


def document_jobs():
    single = on_text("100x1") | {
        "insert a row": {"op": "insert", "after": "t100.r2", "markdown": "| Desk | 1 | 300 |"},
        "move a section": {"op": "move", "at": "section:Part 50 of", "after": "section:Part 150 of"},
        "comment": {"op": "comment", "at": "text:Mark 100x1y", "comment": "Is this right?"},
    }
    return single, [
        list(on_text(f"{number}x{index}").values())[index] for number in range(200) for index in range(5)
    ]


def deck_jobs():
    single = on_text("51x1") | {
        "insert a slide": {"op": "insert", "after": "slide50", "markdown": "## New\n\n- One\n- Two"},
        "move a slide": {"op": "move", "at": "slide10", "after": "slide90"},
        "delete a slide": {"op": "delete", "at": "slide10"},
    }
    marks = [f"{number}x{index}" for number in range(100) if number % 5 for index in range(5)]
    many = [on_text(mark)[kind] for mark in marks for kind in ("replace", "format")]
    many += (
        {"op": "set", "at": f"slide{n}.{part}", "markdown": "New words"}
        for n in range(1, 101)
        for part in ("title", "notes")
    )
    return single, many


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([OFFICE, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def measure(name, blocks, jobs, options, rounds):
    Path("source.md").write_text("\n\n".join(blocks))
    seconds("create", "source.md", "--out", name)
    single, many = jobs
    calls = {"extract": ["extract", name, "--max-chars", "10000000"]}
    for index, (label, operations) in enumerate(
        [*((label, [one]) for label, one in single.items()), ("1,000", many)]
    ):
        Path(f"{index}.json").write_text(json.dumps(operations))
        calls[label] = [
            "edit",
            name,
            "--out",
            f"edited{Path(name).suffix}",
            "--ops",
            f"{index}.json",
            *options,
        ]
    times = [{label: seconds(*call) for label, call in calls.items()} for _ in range(rounds + 1)][1:]
    taken = {label: median(each[label] for each in times) for label in calls}
    print(" ".join([name, *options]) + f": extract takes {taken['extract']:.2f} s")
    for label in single:
        print(f"  {label}: {taken[label]:.2f} s, {taken[label] / taken['extract']:.2f}x")
    one = median(taken[label] for label in single)
    print(f"  One operation, the median: {one / taken['extract']:.2f}x extract (target: under {MAX_ONE}x)")
    all_at_once = f"{taken['1,000']:.2f} s, {taken['1,000'] / one:.2f}x one"
    print(f"  {len(many):,} operations: {all_at_once} (target: under {MAX_THOUSAND}x)")
    return one < MAX_ONE * taken["extract"] and taken["1,000"] < MAX_THOUSAND * one


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--short", action="store_true", help="time each call once, not seven times")
    rounds = 1 if parser.parse_args().short else 7
    # An installed package comes compiled; a checkout is compiled by its first run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["DUDUCLAW_SOFFICE"] = "/nowhere/soffice"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        met = [
            measure("report.docx", document(random.Random(1)), document_jobs(), [], rounds),
            measure("report.docx", document(random.Random(1)), document_jobs(), ["--track"], rounds),
            measure("talk.pptx", deck(random.Random(1)), deck_jobs(), [], rounds),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
