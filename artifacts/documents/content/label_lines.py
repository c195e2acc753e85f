"""Lines such as `**Date:** 4 May`, with a label and its value."""

import re

from artifacts.documents.content.spans import cut, joined, restyled, spans_of
from artifacts.documents.content.text_width import text_width

_LABEL = re.compile(r"([^\n]{1,40}?[:：])[ \t\u3000]*")
# In ems. A label that opens a longer text is a heading that runs in.
_WIDEST_LABEL, _LONGEST_VALUE = 13, 100


def split_label(line: str) -> tuple[str, str] | None:
    """The colon may stand inside the bold words or just after them."""
    bold = 0
    for span in spans_of(line):
        if not span.bold:
            break
        bold += len(span.text)
    found = _LABEL.match(line) if 0 < bold < len(line) else None
    if not found or not len(found[1]) - 1 <= bold <= found.end() or found.end() == len(line):
        return None
    if text_width(found[1], 1) > _WIDEST_LABEL or text_width(line, 1) > _LONGEST_VALUE:
        return None
    return cut(line, 0, len(found[1])), cut(line, found.end(), len(line))


def with_label_tab(line: str) -> str:
    """With the tab that takes its value to the column of the values. The label is left to be bold by its style."""
    found = _LABEL.match(line)
    if not found or "\t" in line or found.end() == len(line):
        return line
    return joined(restyled(cut(line, 0, len(found[1])), bold=False), "\t", cut(line, found.end(), len(line)))
