"""Changes as a reader of a redline wants them: whole words and numbers, and single characters in Chinese."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from artifacts.documents.content.match_edges import Edges
from artifacts.documents.content.text_map import NOTE_MARK, Edit, Piece, TextMap

# Beyond so many words, the most frequent ones are not matched on their own, which would take quadratic time.
_MANY_WORDS = 2000
# No word ends between two plain letters, and each does at a blank beside one, which spares most of the asking.
_MAY_PART = re.compile(
    "(?P<sure>(?<=[A-Za-z])(?= [A-Za-z])|(?<=[A-Za-z] )(?=[A-Za-z]))|(?<![A-Za-z])|(?![A-Za-z])"
)


def _words(text: str) -> list[str]:
    edges = Edges(text)
    ends = [at.start() for at in _MAY_PART.finditer(text) if at.lastgroup or not edges.is_inside(at.start())]
    return [text[start:end] for start, end in pairwise(ends)]


def _differences(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[int, int, Sequence[str]]]:
    """Each stretch of the old text that differs, by its characters, with the words that take its place."""
    from difflib import SequenceMatcher

    starts = [0, *accumulate(map(len, before))]
    matcher = SequenceMatcher(None, before, after, autojunk=len(before) > _MANY_WORDS)
    for change, first, last, start, end in matcher.get_opcodes():
        if change != "equal":
            yield starts[first], starts[last], after[start:end]


def edits_towards(old: TextMap, text: str) -> Iterator[Edit]:
    """What cannot be written, such as a clause's number, is one word, and stays where it is."""
    fixed = sorted({piece.text for piece in old.pieces if not piece.write}, key=len, reverse=True)
    marks = {each for each in fixed if re.fullmatch(NOTE_MARK, each)}
    whole = [re.escape(each) for each in fixed if not each.isalnum()]

    def words(text: str) -> list[str]:
        stretches = re.split(f"({'|'.join(whole)})", text) if whole else [text]
        return [
            word for index, each in enumerate(stretches) for word in ([each] if index % 2 else _words(each))
        ]

    for start, end, new in _differences(words(old.text), words(text)):
        yield Edit(start, end, "".join(word for word in new if word not in marks))


def by_piece(text: TextMap) -> list[tuple[Piece, list[Edit]]]:
    """The staged edits in whole words, for each piece that they change, counted from that piece's start."""
    if not text.text:
        return [(piece, [Edit(0, 0, text.after(text.edits))]) for piece in text.pieces]
    starts = [0, *accumulate(len(piece.text) for piece in text.pieces)]
    edits = defaultdict(list)
    for (start, end, new), host in _in_words(text, starts):
        first = bisect_right(starts, min(start, host)) - 1
        indexes = range(first, bisect_right(starts, max(end - 1, host)))
        # New words take the formatting of ordinary text, rather than a symbol's.
        receiver = min(indexes, key=lambda index: bool(text.pieces[index].kind))
        for index in indexes:
            low, high = starts[index : index + 2]
            edit = Edit(max(start, low) - low, min(end, high) - low, new if index == receiver else "")
            edits[index].append(edit)
    return [(text.pieces[index], _phrases(text.pieces[index].text, own)) for index, own in edits.items()]


def _phrases(text: str, edits: list[Edit]) -> list[Edit]:
    """Replaced words that only a space parts are one change, as a person would have made it."""
    joined = edits[:1]
    for edit in edits[1:]:
        last = joined[-1]
        if text[last.end : edit.start] == " " and all(
            each.new and each.start < each.end for each in (last, edit)
        ):
            joined[-1] = Edit(last.start, edit.end, f"{last.new} {edit.new}")
        else:
            joined.append(edit)
    return joined


def _in_words(text: TextMap, starts: list[int]) -> Iterator[tuple[Edit, int]]:
    """Each edit, and a character that it replaces or whose formatting it continues."""
    old, characters = text.text, text.characters(text.edits)
    for is_writable, group in groupby(enumerate(text.pieces), lambda pair: bool(pair[1].write)):
        indexes = [index for index, _ in group]
        if not is_writable:
            continue
        words = _words(old[starts[indexes[0]] : starts[indexes[-1] + 1]])
        ends = list(accumulate(map(len, words), initial=starts[indexes[0]]))
        news = ["".join(characters[start:end]) for start, end in pairwise(ends)]
        # What is added beside a word may join it, so the neighbours are compared too.
        near = {at + step for at, word in enumerate(words) if news[at] != word for step in (-1, 0, 1)}
        for is_near, stretch in groupby(range(len(words)), near.__contains__):
            first, *rest = stretch
            last, offset = first + len(rest) + 1, ends[first]
            changes = _differences(words[first:last], _words("".join(news[first:last]))) if is_near else ()
            for start, end, new in changes:
                # Words that were put before a word may be found as a blank and words after the one before it.
                before = offset + start - 1
                if (
                    start == end
                    and new[0] == old[before + 1 : before + 2] == " "
                    and before + 2 < ends[last]
                    and characters[max(before, 0) : before + 2] == list(old[max(before, 0) : before + 2])
                ):
                    start, end, new = start + 1, end + 1, [*new[1:], " "]
                at = offset + start
                follows = start == end and start > 0 and (at == ends[last] or characters[at] == old[at])
                yield Edit(at, offset + end, "".join(new)), at - follows
