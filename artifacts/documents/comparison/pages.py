"""Compares two PDFs as running text: where a line, a paragraph or a page happens to end is no change."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

import pypdfium2.raw as pdfium

from artifacts.documents.comparison.attached import digest
from artifacts.documents.comparison.changes import Change, Fate, Kind
from artifacts.documents.comparison.moves import aligned
from artifacts.documents.comparison.page_text import PageText
from artifacts.documents.comparison.parts import Part
from artifacts.documents.comparison.texts import moved, text_changes
from artifacts.documents.comparison.words import Difference, differences, spans, words_of
from artifacts.documents.content.alignment import Pair, Traits
from artifacts.documents.content.equal_items import in_turn
from artifacts.documents.formats.pdf.pages import open_pdf
from artifacts.documents.formats.source import Source
from artifacts.system.file_types import Family

# So many words and spaces are quoted on each side of a change, and changes as near as that are one.
_CONTEXT = 12
_CLAUSE = re.compile(
    r"\d{1,3}(?:\.\d{1,2})*[.)](?=\s)|\d{1,2}(?:\.\d{1,2})+(?=\s+[A-Z])|[(（]\w{1,4}[)）]|[a-z][.)](?=\s)"
    r"|第\s?\w{1,5}?\s?[條条章節]|[一二三四五六七八九十]{1,3}、"
)
# Spaces are lost at the end of a line of Chinese, and hyphens added at the end of a line of English.
_LAYOUT = re.compile(r"(?<=[^\W\d])-\s*(?=[^\W\d])|\s(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])\s")
_FRAGMENT = 30


def page_changes(old: PageText, new: PageText) -> Iterator[Change]:
    yield from _body_changes(old, new)
    for ones, others in zip(old.beside, new.beside, strict=True):
        yield from text_changes(ones, others)


def _unnumbered(part: Part) -> str:
    clause = _CLAUSE.match(part.text)
    return part.text[clause.end() if clause else 0 :].strip() or part.text


def _key(part: Part) -> str:
    return _LAYOUT.sub("", _unnumbered(part))


def _traits(part: Part) -> Traits:
    """By the order of its words too, since a paragraph here may be only a piece of one."""
    words = [word for word in words_of(part.text) if word != " "]
    return Traits(set(pairwise(["", *words])))


def _body_changes(old: PageText, new: PageText) -> Iterator[Change]:
    """Paragraphs serve to find moves and what is equal. The rest is compared word by word, across them."""
    ones, others = old.body, new.body
    alignment = aligned(ones, others, _key, _traits)
    runs = [run for run in alignment.moved_runs() if any(_is_whole(ones[one]) for one, _ in run)]
    left, arrived = ({move[side] for run in runs for move in run} for side in (0, 1))
    is_shifted = False
    for run in runs:
        gone, come = [ones[at] for at, _ in run], [others[at] for _, at in run]
        # A footnote stays at the foot of its page, whatever text comes to stand above it.
        if all(map(old.is_footnote, gone)) and all(map(new.is_footnote, come)):
            yield from _stretch_changes(gone, come, is_shifted=False)
        else:
            is_shifted, steps = True, [(step, step) for step in range(len(run))]
            yield from moved(list(map(_apart, gone)), list(map(_apart, come)), steps)

    def is_equal(pair: Pair) -> bool:
        one, other = pair
        if one is None or other is None:
            return False
        return _is_whole(ones[one]) and _key(ones[one]) == _key(others[other])

    for equal, group in groupby(alignment.pairs, is_equal):
        pairs = list(group)
        for stretch in [[pair] for pair in pairs] if equal else [pairs]:
            gone = [ones[at] for at, _ in stretch if at is not None and at not in left]
            come = [others[at] for _, at in stretch if at is not None and at not in arrived]
            for change in _stretch_changes(old.pieces(gone), new.pieces(come), is_shifted=is_shifted):
                is_shifted = is_shifted or len(gone) != len(come)
                yield change


def _is_whole(part: Part) -> bool:
    """A few words on their own may be the last line of any paragraph."""
    return part.what != "paragraph" or len(part.text.encode()) >= _FRAGMENT


def _apart(part: Part) -> Part:
    text = _unnumbered(part)
    return replace(part, text=text, numbers=part.text.removesuffix(text).strip())


class _Stretch:
    """The words of several paragraphs in a row."""

    def __init__(self, parts: list[Part]) -> None:
        self._parts = parts
        self.words = words_of(" ".join(part.text for part in parts))
        self._offsets = [0, *accumulate(map(len, self.words))]
        self._starts = [0, *accumulate(len(part.text) + 1 for part in parts[:-1])]

    def _index(self, words: range) -> int:
        is_space = len(words) > 1 and self.words[words.start] == " "
        return bisect_right(self._starts, self._offsets[words.start] + is_space) - 1

    def part(self, words: range) -> Part:
        return self._parts[self._index(words)]

    def text(self, words: range, margin: int = 0) -> str:
        return "".join(self.words[max(words.start - margin, 0) : words.stop + margin])

    def clause(self, words: range) -> str:
        """The number that begins a paragraph, if these words lie within it."""
        part, start = self.part(words), self._starts[self._index(words)]
        found = _CLAUSE.match(part.text) if part.what != "row" else None
        return found[0] if found and words and self._offsets[words.stop] <= start + found.end() else ""


def _stretch_changes(gone: list[Part], come: list[Part], *, is_shifted: bool) -> Iterator[Change]:
    """A PDF does not say which numbers were automatic. They are taken to be once a paragraph has come or gone."""
    if not gone or not come:
        yield from (Change(Kind.DELETED, part.what, old_at=part.at, old=part.text) for part in gone)
        yield from (Change(Kind.INSERTED, part.what, new_at=part.at, new=part.text) for part in come)
        return
    if [part.text for part in gone] == [part.text for part in come]:
        return
    old, new = _Stretch(gone), _Stretch(come)
    groups: list[list[Difference]] = []
    real = [found for found in differences(old.words, new.words) if not _is_layout(old, new, found)]
    moves = in_turn(
        (
            (at, old.text(each.old).strip())
            for at, each in enumerate(real)
            if len(each.old) > 6 and not each.new
        ),
        ((at, new.text(each.new).strip()) for at, each in enumerate(real) if not each.old),
    )
    for first, second in moves:
        went, came = real[first].old, real[second].new
        text = new.text(came).strip()
        yield Change(Kind.MOVED, "text", old.part(went).at, new.part(came).at, text, text)
    taken = {at for move in moves for at in move}
    for found in (each for at, each in enumerate(real) if at not in taken):
        if is_shifted and (one := old.clause(found.old)) and (other := new.clause(found.new)):
            yield Change(Kind.RENUMBERED, "item", old.part(found.old).at, new.part(found.new).at, one, other)
        elif groups and found.new.start - groups[-1][-1].new.stop <= _CONTEXT:
            groups[-1].append(found)
        else:
            groups.append([found])
    for group in groups:
        shown = range(max(group[0].new.start - _CONTEXT, 0), group[-1].new.stop + _CONTEXT)
        marked = spans(old.words, new.words, group, shown)
        texts = [
            "".join(s.text for s in marked if s.fate is not fate) for fate in (Fate.INSERTED, Fate.DELETED)
        ]
        at = old.part(group[0].old).at, new.part(group[0].new).at
        yield Change(Kind.CHANGED, "text", *at, texts[0], texts[1], marked)


def _is_layout(old: _Stretch, new: _Stretch, found: Difference) -> bool:
    one, other = old.text(found.old), new.text(found.new)
    # Between two words or numbers a space would have made them other words.
    if not one.strip() and not other.strip():
        return True
    return _LAYOUT.sub("", one).strip() == _LAYOUT.sub("", other).strip() and " " in one + other


def pictures(source: Source) -> list[Part]:
    """Each distinct one once: a logo is on as many pages as there are."""
    if source.family is Family.IMAGE:
        source.stream.seek(0)
        return [Part("picture", "page1", "", digest=digest(source.stream.read()))]
    found: dict[str, Part] = {}
    with open_pdf(source.stream) as document:
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]):
                    key = digest(bytes(image.get_data()))
                    found.setdefault(key, Part("picture", f"page{number}", "", digest=key))
    return list(found.values())
