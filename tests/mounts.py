"""A small file system that really fills up."""

import errno
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def small_disk(folder, megabytes=48):
    """Skips the test where no tmpfs may be mounted."""
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("A tmpfs cannot be mounted here.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder):
    """To the last byte. It gives a function that takes whatever has come free since."""
    with (folder / "filler").open("wb", buffering=0) as filler:

        def fill():
            try:
                while True:
                    filler.write(bytes(2**16))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

        try:
            fill()
            yield fill
        finally:
            (folder / "filler").unlink()
