"""Some words of a Word paragraph, and the runs that hold just them once the paragraph's new text is stored."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from artifacts.documents.content.match_edges import Edges, Fit
from artifacts.documents.content.text_map import Piece
from artifacts.documents.errors import InputError
from artifacts.documents.formats.word.editing.draft import Draft
from artifacts.documents.formats.word.editing.targets import Target
from artifacts.documents.package.elements import Element, local

_EXCERPT = 120


class Stretch(NamedTuple):
    """Characters of `text`, which is what the paragraph `at` said before its edits or is to say after them."""

    at: str
    text: str
    start: int
    end: int


def find_words(draft: Draft, target: Target, words: str) -> list[Stretch]:
    """Wherever they stand whole, or else within words, as read or as earlier operations leave the text."""
    pattern = re.compile(r"\s+".join(map(re.escape, words.split())) or re.escape(words))
    passages = [each for each in draft.targets.passages_in(target) if each.at in draft.view.located]
    fits: dict[Fit, list[Stretch]] = {fit: [] for fit in Fit}
    for passage in passages:
        old = passage.map
        text = old.after(old.edits) if old.edits and not pattern.search(old.text) else old.text
        edges = Edges(text)
        for match in pattern.finditer(text):
            fits[edges.fit(*match.span())].append(Stretch(passage.at, text, *match.span()))
    if found := fits[Fit.WHOLE] or fits[Fit.IN_WORD]:
        return found
    if fits[Fit.IN_NUMBER]:
        raise InputError(f'"{words}" stands in {target.at} only inside a longer number: quote all of it.')
    said = " ".join(each.map.text for each in passages[:20])
    raise InputError(
        f'{target.at} does not hold "{words[:_EXCERPT]}" within one paragraph; '
        f'it says "{said[:_EXCERPT]}{"…" * (len(said) > _EXCERPT)}".'
    )


def runs_of(draft: Draft, stretch: Stretch) -> list[Element]:
    """Call it in `Step.WORDS`. There are none if the words are gone, or are only a clause's number."""
    located = draft.view.located[stretch.at]
    draft.touch(located.elements[0])
    pieces = draft.view.pieces_now(located)
    start, end = _moved(stretch, "".join(piece.text for piece in pieces))
    found = []
    for piece, last in zip(pieces, accumulate(len(piece.text) for piece in pieces), strict=True):
        first = last - len(piece.text)
        if max(start, first) < min(end, last) and _is_in_run(piece):
            found.append(_cut(draft, piece, max(start, first) - first, min(end, last) - first))
    return list(dict.fromkeys(found))


def run_before(draft: Draft, stretch: Stretch) -> Element | None:
    """The run that ends where the stretch starts, for something that is to be put there."""
    before = stretch._replace(start=max(stretch.start - 1, 0), end=stretch.start)
    while not (found := runs_of(draft, before)) and before.start:
        before = before._replace(start=before.start - 1)
    return found[-1] if found else None


def _is_in_run(piece: Piece) -> bool:
    holder = None if piece.node is None else next(piece.node.iterancestors("{*}r", "{*}p"), None)
    return holder is not None and local(holder) == "r"


def _cut(draft: Draft, piece: Piece, start: int, end: int) -> Element:
    stored = piece.node.text or ""
    run = draft.reviser.alone(piece.node)
    if local(piece.node) != "t" or len(stored) != len(piece.text):
        return run
    if end < len(stored):
        draft.reviser.split(run, end)
    return draft.reviser.split(run, start) if start else run


def _moved(stretch: Stretch, now: str) -> tuple[int, int]:
    _, text, start, end = stretch
    if text.endswith(now):
        shift = len(text) - len(now)
        return max(start - shift, 0), max(end - shift, 0)
    opcodes = SequenceMatcher(None, text, now, autojunk=len(text) > 5000).get_opcodes()

    def moved(index: int, pick: Callable[[int, int], int], step: int) -> int:
        change, first, _, low, high = next(each for each in opcodes if each[1] <= index < each[2])
        return low + index - first + step if change == "equal" else pick(low, high)

    return (moved(start, min, 0), moved(end - 1, max, 1)) if start < end else (0, 0)
