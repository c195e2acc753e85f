"""What the skills raise for bad input, so that every front end can answer with one line."""

from artifacts.refusal import Refusal
from previews.errors import DocumentError


class SkillError(Exception):
    """`message` is one sentence that names the cause; `code` is the API's error code."""

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


# Failures that the caller's input or machine caused. Anything else is a bug of ours.
EXPECTED = (SkillError, DocumentError, Refusal, OSError)


def one_line(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    else:
        text = str(error)
    return " ".join(text.splitlines())
