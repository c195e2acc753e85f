"""How long a mail merge of 200 letters takes, beside one letter from the same template.

    python -m tests.benchmarks.merge

Whole processes are timed, LibreOffice's start included. The processor time leaves out LibreOffice's own.
"""

import argparse
import csv
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from statistics import median

import docx

OFFICE = str(Path(sys.executable).with_name("duduclaw-office"))
MAX_RATIO = 10
PARAGRAPHS = (
    "{{name}} 先生／小姐 您好：",
    "Thank you for your order {{order}} of {{day}}. The balance of {{amount}} is due within thirty days.",
    "如有任何疑問，請與本公司客服部聯絡。We will send the goods to {{address}}.",
    "Yours sincerely,",
)


def make_templates():
    """One of our own, and one with the 350 kB of styles that python-docx gives every file."""
    Path("letter.md").write_text("\n\n".join(["# Statement {{order}}", *PARAGRAPHS]), encoding="utf-8")
    subprocess.run([OFFICE, "create", "letter.md", "--out", "light.docx"], check=True, capture_output=True)
    document = docx.Document()
    document.add_heading("Statement {{order}}", 0)
    for words in PARAGRAPHS:
        document.add_paragraph(words)
    document.save("heavy.docx")


def make_rows(count):
    chance = random.Random(1)
    rows = [
        {
            "name": "".join(chance.choices("陳林黃張李王吳劉蔡楊志明雅婷家豪怡君", k=3)),
            "order": f"{number:05}",
            "day": f"2026-03-{chance.randrange(1, 29):02}",
            "amount": f"{chance.randrange(100, 900_000):,}",
            "address": f"{chance.randrange(1, 300)} Harbour Road",
        }
        for number in range(1, count + 1)
    ]
    Path("one.json").write_text(json.dumps(rows[0]))
    with open("rows.csv", "w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def timed(runs, *arguments):
    """The median seconds by the clock, and of the processor."""
    times = []
    for _ in range(runs):
        shutil.rmtree("letters", ignore_errors=True)
        used, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        subprocess.run([OFFICE, "edit", *arguments], check=True, capture_output=True)
        times.append(
            (time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used)
        )
    return [median(each) for each in zip(*times, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--formats", nargs="+", default=["docx", "pdf"])
    given, is_met = parser.parse_args(), True
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        make_templates()
        make_rows(given.rows)
        for extension in given.formats:
            for template in ("light.docx", "heavy.docx"):
                one, own = timed(given.runs, template, "--data", "one.json", "--out", f"one.{extension}")
                print(f"{template}, one {extension}: {one:.2f} s ({own:.2f} s of processor)")
                for out in (f"letters/{{{{order}}}}.{extension}", f"all.{extension}"):
                    many, used = timed(given.runs, template, "--each", "rows.csv", "--out", out)
                    is_met &= many <= MAX_RATIO * one
                    print(f"  {out}: {many:.2f} s, {many / one:.1f}x ({used:.2f} s, {used / own:.1f}x)")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
