"""How long `duduclaw-office create` takes for ten pages, and how its time and memory grow with a CSV.

    python -m tests.benchmarks.create                # --short: fewer runs, and 2,000 rows against 20,000

Each run is a whole process, as an agent starts it. The pages are counted by LibreOffice, outside the timing.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from pypdf import PdfReader
from python_calamine import CalamineWorkbook

COMMAND = str(Path(sys.executable).with_name("duduclaw-office"))
PAGES = 10
MAX_SECONDS = 1
MAX_MB = 300
# Linear time is 1, less the start-up that the small file bears; quadratic time would be 10.
MAX_GROWTH_PER_ROW = 1.2
PROSE = "本季營收較去年同期成長 **12%**，主要來自線上商店與企業禮盒。Orders left the warehouse on time. "


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


def run(*arguments):
    start = time.perf_counter()
    with subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"duduclaw-office {arguments[0]} failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def typical(runs):
    return Run(median(one.seconds for one in runs), max(one.megabytes for one in runs))


def markdown(prose_repeats):
    """A title and ten sections. A third of them have a list, a third a table and a third a chart."""
    table = "| 地區 | 編號 | 金額 |\n|---|---|--:|\n" + "| 台北 | 00123 | 1,200 |\n" * 5
    chart = {"categories": ["Q1", "Q2", "Q3"], "series": {"2025": [10, 12, 11], "2026": [12, 15, 17]}}
    figures = ["1. 北區達標\n2. 南區落後\n   - 原因：颱風", table, f"```chart\n{json.dumps(chart)}\n```"]
    sections = [
        f"## 第 {number + 1} 節\n\n" + f"{PROSE * prose_repeats}\n\n" * prose_repeats + figures[number % 3]
        for number in range(PAGES)
    ]
    return "\n\n".join(["# 年度營運報告", *sections])


def pages_of(document):
    pdf = document.with_suffix(".pdf")
    run("convert", document, "--out", pdf)
    return len(PdfReader(pdf).pages)


def ten_pages(folder, extension, prose_repeats, rounds):
    source, target = folder / f"{extension}.md", folder / f"report.{extension}"
    source.write_text(markdown(prose_repeats), encoding="utf-8")
    seconds = typical([run("create", source, "--out", target) for _ in range(rounds)]).seconds
    pages = pages_of(target)
    print(
        f"{extension} of {pages} pages (at least {PAGES}): {seconds:.2f} s, median of {rounds}"
        f" (target: under {MAX_SECONDS} s)"
    )
    return pages >= PAGES and seconds < MAX_SECONDS


def write_orders(path, rows):
    pick = random.Random(1)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["訂單編號", "日期", "客戶", "電話", "品項", "數量", "金額", "折扣"])
        writer.writerows(
            [
                f"{number:07}",
                date(2026, 1, 1) + timedelta(days=pick.randrange(365)),
                f"範例商行第 {pick.randrange(5000)} 分店",
                f"09{pick.randrange(10**8):08}",
                pick.choice(["烏龍茶", "Gift box, large", "抹茶ラテ"]),
                pick.randrange(1, 50),
                f"{pick.randrange(10**7) / 100:,.2f}",
                f"{pick.randrange(300) / 10}%",
            ]
            for number in range(rows)
        )


def workbook(folder, rows, rounds):
    source, target = folder / f"{rows}.csv", folder / f"{rows}.xlsx"
    write_orders(source, rows)
    result = typical([run("create", source, "--out", target) for _ in range(rounds)])
    print(f"xlsx of {rows:,} rows of 8 cells: {result.seconds:.2f} s, {result.megabytes:.0f} MB at its peak")
    return result


def growth(folder, rows, rounds):
    small, large = (workbook(folder, count, rounds) for count in (rows // 10, rows))
    ratio = large.seconds / small.seconds / 10
    # Read only now: a child's peak memory starts from its parent's.
    written = CalamineWorkbook.from_path(folder / f"{rows}.xlsx").get_sheet_by_index(0).height - 1
    print(f"Rows in the workbook: {written:,} of {rows:,}")
    print(f"Time per row, large against small: {ratio:.2f}x (target: at most {MAX_GROWTH_PER_ROW}x)")
    print(f"Peak memory: {large.megabytes:.0f} MB (target: under {MAX_MB} MB)")
    return written == rows and ratio <= MAX_GROWTH_PER_ROW and large.megabytes < MAX_MB


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--short", action="store_true")
    short = parser.parse_args().short
    # An installed package comes compiled; a checkout is compiled by its first run.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = [
            ten_pages(folder, "docx", prose_repeats=5, rounds=3 if short else 9),
            ten_pages(folder, "pptx", prose_repeats=1, rounds=3 if short else 9),
            growth(folder, 20_000 if short else 100_000, rounds=1 if short else 3),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
