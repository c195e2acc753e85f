"""Numbers a new document's headings, tables, figures and equations, and points its references at them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from artifacts.documents.content.block_texts import with_inner
from artifacts.documents.content.blocks import Callout, Heading, NewBlock, Note, Paragraph
from artifacts.documents.content.chart_colours import with_shared_colours
from artifacts.documents.content.details import Details
from artifacts.documents.content.language import Language
from artifacts.documents.content.markdown.callouts import KINDS, DefaultTitle
from artifacts.documents.content.numbering.captions import with_captions
from artifacts.documents.content.numbering.clauses import with_clauses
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
    family: str = "docx",
    numbers_headings: bool = False,
) -> list[NewBlock]:
    """Only a docx has numbers that count by themselves: in a deck or workbook, typed ones stay text."""
    typed, is_report = Typed(source, findings), family == "docx"
    done = [_translated(block, details.language) for block in with_shared_colours(blocks)]
    if family != "pptx":
        done = list(_off_slides(done, typed))
    done = with_counts(with_captions(done, is_report), details.language, typed, is_report, numbers_headings)
    references = References(done, details, typed, is_report)
    done = references.anchored(done)
    if is_report:
        done = with_clauses(with_numbers(done, details.title, numbers_headings, typed))
    references.aim_at(done)
    return [references.resolved(block) for block in done]


def _translated(block: NewBlock, language: Language) -> NewBlock:
    if isinstance(block, Callout) and isinstance(block.title, DefaultTitle):
        block = block._replace(title=language.callouts[list(dict.fromkeys(KINDS.values())).index(block.kind)])
    return with_inner(block, lambda inner: [_translated(each, language) for each in inner])


def _off_slides(blocks: Sequence[NewBlock], typed: Typed) -> Iterator[NewBlock]:
    """What was written for a slide, in a document that has none."""
    for block in blocks:
        if isinstance(block, Note) and block.label:
            yield Callout("note", "", tuple(map(Paragraph, block.text.split("\n"))))
        elif isinstance(block, Heading) and block.layout:
            message = f"{block.layout!r} is not understood here and was left out: layouts are for slides."
            typed.warn("unknown_syntax", message, block.layout.removeprefix("picture-"))
            yield from [replace(block, layout="")] * bool(block.text)
        else:
            yield block
