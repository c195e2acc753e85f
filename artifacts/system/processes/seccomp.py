"""Filters of system calls, for what neither bubblewrap nor Landlock covers.

A filter sees only a call's numbers. Where the answer depends on a path or a process, it asks the broker.
"""

import errno
import functools
import os
import socket
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from artifacts.system.processes import landlock
from artifacts.system.processes.system_calls import ARCHITECTURE, NUMBERS

_ALLOW, _ASK_BROKER, _ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_X32_CALLS = 0x40000000

_AF_NETLINK, _SOCKET_TYPE, _MSG_FASTOPEN, _IPPROTO_SMC, _IPPROTO_MPTCP = 16, 0xF, 0x20000000, 256, 262
_PR_SET_DUMPABLE, _F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 4, 8, 15, 0x8901, 0x8902
# FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR, FS_IOC_SETVERSION and FS_IOC_ENABLE_VERITY need only a file open to read.
_FILE_ATTRIBUTE_IOCTLS = (0x40086602, 0x401C5820, 0x40087602, 0x40806685)


@dataclass(frozen=True)
class _Argument:
    """Holds when the argument, under the mask, is `value`; or, `unless`, when it is not."""

    index: int
    value: int
    mask: int = 0xFFFFFFFF
    unless: bool = False


@dataclass(frozen=True)
class _Rule:
    calls: str
    answer: int
    conditions: tuple[_Argument, ...] = ()


def _refuse(calls: str, number: int, *conditions: _Argument) -> _Rule:
    return _Rule(calls, _ERRNO | number, conditions)


@functools.cache
def for_bubblewrap() -> bytes:
    return _compile(_either_way((socket.AF_INET, socket.AF_INET6)))


@functools.cache
def for_landlock(version: int, *, network: bool) -> bytes:
    families = (socket.AF_INET, socket.AF_INET6) if network else ()
    return _compile([*_either_way(families), *_beside_landlock(version)])


@functools.cache
def for_broker(version: int) -> bytes:
    calls = "chmod fchmod fchmodat fchmodat2 chown lchown fchown fchownat utimensat bind connect"
    if version < landlock.SCOPES_VERSION:
        calls += " kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
    scheduling = "sched_setaffinity sched_setattr sched_setparam sched_setscheduler"
    only_to_read = os.O_ACCMODE | os.O_CREAT | os.O_PATH
    return _compile(
        [
            _Rule(calls, _ASK_BROKER),
            _Rule(f"prlimit64 {scheduling}", _ASK_BROKER, (_Argument(0, 0, unless=True),)),
            _Rule("setpriority ioprio_set", _ASK_BROKER),
            _Rule("socket", _ASK_BROKER, (_Argument(0, socket.AF_UNIX),)),
            _Rule("access", _ASK_BROKER, (_Argument(1, os.F_OK),)),
            _Rule("faccessat", _ASK_BROKER, (_Argument(2, os.F_OK),)),
            _Rule("open", _ASK_BROKER, (_Argument(1, os.O_RDONLY, only_to_read),)),
            _Rule("openat", _ASK_BROKER, (_Argument(2, os.O_RDONLY, only_to_read),)),
        ]
    )


def _either_way(families: Iterable[int]) -> Iterator[_Rule]:
    # io_uring makes calls that no filter sees. The keyrings are the service user's.
    yield _refuse("io_uring_setup add_key request_key keyctl", errno.ENOSYS)
    others = (_Argument(0, family, unless=True) for family in (socket.AF_UNIX, _AF_NETLINK, *families))
    yield _refuse("socket", errno.EAFNOSUPPORT, *others)
    # Each of these reaches a TCP port without the call to connect that Landlock checks.
    for protocol in (_IPPROTO_MPTCP, _IPPROTO_SMC):
        yield _refuse("socket", errno.EPROTONOSUPPORT, _Argument(2, protocol))
    yield _refuse("sendto sendmmsg", errno.EOPNOTSUPP, _Argument(3, _MSG_FASTOPEN, _MSG_FASTOPEN))
    yield _refuse("sendmsg", errno.EOPNOTSUPP, _Argument(2, _MSG_FASTOPEN, _MSG_FASTOPEN))


def _beside_landlock(version: int) -> Iterator[_Rule]:
    attributes = "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat"
    yield _refuse(f"{attributes} file_setattr", errno.EOPNOTSUPP)
    for request in _FILE_ATTRIBUTE_IOCTLS:
        yield _refuse("ioctl", errno.EOPNOTSUPP, _Argument(1, request))
    yield _refuse("utime utimes futimesat", errno.ENOSYS)
    # In a mount that is attached nowhere, a file would show the broker another path than its own.
    yield _refuse("open_tree open_tree_attr fsopen", errno.EPERM)
    # A watch on any folder would tell the names of its files.
    yield _refuse("inotify_add_watch fanotify_init", errno.EACCES)
    between_processes = "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl"
    yield _refuse(f"{between_processes} mq_open mq_unlink", errno.ENOSYS)
    # A datagram can be sent to any socket's path, with no call to connect.
    local = _Argument(0, socket.AF_UNIX)
    no_stream = _Argument(1, socket.SOCK_STREAM, _SOCKET_TYPE, unless=True)
    no_packets = _Argument(1, socket.SOCK_SEQPACKET, _SOCKET_TYPE, unless=True)
    yield _refuse("socket", errno.EACCES, local, no_stream)
    yield _refuse("socketpair", errno.EACCES, no_stream, no_packets)
    # Succeeds and does nothing: the broker could not read the calls of a process that cannot be dumped.
    yield _refuse("prctl", 0, _Argument(0, _PR_SET_DUMPABLE))
    if version < landlock.SCOPES_VERSION:
        yield _refuse("pidfd_send_signal", errno.ENOSYS)
        # The owner of a descriptor is sent signals.
        for call, request in (
            *(("fcntl", _F_SETOWN), ("fcntl", _F_SETOWN_EX)),
            *(("ioctl", _FIOSETOWN), ("ioctl", _SIOCSPGRP)),
        ):
            yield _refuse(call, errno.EPERM, _Argument(1, request))
    if version < landlock.TRUNCATION_VERSION:
        yield _refuse("truncate", errno.EACCES)
        yield _refuse("openat2", errno.ENOSYS)
        for call, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                yield _refuse(
                    call, errno.EACCES, _Argument(flags, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
                )


def _compile(rules: Iterable[_Rule]) -> bytes:
    """Classic BPF: each instruction is (operation, skip if true, skip if false, operand)."""
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE_AT),
        (_IF_EQUAL, 0, 2, ARCHITECTURE),
        (_LOAD, 0, 0, _NUMBER_AT),
        (_IF_AT_LEAST, 0, 1, _X32_CALLS),
        # A 32-bit program numbers its calls otherwise.
        (_RETURN, 0, 0, _ERRNO | errno.ENOSYS),
    ]
    for rule in rules:
        body = [(_RETURN, 0, 0, rule.answer)]
        for argument in reversed(rule.conditions):
            skips = (len(body), 0) if argument.unless else (0, len(body))
            load = (_LOAD, 0, 0, _ARGUMENTS_AT + 8 * argument.index)
            body = [load, (_AND, 0, 0, argument.mask), (_IF_EQUAL, *skips, argument.value), *body]
        for call in rule.calls.split():
            if call in NUMBERS:
                program += [(_LOAD, 0, 0, _NUMBER_AT), (_IF_EQUAL, 0, len(body), NUMBERS[call]), *body]
    program.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
