#!/usr/bin/env python
"""The same as the `duduclaw` command."""

import os
from pathlib import Path

from duduclaw.__main__ import main

if __name__ == "__main__":
    # So that the processes that `serve` starts find this checkout too, installed or not.
    paths = [str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    main()
