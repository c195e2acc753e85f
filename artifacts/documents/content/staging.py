"""Stages an operation's edits on a passage."""

import re
from collections.abc import Callable, Iterable, Sequence

from artifacts.documents.content.addresses import by_words, split_sheet
from artifacts.documents.content.change_list import ChangeList
from artifacts.documents.content.selection import folded
from artifacts.documents.content.text_map import NOTE_MARK, Edit, Passage
from artifacts.documents.content.word_changes import edits_towards
from artifacts.documents.errors import InputError
from artifacts.documents.findings import Report

_LONGEST = 200
_APART = "Give a `replace` an `at` that leaves this place out, or edit twice."


def stage(passage: Passage, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if not passage.map.overlaps(edit):
            passage.map.stage(edit)
        elif passage.at:
            words = passage.map.text[edit.start : edit.end][:_LONGEST]
            raise InputError(f'An earlier operation already changes "{words}" in {passage.at}. {_APART}')


def rewrite(passage: Passage, text: str) -> list[Edit]:
    """Stages a whole new text, in which the words that stay keep their formatting."""
    old = passage.map
    if old.edits or old.is_rewritten:
        raise InputError(f"An earlier operation already changes {passage.at}. {_APART}")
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
    edits = list(edits_towards(old, before + text + after if shown and text else text))
    stage(passage, edits)
    old.is_rewritten = True
    return edits


def names_comment(at: str | None) -> bool:
    """Whether a comment at this address is meant itself, and does not only lie on the slide or in the section."""
    if asked := by_words(at or ""):
        return asked[0] == "text"
    return at is not None and "comment" in folded(split_sheet(at)[1])


def warn_of_comment(passage: Passage, report: Report) -> None:
    if passage.is_comment:
        report.warn("comment_changed", "The comment has new words, and still its author's name.", passage.at)


def set_paragraph(
    passages_at: Callable[[str, Callable[[str], object]], Iterable[Passage]],
    at: str,
    text: str,
    report: Report,
) -> None:
    """Of a cell or shape, the one paragraph that has text is meant, or else its first."""
    passages = (each for each in passages_at(at, lambda _: True) if names_comment(at) or not each.is_comment)
    texts = [(passage.at, passage.map.text) for passage in passages]
    found = [address for address, old in texts if old.strip()]
    if len(found) > 1:
        raise InputError(f"{at} holds {len(found)} paragraphs of text; name one, such as {found[0]}.")
    meant = found or [address for address, _ in texts]
    if not meant:
        raise InputError(f"{at} holds no paragraph; a workbook's cell takes a `value`.")
    if not found and len({address.rpartition(".p")[0] for address in meant}) > 1:
        raise InputError(f"{at} holds several empty places; name one, such as {meant[0]}.")
    for passage in passages_at(at, lambda _: True):
        if passage.at == meant[0] and (edits := rewrite(passage, text)):
            changes = ChangeList()
            changes.add(passage, edits)
            report.done += [f"Set {passage.at}.", *changes.lines()]
            warn_of_comment(passage, report)
