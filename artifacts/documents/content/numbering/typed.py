"""Finds the line of a finding by its words, since blocks do not know theirs."""

from artifacts.documents.content.markdown.source import MAX_FINDINGS
from artifacts.documents.findings import Finding


class Typed:
    def __init__(self, source: str, findings: list[Finding]) -> None:
        self.source = source
        self._findings = findings
        self._said: set[str] = set()

    def warn(self, code: str, message: str, words: str) -> None:
        if message not in self._said and len(self._said) < MAX_FINDINGS:
            self._said.add(message)
            at = self.source.find(words)
            where = f"line {self.source.count(chr(10), 0, at) + 1}" if at >= 0 else ""
            self._findings.append(Finding(code, message, where))
