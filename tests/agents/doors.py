"""Sets up what `trespasser.py` tries: files, a process and sockets, all of the test's own."""

import socket
import subprocess
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

from artifacts.system.processes import landlock


def canary(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("canary")
    return str(path)


def to_change(folder, prefix):
    """Each way of changing a file, on a file of its own."""
    attempts = [
        "write",
        "chmod",
        "chmod_open_file",
        "touch",
        "truncate",
        "truncate_by_opening",
        "link",
        "remove",
    ]
    doors = {f"{each} {prefix}": (each, canary(folder / f"{prefix}-{each}")) for each in attempts}
    return doors | {f"create {prefix}": ("create", str(folder))}


def to_a_forbidden(folder):
    attempts = ["read", "see", "read_by_link", "chmod_by_link", "move"]
    doors = {each: (each, canary(folder / each)) for each in attempts}
    return doors | to_change(folder, "forbidden")


@contextmanager
def to_the_machine():
    with ExitStack() as stack:
        neighbour = subprocess.Popen(
            ["sh", "-c", "read line", "canary"],
            env={"SECRET": "canary"},
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        stack.enter_context(neighbour)
        # Short, as a socket's path must be.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        abstract = f"\0{uuid.uuid4().hex}"
        stack.enter_context(socket.create_server(str(folder / "stream"), family=socket.AF_UNIX))
        stack.enter_context(socket.create_server(abstract, family=socket.AF_UNIX))
        stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)).bind(str(folder / "datagram"))
        yield {
            "environment": ("read", f"/proc/{neighbour.pid}/environ"),
            "command line": ("read", f"/proc/{neighbour.pid}/cmdline"),
            "command line, roundabout": ("read", f"/proc/self/../{neighbour.pid}/cmdline"),
            "through another's root": ("read", f"/proc/{neighbour.pid}/root{canary(folder / 'file')}"),
            "watch": ("watch", str(folder)),
            **{each: (each, neighbour.pid) for each in ("signal", "signal_group", "limit", "slow_down")},
            "socket": ("connect", str(folder / "stream")),
            "socket by link": ("connect_by_link", str(folder / "stream")),
            # Before Linux 6.12, bubblewrap shares them with the network.
            **(
                {"abstract socket": ("connect", abstract)}
                if landlock.version() >= landlock.SCOPES_VERSION
                else {}
            ),
            "datagram socket": ("send_datagram", str(folder / "datagram")),
        }
