"""`compare`: what differs between two documents, and for Word files a redline."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any

from artifacts.documents.commands.arguments import Count, File, Format, Output, Text
from artifacts.documents.commands.call import Call
from artifacts.documents.commands.output import AcceptErrors, Written
from artifacts.documents.comparison.changes import Change, Comparison
from artifacts.documents.comparison.comparing import Version, compare
from artifacts.documents.comparison.wording import line_of
from artifacts.documents.content.requests import AUTHOR
from artifacts.documents.findings import Finding

# What a change costs beside its texts: its kind and addresses.
_LINE_CHARS = 60


@dataclass(kw_only=True)
class Arguments:
    old: Annotated[
        str, File("The earlier version: a docx, xlsx, pptx, pdf, picture or other file that `extract` reads")
    ]
    new: Annotated[str, File("The later version, of the same kind")]
    out: Annotated[
        str | None,
        Output("For Word files, a redline to write: the new one, with tracked changes from the old"),
    ] = None
    author: Annotated[
        str | None, Text(f"Whose tracked changes they are; by default {AUTHOR}", metavar="NAME")
    ] = None
    max_chars: Annotated[int, Count("List changes until their texts are this long")] = 100_000
    accept_errors: AcceptErrors = False
    format: Format = "text"


@dataclass(frozen=True)
class Compared(Written):
    """`total` counts the changes, of which a `truncated` answer lists the first. `path` is that of a redline.

    No changes means that nothing differs in what was `compared`. Only `identical` means more than that.
    """

    identical: bool
    total: int
    counts: dict[str, int]
    changes: list[Change]
    truncated: bool
    compared: str
    not_compared: str

    @property
    def is_faulty(self) -> bool:
        return bool(self.path) and not self.marker

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in self.counts.items())
        if self.identical:
            lines = ["The files are identical, byte for byte."]
        elif self.total:
            lines = [f"{self.total:,} {'difference' if self.total == 1 else 'differences'}: {counts}."]
        else:
            lines = ["The files are not identical, but nothing differs in what was compared."]
        lines += map(line_of, self.changes)
        if self.truncated:
            lines.append(f"Cut: {self.total - len(self.changes):,} more are not listed; raise --max-chars.")
        if not self.identical:
            lines += [f"Compared: {self.compared}.", f"Not compared: {self.not_compared}."]
        return "\n".join([*lines, *([super().__str__()] if self.path else map(str, self.findings))])


def run(arguments: Arguments, call: Call) -> Compared:
    """List what differs between two versions of a document, workbook, deck or PDF. `out` writes a Word redline."""
    paths = call.take(arguments.old), call.take(arguments.new)
    target = call.draft(arguments.out) if arguments.out else None
    old, new = (Version(path.name, path.read_bytes(), call.office) for path in paths)
    if target:
        from artifacts.documents.comparison.redline import writing

        writing.check_inputs(old, new, target)
    comparison = compare(old, new)
    findings = [Finding("not_all_compared", warning) for warning in comparison.warnings]
    fields = _listed(comparison, arguments.max_chars)
    if target is None:
        return Compared("", "", findings, **fields)
    findings += writing.write_redline(old, new, target, arguments.author or AUTHOR)
    return Compared.kept(call, target, findings, arguments.accept_errors, paths[1], **fields)


def _listed(comparison: Comparison, max_chars: int) -> dict[str, Any]:
    changes = comparison.changes
    sizes = accumulate(len(change.old) + len(change.new) + _LINE_CHARS for change in changes)
    shown = next((index for index, size in enumerate(sizes) if size > max_chars), len(changes))
    return {
        "identical": comparison.identical,
        "total": len(changes),
        "counts": dict(Counter(change.kind.value for change in changes)),
        "changes": changes[:shown],
        "truncated": shown < len(changes),
        "compared": comparison.compared,
        "not_compared": comparison.not_compared,
    }
