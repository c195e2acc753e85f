"""The answer of a command that writes a document: its findings, and the line that delivers it.

A file with an error of the command's own making is withheld: it is set aside for inspection, and has no such line.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from artifacts.documents.commands.arguments import Flag
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.results import Result
from artifacts.documents.findings import Finding, Severity
from artifacts.system.fence import MAX_FILE_MIB, MAX_FILE_SIZE
from artifacts.system.file_types import Container, format_of

AcceptErrors = Annotated[bool, Flag("Write and offer the file even if an error is found in it")]

WITHHELD = "faulty_document"
MAX_ALIKE = 20
# A conversion adds no character and takes none away.
_FROM_THE_SOURCE = ("missing_glyph", "empty_document")


@dataclass(frozen=True)
class Written(Result):
    """`path` is where the file is, which may not be the name that was asked for. `marker` delivers it.

    A file that is withheld for an error has an empty `marker`.
    """

    path: str
    marker: str
    findings: list[Finding]

    @classmethod
    def kept(
        cls,
        call: Call,
        draft: Path,
        findings: Iterable[Finding],
        accept_errors: bool,
        source: Path | None = None,
        **more: Any,
    ) -> Self:
        findings = cls._reviewed(call, draft, list(findings), source)
        call.protection.seal(draft)
        for too_large in undeliverable(draft):
            findings.append(too_large.inherited() if source and undeliverable(source) else too_large)
        findings = list(dict.fromkeys(findings))
        if not accept_errors and any(finding.severity is Severity.ERROR for finding in findings):
            return cls(str(call.set_aside(draft)), "", findings, **more)
        path = call.keep(draft)
        return cls(str(path), marker(path), findings, **more)

    @staticmethod
    def _reviewed(call: Call, draft: Path, findings: list[Finding], source: Path | None) -> list[Finding]:
        """For a file that was written anew, from text or from `source`."""
        if format_of(draft).container is Container.OOXML:
            from artifacts.documents.commands.draft_faults import package_errors
            from artifacts.documents.formats.validity.mending import mend_file

            if source:
                mend_file(draft)
            findings += capped(package_errors(draft, None, call.inputs()))
        return [one.inherited() if source and one.code in _FROM_THE_SOURCE else one for one in findings]

    @property
    def is_faulty(self) -> bool:
        return not self.marker

    @property
    def failure(self) -> dict[str, str]:
        message = (
            f"The file has an error, so it is not offered for delivery and the output was left as it was. It is at"
            f" {self.path} for you to inspect. Mend the cause and run the command again, or edit that file;"
            " --accept-errors (accept_errors in JSON) writes it as it is."
        )
        return {"error": message, "code": WITHHELD} if self.is_faulty else {}

    def __str__(self) -> str:
        """The marker is the last line, or else why there is none."""
        last = self.marker or "error: {error} [{code}]".format_map(self.failure)
        return "\n".join([*map(str, self.findings), last])


def marker(path: Path) -> str:
    return f"📎DELIVER:{os.path.abspath(path)}"


def undeliverable(path: Path) -> list[Finding]:
    """The agent can still do something about a file's size; once it has replied, it cannot."""
    if path.stat().st_size <= MAX_FILE_SIZE:
        return []
    advice = "make it fit with `edit --shrink`, or " * (format_of(path).container is Container.PDF)
    message = f"The file is larger than {MAX_FILE_MIB} MiB and cannot be delivered: {advice}split it."
    return [Finding("too_large", message, severity=Severity.ERROR)]


def capped(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One bad formula filled down a column should not bury everything else."""
    counts: Counter[tuple[str, Severity]] = Counter()
    for finding in dict.fromkeys(findings):
        counts[finding.code, finding.severity] += 1
        if counts[finding.code, finding.severity] <= MAX_ALIKE:
            yield finding
    for (code, severity), count in counts.items():
        if count > MAX_ALIKE:
            yield Finding(code, f"{count - MAX_ALIKE:,} more of this kind are not listed.", severity=severity)
