"""Stages an operation's edits on a passage, and words what they change."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from artifacts.documents.content.text_map import NOTE_MARK, Edit, Passage, TextMap, common_length
from artifacts.documents.errors import InputError

_CONTEXT = 25
_LONGEST = 200
# Words and whole numbers, and each character of a script that has no spaces.
_WORD = r"\d+(?:[.,]\d+)*|[A-Za-z\u00c0-\u052f]+|[\s\S]"


def stage(passage: Passage, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if not passage.map.overlaps(edit):
            passage.map.stage(edit)
        elif passage.at:
            words = passage.map.text[edit.start : edit.end][:_LONGEST]
            raise InputError(f'An earlier operation already changes "{words}" in {passage.at}.')


def rewrite(passage: Passage, text: str) -> list[Edit]:
    """Stages a whole new text, in which the words that stay keep their formatting."""
    old = passage.map
    if old.edits or old.is_rewritten:
        raise InputError(f"An earlier operation already changes {passage.at}.")
    if not any(piece.write for piece in old.pieces):
        raise InputError(f"{passage.at} holds no text that can be rewritten.")
    first = old.pieces[0]
    if not first.write and first.in_any_number.match(text) and not text.startswith(first.text):
        raise InputError(
            f'The "{first.text.strip()}" of {passage.at} is {first.kind}, and cannot be changed.'
        )
    if strange := [mark for mark in re.findall(NOTE_MARK, text) if mark not in old.text]:
        raise InputError(f"{passage.at} has no note {strange[0]}.")
    # The blanks at its ends are not shown, so nobody repeats them.
    before, shown, after = old.text.partition(old.text.strip() or "\0")
    edits = list(_differences(old, before + text + after if shown and text else text))
    stage(passage, edits)
    old.is_rewritten = True
    return edits


def _differences(old: TextMap, text: str) -> Iterator[Edit]:
    """Word by word. What cannot be written, such as a clause's number, is one word, and stays where it is."""
    from difflib import SequenceMatcher

    fixed = {piece.text for piece in old.pieces if not piece.write}
    marks = {each for each in fixed if re.fullmatch(NOTE_MARK, each)}
    word = re.compile("|".join([*map(re.escape, fixed), _WORD]))
    before, after = word.findall(old.text), word.findall(text)
    starts = [0, *accumulate(map(len, before))]
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) > 2000)
    for change, first, last, start, end in matcher.get_opcodes():
        if change != "equal":
            yield Edit(
                starts[first], starts[last], "".join(each for each in after[start:end] if each not in marks)
            )


def before_and_after(passage: Passage, edits: Sequence[Edit]) -> str:
    before, after = passage.map.text, passage.map.after(edits)
    head = max(common_length(before, after) - _CONTEXT, 0)
    tail = max(common_length(before[head:][::-1], after[head:][::-1]) - _CONTEXT, 0)

    def excerpt(text: str) -> str:
        end = min(len(text) - tail, head + _LONGEST)
        return "…" * bool(head) + " ".join(text[head:end].splitlines()) + "…" * (end < len(text))

    return f'  {passage.at or "not shown"}: "{excerpt(before)}" → "{excerpt(after)}"'
