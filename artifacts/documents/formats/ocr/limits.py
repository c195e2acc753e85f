"""How much one call reads by OCR."""

from artifacts.documents.errors import DocumentError, Problem

MAX_PAGES = 100


def require_within_limit(pages: int, advice: str = "choose some with `pages`") -> None:
    """Before the first page is read."""
    if pages > MAX_PAGES:
        message = f"{pages:,} pages need OCR, and one call reads at most {MAX_PAGES}: {advice}."
        raise DocumentError(Problem.TOO_COMPLEX, message)
