"""The error of a failed preview, and what each problem means for a retry and for an HTTP answer."""

from artifacts.documents.errors import DocumentError, Problem

__all__ = ["PROBLEMS_OF_THE_SERVER", "STATUS", "DocumentError", "Problem"]

# These say nothing about the file, and cost nothing to find out again.
PROBLEMS_OF_THE_SERVER = (Problem.LIBREOFFICE_MISSING, Problem.UNAVAILABLE)
STATUS = {
    Problem.TOO_COMPLEX: 413,
    Problem.UNSUPPORTED_TYPE: 415,
    Problem.PASSWORD_PROTECTED: 422,
    Problem.UNREADABLE: 422,
    Problem.LIBREOFFICE_MISSING: 503,
    Problem.BUSY: 503,
    Problem.UNAVAILABLE: 503,
    Problem.TIMEOUT: 504,
}
