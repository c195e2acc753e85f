"""Why a turn got no answer. The chat is told the fault; the detail is for the operator alone."""

from enum import StrEnum

from artifacts.system.secret_arguments import unless_secret

_MAX_DETAIL_CHARS = 2000


class Fault(StrEnum):
    NO_RUNTIME = "no_runtime"
    CANNOT_START = "cannot_start"
    CRASHED = "crashed"
    TIMED_OUT = "timed_out"
    NO_ANSWER = "no_answer"
    UNUSABLE = "unusable"
    UNREACHABLE = "unreachable"
    INTERRUPTED = "interrupted"
    INTERNAL = "internal"


class Failure(Exception):
    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(fault)
        self.fault = fault
        # A CLI that fails may print its tool calls, one a line.
        detail = "\n".join(map(unless_secret, detail.split("\n")))
        self.detail = detail.strip()[-_MAX_DETAIL_CHARS:].encode(errors="replace").decode()
