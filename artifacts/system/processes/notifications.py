"""Installs seccomp filters, and carries the calls that one holds back to the broker, and its answers back."""

import ctypes
import errno
import fcntl
import os
import struct

from artifacts.system.processes import kernel
from artifacts.system.processes.system_calls import NUMBERS

_SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 1 << 3, 1 << 5
_RECEIVE, _SEND, _IS_WAITING, _ADD_DESCRIPTOR, _SET_FLAGS = (
    *(0xC0502100, 0xC0182101),
    *(0x40082102, 0x40182103, 0x40082104),
)
_CONTINUE, _REPLACE, _AND_ANSWER, _WAKE_ON_THIS_CORE = 1, 1, 2, 1
_CALL = struct.Struct("QIIiIQ6q")
_PATH_MAX = 4096
_NAMES = {number: name for name, number in NUMBERS.items()}


def install(program: bytes, *, listen: bool = False) -> int:
    """Filter this process and its children. With `listen`, returns the descriptor to receive calls from."""
    instructions = ctypes.create_string_buffer(program, len(program))
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    flags = _NEW_LISTENER | _WAIT_KILLABLE if listen else 0
    return kernel.call("syscall", NUMBERS["seccomp"], _SET_MODE_FILTER, flags, description)


def wake_on_this_core(listener: int) -> None:
    """Linux 6.6 can switch straight between caller and broker."""
    try:
        fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_THIS_CORE)
    except OSError as error:
        if error.errno != errno.EINVAL:
            raise


class Call:
    """The next call that a thread of the command waits in. Exactly one of the answers must be given."""

    def __init__(self, listener: int) -> None:
        received = bytearray(_CALL.size)
        fcntl.ioctl(listener, _RECEIVE, received)
        self._listener = listener
        self._id, thread, _, number, _, _, *arguments = _CALL.unpack(received)
        self.thread: int = thread
        self.name = _NAMES[number]
        self.arguments: list[int] = arguments

    def integer(self, index: int) -> int:
        """An argument that is a C int, whose upper half the kernel ignores."""
        return (self.arguments[index] + 2**31) % 2**32 - 2**31

    def memory(self, index: int, size: int) -> bytes:
        """What an argument points to. The command can change it at any moment, so act only on this copy."""
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, size, self.arguments[index])
        finally:
            os.close(memory)

    def path(self, index: int) -> str:
        return os.fsdecode(self.memory(index, _PATH_MAX).partition(b"\0")[0])

    def confirm(self) -> None:
        """Raises if the caller has gone, since its id may then be another process's."""
        fcntl.ioctl(self._listener, _IS_WAITING, struct.pack("Q", self._id))

    def replace(self, number: int, descriptor: int, flags: int) -> None:
        """Put our `descriptor` in place of the caller's `number`. This is not yet an answer."""
        self._add(_REPLACE, descriptor, number, flags)

    def answer(self, error: int = 0) -> None:
        fcntl.ioctl(self._listener, _SEND, struct.pack("QqiI", self._id, 0, -error, 0))

    def answer_with(self, descriptor: int, flags: int) -> None:
        self._add(_AND_ANSWER, descriptor, 0, flags)

    def leave_to_kernel(self) -> None:
        """Safe only where the kernel will refuse by itself whatever the arguments have become by then."""
        fcntl.ioctl(self._listener, _SEND, struct.pack("QqiI", self._id, 0, 0, _CONTINUE))

    def _add(self, how: int, descriptor: int, number: int, flags: int) -> None:
        request = struct.pack("QIIII", self._id, how, descriptor, number, flags & os.O_CLOEXEC)
        fcntl.ioctl(self._listener, _ADD_DESCRIPTOR, request)
