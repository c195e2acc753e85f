#!/usr/bin/env python
"""The same program as the `duduclaw` command."""

from duduclaw.__main__ import main

if __name__ == "__main__":
    main()
