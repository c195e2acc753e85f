"""What the engine raises, so that every door can answer with one line and a code."""

from enum import StrEnum

from artifacts.system.refusal import Refusal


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
    """A file cannot be opened or converted. `message` is one sentence; `problem` is the API's error code."""

    def __init__(self, problem: Problem, message: str) -> None:
        super().__init__(problem, message)
        self.problem = problem
        self.message = message

    def __str__(self) -> str:
        return self.message


class InputError(Exception):
    """What was asked cannot be done as it stands. `message` is one sentence; `code` is the API's error code."""

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


class SelectionError(InputError):
    """The document is fine, but has no such page, sheet or address. The message says what it does have."""

    def __init__(self, message: str, code: str = "no_such_part") -> None:
        super().__init__(message, code)


# Failures that the caller's input or machine caused. Anything else is a bug of ours.
EXPECTED = (InputError, DocumentError, Refusal, OSError)


def one_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    else:
        text = str(error)
    return " ".join(text.splitlines())
