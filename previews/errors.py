"""The one error of everything that looks inside a document."""

from enum import StrEnum


class Problem(StrEnum):
    TOO_COMPLEX = "too_complex"
    UNSUPPORTED_TYPE = "unsupported_type"
    PASSWORD_PROTECTED = "password_protected"
    UNREADABLE = "unreadable"
    LIBREOFFICE_MISSING = "libreoffice_missing"
    TIMEOUT = "timeout"
    BUSY = "busy"
    UNAVAILABLE = "unavailable"


class DocumentError(Exception):
    """`message` is one sentence that names the cause; `problem` is the API's error code."""

    def __init__(self, problem: Problem, message: str) -> None:
        super().__init__(problem, message)
        self.problem = problem
        self.message = message

    def __str__(self) -> str:
        return self.message
