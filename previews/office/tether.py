"""Runs a command, and sees that nothing it starts outlives it or its owner.

An owner that gets SIGKILL can clean up nothing, so this small process stands between the two:

    python tether.py OWNER_PID SCRATCH COMMAND...

It ends the whole tree when the command exits, on SIGTERM, and when the owner is gone. In the last case it
also removes SCRATCH, which holds a copy of somebody's document. Its exit status is the command's, as a shell
would give it. It uses only the standard library.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import sys
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36
_WATCH_SECONDS = 0.2


def main(owner: int, scratch: str, command: list[str]) -> int:
    if sys.platform == "linux":
        # Orphans of the tree become our children, so that even one which left its group is found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    wakers = {signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGALRM}
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_BLOCK, wakers)
    # Python ignores the first two, and a service's children the third. The command must not inherit that.
    ignored = (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT)
    child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigmask=(), setsigdef=ignored)
    signal.setitimer(signal.ITIMER_REAL, _WATCH_SECONDS, _WATCH_SECONDS)
    status = 1
    while signal.sigwait(wakers) in (signal.SIGCHLD, signal.SIGALRM) and os.getppid() == owner:
        ended, wait_status = os.waitpid(child, os.WNOHANG)
        if ended:
            code = os.waitstatus_to_exitcode(wait_status)
            status = code if code >= 0 else 128 - code
            break
    _end_tree(child)
    if os.getppid() != owner:
        shutil.rmtree(scratch, ignore_errors=True)
    return status


def _end_tree(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            with contextlib.suppress(OSError):
                for adopted in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
                    os.kill(int(adopted), signal.SIGKILL)
            os.wait()


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
