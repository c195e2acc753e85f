"""A text to replace as someone quotes it from `extract`, which is not quite how the document stores it."""

import re
from collections.abc import Iterator

from artifacts.documents.content.text_map import NOTE_MARK, common_ends

# These look alike to whoever read the text, or are all that a keyboard has.
_ALIKE = {" ": "[ \u00a0\n]", "'": "['‘’]", '"': '["“”]'}
# A note's mark stands in the text, but people leave it out when they quote.
_MARKS = f"(?:{NOTE_MARK})*"
# How a table's Markdown shows these.
_ESCAPED = {"\\|": "|", "<br>": "\n"}


def pattern_of(old: str, *, across_marks: bool) -> str:
    return (_MARKS if across_marks else "").join(_units(old))


def _units(old: str) -> Iterator[str]:
    """A pattern for each character."""
    for unit in re.findall(r"(?s)\\\||<br>|.", old):
        if unit in _ESCAPED:
            yield f"(?:{re.escape(unit)}|{re.escape(_ESCAPED[unit])})"
        else:
            yield _ALIKE.get(unit) or re.escape(unit)


def as_stored(found: str, old: str, new: str) -> str:
    """`new` as the document spells such things, given that it spells `old` as `found`."""
    for shown, character in _ESCAPED.items():
        if shown in old and shown not in found:
            old, new = old.replace(shown, character), new.replace(shown, character)
    return _as_found(found, old, new)


def _as_found(found: str, old: str, new: str) -> str:
    """`new`, with the marks and special spaces that the document has in the words that stay."""
    if found == old:
        return new
    head, tail = common_ends(old, new)
    units = re.findall(f"(?s).{_MARKS}", found) if len(found) != len(old) else list(found)
    if len(units) != len(old):
        return new
    return "".join([*units[:head], new[head : len(new) - tail], *units[len(units) - tail :]])
