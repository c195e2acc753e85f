"""Numbers a new document's headings, tables, figures and equations, and points its references at them."""

from collections.abc import Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import with_inner
from artifacts.documents.content.blocks import Callout, Heading, NewBlock
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import Language
from artifacts.documents.content.markdown.callouts import KINDS, DefaultTitle
from artifacts.documents.content.numbering.captions import with_captions
from artifacts.documents.content.numbering.headings import with_numbers
from artifacts.documents.content.numbering.references import References
from artifacts.documents.content.numbering.series import with_counts
from artifacts.documents.content.numbering.typed import Typed
from artifacts.documents.findings import Finding


def numbered(
    blocks: Sequence[NewBlock],
    source: str,
    details: Details,
    findings: list[Finding],
    *,
    is_report: bool = True,
    numbers_headings: bool = False,
) -> list[NewBlock]:
    """Only a report has numbers that count by themselves: in a deck or workbook, typed ones stay text."""
    typed = Typed(source, findings)
    done = with_captions([_translated(block, details.language) for block in blocks])
    done = with_counts(done, details.language, typed, is_report, numbers_headings)
    references = References(done, details, typed, is_report)
    done = references.anchored(done)
    if is_report:
        done = [each for block in done for each in _without_layout(block, typed)]
        done = with_numbers(done, details.title, numbers_headings, typed)
    references.aim_at(done)
    return [references.resolved(block) for block in done]


def _translated(block: NewBlock, language: Language) -> NewBlock:
    if isinstance(block, Callout) and isinstance(block.title, DefaultTitle):
        block = block._replace(title=language.callouts[list(dict.fromkeys(KINDS.values())).index(block.kind)])
    return with_inner(block, lambda inner: [_translated(each, language) for each in inner])


def _without_layout(block: NewBlock, typed: Typed) -> list[NewBlock]:
    if not isinstance(block, Heading) or not block.layout:
        return [block]
    message = f"{block.layout!r} is not understood here and was left out: layouts are for slides."
    typed.warn("unknown_syntax", message, block.layout)
    return [replace(block, layout="")] if block.text else []
