"""Stages an operation's edits on a passage, and words what they change."""

from collections.abc import Sequence

from artifacts.documents.content.text_map import Edit, Passage, common_length
from artifacts.documents.errors import InputError

_CONTEXT = 25
_LONGEST = 200


def stage(passage: Passage, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if not passage.map.overlaps(edit):
            passage.map.stage(edit)
        elif passage.at:
            words = passage.map.text[edit.start : edit.end][:_LONGEST]
            raise InputError(f'An earlier operation already changes "{words}" in {passage.at}.')


def before_and_after(passage: Passage, edits: Sequence[Edit]) -> str:
    before, after = passage.map.text, passage.map.after(edits)
    head = max(common_length(before, after) - _CONTEXT, 0)
    tail = max(common_length(before[head:][::-1], after[head:][::-1]) - _CONTEXT, 0)

    def excerpt(text: str) -> str:
        end = min(len(text) - tail, head + _LONGEST)
        return "…" * bool(head) + " ".join(text[head:end].splitlines()) + "…" * (end < len(text))

    return f'  {passage.at or "not shown"}: "{excerpt(before)}" → "{excerpt(after)}"'
