"""Decides, for a command under Landlock, the calls that Landlock does not cover. It runs in the tether.

Landlock lets a process change the mode and times of any file of its user's, and before Linux 7.1 connect to
any Unix socket. It cannot show a process its own part of /proc without everyone's command lines. So the
broker makes such calls itself, on its own copy of their arguments, or refuses them.
"""

import _socket
import errno
import os
import stat
import struct

from artifacts.system.processes import kernel
from artifacts.system.processes.listings import Listings
from artifacts.system.processes.notifications import Call

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _AT_EMPTY_PATH = -100, 0x100, 0x1000
_SOCKET_ADDRESS_BYTES = 110
# Opening it fails with this error, which no file system gives, only under a broker.
_SIGN, _SIGN_ERROR = "/proc/self/duduclaw-broker", errno.ENOTUNIQ
# Which argument holds the descriptor, the path, the new value and the flags.
_CHANGES = {
    "chmod": (None, 0, 1, None),
    "fchmod": (0, None, 1, None),
    "fchmodat": (0, 1, 2, None),
    "fchmodat2": (0, 1, 2, 3),
    "chown": (None, 0, 1, None),
    "lchown": (None, 0, 1, None),
    "fchown": (0, None, 1, None),
    "fchownat": (0, 1, 2, 4),
    "utimensat": (0, 1, 2, 3),
}
# The value of their first argument that makes the second a process.
_ONE_PROCESS = {"setpriority": 0, "ioprio_set": 1}


def is_watching() -> bool:
    """Whether this process is under a broker already. The kernel allows only one."""
    try:
        os.close(os.open(_SIGN, os.O_RDONLY))
    except OSError as error:
        return error.errno == _SIGN_ERROR
    return False


class Broker:
    def __init__(self, readable: list[str], writable: list[str], links: list[str], temporary: str) -> None:
        self._writable = tuple(f"{path}/" for path in writable)
        self._listings = Listings([*readable, *writable], links, temporary)
        self._temporary = temporary

    def serve(self, listener: int) -> None:
        while True:
            call = None
            try:
                call = Call(listener)
                self._decide(call)
            except (OSError, ValueError, OverflowError, struct.error) as error:
                try:
                    if call:
                        call.answer(getattr(error, "errno", None) or errno.EINVAL)
                except OSError:
                    pass

    def _decide(self, call: Call) -> None:
        if call.name in ("open", "openat"):
            self._open(call)
        elif call.name in ("access", "faccessat"):
            self._look_for_socket(call)
        elif call.name in _CHANGES:
            self._change(call)
        elif call.name == "socket":
            _give_placeholder(call)
        elif call.name in ("bind", "connect"):
            self._join(call)
        else:
            _reach_process(call)

    def _open(self, call: Call) -> None:
        at = int(call.name == "openat")
        path, flags = call.path(at), call.integer(at + 1)
        if path == _SIGN:
            raise kernel.error(_SIGN_ERROR)
        file = None
        if own := _process_file(call, path):
            file = os.open(own, os.O_RDONLY | os.O_NOFOLLOW | flags & os.O_DIRECTORY)
        elif flags & (os.O_DIRECTORY | os.O_NOFOLLOW):
            try:
                file = self._listings.open(_start(call, call.integer(0) if at else _AT_FDCWD), path, flags)
            except OSError:
                file = None
        if file is None:
            call.leave_to_kernel()
            return
        try:
            call.answer_with(file, flags)
        finally:
            os.close(file)

    def _look_for_socket(self, call: Call) -> None:
        """LibreOffice connects to its socket in /tmp only once it has seen it there."""
        path = call.path(int(call.name == "faccessat"))
        if path.startswith("/tmp/OSL_PIPE_") and os.path.exists(self._socket_path(os.fsencode(path))):
            call.answer()
            return
        call.leave_to_kernel()

    def _change(self, call: Call) -> None:
        folder_at, path_at, value_at, flags_at = _CHANGES[call.name]
        flags = 0 if flags_at is None else call.integer(flags_at)
        path = call.path(path_at) if path_at is not None and call.arguments[path_at] else None
        if path == "" and not flags & _AT_EMPTY_PATH:
            raise kernel.error(errno.ENOENT)
        follow = not path or not (flags & _AT_SYMLINK_NOFOLLOW or call.name == "lchown")
        folder = _AT_FDCWD if folder_at is None else call.integer(folder_at)
        file = self._find_writable(call, folder, path or "", follow=follow)
        try:
            place, found = f"/proc/self/fd/{file}", os.fstat(file)
            if call.name == "utimensat":
                times = call.memory(value_at, 32).ljust(32, b"\0") if call.arguments[value_at] else None
                kernel.call("utimensat", _AT_FDCWD, place.encode(), times, 0)
            elif "chmod" in call.name:
                if stat.S_ISLNK(found.st_mode):
                    raise kernel.error(errno.EOPNOTSUPP)
                os.chmod(place, call.integer(value_at) & 0o1777)
            else:
                os.chown(place, call.integer(value_at), call.integer(value_at + 1))
        finally:
            os.close(file)
        call.answer()

    def _join(self, call: Call) -> None:
        """Binds or connects a Unix socket of our own, and puts it in the place of the caller's placeholder."""
        try:
            address = call.memory(1, min(max(call.integer(2), 0), _SOCKET_ADDRESS_BYTES))
        except OSError:
            call.leave_to_kernel()
            return
        if address[:2] != struct.pack("H", _socket.AF_UNIX):
            call.leave_to_kernel()
            return
        number, path = call.integer(0), self._socket_path(address[2:])
        flags = int(_field(f"/proc/{call.thread}/fdinfo/{number}", "flags"), 8)
        ours = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        try:
            ours.setblocking(False)
            if call.name == "bind":
                self._bind(call, ours, path)
            else:
                server = self._find_writable(call, _AT_FDCWD, path, follow=True)
                try:
                    ours.connect(f"/proc/self/fd/{server}")
                finally:
                    os.close(server)
            ours.setblocking(not flags & os.O_NONBLOCK)
            call.replace(number, ours.fileno(), flags)
        finally:
            ours.close()
        call.answer()

    def _bind(self, call: Call, ours: _socket.socket, path: str) -> None:
        """Our own Landlock rules decide where. It listens at once, since until then it could still connect."""
        folder, name = os.path.split(path)
        if folder == self._temporary:
            os.chdir(folder)
            # Whoever took it to be in /tmp could not remove it.
            if _is_abandoned_socket(name):
                os.unlink(name)
            # Its whole path may be too long for an address.
            ours.bind(name if len(os.fsencode(path)) > _SOCKET_ADDRESS_BYTES - 3 else path)
        else:
            os.chdir(f"/proc/{call.thread}/cwd")
            ours.bind(path)
        ours.listen()

    def _socket_path(self, name: bytes) -> str:
        """Abstract sockets, and those in /tmp, where LibreOffice insists on one, go to the private folder."""
        if name[:1] in (b"", b"\0"):
            return f"{self._temporary}/@{hash(name):x}"
        path = os.fsdecode(name.partition(b"\0")[0])
        folder, base = os.path.split(path)
        return f"{self._temporary}/{base}" if folder == "/tmp" and not self._may_write(path) else path

    def _find_writable(self, call: Call, folder: int, path: str, *, follow: bool) -> int:
        """The file that the caller means, held open so that it cannot be swapped once it has been judged."""
        if path.startswith("/proc/self/"):
            path = f"/proc/{call.thread}{path.removeprefix('/proc/self')}"
        start = _start(call, folder)
        file = os.open(
            os.path.join(start, path) if path else start, os.O_PATH | (0 if follow else os.O_NOFOLLOW)
        )
        try:
            call.confirm()
            if not self._may_write(_real(file)):
                raise kernel.error(errno.EACCES)
        except OSError:
            os.close(file)
            raise
        return file

    def _may_write(self, path: str) -> bool:
        return f"{path}/".startswith(self._writable)


def _start(call: Call, folder: int) -> str:
    """The link to where the caller's relative paths begin."""
    return f"/proc/{call.thread}/cwd" if folder == _AT_FDCWD else f"/proc/{call.thread}/fd/{folder}"


def _give_placeholder(call: Call) -> None:
    """The command never holds a Unix socket that could still connect: this one is connected, to nothing."""
    placeholder, other = _socket.socketpair()
    try:
        placeholder.setblocking(not call.integer(1) & _socket.SOCK_NONBLOCK)
        call.answer_with(placeholder.fileno(), call.integer(1))
    finally:
        placeholder.close()
        other.close()


def _is_abandoned_socket(name: str) -> bool:
    try:
        file = os.open(name, os.O_PATH | os.O_NOFOLLOW)
    except FileNotFoundError:
        return False
    caller = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM | _socket.SOCK_NONBLOCK)
    try:
        is_socket = stat.S_ISSOCK(os.fstat(file).st_mode)
        return is_socket and caller.connect_ex(f"/proc/self/fd/{file}") == errno.ECONNREFUSED
    finally:
        caller.close()
        os.close(file)


def _process_file(call: Call, path: str) -> str:
    """The real path, if `path` is a plain entry in /proc of one of the command's processes."""
    if path in ("/proc", "/proc/"):
        return "/proc"
    if not path.startswith("/proc/"):
        return ""
    process, *rest = path.removeprefix("/proc/").rstrip("/").split("/")
    if process == "self":
        process = _field(f"/proc/{call.thread}/status", "Tgid")
    elif process == "thread-self":
        process = str(call.thread)
    elif not process.isdecimal():
        return ""
    elif not _is_inside(int(process)):
        raise kernel.error(errno.ENOENT)
    entry = rest[2:] if len(rest) > 2 and rest[0] == "task" and rest[1].isdecimal() else rest
    if len(entry) != 1 or entry[0] in ("", ".", "..", "cwd", "exe", "root", "mem"):
        return ""
    return "/".join(["/proc", process, *rest])


def _reach_process(call: Call) -> None:
    """Signals, limits and priorities. The target is a number, which cannot change once the call is made."""
    target = call.integer(0)
    if call.name in _ONE_PROCESS:
        if target != _ONE_PROCESS[call.name]:
            raise kernel.error(errno.EPERM)
        target = call.integer(1)
    targets = [target] if target >= 0 else _group(-target)
    if target == -1 or not all(each == 0 or _is_inside(each) for each in targets):
        raise kernel.error(errno.EPERM)
    call.leave_to_kernel()


def _group(group: int) -> list[int]:
    members = []
    for process in map(int, filter(str.isdecimal, os.listdir("/proc"))):
        try:
            if os.getpgid(process) == group:
                members.append(process)
        except ProcessLookupError:
            continue
    return members


def _is_inside(process: int) -> bool:
    """The tether adopts orphans, so all of the command's processes descend from it."""
    try:
        while process > 1:
            process = int(_field(f"/proc/{process}/status", "PPid"))
            if process == os.getpid():
                return True
    except FileNotFoundError:
        raise kernel.error(errno.ESRCH) from None
    return False


def _field(path: str, name: str) -> str:
    with open(path, "rb") as file:
        return file.read().partition(f"\n{name}:".encode())[2].partition(b"\n")[0].strip().decode()


def _real(file: int) -> str:
    return os.readlink(f"/proc/self/fd/{file}")
