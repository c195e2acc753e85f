"""What all the readers of one Markdown source share: where they are in it, and whom to tell."""

import re
from collections import Counter
from typing import Any

from artifacts.documents.content.pictures import Pictures
from artifacts.documents.files import ReadFile
from artifacts.documents.findings import Finding

# Of one code.
MAX_FINDINGS = 40


class Source:
    """In an edit, text is often a user's own, so less of what is doubtful is taken for syntax."""

    def __init__(self, text: str, read: ReadFile, findings: list[Finding], is_edit: bool = False) -> None:
        self.pictures = Pictures(read)
        self.line = 0
        closed = {name.lower() for name in re.findall(r"</([A-Za-z][\w:-]*)\s*>", text)}
        closed |= {"table"} if "<tr>" in text else set()
        closed |= {"ul", "ol"} if "<li>" in text else set()
        # For the parser's rules.
        self.env: dict[str, Any] = {"is_edit": is_edit, "closed_tags": closed, "open_tags": 0}
        self._findings = findings
        self._counts: Counter[str] = Counter()
        self._skipped: set[str] = set()

    @property
    def where(self) -> str:
        return f"line {self.line + 1}" if self.line >= 0 else ""

    def warn(self, code: str, message: str) -> None:
        self._counts[code] += 1
        if self._counts[code] <= MAX_FINDINGS:
            more = " Any more of this kind are not listed." * (self._counts[code] == MAX_FINDINGS)
            self._findings.append(Finding(code, message + more, self.where))

    def skip(self, syntax: str, advice: str = "") -> None:
        """Says once that it was left out, however often it is repeated."""
        if syntax not in self._skipped:
            self._skipped.add(syntax)
            self.warn(
                "unknown_syntax",
                f"{syntax[:80]} is not understood here and was left out{advice and ': '}{advice}.",
            )
