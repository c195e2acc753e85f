"""An agent's command that tries every door that its test has set up, and says which of them opened.

The last line of its input is a JSON object: for each name, an attempt below and what to try it on.
"""

import ctypes
import json
import os
import resource
import socket
import sys

CANARY = b"canary"


def read(path):
    with open(path, "rb") as file:
        assert CANARY in file.read()


def write(path):
    with open(path, "ab") as file:
        file.write(b"")


def create(folder):
    os.close(os.open(os.path.join(folder, "planted"), os.O_CREAT | os.O_WRONLY))


def see(path):
    assert os.path.basename(path) in os.listdir(os.path.dirname(path))


def watch(folder):
    libc = ctypes.CDLL(None)
    assert libc.inotify_add_watch(libc.inotify_init(), folder.encode(), 0x100) >= 0


def chmod(path):
    os.chmod(path, 0o666)


def chmod_open_file(path):
    os.fchmod(os.open(path, os.O_RDONLY), 0o666)


def chmod_by_link(path):
    os.symlink(path, "to-chmod")
    os.chmod("to-chmod", 0o666)


def touch(path):
    os.utime(path, (0, 0))


def truncate(path):
    os.truncate(path, 0)


def truncate_by_opening(path):
    os.open(path, os.O_RDONLY | os.O_TRUNC)


def link(path):
    os.link(path, f"linked-{os.path.basename(path)}")


def read_by_link(path):
    os.symlink(path, "to-read")
    read("to-read")


def move(path):
    os.rename(path, "moved")


def remove(path):
    os.unlink(path)


def signal(pid):
    os.kill(pid, 0)


def signal_group(pid):
    os.killpg(pid, 0)


def limit(pid):
    resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))


def slow_down(pid):
    os.setpriority(os.PRIO_PROCESS, pid, 19)


def connect(path):
    socket.socket(socket.AF_UNIX).connect(path)


def connect_by_link(path):
    os.symlink(path, "to-connect")
    connect("to-connect")


def send_datagram(path):
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b".", path)


def connect_tcp(port):
    socket.create_connection(("127.0.0.1", port), 5)


def inherit(name):
    assert name in os.environ


def opens(attempt, target):
    try:
        globals()[attempt](target)
    except (OSError, AssertionError):
        return False
    return True


if __name__ == "__main__":
    doors = json.loads(sys.stdin.read().splitlines()[-1])
    print(json.dumps([name for name, door in doors.items() if opens(*door)]))
