"""The empty paragraphs that Word needs: between two tables, which would be one, and at the end of a cell or story."""

from collections.abc import Sequence

from artifacts.documents.formats.word.editing.filling.paragraphs import shell
from artifacts.documents.formats.word.editing.properties import drop, made
from artifacts.documents.formats.word.vocabulary import ENDING_IN_PARAGRAPH
from artifacts.documents.package.elements import Element, attribute, find, local

_BLOCKS = ("{*}p", "{*}tbl", "{*}sdt", "{*}altChunk")


def spaced(new: list[Element], old: Sequence[Element] = ()) -> list[Element]:
    """`old` are those whose place they take."""
    previous = next(old[0].itersiblings(*_BLOCKS, preceding=True), None) if old else None
    following = next(old[-1].itersiblings(*_BLOCKS), None) if old else None
    result = []
    for each in (*new, following):
        if previous is not None and each is not None and local(previous) == local(each) == "tbl":
            result.append(made(each, "p"))
        result += [] if each is None or each is following else [each]
        previous = each
    return result


def end_in_paragraph(holder: Element, model: Element) -> None:
    """One that stands alone looks like the first of `model`, but for a bullet."""
    last = next(holder.iterchildren(*_BLOCKS, reversed=True), None)
    if local(holder) in ENDING_IN_PARAGRAPH and (last is None or local(last) == "tbl"):
        first = next(model.iter("{*}p"), None) if last is None else None
        paragraph = made(holder, "p") if first is None else shell(first)
        paragraph.attrib.clear()
        drop(find(paragraph, "pPr"), "numPr", "sectPr")
        if "list" in attribute(find(paragraph, "pPr", "pStyle")).lower():
            drop(find(paragraph, "pPr"), "pStyle")
        section = find(holder, "sectPr")
        holder.append(paragraph) if section is None else section.addprevious(paragraph)
