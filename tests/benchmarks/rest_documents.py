"""How long `POST /api/documents` takes on a running service, with and without a need for LibreOffice.

python -m tests.benchmarks.rest_documents
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.service import Service

REPORT = "# Report\n\nAll is well."
SOURCES = {
    "report.docx": REPORT,
    "report.pdf": REPORT,
    "sum.xlsx": '{"rows": [["Amount"], [1200], [34], ["=SUM(A2:A3)"]]}',
}


def seconds(service, agent, name):
    start = time.perf_counter()
    body = {"agent": agent, "name": name, "source": SOURCES[name]}
    service.http.post("/api/documents", json=body).raise_for_status()
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder, "home")) as service:
        agent, _ = service.new_agent()
        # Until the workers' LibreOffice has started.
        for _ in range(3):
            seconds(service, agent, "report.pdf")
        for name in SOURCES:
            times = [seconds(service, agent, name) for _ in range(rounds)]
            print(f"{name}: {median(times):.2f} s, median of {rounds}; the fastest {min(times):.2f} s")


if __name__ == "__main__":
    main()
