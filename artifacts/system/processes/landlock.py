"""Landlock, by which a process gives up access for itself and its children. It needs no namespace.

A ruleset is a file descriptor. The owner of a command makes them, and the tether enforces them.
"""

import errno
import os
import stat
import struct
import sys

from artifacts.system.processes import kernel

# Linux 5.19. Before it, no file could be moved from one folder to another.
OLDEST_VERSION = 2
TRUNCATION_VERSION, PORTS_VERSION, SCOPES_VERSION = 3, 4, 6

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_RULE, _PORT_RULE = 1, 2
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 1 << 1, 1 << 2, 1 << 3
_MAKE_DEVICES, _MAKE_SOCKET, _REFER, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 9, 1 << 13, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_CONNECT_TCP = 1 << 1
_ABSTRACT_SOCKETS, _SIGNALS = 1, 1 << 1


def version() -> int:
    """The kernel's Landlock ABI, or 0 if it has none."""
    try:
        return kernel.call("syscall", _CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    except OSError:
        return 0


def files_ruleset(read: list[str], write: list[str]) -> int:
    """Nothing but these paths, and no signal to a process outside where the kernel can tell."""
    everything = (_TRUNCATE << 1 if version() >= TRUNCATION_VERSION else _TRUNCATE) - 1
    ruleset = _create(files=everything, scopes=_SIGNALS if version() >= SCOPES_VERSION else 0)
    _allow(ruleset, read, _READ)
    _allow(ruleset, write, everything & ~_MAKE_DEVICES)
    return ruleset


def sockets_ruleset(write: list[str]) -> int:
    """For the broker, which binds sockets for the command: only where the command may write."""
    # Any ruleset forbids moving a file between folders, unless it says otherwise.
    ruleset = _create(files=_MAKE_SOCKET | _REFER)
    _allow(ruleset, write, _MAKE_SOCKET | _REFER)
    return ruleset


def abstract_sockets_ruleset() -> int:
    """Such sockets have no file, so a command that shares the network shares them too."""
    return _create(scopes=_ABSTRACT_SOCKETS)


def ports_ruleset(closed: frozenset[int], *, with_file_rules: bool) -> int:
    """Landlock can only allow, so this holds a rule for every other TCP port, and is worth keeping."""
    # A ruleset that names files forbids mounting. One that does not forbids moving, beside one that does.
    ruleset = _create(files=_REFER if with_file_rules else 0, ports=_CONNECT_TCP)
    if with_file_rules:
        _allow(ruleset, ["/"], _REFER)
    for port in range(2**16):
        if port not in closed:
            kernel.call("syscall", _ADD_RULE, ruleset, _PORT_RULE, struct.pack("QQ", _CONNECT_TCP, port), 0)
    return ruleset


def enforce(ruleset: int) -> None:
    kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _create(files: int = 0, ports: int = 0, scopes: int = 0) -> int:
    attributes = struct.pack("QQQ", files, ports, scopes)
    return kernel.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)


def _allow(ruleset: int, paths: list[str], rights: int) -> None:
    for path in paths:
        try:
            place = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue
        try:
            granted = rights if stat.S_ISDIR(os.fstat(place).st_mode) else rights & _OF_A_FILE
            # The paths are real ones. If one no longer is, a link has been put in its way since.
            if granted and os.readlink(f"/proc/self/fd/{place}") == path:
                kernel.call("syscall", _ADD_RULE, ruleset, _PATH_RULE, struct.pack("=Qi", granted, place), 0)
        except OSError as error:
            if error.errno != errno.EBADFD:
                raise
        finally:
            os.close(place)
