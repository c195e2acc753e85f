"""Stands between a command and its owner: confines it, and sees that nothing it starts outlives either.

An owner that gets SIGKILL can clean up nothing. The tether ends the whole tree when the command exits, on
SIGTERM, and when the owner is gone; in the last case it also removes the temporary folder. Its exit status is
the command's, as a shell would give it. Every turn waits for it to start, so it imports as little as it can.
"""

import _socket
import _thread
import marshal
import os
import signal
import struct
import sys

from artifacts.system.processes import kernel, landlock, notifications

NOT_STARTED = 125
_WATCH_SECONDS = 0.2
_WAKERS = {signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGALRM}


class Plan:
    """What the owner has worked out. Rulesets are descriptors that the tether inherits."""

    def __init__(self, owner: int, temporary: str, directory: str) -> None:
        self.owner = owner
        self.temporary = temporary
        self.directory = directory
        self.wrapper: list[str] = []
        self.rulesets: list[int] = []
        self.filter = b""
        self.drops_capabilities = False
        self.broker_filter = b""
        self.broker_ruleset = -1
        self.readable: list[str] = []
        self.writable: list[str] = []
        self.links: list[str] = []


def main() -> None:
    """The arguments are the descriptor of the plan, and the command."""
    plan = Plan(0, "", "")
    with open(int(sys.argv[1]), "rb") as file:
        vars(plan).update(marshal.load(file))
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_BLOCK, _WAKERS)
    try:
        child = _start(plan, sys.argv[2:])
    except OSError as error:
        _give_up("The command cannot be confined", error)
    status = _wait(child, plan.owner)
    _end_tree(child)
    if os.getppid() != plan.owner and plan.temporary:
        from artifacts.system.processes.temporary import remove_tree

        remove_tree(plan.temporary)
    os._exit(status)


def _start(plan: Plan, command: list[str]) -> int:
    if sys.platform == "linux":
        # Even a process that has left its group is then found.
        kernel.adopt_orphans()
    if plan.rulesets or plan.filter:
        kernel.forgo_new_privileges()
    if plan.drops_capabilities:
        kernel.drop_capabilities()
    if plan.broker_filter:
        landlock.enforce(plan.broker_ruleset)
    ours, theirs = _socket.socketpair()
    child = os.fork()
    if not child:
        try:
            _become(plan, command, theirs)
        finally:
            os._exit(NOT_STARTED)
    theirs.close()
    if plan.broker_filter:
        from artifacts.system.processes.broker import Broker

        for _, _, data in ours.recvmsg(1, _socket.CMSG_SPACE(4))[1]:
            (listener,) = struct.unpack("i", data)
            notifications.wake_on_this_core(listener)
            broker = Broker(plan.readable, plan.writable, plan.links, plan.temporary)
            _thread.start_new_thread(broker.serve, (listener,))
    ours.close()
    return child


def _become(plan: Plan, command: list[str], tether: _socket.socket) -> None:
    words = [*plan.wrapper, *command]
    # Here, since looking along PATH imports a module.
    os.get_exec_path()
    try:
        os.setsid()
        for ruleset in plan.rulesets:
            landlock.enforce(ruleset)
        if plan.filter:
            notifications.install(plan.filter)
        if plan.broker_filter:
            listener = struct.pack("i", notifications.install(plan.broker_filter, listen=True))
            tether.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, listener)])
    except OSError as error:
        _give_up("The command cannot be confined", error)
    # Python ignores the first two, and a service's children the third. The command must not inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    try:
        if not plan.wrapper:
            os.chdir(plan.directory)
        os.execvp(words[0], words)
    except OSError as error:
        _give_up(words[0], error)


def _give_up(what: str, error: OSError) -> None:
    os.write(2, os.fsencode(f"{what}: {error.strerror}\n"))
    os._exit(NOT_STARTED)


def _wait(child: int, owner: int) -> int:
    signal.setitimer(signal.ITIMER_REAL, _WATCH_SECONDS, _WATCH_SECONDS)
    while signal.sigwait(_WAKERS) in (signal.SIGCHLD, signal.SIGALRM) and os.getppid() == owner:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                code = os.waitstatus_to_exitcode(ended[1])
                return code if code >= 0 else 128 - code
    # It may not have a group of its own yet.
    _kill(child)
    return 1


def _end_tree(group: int) -> None:
    _kill(-group)
    while True:
        for adopted in _children():
            _kill(adopted)
        try:
            os.wait()
        except ChildProcessError:
            return


def _children() -> list[int]:
    try:
        with open(f"/proc/self/task/{os.getpid()}/children", "rb") as file:
            return [int(word) for word in file.read().split()]
    except OSError:
        return []


def _kill(target: int) -> None:
    try:
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return
