"""Why a turn got no answer. The chat is told the fault; the detail is for the operator alone."""

import re
from enum import StrEnum

_MAX_DETAIL_CHARS = 2000
# A CLI that fails may print the tool calls that it made. The secret can stand anywhere in such a line, in any quoting.
_SECRET = re.compile(r"""--(password|protect|redact)\b|["'](password|protect|redact)\\*["']""")
_LEFT_OUT = "(A line is left out, since it may hold a password or words to redact.)"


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
        detail = "\n".join(_LEFT_OUT if _SECRET.search(line) else line for line in detail.split("\n"))
        self.detail = detail.strip()[-_MAX_DETAIL_CHARS:].encode(errors="replace").decode()
