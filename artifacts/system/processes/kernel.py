"""The calls into Linux that Python does not wrap. The tether imports this, so it imports little."""

import ctypes
import os
import struct

_libc = ctypes.CDLL(None, use_errno=True)
_PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 36, 38
_CAPABILITIES_VERSION_3 = 0x20080522


def call(function: str, *arguments: int | bytes | None) -> int:
    """A function of the C library. Raises `OSError` where that sets errno."""
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise error(ctypes.get_errno())
    return result


def error(number: int) -> OSError:
    return OSError(number, os.strerror(number))


def adopt_orphans() -> None:
    call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def forgo_new_privileges() -> None:
    """From now on no program gains any by being started: not by setuid, and not by being root's."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def drop_capabilities() -> None:
    call("capset", struct.pack("Ii", _CAPABILITIES_VERSION_3, 0), bytes(24))
